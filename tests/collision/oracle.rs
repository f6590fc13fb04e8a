//! Shapes as parry sees them, in doubles.

use heft::collision::{Geometry, Placed, Shape};
use heft::glam::{DVec3, Vec3};
use heft::math::Pose;
use parry3d_f64::math::{Pose as Isometry, Rotation, Vector};
use parry3d_f64::query::{self, Ray};
use parry3d_f64::shape::SharedShape;

pub const MILLIMETRE: f64 = 1.0e-3;

/// One convex piece.
pub struct Twin {
    shape: SharedShape,
    pose: Isometry,
}

fn theirs(vector: impl Into<DVec3>) -> Vector {
    Vector::from_array(vector.into().to_array())
}

fn ours(vector: Vector) -> DVec3 {
    DVec3::from_array(vector.to_array())
}

/// Every convex piece of a shape.
pub fn twins(placed: &Placed) -> Vec<Twin> {
    let mut twins = Vec::new();
    placed.shape.visit(&placed.pose, &mut |shape, pose| {
        twins.extend(leaves(shape).into_iter().map(|(shape, local)| Twin { shape, pose: isometry(pose) * local }));
    });
    twins
}

fn isometry(pose: &Pose) -> Isometry {
    Isometry::from_parts(theirs(pose.position), Rotation::from_array(pose.rotation.as_dquat().normalize().to_array()))
}

fn leaves(shape: &Shape) -> Vec<(SharedShape, Isometry)> {
    let triangle = |[a, b, c]: [Vec3; 3]| (SharedShape::triangle(theirs(a), theirs(b), theirs(c)), Isometry::IDENTITY);
    let leaf = match *shape.geometry() {
        Geometry::Sphere { radius } => SharedShape::ball(radius.into()),
        Geometry::Cuboid { half_extents: half } => SharedShape::cuboid(half.x.into(), half.y.into(), half.z.into()),
        Geometry::Capsule { radius, half_height } => SharedShape::capsule_z(half_height.into(), radius.into()),
        Geometry::Ray { start, end } => SharedShape::segment(theirs(start), theirs(end)),
        Geometry::Hull(ref hull) => {
            SharedShape::convex_hull(&hull.vertices().iter().map(|&vertex| theirs(vertex)).collect::<Vec<_>>()).unwrap()
        }
        Geometry::Cylinder { radius, half_height } => {
            let upright = Isometry::from_parts(Vector::ZERO, Rotation::from_rotation_x(std::f64::consts::FRAC_PI_2));
            return vec![(SharedShape::cylinder(half_height.into(), radius.into()), upright)];
        }
        Geometry::Aabb(bounds) => {
            let (half, centered) =
                (bounds.half_extents().as_dvec3(), Isometry::from_parts(theirs(bounds.center()), Rotation::IDENTITY));
            return vec![(SharedShape::cuboid(half.x, half.y, half.z), centered)];
        }
        Geometry::Mesh(ref mesh) => {
            let vertices: Vec<Vec3> = mesh.vertices().collect();
            return mesh.triangles().iter().map(|corners| triangle(corners.map(|at| vertices[at as usize]))).collect();
        }
        Geometry::HeightField(ref field) => {
            let at = |(x, y): (usize, usize)| {
                Vec3::new(
                    x as f32 * field.cell_size().x,
                    y as f32 * field.cell_size().y,
                    field.heights()[y * field.columns() + x],
                )
            };
            let cells = (0..field.rows() - 1).flat_map(|y| (0..field.columns() - 1).map(move |x| (x, y)));
            let halves =
                cells.flat_map(|(x, y)| [[(x, y), (x + 1, y), (x + 1, y + 1)], [(x, y), (x + 1, y + 1), (x, y + 1)]]);
            return halves.map(|corners| triangle(corners.map(at))).collect();
        }
        _ => return Vec::new(),
    };
    vec![(leaf, Isometry::IDENTITY)]
}

impl Twin {
    /// How far it reaches from the world's origin along a direction.
    pub fn reach(&self, direction: DVec3) -> f64 {
        ours(self.shape.as_support_map().unwrap().support_point(&self.pose, theirs(direction))).dot(direction)
    }

    /// The room between two pieces along an axis. The signed distance is the greatest of these.
    pub fn separation(&self, other: &Self, axis: impl Into<DVec3>) -> f64 {
        let axis = axis.into().normalize();
        -other.reach(-axis) - self.reach(axis)
    }

    /// The room along the axis that parry finds. Parry's own depth is not used, because its EPA may stop short.
    pub fn distance(&self, other: &Self) -> f64 {
        let contact = query::contact(&self.pose, &*self.shape, &other.pose, &*other.shape, 1.0e3).unwrap();
        let normal = contact.map(|contact| ours(contact.normal1)).and_then(DVec3::try_normalize);
        self.separation(other, normal.unwrap_or(DVec3::Z))
    }

    /// How far a point lies outside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        self.shape.distance_to_point(&self.pose, theirs(point), true)
    }

    /// The fraction at which a segment first lies inside.
    pub fn ray_fraction(&self, start: DVec3, end: DVec3) -> Option<f64> {
        self.shape.cast_ray(&self.pose, &Ray::new(theirs(start), theirs(end - start)), 1.0, true)
    }

    /// The mass, the centre and the moment of inertia about an axis through it, at unit density.
    pub fn mass(&self, axis: DVec3) -> (f64, DVec3, f64) {
        // Parry finds principal axes to an absolute tolerance, so small things are made heavy.
        const DENSITY: f64 = 1.0e6;
        let mass = self.shape.mass_properties(DENSITY);
        let local = self.pose.rotation.inverse() * theirs(axis);
        (
            mass.mass() / DENSITY,
            ours(self.pose * mass.local_com),
            local.dot(mass.reconstruct_inertia_matrix() * local) / DENSITY,
        )
    }
}
