//! Eight lanes as two four-lane registers.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use super::{LANES, Lanes, Row, SharedRow};

/// Four floats in a register, with the meanings that [`Lanes`] gives these operations.
pub(crate) trait Quad: Copy {
    fn splat(value: f32) -> Self;
    fn load(floats: &[f32; 4]) -> Self;
    fn store(self, floats: &mut [f32; 4]);
    fn load_shared(row: &SharedRow) -> [Self; 2];
    fn store_shared(halves: [Self; 2], row: &SharedRow);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn lt(self, other: Self) -> Self;
    fn le(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    fn select(self, yes: Self, no: Self) -> Self;
    fn bits(self) -> u32;
    fn transpose(rows: [Self; 4]) -> [Self; 4];
}

#[derive(Clone, Copy)]
pub(crate) struct Halves<Q>(Q, Q);

macro_rules! binary {
    ($($method:ident $half:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self(self.0.$half(other.0), self.1.$half(other.1))
        }
    )*};
}

macro_rules! operators {
    ($($trait:ident $method:ident $half:ident),*) => {$(
        impl<Q: Quad> $trait for Halves<Q> {
            type Output = Self;
            binary!($method $half);
        }
    )*};
}

operators!(Add add add, Sub sub sub, Mul mul mul, Div div div, BitAnd bitand and, BitOr bitor or);

impl<Q: Quad> Neg for Halves<Q> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0.xor(Q::splat(-0.0)), self.1.xor(Q::splat(-0.0)))
    }
}

impl<Q: Quad> Lanes for Halves<Q> {
    binary!(min min, max max, lt lt, le le);

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(Q::splat(value), Q::splat(value))
    }

    #[inline(always)]
    fn load(row: &Row) -> Self {
        let (halves, _) = row.0.as_chunks();
        Self(Q::load(&halves[0]), Q::load(&halves[1]))
    }

    #[inline(always)]
    fn row(self) -> Row {
        let mut row = Row::default();
        let (halves, _) = row.0.as_chunks_mut();
        self.0.store(&mut halves[0]);
        self.1.store(&mut halves[1]);
        row
    }

    #[inline(always)]
    fn load_shared(row: &SharedRow) -> Self {
        let [low, high] = Q::load_shared(row);
        Self(low, high)
    }

    #[inline(always)]
    fn store_shared(self, row: &SharedRow) {
        Q::store_shared([self.0, self.1], row);
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt(), self.1.sqrt())
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(self.0.select(yes.0, no.0), self.1.select(yes.1, no.1))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.bits() | self.1.bits() << 4
    }

    #[inline(always)]
    fn transpose([a, b, c, d, e, f, g, h]: [Self; LANES]) -> [Self; LANES] {
        let ([a0, b0, c0, d0], [a1, b1, c1, d1]) =
            (Q::transpose([a.0, b.0, c.0, d.0]), Q::transpose([e.0, f.0, g.0, h.0]));
        let ([e0, f0, g0, h0], [e1, f1, g1, h1]) =
            (Q::transpose([a.1, b.1, c.1, d.1]), Q::transpose([e.1, f.1, g.1, h.1]));
        [Self(a0, a1), Self(b0, b1), Self(c0, c1), Self(d0, d1), Self(e0, e1), Self(f0, f1), Self(g0, g1), Self(h0, h1)]
    }
}
