use std::time::Duration;

/// How long a timer waits: a number of ticks, or a [`Duration`], which is rounded up to ticks. Less than one tick counts
/// as one. `after` takes anything that converts to it.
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
