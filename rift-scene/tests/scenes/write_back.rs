use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::typed::{HUNT, Health};
use crate::*;

fn reloaded(text: &str) -> World {
    let mut world = world_with(SCHEMAS);
    world.load_scene(&Scene::parse("written", text).unwrap()).unwrap();
    world
}

#[test]
fn a_written_world_loads_as_the_same_world() {
    let doors = "[fog]\nfar = inf\n[entities.'a \"b\"']\narchetype = 'door'\nparent = 'deer'\ndoor.key = 'wolf'\nlamp.deep.list = [{ a = 1e-9 }]";
    let world = loaded(&format!("{HUNT}\n{doors}"));
    let written = world.write_scene().unwrap();
    assert!(written.warnings.is_empty());
    let copy = reloaded(&written.text);
    for &entity in world.select("entities").unwrap().entities() {
        assert_eq!((copy.id_of(entity), copy.parent(entity)), (world.id_of(entity), world.parent(entity)));
        assert_eq!(copy.component_names(entity), world.component_names(entity));
        for name in world.component_names(entity).into_iter().filter(|name| *name != "transform") {
            assert_eq!(copy.field(entity, name).unwrap(), world.field(entity, name).unwrap());
        }
    }
    assert_eq!(copy.write_scene().unwrap().text, written.text);
}

#[test]
fn defaults_are_left_out_and_spawned_entities_get_names() {
    let mut world = loaded("[entities.old]");
    world.load_scene(&scene("[entities.gate.door]\n[entities.lost]")).unwrap();
    world.set_field(entity(&world, "gate"), "door.locked", true).unwrap();
    world.despawn(entity(&world, "lost")).unwrap();
    world.spawn((Health { current: 1, regeneration: 0.1 }, Inactive));
    let expected = r#"[scene]
last_id = 3
name = "test"

[entities.gate]
id = 1

[entities.gate.door]
locked = true

[entities.entity_4]
id = 3

[entities.entity_4.health]
current = 1
regeneration = 0.1

[entities.entity_4."rift.inactive"]
"#;
    assert_eq!(world.write_scene().unwrap().text, expected);
    assert_eq!(reloaded(expected).query::<&Inactive>().count(), 1);
}

#[test]
fn nothing_is_left_out_silently() {
    #[derive(Component)]
    struct Unmarked;
    #[derive(Component)]
    #[component(transient)]
    struct Sprite;

    let mut world = loaded("[entities]\ngate = { archetype = 'door', door.key = 'key' }\nkey = {}");
    let gate = entity(&world, "gate");
    world.add(gate, Sprite).unwrap();
    world.despawn(entity(&world, "key")).unwrap();
    world.remove_component(gate, "transform").unwrap();
    let written = world.write_scene().unwrap();
    assert_eq!(problems(&written.warnings), [Problem::Unwritable]);
    assert_eq!(names(&reloaded(&written.text), "entities where door.style == 'sliding' and not transform"), "gate");

    world.add(gate, Unmarked).unwrap();
    assert!(world.write_scene().unwrap_err().to_string().contains("`Unmarked`"));
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(serializable)]
struct Stock<T>(T);

/// The entity called `holder` has the value that `make` gives for a living entity and two dead ones. Returns it as it comes
/// back in a world whose handles and ids are others, with the text.
fn through_a_scene<T>(make: impl Fn(&World, [Entity; 3]) -> T) -> (World, T, String)
where
    T: Clone + Serialize + serde::de::DeserializeOwned + Send + Sync + 'static,
{
    let (mut world, mut busy) = (World::new(), World::new());
    let [first, wolf, second, holder] = ["first", "wolf", "second", "holder"].map(|name| {
        let entity = world.spawn(());
        world.set_name(entity, name).map(|()| entity).unwrap()
    });
    world.add(holder, Stock(make(&world, [wolf, first, second]))).unwrap();
    world.despawn(first).and_then(|()| world.despawn(second)).unwrap();
    let written = world.write_scene().unwrap();
    busy.register::<Stock<T>>();
    busy.spawn_batch([(); 7]);
    let loaded = busy.load_scene(&Scene::parse("written", &written.text).unwrap()).unwrap();
    assert!(written.warnings.is_empty() && loaded.diagnostics.is_empty());
    let Stock(back) = busy.get::<Stock<T>>(entity(&busy, "holder")).unwrap().clone();
    (busy, back, written.text)
}

#[track_caller]
fn assert_comes_back<T>(value: T) -> String
where
    T: Clone + std::fmt::Debug + Serialize + serde::de::DeserializeOwned + Send + Sync + 'static,
{
    let (_, back, text) = through_a_scene(|_, _| value.clone());
    assert_eq!(format!("{back:?}"), format!("{value:?}"), "{text}");
    text
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Order {
    Follow { leader: Entity, spare: Option<Entity>, id: EntityId },
    Hoard { coins: u128 },
}

#[test]
fn every_kind_of_none_comes_back_and_is_marked_only_where_it_must_be() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Torch {
        #[serde(default = "five")]
        fuel: Option<u32>,
        owner: Option<u32>,
    }
    fn five() -> Option<u32> {
        Some(5)
    }
    assert!(!assert_comes_back(Torch { fuel: Some(1), owner: None }).contains("rift.none"));
    assert!(assert_comes_back(Torch { fuel: None, owner: None }).contains("rift.none"));
    assert_comes_back(None::<u8>);
    assert_comes_back(vec![None, Some(None), Some(Some(None)), Some(Some(Some(())))]);
    assert_comes_back(BTreeMap::from([("left".to_owned(), None), ("right".to_owned(), Some(2))]));
    assert_comes_back(BTreeMap::from([(None, 1), (Some(3), 2)]));
}

