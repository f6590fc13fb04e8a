//! Eight lanes in one AVX2 register.

use std::arch::asm;
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use super::{Kernel, LANES, Lanes, Row, SharedRow};

/// Private, so that it exists only inside [`run`].
#[derive(Clone, Copy)]
struct Avx2(__m256);

#[target_feature(enable = "avx2")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: an `Avx2` is used only inside `run`, whose caller has checked for AVX2. A `Row` is 32-byte aligned.
        unsafe { $intrinsics }
    };
}

macro_rules! operators {
    ($($trait:ident $method:ident $intrinsic:ident,)*) => {$(
        impl $trait for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}

operators! {
    Add add _mm256_add_ps,
    Sub sub _mm256_sub_ps,
    Mul mul _mm256_mul_ps,
    Div div _mm256_div_ps,
    BitAnd bitand _mm256_and_ps,
    BitOr bitor _mm256_or_ps,
}

impl Neg for Avx2 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(avx2!(_mm256_xor_ps(self.0, _mm256_set1_ps(-0.0))))
    }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx2!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn load(row: &Row) -> Self {
        Self(avx2!(_mm256_load_ps(row.0.as_ptr())))
    }

    #[inline(always)]
    fn row(self) -> Row {
        let mut row = Row::default();
        avx2!(_mm256_store_ps(row.0.as_mut_ptr(), self.0));
        row
    }

    #[inline(always)]
    fn load_shared(row: &SharedRow) -> Self {
        Self(avx2!(load_shared(row)))
    }

    #[inline(always)]
    fn store_shared(self, row: &SharedRow) {
        avx2!(store_shared(row, self.0));
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx2!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx2!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx2!(_mm256_max_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn le(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(avx2!(_mm256_blendv_ps(no.0, yes.0, self.0)))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        avx2!(_mm256_movemask_ps(self.0)) as u32
    }

    #[inline(always)]
    fn transpose([a, b, c, d, e, f, g, h]: [Self; LANES]) -> [Self; LANES] {
        let low = transpose_halves(join::<0x20>(a, e), join::<0x20>(b, f), join::<0x20>(c, g), join::<0x20>(d, h));
        let high = transpose_halves(join::<0x31>(a, e), join::<0x31>(b, f), join::<0x31>(c, g), join::<0x31>(d, h));
        [low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]]
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn load_shared(row: &SharedRow) -> __m256 {
    let lanes;
    avx2!(asm!(
        "vmovaps {1}, [{0}]",
        in(reg) row.as_ptr(), out(ymm_reg) lanes,
        options(pure, readonly, nostack, preserves_flags),
    ));
    lanes
}

#[inline]
#[target_feature(enable = "avx2")]
fn store_shared(row: &SharedRow, lanes: __m256) {
    avx2!(asm!("vmovaps [{0}], {1}", in(reg) row.as_ptr(), in(ymm_reg) lanes, options(nostack, preserves_flags)));
}

/// The two low halves (0x20) or the two high halves (0x31), side by side.
#[inline(always)]
fn join<const HALVES: i32>(a: Avx2, b: Avx2) -> __m256 {
    avx2!(_mm256_permute2f128_ps::<HALVES>(a.0, b.0))
}

/// Two 4 × 4 transpositions at once.
#[inline(always)]
fn transpose_halves(a: __m256, b: __m256, c: __m256, d: __m256) -> [Avx2; 4] {
    avx2!({
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            Avx2(_mm256_shuffle_ps::<0x44>(ab_low, cd_low)),
            Avx2(_mm256_shuffle_ps::<0xee>(ab_low, cd_low)),
            Avx2(_mm256_shuffle_ps::<0x44>(ab_high, cd_high)),
            Avx2(_mm256_shuffle_ps::<0xee>(ab_high, cd_high)),
        ]
    })
}
