//! Workload definitions, inputs, per-entity maths and timing. Every implementation uses these.

use std::hint::black_box;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    EmptyWorld,
    Spawn,
    Iterate(usize),
    Fragmented,
    AddRemove,
    HeavyParallel,
    LightParallel,
    ShuffledJoin,
    RandomAccess,
    Tick,
    Schedule,
    Memory,
}

pub struct Plan<W = Workload> {
    pub name: &'static str,
    pub workload: W,
    /// Untimed steps before the first round.
    pub warm_up: u32,
    /// Timed steps in one sample. The same for everybody, so that checksums can be compared.
    pub steps: u32,
}

pub const fn plan<W>(name: &'static str, workload: W, warm_up: u32, steps: u32) -> Plan<W> {
    Plan { name, workload, warm_up, steps }
}

pub const PLANS: &[Plan] = &[
    plan("empty_world", Workload::EmptyWorld, 5, 20),
    plan("spawn", Workload::Spawn, 5, 20),
    plan("iterate_10k", Workload::Iterate(10_000), 20, 500),
    plan("iterate_1m", Workload::Iterate(1_000_000), 3, 8),
    plan("fragmented", Workload::Fragmented, 20, 20_006),
    plan("add_remove", Workload::AddRemove, 3, 10),
    plan("heavy_parallel", Workload::HeavyParallel, 3, 10),
    plan("light_parallel", Workload::LightParallel, 3, 10),
    plan("shuffled_join", Workload::ShuffledJoin, 5, 50),
    plan("random_access", Workload::RandomAccess, 3, 10),
    plan("tick", Workload::Tick, 200, 10),
    plan("tick_aged", Workload::Tick, 2_000, 10),
    plan("schedule", Workload::Schedule, 20, 500),
];

pub const SPAWN_N: usize = 10_000;
pub const PER_MARKER: u32 = 20;
pub const ADD_REMOVE_N: u32 = 10_000;
pub const HEAVY_N: usize = 1_000;
pub const LIGHT_N: usize = 1_000_000;
pub const JOIN_N: u32 = 100_000;
pub const LOOKUP_N: usize = 100_000;
pub const TICK_N: u32 = 100_000;
pub const SCHEDULE_N: u32 = 10;
pub const MEMORY_N: usize = 1_000_000;

// ---------------------------------------------------------------- timing

trait Bench {
    fn prepare(&mut self) {}
    fn step(&mut self, step: u32);
    fn checksum(&mut self) -> u64;
}

struct Parts<S, R, C>(S, R, C);

impl<S, R: FnMut(&mut S, u32), C: FnMut(&mut S) -> u64> Bench for Parts<S, R, C> {
    fn step(&mut self, step: u32) {
        (self.1)(black_box(&mut self.0), step);
    }
    fn checksum(&mut self) -> u64 {
        (self.2)(&mut self.0)
    }
}

struct Prepared<P, S, R, C>(P, Parts<S, R, C>);

impl<P: FnMut(&mut S), S, R: FnMut(&mut S, u32), C: FnMut(&mut S) -> u64> Bench for Prepared<P, S, R, C> {
    fn prepare(&mut self) {
        (self.0)(&mut self.1.0);
    }
    fn step(&mut self, step: u32) {
        self.1.step(step);
    }
    fn checksum(&mut self) -> u64 {
        self.1.checksum()
    }
}

/// One way of doing one workload with one library.
pub struct Case {
    pub variant: &'static str,
    bench: Box<dyn Bench>,
    is_prepared: bool,
    next_step: u32,
}

/// `step` is timed and gets the step number (0, 1, 2, ...); `checksum` is not timed.
pub fn case<S: 'static>(
    variant: &'static str,
    state: S,
    step: impl FnMut(&mut S, u32) + 'static,
    checksum: impl FnMut(&mut S) -> u64 + 'static,
) -> Case {
    Case { variant, bench: Box::new(Parts(state, step, checksum)), is_prepared: false, next_step: 0 }
}

/// For a step that uses up its state: `prepare` runs before each, and is not timed.
pub fn prepared_case<S: 'static>(
    variant: &'static str,
    state: S,
    prepare: impl FnMut(&mut S) + 'static,
    step: impl FnMut(&mut S, u32) + 'static,
    checksum: impl FnMut(&mut S) -> u64 + 'static,
) -> Case {
    Case { variant, bench: Box::new(Prepared(prepare, Parts(state, step, checksum))), is_prepared: true, next_step: 0 }
}

/// Each step drops the previous world and builds a new one.
pub fn fresh_case<W: 'static>(
    variant: &'static str,
    mut build: impl FnMut() -> W + 'static,
    mut checksum: impl FnMut(&mut W) -> u64 + 'static,
) -> Case {
    let step = move |world: &mut Option<W>, _| {
        *world = None;
        *world = Some(build());
    };
    case(variant, None, step, move |world| checksum(world.as_mut().unwrap()))
}

