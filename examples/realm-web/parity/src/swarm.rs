//! What the realm lacks: floats, the kit's steps and transforms, integers as wide as a pointer, and copies.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rift::kit::*;
use rift::prelude::*;

#[rift::component]
struct Moth {
    warmth: f64,
    /// How often it has met a moth of each kind.
    met: BTreeMap<usize, isize>,
}

#[rift::component]
#[derive(Copy)]
struct Kind(usize);

group! {
    Air(Motion, Kind) { position: [f32; 2] { (motion) -> motion.position.to_array() } }
}

system! {
    pub Hatch {
        run {
            let mut kinds: Vec<usize> = (0..60).collect();
            rng.shuffle(&mut kinds);
            for kind in kinds {
                let mut point = || Vec2::new(rng.range(-20.0..20.0), rng.range(-20.0..20.0));
                let (motion, spring) = (Motion::at(point()), Spring { target: point(), ..Spring::default() });
                let turned = Transform::IDENTITY.with_degrees(point().extend(33.0));
                let moth = Moth { warmth: rng.range(0.0..1.0), met: BTreeMap::new() };
                let tween = Tween::new(7.0).eased(Easing::InOut(Curve::Elastic));
                let moth = commands.spawn((moth, Kind(kind % 7), motion, spring, turned, tween)).id();

                let wing = Transform::from_xyz(0.3, 0.7, 0.1).with_degrees(Vec3::new(10.0, kind as f32, 70.0));
                let wing = commands.spawn(wing).id();
                commands.entity(wing).child_of(moth);
                #[cfg(feature = "contacts")]
                commands.entity(wing).add(match kind % 3 {
                    0 => Collider::sphere(2.0),
                    1 => Collider::cuboid(Vec3::new(4.0, 2.0, 3.0)),
                    _ => Collider::capsule(1.0, 4.0),
                });
                commands.spawn(Transform::from_xyz(1.1, 0.0, 0.0)).child_of(wing);
            }
        }
    }

    pub Swarm { run(Flutter, Split, SpringSystem, TweenSystem, PlacementSystem, TransformSystem, Touch) }

    Flutter(mut Moth, mut Spring, Motion, Tween, TweenState) {
        parallel = true
        uses { others: view(Kind, Motion) in Air }
        run { (moth, spring, motion, tween, state) ->
            for (kind, other) in others.nearest(motion.position.to_array(), 6.0).take(4) {
                *moth.met.entry(kind.0).or_default() += rng.range(-2..=5isize);
                moth.warmth += f64::from(other.position.distance(motion.position) * tween.value(state)).abs().sqrt();
            }
            let ways = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
            spring.target += ways[rng.range(0..ways.len())] * rng.range(0.0..1.5);
        }
    }

    Split(Moth) {
        run { (_) ->
            if rng.chance(0.005) {
                commands.duplicate(entity.id());
                entity.after(rng.range(1..40u64)).despawn();
            }
        }
    }
}

#[cfg(feature = "contacts")]
type Touch = ContactSystem;

#[cfg(not(feature = "contacts"))]
system! { Touch { run {} } }

pub fn report(world: &World, out: &mut impl Write) -> io::Result<()> {
    #[cfg(feature = "contacts")]
    writeln!(out, "contacts {}", world.resource::<Contacts>().map_or(0, |contacts| contacts.collisions().len()))?;
    writeln!(out, "meetings {}", world.query::<&Moth>().map(|moth| moth.met.len()).sum::<usize>())?;
    writeln!(out, "warmth {}", world.query::<&Moth>().map(|moth| moth.warmth).sum::<f64>())
}
