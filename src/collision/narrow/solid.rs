//! What the general routines ask of each kind of piece. Everything here is in the pair's common frame.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::point::{surface_of_cuboid, surface_of_cylinder};
use super::polygon::{MAX_FEATURE_CORNERS, Polygon};
use super::ridge::{Ridge, Rim};
use crate::collision::triangle::nearest_on_segment;
use crate::collision::{Hull, Plane, Triangle};
use crate::math::Frame;

/// A cap that tilts by less than this sine keeps its points where they are on the rim, so that it stands still.
const LEVEL_CAP_SINE: f32 = 0.003;

/// A contact whose normal was within this sine of square to a cylinder is taken to be still on its side.
const LEVEL_SIDE_SINE: f32 = 0.04;
/// A cap with a greater radius than this is outlined by sixteen points in place of eight.
const WIDE_CAP_M: f32 = 0.6;
const SIXTEENTH_TURN: Vec2 = Vec2::new(0.923_879_5, 0.382_683_43);

/// A flat face.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub plane: Plane,
    pub index: usize,
}

/// The straight round part of a capsule or a cylinder.
#[derive(Clone, Copy)]
pub(super) struct Shaft {
    pub center: Vec3,
    pub axis: Vec3,
    pub half_height: f32,
    pub radius: f32,
}

/// A convex core with a skin of some radius around it.
pub(super) trait Solid {
    /// A point of the core that lies furthest along `direction`.
    fn support(&self, direction: Vec3) -> Vec3;

    /// How far the core reaches along a unit direction.
    #[inline(always)]
    fn reach(&self, direction: Vec3) -> f32 {
        self.support(direction).dot(direction)
    }

    /// The thickness of the skin.
    #[inline(always)]
    fn radius(&self) -> f32 {
        0.0
    }

    fn center(&self) -> Vec3;

    /// Half the thinnest width, skin included.
    fn size(&self) -> f32;

    /// The length by which tolerances are set: its size, or for a plate or a rod a tenth of half its length.
    #[inline(always)]
    fn bulk(&self) -> f32 {
        self.size().max(0.1 * self.half_length())
    }

    /// About half the longest width.
    fn half_length(&self) -> f32;

    /// A unit direction in which a point lies beyond the surface, or nearest to it from within.
    fn axis_toward(&self, point: Vec3) -> Vec3;

    /// The flat face that looks most nearly along `direction`.
    fn face(&self, direction: Vec3) -> Option<Face>;

    /// Outlines the face or line of the core that lies furthest along a unit direction, and gives the cosine of how far
    /// that is from lying square across the direction.
    fn feature(&self, direction: Vec3, polygon: &mut Polygon) -> f32;

    /// The edge, rim or shaft that most nearly lies furthest along a unit direction.
    fn ridge(&self, direction: Vec3) -> Ridge;

    /// Keeps what lies over one of this solid's faces.
    fn clip(&self, face: &Face, polygon: &mut Polygon);

    #[inline(always)]
    fn shaft(&self) -> Option<Shaft> {
        None
    }
}

/// A capsule, or with no height a sphere.
pub(super) struct Rod(pub Shaft);

impl Rod {
    #[inline(always)]
    pub fn new(frame: &Frame, radius: f32, half_height: f32) -> Self {
        Self(Shaft { center: frame.translation, axis: frame.rotation.z_axis, half_height, radius })
    }
}

impl Shaft {
    /// A bare edge.
    #[inline(always)]
    fn between(from: Vec3, to: Vec3) -> Self {
        let length = from.distance(to);
        Self { center: from.midpoint(to), axis: (to - from) * length.recip(), half_height: 0.5 * length, radius: 0.0 }
    }

    #[inline(always)]
    pub fn ends(&self) -> [Vec3; 2] {
        [self.center - self.axis * self.half_height, self.center + self.axis * self.half_height]
    }

