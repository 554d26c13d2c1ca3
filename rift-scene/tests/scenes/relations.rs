use rift::scene::{LoadOptions, SceneQuery};

use crate::*;

#[rift::relation(one)]
struct Hunts;

#[rift::relation]
struct Likes(f32);

#[rift::relation(symmetric)]
struct Allied;

#[rift::relation(one, symmetric)]
struct Wed(u32);

#[rift::relation(one, on_target_despawn = despawn)]
struct InBagOf;

#[rift::relation]
struct Owes {
    witness: Entity,
}

const VILLAGE: &str = r#"
    [entities.ann]
    hunts = "wolf"
    likes = [{ target = "wolf", data = 0.25 }, { target = "bob", data = 1 }]
    allied = ["cid", "bob"]
    wed = { target = "bob", data = 7 }
    [[entities.bob.owes]]
    target = "ann"
    data.witness = "cid"
    [entities.cid]
    allied = "ann"
    hunts = ""
    parent = "bob"
    [entities.wolf.door]
    locked = true
"#;

fn assert_is_village(world: &World) {
    let [ann, bob, cid, wolf] = ["ann", "bob", "cid", "wolf"].map(|name| entity(world, name));
    assert_eq!((world.target::<Hunts>(ann), world.target::<Hunts>(cid)), (Some(wolf), None));
    assert!(world.targets::<Likes>(ann).eq([wolf, bob]));
    assert_eq!(world.relation(ann, wolf), Some(&Likes(0.25)));
    assert!(world.targets::<Allied>(ann).eq([cid, bob]) && world.targets::<Allied>(bob).eq([ann]));
    assert_eq!(world.relation(bob, ann), Some(&Wed(7)));
    assert_eq!(world.relation(bob, ann), Some(&Owes { witness: cid }));
}

#[test]
fn a_scene_states_pairs_and_is_written_back() {
    let mut world = world_with(SCHEMAS);
    assert!(world.load_scene(&scene(VILLAGE)).unwrap().diagnostics.is_empty());
    assert_is_village(&world);
    let text = world.write_scene().unwrap().text;
    world.load_scene(&Scene::parse("again.scene.toml", &text).unwrap()).unwrap();
    assert_is_village(&world);
}

#[test]
fn a_bad_pair_fails_the_load_and_changes_nothing() {
    let mut world = loaded(VILLAGE);
    let before = world.checksum().unwrap();
    for (line, problem, words) in [
        ("a.hunts = 'bb'", Problem::UnknownEntity, "did you mean `b`?"),
        ("a.hunts = 'wolf'", Problem::UnknownEntity, "names no entity"),
        ("a.hunts = ['b', 'c']", Problem::ConflictingPair, "`a` has the target `b` already"),
        ("a.hunts = 3", Problem::WrongType, "the name of an entity"),
        ("a.hunts = {}", Problem::MissingField, "`hunts.target`"),
        ("a.likes = { b = 0.5 }", Problem::Malformed, "no part of a pair"),
        ("a.likes = 'b'", Problem::MissingField, "`likes.data`"),
        ("a.likes = [{ target = 'b', data = 'much' }]", Problem::WrongType, "`likes.0.data`"),
        ("a.owes = { target = 'b', data.witness = 'x' }", Problem::UnknownEntity, "`owes.data.witness`"),
        (
            "a.wed = { target = 'b', data = 1 }\nd.wed = { target = 'b', data = 1 }",
            Problem::ConflictingPair,
            "`b` has the target `a` already",
        ),
        (
            "a.wed = { target = 'd', data = 1 }\nd.wed = { target = 'a', data = 2 }",
            Problem::ConflictingPair,
            "other data",
        ),
    ] {
        let error = world.load_scene(&scene(&format!("[entities]\nb = {{}}\nc = {{}}\n{line}"))).unwrap_err();
        assert_eq!(problems(error.diagnostics()), [problem], "{error}");
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(world.checksum().unwrap(), before);
    }
}

#[test]
fn an_unknown_relation_is_reported_and_kept() {
    let report = Schemas::new().validate(&scene("entities.a.huns = 'a'\nentities.b.fears = 'a'")).unwrap();
    assert_eq!(problems(&report), [Problem::UnknownComponent; 2]);
    assert_eq!(report[0].help(), Some("did you mean `hunts`?"));
    assert!(report[1].help().unwrap().contains("[relation.fears]"));
}

#[test]
fn a_component_keeps_its_name() {
    let mut world = world_with("[component.hunts]");
    world.load_scene(&scene("entities.a.hunts = 'nobody'")).unwrap();
    assert_eq!(names(&world, "entities where hunts == 'nobody'"), "a");
    let a = entity(&world, "a");
    world.relate(a, Hunts, a).unwrap();
    assert_eq!(problems(world.write_scene().unwrap_err().diagnostics()), [Problem::Unwritable]);
}

#[test]
fn a_relation_must_be_serializable_or_transient_to_be_written() {
    #[derive(rift::Relation)]
    struct Plain;
    #[rift::relation(transient)]
    struct Sees;

    let mut world = World::new();
    let a = world.spawn(());
    world.relate(a, Sees, a).unwrap();
    assert!(!world.write_scene().unwrap().text.contains("sees"));
    world.relate(a, Plain, a).unwrap();
    assert!(world.write_scene().unwrap_err().to_string().contains("Plain"));
}

