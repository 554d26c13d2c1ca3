//! The scene that Rift and rapier both run, and how a run is measured. Both programs compile this file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

pub const COUNT: usize = 100_000;
pub const WARM_UP_TICKS: usize = 10;
pub const TIMED_TICKS: usize = 31;

/// Half the width of the room, which gives each collider a volume of 10.
const WALL: f32 = 50.0;

#[derive(Clone, Copy)]
pub enum Form {
    Sphere { radius: f32 },
    Cube { size: f32 },
    Capsule { radius: f32, length: f32 },
}

#[derive(Clone, Copy)]
pub struct Member {
    pub number: usize,
    pub form: Form,
    pub position: [f32; 3],
    pub rotation: [f32; 4],
    /// How far it goes in a tick, unless it rests.
    pub step: Option<[f32; 3]>,
}

/// Members without end, of which one in `moving_one_in` moves.
pub fn members(moving_one_in: usize) -> impl Iterator<Item = Member> {
    let forms = [Form::Sphere { radius: 0.5 }, Form::Cube { size: 0.8 }, Form::Capsule { radius: 0.3, length: 0.8 }];
    let mut random = fastrand::Rng::with_seed(1);
    (0..).map(move |number| {
        let mut within = |reach: f32| (random.f32() * 2.0 - 1.0) * reach;
        let (position, step, turn) = ([WALL; 3].map(&mut within), [0.05; 3].map(&mut within), [1.0; 4].map(within));
        let length = turn.iter().map(|part| part * part).sum::<f32>().sqrt();
        let (rotation, step) = (turn.map(|part| part / length), (number % moving_one_in == 0).then_some(step));
        Member { number, form: forms[number % 3], position, rotation, step }
    })
}

/// The first `COUNT` members whose numbers are not in the sorted `left_out`.
pub fn crowd(moving_one_in: usize, left_out: &[usize]) -> Vec<Member> {
    members(moving_one_in).filter(|member| left_out.binary_search(&member.number).is_err()).take(COUNT).collect()
}

/// Where a member is one tick later. It turns back at the walls.
pub fn advance(position: [f32; 3], step: &mut [f32; 3]) -> [f32; 3] {
    std::array::from_fn(|axis| {
        if (position[axis] + step[axis]).abs() > WALL {
            step[axis] = -step[axis];
        }
        position[axis] + step[axis]
    })
}

pub fn median_tick(mut tick: impl FnMut()) -> Duration {
    (0..WARM_UP_TICKS).for_each(|_| tick());
    let mut samples = [(); TIMED_TICKS].map(|()| {
        let start = Instant::now();
        tick();
        start.elapsed()
    });
    samples.sort();
    samples[TIMED_TICKS / 2]
}

/// How many pairs there are and their hash, whatever their order.
pub fn checksum(pairs: impl Iterator<Item = [usize; 2]>) -> String {
    let mut pairs: Vec<_> = pairs.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    pairs.sort_unstable();
    let mut hasher = DefaultHasher::new();
    pairs.hash(&mut hasher);
    format!("{} pairs, {:016x}", pairs.len(), hasher.finish())
}