    /// The nearest points of two axes, each as a distance from its centre.
    #[inline(always)]
    pub fn nearest_to(&self, other: &Self) -> (f32, f32) {
        let (between, cosine) = (other.center - self.center, self.axis.dot(other.axis));
        let (ours, theirs) = (between.dot(self.axis), between.dot(other.axis));
        let across = self.axis.cross(other.axis);
        let free = between.cross(other.axis).dot(across) / across.length_squared().max(1.0e-12);
        let on_other =
            (within(free, self.half_height) * cosine - theirs).min(other.half_height).max(-other.half_height);
        (within(ours + on_other * cosine, self.half_height), on_other)
    }
}

#[inline(always)]
pub(super) fn within(value: f32, limit: f32) -> f32 {
    let capped = if value < limit { value } else { limit };
    if capped > -limit { capped } else { -limit }
}

impl Solid for Rod {
    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        self.0.center + self.0.axis * self.0.half_height.copysign(self.0.axis.dot(direction))
    }

    #[inline(always)]
    fn radius(&self) -> f32 {
        self.0.radius
    }

    #[inline(always)]
    fn center(&self) -> Vec3 {
        self.0.center
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        self.0.radius
    }

    #[inline(always)]
    fn half_length(&self) -> f32 {
        self.0.half_height
    }

    #[inline]
    fn axis_toward(&self, point: Vec3) -> Vec3 {
        let [start, end] = self.0.ends();
        let away = point - nearest_on_segment(start, end - start, point);
        away.try_normalize().unwrap_or_else(|| self.0.axis.any_orthonormal_vector())
    }

    #[inline(always)]
    fn face(&self, _: Vec3) -> Option<Face> {
        None
    }

    #[inline(always)]
    fn feature(&self, _: Vec3, polygon: &mut Polygon) -> f32 {
        if self.0.half_height > 0.0 {
            polygon.set(self.0.ends())
        } else {
            polygon.set([self.0.center])
        }
        // However level it lies, a capsule that overhangs an edge has a normal of its own there.
        0.0
    }

    #[inline(always)]
    fn ridge(&self, _: Vec3) -> Ridge {
        Ridge::Straight(self.0)
    }

    fn clip(&self, _: &Face, _: &mut Polygon) {
        unreachable!("a capsule has no face to clip to");
    }

    #[inline(always)]
    fn shaft(&self) -> Option<Shaft> {
        Some(self.0)
    }
}

/// A box.
pub(super) struct Block<'a> {
    pub frame: &'a Frame,
    pub half_extents: Vec3,
}

impl Block<'_> {
    /// The axes and half extents in cyclic order, starting from `first`.
    #[inline(always)]
    pub fn axes_from(&self, first: usize) -> [(Vec3, f32); 3] {
        let (axes, half) = (&self.frame.rotation, self.half_extents);
        let all = [(axes.x_axis, half.x), (axes.y_axis, half.y), (axes.z_axis, half.z)];
        [all[first % 3], all[(first + 1) % 3], all[(first + 2) % 3]]
    }

    /// Of the four edges along an axis, the furthest in `direction`.
    #[inline(always)]
    pub fn edge_toward(&self, index: usize, direction: Vec3) -> Shaft {
        let [(axis, half_height), right, up] = self.axes_from(index);
        let [right, up] = [right, up].map(|(axis, half)| axis * half.copysign(axis.dot(direction)));
        Shaft { center: self.frame.translation + right + up, axis, half_height, radius: 0.0 }
    }

    /// The face across an axis, on the side that has the sign of `side`.
    #[inline(always)]
    pub fn face_across(&self, index: usize, side: f32) -> Face {
        let [(axis, half), ..] = self.axes_from(index);
        let normal = axis * 1.0f32.copysign(side);
        Face { plane: Plane { normal, offset: normal.dot(self.frame.translation) + half }, index }
    }
}

