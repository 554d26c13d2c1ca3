//! Contacts beside rapier's collision pipeline, on the same crowd.

use std::collections::{BTreeSet, HashMap};
use std::process::Command;
use std::time::Duration;

use rift::kit::{Collider, ContactSystem, Contacts, Quat, Transform, TransformSystem, Vec3};
use rift::prelude::*;

use crate::crowd::{self, COUNT, Form, Member, TIMED_TICKS, WARM_UP_TICKS};

const LIMIT: f64 = 0.8;

/// The median tick, and the checksum of the pairs that touch after the last.
type Run = (Duration, String);

#[derive(Component)]
struct Step([f32; 3]);

system! {
    Advance(mut Transform, mut Step) {
        run { (transform, Step(step)) -> transform.position = crowd::advance(transform.position.into(), step).into(); }
    }
}

game_loop! {
    Game {
        main(Advance)
        post(TransformSystem, ContactSystem)
    }
}

struct Stage {
    world: World,
    numbers: HashMap<Entity, usize>,
}

impl Stage {
    fn new(members: impl IntoIterator<Item = Member>, scale: f32) -> Self {
        let (mut world, mut numbers) = (World::new(), HashMap::new());
        for Member { number, form, position, rotation, step } in members {
            let collider = match form {
                Form::Sphere { radius } => Collider::sphere(radius),
                Form::Cube { size } => Collider::cuboid(Vec3::splat(size)),
                Form::Capsule { radius, length } => Collider::capsule(radius, length),
            };
            let mut pose = Transform::at(position.into()).with_scale(Vec3::splat(scale));
            pose.rotation = Quat::from_array(rotation);
            let entity = match step {
                Some(step) => world.spawn((collider, pose, Step(step))),
                None => world.spawn((collider, pose)),
            };
            numbers.insert(entity, number);
        }
        Self { world, numbers }
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let collisions = self.world.resource::<Contacts>().unwrap().collisions();
        collisions.iter().map(|(a, b)| [self.numbers[a], self.numbers[b]])
    }
}

/// One member of each pair that only grazes after the last tick. The two libraries round such pairs differently.
fn grazers(moving_one_in: usize) -> Vec<usize> {
    let at_the_end = |mut member: Member| {
        if let Some(mut step) = member.step.take() {
            (0..WARM_UP_TICKS + TIMED_TICKS).for_each(|_| member.position = crowd::advance(member.position, &mut step));
        }
        member
    };
    let with_spares = COUNT + COUNT / 100;
    let [shrunk, grown] = [0.999, 1.001].map(|scale| {
        let mut stage = Stage::new(crowd::members(moving_one_in).take(with_spares).map(at_the_end), scale);
        Game::tick(&mut stage.world).unwrap();
        stage.pairs().collect::<BTreeSet<_>>()
    });
    grown.difference(&shrunk).map(|pair| pair[0]).collect::<BTreeSet<_>>().into_iter().collect()
}

fn run_rift(moving_one_in: usize, left_out: &[usize]) -> Run {
    let mut stage = Stage::new(crowd::crowd(moving_one_in, left_out), 1.0);
    (crowd::median_tick(|| Game::tick(&mut stage.world).unwrap()), crowd::checksum(stage.pairs()))
}

/// The first call also builds rapier's side, which takes some minutes.
fn run_rapier(moving_one_in: usize, left_out: &[usize]) -> Run {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/rapier/Cargo.toml");
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--release", "--manifest-path", manifest, "--"])
        .args([moving_one_in].iter().chain(left_out).map(usize::to_string))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    let (nanoseconds, checksum) = text.trim().split_once('\n').unwrap();
    (Duration::from_nanos(nanoseconds.parse().unwrap()), checksum.to_owned())
}

/// Prints the table, and tells whether every ratio is within the limit and every checksum agrees.
pub fn report() -> bool {
    println!("| A tick of | Rift | rapier | Ratio | Limit | Checksum |\n|---|---|---|---|---|---|");
    let mut passes = true;
    for (name, moving_one_in) in [("contacts, 100,000 moving", 1), ("contacts, 100,000 with 95% at rest", 20)] {
        let left_out = grazers(moving_one_in);
        // They take turns, so that a busy moment slows both.
        let runs = [(); 3].map(|()| [run_rift, run_rapier].map(|run| run(moving_one_in, &left_out)));
        let [rift, rapier] = [0, 1].map(|side| {
            let mut times = runs.each_ref().map(|run| run[side].0);
            times.sort();
            times[1]
        });
        let checksums: BTreeSet<_> = runs.iter().flatten().map(|(_, checksum)| checksum.as_str()).collect();
        let (ratio, agree) = (rift.div_duration_f64(rapier), checksums.len() == 1);
        let checksums = Vec::from_iter(checksums).join(" DIFFERS FROM ");
        println!("| {name} | {rift:.2?} | {rapier:.2?} | {ratio:.2} | {LIMIT} | {checksums} |");
        passes &= agree && ratio <= LIMIT;
    }
    passes
}
