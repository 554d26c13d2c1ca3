//! A panic at each place where the engine calls user code, one place at a time.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rift::prelude::*;

use crate::support::*;

thread_local! {
    /// How many more calls of user code succeed before one panics.
    static FUSE: Cell<Option<usize>> = const { Cell::new(None) };
    static ALIVE: Cell<isize> = const { Cell::new(0) };
}

fn burn() {
    if FUSE.replace(FUSE.get().and_then(|left| left.checked_sub(1))) == Some(0) {
        // This prints no message.
        resume_unwind(Box::new("injected"));
    }
}

/// Runs `work` with a fuse of this length. Returns whether the fuse ran out, in which case `work` must have panicked.
fn explodes(fuse: usize, work: impl FnOnce()) -> bool {
    FUSE.set(Some(fuse));
    let panicked = catch_unwind(AssertUnwindSafe(work)).is_err();
    assert_eq!(panicked, FUSE.take().is_none(), "fuse {fuse}");
    panicked
}

/// Every trait of it can panic, and every value of it is counted.
#[derive(Component, Resource, Event, Debug, Eq)]
#[component(on_detach = mourn)]
struct Touchy(u32);

impl Touchy {
    fn new(number: u32) -> Self {
        ALIVE.set(ALIVE.get() + 1);
        Self(number)
    }
}

impl Clone for Touchy {
    fn clone(&self) -> Self {
        burn();
        Self::new(self.0)
    }
}

impl PartialEq for Touchy {
    fn eq(&self, other: &Self) -> bool {
        burn();
        self.0 == other.0
    }
}

impl Hash for Touchy {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        burn();
        self.0.hash(hasher);
    }
}

impl Drop for Touchy {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get() - 1);
        burn();
    }
}

fn mourn(_: Entity, _: &Touchy, commands: &Commands) {
    commands.spawn(Mark);
    burn();
}

group! {
    Even(Touchy) {
        where { (touchy) -> (burn(), touchy.0.is_multiple_of(2)).1 }
        key: Touchy { (touchy) -> (burn(), Touchy::new(touchy.0 % 4)).1 }
    }
}

system! {
    Watch(changed Touchy) in Even {
        uses { joined: events(Joined<Even>), sent: events(Touchy) }
        when { (burn(), joined.len() + sent.len() < 99).1 }
        run { burn(); }
    }
    Work(mut Touchy) {
        uses { before: view(old Touchy) }
        order_by { (touchy) -> (burn(), touchy.0).1 }
        run { (touchy) ->
            touchy.0 += before.len() as u32 % 2 + 1;
            match touchy.0 % 5 {
                0 => entity.add((Touchy::new(1), B(0))),
                1 => commands.emit(Touchy::new(0)),
                2 => (entity.despawn(), commands.spawn(Touchy::new(3))).0,
                3 => commands.insert_resource(Touchy::new(0)),
                _ => commands.defer(|_| burn()),
            }
        }
    }
}

game_loop! { Game { main(Watch, Work) } }

fn populated(ticks: u64) -> World {
    let mut world = World::new();
    (0..6).for_each(|number| _ = world.spawn(Touchy::new(number)));
    (0..ticks).for_each(|_| Game::tick(&mut world).unwrap());
    world
}

fn assert_group_is_current(world: &World) {
    for key in [0, 2] {
        let scan = world.query::<(Entity, &Touchy)>().filter(|(_, touchy)| touchy.0 % 4 == key);
        assert!(world.group::<Even>().at(&Touchy::new(key)).eq(scan.map(|(entity, _)| entity)));
    }
}

/// Calls `case` with every length of fuse until one is long enough, and checks that nothing leaks.
fn for_each_fuse(case: impl Fn(usize) -> bool) {
    let places = (0..).take_while(|&fuse| (case(fuse), assert_eq!(ALIVE.get(), 0, "fuse {fuse}")).0).count();
    assert!(places > 2);
}

#[test]
fn any_panic_in_a_tick_poisons_the_world_and_counts_the_tick_once() {
    for ticks in [0, 1, 3] {
        for_each_fuse(|fuse| {
            let mut world = populated(ticks);
            let panicked = explodes(fuse, || Game::tick(&mut world).unwrap());
            assert_eq!((world.is_poisoned(), world.time().tick), (panicked, ticks + 1), "fuse {fuse}");
            world.clear_poison();
            assert_group_is_current(&world);
            (0..2).for_each(|_| Game::tick(&mut world).unwrap());
            assert_group_is_current(&world);
            panicked
        });
    }
}

fn numbers(world: &World) -> Vec<u32> {
    world.query::<&Touchy>().map(|touchy| touchy.0).collect()
}

#[test]
fn a_panic_in_a_snapshot_leaks_nothing() {
    for_each_fuse(|fuse| {
        let mut world = populated(2);
        let mut snapshot = world.snapshot().unwrap();
        world.remove_resource::<Touchy>();
        Game::tick(&mut world).unwrap();
        explodes(fuse, || world.snapshot_into(&mut snapshot).unwrap())
    });
}

#[test]
fn a_panic_in_a_restore_leaves_the_old_world_or_the_new_one() {
    for_each_fuse(|fuse| {
        let mut world = populated(1);
        let (snapshot, then) = (world.snapshot().unwrap(), (1, numbers(&world)));
        (0..2).for_each(|_| Game::tick(&mut world).unwrap());
        let now = (3, numbers(&world));
        let panicked = explodes(fuse, || world.restore(&snapshot).unwrap());
        assert!([then, now].contains(&(world.time().tick, numbers(&world))), "fuse {fuse}");
        assert_group_is_current(&world);
        panicked
    });
}

#[test]
fn an_operation_finishes_although_a_drop_or_a_hook_panics() {
    for_each_fuse(|fuse| {
        let mut world = World::new();
        let [kept, parent, child] = [0, 1, 2].map(|number| world.spawn(Touchy::new(number)));
        world.set_parent(child, parent).unwrap();
        let marks = |world: &World| world.query::<&Mark>().count();

        let mut panicked = explodes(fuse, || world.add(kept, (Touchy::new(7), A(1))).unwrap());
        assert_eq!((numbers(&world), values_of_a(&world), marks(&world)), (vec![7, 1, 2], vec![1], 1));
        panicked |= explodes(fuse, || world.despawn(parent).unwrap());
        assert_eq!((numbers(&world), marks(&world)), (vec![7], 3));
        panicked |= explodes(fuse, || world.clear());
        assert_eq!((world.len(), marks(&world)), (1, 1));
        panicked
    });
}
