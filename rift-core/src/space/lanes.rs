//! Writing loops so that the compiler turns them into steps on wide registers.

/// How many entries are looked at side by side. They fill a wide register, and most rows of a small search hold no more.
pub const LANES: usize = 8;

/// `array::from_fn`, which a build of several codegen units leaves as a call.
#[inline(always)]
pub fn array_of<T: Copy + Default, const N: usize>(item: impl Fn(usize) -> T) -> [T; N] {
    let (mut items, mut at) = ([T::default(); N], 0);
    while at < N {
        items[at] = item(at);
        at += 1;
    }
    items
}

/// Stops the compiler from vectorising across the steps of a loop, whose every step fills the registers as it is.
#[inline(always)]
pub fn keep_steps_apart() {
    std::hint::black_box(());
}
