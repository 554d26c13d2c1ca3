//! Relations, beside bevy's relationships and flecs's exclusive pairs. Everything runs on one thread.

use crate::shared::*;

const N: u32 = 100_000;
const BAGS: u32 = N / 10;
const BATCH: usize = N as usize / 100;

/// Any fighter but itself, which bevy would refuse.
fn victim(fighter: usize, step: u32) -> usize {
    (fighter + 1 + (hash(fighter as u32, step) % (N - 1)) as usize) % N as usize
}

/// The strength of a fighter, or the weight of an item.
fn amount(index: u32) -> u32 {
    1 + hash(index, 20) % 100
}

fn bag_of(item: u32) -> usize {
    (hash(item, 21) % BAGS) as usize
}

/// The fighters in a random order, of which each step takes the next hundredth.
struct Turns(Vec<u32>);

impl Turns {
    fn new() -> Self {
        Self(shuffled((0..N).collect(), 22))
    }

    /// Those that lose their target.
    fn leaving(&self, step: u32) -> impl Iterator<Item = usize> {
        self.0[step as usize % 100 * BATCH..][..BATCH].iter().map(|&fighter| fighter as usize)
    }

    /// Those that lost it a step ago, each with its next.
    fn returning(&self, step: u32) -> impl Iterator<Item = (usize, usize)> {
        self.leaving(step + 99).map(move |fighter| (fighter, victim(fighter, step + 1)))
    }
}

/// A checksum of one value for each entity, given in the order spawned.
fn digest(values: impl Iterator<Item = u32>) -> u64 {
    let mut sum = Sum::default();
    values.zip(0..).for_each(|(value, index)| sum.row([index, value]));
    sum.0
}

/// A checksum of who targets whom.
fn digest_targets<Id: Copy + Ord>(fighters: &[Id], target: impl Fn(Id) -> Option<Id>) -> u64 {
    let indices: std::collections::BTreeMap<Id, u32> = fighters.iter().copied().zip(0..).collect();
    digest(fighters.iter().map(|&fighter| target(fighter).map_or(N, |victim| indices[&victim])))
}

macro_rules! columns {
    ($($workload:ident)*) => {$(
        pub fn $workload(column: &str) -> Vec<Case> {
            match column {
                "rift" => in_rift::$workload(),
                "bevy" => in_bevy::$workload(),
                "flecs" => in_flecs::$workload(),
                _ => vec![],
            }
        }
    )*};
}
columns!(follow sum churn);

mod in_rift {
    use rift::prelude::*;

    use super::*;

    #[derive(Component)]
    struct Strength(u32);

    #[derive(Component)]
    struct Health(u32);

    #[derive(Component)]
    struct Weight(u32);

    #[derive(Component)]
    struct Load(u32);

    #[rift::relation(one)]
    struct Targets;

    #[rift::relation(one)]
    struct InBagOf;

    system! {
        Attack(Strength, Targets -> (mut Health)) {
            run { (strength, health) -> health.0 = health.0.wrapping_sub(strength.0); }
        }

        Encumber(mut Load, InBagOf <- [Weight]) {
            run { (load, weights) -> load.0 = weights.map(|weight| weight.0).sum(); }
        }

        Rest { run {} }
    }

    game_loop! {
        Attacking { main(Attack) }
        Encumbering { main(Encumber) }
        Resting { main(Rest) }
    }

    fn fighters() -> (World, Vec<Entity>) {
        let mut world = World::new();
        let ids = world.spawn_batch((0..N).map(|index| (Strength(amount(index)), Health(0))));
        for (index, &fighter) in ids.iter().enumerate() {
            world.relate(fighter, Targets, ids[victim(index, 0)]).unwrap();
        }
        (world, ids)
    }

    pub fn follow() -> Vec<Case> {
        let (world, ids) = fighters();
        let checksum = move |world: &mut World| digest(ids.iter().map(|&id| world.get::<Health>(id).unwrap().0));
        vec![case("R -> (mut T)", world, |world, _| Attacking::tick(world).unwrap(), checksum)]
    }

