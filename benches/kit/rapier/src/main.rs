//! One run of the crowd in rapier's `CollisionPipeline`. It prints the median tick in nanoseconds, then the checksum.
//!
//! The arguments are those of [`crowd::crowd`].

#[path = "../../src/crowd.rs"]
mod crowd;

use crowd::{Form, Member};
use rapier3d::prelude::*;

/// A sensor without a body, since rapier then works out no contact points.
fn collider(member: &Member) -> ColliderBuilder {
    let shape = match member.form {
        Form::Sphere { radius } => ColliderBuilder::ball(radius),
        Form::Cube { size } => ColliderBuilder::cuboid(size / 2.0, size / 2.0, size / 2.0),
        Form::Capsule { radius, length } => ColliderBuilder::capsule_y(length / 2.0, radius),
    };
    shape
        .position(Pose::from_parts(member.position.into(), Rotation::from_array(member.rotation)))
        .sensor(true)
        .active_collision_types(ActiveCollisionTypes::all())
        .user_data(member.number as u128)
}

fn run() {
    let numbers: Vec<usize> = std::env::args().skip(1).map(|number| number.parse().unwrap()).collect();
    let (mut colliders, mut movers) = (ColliderSet::new(), Vec::new());
    for member in crowd::crowd(numbers[0], &numbers[1..]) {
        let handle = colliders.insert(collider(&member));
        movers.extend(member.step.map(|step| (handle, step)));
    }
    let (mut pipeline, mut islands, mut bodies) = (CollisionPipeline::new(), IslandManager::new(), RigidBodySet::new());
    let (mut broad, mut narrow) = (BroadPhaseBvh::new(), NarrowPhase::new());
    // The wider margin helps it where most colliders rest, and slows it where all move.
    broad.adaptive_change_detection_margin = movers.len() < colliders.len();
    let time = crowd::median_tick(|| {
        for (handle, step) in &mut movers {
            let mover = &mut colliders[*handle];
            mover.set_translation(crowd::advance(mover.translation().into(), step).into());
        }
        pipeline.step(0.0, &mut islands, &mut broad, &mut narrow, &mut bodies, &mut colliders, &(), &());
    });
    let touching = narrow.intersection_pairs().filter(|&(_, _, touches)| touches);
    let pairs = touching.map(|(a, b, _)| [a, b].map(|handle| colliders[handle].user_data as usize));
    println!("{}\n{}", time.as_nanos(), crowd::checksum(pairs));
}

fn main() {
    // On a thread of the pool, its parallel steps begin without waking another.
    rayon::scope(|_| run());
}
