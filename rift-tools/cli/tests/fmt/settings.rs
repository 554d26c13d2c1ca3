use crate::*;

#[test]
fn a_body_has_the_width_that_is_left_at_its_depth() {
    let source = |length| {
        let call = format!("go({});", "x".repeat(length));
        format!(
            "mod m {{\n    system! {{\n        A {{\n            run {{\n                {call}\n            }}\n        }}\n    }}\n}}\n"
        )
    };
    let project = Project::with_settings("max_width = 60\nuse_small_heuristics = 'Max'");
    assert_same(&project.formatted(&source(39)), &source(39));
    assert!(project.formatted(&source(39).replace("go(x", "go(x, ")).contains("go(\n                    x,\n"));
}

#[test]
fn indentation_follows_the_nearest_settings() {
    let project = Project::with_settings("tab_spaces = 2");
    project.write("tabs/.rustfmt.toml", "hard_tabs = true");
    let expected = "system! {\n>A {\n>>run {\n>>>if a {\n>>>>b();\n>>>}\n>>}\n>}\n}\n";
    let files = [("src/a.rs", "  "), ("tabs/deep/a.rs", "\t")];
    files.iter().for_each(|(file, _)| project.write(file, "system! { A { run { if a { b(); } } } }\n"));
    assert_eq!(project.fmt(&["."]).code, 0);
    files.iter().for_each(|(file, indent)| assert_same(&project.read(file), &expected.replace('>', indent)));
}

#[test]
fn the_edition_is_the_packages_or_its_workspaces() {
    let project = Project::new();
    project.write("Cargo.toml", "[workspace.package]\nedition = '2021'");
    project.write("heir/Cargo.toml", "[package]\nedition.workspace = true");
    project.write("own/Cargo.toml", "[package]\nedition = '2024'");
    for file in ["heir/src/a.rs", "own/src/a.rs"] {
        project.write(file, "system! { A { run { let gen=async {}; } } }");
    }
    let run = project.fmt(&["heir", "own"]);
    assert!(project.read("heir/src/a.rs").contains("let gen = async {};"));
    assert!(run.err.contains("a.rs:1:25: expected identifier, found reserved keyword `gen`"), "{}", run.err);
}

#[test]
fn a_file_keeps_its_line_endings_and_its_byte_order_mark() {
    for (sample, tidy) in [(UNTIDY, TIDY), (COMMENTS, COMMENTS)] {
        let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_same(&Project::new().formatted(&as_on_windows(sample)), &as_on_windows(tidy));
    }
    let script = |text| format!("#!/usr/bin/env -S run 'it\n{text}");
    assert_same(&Project::new().formatted(&script(BEFORE)), &script(AFTER));
}

#[test]
fn newline_style_decides_for_a_file_of_one_line() {
    let formatted = Project::with_settings("newline_style = 'Windows'").formatted("system! { A { run { a; b } } }");
    assert_eq!((formatted.matches("\r\n").count(), formatted.matches('\n').count()), (7, 7));
}

#[test]
fn formatting_can_be_turned_off() {
    assert_same(&Project::with_settings("disable_all_formatting = true").formatted(BEFORE), BEFORE);
}

#[test]
fn broken_settings_are_reported() {
    let message = Project::with_settings("max_width = 'wide'").refusal(BEFORE);
    assert!(message.contains("rustfmt failed") && message.contains("max_width"), "{message}");
    let project = Project::new();
    project.write("Cargo.toml", "[package");
    assert!(project.refusal(BEFORE).contains("Cargo.toml"));
}

#[test]
fn every_kind_of_heuristics_is_followed() {
    let body = "let point = Point { x: 1, y: 2 };";
    for (heuristics, is_on_one_line) in [("Off", false), ("Default", true), ("Max", true)] {
        let project = Project::with_settings(&format!("use_small_heuristics = '{heuristics}'"));
        let formatted = project.formatted(&format!("system! {{ A {{ run {{ {body} go(point); }} }} }}"));
        assert_eq!(formatted.contains(body), is_on_one_line, "{formatted}");
    }
}

#[test]
fn a_targets_own_edition_wins_in_its_files_and_in_no_others() {
    let project = Project::new();
    let targets = "lib.edition = '2021'\nbin = [{ name = 'old', edition = '2021' }]\n\
        test = [{ name = 'a', edition = '2021' }]\nexample = [{ name = 'x', path = './demo/x.rs', edition = '2021' }]";
    project.write("Cargo.toml", format!("{targets}\n[package]\nname = 'game'\nedition = '2024'"));
    let old = ["src/lib.rs", "src/deep/a.rs", "src/bin/old/main.rs", "src/bin/old/part.rs", "tests/a.rs", "demo/x.rs"];
    let new = ["src/main.rs", "src/bin/new.rs", "src/bin/other/main.rs", "tests/b.rs", "tests/c/main.rs", "build.rs"];
    // `gen` is a keyword from 2024 on.
    old.iter().chain(&new).for_each(|file| project.write(file, "system! { A { run { let gen=1; } } }"));
    project.fmt(&["."]);
    for file in old.iter().chain(&new) {
        assert_eq!(project.read(file).contains("let gen = 1;"), old.contains(file), "{file}");
    }
}
