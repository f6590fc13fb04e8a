//! Eight vectors, quaternions or matrices at once.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec3};

use super::{Lanes, Row};

/// Eight vectors: in registers when `F` is [`Lanes`], in memory when it is [`Row`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WideVec3<F> {
    pub x: F,
    pub y: F,
    pub z: F,
}

impl Row {
    /// Sets the lanes in turn. The first value goes to all, so that spare lanes repeat it.
    #[inline(always)]
    pub fn fill(&mut self, lane: usize, value: f32) {
        if lane == 0 { self.0.fill(value) } else { self.0[lane] = value }
    }
}

impl WideVec3<Row> {
    #[inline(always)]
    pub fn load<F: Lanes>(&self) -> WideVec3<F> {
        WideVec3::new(F::load(&self.x), F::load(&self.y), F::load(&self.z))
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.0[lane], self.y.0[lane], self.z.0[lane])
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: Vec3) {
        (self.x.0[lane], self.y.0[lane], self.z.0[lane]) = value.into();
    }

    #[inline(always)]
    pub fn fill(&mut self, lane: usize, value: Vec3) {
        self.x.fill(lane, value.x);
        self.y.fill(lane, value.y);
        self.z.fill(lane, value.z);
    }
}

impl<F: Lanes> WideVec3<F> {
    #[inline(always)]
    pub fn new(x: F, y: F, z: F) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(value: Vec3) -> Self {
        Self::new(F::splat(value.x), F::splat(value.y), F::splat(value.z))
    }

    #[inline(always)]
    pub fn rows(self) -> WideVec3<Row> {
        WideVec3 { x: self.x.row(), y: self.y.row(), z: self.z.row() }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z))
    }

    /// The mask of lanes in which no component is above `other`'s.
    #[inline(always)]
    pub fn all_le(self, other: Self) -> F {
        self.x.le(other.x) & self.y.le(other.y) & self.z.le(other.z)
    }

    /// Takes `yes` in the lanes of `mask`, and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: F, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y), mask.select(yes.z, no.z))
    }

    #[inline(always)]
    pub fn recip_or_zero(self) -> Self {
        Self::new(self.x.recip_or_zero(), self.y.recip_or_zero(), self.z.recip_or_zero())
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self::new(self.x.sqrt(), self.y.sqrt(), self.z.sqrt())
    }

    #[inline(always)]
    pub fn to_array(self) -> [F; 3] {
        [self.x, self.y, self.z]
    }

    /// The product, component by component.
    #[inline(always)]
    pub fn scale(self, other: Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y, self.z * other.z)
    }
}

impl<F: Lanes> Add for WideVec3<F> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<F: Lanes> Sub for WideVec3<F> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<F: Lanes> Mul<F> for WideVec3<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

/// Eight unit quaternions.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WideQuat<F> {
    pub xyz: WideVec3<F>,
    pub w: F,
}

impl WideQuat<Row> {
    #[inline(always)]
    pub fn load<F: Lanes>(&self) -> WideQuat<F> {
        WideQuat { xyz: self.xyz.load(), w: F::load(&self.w) }
    }

    #[inline(always)]
    pub fn fill(&mut self, lane: usize, value: Quat) {
        self.xyz.fill(lane, value.xyz());
        self.w.fill(lane, value.w);
    }
}

impl<F: Lanes> Mul for WideQuat<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            xyz: self.xyz * other.w + other.xyz * self.w + self.xyz.cross(other.xyz),
            w: self.w * other.w - self.xyz.dot(other.xyz),
        }
    }
}

impl<F: Lanes> WideQuat<F> {
    #[inline(always)]
    pub fn rows(self) -> WideQuat<Row> {
        WideQuat { xyz: self.xyz.rows(), w: self.w.row() }
    }

    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self { xyz: self.xyz * F::splat(-1.0), w: self.w }
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        let scale = F::splat(1.0) / (self.xyz.dot(self.xyz) + self.w * self.w).sqrt();
        Self { xyz: self.xyz * scale, w: self.w * scale }
    }

    #[inline(always)]
    pub fn rotate(self, vector: WideVec3<F>) -> WideVec3<F> {
        let across = self.xyz.cross(vector + vector);
        vector + across * self.w + self.xyz.cross(across)
    }

    #[inline(always)]
    pub fn matrix(self) -> WideMat3<F> {
        let (WideVec3 { x, y, z }, w, one) = (self.xyz, self.w, F::splat(1.0));
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        WideMat3([
            WideVec3::new(one - (yy + zz), xy + wz, xz - wy),
            WideVec3::new(xy - wz, one - (xx + zz), yz + wx),
            WideVec3::new(xz + wy, yz - wx, one - (xx + yy)),
        ])
    }
}

/// Eight matrices, by columns.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WideMat3<F>(pub [WideVec3<F>; 3]);

impl WideMat3<Row> {
    #[inline(always)]
    pub fn load<F: Lanes>(&self) -> WideMat3<F> {
        WideMat3([self.0[0].load(), self.0[1].load(), self.0[2].load()])
    }
}

impl<F: Lanes> WideMat3<F> {
    #[inline(always)]
    pub fn rows(&self) -> WideMat3<Row> {
        WideMat3([self.0[0].rows(), self.0[1].rows(), self.0[2].rows()])
    }

    #[inline(always)]
    pub fn times(&self, vector: WideVec3<F>) -> WideVec3<F> {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }

    #[inline(always)]
    pub fn transposed_times(&self, vector: WideVec3<F>) -> WideVec3<F> {
        WideVec3::new(self.0[0].dot(vector), self.0[1].dot(vector), self.0[2].dot(vector))
    }

    #[inline(always)]
    pub fn scale_columns(&self, scale: WideVec3<F>) -> Self {
        Self([self.0[0] * scale.x, self.0[1] * scale.y, self.0[2] * scale.z])
    }
}