impl Solid for Block<'_> {
    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        self.frame.point(self.half_extents.copysign(self.frame.local_vector(direction)))
    }

    #[inline(always)]
    fn reach(&self, direction: Vec3) -> f32 {
        self.frame.translation.dot(direction) + self.half_extents.dot(self.frame.local_vector(direction).abs())
    }

    #[inline(always)]
    fn center(&self) -> Vec3 {
        self.frame.translation
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        self.half_extents.min_element()
    }

    #[inline(always)]
    fn half_length(&self) -> f32 {
        self.half_extents.max_element()
    }

    #[inline]
    fn axis_toward(&self, point: Vec3) -> Vec3 {
        self.frame.rotation * surface_of_cuboid(self.half_extents, self.frame.local_point(point)).normal
    }

    #[inline(always)]
    fn face(&self, direction: Vec3) -> Option<Face> {
        let local = self.frame.local_vector(direction);
        let index = local.abs().max_position();
        Some(self.face_across(index, local[index]))
    }

    #[inline(always)]
    fn feature(&self, direction: Vec3, polygon: &mut Polygon) -> f32 {
        let local = self.frame.local_vector(direction);
        let index = local.abs().max_position();
        let [(axis, half), right, up] = self.axes_from(index);
        let middle = self.frame.translation + axis * half.copysign(local[index]);
        let (right, up) = (right.0 * right.1, up.0 * up.1);
        polygon.set([middle + right + up, middle - right + up, middle - right - up, middle + right - up]);
        local[index].abs()
    }

    #[inline(always)]
    fn ridge(&self, direction: Vec3) -> Ridge {
        Ridge::Straight(self.edge_toward(self.frame.local_vector(direction).abs().min_position(), direction))
    }

    #[inline(always)]
    fn clip(&self, face: &Face, polygon: &mut Polygon) {
        let [_, right, up] = self.axes_from(face.index);
        for (axis, half) in [right, up] {
            // A hair's breadth spares boxes that are stacked exactly from being cut by rounding.
            let (middle, half) = (axis.dot(self.frame.translation), half + (1.0e-4 * half).min(1.0e-4));
            polygon.clip(axis, half + middle);
            polygon.clip(-axis, half - middle);
        }
    }
}

/// A cylinder.
pub(super) struct Drum<'a> {
    pub frame: &'a Frame,
    pub radius: f32,
    pub half_height: f32,
}

impl Drum<'_> {
    /// Eight points around a cap, the first of them toward the unit vector `start`.
    #[inline(always)]
    fn rim(&self, start: Vec2, height: f32) -> [Vec3; 8] {
        let middle = self.frame.translation + self.frame.rotation.z_axis * height;
        let [a, b] = [start, start.perp()].map(|spoke| self.frame.rotation * (spoke * self.radius).extend(0.0));
        let (ab, ba) = ((a + b) * FRAC_1_SQRT_2, (b - a) * FRAC_1_SQRT_2);
        [middle + a, middle + ab, middle + b, middle + ba, middle - a, middle - ab, middle - b, middle - ba]
    }
}

