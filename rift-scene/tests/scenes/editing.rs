use std::fs;

use rift::scene::{NewEntity, SceneFile, Table};

use crate::*;

/// The text after `edit`.
fn edited(text: &str, edit: impl FnOnce(&SceneFile)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.scene.toml");
    fs::create_dir(folder.path().join("prefabs")).unwrap();
    fs::write(folder.path().join("prefabs/pair.prefab.toml"), "[entities]\nl = {}\nr = {}").unwrap();
    fs::write(&path, text).unwrap();
    edit(&SceneFile::at(&path));
    fs::read_to_string(path).unwrap()
}

fn add(file: &SceneFile, name: &str) -> u64 {
    file.add_entity(&NewEntity::named(name), &Schemas::new()).unwrap().0.get()
}

fn with_z(text: &str) -> String {
    edited(text, |file| _ = add(file, "z"))
}

fn without_b(text: &str) -> String {
    edited(text, |file| _ = file.remove_entity("b").unwrap())
}

#[test]
fn ids_are_pinned_in_every_form_of_table() {
    let cases = [
        ("[entities.a] # one\nx = 1", "[entities.a] # one\nid = 1\nx = 1\n"),
        ("# a\n[entities.a.door]\n", "# a\n[entities.a]\nid = 1\n\n[entities.a.door]\n"),
        ("[entities]\na.door.x = 1\n", "[entities]\na.id = 1\na.door.x = 1\n"),
        ("\u{feff}entities.a.x = 1\n", "\u{feff}entities.a.id = 1\nentities.a.x = 1\n"),
        ("[entities]\na = { x = 1 }\n", "[entities]\na = { id = 1, x = 1 }\n"),
        ("[entities]\na = {}\n", "[entities]\na = { id = 1 }\n"),
    ];
    for (before, after) in cases {
        assert_eq!(with_z(before), format!("{after}\n[entities.z]\nid = 2\n"));
    }
    assert_eq!(with_z("entities = { a.x = 1 }"), "entities = { a.id = 1, z = { id = 2 }, a.x = 1 }");
}

#[test]
fn a_last_line_without_an_ending_takes_several_additions() {
    assert_eq!(with_z("[entities.a]"), "[entities.a]\nid = 1\n\n[entities.z]\nid = 2\n");
}

#[test]
fn each_line_keeps_its_ending() {
    let after = with_z("\u{feff}[scene]\nname = ''\r\n[entities.a]\r\n");
    assert_eq!(after, "\u{feff}[scene]\nname = ''\r\n[entities.a]\r\nid = 1\r\n\r\n[entities.z]\r\nid = 2\r\n");
}

#[test]
fn removal_takes_only_the_entitys_own_lines() {
    let text = "[entities.a]\nid = 9\n\n# Cellar\n[entities.b]\n# inside\nx = [\n 1,\n]\n\n[other]\n\n[entities.b.door]\n[[entities.b.list]]\ny = 1\n# end\n";
    let header = "[scene]\nlast_id = 10\n";
    assert_eq!(
        without_b(&format!("{header}{text}")),
        "[scene]\nlast_id = 11\n[entities.a]\nid = 9\n\n# Cellar\n\n[other]\n# end\n"
    );
    assert_eq!(
        without_b("[entities]\nb.id = 1\na.id = 2 # kept\nb.door.x = 1 # gone\n"),
        "[entities]\na.id = 2 # kept\n"
    );
    assert_eq!(without_b("[entities]\nb = { id = 1 }\r\na.id = 2\r\n"), "[entities]\na.id = 2\r\n");
    assert_eq!(
        without_b("entities = { b.id = 1, a = { id = 2 }, b.x = 1 } # kept"),
        "entities = { a = { id = 2 } } # kept"
    );
}

#[test]
fn removal_from_an_inline_table_takes_only_the_entitys_own_comment() {
    let cases = [
        ("{\n  A, # a\n  # above\n  B, # b\n  C, # c\n}", "{\n  A, # a\n  # above\n  C, # c\n}"),
        ("{ # all\r\n  B, # b\r\n  A # a\r\n}", "{ # all\r\n  A # a\r\n}"),
        ("{\n  A, # a\n  B # b\n}", "{\n  A, # a\n}"),
        ("{\n  A, B, # both\n  C,\n}", "{\n  A, # both\n  C,\n}"),
        ("{\n  B, A, # both\n}", "{\n  A, # both\n}"),
        ("{ A # a\n  , B # b\n  , C # c\n}", "{ A # a\n  , C # c\n}"),
        ("{ A\n  , B,\n  C }", "{ A,\n  C }"),
        ("{\n  b.id = 1, b.x = '#,', # b\n  A, # a\n  b.y = [\n    1, # inside\n  ],\n}", "{\n  A, # a\n}"),
        ("{ A, B, C }", "{ A, C }"),
        ("{ A, B }", "{ A }"),
    ];
    let scene = |list: &str| {
        let list = list.replace('A', "a = { id = 2 }").replace('B', "b = { id = 1 }").replace('C', "c.id = 3");
        format!("entities = {list} # end\n")
    };
    cases.iter().for_each(|(before, after)| assert_eq!(without_b(&scene(before)), scene(after)));
}

