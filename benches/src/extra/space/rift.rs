use rift::prelude::*;

use super::{Crowd, N, RADIUS, moves, square, worth};
use crate::shared::{Case, Point, case};

#[derive(Component, Clone, Copy, PartialEq)]
struct Place(Point);

#[derive(Component)]
struct Worth(u32);

/// It holds the entity's number.
#[derive(Component)]
struct Mover(u32);

#[derive(Component)]
struct Lister;

#[derive(Component)]
struct Seeker;

#[derive(Resource)]
struct Kind(Crowd);

#[derive(Resource)]
struct Total(u64);

group! {
    Around(Place) { position: [i32; 2] { (place) -> place.0 } }
}

system! {
    Walk(mut Place, Mover) {
        uses { crowd: Kind }
        run { (place, mover) -> crowd.0.walk(&mut place.0, mover.0, time.tick as u32); }
    }

    List(Place, Lister) {
        uses { others: view(Worth) in Around, total: mut Total }
        run { (place) -> total.0 += others.within(place.0, RADIUS).map(|worth| u64::from(worth.0)).sum::<u64>(); }
    }

    Seek(Entity, Place, Seeker) {
        uses { others: view(Entity, Place) in Around, total: mut Total }
        run { (own, place) ->
            if let Some((_, other)) = others.nearest(place.0, RADIUS).find(|&(other, _)| other != own) {
                total.0 += square(place.0, other.0) as u64 + 1;
            }
        }
    }
}

game_loop! {
    Searches { main(Walk, List, Seek) }
}

pub fn searches(crowd: Crowd) -> Case {
    let mut world = World::new();
    world.insert_resource(Kind(crowd));
    world.insert_resource(Total(0));
    for number in 0..N {
        let entity = world.spawn((Place(crowd.home(number)), Worth(worth(number))));
        if moves(number) {
            world.add(entity, Mover(number)).unwrap();
        }
        if crowd.lists(number) {
            world.add(entity, Lister).unwrap();
        }
        if crowd.seeks(number) {
            world.add(entity, Seeker).unwrap();
        }
    }
    case("position", world, |world, _| Searches::tick(world).unwrap(), |world| world.resource::<Total>().unwrap().0)
}