impl Solid for Drum<'_> {
    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        let local = self.frame.local_vector(direction);
        let spoke = local.xy() * (self.radius / (local.xy().length_squared() + 1.0e-30).sqrt());
        self.frame.point(spoke.extend(self.half_height.copysign(local.z)))
    }

    #[inline(always)]
    fn reach(&self, direction: Vec3) -> f32 {
        let local = self.frame.local_vector(direction);
        self.frame.translation.dot(direction) + local.xy().length() * self.radius + local.z.abs() * self.half_height
    }

    #[inline(always)]
    fn center(&self) -> Vec3 {
        self.frame.translation
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        self.radius.min(self.half_height)
    }

    #[inline(always)]
    fn half_length(&self) -> f32 {
        self.radius.max(self.half_height)
    }

    #[inline]
    fn axis_toward(&self, point: Vec3) -> Vec3 {
        self.frame.rotation * surface_of_cylinder(self.radius, self.half_height, self.frame.local_point(point)).normal
    }

    #[inline(always)]
    fn face(&self, direction: Vec3) -> Option<Face> {
        let axis = self.frame.rotation.z_axis;
        let normal = axis * 1.0f32.copysign(axis.dot(direction));
        Some(Face { plane: Plane { normal, offset: normal.dot(self.frame.translation) + self.half_height }, index: 0 })
    }

    #[inline]
    fn feature(&self, direction: Vec3, polygon: &mut Polygon) -> f32 {
        let local = self.frame.local_vector(direction);
        let sine = local.xy().length();
        let spoke = if sine > LEVEL_CAP_SINE { local.xy() / sine } else { Vec2::X };
        if sine >= FRAC_1_SQRT_2 {
            let middle = self.frame.point((spoke * self.radius).extend(0.0));
            let half = self.frame.rotation.z_axis * self.half_height;
            polygon.set([middle - half, middle + half]);
            return 0.0;
        }
        let height = self.half_height.copysign(local.z);
        let corners = self.rim(spoke, height);
        if self.radius <= WIDE_CAP_M {
            polygon.set(corners);
        } else {
            let between = self.rim(spoke.rotate(SIXTEENTH_TURN), height);
            polygon.set::<16>(std::array::from_fn(|index| [&corners, &between][index % 2][index / 2]));
        }
        local.z.abs()
    }

    #[inline(always)]
    fn ridge(&self, direction: Vec3) -> Ridge {
        let side = Rod::new(self.frame, self.radius, self.half_height).0;
        let along = side.axis.dot(direction);
        if along.abs() < LEVEL_SIDE_SINE {
            return Ridge::Side(side);
        }
        let (center, spoke) =
            (side.center + side.axis * self.half_height.copysign(along), direction - side.axis * along);
        Ridge::Rim(Rim {
            center,
            axis: side.axis,
            spoke: spoke.normalize_or(self.frame.rotation.x_axis),
            radius: self.radius,
        })
    }

    #[inline]
    fn clip(&self, face: &Face, polygon: &mut Polygon) {
        polygon.clip_to_disc(self.frame.translation, face.plane.normal, self.radius, &self.rim(Vec2::X, 0.0));
    }

    #[inline(always)]
    fn shaft(&self) -> Option<Shaft> {
        Some(Rod::new(self.frame, self.radius, self.half_height).0)
    }
}

/// A hull.
pub(super) struct Polyhedron<'a> {
    pub frame: &'a Frame,
    pub hull: &'a Hull,
}

impl Solid for Polyhedron<'_> {
    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        self.frame.point(self.hull.support(self.frame.local_vector(direction)))
    }

    #[inline(always)]
    fn reach(&self, direction: Vec3) -> f32 {
        self.frame.translation.dot(direction) + self.hull.reach(self.frame.local_vector(direction))
    }

    #[inline(always)]
    fn center(&self) -> Vec3 {
        self.frame.point(self.hull.center())
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        self.hull.inner_radius()
    }

    #[inline(always)]
    fn half_length(&self) -> f32 {
        self.hull.bounds().half_extents().max_element()
    }

    #[inline]
    fn axis_toward(&self, point: Vec3) -> Vec3 {
        self.frame.rotation * self.hull.planes()[self.hull.face_toward(self.frame.local_point(point)).0].normal
    }

    #[inline]
    fn face(&self, direction: Vec3) -> Option<Face> {
        let local = self.frame.local_vector(direction);
        let index = self.hull.face_at(self.hull.support_index(local), local);
        Some(Face { plane: self.hull.planes()[index].transformed(self.frame), index })
    }

    #[inline]
    fn feature(&self, direction: Vec3, polygon: &mut Polygon) -> f32 {
        let local = self.frame.local_vector(direction);
        let furthest = self.hull.support_index(local);
        let face = self.hull.face_at(furthest, local);
        let corners = self.hull.face(face);
        let stride = corners.len().div_ceil(MAX_FEATURE_CORNERS);
        polygon.set([]);
        for (index, &corner) in corners.iter().enumerate() {
            if stride == 1 || index % stride == 0 || usize::from(corner) == furthest {
                polygon.push(self.frame.point(self.hull.vertices()[usize::from(corner)]));
            }
        }
        self.hull.planes()[face].normal.dot(local)
    }

    #[inline]
    fn ridge(&self, direction: Vec3) -> Ridge {
        let local = self.frame.local_vector(direction);
        let [from, to] = self.hull.levelest_edge(self.hull.support_index(local), local);
        Ridge::Straight(Shaft::between(self.frame.point(from), self.frame.point(to)))
    }

    #[inline]
    fn clip(&self, face: &Face, polygon: &mut Polygon) {
        let corners = self.hull.face(face.index);
        let place = |corner: u8| self.frame.point(self.hull.vertices()[usize::from(corner)]);
        let mut from = place(corners[corners.len() - 1]);
        for &corner in corners {
            let to = place(corner);
            let outward = (to - from).cross(face.plane.normal);
            polygon.clip(outward, outward.dot(to));
            from = to;
        }
    }
}