#[test]
fn an_inline_table_stays_whole_wherever_its_commas_and_comments_are() {
    let gaps = [", ", ", # one\n", " # one\n, ", "\n,\n"];
    for choice in 0..4 * 4 * 3 * 8 {
        let (first, second, last) = (gaps[choice % 4], gaps[choice / 4 % 4], ["", ",", "\n"][choice / 16 % 3]);
        let is_doomed = |place: usize| (choice / 48) >> place & 1 == 1;
        let [x, y, z] = [0, 1, 2].map(|place| {
            let parent = if is_doomed(place) { ", parent = 'b'" } else { "" };
            format!("e{place} = {{ id = {}{parent} }}", place + 1)
        });
        let text = format!("entities = {{\n{x}{first}b.id = 4{second}{y}{first}{z}{last}}}");
        let kept: Vec<_> = (0..3).filter(|&place| !is_doomed(place)).map(|place| format!("e{place}")).collect();
        let mut world = World::new();
        world.load_scene(&Scene::parse("a", &without_b(&text)).unwrap()).unwrap();
        assert_eq!(names(&world, "entities"), kept.join(" "), "{text}");
    }
}

#[test]
fn an_id_is_never_used_again() {
    edited("scene = { name = '' }\n[entities.m]", |file| {
        assert_eq!(add(file, "a"), 2);
        file.remove_entity("a").unwrap();
        assert_eq!(add(file, "b"), 3);
        file.remove_entity("b").unwrap();
        file.remove_entity("m").unwrap();
        assert_eq!(add(file, "c"), 4);
    });
}

#[test]
fn the_entities_of_prefabs_keep_their_ids_and_cannot_be_removed() {
    let after = edited("[prefabs.p]\ntemplate = 'pair'\nprefix = 'p'\noverrides.l.door = {}\n", |file| {
        assert_eq!(add(file, "a"), 3);
        assert_eq!(problems(file.remove_entity("p_l").unwrap_err().diagnostics()), [Problem::Uneditable]);
    });
    assert!(after.contains("overrides.l.id = 1\n") && after.contains("[prefabs.p.overrides.r]\nid = 2\n"), "{after}");
}

#[test]
fn any_text_stays_text() {
    let nasty = "a.b \"c\" 'é'\\\r\n[entities.x]\n\u{1b}";
    let mut new = NewEntity::named(nasty);
    new.components.insert(nasty, Table::from_iter([(nasty, nasty)]));
    let text = edited("[scene]\r\nname = ''\r\n", |file| _ = file.add_entity(&new, &Schemas::new()).unwrap());
    let mut world = World::new();
    world.load_scene(&Scene::parse("a", &text).unwrap()).unwrap();
    let quoted = rift::scene::SceneQuery::quote(nasty);
    assert_eq!((world.len(), field(&world, nasty, &format!("{quoted}.{quoted}"))), (1, nasty.into()));
}

#[test]
fn neighbours_in_any_form_and_order_keep_their_ids_and_fields() {
    let forms = ["[entities.N]", "[entities.N.door]", "[entities.N]\ndoor.angle = 1", "[[entities.N.list]]\r"];
    let listing = |text: &str| {
        let world = loaded(text);
        ["a", "c"]
            .map(|name| (world.id_of(entity(&world, name)), field(&world, name, "door"), field(&world, name, "list")))
    };
    for choice in 0..forms.len().pow(3) {
        let line = |(place, name)| forms[choice / forms.len().pow(place) % forms.len()].replace('N', name) + "\n";
        let text: String = (0..).zip(["c", "b", "a"]).map(line).collect();
        assert_eq!(listing(&with_z(&text)), listing(&text), "{text}");
        assert_eq!(listing(&without_b(&text)), listing(&text), "{text}");
    }
}

#[test]
fn a_refused_entity_is_not_buried_under_the_problems_of_others() {
    let untidy = "scene.name = ''\nentities.a = { archetype = 'dor', light = {} }\n";
    let text = edited(untidy, |file| {
        let mut orphan = NewEntity::named("z");
        orphan.parent = Some("nobody".to_owned());
        let error = file.add_entity(&orphan, &Schemas::new()).unwrap_err();
        assert_eq!(problems(error.diagnostics()), [Problem::UnknownParent]);
    });
    assert_eq!(text, untidy);
}

/// Only root can give the files away, so for anyone else this checks only that their own files stay theirs.
#[cfg(unix)]
#[test]
fn a_scene_and_a_save_keep_their_owners() {
    use std::os::unix::fs::{MetadataExt, chown};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    fs::write(&path, "").unwrap();
    _ = chown(&path, Some(54_321), Some(54_322));
    let owner = || path.metadata().map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    add(&SceneFile::at(&path), "a");
    assert_eq!(owner(), before);
    World::new().save_to_path(&path).unwrap();
    assert_eq!(owner(), before);
}
