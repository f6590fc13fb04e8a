//! Balls that lie well inside a shape. While they keep to one side of a surface, contacts push the shape to that side.

use glam::{DVec3, Vec3};

use super::{Geometry, Mesh, Shape};
use crate::collision::narrow::surface_of;
use crate::collision::query::hit_triangle;
use crate::collision::{Convex, Piece};
use crate::math::Frame;

/// The inside of a mesh is sounded beneath this many of its triangles.
const SOUNDINGS: usize = 16;
/// A ball in a mesh is kept if it has at least this share of the widest one's radius.
const LEAST_SHARE: f32 = 0.5;

/// The widest ball about some point that a shape holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Core {
    pub center: Vec3,
    pub radius: f32,
}

impl Shape {
    /// Visits one core for each bounded convex piece, and a few for each solid mesh, with the top-level child's number.
    pub(crate) fn visit_cores(&self, frame: &Frame, visit: &mut dyn FnMut(Core, u32)) {
        let mut place = |core: &Core| visit(Core { center: frame.point(core.center), ..*core }, 0);
        match self.geometry() {
            Geometry::Mesh(mesh) => mesh.cores.get_or_init(|| mesh.find_cores()).iter().for_each(place),
            Geometry::Compound(compound) => {
                for (index, child) in (0..).zip(compound.children()) {
                    let frame = frame.compose(&child.pose.frame_from(DVec3::ZERO));
                    child.shape.visit_cores(&frame, &mut |core, _| visit(core, index));
                }
            }
            Geometry::HeightField(_) | Geometry::Plane(_) | Geometry::Ray { .. } => {}
            convex => convex.single_piece().iter().for_each(|piece| place(&core_of(piece))),
        }
    }
}

fn core_of(piece: &Piece<'_>) -> Core {
    let Convex::Hull(hull) = piece.convex else {
        return Core { center: piece.frame.translation, radius: piece.inner_radius() };
    };
    let depths = hull.planes().iter().map(|plane| -plane.distance(hull.center()));
    Core { center: piece.frame.point(hull.center()), radius: depths.fold(hull.inner_radius(), f32::min) }
}

impl Mesh {
    /// Tries the centre of mass, and the middle of the solid beneath some triangles. An open mesh has no inside.
    fn find_cores(&self) -> Box<[Core]> {
        if !self.is_solid() {
            return Box::default();
        }
        let live = self.live_triangles();
        let soundings = live.iter().step_by(live.len().div_ceil(SOUNDINGS)).filter_map(|&id| self.middle_beneath(id));
        let centers = std::iter::once(self.unit_mass().center).chain(soundings).filter(|&center| self.contains(center));
        let mut tried: Vec<_> = centers.map(|center| Core { center, radius: f32::INFINITY }).collect();
        for &id in &live {
            let piece = Piece::new(Convex::Triangle(self.triangle(id)), Frame::IDENTITY);
            tried.iter_mut().for_each(|core| core.radius = core.radius.min(surface_of(&piece, core.center).distance));
        }
        let least = LEAST_SHARE * tried.iter().map(|core| core.radius).fold(0.0, f32::max);
        let mut cores = Vec::<Core>::new();
        for core in tried.into_iter().filter(|core| core.radius > least) {
            if cores.iter().all(|kept| kept.center.distance(core.center) > kept.radius + core.radius) {
                cores.push(core);
            }
        }
        cores.into()
    }

    /// Halfway from a triangle to the surface behind it.
    fn middle_beneath(&self, id: u32) -> Option<Vec3> {
        let triangle = self.triangle(id);
        let start = triangle.vertices.into_iter().sum::<Vec3>() / 3.0;
        let (motion, mut nearest) = (triangle.normal * (-2.0 * self.bounds().half_extents().length()), None);
        self.cast(start, motion, Vec3::ZERO, 1.0, |other, limit| {
            let hit = hit_triangle(self.corners(other), start.as_dvec3(), motion.as_dvec3(), limit);
            hit.filter(|(_, normal)| normal.dot(motion) > 0.0).map_or(limit, |(fraction, _)| *nearest.insert(fraction))
        });
        nearest.map(|fraction| start + motion * (0.5 * fraction))
    }
}
