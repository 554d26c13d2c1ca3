//! Mistakes that would otherwise leave out entities or definitions without a word.

use std::fs;

use crate::*;

fn report(text: &str) -> Vec<(usize, String)> {
    let report = Schemas::new().validate(&Scene::parse("a.scene.toml", text).unwrap()).unwrap();
    report.iter().map(|it| (it.location().unwrap().line, it.help().unwrap_or_default().to_owned())).collect()
}

#[test]
fn a_misspelt_list_is_a_warning() {
    let entities = ["[entites.a]", "[Entities.a]", "[ENTITIES.a]", "[entity.a]", "[[Entity]]", "entitys.a = {}"];
    for (slips, meant) in [(&entities[..], "entities"), (&["[prefab.a]", "[Prefabs.a]", "[prefbas.a]"], "prefabs")] {
        for slip in slips {
            assert_eq!(
                report(&format!("scene.name = ''\n{slip}")),
                [(2, format!("did you mean `{meant}`?"))],
                "{slip}"
            );
        }
    }
}

#[test]
fn a_list_below_another_header_is_a_warning() {
    for header in ["", "[environment]", "[environment.fog]", "[[lights]]"] {
        for slip in ["entities.a.door = {}", "entities = { a = {} }", "Entites.a = {}", "prefabs.p.template = 't'"] {
            let found = report(&format!("[scene]\nname = ''\n{header}\n{slip}"));
            assert!(
                matches!(&found[..], [(4, help)] if help.contains("[entities.NAME]")),
                "{header} {slip}: {found:?}"
            );
        }
    }
    assert_eq!(
        report("[scene]\nname = ''\n[budget]\nentities = 5\n[spawner.entities]\nrat = 2\n[prefs]\n[events]"),
        []
    );
}

#[test]
fn a_template_is_checked_for_the_same_slips() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("prefabs")).unwrap();
    for template in ["[prefab]\nentities.a = {}", "[entites.a]"] {
        fs::write(folder.path().join("prefabs/t.prefab.toml"), template).unwrap();
        let text = "scene.name = ''\nprefabs.p = { template = 't', prefix = 'p' }";
        let scene = Scene::parse(folder.path().join("a.scene.toml"), text).unwrap();
        assert_eq!(problems(&Schemas::new().validate(&scene).unwrap()), [Problem::UnknownKey], "{template}");
    }
}

#[test]
fn a_name_without_its_prefix_or_its_quotes_is_recognised() {
    let quotes = r#"a name with a dot needs quotes: "rift.persistent""#;
    for (written, help) in [("persistent", "did you mean `rift.persistent`?"), ("rift.persistent", quotes)] {
        assert_eq!(report(&format!("scene.name = ''\n[entities.a.{written}]")), [(2, help.to_owned())]);
        let query = rift::scene::SceneQuery::parse(&format!("entities where {written}")).unwrap();
        assert_eq!(query.unknown_names(&World::new())[0].help(), Some(help));
    }
}

#[test]
fn a_schema_file_is_read_or_warned_of() {
    let root = tempfile::tempdir().unwrap();
    let read = ["Components/a.toml", "Constraints/b.TOML", "mods/ice/components/c.toml"];
    let stray = ["component/d.toml", "components/deep/e.toml", "components/f.toml.txt", "x.toml"];
    let hidden = [".git/g.toml", "components/h.toml.bak"];
    for (number, file) in read.iter().chain(&stray).chain(&hidden).enumerate() {
        fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
        fs::write(root.path().join(file), format!("[component.c{number}]")).unwrap();
    }
    fs::write(root.path().join("Cargo.toml"), "[package]").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(".", root.path().join("mods/circle")).unwrap();

    let schemas = Schemas::open_all([root.path(), &root.path().join("mods/ice")]).unwrap();
    assert!(schemas.components().map(|schema| schema.name()).eq(["c0", "c1", "c2"]));
    assert_eq!(problems(schemas.warnings()), [Problem::IgnoredFile; 4]);
    for name in stray.map(|file| file.rsplit('/').next().unwrap()) {
        assert!(schemas.warnings().iter().any(|warning| warning.message().ends_with(&format!("{name} is not read"))));
    }
}
