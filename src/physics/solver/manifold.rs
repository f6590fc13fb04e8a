//! Up to four contact points that share a normal, laid out so that eight manifolds load by transposition.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::math::simd::{Row, SharedRow, prefetch};

pub(crate) const MAX_POINTS: usize = 4;
/// The slots of the friction state that the next tick starts from.
const CARRIED_FRICTION: [usize; 6] = [0, 1, 2, 3, 6, 7];

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ManifoldPoint {
    /// On the first body, from its centre of mass, in world axes.
    pub arm: Vec3,
    pub separation: f32,
}

/// What two materials come to where they meet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Surface {
    pub friction: f32,
    pub restitution: f32,
    /// In metres.
    pub rolling_resistance: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(crate) struct ContactManifold {
    /// The normal, the offset, friction and restitution.
    pub(super) surface: Row,
    /// The arms' x, then their y.
    pub(super) arms_xy: Row,
    /// The arms' z, the number of points, the rolling resistance, and the slide along each tangent.
    pub(super) arms_z: Row,
    /// The separations, then the normal forces. Forces and not impulses, so that the sub-step may change.
    pub(super) normal_state: SharedRow,
    /// The friction force, the twisting torque, the approach speed, the tick's whole impulse, and the rolling
    /// torque.
    pub(super) friction_state: SharedRow,
    /// How far the first body had yet to go, relative to the second, when these points were predicted.
    pub lead: Vec3,
    pub pieces: [u32; 2],
    /// A bit for each of the first body's pieces that it speaks for, by the piece's number modulo 32.
    pub members: u32,
    pub count: u8,
    /// The normal is that of a face of the second body.
    pub on_face: bool,
    /// The first body's piece can roll.
    pub is_round: bool,
}

impl ContactManifold {
    /// `offset` leads from the first centre of mass to the second.
    #[inline]
    pub fn new(normal: Vec3, offset: Vec3, surface: Surface, points: &[ManifoldPoint]) -> Self {
        debug_assert!((1..=MAX_POINTS).contains(&points.len()) && normal.is_normalized(), "{normal} {points:?}");
        let Surface { friction, restitution, rolling_resistance } = surface;
        let mut manifold = Self { count: points.len() as u8, ..Self::default() };
        manifold.surface = Row([normal.x, normal.y, normal.z, offset.x, offset.y, offset.z, friction, restitution]);
        (manifold.arms_z.0[MAX_POINTS], manifold.arms_z.0[MAX_POINTS + 1]) = (points.len() as f32, rolling_resistance);
        for (index, point) in points.iter().enumerate().take(MAX_POINTS) {
            (manifold.arms_xy.0[index], manifold.arms_xy.0[MAX_POINTS + index], manifold.arms_z.0[index]) =
                point.arm.into();
            manifold.normal_state.get_mut()[index] = point.separation;
        }
        manifold
    }

