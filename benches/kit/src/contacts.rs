//! Spheres, boxes and capsules that drift about a room, whose size keeps their density the same.

use rift::kit::{Collider, ContactSystem, Contacts, Transform, TransformSystem, Trigger, Vec3};
use rift::prelude::*;

use crate::Tick;

#[derive(Clone, Copy, PartialEq)]
pub enum Scene {
    Space,
    Plane,
    SpaceInZone,
    SpaceAtRest,
}

#[derive(Resource)]
struct Room {
    size: Vec3,
    count: u32,
    is_at_rest: bool,
}

#[derive(Component)]
struct Drift(Vec3);

system! {
    Fill {
        uses { room: Room }
        run {
            let is_flat = room.size.z == 0.0;
            let (moves, turns) = if is_flat { (Vec3::new(1.0, 1.0, 0.0), Vec3::Z) } else { (Vec3::ONE, Vec3::ONE) };
            let shapes = [Collider::sphere(0.5), Collider::cuboid(Vec3::splat(0.8)), Collider::capsule(0.3, 0.8)];
            for &collider in shapes.iter().cycle().take(room.count as usize) {
                let [place, turn, heading] = [(); 3].map(|()| Vec3::from([(); 3].map(|()| rng.range(-1.0..1.0))));
                let pose = Transform::at(place * room.size / 2.0).with_degrees(turn * turns * 180.0);
                if room.is_at_rest {
                    commands.spawn((collider, pose));
                } else {
                    commands.spawn((collider, pose, Drift(heading * moves * 0.05)));
                }
            }
        }
    }

    Wander(mut Transform, mut Drift) {
        uses { room: Room }
        run { (transform, Drift(step)) ->
            let leaves = (transform.position + *step).abs().cmpgt(room.size / 2.0);
            *step = Vec3::select(leaves, -*step, *step);
            transform.position += *step;
        }
    }
}

game_loop! {
    Game {
        startup(Fill)
        main(Wander)
        post(TransformSystem, ContactSystem)
    }
}

pub fn swarm(count: u32, scene: Scene) -> Tick {
    let size = match scene {
        Scene::Plane => Vec3::new(1.0, 1.0, 0.0) * (count as f32 * 6.0).sqrt(),
        Scene::Space | Scene::SpaceInZone | Scene::SpaceAtRest => Vec3::splat((count as f32 * 10.0).cbrt()),
    };
    let mut world = World::new();
    world.insert_resource(Room { size, count, is_at_rest: scene == Scene::SpaceAtRest });
    if scene == Scene::SpaceInZone {
        world.spawn((Collider::cuboid(size * 100.0), Transform::IDENTITY, Trigger));
    }
    Box::new(move || {
        Game::tick(&mut world).unwrap();
        let collisions = world.resource::<Contacts>().unwrap().collisions().len();
        assert!(collisions > count as usize / 8, "{collisions} collisions are too few to measure");
    })
}
