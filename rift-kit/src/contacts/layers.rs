use std::ops::{BitOr, Not};

use serde::{Deserialize, Serialize};

/// A set of the 32 layers that colliders can be on. Join sets with `|`, and take all the others with `!`.
///
/// ```
/// use rift::kit::Layers;
///
/// const PLAYERS: Layers = Layers::single(0);
/// const WALLS: Layers = Layers::single(1);
///
/// assert!((PLAYERS | WALLS).intersects(WALLS));
/// assert!(!PLAYERS.intersects(!PLAYERS));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Layers(u32);

impl Layers {
    /// No layer.
    pub const NONE: Self = Self(0);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);

    /// The layer with this number, alone.
    ///
    /// # Panics
    ///
    /// If `number` is above 31. In a `const` that is a compile error.
    pub const fn single(number: u32) -> Self {
        assert!(number < u32::BITS, "layers are numbered from 0 to 31");
        Self(1 << number)
    }

    /// Whether a layer is in both sets.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) const fn bits(self) -> u32 {
        self.0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
