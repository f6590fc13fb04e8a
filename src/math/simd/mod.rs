//! Eight float lanes that give the same bits on every CPU.
//!
//! Only exactly rounded operations are offered. A [`Kernel`] is written once over [`Lanes`], and [`dispatch`] runs it
//! on the widest path that the CPU has. Whatever a kernel calls must be `#[inline(always)]`, or it loses AVX2.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod halves;
#[cfg(target_arch = "aarch64")]
mod neon;
mod shared;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod vector;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

pub(crate) use shared::SharedRow;
pub(crate) use vector::{WideMat3, WideQuat, WideVec3};

/// The logical width, which is the same on every machine so that work is bundled the same way.
pub(crate) const LANES: usize = 8;

/// Eight floats in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(C, align(32))]
pub(crate) struct Row(pub [f32; LANES]);

/// The lanes that every CPU of this architecture has, for code too short to be worth a [`dispatch`].
#[cfg(target_arch = "x86_64")]
pub(crate) type Baseline = halves::Halves<sse2::Sse2>;
#[cfg(target_arch = "aarch64")]
pub(crate) type Baseline = halves::Halves<neon::Neon>;

/// Eight floats in registers. A comparison gives a mask: all bits of a lane set, or none.
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
{
    fn splat(value: f32) -> Self;
    fn load(row: &Row) -> Self;
    fn row(self) -> Row;
    /// As a relaxed atomic load of each float.
    fn load_shared(row: &SharedRow) -> Self;
    /// As a relaxed atomic store of each float.
    fn store_shared(self, row: &SharedRow);
    fn sqrt(self) -> Self;
    /// `if self < other { self } else { other }`, so a NaN on either side gives `other`.
    fn min(self, other: Self) -> Self;
    /// `if self > other { self } else { other }`, so a NaN on either side gives `other`.
    fn max(self, other: Self) -> Self;
    fn lt(self, other: Self) -> Self;
    fn le(self, other: Self) -> Self;
    /// Takes `yes` where this mask is set, and `no` elsewhere.
    fn select(self, yes: Self, no: Self) -> Self;
    /// One bit for each lane of this mask.
    fn bits(self) -> u32;
    fn transpose(rows: [Self; LANES]) -> [Self; LANES];

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.max(-self)
    }

    /// The reciprocal of positive lanes, and zero for the rest.
    #[inline(always)]
    fn recip_or_zero(self) -> Self {
        Self::splat(f32::MIN_POSITIVE).lt(self) & (Self::splat(1.0) / self)
    }
}

/// Work that is written once for all kinds of lanes. `run` must be `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;
    fn run<F: Lanes>(self) -> Self::Output;
}

/// The instructions that kernels run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VectorPath {
    /// Private, and true only once the CPU has been asked.
    avx2: bool,
}

impl VectorPath {
    pub const BASELINE: Self = Self { avx2: false };

    #[inline]
    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        return Self { avx2: std::arch::is_x86_feature_detected!("avx2") };
        #[cfg(not(target_arch = "x86_64"))]
        Self::BASELINE
    }

    pub fn name(self) -> &'static str {
        match (self.avx2, cfg!(target_arch = "x86_64")) {
            (true, _) => "AVX2",
            (false, true) => "SSE2",
            (false, false) => "NEON",
        }
    }

    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: the flag is set only after the CPU has reported AVX2.
            return unsafe { avx2::run(kernel) };
        }
        run_baseline(kernel)
    }
}

/// Kept out of line, so that its stack frame is not paid for on the wide path.
#[inline(never)]
fn run_baseline<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Baseline>()
}

/// Runs a kernel on the widest path.
#[inline]
pub(crate) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    VectorPath::widest().run(kernel)
}

/// Starts to bring a value into the cache, so that several misses can overlap. One that is not aligned to a line may end
/// in a further one.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64).chain((align_of::<T>() < 64).then_some(size_of::<T>() - 1)) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has SSE, and a prefetch neither reads nor faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset)) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then_some(bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        index
    })
}

/// The lanes that are set in the bits of a mask, lowest first.
#[inline(always)]
pub(crate) fn set_lanes(bits: u32) -> impl Iterator<Item = usize> {
    set_bits(bits.into()).map(|lane| lane as usize % LANES)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct EveryOperation(Row, Row);

    impl Kernel for EveryOperation {
        type Output = Vec<[u32; LANES]>;

        #[inline(always)]
        fn run<F: Lanes>(self) -> Self::Output {
            let shared = SharedRow::default();
            shared.store(F::load(&self.1));
            let (a, b) = (F::load(&self.0), shared.load::<F>());
            let results = [a + b, a - b, a * b, a / b, (a * a).sqrt(), a.min(b), a.max(b), a.lt(b).select(-a, b)];
            F::transpose(results).iter().map(|lane| lane.row().0.map(f32::to_bits)).collect()
        }
    }

    #[test]
    fn every_path_gives_the_bits_of_scalar_arithmetic() {
        let a = Row([1.5, -0.0, 0.0, 1.0e-30, -7.25, 3.0e20, 0.1, 2.0]);
        let b = Row([0.3, 4.0, -1.0, 1.0e-12, -7.25, 1.0e20, 0.7, -3.0]);
        let scalar = |(a, b): (f32, f32)| {
            let (min, max) = (if a < b { a } else { b }, if a > b { a } else { b });
            [a + b, a - b, a * b, a / b, (a * a).sqrt(), min, max, if a < b { -a } else { b }].map(f32::to_bits)
        };
        let expected: Vec<_> = a.0.into_iter().zip(b.0).map(scalar).collect();
        for path in [VectorPath::BASELINE, VectorPath::widest()] {
            assert_eq!(path.run(EveryOperation(a, b)), expected, "{}", path.name());
        }
    }
}
