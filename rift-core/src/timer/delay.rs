use std::time::Duration;

/// How long a timer waits: a number of ticks, or a [`Duration`], which is rounded up to ticks. Less than one tick counts
/// as one. `after` takes anything that converts to it.
///
/// ```
/// use std::time::Duration;
///
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Comet;
/// system! { Idle { run {} } }
/// game_loop! { Game { tick = 100ms main(Idle) } }
///
/// let mut world = World::new();
/// world.after(2).spawn(Comet);
/// world.after(Duration::from_millis(250)).spawn(Comet);
/// for comets in [0, 1, 2] {
///     Game::tick(&mut world)?;
///     assert_eq!(world.len(), comets);
/// }
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delay(pub(crate) Length);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Ticks(u64),
    Time(Duration),
}

impl Length {
    /// At least 1.
    pub fn in_ticks(self, step: Duration) -> u64 {
        match self {
            Self::Ticks(ticks) => ticks,
            Self::Time(time) => time.as_nanos().div_ceil(step.as_nanos().max(1)).try_into().unwrap_or(u64::MAX),
        }
        .max(1)
    }
}

impl From<Duration> for Delay {
    fn from(time: Duration) -> Self {
        Self(Length::Time(time))
    }
}

macro_rules! in_ticks {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Delay {
            fn from(ticks: $integer) -> Self {
                Self(Length::Ticks(ticks.max(1) as u64))
            }
        }
    )*};
}
in_ticks!(u8 u16 u32 u64 usize i32 i64);
