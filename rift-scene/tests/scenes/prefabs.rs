use std::fs;

use rift::scene::SceneError;

use crate::*;

const GATE: &str = "
[prefab]
name = 'gate'
[entities.frame]
[entities.leaf]
parent = 'frame'
archetype = 'door'
door = { key = '${PREFIX}_frame', angle = 45 }
bag.items = ['${PREFIX}!']
";

/// The scene lies one folder below `prefabs`.
fn with_template(template: &str, text: &str) -> Result<Scene, SceneError> {
    let root = tempfile::tempdir().unwrap();
    ["prefabs", "levels"].iter().for_each(|folder| fs::create_dir(root.path().join(folder)).unwrap());
    fs::write(root.path().join("prefabs/gate.prefab.toml"), template).unwrap();
    Scene::parse(root.path().join("levels/a.scene.toml"), &format!("scene.name = ''\n{text}"))
}

fn report(text: &str) -> rift::scene::Diagnostics {
    Schemas::parse("s", SCHEMAS).unwrap().validate(&with_template(GATE, text).unwrap()).unwrap()
}

#[test]
fn each_instance_gets_its_prefix_and_then_its_overrides() {
    let text = "[entities.hall]\n[prefabs]\na = { template = 'gate', prefix = 'n' }\n[prefabs.b]\ntemplate = 'gate'\nprefix = 's'\n\
                overrides.frame.parent = 'hall'\noverrides.leaf = { door.locked = true, bag.items = ['${PREFIX}'] }";
    let mut world = world_with(SCHEMAS);
    assert!(world.load_scene(&with_template(GATE, text).unwrap()).unwrap().diagnostics.is_empty());
    assert_eq!(names(&world, "entities where under 'hall'"), "s_frame s_leaf");
    assert_eq!(names(&world, "entities where door.key == 'n_frame' and parent == 'n_frame'"), "n_leaf");
    assert_eq!(names(&world, "entities where door.locked and door.angle == 45 and door.style == 'sliding'"), "s_leaf");
    assert_eq!(
        [field(&world, "n_leaf", "bag.items"), field(&world, "s_leaf", "bag.items")],
        [["n!"].into(), ["${PREFIX}"].into()]
    );
}

#[test]
fn a_problem_points_into_the_file_that_has_it() {
    let text = "[prefabs.a]\ntemplate = 'gate'\nprefix = 'n'\noverrides.leaf.door.locked = 1";
    let scene = with_template(&GATE.replace("45", "999"), text).unwrap();
    let report = Schemas::parse("s", SCHEMAS).unwrap().validate(&scene).unwrap();
    let places: Vec<_> =
        report.iter().map(|it| it.location().unwrap()).map(|at| (at.file.ends_with("prefab.toml"), at.line)).collect();
    assert_eq!(places, [(true, 8), (false, 5)]);
}

#[test]
fn mistakes_in_an_instance_are_named() {
    let missing = report("prefabs.a = { template = 'gaet', prefix = 'n' }");
    assert_eq!((missing[0].problem(), missing[0].help()), (Problem::MissingPrefab, Some("did you mean `gate`?")));
    assert_eq!(problems(&report("prefabs.a = { template = '../prefabs/gate', prefix = 'n' }")), [Problem::Malformed]);
    assert_eq!(problems(&report("prefabs.a = { template = 'gate' }")), [Problem::Malformed]);
    assert_eq!(
        problems(&report("prefabs.a = { template = 'gate', prefix = 'n', overrides.lef = {} }")),
        [Problem::UnknownEntity]
    );
    assert_eq!(
        problems(&report("prefabs.a = { template = 'gate', prefix = 'n' }\n[entities.n_leaf]")),
        [Problem::DuplicateName]
    );
}

#[test]
fn an_expansion_past_the_limit_is_refused_before_it_starts() {
    let template: String = (0..1_001).map(|entity| format!("[entities.e{entity}]\n")).collect();
    let instances: String =
        (0..1_000).map(|at| format!("prefabs.p{at} = {{ template = 'gate', prefix = 'p{at}' }}\n")).collect();
    assert_eq!(problems(with_template(&template, &instances).unwrap_err().diagnostics()), [Problem::TooLarge]);

    let template = format!("entities.a.sign.text = '{}'", "${PREFIX}".repeat(20_000));
    let instance = format!("prefabs.p = {{ template = 'gate', prefix = '{}' }}", "p".repeat(20_000));
    assert_eq!(problems(with_template(&template, &instance).unwrap_err().diagnostics()), [Problem::TooLarge]);
}

#[test]
fn a_template_that_fails_is_not_reported_again_for_each_mention_of_its_entities() {
    let mentions = "entities.a = { parent = 'n_leaf', door.key = 'n_leaf' }\nentities.b.parent = 's_leaf'";
    let found = report(&format!("prefabs.a = {{ template = 'gaet', prefix = 'n' }}\n{mentions}"));
    assert_eq!(problems(&found), [Problem::MissingPrefab, Problem::UnknownParent]);
    assert_eq!(found[1].entity(), Some("b"));
}
