//! Four lanes in one SSE2 register.

use std::arch::asm;
use std::arch::x86_64::*;

use super::SharedRow;
use super::halves::Quad;

#[derive(Clone, Copy)]
pub(crate) struct Sse2(__m128);

macro_rules! sse2 {
    ($intrinsics:expr) => {
        // SAFETY: every x86-64 CPU has SSE2, and loads and stores go through references to aligned rows or to four floats.
        unsafe { $intrinsics }
    };
}

macro_rules! binary {
    ($($method:ident |$a:ident, $b:ident| $intrinsics:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            let ($a, $b) = (self.0, other.0);
            Self(sse2!($intrinsics))
        }
    )*};
}

impl Quad for Sse2 {
    binary! {
        add |a, b| _mm_add_ps(a, b);
        sub |a, b| _mm_sub_ps(a, b);
        mul |a, b| _mm_mul_ps(a, b);
        div |a, b| _mm_div_ps(a, b);
        and |a, b| _mm_and_ps(a, b);
        or |a, b| _mm_or_ps(a, b);
        min |a, b| _mm_min_ps(a, b);
        max |a, b| _mm_max_ps(a, b);
        lt |a, b| _mm_cmplt_ps(a, b);
        le |a, b| _mm_cmple_ps(a, b);
        xor |a, b| _mm_xor_ps(a, b);
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(sse2!(_mm_set1_ps(value)))
    }

    #[inline(always)]
    fn load(floats: &[f32; 4]) -> Self {
        Self(sse2!(_mm_loadu_ps(floats.as_ptr())))
    }

    #[inline(always)]
    fn store(self, floats: &mut [f32; 4]) {
        sse2!(_mm_storeu_ps(floats.as_mut_ptr(), self.0));
    }

    #[inline(always)]
    fn load_shared(row: &SharedRow) -> [Self; 2] {
        let (low, high);
        sse2!(asm!(
            "movaps {1}, [{0}]", "movaps {2}, [{0} + 16]",
            in(reg) row.as_ptr(), out(xmm_reg) low, out(xmm_reg) high,
            options(pure, readonly, nostack, preserves_flags),
        ));
        [Self(low), Self(high)]
    }

    #[inline(always)]
    fn store_shared([low, high]: [Self; 2], row: &SharedRow) {
        sse2!(asm!(
            "movaps [{0}], {1}", "movaps [{0} + 16], {2}",
            in(reg) row.as_ptr(), in(xmm_reg) low.0, in(xmm_reg) high.0,
            options(nostack, preserves_flags),
        ));
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(sse2!(_mm_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(sse2!(_mm_or_ps(_mm_and_ps(self.0, yes.0), _mm_andnot_ps(self.0, no.0))))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        sse2!(_mm_movemask_ps(self.0)) as u32
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (mut a, mut b, mut c, mut d) = (a.0, b.0, c.0, d.0);
        sse2!(_MM_TRANSPOSE4_PS(&mut a, &mut b, &mut c, &mut d));
        [Self(a), Self(b), Self(c), Self(d)]
    }
}
