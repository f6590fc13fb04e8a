//! Shapes, and as much of their geometry as it takes to place them apart.

use glam::{DVec3, dvec3};
use serde::{Deserialize, Serialize};

use super::Pose;

/// Round forms lie along Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    Sphere {
        radius: f64,
    },
    Box {
        half: DVec3,
    },
    Capsule {
        radius: f64,
        half_height: f64,
    },
    Cylinder {
        radius: f64,
        half_height: f64,
    },
    Hull(Vec<DVec3>),
    Compound(Vec<(Form, Pose)>),
    /// A box of triangles with `cells` squares along each edge. A hollow one faces inward.
    BoxMesh {
        half: DVec3,
        cells: u32,
        hollow: bool,
    },
    /// A square of triangles at z = 0.
    Sheet {
        half: f64,
        cells: u32,
    },
    /// A square of ground, with hollows down to `depth` below z = 0.
    HeightField {
        half: f64,
        cells: u32,
        depth: f64,
    },
    /// All below z = 0.
    Plane,
}

impl Form {
    /// The farthest point along a unit direction. The form must be bounded that way.
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let farthest = |a: DVec3, b: DVec3| if b.dot(direction) > a.dot(direction) { b } else { a };
        let end = DVec3::Z * direction.z.signum();
        match *self {
            Self::Sphere { radius } => direction * radius,
            Self::Box { half } | Self::BoxMesh { half, .. } => half * direction.signum(),
            Self::Capsule { radius, half_height } => direction * radius + end * half_height,
            Self::Cylinder { radius, half_height } => {
                direction.with_z(0.0).normalize_or_zero() * radius + end * half_height
            }
            Self::Hull(ref points) => points.iter().copied().fold(points[0], farthest),
            Self::Compound(ref children) => {
                let points = children.iter().map(|(form, pose)| form.support_at(*pose, direction));
                points.reduce(farthest).expect("a compound has children")
            }
            Self::Sheet { half, .. } | Self::HeightField { half, .. } => direction.signum().with_z(0.0) * half,
            Self::Plane => DVec3::ZERO,
        }
    }

    pub fn support_at(&self, pose: Pose, direction: DVec3) -> DVec3 {
        pose.point(self.support(pose.rotation.inverse() * direction))
    }

    /// Of a sphere about the origin that holds the form.
    pub fn radius(&self) -> f64 {
        match *self {
            Self::Sphere { radius } => radius,
            Self::Box { half } | Self::BoxMesh { half, .. } => half.length(),
            Self::Capsule { radius, half_height } => radius + half_height,
            Self::Cylinder { radius, half_height } => libm::hypot(radius, half_height),
            Self::Hull(ref points) => points.iter().map(|point| point.length()).fold(0.0, f64::max),
            Self::Compound(ref children) => {
                children.iter().map(|(form, pose)| pose.position.length() + form.radius()).fold(0.0, f64::max)
            }
            Self::Sheet { half, .. } => dvec3(half, half, 0.0).length(),
            Self::HeightField { half, depth, .. } => dvec3(half, half, depth).length(),
            Self::Plane => f64::INFINITY,
        }
    }

    /// A point well inside each convex piece.
    pub fn cores(&self) -> Vec<DVec3> {
        match self {
            Self::Hull(points) => vec![points.iter().sum::<DVec3>() / points.len() as f64],
            Self::Compound(children) => {
                children.iter().flat_map(|(form, pose)| form.cores().into_iter().map(|core| pose.point(core))).collect()
            }
            _ => vec![DVec3::ZERO],
        }
    }

    pub fn scale(&mut self, factor: f64) {
        match self {
            Self::Sphere { radius: length } | Self::Sheet { half: length, .. } => *length *= factor,
            Self::Box { half } | Self::BoxMesh { half, .. } => *half *= factor,
            Self::Capsule { radius: width, half_height: height }
            | Self::Cylinder { radius: width, half_height: height }
            | Self::HeightField { half: width, depth: height, .. } => {
                *width *= factor;
                *height *= factor;
            }
            Self::Hull(points) => points.iter_mut().for_each(|point| *point *= factor),
            Self::Compound(children) => {
                for (form, pose) in children {
                    form.scale(factor);
                    pose.position *= factor;
                }
            }
            Self::Plane => {}
        }
    }
}
