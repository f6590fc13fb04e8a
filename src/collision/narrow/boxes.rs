//! A box against a box, by their fifteen separating axes.

use glam::{Mat3, Vec3};

use super::pair::{ALIGNED_COSINE, Pair};
use super::solid::BoxSolid;
use super::{AxisCache, Manifold};

/// Faces within this cosine (0.25 degrees) lie flat on one another.
const FLAT_COSINE: f32 = 0.99999;

pub(super) fn collide_boxes(a: &BoxSolid, b: &BoxSolid, margin: f32, cache: &mut AxisCache) -> Manifold {
    let pair = Pair::new(a, b, margin).trusting(f32::MAX);
    let placed = a.frame.relative(b.frame);
    let (spread, offset_in_b) = (placed.rotation.abs(), placed.local_vector(placed.translation));
    let past_a = placed.translation.abs() - a.half_extents - spread * b.half_extents;
    let past_b = offset_in_b.abs() - b.half_extents - spread.transpose() * a.half_extents;
    let (index_a, index_b) = (past_a.max_position(), past_b.max_position());
    let is_on_b = past_b[index_b] >= past_a[index_a] - pair.scale.tolerance();
    let (face, separation) = if is_on_b {
        (b.face_across(index_b, -offset_in_b[index_b]), past_b[index_b])
    } else {
        (a.face_across(index_a, placed.translation[index_a]), past_a[index_a])
    };
    let normal = if is_on_b { -face.plane.normal } else { face.plane.normal };
    if separation > margin {
        return Manifold::apart(normal, separation).on_face(is_on_b);
    }
    // Boxes that barely overlap, or lie flat on one another, have no edges that could do better than a proven face.
    let facing = if is_on_b { spread.col(index_b) } else { spread.row(index_a) }.max_element();
    let is_simple = separation > -2.0 * pair.scale.tolerance() || facing > FLAT_COSINE;
    let tried = is_simple.then(|| pair.clipped_to(&face, is_on_b, separation));
    if let Some(Some(manifold)) = tried {
        return manifold;
    }

    let edges = best_edges(&placed.rotation, placed.translation, a.half_extents, b.half_extents);
    let across = a.frame.rotation * edges.axis;
    if edges.separation > margin {
        return Manifold::apart(across, edges.separation);
    } else if edges.separation <= separation + pair.scale.tolerance() {
        let on_face = tried.unwrap_or_else(|| pair.clipped_to(&face, is_on_b, separation));
        return on_face.unwrap_or_else(|| pair.collide_from(normal, separation, cache));
    }
    let (edge_of_a, edge_of_b) = (a.edge_toward(edges.of_a, across), b.edge_toward(edges.of_b, -across));
    let (along_a, along_b) = edge_of_a.nearest_to(&edge_of_b);
    if across.dot(normal) > ALIGNED_COSINE
        && let Some(manifold) = pair.clipped_to(&face, is_on_b, edges.separation)
    {
        manifold
    } else if along_a.abs() < edge_of_a.half_height && along_b.abs() < edge_of_b.half_height {
        Manifold::single(across, edge_of_a.center + edge_of_a.axis * along_a, edges.separation, margin)
    } else {
        pair.collide_from(across, edges.separation, cache)
    }
}

/// The edge directions whose cross product parts the boxes best.
struct Edges {
    of_a: usize,
    of_b: usize,
    /// In the first box's frame.
    axis: Vec3,
    separation: f32,
}

#[inline]
fn best_edges(rotation: &Mat3, offset: Vec3, half_a: Vec3, half_b: Vec3) -> Edges {
    use glam::Vec3Swizzles;
    let (spread, mut best) = (rotation.abs(), (f32::MIN, 0, 0));
    for of_b in 0..3 {
        // Each component is for one axis of the first box.
        let (edge, next, last) = (rotation.col(of_b), (of_b + 1) % 3, (of_b + 2) % 3);
        let reach_a = half_a.yzx() * edge.zxy().abs() + half_a.zxy() * edge.yzx().abs();
        let reach_b = spread.col(last) * half_b[next] + spread.col(next) * half_b[last];
        let squared = edge.yzx() * edge.yzx() + edge.zxy() * edge.zxy();
        let room = (edge.cross(offset).abs() - reach_a - reach_b) / squared.map(f32::sqrt);
        let room = Vec3::select(squared.cmpgt(Vec3::splat(1.0e-5)), room, Vec3::MIN);
        let of_a = room.max_position();
        best = if room[of_a] > best.0 { (room[of_a], of_a, of_b) } else { best };
    }
    let (separation, of_a, of_b) = best;
    let axis = Vec3::AXES[of_a].cross(rotation.col(of_b)).normalize_or(Vec3::Z);
    Edges { of_a, of_b, axis: axis * 1.0f32.copysign(axis.dot(offset)), separation }
}
