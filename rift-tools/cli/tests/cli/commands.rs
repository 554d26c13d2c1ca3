use std::fs;
use std::process::Stdio;

use serde_json::json;
use tempfile::TempDir;

use crate::*;

const SCHEMAS: &str = "
[component.door]
locked = { type = 'bool', default = false }
key = 'entity'
[archetype.door]
components = ['door']
";

const SCENE: &str = "# A level
[scene]
name = 'Keep'

[entities.hall]

[entities.gate]
archetype = 'door'
parent = 'hall'
door.key = 'hall'
";

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("schemas/components")).unwrap();
        fs::write(folder.path().join("schemas/components/door.toml"), SCHEMAS).unwrap();
        fs::write(folder.path().join("a.scene.toml"), SCENE).unwrap();
        Self(folder)
    }

    fn run(&self, args: &[&str]) -> Run {
        rift(self.0.path(), args)
    }

    fn on_scene(&self, args: &[&str]) -> Run {
        self.run(&[args, &["--scene", "a.scene.toml"]].concat())
    }

    fn text(&self) -> String {
        fs::read_to_string(self.0.path().join("a.scene.toml")).unwrap()
    }
}

#[test]
fn a_query_prints_in_each_format() {
    let project = Project::new();
    let gate = json!({ "id": 1, "name": "gate", "archetype": "door", "parent": "hall", "components": ["door"] });
    assert_eq!(
        project.on_scene(&["entity", "list"]).json(),
        json!([gate, { "id": 2, "name": "hall", "components": [] }])
    );
    assert_eq!(project.on_scene(&["query", "entities where door.locked"]).ok(), "[]\n");
    assert_eq!(project.on_scene(&["query", "components", "--format", "toml"]).ok(), "components = [\"door\"]\n");
    let table = "ID  NAME  ARCHETYPE  PARENT  COMPONENTS\n1   gate  door       hall    door\n";
    assert_eq!(project.on_scene(&["query", "entities limit 1", "--format", "table"]).ok(), table);
    let typo = project.on_scene(&["query", "entities where dor"]);
    assert!(typo.err.contains("did you mean `door`?") && typo.ok() == "[]\n");
}

#[test]
fn show_and_schema_describe_one_thing() {
    let project = Project::new();
    assert_eq!(
        project.on_scene(&["entity", "show", "gate"]).json()["data"],
        json!({ "door": { "locked": false, "key": "hall" } })
    );
    assert!(
        project.on_scene(&["entity", "show", "gate", "--format", "toml"]).ok().contains("[data.door]\nkey = \"hall\"")
    );
    assert!(project.on_scene(&["entity", "show", "gaet"]).err.contains("did you mean `gate`?"));
    let door = project.run(&["schema", "door"]).json();
    assert_eq!(
        (&door["component"]["fields"]["key"]["type"], &door["archetype"]["components"]),
        (&json!("entity"), &json!(["door"]))
    );
    assert!(project.run(&["schema", "door", "--format", "table"]).ok().contains("bool, default false"));
    assert_eq!(project.run(&["schema", "window"]).code, 1);
}

#[test]
fn a_name_and_props_stay_text() {
    let (project, name) = (Project::new(), "é \"x\".y\n[entities.z]");
    let props = json!({ "sign": { "text": name } });
    project.on_scene(&["entity", "create", "--name", name, "--parent", "gate", "--props", &props.to_string()]).ok();
    let shown = project.on_scene(&["entity", "show", name]).json();
    assert_eq!((&shown["name"], &shown["id"], &shown["data"]), (&json!(name), &json!(3), &props));
    let deleted = project.on_scene(&["entity", "delete", "--name", "gate"]).ok();
    assert_eq!(deleted, "deleted gate\ndeleted é \"x\".y\\n[entities.z]\n");
    assert_eq!(project.text(), "# A level\n[scene]\nlast_id = 3\nname = 'Keep'\n\n[entities.hall]\nid = 2\n");
}