    pub fn sum() -> Vec<Case> {
        let mut world = World::new();
        let bags = world.spawn_batch((0..BAGS).map(|_| Load(0)));
        let items = world.spawn_batch((0..N - BAGS).map(|index| Weight(amount(index))));
        items.iter().zip(0..).for_each(|(&item, index)| world.relate(item, InBagOf, bags[bag_of(index)]).unwrap());
        let checksum = move |world: &mut World| digest(bags.iter().map(|&bag| world.get::<Load>(bag).unwrap().0));
        vec![case("R <- [T]", world, |world, _| Encumbering::tick(world).unwrap(), checksum)]
    }

    pub fn churn() -> Vec<Case> {
        let turns = Turns::new();
        let step = move |(world, ids): &mut (World, Vec<Entity>), step| {
            for fighter in turns.leaving(step) {
                let target = world.target::<Targets>(ids[fighter]).unwrap();
                world.unrelate::<Targets>(ids[fighter], target);
            }
            for (fighter, victim) in turns.returning(step) {
                world.relate(ids[fighter], Targets, ids[victim]).unwrap();
            }
            Resting::tick(world).unwrap();
        };
        vec![case("relate, unrelate", fighters(), step, |(world, ids)| {
            digest_targets(ids, |id| world.target::<Targets>(id))
        })]
    }
}

mod in_bevy {
    use bevy_ecs::prelude::*;
    use bevy_ecs::schedule::SingleThreadedExecutor;
    use bevy_ecs::system::ScheduleSystem;

    use super::*;

    #[derive(Component)]
    struct Strength(u32);

    #[derive(Component)]
    struct Health(u32);

    #[derive(Component)]
    struct Weight(u32);

    #[derive(Component)]
    struct Load(u32);

    #[derive(Component)]
    #[relationship(relationship_target = TargetedBy)]
    struct Targets(Entity);

    #[derive(Component)]
    #[relationship_target(relationship = Targets)]
    struct TargetedBy(Vec<Entity>);

    #[derive(Component)]
    #[component(storage = "SparseSet")]
    #[relationship(relationship_target = SparseTargetedBy)]
    struct SparseTargets(Entity);

    #[derive(Component)]
    #[component(storage = "SparseSet")]
    #[relationship_target(relationship = SparseTargets)]
    struct SparseTargetedBy(Vec<Entity>);

    #[derive(Component)]
    #[relationship(relationship_target = Contents)]
    struct InBagOf(Entity);

    #[derive(Component)]
    #[relationship_target(relationship = InBagOf)]
    struct Contents(Vec<Entity>);

    fn attack(fighters: Query<(&Strength, &Targets)>, mut victims: Query<&mut Health>) {
        fighters.iter().for_each(|(strength, target)| {
            if let Ok(mut health) = victims.get_mut(target.0) {
                health.0 = health.0.wrapping_sub(strength.0);
            }
        });
    }

    fn attack_untracked(fighters: Query<(&Strength, &Targets)>, mut victims: Query<&mut Health>) {
        fighters.iter().for_each(|(strength, target)| {
            if let Ok(mut health) = victims.get_mut(target.0) {
                let health = health.bypass_change_detection();
                health.0 = health.0.wrapping_sub(strength.0);
            }
        });
    }

    fn encumber(mut bags: Query<(&mut Load, &Contents)>, weights: Query<&Weight>) {
        bags.iter_mut().for_each(|(mut load, contents)| {
            load.0 = weights.iter_many(&contents.0).matched().map(|weight| weight.0).sum();
        });
    }

    fn system_case<T: Component, M>(
        variant: &'static str,
        (world, ids): (World, Vec<Entity>),
        system: impl IntoScheduleConfigs<ScheduleSystem, M>,
        value: fn(&T) -> u32,
    ) -> Case {
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.add_systems(system);
        let checksum = move |world: &mut World| digest(ids.iter().map(|&id| value(world.get(id).unwrap())));
        case(variant, world, move |world, _| schedule.run(world), checksum)
    }

