use crate::*;

#[test]
fn what_does_not_parse_is_reported_with_its_line_and_column() {
    let cases = [
        ("system! {\n  A(B C) { run {} }\n}", "2:7: expected `,`, found `C`"),
        ("system! {\n  A(mut) { run {} }\n}", "2:8: expected a type, found `)`"),
        ("system! {\n  A(B,, C) { run {} }\n}", "2:7: expected an entry"),
        ("system! {\n  A<T(B) { run {} }\n}", "3:1: expected `>`"),
        ("system! {\n  A { rnu {} }\n}", "2:7: expected `run`, "),
        ("system! {\n  A(R -> (B C)) { run {} }\n}", "2:13: expected `,`, found `C`"),
        ("system! {\n  A(R <- [B] -> (C)) { run {} }\n}", "2:14: expected `,`, found `->`"),
        ("system! {\n  A(R ->) { run {} }\n}", "2:9: expected a type, found `)`"),
        ("group! { G(any(B,, C)) }", "1:18: expected an entry"),
        ("game_loop! { G { survive_panics } }", "1:33: expected `=`"),
        ("game_loop! { G { tick = } }", "1:25: expected the length of a tick"),
        ("\u{feff}group! { Größe }", "1:16: expected `(`"),
        ("system! { A { run { (a] } } }", "1:23: an unmatched bracket"),
        ("fn f() {}\nconst A: &str = \"open;", "2:17: an unmatched bracket, an unclosed string"),
        ("system! { A { run { (a) -> a. } } }", "1:31: unexpected token"),
        ("system! {\r\nA { run {\r\n\t\"é\";\r\n\t\"é\"; let = 1;\r\n} }\r\n}", "4:11: expected pattern"),
        ("system! { A { run {\n  system! { B { run { 1 +* ; } } }\n} } }", "2:28: expected expression"),
        ("system!{A{run{}}}\nfn outside( -> u8 {}", "2:11: an unmatched bracket"),
        ("system!{A{run{}}}\nfn outside() -> {}", "2:17: expected type"),
    ];
    for (source, expected) in cases {
        let message = Project::new().refusal(source);
        assert!(message.starts_with(&format!("error: game.rs:{expected}")), "{message}");
    }
}

#[test]
fn the_other_files_are_still_formatted() {
    let project = Project::new();
    project.write("a.rs", "system! { 1 }");
    project.write("b.rs", BEFORE);
    let run = project.fmt(&["a.rs", "missing.rs", "b.rs"]);
    assert!(run.code == 1 && run.err.contains("a.rs:1:11") && run.err.contains("missing.rs"), "{}", run.err);
    assert_eq!(project.read("b.rs"), AFTER);
}

#[test]
fn a_file_must_be_utf_8() {
    assert!(Project::new().refusal(b"system!{A{}}\n// caf\xE9\n").contains("game.rs: line 2 is not UTF-8"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let project = Project::new();
    let nested = |open: &str, close: &str, depth| format!("{}{}", open.repeat(depth), close.repeat(depth));
    let body = |code: String| format!("system! {{ A {{ run {{ {code} }} }} }}");
    assert!(project.refusal(body(nested("(", ")", 100_000))).contains("more than 128 levels"));
    assert!(project.refusal(" ".repeat(600) + BEFORE).contains("more than 128 levels"));
    assert!(project.refusal(nested("system! { A { run { ", "} } }", 9)).contains("more than 8 deep"));
    assert!(project.refusal(" ".repeat((16 << 20) + 1)).contains("larger than 16 MiB"));
    let deepest = project.formatted(&nested("system!{A{run{a();", "}}}", 8));
    assert_eq!(deepest.matches("system! {\n").count(), 8, "{deepest}");
}

#[test]
fn a_missing_rustfmt_is_reported_once_with_the_way_out() {
    let project = Project::new();
    ["a.rs", "b.rs"].iter().for_each(|file| project.write(file, BEFORE));
    let run = run(project.command(&["."]).env_remove("RUSTFMT").env("PATH", project.path("empty")));
    assert_eq!((run.code, run.err.matches("rustup component add rustfmt").count()), (1, 1), "{}", run.err);
    assert_eq!(project.read("a.rs"), BEFORE);
}
