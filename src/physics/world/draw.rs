//! A world as lines and triangles, for a caller's own renderer.

use bitflags::bitflags;
use glam::DVec3;

use super::World;
use crate::collision::{Convex, Piece, Shape};
use crate::math::{Aabb, Frame, Pose};
use crate::physics::scene::Role;
use crate::{Error, Result};

const NORMAL_M: f32 = 0.15;
const BOUNDS_COLOR: u32 = 0x80_8080;
const CONTACT_COLOR: u32 = 0x00_304a;
const JOINT_COLOR: u32 = 0x20_a0c0;
const WHEEL_COLOR: u32 = 0x30_3030;

bitflags! {
    /// What to draw.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct DrawFlags: u32 {
        /// Shapes and wheels, as triangles.
        const SURFACES = 1;
        /// The same, as the lines around their faces.
        const EDGES = 2;
        /// Each body's box.
        const BOUNDS = 4;
        /// The normal at each point that bears load.
        const CONTACTS = 8;
        /// A line from each joined body to its frame, and between the frames.
        const JOINTS = 16;
    }
}

/// A line or a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn<'a> {
    /// Two, or three that go anticlockwise from outside.
    pub corners: &'a [DVec3],
    /// As 0xRRGGBB. A body's says whether it is static, awake, asleep, throttled or suspended, a sensor or a character.
    pub color: u32,
}

impl World {
    /// Draws what meets a region. It waits for a step that is under way, and `draw` may call the world.
    pub fn draw(&self, region: &Aabb, flags: DrawFlags, mut draw: impl FnMut(Drawn<'_>)) -> Result<()> {
        if !region.min.cmple(region.max).all() {
            return Err(Error::invalid("a box's lower corner must not be above its upper one, nor either be NaN"));
        }
        let (shapes, lines) = self.things_to_draw(region, flags)?;
        for (shape, pose, color) in shapes {
            let mut faces = |piece: Piece<'_>, flags: DrawFlags, color| {
                piece.visit_faces(&mut |face| {
                    let at = |corner: usize| pose.position + face[corner % face.len()].as_dvec3();
                    for corner in (2..face.len()).filter(|_| flags.contains(DrawFlags::SURFACES)) {
                        draw(Drawn { corners: &[at(0), at(corner - 1), at(corner)], color });
                    }
                    for corner in (0..face.len()).filter(|_| flags.contains(DrawFlags::EDGES)) {
                        draw(Drawn { corners: &[at(corner), at(corner + 1)], color });
                    }
                });
            };
            if flags.intersects(DrawFlags::SURFACES | DrawFlags::EDGES) {
                shape.visit_pieces(&pose, pose.position, &region.offset(-pose.position), |piece| {
                    faces(piece, flags, color)
                });
            }
            if flags.contains(DrawFlags::BOUNDS) {
                let bounds = shape.aabb_in(&pose.frame_from(pose.position));
                let frame = Frame { translation: bounds.center(), ..Frame::IDENTITY };
                faces(
                    Piece::new(Convex::Cuboid { half_extents: bounds.half_extents() }, frame),
                    DrawFlags::EDGES,
                    BOUNDS_COLOR,
                );
            }
        }
        let is_shown = |ends: &[DVec3; 2]| Aabb::of_points(ends.map(|end| end.as_vec3())).overlaps(region);
        lines
            .iter()
            .filter(|(ends, _)| is_shown(ends))
            .for_each(|(ends, color)| draw(Drawn { corners: ends, color: *color }));
        Ok(())
    }

    fn things_to_draw(&self, region: &Aabb, flags: DrawFlags) -> Result<(Vec<PlacedShape>, Vec<Line>)> {
        let (engine, scene) = self.settled()?;
        let (simulation, mut shapes, mut lines) = (&engine.simulation, Vec::new(), Vec::new());
        for collider in scene.colliders().filter(|collider| collider.aabb().overlaps(region)) {
            let color = match engine.activity(collider.id.index()).0 {
                _ if collider.sensor => 0x9f_e3e0,
                _ if collider.role == Role::Character => 0x2f_a866,
                "awake" => 0xf0_8a24,
                "asleep" => 0x4a_80c8,
                "throttled" => 0xd6_2d4c,
                "suspended" => 0x7a_52b0,
                _ => 0xd8_d2c6,
            };
            shapes.push((collider.shape.clone(), collider.pose, color));
            let wheels = simulation.fittings.wheel_shapes(collider.id.index(), &scene);
            shapes.extend(wheels.map(|(shape, pose)| (shape, pose, WHEEL_COLOR)));
        }
        for (point, normal) in engine.contact_points().take_while(|_| flags.contains(DrawFlags::CONTACTS)) {
            lines.push(([point, point - (normal * NORMAL_M).as_dvec3()], CONTACT_COLOR));
        }
        for outline in
            simulation.joints.outlines(&scene, &simulation.bodies).take_while(|_| flags.contains(DrawFlags::JOINTS))
        {
            lines.extend(outline.windows(2).map(|ends| ([ends[0], ends[1]], JOINT_COLOR)));
        }
        Ok((shapes, lines))
    }
}

/// Each with its colour.
type PlacedShape = (Shape, Pose, u32);
type Line = ([DVec3; 2], u32);
