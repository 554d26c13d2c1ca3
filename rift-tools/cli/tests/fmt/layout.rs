use crate::*;

#[track_caller]
fn assert_kept(source: &str) {
    assert_same(&Project::new().formatted(source), source);
}

#[test]
fn every_form_is_laid_out_and_the_rest_of_the_file_is_not() {
    assert_same(&Project::new().formatted(UNTIDY), TIDY);
}

#[test]
fn joins_any_watch_and_their_like_are_laid_out() {
    assert_same(&Project::new().formatted(JOINS_UNTIDY), JOINS_TIDY);
}

#[test]
fn a_protocol_is_laid_out() {
    let untidy = "rift::net::replicate!{\npub Realm{\npublic( Tile,Slot < Hand >, ) // for all\nowner(\nGold,#[cfg(test)] Item)\n\
                  resources() inputs (Walk) ; events(Chat)\ninterest( Around<A,B> ,2 * RADIUS as i32 , )}\nEmpty{ }}\n";
    let tidy = "\
rift::net::replicate! {
    pub Realm {
        public(Tile, Slot<Hand>) // for all
        owner(
            Gold,
            #[cfg(test)] Item,
        )
        resources()
        inputs(Walk);
        events(Chat)
        interest(Around<A, B>, 2 * RADIUS as i32)
    }
    Empty {}
}
";
    assert_same(&Project::new().formatted(untidy), tidy);
    assert_kept("replicate! { Realm { public(Tile) interest(Around, 1 << 4) } }");
    assert!(Project::new().refusal("replicate! { Realm { private(Gold) } }").contains("`public`, `owner`"));
}

#[test]
fn a_type_that_looks_like_a_join_or_a_keyword_stays_a_type() {
    assert_kept("system! { A(Offset<-1>, fn(u8) -> (u8,), Box<dyn Fn() -> [u8; 2]>, any, any::B) { run {} } }");
    assert_kept("system! { A<F>(F) where F: Fn() -> (u8,) { uses { a: watch, b: watch::B } run {} } }");
}

#[test]
fn comments_stay_where_they_are() {
    assert_kept(COMMENTS);
}

#[test]
fn comments_move_with_their_code() {
    let pushed = COMMENTS.replace("\n    ", "\n          ");
    assert_same(&Project::new().formatted(&pushed), COMMENTS);
}

#[test]
fn a_comma_goes_before_a_line_comment() {
    let formatted = Project::new().formatted("group! { G(A // a\n, B // b\n) }");
    assert_same(&formatted, "group! {\n    G(\n        A, // a\n        B, // b\n    )\n}");
}

#[test]
fn what_was_spread_stays_spread_but_a_signature_closes_up() {
    let spread = "system! {\n    A(B, C) {\n        uses {\n            d: D,\n        }\n        run { (b) ->\n            b.go();\n        }\n    }\n}\n";
    assert_same(&Project::new().formatted(&spread.replace("(B, C)", "(\nB,\nC,\n)")), spread);
}

#[test]
fn an_attribute_on_a_use_keeps_its_line_or_shares_one() {
    let untidy =
        "system! { A { uses { # [ cfg ( test ) ] a:mut A,#[cfg(any(unix,feature=\"x\"))]\nb:view(B) } run {} } }";
    let uses = "uses {\n            #[cfg(test)] a: mut A,\n            #[cfg(any(unix, feature = \"x\"))]\n            b: view(B),\n        }";
    assert_same(
        &Project::new().formatted(untidy),
        &format!("system! {{\n    A {{\n        {uses}\n        run {{}}\n    }}\n}}"),
    );
    assert_kept("system! { A { uses { #[cfg(test)] a: mut A } run {} } }");
}

#[test]
fn a_line_may_be_exactly_as_wide_as_the_limit() {
    let source = |length| format!("game_loop! {{\n    G {{\n        main({})\n    }}\n}}\n", "S".repeat(length));
    assert_kept(&source(86));
    assert!(Project::new().formatted(&source(87)).contains("main(\n"));
}

