use rift::scene::*;

use crate::*;

#[derive(Resource, Clone, Default)]
struct Log(Vec<(u64, String)>);

system! {
    Record {
        uses {
            log: mut Log,
            loading: events(SceneLoading),
            loaded: events(SceneLoaded),
            unloading: events(SceneUnloading),
            unloaded: events(SceneUnloaded),
            activated: events(SceneActivated),
            deactivated: events(SceneDeactivated),
        }
        run {
            log.0.extend(loading.iter().map(|it| (it.order, format!("Loading({})", it.name))));
            log.0.extend(loaded.iter().map(|it| (it.order, format!("Loaded({})", it.name))));
            log.0.extend(unloading.iter().map(|it| (it.order, format!("Unloading({})", it.name))));
            log.0.extend(unloaded.iter().map(|it| (it.order, format!("Unloaded({})", it.name))));
            log.0.extend(activated.iter().map(|it| (it.order, format!("Activated({})", it.name))));
            log.0.extend(deactivated.iter().map(|it| (it.order, format!("Deactivated({})", it.name))));
        }
    }
}

game_loop! {
    Recorder { main(Record) }
}

fn events(world: &mut World) -> String {
    world.insert_resource(Log::default());
    Recorder::tick(world).unwrap();
    let mut log = world.remove_resource::<Log>().unwrap().0;
    log.sort();
    log.into_iter().map(|(_, event)| event).collect::<Vec<_>>().join(" ")
}

fn add(world: &mut World, name: &str) -> SceneId {
    world.load_scene_with(&named_scene(name, &format!("[entities.{name}]")), LoadOptions::additive()).unwrap().scene
}

fn ids(world: &World, names: [&str; 3]) -> [u64; 3] {
    names.map(|name| world.id_of(entity(world, name)).unwrap().get())
}

#[test]
fn replacing_a_scene_announces_each_step_in_order() {
    let mut world = World::new();
    world.load_scene(&named_scene("A", "[entities.a]\n[entities.both]")).unwrap();
    assert_eq!(events(&mut world), "Loading(A) Activated(A) Loaded(A)");
    world.load_scene(&named_scene("B", "[entities.b]\n[entities.both]")).unwrap();
    assert_eq!(events(&mut world), "Loading(B) Unloading(A) Deactivated(A) Unloaded(A) Activated(B) Loaded(B)");
    assert_eq!(names(&world, "entities"), "b both");
}

#[test]
fn additive_scenes_activate_only_when_nothing_is_active() {
    let mut world = World::new();
    let [a, b, c] = ["A", "B", "C"].map(|name| add(&mut world, name));
    assert_eq!(events(&mut world), "Loading(A) Activated(A) Loaded(A) Loading(B) Loaded(B) Loading(C) Loaded(C)");
    world.activate_scene(c).unwrap();
    world.activate_scene(c).unwrap();
    assert_eq!(events(&mut world), "Deactivated(A) Activated(C)");
    world.unload_scene(c).unwrap();
    assert_eq!(events(&mut world), "Unloading(C) Deactivated(C) Unloaded(C) Activated(A)");
    world.unload_scene(b).unwrap();
    assert_eq!(events(&mut world), "Unloading(B) Unloaded(B)");
    assert!(matches!(world.unload_scene(b), Err(SceneError::NotLoaded { .. })));
    assert_eq!(world.resource::<Scenes>().unwrap().active().map(LoadedScene::id), Some(a));
}

#[test]
fn scenes_and_their_events_survive_a_save_and_a_snapshot() {
    let mut world = World::new();
    let id = world.load_scene(&named_scene("A", "[environment]\nfog = 0.5\n[entities.a]")).unwrap().scene;
    let mut restored = World::new();
    restored.restore(&world.snapshot().unwrap()).unwrap();
    for mut copy in [saved_and_loaded(&world), restored] {
        assert_eq!(events(&mut copy), "Loading(A) Activated(A) Loaded(A)");
        let settings = copy.resource::<Scenes>().unwrap().active().unwrap().settings();
        assert_eq!(settings.get("environment").unwrap().get("fog"), Some(&0.5.into()));
        copy.unload_scene(id).unwrap();
        assert!(copy.is_empty());
    }
}