/// A triangle with no thought for its neighbours.
impl Solid for Triangle {
    #[inline(always)]
    fn support(&self, direction: Vec3) -> Vec3 {
        Triangle::support(self, direction)
    }

    #[inline(always)]
    fn center(&self) -> Vec3 {
        (self.vertices[0] + self.vertices[1] + self.vertices[2]) * (1.0 / 3.0)
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        0.0
    }

    #[inline(always)]
    fn half_length(&self) -> f32 {
        0.0
    }

    #[inline]
    fn axis_toward(&self, point: Vec3) -> Vec3 {
        self.normal * 1.0f32.copysign(self.normal.dot(point - self.vertices[0]))
    }

    #[inline(always)]
    fn face(&self, direction: Vec3) -> Option<Face> {
        let normal = self.normal * 1.0f32.copysign(self.normal.dot(direction));
        Some(Face { plane: Plane::through(self.vertices[0], normal), index: 0 })
    }

    #[inline(always)]
    fn feature(&self, direction: Vec3, polygon: &mut Polygon) -> f32 {
        polygon.set(self.vertices);
        self.normal.dot(direction).abs()
    }

    #[inline]
    fn ridge(&self, direction: Vec3) -> Ridge {
        let hindmost = Vec3::from(self.vertices.map(|vertex| vertex.dot(direction))).min_position();
        Ridge::Straight(Shaft::between(self.vertices[(hindmost + 1) % 3], self.vertices[(hindmost + 2) % 3]))
    }

    #[inline(always)]
    fn clip(&self, _: &Face, polygon: &mut Polygon) {
        for edge in 0..3 {
            let outward = self.edge(edge).cross(self.normal);
            polygon.clip(outward, outward.dot(self.vertices[edge]));
        }
    }
}

/// Evaluates `$body` with `$solid` bound to a piece as its own kind of [`Solid`], or `$otherwise` for a plane.
macro_rules! with_solid {
    ($piece:expr, |$solid:ident| $body:expr, |$plane:pat_param| $otherwise:expr) => {{
        use $crate::collision::Convex;
        use $crate::collision::narrow::solid::{Block, Drum, Polyhedron, Rod};
        let frame = &$piece.frame;
        match $piece.convex {
            Convex::Sphere { radius } => {
                let $solid = &Rod::new(frame, radius, 0.0);
                $body
            }
            Convex::Capsule { radius, half_height } => {
                let $solid = &Rod::new(frame, radius, half_height);
                $body
            }
            Convex::Cuboid { half_extents } => {
                let $solid = &Block { frame, half_extents };
                $body
            }
            Convex::Cylinder { radius, half_height } => {
                let $solid = &Drum { frame, radius, half_height };
                $body
            }
            Convex::Hull(hull) => {
                let $solid = &Polyhedron { frame, hull };
                $body
            }
            Convex::Triangle(ref triangle) => {
                let $solid = &triangle.transformed(frame);
                $body
            }
            Convex::Plane(plane) => {
                let $plane = plane.transformed(frame);
                $otherwise
            }
        }
    }};
}

pub(super) use with_solid;