#[test]
fn floats_come_back_to_the_last_bit() {
    let mut rng = Rng::new(1);
    let random = (0..2000).map(|_| f32::from_bits(rng.range(0..=u32::MAX))).filter(|float| !float.is_nan());
    let floats: Vec<f32> =
        random.chain([7.038531e-26, -7.038531e-26, -0.0, f32::INFINITY, f32::NAN, -f32::NAN]).collect();
    let (_, back, _) = through_a_scene(|_, _| floats.clone());
    assert!(back.iter().map(|float| float.to_bits()).eq(floats.iter().map(|float| float.to_bits())));
}

#[test]
fn handles_and_ids_mean_the_same_entities_wherever_they_lie() {
    let (mut world, (order, dead, no_id), _) = through_a_scene(|world, [wolf, first, second]| {
        let order = Order::Follow { leader: wolf, spare: None, id: world.id_of(wolf).unwrap() };
        (order, [Some(first), Some(second), Some(first)], EntityId::from(0))
    });
    let leader = entity(&world, "wolf");
    assert_eq!((order, no_id.get()), (Order::Follow { leader, spare: None, id: world.id_of(leader).unwrap() }, 0));
    world.spawn_batch([(); 20]);
    let dead = dead.map(Option::unwrap);
    assert!(dead[0] == dead[2] && dead[0] != dead[1] && !dead.iter().any(|&handle| world.contains(handle)));
}

#[test]
fn a_scene_that_was_loaded_into_a_busy_world_is_written_with_its_own_ids_unless_a_field_has_an_older_one() {
    let mut world = World::new();
    world.register::<Stock<EntityId>>();
    world.spawn_batch([(); 7]);
    world.clear();
    world.load_scene(&scene("entities.a = { id = 2 }\nentities.b = { id = 3, 'stock<entity_id>' = 2 }")).unwrap();
    let b = entity(&world, "b");
    assert_eq!(world.get(b), Some(&Stock(EntityId::from(9))));
    assert!(world.write_scene().unwrap().text.contains("\"stock<entity_id>\" = 2"));
    world.add(b, Stock(EntityId::from(2))).unwrap();
    let text = world.write_scene().unwrap().text;
    assert!(text.contains("id = 10\n\"stock<entity_id>\" = 2"), "{text}");
}

#[test]
fn a_value_that_would_not_come_back_is_refused() {
    let mut world = World::new();
    world.spawn(Stock(Order::Hoard { coins: u128::MAX }));
    let error = world.write_scene().unwrap_err().to_string();
    assert!(error.contains("`stock<order>`") && error.contains("would not load"), "{error}");
}

#[test]
fn a_run_time_component_keeps_its_dead_handle_and_its_negative_zero() {
    let mut world = loaded("[entities]\ngate.door = { key = 'key', angle = -0.0 }\nkey = {}");
    world.despawn(entity(&world, "key")).unwrap();
    let copy = reloaded(&world.write_scene().unwrap().text);
    let field = |path| copy.field(entity(&copy, "gate"), path).unwrap().unwrap();
    assert!(
        !copy.contains(field("door.key").as_entity().unwrap())
            && field("door.angle").as_f64().unwrap().is_sign_negative()
    );
}

#[test]
fn children_keep_their_order() {
    let mut world = loaded("[entities]\nhand = {}\nace.parent = 'hand'\nking.parent = 'hand'\nqueen.parent = 'hand'");
    assert!(!world.write_scene().unwrap().text.contains("rift.order"));
    let ace = entity(&world, "ace");
    world.unparent(ace).and_then(|()| world.set_parent(ace, entity(&world, "hand"))).unwrap();
    let copy = reloaded(&format!("{}\n[entities.a_joker]\nparent = 'hand'", world.write_scene().unwrap().text));
    assert_eq!(
        copy.children(entity(&copy, "hand")),
        ["king", "queen", "ace", "a_joker"].map(|name| entity(&copy, name))
    );
}

#[test]
fn a_mistyped_mark_or_order_is_named() {
    for (line, cause) in [
        ("lamp.owner = { 'rift.entity' = 'nobody' }", "nobody"),
        ("lamp.owner = { 'rift.entity' = 3 }", "the name of an entity"),
        ("lamp.owner = [{ 'rift.none' = false }]", "should be {}"),
        ("lamp.owner = { 'rift.despawned' = 0 }", "from 1"),
        ("'rift.order' = 'first'", "should be an integer"),
    ] {
        let error = World::new().load_scene(&scene(&format!("[entities.a]\n{line}"))).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn fields_and_queries_reach_a_generic_component_and_compare_a_handle_with_an_id() {
    let (mut world, _, _) = through_a_scene(|_, [wolf, ..]| (3u8, wolf));
    let (holder, id) = (entity(&world, "holder"), world.id_of(entity(&world, "wolf")).unwrap());
    let name = world.component_names(holder)[0].to_owned();
    world.set_field(holder, &format!("'{name}'[0]"), 4).unwrap();
    assert_eq!(world.field(holder, &format!("'{name}'[0]")).unwrap(), Some(4.into()));
    assert_eq!(names(&world, &format!("entities where '{name}'[1] == {id} and '{name}'[1] == 'wolf'")), "holder");
    assert_eq!(names(&world, &format!("entities where '{name}'[1] > {id}")), "");
}
