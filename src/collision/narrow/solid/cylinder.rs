//! Cylinders as solids.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{CapsuleSolid, Face, Shaft, Solid};
use crate::collision::Plane;
use crate::collision::narrow::point::surface_of_cylinder;
use crate::collision::narrow::polygon::Polygon;
use crate::collision::narrow::ridge::{Ridge, Rim};
use crate::math::Frame;

/// A cap that tilts by less than this sine keeps its points where they are on the rim, so that it stands still.
const LEVEL_CAP_SINE: f32 = 0.003;

/// A contact whose normal was within this sine of square to a cylinder is taken to be still on its side.
const LEVEL_SIDE_SINE: f32 = 0.04;
/// A cap with a greater radius than this is outlined by sixteen points in place of eight.
const WIDE_CAP_M: f32 = 0.6;
const SIXTEENTH_TURN: Vec2 = Vec2::new(0.923_879_5, 0.382_683_43);

/// A cylinder.
pub(in crate::collision::narrow) struct CylinderSolid<'a> {
    pub frame: &'a Frame,
    pub radius: f32,
    pub half_height: f32,
}

impl CylinderSolid<'_> {
    /// Eight points around a cap, the first of them toward the unit vector `start`.
    #[inline(always)]
    fn rim(&self, start: Vec2, height: f32) -> [Vec3; 8] {
        let middle = self.frame.translation + self.frame.rotation.z_axis * height;
        let [a, b] = [start, start.perp()].map(|spoke| self.frame.rotation * (spoke * self.radius).extend(0.0));
        let (ab, ba) = ((a + b) * FRAC_1_SQRT_2, (b - a) * FRAC_1_SQRT_2);
        [middle + a, middle + ab, middle + b, middle + ba, middle - a, middle - ab, middle - b, middle - ba]
    }
}

impl Solid for CylinderSolid<'_> {
    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        let local = self.frame.local_vector(direction);
        let spoke = local.xy() * (self.radius / (local.xy().length_squared() + 1.0e-30).sqrt());
        self.frame.point(spoke.extend(self.half_height.copysign(local.z)))
    }

    #[inline(always)]
    fn reach(&self, direction: Vec3) -> f32 {
        let local = self.frame.local_vector(direction);
        self.frame.translation.dot(direction) + local.xy().length() * self.radius + local.z.abs() * self.half_height
    }

    #[inline(always)]
    fn center(&self) -> Vec3 {
        self.frame.translation
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        self.radius.min(self.half_height)
    }

    #[inline(always)]
    fn half_length(&self) -> f32 {
        self.radius.max(self.half_height)
    }

    #[inline]
    fn axis_toward(&self, point: Vec3) -> Vec3 {
        self.frame.rotation * surface_of_cylinder(self.radius, self.half_height, self.frame.local_point(point)).normal
    }

    #[inline(always)]
    fn face(&self, direction: Vec3) -> Option<Face> {
        let axis = self.frame.rotation.z_axis;
        let normal = axis * 1.0f32.copysign(axis.dot(direction));
        Some(Face { plane: Plane { normal, offset: normal.dot(self.frame.translation) + self.half_height }, index: 0 })
    }

    #[inline]
    fn feature(&self, direction: Vec3, polygon: &mut Polygon) -> f32 {
        let local = self.frame.local_vector(direction);
        let sine = local.xy().length();
        let spoke = if sine > LEVEL_CAP_SINE { local.xy() / sine } else { Vec2::X };
        if sine >= FRAC_1_SQRT_2 {
            let middle = self.frame.point((spoke * self.radius).extend(0.0));
            let half = self.frame.rotation.z_axis * self.half_height;
            polygon.set([middle - half, middle + half]);
            return 0.0;
        }
        let height = self.half_height.copysign(local.z);
        let corners = self.rim(spoke, height);
        if self.radius <= WIDE_CAP_M {
            polygon.set(corners);
        } else {
            let between = self.rim(spoke.rotate(SIXTEENTH_TURN), height);
            polygon.set::<16>(std::array::from_fn(|index| [&corners, &between][index % 2][index / 2]));
        }
        local.z.abs()
    }

    #[inline(always)]
    fn ridge(&self, direction: Vec3) -> Ridge {
        let side = CapsuleSolid::new(self.frame, self.radius, self.half_height).0;
        let along = side.axis.dot(direction);
        if along.abs() < LEVEL_SIDE_SINE {
            return Ridge::Side(side);
        }
        let (center, spoke) =
            (side.center + side.axis * self.half_height.copysign(along), direction - side.axis * along);
        Ridge::Rim(Rim {
            center,
            axis: side.axis,
            spoke: spoke.normalize_or(self.frame.rotation.x_axis),
            radius: self.radius,
        })
    }

    #[inline]
    fn clip(&self, face: &Face, polygon: &mut Polygon) {
        polygon.clip_to_disc(self.frame.translation, face.plane.normal, self.radius, &self.rim(Vec2::X, 0.0));
    }

    #[inline(always)]
    fn shaft(&self) -> Option<Shaft> {
        Some(CapsuleSolid::new(self.frame, self.radius, self.half_height).0)
    }
}
