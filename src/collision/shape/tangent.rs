//! Ground that is smooth under a piece is as good as one plane, which is far cheaper than its triangles.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::HeightField;
use super::height_field::Face;
use crate::collision::{Convex, Piece, Plane};
use crate::math::{Aabb, Frame};

/// Ground that keeps this close to a plane is that plane.
const FLAT_M: f32 = 1.0e-4;
/// A moving ball feels only the face that it is on, if the ground about it tilts less than this from that face, and
/// leaves it by less than this along the ball's way.
const GENTLE_TILT: f32 = 0.03;
const GENTLE_RISE_M: f32 = 0.005;
/// A wider piece is seldom over smooth ground.
const MOST_SAMPLES: usize = 100;

/// What a piece will find on the ground.
pub(super) enum Finding {
    Nothing,
    /// The plane of the triangle under it, with that triangle's number.
    Plane(Piece<'static>),
    Triangles,
}

/// A piece on its way, and how near to it a surface is of interest.
pub(super) struct Passage<'a> {
    pub piece: &'a Piece<'a>,
    pub motion: Vec3,
    pub margin: f32,
}

impl Passage<'_> {
    /// The field lies at `frame`, whose translation is `offset` in full. `region` holds the passage, in that frame.
    #[inline]
    pub fn over(&self, field: &HeightField, frame: &Frame, offset: DVec3, region: &Aabb) -> Finding {
        let Self { piece, motion, margin } = *self;
        let (low, high) = (region.min.xy() / field.cell_size(), region.max.xy() / field.cell_size());
        let last = Vec2::new((field.columns() - 1) as f32, (field.rows() - 1) as f32);
        if !(low.cmpge(Vec2::ZERO) & high.cmplt(last)).all() {
            return Finding::Triangles;
        }
        let cells @ [[left, bottom], [right, top]] =
            [low, high].map(|cell| [cell.x as u32 as usize, cell.y as u32 as usize]);
        if field.is_beneath(cells, region.min.z) {
            return Finding::Nothing;
        } else if (right + 2 - left) * (top + 2 - bottom) > MOST_SAMPLES {
            return Finding::Triangles;
        }
        let center = frame.local_point(piece.frame.translation).xy();
        let mut face = field.face_at(center.clamp(region.min.xy(), region.max.xy()));
        let radius = if let Convex::Sphere { radius } = piece.convex { Some(radius) } else { None };
        if let Some(radius) = radius {
            face = field.face_at(center - face.normal.xy() * radius);
        }
        let ((x, y), (above, below)) = (face.cell, strays_from(&face, field, cells));
        let frame = field.cell_frame(x, y, &frame.rotation, offset);
        let up = frame.rotation * face.normal;
        let lowest = radius.map_or_else(|| piece.support(-up), |radius| piece.frame.translation - up * radius);
        if up.dot(lowest - frame.translation) + up.dot(motion).min(0.0) > above + margin {
            return Finding::Nothing;
        }
        let (stray, travel) = (above.max(below), motion.length());
        let tilt = stray / field.cell_size().min_element();
        // A ball that is coming to rest in a valley needs both of its sides.
        let rolls_gently = radius.is_some() && travel > margin && tilt < GENTLE_TILT && tilt * travel < GENTLE_RISE_M;
        if stray >= FLAT_M && !rolls_gently {
            return Finding::Triangles;
        }
        let convex = Convex::Plane(Plane { normal: face.normal, offset: 0.0 });
        Finding::Plane(Piece { convex, frame, id: field.triangle_id(x, y, face.half), child: 0 })
    }
}

/// How far the samples around some cells lie above the plane of a face, and how far below it.
#[inline]
fn strays_from(face: &Face, field: &HeightField, [[left, bottom], [right, top]]: [[usize; 2]; 2]) -> (f32, f32) {
    let first = Vec2::new((left as i32 - face.cell.0 as i32) as f32, (bottom as i32 - face.cell.1 as i32) as f32);
    let (mut highest, mut lowest, mut row_level) = (0.0, 0.0, face.rise.dot(first));
    for y in bottom..top + 2 {
        let mut level = row_level;
        for height in &field.heights()[y * field.columns()..][left..right + 2] {
            let stray = (height - face.base) - level;
            highest = if stray > highest { stray } else { highest };
            lowest = if stray < lowest { stray } else { lowest };
            level += face.rise.x;
        }
        row_level += face.rise.y;
    }
    (highest, -lowest)
}