/// Each step adds, then removes. The checksum does so once more and looks after each half.
pub fn add_remove_case<S: 'static>(
    variant: &'static str,
    state: S,
    add: impl Fn(&mut S) + Copy + 'static,
    remove: impl Fn(&mut S) + Copy + 'static,
    sum_pairs: impl Fn(&mut S) -> u64 + 'static,
) -> Case {
    let step = move |s: &mut S, _| {
        add(s);
        remove(black_box(s));
    };
    case(variant, state, step, move |s| {
        assert_eq!(sum_pairs(s), 0, "B survived its removal");
        add(s);
        let sum = sum_pairs(s);
        remove(s);
        sum
    })
}

impl Case {
    /// Returns the time that the steps took.
    pub fn advance(&mut self, steps: u32) -> Duration {
        if !self.is_prepared {
            return self.time(steps);
        }
        let prepare_and_time = |_| {
            self.bench.prepare();
            self.time(1)
        };
        (0..steps).map(prepare_and_time).sum()
    }

    fn time(&mut self, steps: u32) -> Duration {
        let start = Instant::now();
        for _ in 0..steps {
            self.bench.step(self.next_step);
            self.next_step += 1;
        }
        start.elapsed()
    }

    /// Nanoseconds per step, after three untimed steps that refill the caches.
    pub fn sample(&mut self, steps: u32) -> f64 {
        self.advance(3);
        self.advance(steps).as_nanos() as f64 / f64::from(steps)
    }

    pub fn checksum(&mut self) -> u64 {
        self.bench.checksum()
    }
}

// ---------------------------------------------------------------- hashing and inputs

#[inline]
pub fn hash(a: u32, b: u32) -> u32 {
    let mut x = a.wrapping_mul(0x9E37_79B1) ^ b.wrapping_mul(0x85EB_CA77);
    x ^= x >> 15;
    x = x.wrapping_mul(0x2C1B_3C6D);
    x ^ (x >> 13)
}

/// An order-independent checksum: the wrapping sum of one digest per row.
#[derive(Default)]
pub struct Sum(pub u64);

