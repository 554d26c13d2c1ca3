//! The types and steps that several groups of tests use.

use rift::prelude::*;

use crate::support::{A, logged_world};

#[rift::relation(one)]
pub struct Targets;

#[rift::relation]
pub struct Likes(pub i32);

#[rift::relation(symmetric)]
pub struct AlliedWith(pub i32);

#[rift::relation(one, symmetric)]
pub struct WedTo;

#[rift::relation(one, on_target_despawn = despawn)]
pub struct InBagOf;

#[rift::component]
pub struct Stunned;

#[rift::event]
pub struct Dawn(pub i32);

/// A world with a log, and entities that have `A(0)`, `A(1)` and so on.
pub fn world_of<const N: usize>() -> (World, [Entity; N]) {
    let mut world = logged_world();
    let entities = std::array::from_fn(|number| world.spawn(A(number as i32)));
    (world, entities)
}

pub fn saved(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save(&mut bytes).unwrap();
    bytes
}

/// A new world with a log, loaded from a save of this one.
pub fn reloaded(world: &World) -> World {
    let mut copy = logged_world();
    copy.load(&*saved(world)).unwrap();
    assert_eq!(copy.diff(world).unwrap(), None);
    assert_eq!(copy.checksum().unwrap(), world.checksum().unwrap());
    copy
}

/// Queues commands as a system would, and applies them.
pub fn command(world: &mut World, issue: impl Fn(&Commands<'_>) + Send + Sync + 'static) {
    #[rift::resource(transient)]
    struct Script(Box<dyn Fn(&Commands<'_>) + Send + Sync>);
    system! {
        Issue {
            uses { script: Script }
            run { script.0(commands); }
        }
    }
    world.insert_resource(Script(Box::new(issue)));
    Issue::run_once(world).unwrap();
}