    fn fighters<R: bevy_ecs::relationship::Relationship>() -> (World, Vec<Entity>) {
        let mut world = World::new();
        let ids: Vec<Entity> = world.spawn_batch((0..N).map(|index| (Strength(amount(index)), Health(0)))).collect();
        for (index, &fighter) in ids.iter().enumerate() {
            world.entity_mut(fighter).insert(R::from(ids[victim(index, 0)]));
        }
        (world, ids)
    }

    pub fn follow() -> Vec<Case> {
        vec![
            system_case("get_mut", fighters::<Targets>(), attack, |health: &Health| health.0),
            system_case("get_mut, untracked", fighters::<Targets>(), attack_untracked, |health: &Health| health.0),
        ]
    }

    pub fn sum() -> Vec<Case> {
        let mut world = World::new();
        let bags: Vec<Entity> = world.spawn_batch((0..BAGS).map(|_| Load(0))).collect();
        for index in 0..N - BAGS {
            world.spawn((Weight(amount(index)), InBagOf(bags[bag_of(index)])));
        }
        vec![system_case("iter_many", (world, bags), encumber, |load: &Load| load.0)]
    }

    fn churn_of<R: bevy_ecs::relationship::Relationship>(variant: &'static str) -> Case {
        let turns = Turns::new();
        let step = move |(world, ids): &mut (World, Vec<Entity>), step| {
            for fighter in turns.leaving(step) {
                world.entity_mut(ids[fighter]).remove::<R>();
            }
            for (fighter, victim) in turns.returning(step) {
                world.entity_mut(ids[fighter]).insert(R::from(ids[victim]));
            }
            world.clear_trackers();
        };
        case(variant, fighters::<R>(), step, |(world, ids)| digest_targets(ids, |id| world.get::<R>(id).map(R::get)))
    }

    pub fn churn() -> Vec<Case> {
        vec![churn_of::<Targets>("table"), churn_of::<SparseTargets>("SparseSet")]
    }
}

/// As in `crate::flecs`, this uses the untyped calls, which take no alias locks.
mod in_flecs {
    use flecs_ecs::prelude::*;

    use super::*;

    /// A strength or a weight.
    #[derive(Component, Clone, Copy)]
    struct Amount(u32);

    /// A health or a load.
    #[derive(Component, Clone, Copy)]
    struct Total(u32);

    /// With its pairs in tables, the sources of each target have a table to themselves.
    #[derive(Clone, Copy, PartialEq)]
    enum Storage {
        Tables,
        DontFragment,
    }

    struct Scene {
        world: World,
        relation: Entity,
        targets: Vec<Entity>,
    }

    impl Scene {
        fn new(storage: Storage) -> Self {
            let world = World::new();
            let relation = world.entity().add(flecs::Exclusive::ID).id();
            if storage == Storage::DontFragment {
                world.entity_from_id(relation).add(flecs::DontFragment::ID);
                // Keeps the world alive: deleting it walks every such pair for each entity, which takes too long.
                std::mem::forget(world.clone());
            }
            Self { world, relation, targets: vec![] }
        }

        fn fighters(storage: Storage) -> Self {
            let mut scene = Self::new(storage);
            scene.targets =
                (0..N).map(|index| scene.world.entity().set(Amount(amount(index))).set(Total(0)).id()).collect();
            (0..N as usize).for_each(|fighter| scene.relate(fighter, victim(fighter, 0)));
            scene
        }

        fn bags(storage: Storage) -> Self {
            let mut scene = Self::new(storage);
            scene.targets = (0..BAGS).map(|_| scene.world.entity().set(Total(0)).id()).collect();
            for index in 0..N - BAGS {
                scene.world.entity().set(Amount(amount(index))).add((scene.relation, scene.targets[bag_of(index)]));
            }
            scene
        }