    /// From the first body toward the second.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        Vec3::from_slice(&self.surface.0)
    }

    pub fn friction(&self) -> f32 {
        self.surface.0[6]
    }

    pub fn restitution(&self) -> f32 {
        self.surface.0[7]
    }

    pub fn set_response(&mut self, friction: f32, restitution: f32) {
        (self.surface.0[6], self.surface.0[7]) = (friction, restitution);
    }

    /// The velocity at which friction would have the first body slide over the second.
    pub fn slide(&self) -> Vec3 {
        let (first, second) = self.normal().any_orthonormal_pair();
        first * self.arms_z.0[6] + second * self.arms_z.0[7]
    }

    /// These tangents are the solver's.
    pub fn set_slide(&mut self, slide: Vec3) {
        let (first, second) = self.normal().any_orthonormal_pair();
        (self.arms_z.0[6], self.arms_z.0[7]) = (slide.dot(first), slide.dot(second));
    }

    pub fn set_normal(&mut self, normal: Vec3) {
        let slide = (self.arms_z.0[6..] != [0.0; 2]).then(|| self.slide());
        let ahead = (normal - self.normal()).dot(self.lead);
        self.normal_state.get_mut()[..MAX_POINTS].iter_mut().for_each(|separation| *separation += ahead);
        normal.write_to_slice(&mut self.surface.0);
        slide.into_iter().for_each(|slide| self.set_slide(slide));
    }

    #[inline]
    pub fn points(&self) -> impl Iterator<Item = ManifoldPoint> {
        let state = self.normal_state.get();
        (0..MAX_POINTS.min(self.count as usize)).map(move |index| ManifoldPoint {
            arm: Vec3::new(self.arms_xy.0[index], self.arms_xy.0[MAX_POINTS + index], self.arms_z.0[index]),
            separation: state[index],
        })
    }

    #[inline]
    pub fn least_separation(&self) -> f32 {
        self.points().fold(f32::INFINITY, |least, point| least.min(point.separation))
    }

    pub fn deepest_arm(&self) -> Vec3 {
        self.points().min_by(|a, b| a.separation.total_cmp(&b.separation)).unwrap_or_default().arm
    }

    pub fn prefetch_state(&self) {
        prefetch(&self.normal_state);
        prefetch(&self.friction_state);
    }

    /// How fast the bodies were closing as the last tick began.
    pub fn approach_speed(&self) -> f32 {
        self.friction_state.get()[4]
    }

    /// Whether it bore any load in the last tick.
    pub fn was_pressed(&self) -> bool {
        self.impulse() > 0.0
    }

    /// What passed along the normal in the last tick.
    pub fn impulse(&self) -> f32 {
        self.friction_state.get()[5]
    }

    /// On the second body, as the last tick ended.
    pub fn friction_force(&self) -> Vec3 {
        Vec3::from_slice(&self.friction_state.get())
    }

    /// Each point's share of the load. After a blow that has left none, the shares are even.
    pub fn shares(&self) -> impl Iterator<Item = f32> {
        let (state, load, count) = (self.normal_state.get(), self.load(), self.count);
        let share = move |index| if load > 0.0 { state[MAX_POINTS + index] / load } else { f32::from(count).recip() };
        (0..count.into()).map(share)
    }

    /// For one that the solver will not see.
    pub fn release(&mut self) {
        self.unload();
        self.friction_state.get_mut().fill(0.0);
    }

    /// Whether it has one to four finite points and a unit normal.
    pub fn is_sound(&self) -> bool {
        (1..=MAX_POINTS).contains(&self.count.into())
            && self.normal().is_normalized()
            && self.points().all(|point| point.arm.is_finite() && point.separation.is_finite())
    }

    /// Whether it starts this tick under load.
    pub fn is_loaded(&self) -> bool {
        self.normal_state.get()[MAX_POINTS..].iter().any(|&force| force > 0.0)
    }

    /// The sum of its normal forces.
    pub fn load(&self) -> f32 {
        self.normal_state.get()[MAX_POINTS..].iter().sum()
    }

    /// Makes the solver start it from no load.
    pub fn unload(&mut self) {
        self.normal_state.get_mut()[MAX_POINTS..].fill(0.0);
        for slot in CARRIED_FRICTION {
            self.friction_state.get_mut()[slot] = 0.0;
        }
    }

    /// Leaves only one of its points, which takes all the load.
    pub fn keep_only(&mut self, index: usize) {
        let (load, separation) = (self.load(), self.normal_state.get()[index]);
        (self.arms_xy.0[0], self.arms_xy.0[MAX_POINTS]) = (self.arms_xy.0[index], self.arms_xy.0[MAX_POINTS + index]);
        (self.arms_z.0[0], self.arms_z.0[MAX_POINTS], self.count) = (self.arms_z.0[index], 1.0, 1);
        let state = self.normal_state.get_mut();
        state.fill(0.0);
        (state[0], state[MAX_POINTS]) = (separation, load);
    }

    /// Takes on the load of an earlier manifold. Each point's force goes to the nearest point, so none is lost.
    #[inline]
    pub fn inherit(&mut self, earlier: &Self) {
        let (forces, friction) = (earlier.normal_state.get(), earlier.friction_state.get());
        for (old, force) in earlier.points().zip(&forces[MAX_POINTS..]).filter(|(_, force)| **force > 0.0) {
            let (mut nearest, mut least) = (0, f32::INFINITY);
            for (index, point) in self.points().enumerate().filter(|_| self.count > 1) {
                let distance = point.arm.distance_squared(old.arm);
                (nearest, least) = if distance < least { (index, distance) } else { (nearest, least) };
            }
            self.normal_state.get_mut()[MAX_POINTS + nearest] += force;
        }
        for slot in CARRIED_FRICTION {
            self.friction_state.get_mut()[slot] += friction[slot];
        }
    }
}
