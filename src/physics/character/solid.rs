//! One convex thing near a character, and how far the character is from it.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Surroundings;
use super::ground::Ground;
use crate::collision::{Convex, Piece, Triangle, closest_points, count_steps, surface_of_cuboid, surface_of_triangle};
use crate::math::{Aabb, Frame, Pose};
use crate::physics::price;

/// A normal whose z is within this of zero is level.
const LEVEL: f32 = 1.0e-4;

/// An upright capsule, measured from the origin of a neighbourhood. With no segment it is a sphere.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Capsule {
    pub center: Vec3,
    pub half_segment: f32,
    pub radius: f32,
}

impl Capsule {
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self { center, half_segment: 0.0, radius }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.center, Vec3::new(self.radius, self.radius, self.radius + self.half_segment))
    }

    /// The point of the segment that is nearest to the height `z`.
    fn core_at(&self, z: f32) -> Vec3 {
        self.center.with_z(z.max(self.center.z - self.half_segment).min(self.center.z + self.half_segment))
    }
}

/// How something lies relative to a solid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// Negative where they overlap.
    pub distance: f32,
    /// Out of the solid.
    pub normal: Vec3,
    /// On the solid.
    pub point: Vec3,
}

impl Gap {
    pub const FAR: Self = Self { distance: f32::MAX, normal: Vec3::Z, point: Vec3::ZERO };

    #[inline]
    fn of(point: Vec3, normal: Vec3, distance: f32) -> Self {
        Self { distance, normal, point: point - normal * distance }
    }
}

/// The geometry of a solid. The commonest kinds are copied out, and have closed forms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Form {
    Cuboid {
        frame: Frame,
        half_extents: Vec3,
    },
    Triangle(Triangle),
    /// Any other piece, which is fetched from its body when it is needed.
    Piece(Pose),
    Ground(Ground),
    /// Another character, which only ever pushes sideways.
    Character(Capsule),
}

/// How a solid treats a character that meets it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Role {
    Fixed,
    /// `share` is its part of the two masses, and so how much of an overlap the character must give way for.
    Moving {
        share: f32,
    },
    Character,
    Sensor,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Solid {
    pub bounds: Aabb,
    pub role: Role,
    pub form: Form,
    pub body: u32,
    pub child: u32,
    pub piece: u32,
    pub velocity: Vec3,
}

impl Solid {
    pub fn can_be_stood_on(&self) -> bool {
        matches!(self.role, Role::Fixed | Role::Moving { .. })
    }

    /// Whether the solver can move it.
    pub fn is_loose(&self) -> bool {
        matches!(self.role, Role::Moving { share } if share < 1.0)
    }

    #[inline]
    pub fn gap(&self, capsule: &Capsule, origin: DVec3, around: &impl Surroundings) -> Gap {
        around.charge(price::GAP);
        let from_core = match &self.form {
            Form::Cuboid { frame, half_extents } => {
                segment_gap(capsule, |point| cuboid_gap(frame, *half_extents, point))
            }
            Form::Triangle(triangle) => segment_gap(capsule, |point| triangle_gap(triangle, point)),
            Form::Character(other) => Some(self.character_gap(capsule, other)),
            Form::Ground(ground) => {
                let feet = capsule.center - Vec3::Z * (capsule.half_segment + capsule.radius);
                return ground.gap(feet, || around.obstacle(self.body)?.shape.as_height_field()).unwrap_or(Gap::FAR);
            }
            Form::Piece(_) => None,
        };
        match from_core {
            Some(gap) => Gap { distance: gap.distance - capsule.radius, ..gap },
            None => self.general_gap(capsule, origin, around),
        }
    }