#[test]
fn copies_and_prefabs_relate_their_own_entities() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("prefabs")).unwrap();
    let template = "[prefab]\n[entities]\nfox = { hunts = '${PREFIX}_hen', allied = 'ann' }\nhen = {}";
    std::fs::write(folder.path().join("prefabs/farm.prefab.toml"), template).unwrap();
    let text = "scene.name = ''
        prefabs.a = { template = 'farm', prefix = 'a' }
        prefabs.b = { template = 'farm', prefix = 'b', overrides.fox.hunts = 'a_hen' }";
    let (farms, mut world) = (Scene::parse(folder.path().join("a.scene.toml"), text).unwrap(), loaded(VILLAGE));
    for prefix in ["x", "y"] {
        world.load_scene_with(&farms, LoadOptions::additive().prefix(prefix)).unwrap();
    }
    assert_eq!(names(&world, "entities where hunts -> 'y_a_hen'"), "y_a_fox y_b_fox");
    assert_eq!(world.targets::<Allied>(entity(&world, "ann")).count(), 6);
}

#[test]
fn unloading_spares_what_a_relation_would_take_along() {
    let mut world =
        loaded("[entities]\nbag = {}\ncoin.in_bag_of = 'bag'\nring = { in_bag_of = 'bag', 'rift.persistent' = {} }");
    let (bag, loose) = (entity(&world, "bag"), world.spawn(()));
    world.relate(loose, InBagOf, bag).unwrap();
    world.load_scene(&scene("entities.box.hunts = 'ring'")).unwrap();
    assert_eq!(names(&world, "entities where not in_bag_of"), "box ring ?");
}

#[test]
fn a_schema_stands_in_for_the_rust_type() {
    let mut world = world_with(
        "relation.fears.data = { type = 'f32', max = 1, default = 0.5 }
        relation.twin = { one = true, symmetric = true }
        archetype.sheep.defaults.fears = 'c'",
    );
    let text = "[entities]\na = { archetype = 'sheep', twin = 'b' }\nb.fears = { target = 'c', data = 2 }\nc = {}";
    assert_eq!(problems(&world.load_scene(&scene(text)).unwrap().diagnostics), [Problem::OutOfRange]);
    world.load_scene(&Scene::parse("again.scene.toml", &world.write_scene().unwrap().text).unwrap()).unwrap();
    assert_eq!(field(&world, "a", "fears[0].data"), 0.5.into());
    assert_eq!(names(&world, "entities where fears -> 'c' and twin -> 'a'"), "b");
    world.despawn(entity(&world, "c")).unwrap();
    assert_eq!(names(&world, "entities where fears"), "");

    let error = world.load_scene(&scene("[entities]\na.twin = 'b'\nb.twin = 'c'\nc = {}")).unwrap_err();
    assert_eq!(problems(error.diagnostics()), [Problem::ConflictingPair]);
}

#[test]
fn a_query_follows_relations() {
    let world = loaded(VILLAGE);
    for (condition, expected) in [
        ("likes", "ann"),
        ("not allied", "wolf"),
        ("likes -> 'bob'", "ann"),
        ("likes -> 'cid'", ""),
        ("likes <- 'ann'", "bob wolf"),
        ("hunts <- any or owes -> any", "bob wolf"),
        ("allied <- 'ann'", "bob cid"),
        ("owes -> (hunts -> (door.locked))", "bob"),
        ("parent -> (owes) or parent <- 'cid'", "bob cid"),
        ("id <-1 or id>-1 and name == 'ann'", "ann"),
    ] {
        let query = format!("entities where {condition}");
        assert_eq!(names(&world, &query), expected, "{condition}");
        assert!(SceneQuery::parse(&query).unwrap().unknown_names(&world).is_empty(), "{condition}");
    }
}

#[test]
fn mistakes_in_a_query_are_pointed_out() {
    let world = loaded(VILLAGE);
    let parse = |condition: &str| SceneQuery::parse(&format!("entities where {condition}"));
    for (condition, problem, help) in [
        ("likse -> any", Problem::UnknownRelation, "`likes`"),
        ("likes -> 'wolff'", Problem::UnknownEntity, "`wolf`"),
        ("likes->'bob'", Problem::UnknownComponent, "with the spaces"),
        ("likes == 'bob'", Problem::UnknownComponent, "is a relation"),
    ] {
        let warnings = parse(condition).unwrap().unknown_names(&world);
        assert_eq!(problems(&warnings), [problem]);
        assert!(warnings[0].help().unwrap().contains(help), "{warnings}");
    }
    for condition in ["likes ->", "likes -> bob", "-> 'bob'", "door.key -> 'bob'"] {
        assert_eq!(problems(parse(condition).unwrap_err().diagnostics()), [Problem::Syntax]);
    }
    assert_eq!(problems(parse(&"likes -> (".repeat(99)).unwrap_err().diagnostics()), [Problem::TooLarge]);
}
