//! How a dynamic body answers to forces.

use glam::{DVec3, Mat3, Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{BodyDef, MASS_RANGE, Mass};
use crate::collision::{MassProperties, Shape};
use crate::math::diagonalize;

/// No moment is less than this share of the greatest: a needle would otherwise spin up without limit.
const LEAST_MOMENT_RATIO: f32 = 1.0e-5;
/// A shape with no volume weighs as its bounding box would, if that were at least this thick.
const SHEET_THICKNESS_M: f32 = 0.002;

/// Mass in the form that the solver uses.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Inertia {
    pub inverse_mass: f32,
    /// The centre of mass, in the body's frame.
    pub center: Vec3,
    /// The principal axes, in the body's frame. The moment about the second lies between the other two.
    pub axes: Quat,
    /// The square roots of the inverse principal moments, and zero about a locked axis.
    pub root_inverse_inertia: Vec3,
    /// The world's axes along which it may not move.
    pub rails: [bool; 3],
}

impl Inertia {
    pub const IMMOVABLE: Self = Self {
        inverse_mass: 0.0,
        center: Vec3::ZERO,
        axes: Quat::IDENTITY,
        root_inverse_inertia: Vec3::ZERO,
        rails: [false; 3],
    };

    pub fn of(def: &BodyDef) -> Self {
        let MassProperties { mass, center, inertia } = mass_properties(def);
        let free = Vec3::select(def.locked_axes.into(), Vec3::ZERO, Vec3::ONE);
        // With its couplings cut a locked axis is a principal one, and stays in its place.
        let mut tensor = Mat3::from_diagonal(free) * (inertia + inertia.transpose()) * Mat3::from_diagonal(0.5 * free);
        (0..3).for_each(|axis| tensor.col_mut(axis)[axis] = inertia.col(axis)[axis]);
        let (moments, axes) = diagonalize(tensor);
        let least = (moments.max_element() * LEAST_MOMENT_RATIO).max(mass * 1.0e-9);
        let (mut axes, mut root_inverse_inertia) = (axes, free / moments.max(Vec3::splat(least)).map(f32::sqrt));
        while (root_inverse_inertia.y - root_inverse_inertia.x) * (root_inverse_inertia.y - root_inverse_inertia.z)
            > 0.0
        {
            (axes, root_inverse_inertia) = (axes * Quat::from_array([0.5; 4]), root_inverse_inertia.yzx());
        }
        Self { inverse_mass: mass.recip(), center, axes, root_inverse_inertia, rails: def.locked_translation }
    }

    #[inline]
    pub fn has_rails(&self) -> bool {
        self.rails != [false; 3]
    }

    /// A motion, without its parts along the locked axes.
    #[inline]
    pub fn on_rails(&self, motion: Vec3) -> Vec3 {
        if self.has_rails() { Vec3::select(self.rails.into(), Vec3::ZERO, motion) } else { motion }
    }

    /// The inverse inertia in world axes, for a body with this rotation.
    pub fn inverse_tensor(&self, rotation: Quat) -> Mat3 {
        let factor = Mat3::from_quat(rotation * self.axes) * Mat3::from_diagonal(self.root_inverse_inertia);
        factor * factor.transpose()
    }

    /// The inertia in world axes, with none about a locked axis.
    pub fn tensor(&self, rotation: Quat) -> Mat3 {
        let roots = self.root_inverse_inertia.map(|root| if root > 0.0 { root.recip() } else { 0.0 });
        let factor = Mat3::from_quat(rotation * self.axes) * Mat3::from_diagonal(roots);
        factor * factor.transpose()
    }

    /// The changes of velocity and spin that a push gives a body with this pose.
    #[inline]
    pub fn response(&self, pose: &crate::math::Pose, push: &Push) -> (Vec3, Vec3) {
        let torque = push.torque_about(|| pose.point(self.center));
        let spin = if torque == Vec3::ZERO { torque } else { self.inverse_tensor(pose.rotation) * torque };
        (self.on_rails(push.linear) * self.inverse_mass, spin)
    }
}

/// A force and a torque, or a linear and an angular impulse, in world axes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Push {
    pub linear: Vec3,
    pub angular: Vec3,
    /// Where the linear part acts, if not at the centre of mass.
    pub point: Option<DVec3>,
}

impl Push {
    #[inline]
    pub fn torque_about(&self, center: impl FnOnce() -> DVec3) -> Vec3 {
        self.point.map_or(self.angular, |point| self.angular + (point - center()).as_vec3().cross(self.linear))
    }
}

/// The mass, centre and inertia of a body, in its own frame.
pub(crate) fn mass_properties(def: &BodyDef) -> MassProperties {
    let natural = match (&def.mass, &def.parts) {
        (Mass::Exact(exact), _) => return **exact,
        (_, None) => solid(&def.shape, def.material.density),
        (_, Some(parts)) => MassProperties::sum(def.shape.children().iter().zip(parts.iter()).map(|(child, part)| {
            solid(&child.shape, part.material.density).transformed(&child.pose.frame_from(DVec3::ZERO))
        })),
    };
    let wanted = if let Mass::Total(mass) = def.mass { mass } else { natural.mass };
    let mass = wanted.clamp(*MASS_RANGE.start(), *MASS_RANGE.end());
    MassProperties { mass, center: natural.center, inertia: natural.inertia * (mass / natural.mass) }
}

fn solid(shape: &Shape, density: f32) -> MassProperties {
    let exact = shape.mass_properties(density);
    if exact.mass > f32::MIN_POSITIVE {
        return exact;
    }
    let bounds = shape.local_aabb();
    let size = (bounds.max - bounds.min).clamp(Vec3::splat(SHEET_THICKNESS_M), Vec3::splat(1.0e4));
    let (mass, squares) = (density * size.element_product(), size * size);
    let moments = (Vec3::splat(squares.element_sum()) - squares) * (mass / 12.0);
    MassProperties { mass, center: bounds.center(), inertia: Mat3::from_diagonal(moments) }
}