    fn general_gap(&self, capsule: &Capsule, origin: DVec3, around: &impl Surroundings) -> Gap {
        around.charge(price::GAP);
        let piece = match self.form {
            Form::Cuboid { frame, half_extents } => Piece::new(Convex::Cuboid { half_extents }, frame),
            Form::Triangle(ref triangle) => return slanted_triangle_gap(triangle, capsule),
            Form::Piece(pose) => match around.obstacle(self.body) {
                Some(obstacle) => obstacle.shape.piece(self.piece, &pose, origin),
                None => return Gap::FAR,
            },
            Form::Ground(_) | Form::Character(_) => return Gap::FAR,
        };
        let Capsule { center, half_segment, radius } = *capsule;
        let convex = if half_segment > 0.0 {
            Convex::Capsule { radius, half_height: half_segment }
        } else {
            Convex::Sphere { radius }
        };
        let figure = Piece::new(convex, Frame { translation: center, ..Frame::IDENTITY });
        let (closest, steps) = count_steps(|| closest_points(&piece, &figure));
        around.charge(price::STEP * steps);
        Gap { distance: closest.distance, normal: closest.normal, point: closest.point_a }
    }

    fn character_gap(&self, capsule: &Capsule, other: &Capsule) -> Gap {
        const GOLDEN_ANGLE_RAD: f32 = 2.399_963;
        let core = capsule.core_at(other.center.z);
        let nearest = other.core_at(core.z);
        // Characters on the very same spot each see the other from a side of its own.
        let normal = (core - nearest).with_z(0.0).try_normalize().unwrap_or_else(|| {
            let (sin, cos) = libm::sincosf(GOLDEN_ANGLE_RAD * (self.body % 1024) as f32);
            Vec3::new(cos, sin, 0.0)
        });
        Gap { distance: core.distance(nearest) - other.radius, normal, point: nearest + normal * other.radius }
    }
}

/// The gap from a convex solid to a capsule's segment, where a few points of the segment settle it.
///
/// The distance is convex along the segment, and the normal's z is its slope.
#[inline]
fn segment_gap(capsule: &Capsule, gap_to: impl Fn(Vec3) -> Gap) -> Option<Gap> {
    let low = gap_to(capsule.core_at(f32::MIN));
    if low.normal.z >= -LEVEL || capsule.half_segment == 0.0 {
        return Some(low);
    }
    let high = gap_to(capsule.core_at(f32::MAX));
    if high.normal.z <= LEVEL {
        return Some(high);
    }
    let middle = gap_to(capsule.core_at(0.5 * (low.point.z + high.point.z)));
    (middle.normal.z.abs() <= LEVEL).then_some(middle)
}

#[inline]
fn cuboid_gap(frame: &Frame, half_extents: Vec3, point: Vec3) -> Gap {
    let surface = surface_of_cuboid(half_extents, frame.local_point(point));
    Gap::of(point, frame.rotation * surface.normal, surface.distance)
}

fn triangle_gap(triangle: &Triangle, point: Vec3) -> Gap {
    let surface = surface_of_triangle(triangle, point);
    Gap::of(point, surface.normal, surface.distance)
}

fn edges(corners: &[Vec3; 3]) -> [(Vec3, Vec3); 3] {
    [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])]
}

/// The gap to a triangle that is nearest to the middle of the segment: at an edge, unless the segment pierces it.
fn slanted_triangle_gap(triangle: &Triangle, capsule: &Capsule) -> Gap {
    let (corners, axis) = (&triangle.vertices, capsule.center.truncate());
    let sides = edges(corners).map(|(start, end)| (end - start).truncate().perp_dot(axis - start.truncate()));
    let area: f32 = sides.iter().sum();
    let height = if area != 0.0 && sides.iter().all(|side| side * area >= 0.0) {
        (sides[1] * corners[0].z + sides[2] * corners[1].z + sides[0] * corners[2].z) / area
    } else {
        let level_with_axis = |(start, end): (Vec3, Vec3)| {
            let run = (end - start).truncate();
            let along = (axis - start.truncate()).dot(run) / run.length_squared().max(f32::MIN_POSITIVE);
            start.lerp(end, along.clamp(0.0, 1.0))
        };
        let off_axis = |point: Vec3| point.truncate().distance_squared(axis);
        let [a, b, c] = edges(corners).map(level_with_axis);
        [b, c].into_iter().fold(a, |best, next| if off_axis(next) < off_axis(best) { next } else { best }).z
    };
    let gap = triangle_gap(triangle, capsule.core_at(height));
    Gap { distance: gap.distance - capsule.radius, ..gap }
}