#[test]
fn strings_keep_every_byte() {
    let strings =
        ["\"one  \n  two\n\n\n\t// three\"", "r#\"\nsystem! { \"\n      /* \"#", "\"joined \\\n  up\"", "b\"a\r\nb\""];
    let project = Project::with_settings("hard_tabs = true");
    for string in strings {
        let formatted =
            project.formatted(&format!("system! {{ A {{ name = {string} run {{ let x={string}; }} }} }}\n"));
        assert_eq!(formatted.matches(string).count(), 2, "{formatted}");
        assert!(formatted.contains("\n\t\t\tlet x = "), "{formatted}");
    }
}

#[test]
fn what_rustfmt_may_change_in_a_body_is_let_through() {
    let body = "use b::{B}; use a::A; let f = |x| { x.0 .1 }; match ((y)) { | 1 => { 2 }, _ => P { x: x } }; return";
    let project = Project::with_settings("use_field_init_shorthand = true");
    let formatted = project.formatted(&format!("system! {{ A {{ run {{ {body} }} }} }}"));
    let words = formatted.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.contains("use a::A; use b::B; let f = |x| x.0.1; match (y) { 1 => 2, _ => P { x }, }; return;"),
        "{words}"
    );
}

#[test]
fn a_body_whose_comment_rustfmt_would_drop_stays_as_typed() {
    let statement = "fn  helper /* kept */ () {}";
    let project = Project::new();
    assert!(!project.after_rustfmt(statement).contains("kept"));
    assert!(project.formatted(&format!("system! {{ A {{ run {{ {statement} }} }} }}")).contains(statement));
}

#[test]
fn a_body_in_which_rustfmt_would_double_a_comma_stays_as_typed() {
    let formatted = Project::new().formatted("system! { A { run { go(a // first\n, /* second */ 1); } } }");
    assert_eq!(formatted.matches(',').count(), 1, "{formatted}");
}

#[test]
fn skip_is_honoured_wherever_rustfmt_honours_it() {
    let untidy = "system!{A{run{a( ) ;}}}";
    for skipped in [
        format!("#[rustfmt::skip]\n{untidy}"),
        format!("#[cfg_attr(rustfmt, rustfmt::skip)]\n#[cfg(test)]\nrift::{untidy}"),
        format!("#[rustfmt::skip]\nfn f<A, B>() {{ {untidy} }}"),
        format!("#[rustfmt::skip::macros(system)]\nmod m {{ {untidy} }}"),
        format!("mod m {{ #![rustfmt::skip]\nstruct S; {untidy} }}"),
        "system! {\n    #[rustfmt::skip]\n    A( B ) {run{\n        a( )\n    }}\n}".to_owned(),
        "system! {\n    A {\n        run {\n            #[rustfmt::skip]\n            let x  =  1;\n        }\n    }\n}".to_owned(),
    ] {
        assert_same(&Project::new().formatted(&format!("{skipped}\n{BEFORE}")), &format!("{skipped}\n{AFTER}"));
    }
}

#[test]
fn templates_and_lookalikes_are_left_as_typed() {
    assert_kept("macro_rules! make { ($name:ident) => { system!{ $name{run{ }} } }; }\n");
    assert_kept("const A: &str = stringify!(system!{A{run{ }}});\n// system!{\nconst B: &str = \"group!{\";\n");
    assert_kept("fn f(group: u8) -> bool { group != (1) }\n");
    let whole = Project::new().formatted("macro_rules! make { () => { system!{A{run{ }}} }; }\n");
    assert_eq!(whole, "macro_rules! make { () => { system! { A { run {} } } }; }\n");
}

#[test]
fn an_invocation_in_place_of_a_type_is_spaced_as_a_type() {
    let formatted = Project::new().formatted("game_loop! { G { main(A<group!{B(C)}>) } }");
    assert_eq!(formatted, "game_loop! { G { main(A<group! { B(C) }>) } }");
    assert_kept("game_loop! { G { main(A<group! { B<T>(C, !D) no grammar }>) } }");
}

#[test]
fn rustfmt_and_rift_fmt_leave_each_others_work_alone() {
    for settings in ["", "hard_tabs = true", "max_width = 60\ntab_spaces = 2"] {
        let project = Project::with_settings(settings);
        for sample in [UNTIDY, JOINS_UNTIDY, COMMENTS] {
            let formatted = project.formatted(&project.after_rustfmt(sample));
            assert_same(&project.after_rustfmt(&formatted), &formatted);
        }
    }
}
