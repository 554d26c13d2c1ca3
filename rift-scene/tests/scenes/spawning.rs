//! Prefabs that are spawned at run time.

use rift::scene::{Prefab, Scenes};

use crate::*;

#[rift::component(on_attach = growl)]
struct Goblin {
    weapon: Entity,
    lair: Option<Entity>,
}

#[rift::component]
struct Growled;

#[rift::relation(one)]
struct WieldedBy;

fn growl(entity: Entity, _: &Goblin, commands: &Commands<'_>) {
    commands.entity(entity).add(Growled);
}

const GOBLIN: &str = r#"
[prefab]
name = "Goblin"

[entities.grunt]
goblin.weapon = "${PREFIX}_club"

[entities.club]
parent = "grunt"
wielded_by = "grunt"

[entities.box]
archetype = "door"
parent = "${PREFIX}_grunt"
door.key = "club"
"#;

fn prefab(text: &str) -> Result<Prefab, rift::scene::SceneError> {
    Prefab::parse("goblin.prefab.toml", text)
}

#[track_caller]
fn assert_is_a_goblin(world: &World, grunt: Entity) {
    let &[chest, club] = world.children(grunt) else { panic!("{:?}", world.children(grunt)) };
    assert_eq!((world.get::<Goblin>(grunt).unwrap().weapon, world.target::<WieldedBy>(club)), (club, Some(grunt)));
    assert_eq!(world.field(chest, "door.key").unwrap(), Some(club.into()));
    assert_eq!(world.field(chest, "door.style").unwrap(), Some("sliding".into()));
    assert!(world.has::<Growled>(grunt) && [grunt, chest, club].iter().all(|&it| !world.has::<Name>(it)));
}

#[test]
fn each_copy_points_within_itself_and_leaves_nothing_behind() {
    let (goblin, mut world) = (prefab(GOBLIN).unwrap(), world_with(SCHEMAS));
    assert!(goblin.check(&world).unwrap().is_empty());
    let mut sizes = Vec::new();
    for _ in 0..3 {
        let copies = [(); 2].map(|()| world.spawn_prefab(&goblin).unwrap());
        copies.iter().for_each(|&grunt| assert_is_a_goblin(&saved_and_loaded(&world), grunt));
        copies.iter().for_each(|&grunt| world.despawn(grunt).unwrap());
        let mut save = Vec::new();
        world.save(&mut save).unwrap();
        sizes.push(save.len());
    }
    assert!(world.is_empty() && world.resource::<Scenes>().is_none() && sizes == [sizes[0]; 3]);
}

#[test]
fn a_command_gives_the_first_entity_at_once() {
    #[rift::resource(transient)]
    struct Prefabs {
        goblin: Prefab,
    }
    #[rift::component]
    struct Den(Vec<Entity>);
    system! {
        Breed(mut Den) {
            uses { prefabs: Prefabs }
            run { (den) ->
                {
                    commands.spawn_prefab(&prefabs.goblin).child_of(entity.id());
                    den.0.extend([(); 2].map(|()| commands.spawn_prefab(&prefabs.goblin).id()));
                }
            }
        }
    }
    let mut world = world_with(SCHEMAS);
    world.insert_resource(Prefabs { goblin: prefab(GOBLIN).unwrap() });
    let den = world.spawn(Den(Vec::new()));
    Breed::run_once(&mut world).unwrap();
    assert_eq!(world.len(), 10);
    world.get::<Den>(den).unwrap().0.iter().chain(world.children(den)).for_each(|&it| assert_is_a_goblin(&world, it));
}

#[test]
fn what_no_world_could_build_fails_the_load() {
    for (text, cause) in [
        ("[prefab]", "has no entity"),
        ("entities.a.parent = 'b'", "names no entity"),
        ("entities.a.goblin.weapon = 3", "goblin.weapon"),
        ("entities.a = {}\nprefabs.b.template = 'c'", "cannot use other prefabs"),
        ("entities.a = [", "goblin.prefab.toml"),
    ] {
        let error = prefab(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert!(Prefab::load("no.prefab.toml").unwrap_err().to_string().contains("no.prefab.toml"));
}

#[test]
fn what_depends_on_the_world_is_found_there() {
    let goblin = prefab("[entities.a]\ngoblin = { weapon = 'a', lair = 'cave' }\ndor = {}").unwrap();
    let mut world = world_with(SCHEMAS);
    assert!(world.spawn_prefab(&goblin).unwrap_err().to_string().contains("cave") && world.is_empty());
    world.load_scene(&scene("entities.cave = {}\nentities.a = {}")).unwrap();
    assert_eq!(problems(&goblin.check(&world).unwrap()), [Problem::UnknownComponent]);
    let spawned = world.spawn_prefab(&goblin).unwrap();
    assert_eq!(world.get::<Goblin>(spawned).map(|it| (it.weapon, it.lair)), Some((spawned, world.by_name("cave"))));
}

#[test]
fn a_name_that_looks_prefixed_stays_its_own() {
    let text = "entities.goblin_a.goblin.weapon = '${PREFIX}_a'\nentities.a.goblin.weapon = 'goblin_a'";
    let mut world = World::new();
    let first = world.spawn_prefab(&prefab(text).unwrap()).unwrap();
    let other = world.get::<Goblin>(first).unwrap().weapon;
    assert!(other != first && world.get::<Goblin>(other).unwrap().weapon == first);
}