#[test]
fn spawned_and_persistent_entities_survive_even_under_a_scenes_entity() {
    let level = scene(
        "[entities]\nhall = {}\nhero = { parent = 'hall', 'rift.persistent' = {} }\nchest.parent = 'hall'\nkey.door.key = 'hero'",
    );
    let mut world = world_with(SCHEMAS);
    world.load_scene(&level).unwrap();
    let (hero, arrow) = (entity(&world, "hero"), world.spawn(()));
    world.set_parent(arrow, entity(&world, "chest")).unwrap();
    world.load_scene(&scene("")).unwrap();
    assert_eq!((names(&world, "entities").as_str(), world.parent(hero), world.parent(arrow)), ("hero ?", None, None));

    world.load_scene(&level).unwrap();
    assert_eq!(names(&world, "entities"), "chest hall hero key ?");
    assert_eq!(field(&world, "key", "door.key"), hero.into());
}

#[test]
fn a_scene_loaded_twice_refers_to_its_own_copy() {
    let level = scene("[entities]\ngate = { door.key = 'key', bag.owners = ['key'] }\nkey.parent = 'gate'");
    let mut world = world_with(SCHEMAS);
    for prefix in ["left", "right"] {
        world.load_scene_with(&level, LoadOptions::additive().prefix(prefix)).unwrap();
    }
    for (gate, key) in [("left_gate", "left_key"), ("right_gate", "right_key")] {
        let key = entity(&world, key);
        assert_eq!([field(&world, gate, "door.key"), field(&world, gate, "bag.owners[0]")], [key.into(), key.into()]);
        assert_eq!(world.parent(key), Some(entity(&world, gate)));
    }
}

#[test]
fn a_failed_load_changes_nothing() {
    let mut world = loaded("[entities.a]");
    let before = world.checksum().unwrap();
    assert!(world.load_scene(&scene("entities.b.parent = 'x'")).is_err());
    assert!(world.load_scene(&scene("[entities]\nb = {}\nc.health.current = 'many'")).is_err());
    let clash = world.load_scene_with(&scene("[entities.b]\n[entities.a]"), LoadOptions::additive()).unwrap_err();
    assert_eq!(problems(clash.diagnostics()), [Problem::DuplicateName]);
    assert_eq!(world.checksum().unwrap(), before);
}

#[test]
fn ids_come_from_the_file_and_shift_in_a_used_world() {
    let level = scene("[entities]\nz = {}\nm.id = 7\na = {}");
    let mut world = World::new();
    world.load_scene(&level).unwrap();
    assert_eq!(ids(&world, ["m", "a", "z"]), [7, 8, 9]);
    assert_eq!(world.by_id(7.into()), world.by_name("m"));
    world.load_scene(&level).unwrap();
    assert_eq!(ids(&saved_and_loaded(&world), ["m", "a", "z"]), [16, 17, 18]);

    let mut world = World::new();
    world.load_scene(&scene("scene.last_id = 40\nentities.a.id = 1")).unwrap();
    let spawned = world.spawn(());
    assert_eq!(world.id_of(spawned), Some(41.into()));
}

#[test]
fn a_system_loads_a_level_and_what_it_spawns_there_goes_with_it() {
    #[derive(Component)]
    struct Goblin;
    #[derive(Resource)]
    struct Next(Option<Scene>);
    system! {
        Play {
            uses { next: mut Next }
            run {
                if let Some(level) = next.0.take() {
                    commands.defer(move |world| {
                        world.load_scene(&level)?;
                        Ok(())
                    });
                }
                commands.spawn((Goblin, rift::scene::InActiveScene));
            }
        }
    }
    let mut world = World::new();
    let mut play = |level: Option<&str>| {
        world.insert_resource(Next(level.map(scene)));
        Play::run_once(&mut world).map(|()| world.query::<&Goblin>().count())
    };
    // The first is spawned before any level, and so stays.
    let goblins = [None, Some("entities.a = {}"), None, Some("entities.b = {}")].map(|level| play(level).unwrap());
    assert_eq!(goblins, [1, 2, 3, 2]);
    assert!(play(Some("entities.c.parent = 'nobody'")).unwrap_err().to_string().contains("nobody"));
}

#[test]
fn the_loaded_scenes_stay_listed_in_order_however_they_come_and_go() {
    let (mut world, mut rng, mut expected, empty) = (World::new(), Rng::new(1), Vec::new(), scene(""));
    for _ in 0..500 {
        if expected.is_empty() || rng.chance(0.52) {
            expected.push(world.load_scene_with(&empty, rift::scene::LoadOptions::additive()).unwrap().scene);
        } else {
            let place = if rng.chance(0.7) { 0 } else { rng.range(0..expected.len()) };
            world.unload_scene(expected.remove(place)).unwrap();
        }
        let scenes = world.resource::<rift::scene::Scenes>().unwrap();
        for scenes in [scenes, &scenes.clone()] {
            assert!(scenes.loaded().iter().map(|scene| scene.id()).eq(expected.iter().copied()));
        }
    }
}
