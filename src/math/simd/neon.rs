//! Four lanes in one NEON register. NEON's own min and max differ from x86 on NaN and signed zero, so they are not used.

use std::arch::aarch64::*;
use std::arch::asm;

use super::SharedRow;
use super::halves::Quad;

#[derive(Clone, Copy)]
pub(crate) struct Neon(float32x4_t);

macro_rules! neon {
    ($intrinsics:expr) => {
        // SAFETY: every AArch64 CPU has NEON, and loads and stores go through references to aligned rows or to four floats.
        unsafe { $intrinsics }
    };
}

macro_rules! binary {
    ($($method:ident |$a:ident, $b:ident| $intrinsics:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            let ($a, $b) = (self.0, other.0);
            Self(neon!($intrinsics))
        }
    )*};
}

impl Quad for Neon {
    binary! {
        add |a, b| vaddq_f32(a, b);
        sub |a, b| vsubq_f32(a, b);
        mul |a, b| vmulq_f32(a, b);
        div |a, b| vdivq_f32(a, b);
        and |a, b| vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
        or |a, b| vreinterpretq_f32_u32(vorrq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
        xor |a, b| vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
        min |a, b| vbslq_f32(vcltq_f32(a, b), a, b);
        max |a, b| vbslq_f32(vcgtq_f32(a, b), a, b);
        lt |a, b| vreinterpretq_f32_u32(vcltq_f32(a, b));
        le |a, b| vreinterpretq_f32_u32(vcleq_f32(a, b));
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(neon!(vdupq_n_f32(value)))
    }

    #[inline(always)]
    fn load(floats: &[f32; 4]) -> Self {
        Self(neon!(vld1q_f32(floats.as_ptr())))
    }

    #[inline(always)]
    fn store(self, floats: &mut [f32; 4]) {
        neon!(vst1q_f32(floats.as_mut_ptr(), self.0));
    }

    #[inline(always)]
    fn load_shared(row: &SharedRow) -> [Self; 2] {
        let (low, high);
        neon!(asm!(
            "ldp {1:q}, {2:q}, [{0}]",
            in(reg) row.as_ptr(), out(vreg) low, out(vreg) high,
            options(pure, readonly, nostack, preserves_flags),
        ));
        [Self(low), Self(high)]
    }

    #[inline(always)]
    fn store_shared([low, high]: [Self; 2], row: &SharedRow) {
        neon!(asm!(
            "stp {1:q}, {2:q}, [{0}]",
            in(reg) row.as_ptr(), in(vreg) low.0, in(vreg) high.0,
            options(nostack, preserves_flags),
        ));
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(neon!(vsqrtq_f32(self.0)))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(neon!(vbslq_f32(vreinterpretq_u32_f32(self.0), yes.0, no.0)))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        neon!(vaddvq_u32(vandq_u32(vreinterpretq_u32_f32(self.0), vld1q_u32([1, 2, 4, 8].as_ptr()))))
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        neon!({
            let (ac_low, ac_high) = (vzip1q_f32(a.0, c.0), vzip2q_f32(a.0, c.0));
            let (bd_low, bd_high) = (vzip1q_f32(b.0, d.0), vzip2q_f32(b.0, d.0));
            let (first, second) = (vzip1q_f32(ac_low, bd_low), vzip2q_f32(ac_low, bd_low));
            [Self(first), Self(second), Self(vzip1q_f32(ac_high, bd_high)), Self(vzip2q_f32(ac_high, bd_high))]
        })
    }
}