#[test]
fn a_refused_edit_exits_1_with_its_cause_and_leaves_the_file() {
    let project = Project::new();
    let cases: [(&[&str], &str); 9] = [
        (&["create", "--name", "gate"], "already has an entity called `gate`"),
        (&["create", "--name", ""], "cannot be empty"),
        (&["create", "--name", "a", "--parent", "hal"], "did you mean `hall`?"),
        (&["create", "--name", "a", "--archetype", "dor"], "did you mean `door`?"),
        (&["create", "--name", "a", "--props", r#"{"door": {"locked": 1}}"#], "should be true or false"),
        (&["create", "--name", "a", "--props", r#"{"door": {"locked": null}}"#], "no null"),
        (&["create", "--name", "a", "--props", r#"{"id": 1}"#], "reserved"),
        (&["create", "--name", "a", "--props", "[1"], "--props"),
        (&["delete", "gat"], "did you mean `gate`?"),
    ];
    for (args, cause) in cases {
        let run = project.on_scene(&[&["entity"], args].concat());
        assert!(run.code == 1 && run.err.contains(cause), "{args:?}: {}", run.err);
        assert_eq!(project.text(), SCENE);
    }
    assert_eq!(project.on_scene(&["entity", "delete"]).code, 2);
    assert_eq!(project.on_scene(&["entity", "list", "--schemas", "absent"]).code, 1);
}

#[test]
fn edits_at_the_same_time_all_take_effect() {
    let project = Project::new();
    let create = |number| {
        let args = ["entity", "create", "--scene", "a.scene.toml", "--name", &format!("e{number}")];
        command(project.0.path(), &args).stdout(Stdio::null()).spawn().unwrap()
    };
    let mut children: Vec<_> = (0..16).map(create).collect();
    assert!(children.iter_mut().all(|child| child.wait().unwrap().success()));
    assert_eq!(project.run(&["scene", "info", "a.scene.toml"]).json()["entity_count"], 18);
    assert_eq!(fs::read_dir(project.0.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn an_edit_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new();
    let real = project.0.path().join("a.scene.toml");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, project.0.path().join("link")).unwrap();
    project.run(&["entity", "create", "--scene", "link", "--name", "new"]).ok();
    assert!(project.text().contains("[entities.new]"));
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn validate_fails_on_errors_and_under_strict_on_undeclared_fields() {
    let project = Project::new();
    fs::write(project.0.path().join("b.toml"), format!("{SCENE}door.lokced = true")).unwrap();
    assert!(project.run(&["validate", "a.scene.toml", "b.toml"]).ok().ends_with("2 scenes: 0 errors, 1 warning\n"));
    let strict = project.run(&["validate", "b.toml", "absent.toml", "--strict", "--format", "json"]);
    let report: Value = serde_json::from_str(&strict.out).unwrap();
    assert_eq!((strict.code, &report["valid"], &report["errors"]), (1, &json!(false), &json!(2)));
    let first = &report["diagnostics"][0];
    assert_eq!(
        (&first["file"], &first["line"], &first["field"]),
        (&json!("b.toml"), &json!(11), &json!("door.lokced"))
    );
}

#[test]
fn scenes_are_created_once_and_listed() {
    let project = Project::new();
    project.run(&["scene", "create", "levels/cave.scene.toml"]).ok();
    project.run(&["scene", "create", "levels/b.scene.toml", "--name", "\"B\""]).ok();
    assert_eq!((project.run(&["scene", "create", "a.scene.toml"]).code, project.text().as_str()), (1, SCENE));
    assert_eq!(names(&project.run(&["scene", "list"]).json()), json!(["Keep", "\"B\"", "cave"]));
    assert_eq!(project.run(&["scene", "list", "absent"]).code, 1);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let project = Project::new();
    for args in [&["entity", "list", "--scene", "a.scene.toml"][..], &["completions", "bash"], &["--help"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(project.0.path(), args).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args:?}");
    }
    assert!(project.run(&["completions", "zsh"]).ok().contains("validate"));
}

#[test]
fn a_declared_relation_is_created_checked_and_queried() {
    let project = Project::new();
    fs::write(project.0.path().join("schemas/components/guards.toml"), "[relation.guards]\none = true").unwrap();
    let create = |props| project.on_scene(&["entity", "create", "--name", "dog", "--props", props]);
    assert!(create(r#"{"guards": ["gate", "hall"]}"#).err.contains("conflicting-pair"));
    assert_eq!(project.text(), SCENE);
    create(r#"{"guards": "gate"}"#).ok();
    assert_eq!(names(&project.on_scene(&["query", "entities where guards <- 'dog'"]).json()), json!(["gate"]));
    assert_eq!(
        project.on_scene(&["entity", "show", "dog"]).json()["data"],
        json!({ "guards": [{ "target": "gate" }] })
    );
    project.run(&["validate", "a.scene.toml"]).ok();

    project.on_scene(&["entity", "delete", "gate"]).ok();
    assert_eq!(project.run(&["validate", "a.scene.toml"]).code, 1);
}
