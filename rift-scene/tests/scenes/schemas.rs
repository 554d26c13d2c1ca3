use std::fs;

use crate::*;

fn check(field: &str, value: &str) -> Vec<Problem> {
    let schemas = Schemas::parse("s", &format!("[component.c.fields]\ntype = {field}")).unwrap();
    problems(&schemas.validate(&scene(&format!("[entities.a.c]\n{value}"))).unwrap())
}

#[test]
fn each_type_takes_its_forms_and_no_others() {
    let cases: [(&str, &[&str], &[&str]); 13] = [
        ("'boolean'", &["true"], &["1", "'true'"]),
        ("'i32'", &["-5", "0xff"], &["1.0", "2147483648"]),
        ("'integer'", &["2147483648"], &["'1'"]),
        ("'f32'", &["1", "1.5"], &["1e39"]),
        ("'float'", &["1e39"], &["true"]),
        ("'asset'", &["'a.png'"], &["1"]),
        (
            "{ type = 'vec2', min = 0 }",
            &["[0, 1.5]", "{ x = 1, y = 2 }"],
            &["[1]", "[1, -1]", "{ x = 1, z = 2 }", "[1, 'a']"],
        ),
        ("'vec4'", &["{ x = 1, y = 2, z = 3, w = 4 }"], &["[1, 2, 3]"]),
        ("'color'", &["[1, 0, 0]", "[1, 0, 0, 1]", "{ r = 1, g = 0, b = 0 }", "0xff8800"], &["[1, 0]", "'red'", "-1"]),
        ("'transform'", &["{ position = [1, 2, 3], rotation_quat = [0, 0, 0, 1] }"], &["{ scale = 2 }", "[1]"]),
        ("{ type = 'array', element = 'int', max = 3 }", &["[]", "[3]"], &["[4]", "['a']", "1"]),
        ("'table'", &["{ a = [1] }"], &["[]"]),
        ("'entity_ref'", &["'a'", "''"], &["'b'", "1"]),
    ];
    for (field, good, bad) in cases {
        good.iter().for_each(|value| assert_eq!(check(field, &format!("type = {value}")), [], "{field} {value}"));
        bad.iter().for_each(|value| assert_eq!(check(field, &format!("type = {value}")).len(), 1, "{field} {value}"));
    }
}

#[test]
fn a_default_satisfies_required_and_no_fields_check_nothing() {
    assert_eq!(check("{ type = 'i32', required = true }", ""), [Problem::MissingField]);
    assert_eq!(check("{ type = 'i32', required = true, default = 1 }", ""), []);
    assert!(Schemas::parse("s", "[component.c]").unwrap().validate(&scene("entities.a.c.x = 1")).unwrap().is_empty());
}

#[test]
fn a_bad_schema_lists_all_its_errors_and_an_odd_key_is_a_warning() {
    let text = "[component.c]\na = 'flaot'\nb = 'enum'\nc = { type = 'i32', default = 'x' }\nd = { type = 'i32', min = 2, max = 1 }\ne = {}";
    let error = Schemas::parse("s", text).unwrap_err();
    assert!(error.diagnostics().iter().map(|it| it.location().unwrap().line).eq(2..=6), "{error}");
    assert_eq!(error.diagnostics()[0].help(), Some("did you mean `float`?"));
    let schemas = Schemas::parse("s", "[component.c]\na = { type = 'i32', optional = true }").unwrap();
    assert_eq!(problems(schemas.warnings()), [Problem::UnknownKey]);
}

#[test]
fn a_later_folder_replaces_a_definition_whole() {
    let root = tempfile::tempdir().unwrap();
    for (folder, fields) in [("base", "a = 'i32'"), ("mod", "b = 'i32'")] {
        let components = root.path().join(folder).join("components");
        fs::create_dir_all(&components).unwrap();
        fs::write(components.join("c.toml"), format!("[component.c]\n{fields}")).unwrap();
        fs::write(components.join("._c.toml"), b"\xff").unwrap();
    }
    let schemas = Schemas::open_all(["base", "mod"].map(|folder| root.path().join(folder))).unwrap();
    assert_eq!(
        schemas.component("c").unwrap().to_toml(),
        "[component.c]\n\n[component.c.fields]\nb = { type = \"i32\" }\n"
    );
    assert!(Schemas::open(root.path().join("absent")).is_err());
}
