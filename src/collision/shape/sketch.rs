//! A closed surface of fewer triangles, on which the smallest parts of a compound are drawn roughly.
//!
//! Such a part keeps its volume, its centre and the proportions of its inertia.

use glam::{DVec3, Mat3, Vec3};

use super::{Geometry, Shape};
use crate::math::{Frame, diagonalize};

/// A rough part is a cube with a pyramid on each face, stretched along the part's principal axes.
const ROUGH_FACETS: usize = 24;

/// Which parts are rough, and how many triangles that leaves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sketch {
    largest_rough_m3: f32,
    pub facet_count: usize,
}

impl Sketch {
    /// With as few rough parts as leave no more triangles than `wanted`, or else with all that can be. Parts of one
    /// volume are treated alike, so that what is symmetric stays so.
    pub fn of(shape: &Shape, wanted: usize) -> Self {
        let mut sketch = Self { largest_rough_m3: 0.0, facet_count: shape.facet_count() };
        if sketch.facet_count > wanted {
            let mut parts = Vec::new();
            shape.visit_parts(&Frame::IDENTITY, &mut |part, _| parts.push((part.volume(), part.facets_saved())));
            parts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for (volume, saved) in parts {
                if sketch.facet_count > wanted || volume == sketch.largest_rough_m3 {
                    sketch = Self { largest_rough_m3: volume, facet_count: sketch.facet_count - saved };
                }
            }
        }
        sketch
    }

    /// Visits the triangles, of the shape that it was made of.
    pub fn visit_facets(&self, shape: &Shape, visit: &mut impl FnMut([Vec3; 3])) {
        shape.visit_parts(&Frame::IDENTITY, &mut |part, frame| {
            if part.volume() <= self.largest_rough_m3 && part.facets_saved() > 0 {
                part.visit_rough_surface(frame, visit);
            } else {
                part.visit_closed_surface(frame, visit);
            }
        });
    }
}

impl Shape {
    /// Visits the shapes in it that are not compounds.
    pub(super) fn visit_parts(&self, frame: &Frame, visit: &mut impl FnMut(&Shape, &Frame)) {
        match self.geometry() {
            Geometry::Compound(_) => self.children().iter().for_each(|child| {
                child.shape.visit_parts(&frame.compose(&child.pose.frame_from(DVec3::ZERO)), visit);
            }),
            _ => visit(self, frame),
        }
    }

    /// A mesh may be hollow, so it is never rough.
    fn facets_saved(&self) -> usize {
        if matches!(self.geometry(), Geometry::Mesh(_)) { 0 } else { self.facet_count().saturating_sub(ROUGH_FACETS) }
    }

    fn visit_rough_surface(&self, frame: &Frame, visit: &mut impl FnMut([Vec3; 3])) {
        let solid = self.mass_properties(1.0);
        let (moments, axes) = diagonalize(solid.inertia / solid.mass);
        // Rounding may leave nothing of a thin plate's spread across itself.
        let spreads = (0.5 * moments.element_sum() - moments).max(Vec3::splat(f32::EPSILON * moments.max_element()));
        let sides = (spreads / spreads.max_element()).map(f32::sqrt);
        // With a cube of side 2, and tips as far out as its corners, the volume is 8 √3.
        let tip = 3.0_f32.sqrt();
        let sides = sides * libm::cbrtf(solid.mass / (8.0 * tip * sides.element_product()));
        let stretch = Mat3::from_quat(axes) * Mat3::from_diagonal(sides);
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [z, x, y] = [0, 1, 2].map(|next| stretch.col((axis + next) % 3));
            let (z, x) = (z * sign, x * sign);
            for edge in [-x - y, x - y, x + y, y - x, -x - y].windows(2) {
                visit([z * tip, z + edge[0], z + edge[1]].map(|corner| frame.point(solid.center + corner)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::math::Pose;

    #[test]
    fn a_sketch_keeps_the_volume_and_the_centre_and_spares_the_largest_parts() -> crate::Result<()> {
        let parts = [
            Shape::cylinder(1.0, 1.0e-3)?,
            Shape::sphere(0.5)?,
            Shape::sphere(0.5)?,
            Shape::cuboid(Vec3::splat(0.5))?,
            Shape::capsule(0.5, 3.0)?,
        ];
        let place = |(part, x): (Shape, u8)| (part, Pose::at(x.into(), 1.0, 0.0).turned(Quat::from_rotation_y(0.4)));
        let shape = Shape::compound(&parts.into_iter().zip(0..).map(place).collect::<Vec<_>>())?;
        let solid = shape.mass_properties(1.0);
        for (wanted, expected) in [(908, 908), (907, 836), (835, 372), (371, 108), (0, 108)] {
            let (sketch, mut count, mut volume, mut moment) = (Sketch::of(&shape, wanted), 0, 0.0, Vec3::ZERO);
            sketch.visit_facets(&shape, &mut |[a, b, c]| {
                let cone = a.dot(b.cross(c)) / 6.0;
                (count, volume, moment) = (count + 1, volume + cone, moment + (a + b + c) * (cone / 4.0));
            });
            assert_eq!((sketch.facet_count, count), (expected, expected));
            assert!((volume / solid.mass - 1.0).abs() < 1.0e-4 && (moment / volume).distance(solid.center) < 1.0e-3);
        }
        Ok(())
    }
}
