//! Edge weights, and the integer units in which all cuts are computed.

use std::{fmt::Debug, iter::Sum};

use crate::{Error, ErrorKind, Result};

/// The most units that a graph may hold, so that no sum overflows.
pub(super) const MAX_UNITS: u64 = 1 << 60;

/// A number that can weigh an edge: any primitive integer of up to 64 bits, or a float.
pub trait Weight: Copy {
    /// The type in which such weights add up.
    type Total: Total;

    /// The weight as a total, or `None` if it is negative or not finite.
    fn widen(self) -> Option<Self::Total>;
}

macro_rules! integer_weights {
    ($($integer:ty),*) => {$(
        impl Weight for $integer {
            type Total = u64;

            fn widen(self) -> Option<u64> {
                self.try_into().ok()
            }
        }
    )*};
}
integer_weights!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl Weight for f64 {
    type Total = f64;

    fn widen(self) -> Option<f64> {
        (self.is_finite() && self >= 0.0).then_some(self)
    }
}

impl Weight for f32 {
    type Total = f64;

    fn widen(self) -> Option<f64> {
        f64::from(self).widen()
    }
}

/// A sum of weights: `u64` or `f64`.
pub trait Total: Copy + Debug + Default + PartialOrd + Sum {
    /// The lesser of this weight and `cap`, in the units of a graph that has so many `edges`.
    #[doc(hidden)]
    fn units(self, cap: Self, edges: usize) -> u64;

    /// A lower cap, if a cut of this weight is too light to be trusted in the units of `cap`.
    #[doc(hidden)]
    fn finer_cap(self, cap: Self) -> Option<Self>;
}

impl Total for u64 {
    fn units(self, cap: u64, _: usize) -> u64 {
        self.min(cap)
    }

    fn finer_cap(self, _: u64) -> Option<u64> {
        None
    }
}

impl Total for f64 {
    fn units(self, cap: f64, edges: usize) -> u64 {
        const EXPONENT: u64 = 0x7ff << 52;
        // Scaling by powers of two is exact, so that 1.0 + 2.0 still ties with 3.0.
        let magnitude = f64::from_bits(cap.to_bits() & EXPONENT).max(f64::MIN_POSITIVE);
        let scale = MAX_UNITS / 2 / edges.next_power_of_two() as u64;
        let units = (self.min(cap) / magnitude * scale as f64).ceil() as u64;
        // No weight is rounded away to nothing.
        units.max(u64::from(self.min(cap) > 0.0))
    }

    fn finer_cap(self, cap: f64) -> Option<f64> {
        /// A cut that is this many times lighter than the cap has lost ten bits of its precision.
        const TOO_LIGHT: f64 = 1024.0;
        (self > 0.0 && self < cap / TOO_LIGHT).then_some(2.0 * self)
    }
}

/// The weights in units. None counts for more than `cap`.
pub(super) fn units<T: Total>(weights: &[T], cap: T) -> Result<Vec<u64>> {
    let units: Vec<u64> = weights
        .iter()
        .map(|weight| weight.units(cap, weights.len()))
        .collect();
    let total = units
        .iter()
        .fold(0, |total: u64, &weight| total.saturating_add(weight));
    if total <= MAX_UNITS {
        Ok(units)
    } else {
        let message = "the weights add up to more than 2^60: scale them down, or use floats";
        Err(Error::new(ErrorKind::Limit, message))
    }
}
