//! What `write_scene` accepts comes back equal, and so does a scene's entity from a parcel.

use crate::any_shape::{Shape, any_shape};
use crate::*;

#[rift::component]
#[derive(Debug, PartialEq)]
struct Shaped {
    held: Shape,
}

#[rift::relation]
struct Admires(i32);

#[rift::relation(symmetric)]
struct SwornTo;

#[rift::relation(one)]
struct Trails;

/// Also checks that writing it again gives the same text.
pub fn written_and_loaded(world: &World) -> World {
    let (text, mut copy) = (world.write_scene().unwrap().text, World::new());
    let loaded = copy.load_scene(&Scene::parse("written", &text).unwrap()).unwrap();
    assert!(loaded.diagnostics.is_empty(), "{}", loaded.diagnostics);
    assert_eq!(copy.write_scene().unwrap().text, text);
    copy
}

#[test]
fn a_generated_shape_comes_back_equal_or_is_refused_by_name() {
    let mut refused = 0;
    for seed in 0..1000 {
        let shape_in = |world: &World| {
            let named = entity(world, "named");
            Shaped { held: any_shape(&mut Rng::new(seed), 3, true, (named, world.id_of(named).unwrap())) }
        };
        let mut world = World::new();
        let [gone, named] = [(); 2].map(|()| world.spawn(()));
        world.despawn(gone).unwrap();
        world.set_name(named, "named").unwrap();
        world.add(named, shape_in(&world)).unwrap();
        match world.write_scene() {
            Ok(written) => {
                let mut copy = World::new();
                copy.spawn_batch([(); 5]);
                copy.load_scene(&Scene::parse("written", &written.text).unwrap()).unwrap();
                assert_eq!(copy.get(entity(&copy, "named")), Some(&shape_in(&copy)), "{}", written.text);
            }
            Err(error) => {
                // Only these can be lost in serde itself.
                let text = format!("{:?}", shape_in(&world));
                assert!(
                    ["Tagged", "Adjacent", "Untagged", "Flat"].iter().any(|it| text.contains(it)),
                    "{error}: {text}"
                );
                assert!(error.to_string().contains("`shaped` has a value that would not load"), "{error}");
                refused += 1;
            }
        }
    }
    assert!((1..200).contains(&refused), "{refused}");
}

#[test]
fn floats_come_back_to_the_last_bit() {
    let mut rng = Rng::new(3);
    let random = (0..2000).map(|_| f32::from_bits(rng.range(0..=u32::MAX))).filter(|number| !number.is_nan());
    let numbers: Vec<f32> = [7.038531e-26, -7.038531e-26, -0.0, f32::MAX, 1e-45].into_iter().chain(random).collect();
    let wide = |number: f32| f64::from_bits(f64::from(number).to_bits() | 1 & u64::from(number.is_normal()));
    let mut world = World::new();
    world.spawn_batch(numbers.iter().map(|&number| Shaped { held: Shape::Floats(number, wide(number)) }));
    let bits = |world: &World| world.query::<&Shaped>().map(|it| format!("{it:?}")).collect::<Vec<_>>();
    assert_eq!(bits(&written_and_loaded(&world)), bits(&world));
}

#[test]
fn what_hooks_and_requirements_have_done_is_not_done_again() {
    #[rift::component(on_attach = add_wheels, requires(Fuel = Fuel(9), Horn))]
    struct Cart;
    #[rift::component]
    struct Fuel(u8);
    #[rift::component(transient)]
    #[derive(Default)]
    struct Horn;
    fn add_wheels(cart: Entity, _: &Cart, commands: &Commands<'_>) {
        (0..4).for_each(|_| commands.spawn(()).child_of(cart));
    }
    let mut world = loaded("entities.wagon.cart = {}");
    world.remove::<Fuel>(entity(&world, "wagon"));
    let copy = written_and_loaded(&world);
    let wagon = entity(&copy, "wagon");
    assert_eq!(
        (copy.len(), copy.children(wagon).len(), copy.has::<Fuel>(wagon), copy.has::<Horn>(wagon)),
        (5, 4, false, true)
    );
    let error = World::new().load_scene(&scene("entities.a.'rift.hooks' = 'no'")).unwrap_err();
    assert!(error.to_string().contains("true or false"), "{error}");
}

#[test]
fn every_list_of_targets_and_of_sources_keeps_its_order() {
    for seed in 0..60 {
        let (mut rng, mut world) = (Rng::new(seed), World::new());
        let all = world.spawn_batch([(); 5]);
        for number in 0..seed as i32 {
            let [source, target] = [(); 2].map(|()| *rng.pick(&all).unwrap());
            match rng.range(0..4) {
                0 => world.relate(source, Admires(number), target).unwrap(),
                1 => world.relate(source, SwornTo, target).unwrap(),
                2 => world.relate(source, Trails, target).unwrap(),
                _ => _ = world.unrelate::<SwornTo>(source, target),
            }
        }
        let lists = |world: &World| {
            let of_one = |&it| {
                let admired = world.targets::<Admires>(it).chain(world.sources::<Admires>(it));
                admired.chain(world.targets::<SwornTo>(it)).chain(world.sources::<Trails>(it)).collect::<Vec<_>>()
            };
            all.iter().map(of_one).collect::<Vec<_>>()
        };
        assert_eq!(lists(&written_and_loaded(&world)), lists(&world), "{seed}");
    }
    let plain = loaded("entities.a.sworn_to = ['b', 'c']\nentities.b.trails = 'a'\nentities.c.trails = 'a'");
    assert!(!plain.write_scene().unwrap().text.contains("order"));
}

#[test]
fn handles_in_run_time_components_follow_a_parcel_and_a_copy() {
    let mut home =
        loaded("entities.hall = {}\nentities.gate.bag.owners = ['lever', 'hall']\nentities.lever.parent = 'gate'");
    let (gate, hall, mut away) = (entity(&home, "gate"), entity(&home, "hall"), loaded("entities.other = {}"));
    let (arrived, copy) = (away.import(&home.export(gate).unwrap()).unwrap(), home.duplicate(gate).unwrap());
    let owners = |world: &World, gate| {
        let owners = world.field(gate, "bag.owners").unwrap().unwrap();
        owners.as_array().unwrap().iter().map(|it| it.as_entity().filter(|&it| world.contains(it))).collect::<Vec<_>>()
    };
    assert_eq!(owners(&away, arrived), [away.by_name("lever"), None]);
    assert_eq!(owners(&home, copy), [Some(home.children(copy)[0]), Some(hall)]);
}
