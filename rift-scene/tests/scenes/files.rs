//! Untidy and bad scene files.

use crate::*;

fn load_errors(text: &str) -> Vec<Problem> {
    let error = Scene::parse("a", text).and_then(|scene| world_with(SCHEMAS).load_scene(&scene)).unwrap_err();
    problems(error.diagnostics())
}

#[test]
fn every_way_of_writing_a_scene_gives_the_same_world() {
    let clean = "[scene]\nname = 'n'\n[entities.\"é a.'b\"]\narchetype = 'door'\n[entities.\"é a.'b\".bag]\nitems = ['''x\ny''']\n";
    let forms = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        "scene = { name = 'n' }\nentities = { \"é a.'b\" = { archetype = 'door', bag = { items = [\"x\\ny\"] } } }"
            .into(),
        "scene.name = 'n'\nentities.\"é a.'b\".bag.items = [\"x\\ny\"]\nentities.\"é a.'b\".archetype = 'door'".into(),
    ];
    let checksum = |text: &str| {
        let mut world = world_with(SCHEMAS);
        world.load_scene(&Scene::parse("a", text).unwrap()).unwrap();
        world.checksum().unwrap()
    };
    forms.iter().for_each(|form| assert_eq!(checksum(form), checksum(clean), "{form}"));
}

#[test]
fn an_untidy_scene_loads_whole_and_reports_everything() {
    let text = "[entities.a]\narchetype = 'dor'\n[entities.a.light]\nlumen = 3\n[entities.a.door]\nstyle = 'slidign'\nlokced = true\nangle = 200\nkey = 'b'";
    let mut world = world_with(SCHEMAS);
    assert_eq!(world.load_scene(&scene(text)).unwrap().diagnostics.len(), 6);
    assert_eq!(field(&world, "a", "light.lumen"), 3.into());
    assert_eq!(field(&world, "a", "door.style"), "slidign".into());
    assert_eq!(field(&world, "a", "door.lokced"), true.into());

    let report = world.resource::<Schemas>().unwrap().validate(&scene(text)).unwrap();
    let found: Vec<_> =
        report.iter().map(|it| (it.location().unwrap().line, it.problem().as_str(), it.help())).collect();
    let expected = [
        (3, "unknown-archetype", Some("did you mean `door`?")),
        (4, "unknown-component", None),
        (7, "bad-enum-value", Some("did you mean `sliding`?")),
        (8, "undeclared-field", Some("did you mean `locked`?")),
        (9, "out-of-range", None),
        (10, "unknown-entity", Some("did you mean `a`?")),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_diagnostic_reads_like_rustcs() {
    let text = "\u{feff}[scene]\r\nname = ''\r\n[entities]\r\n'é' = { parent = 'hal' }\r\nhall = {}\r\n";
    let error = World::new().load_scene(&Scene::parse("level.toml", text).unwrap()).unwrap_err();
    let expected = "\
error[unknown-parent]: the parent of `é` is \"hal\", which names no entity
 --> level.toml:4:18
  |
4 | 'é' = { parent = 'hal' }
  |                  ^^^^^
  |
  = help: did you mean `hall`?";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn what_cannot_be_built_is_reported_at_once() {
    let text = "scene.name = ''\n[entities]\na.parent = 'b'\nb.parent = 'a'\nc.parent = 'x'\nd.id = 1\ne.id = 1\nf.id = 0\ng = 3\nh.door.angle = -1";
    use Problem::*;
    assert_eq!(load_errors(text), [Cycle, UnknownParent, DuplicateId, Malformed, Malformed, OutOfRange]);
    assert_eq!(load_errors("a = \nb = 1\nc = 'x\n"), [Syntax, Syntax]);
    assert_eq!(load_errors("[entities.a]\n[entities.a]"), [Syntax]);
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_eq!(load_errors(&format!("a = {}{}", "[".repeat(40), "]".repeat(40))), [Problem::TooLarge]);
    assert!(!load_errors(&format!("a = {}", "[".repeat(100_000))).is_empty());
    assert_eq!(load_errors("a = 9223372036854775808\nb = 1e999"), [Problem::TooLarge; 2]);
    let kinds: String = (0..2_001).map(|kind| format!("c{kind} = {{}}\n")).collect();
    assert_eq!(load_errors(&format!("[entities.a]\n{kinds}")), [Problem::TooLarge]);

    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(65 << 20).unwrap();
    assert_eq!(problems(Scene::open(huge.path()).unwrap_err().diagnostics()), [Problem::TooLarge]);
}

#[test]
fn too_many_defaults_are_refused() {
    let fields: String = (0..8_000).map(|field| format!("f{field} = 0\n")).collect();
    let entities: String = (0..8_000).map(|entity| format!("entities.e{entity}.archetype = 'wide'\n")).collect();
    let error =
        world_with(&format!("[archetype.wide.defaults.c]\n{fields}")).load_scene(&scene(&entities)).unwrap_err();
    assert_eq!(problems(error.diagnostics()), [Problem::TooLarge]);
}

#[test]
fn a_file_that_is_not_utf8_says_so() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), b"\xff\xfe[\0").unwrap();
    assert!(Scene::open(file.path()).unwrap_err().to_string().ends_with("save the file as UTF-8"));
}

#[test]
fn a_chain_100_000_deep_loads_is_queried_and_unloads() {
    let links: String = (1..100_000).map(|link| format!("e{link}.parent = 'e{}'\n", link - 1)).collect();
    let mut world = World::new();
    let id = world.load_scene(&scene(&format!("[entities]\ne0 = {{}}\n{links}"))).unwrap().scene;
    assert_eq!(world.select("entities where under 'e0'").unwrap().entities().len(), 99_999);
    world.unload_scene(id).unwrap();
    assert!(world.is_empty());
}

#[test]
fn a_character_that_only_looks_like_toml_is_named() {
    for (text, help) in [
        ("a\u{a0}= 1", Some("U+00A0 here is an unusual space; type a plain one")),
        ("a =\u{a0}'x'", Some("U+00A0 here is an unusual space; type a plain one")),
        ("a =\u{a0}'A new kind of door, which is red'", Some("U+00A0 here is an unusual space; type a plain one")),
        ("a = “x”", Some("U+201C here is a typographic quote; type a straight one")),
        ("a = −1", Some("U+2212 here is a typographic dash; type `-`")),
        ("a = 1\n\u{feff}[b]", Some("U+FEFF here is an invisible character; delete it")),
        ("a = '“'\nb", None),
    ] {
        assert_eq!(Scene::parse("a", text).unwrap_err().diagnostics()[0].help(), help, "{text}");
    }
}
