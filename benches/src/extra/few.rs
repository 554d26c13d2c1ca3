//! A system that visits 100 entities, scattered through a small world and through a large one.

use rift::prelude::*;

use crate::shared::*;

const FEW: u32 = 100;

#[derive(Component)]
struct Rank(u32);

#[derive(Component)]
struct Visits(u32);

#[derive(Component)]
struct Chosen;

group! {
    Best(Rank) { where { (rank) -> rank.0 < FEW } }
}

system! {
    VisitMembers(mut Visits) in Best { run { (visits) -> trivial(&mut visits.0, 1); } }
    VisitChosen(mut Visits, Chosen) { run { (visits) -> trivial(&mut visits.0, 1); } }
}

game_loop! {
    InGroup { main(VisitMembers) }
    Matching { main(VisitChosen) }
}

fn cases<L: GameLoop>(column: &str) -> Vec<Case> {
    let sizes = [("in 10,000", 10_000), ("in 1,000,000", 1_000_000)].into_iter().filter(|_| column == "rift");
    let of_size = |(variant, n)| {
        let (mut world, ranks) = (World::new(), shuffled((0..n).collect(), 5));
        let entities = world.spawn_batch(ranks.iter().map(|&rank| (Rank(rank), Visits(0))));
        entities
            .iter()
            .zip(ranks)
            .filter(|&(_, rank)| rank < FEW)
            .for_each(|(&entity, _)| world.add(entity, Chosen).unwrap());
        case(
            variant,
            world,
            |world, _| L::tick(world).unwrap(),
            |world| world.query::<&Visits>().map(|visits| u64::from(visits.0)).sum(),
        )
    };
    sizes.map(of_size).collect()
}

pub fn in_group(column: &str) -> Vec<Case> {
    cases::<InGroup>(column)
}

pub fn matching(column: &str) -> Vec<Case> {
    cases::<Matching>(column)
}
