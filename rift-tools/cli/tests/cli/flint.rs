//! Real files of the Flint engine, from `../shared/flint`. Run them with `--ignored`.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::*;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/flint")
}

fn scenes() -> serde_json::Map<String, Value> {
    let scenes: serde_json::Map<_, _> =
        serde_json::from_slice(&fs::read(folder().join("expected.json")).unwrap()).unwrap();
    assert!(!scenes.is_empty());
    scenes
}

#[test]
#[ignore = "needs ../shared/flint"]
fn every_scene_gives_its_counts_answers_and_violations() {
    for (scene, expected) in scenes() {
        let schemas = expected["schemas"].as_str().unwrap();
        let run = |args: &[&str]| rift(&folder(), &[args, &["--scene", &scene, "--schemas", schemas]].concat()).json();
        let info = rift(&folder(), &["scene", "info", &scene]).json();
        for count in ["entity_count", "by_archetype", "with_parent"] {
            assert_eq!(info[count], expected[count], "{scene}: {count}");
        }
        for (query, answer) in expected["queries"].as_object().unwrap() {
            assert_eq!(names(&run(&["query", query])), *answer, "{scene}: {query}");
        }
        for (name, count) in expected["descendant_counts"].as_object().unwrap() {
            let below = run(&["query", &format!("entities where under '{name}'")]);
            assert_eq!(below.as_array().unwrap().len(), *count, "{scene}: {name}");
        }
        let report = rift(&folder(), &["validate", &scene, "--schemas", schemas, "--format", "json"]);
        let report: Value = serde_json::from_str(&report.out).unwrap();
        let untidiness = ["unknown-component", "unknown-archetype", "undeclared-field", "unknown-key"];
        let found = report["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| !untidiness.iter().any(|code| it["problem"] == *code));
        let violations = found.map(|it| {
            let (component, field) = it["field"].as_str().unwrap().split_once('.').unwrap();
            let value = &run(&["entity", "show", it["entity"].as_str().unwrap()])["data"][component][field];
            json!({ "entity": it["entity"], "field": it["field"], "value": value, "problem": it["problem"] })
        });
        assert_eq!(violations.collect::<Value>(), expected["schema_violations"], "{scene}");
    }
}

#[test]
#[ignore = "needs ../shared/flint"]
fn creating_and_deleting_an_entity_leaves_every_line_and_id() {
    let scratch = tempfile::tempdir().unwrap();
    for (scene, expected) in scenes() {
        let schemas = folder().join(expected["schemas"].as_str().unwrap());
        let run = |args: &[&str]| rift(scratch.path(), &[args, &["--scene", "copy.toml"]].concat()).ok();
        let clean = fs::read_to_string(folder().join(&scene)).unwrap();
        for original in [format!("\u{feff}{}", clean.replace('\n', "\r\n")), clean] {
            fs::write(scratch.path().join("copy.toml"), &original).unwrap();
            let before = run(&["entity", "list"]);
            run(&[
                "entity",
                "create",
                "--name",
                "a_gate",
                "--archetype",
                "door",
                "--schemas",
                schemas.to_str().unwrap(),
            ]);
            run(&["entity", "delete", "a_gate"]);
            assert_eq!(run(&["entity", "list"]), before, "{scene}");

            let edited = fs::read_to_string(scratch.path().join("copy.toml")).unwrap();
            let mut lines = edited.split_inclusive('\n');
            for line in original.split_inclusive('\n') {
                assert!(lines.any(|kept| kept == line), "{scene} lost {line:?}");
            }
            assert!(!edited.contains("a_gate"));
        }
    }
}