        fn relate(&self, fighter: usize, victim: usize) {
            self.world.entity_from_id(self.targets[fighter]).add((self.relation, self.targets[victim]));
        }

        fn totals(&self) -> u64 {
            digest(self.targets.iter().map(|&id| self.world.entity_from_id(id).get::<&Total>(|total| total.0)))
        }
    }

    fn update(target: EntityView, total: Entity, change: impl FnOnce(u32) -> u32) {
        // SAFETY: callers pass a live entity and the id of `Total`, while nothing else borrows a `Total`.
        if let Some(total) = unsafe { target.get_untyped_mut(total).cast::<Total>().as_mut() } {
            total.0 = change(total.0);
        }
    }

    /// Looks up the target once for each table, and gives `merge` its total and the sum of the table's amounts.
    fn per_table(scene: Scene, merge: impl Fn(u32, u32) -> u32 + 'static) -> Case {
        let query = scene.world.query::<&Amount>().with((scene.relation, flecs::Wildcard::ID)).set_cached().build();
        let total = scene.world.component_id::<Total>();
        // The query comes first in the tuple, as it must be dropped first.
        let step = move |(query, _): &mut (Query<&Amount>, Scene), _| {
            query.run(|mut table| {
                while table.next() {
                    let first = table.field_untyped(0).at(0).cast::<Amount>();
                    // SAFETY: field 0 is the table's own column of `Amount`, which nothing writes.
                    let amounts = unsafe { std::slice::from_raw_parts(first, table.count()) };
                    let sum = amounts.iter().map(|amount| amount.0).sum();
                    update(table.pair(1).second_id(), total, |old| merge(old, sum));
                }
            });
        };
        case("a lookup for each table", (query, scene), step, |(_, scene)| scene.totals())
    }

    /// Looks up the target of each source, after zeroing the totals if `afresh`.
    fn per_source(scene: Scene, afresh: bool, merge: impl Fn(u32, u32) -> u32 + 'static) -> Case {
        let sources = scene.world.query::<&Amount>().set_cached().build();
        let totals = scene.world.query::<&mut Total>().set_cached().build();
        let total = scene.world.component_id::<Total>();
        let step = move |(sources, totals, scene): &mut (Query<&Amount>, Query<&mut Total>, Scene), _| {
            if afresh {
                totals.each(|total| total.0 = 0);
            }
            sources.each_entity(|source, amount| {
                if let Some(target) = source.target(scene.relation, 0) {
                    update(target, total, |old| merge(old, amount.0));
                }
            });
        };
        case("DontFragment", (sources, totals, scene), step, |(_, _, scene)| scene.totals())
    }

    pub fn follow() -> Vec<Case> {
        vec![
            per_table(Scene::fighters(Storage::Tables), u32::wrapping_sub),
            per_source(Scene::fighters(Storage::DontFragment), false, u32::wrapping_sub),
        ]
    }

    pub fn sum() -> Vec<Case> {
        vec![
            per_table(Scene::bags(Storage::Tables), |_, sum| sum),
            per_source(Scene::bags(Storage::DontFragment), true, u32::wrapping_add),
        ]
    }

    fn churn_of(variant: &'static str, storage: Storage) -> Case {
        let turns = Turns::new();
        let step = move |scene: &mut Scene, step| {
            for fighter in turns.leaving(step) {
                let fighter = scene.world.entity_from_id(scene.targets[fighter]);
                fighter.remove((scene.relation, fighter.target(scene.relation, 0).unwrap().id()));
            }
            turns.returning(step).for_each(|(fighter, victim)| scene.relate(fighter, victim));
        };
        case(variant, Scene::fighters(storage), step, |scene| {
            let target = |id| scene.world.entity_from_id(id).target(scene.relation, 0).map(|target| target.id());
            digest_targets(&scene.targets, target)
        })
    }

    pub fn churn() -> Vec<Case> {
        vec![churn_of("table", Storage::Tables), churn_of("DontFragment", Storage::DontFragment)]
    }
}
