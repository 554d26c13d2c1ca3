//! Eight bounding boxes, laid out to be tested at once.

use parry3d::bounding_volume::Aabb;
use wide::f32x8;

pub(super) const WIDTH: usize = 8;

/// Lanes that are not in use hold a box that is inside out, and meets nothing.
pub(super) struct Octet {
    mins: [f32x8; 3],
    maxs: [f32x8; 3],
}

impl Octet {
    pub fn of(boxes: impl Iterator<Item = Aabb>) -> Self {
        let (mut mins, mut maxs) = ([[f32::INFINITY; WIDTH]; 3], [[f32::NEG_INFINITY; WIDTH]; 3]);
        for (lane, bounds) in boxes.enumerate() {
            for axis in 0..3 {
                (mins[axis][lane], maxs[axis][lane]) = (bounds.mins[axis], bounds.maxs[axis]);
            }
        }
        Self { mins: mins.map(f32x8::from_array), maxs: maxs.map(f32x8::from_array) }
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Aabb {
        let corner = |[x, y, z]: &[f32x8; 3]| [x.as_array()[lane], y.as_array()[lane], z.as_array()[lane]].into();
        Aabb::new(corner(&self.mins), corner(&self.maxs))
    }

    /// The box around all eight.
    pub fn bounds(&self) -> Aabb {
        let mins = self.mins.map(|lanes| lanes.to_array().into_iter().fold(f32::INFINITY, f32::min));
        let maxs = self.maxs.map(|lanes| lanes.to_array().into_iter().fold(f32::NEG_INFINITY, f32::max));
        Aabb::new(mins.into(), maxs.into())
    }

    /// The lanes whose boxes meet `other`, if only at a face.
    #[inline(always)]
    pub fn meeting(&self, other: &Aabb) -> Lanes {
        let along = |axis: usize| {
            self.mins[axis].simd_le(f32x8::splat(other.maxs[axis]))
                & f32x8::splat(other.mins[axis]).simd_le(self.maxs[axis])
        };
        Lanes((along(0) & along(1) & along(2)).to_bitmask())
    }
}

/// Some of the numbers below `WIDTH`, in ascending order.
pub(super) struct Lanes(u32);

impl Lanes {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    /// Those below `end`.
    #[inline]
    pub fn below(self, end: usize) -> Self {
        Self(self.0 & !(u32::MAX << end.min(WIDTH)))
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}