impl Sum {
    pub fn row(&mut self, words: impl IntoIterator<Item = u32>) {
        let digest = words.into_iter().fold(1u64, |d, w| {
            let d = (d ^ u64::from(w)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            d ^ (d >> 32)
        });
        self.0 = self.0.wrapping_add(digest);
    }

    pub fn floats(&mut self, parts: &[&[f32]]) {
        self.row(parts.iter().flat_map(|p| p.iter()).map(|f| f.to_bits()));
    }
}

pub fn shuffled(mut items: Vec<u32>, seed: u32) -> Vec<u32> {
    for i in (1..items.len()).rev() {
        items.swap(i, hash(i as u32, seed) as usize % (i + 1));
    }
    items
}

/// The entities that get B (seed 1) or C (seed 2), in insertion order.
pub fn join_half(seed: u32) -> Vec<u32> {
    shuffled((0..JOIN_N).filter(|&i| hash(hash(i, seed), 7) & 1 == 0).collect(), seed + 10)
}

pub fn lookup_order<Id: Copy>(ids: &[Id]) -> Vec<Id> {
    shuffled((0..ids.len() as u32).collect(), 3).iter().map(|&i| ids[i as usize]).collect()
}

pub type Vec3 = [f32; 3];
pub type Mat4 = [f32; 16];

pub fn vec3(i: usize, salt: u32) -> Vec3 {
    let h = hash(i as u32, salt);
    [h & 7, (h >> 3) & 7, (h >> 6) & 7].map(|n| n as f32 + 1.0)
}

/// Diagonally dominant, so always invertible.
pub fn mat4(i: usize) -> Mat4 {
    std::array::from_fn(|k| (hash(i as u32, k as u32) % 15 + 1) as f32 / 64.0 + if k % 5 == 0 { 1.0 } else { 0.0 })
}

// ---------------------------------------------------------------- per-entity maths

#[inline]
pub fn translate(p: &mut Vec3, v: &Vec3) {
    p[0] += v[0];
    p[1] += v[1];
    p[2] += v[2];
}

/// Doubles for 50 steps, then halves for 50: doubling for ever would checksum only infinities.
#[inline]
pub fn fragment_factor(step: u32) -> f32 {
    if step % 100 < 50 { 2.0 } else { 0.5 }
}

#[inline]
pub fn join(a: &mut u32, b: u32, c: u32) {
    *a = a.wrapping_add(b ^ c);
}

#[inline]
pub fn look(total: u32, p: &Vec3) -> u32 {
    total.wrapping_add(p[0].to_bits() >> 8)
}

/// The body of trivial system number `k`. The result depends on the order of the systems.
#[inline]
pub fn trivial(counter: &mut u32, k: u32) {
    *counter = counter.rotate_left(5).wrapping_add(k);
}

/// 100 Gauss-Jordan inversions. Never inlined, so that everybody runs the same machine code.
#[inline(never)]
pub fn heavy(m: &mut Mat4, p: &mut Vec3) {
    let mut a: [[f32; 4]; 4] = std::array::from_fn(|r| std::array::from_fn(|c| m[r * 4 + c]));
    for _ in 0..100 {
        for k in 0..4 {
            let scale = 1.0 / a[k][k];
            a[k][k] = 1.0;
            a[k] = a[k].map(|x| x * scale);
            for r in 0..4 {
                if r != k {
                    let factor = std::mem::take(&mut a[r][k]);
                    a[r] = std::array::from_fn(|c| a[r][c] - factor * a[k][c]);
                }
            }
        }
    }
    m.copy_from_slice(a.as_flattened());
    translate(p, &[m[0], m[5], m[10]]);
}

// ---------------------------------------------------------------- the tick (described in docs/performance.md)

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Vitals {
    pub hp: i32,
    pub max: i32,
    pub rate: i32,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Dose {
    pub left: i32,
    pub damage: i32,
}

pub type Point = [i32; 2];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Still,
    Frozen,
    Walker,
    Fighter,
    RunningFighter,
    Runner,
}

pub struct Birth {
    pub kind: Kind,
    pub vitals: Vitals,
    pub position: Point,
    pub velocity: Point,
}

#[inline]
pub fn slot(number: u32) -> usize {
    slot_of::<TICK_N>(number)
}

#[inline]
pub fn slot_of<const N: u32>(number: u32) -> usize {
    (number % N) as usize
}

#[inline]
pub fn birth(number: u32) -> Birth {
    birth_of::<TICK_N>(number)
}

#[inline]
pub fn birth_of<const N: u32>(number: u32) -> Birth {
    let kind = match hash(number % N, 100) % 20 {
        0..4 => Kind::Still,
        4 => Kind::Frozen,
        5..11 => Kind::Walker,
        11..14 => Kind::Runner,
        14..18 => Kind::Fighter,
        _ => Kind::RunningFighter,
    };
    let roll = |salt, n: i32| (hash(number, salt) % n as u32) as i32;
    let (max, rate) = match kind {
        Kind::Fighter | Kind::RunningFighter => (60 + roll(101, 60), 1),
        _ => (200 + roll(101, 400), -1),
    };
    let hp = if number < N { 1 + roll(102, max) } else { max };
    Birth {
        kind,
        vitals: Vitals { hp, max, rate },
        position: [roll(103, 4096), roll(104, 4096)],
        velocity: [roll(105, 7) - 3, roll(106, 7) - 3],
    }
}

#[inline]
pub fn regenerate(v: &mut Vitals) {
    v.hp = (v.hp + v.rate).min(v.max);
}

#[inline]
pub fn walk(p: &mut Point, v: &Point, running: bool) {
    p[0] += v[0] << u32::from(running);
    p[1] += v[1] << u32::from(running);
}

/// True when the poison has expired.
#[inline]
pub fn suffer(v: &mut Vitals, dose: &mut Dose) -> bool {
    v.hp -= dose.damage;
    dose.left -= 1;
    dose.left == 0
}

#[inline]
pub fn observe(seen: &mut u32, own: &Point, other: &Point) {
    *seen = seen.wrapping_add(own[0].abs_diff(other[0]) + own[1].abs_diff(other[1]));
}

#[inline]
pub fn new_target_slot(number: u32, tick: u32) -> usize {
    new_target_slot_of::<TICK_N>(number, tick)
}

#[inline]
pub fn new_target_slot_of<const N: u32>(number: u32, tick: u32) -> usize {
    slot_of::<N>(hash(!number, tick))
}

#[inline]
pub fn bite(number: u32, tick: u32) -> Option<Dose> {
    let h = hash(number, tick + 1000);
    h.is_multiple_of(64).then(|| Dose { left: 8 + ((h >> 8) % 16) as i32, damage: 1 + ((h >> 16) % 8) as i32 })
}

impl Sum {
    pub fn creature(&mut self, number: u32, v: &Vitals, p: &Point, seen: Option<u32>, dose: Option<Dose>) {
        let dose = dose.map_or([0, 0], |d| [d.left as u32, d.damage as u32]);
        self.row([number, v.hp as u32, p[0] as u32, p[1] as u32, seen.unwrap_or(0), dose[0], dose[1]]);
    }
}

// ---------------------------------------------------------------- component types

/// Declares the component types in the calling module, with that library's derive.
/// (Pass `PartialEq` if it needs none.) Only `Target` is missing, because it holds the library's own entity id.
macro_rules! components {
    ($derive:path) => {
        components!(@data $derive:
            Transform(Mat4) Pos(Vec3) Rot(Vec3) Vel(Vec3) Data(f32) A(u32) B(u32) C(u32)
            Number(u32) Health(Vitals) Position(Point) Velocity(Point) Poisoned(Dose)
            M0(f32) M1(f32) M2(f32) M3(f32) M4(f32) M5(f32) M6(f32) M7(f32) M8(f32)
            M9(f32) M10(f32) M11(f32) M12(f32) M13(f32) M14(f32) M15(f32) M16(f32) M17(f32)
            M18(f32) M19(f32) M20(f32) M21(f32) M22(f32) M23(f32) M24(f32) M25(f32));

        #[derive(Clone, Copy, $derive)]
        #[allow(dead_code)]
        pub struct Running;
        #[derive(Clone, Copy, $derive)]
        #[allow(dead_code)]
        pub struct Frozen;

        /// Input for the four-component workloads, built before the clock starts.
        #[derive(Clone)]
        struct Columns(Vec<Transform>, Vec<Pos>, Vec<Rot>, Vec<Vel>);

        #[allow(dead_code)]
        impl Columns {
            fn new(n: usize) -> Self {
                Self(
                    (0..n).map(|i| Transform(mat4(i))).collect(),
                    (0..n).map(|i| Pos(vec3(i, 1))).collect(),
                    (0..n).map(|i| Rot(vec3(i, 2))).collect(),
                    (0..n).map(|i| Vel(vec3(i, 3))).collect(),
                )
            }

            fn rows(&self) -> impl ExactSizeIterator<Item = (Transform, Pos, Rot, Vel)> + '_ {
                let rows = self.0.iter().zip(&self.1).zip(&self.2).zip(&self.3);
                rows.map(|(((t, p), r), v)| (*t, *p, *r, *v))
            }
        }

        fn memory_rows() -> impl ExactSizeIterator<Item = (Pos, Vel)> {
            (0..MEMORY_N).map(|i| (Pos(vec3(i, 1)), Vel(vec3(i, 3))))
        }
    };
    (@data $derive:path: $($name:ident($inner:ty))*) => {
        $(#[derive(Clone, Copy, $derive)] #[allow(dead_code)] pub struct $name(pub $inner);)*
    };
}

/// Calls `$m!(Marker)` for each of the 26 marker types.
macro_rules! each_marker {
    ($m:ident) => {
        each_marker!($m: M0 M1 M2 M3 M4 M5 M6 M7 M8 M9 M10 M11 M12 M13 M14 M15 M16 M17 M18 M19 M20 M21 M22 M23 M24 M25)
    };
    ($m:ident: $($marker:ident)*) => {{ $($m!($marker);)* }};
}

/// Calls `$m!(k)` for the constants 0 to 99.
macro_rules! each_system {
    ($m:ident) => { each_system!(@tens $m: 0 10 20 30 40 50 60 70 80 90) };
    (@tens $m:ident: $($t:literal)*) => {{ $(each_system!(@ones $m $t: 0 1 2 3 4 5 6 7 8 9);)* }};
    (@ones $m:ident $t:literal: $($o:literal)*) => { $($m!({ $t + $o });)* };
}

/// Evaluates `$spawn` with `$bundle` bound to the whole component tuple of creature `$number`.
macro_rules! with_bundle {
    ($number:expr, $target:expr, |$bundle:ident| $spawn:expr) => {
        with_bundle!(TICK_N; $number, $target, |$bundle| $spawn)
    };
    ($population:ident; $number:expr, $target:expr, |$bundle:ident| $spawn:expr) => {{
        let b = birth_of::<$population>($number);
        let (n, h, p, v) = (Number($number), Health(b.vitals), Position(b.position), Velocity(b.velocity));
        match b.kind {
            Kind::Still => {
                let $bundle = (n, h, p);
                $spawn
            }
            Kind::Frozen => {
                let $bundle = (n, h, p, v, Frozen);
                $spawn
            }
            Kind::Walker => {
                let $bundle = (n, h, p, v);
                $spawn
            }
            Kind::Runner => {
                let $bundle = (n, h, p, v, Running);
                $spawn
            }
            Kind::Fighter => {
                let $bundle = (n, h, p, v, $target);
                $spawn
            }
            Kind::RunningFighter => {
                let $bundle = (n, h, p, v, Running, $target);
                $spawn
            }
        }
    }};
}
