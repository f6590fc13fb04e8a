//! The nearest point that lies in front of several planes.

use glam::Vec3;

pub(crate) const MAX_PLANES: usize = 8;
const TOLERANCE: f32 = 2.0e-5;
/// Planes whose normals' cross product is shorter than this, squared, are parallel.
const PARALLEL: f32 = 1.0e-6;

/// Half spaces `normal . x >= offset`, with unit normals.
#[derive(Clone, Copy, Default)]
pub(crate) struct Planes {
    planes: [(Vec3, f32); MAX_PLANES],
    len: usize,
}

impl Planes {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn push(&mut self, normal: Vec3, offset: f32) {
        self.planes[self.len] = (normal, offset);
        self.len += 1;
    }

    /// A velocity without what it has into the planes.
    pub fn clip(&self, velocity: Vec3) -> Vec3 {
        let mut through_origin = *self;
        through_origin.planes.iter_mut().for_each(|plane| plane.1 = 0.0);
        through_origin.project(velocity).unwrap_or(Vec3::ZERO)
    }

    /// The point nearest to `wanted`, if the planes leave any room.
    ///
    /// When a plane rejects the best point for the planes before it, the new best point lies on that plane.
    pub fn project(&self, wanted: Vec3) -> Option<Vec3> {
        let planes = &self.planes[..self.len];
        let mut point = wanted;
        for (index, &(normal, offset)) in planes.iter().enumerate() {
            if normal.dot(point) < offset - TOLERANCE {
                point = on_plane(wanted + normal * (offset - normal.dot(wanted)), normal, &planes[..index])?;
            }
        }
        Some(point)
    }
}

/// The allowed point nearest to `wanted`, within the plane through it that has the normal `held`.
fn on_plane(wanted: Vec3, held: Vec3, planes: &[(Vec3, f32)]) -> Option<Vec3> {
    let mut point = wanted;
    for (index, &(normal, offset)) in planes.iter().enumerate() {
        if normal.dot(point) < offset - TOLERANCE {
            let across = normal - held * normal.dot(held);
            if across.length_squared() < PARALLEL {
                return None;
            }
            let on_crease = wanted + across * ((offset - normal.dot(wanted)) / across.length_squared());
            point = on_line(on_crease, held.cross(normal).normalize(), &planes[..index])?;
        }
    }
    Some(point)
}

/// The allowed point nearest to `wanted`, on the line through it along `direction`.
fn on_line(wanted: Vec3, direction: Vec3, planes: &[(Vec3, f32)]) -> Option<Vec3> {
    let (mut low, mut high) = (f32::NEG_INFINITY, f32::INFINITY);
    for &(normal, offset) in planes {
        let (slope, shortfall) = (normal.dot(direction), offset - TOLERANCE - normal.dot(wanted));
        if slope * slope < PARALLEL {
            if shortfall > 0.0 {
                return None;
            }
        } else if slope > 0.0 {
            low = low.max(shortfall / slope);
        } else {
            high = high.min(shortfall / slope);
        }
    }
    (low <= high).then(|| wanted + direction * 0.0_f32.clamp(low, high))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planes(list: &[(Vec3, f32)]) -> Planes {
        let mut planes = Planes::default();
        list.iter().for_each(|&(normal, offset)| planes.push(normal.normalize(), offset));
        planes
    }

    #[test]
    fn a_corner_holds_on_a_face_a_crease_or_its_tip() {
        let corner = planes(&[(Vec3::X, 1.0), (Vec3::Y, 2.0), (Vec3::Z, 3.0)]);
        for wanted in [Vec3::splat(5.0), Vec3::new(0.0, 5.0, 5.0), Vec3::new(0.0, 5.0, 0.0), Vec3::ZERO] {
            assert!(corner.project(wanted).unwrap().abs_diff_eq(wanted.max(Vec3::new(1.0, 2.0, 3.0)), 1.0e-4));
        }
    }

    #[test]
    fn a_narrow_wedge_stops_what_runs_into_it() {
        let wedge = planes(&[(Vec3::new(-0.05, 1.0, 0.0), 0.0), (Vec3::new(-0.05, -1.0, 0.0), 0.0)]);
        assert!(wedge.clip(Vec3::new(3.0, 0.0, -1.0)).abs_diff_eq(Vec3::NEG_Z, 1.0e-4));
    }

    #[test]
    fn facing_planes_may_leave_no_room() {
        assert_eq!(planes(&[(Vec3::X, 1.0), (Vec3::NEG_X, 0.0)]).project(Vec3::ZERO), None);
    }
}
