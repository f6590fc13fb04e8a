//! Passing over triangles that a moving piece cannot reach, before the work of making pieces of them.

use std::ops::ControlFlow;

use glam::Vec3;

use super::tangent::Passage;
use crate::collision::effort::{SIFTED_VERTICES_PER_STEP, add_steps};
use crate::collision::{Convex, Hull};
use crate::math::Frame;
use crate::math::simd::{Kernel, LANES, Lanes, Row, WideMat3, WideVec3, dispatch, set_lanes};

/// A piece, its path and its margin, in the frame of the triangles that it is tested against.
pub(super) struct Probe<'a> {
    /// Where the piece is halfway along its path.
    frame: Frame,
    /// The box in that frame that holds the piece's core, unless that is a hull.
    half_extents: Vec3,
    hull: Option<&'a Hull>,
    half_motion: Vec3,
    /// How far beyond the core a triangle is still of interest.
    reach: f32,
    /// The piece's centre at the start of its path.
    center: Vec3,
}

impl<'a> Probe<'a> {
    /// A probe as seen from `frame`, if the piece is a solid with bounds.
    #[inline]
    pub fn new(&Passage { piece, motion, margin }: &Passage<'a>, frame: &Frame) -> Option<Self> {
        let (half_extents, radius, hull) = match piece.convex {
            Convex::Sphere { radius } => (Vec3::ZERO, radius, None),
            Convex::Capsule { radius, half_height } => (Vec3::Z * half_height, radius, None),
            Convex::Cuboid { half_extents } => (half_extents, 0.0, None),
            Convex::Cylinder { radius, half_height } => (Vec3::new(radius, radius, half_height), 0.0, None),
            Convex::Hull(hull) => (Vec3::ZERO, 0.0, Some(hull)),
            Convex::Triangle(_) | Convex::Plane(_) => return None,
        };
        let (mut frame, half_motion) = (frame.relative(&piece.frame), frame.local_vector(0.5 * motion));
        let center = hull.map_or(frame.translation, |hull| frame.point(hull.center()));
        let rounding = 8.0 * f32::EPSILON * frame.translation.abs().element_sum();
        frame.translation += half_motion;
        Some(Self { frame, half_extents, hull, half_motion, reach: radius + margin + rounding, center })
    }

    /// The mask of the triangles that the piece stays clear of, along their normals, their edges or its own axes.
    #[inline(always)]
    fn clears<F: Lanes>(&self, [a, b, c]: [WideVec3<F>; 3], is_backed: bool) -> F {
        let (zero, reach) = (F::zero(), F::splat(self.reach));
        let normal = (b - a).cross(c - a);
        let normal = normal * (F::splat(1.0) / normal.dot(normal).sqrt());
        let is_in_front = zero.le(normal.dot(WideVec3::splat(self.center) - a));
        let toward = normal * is_in_front.select(F::splat(1.0), F::splat(-1.0));
        let height = self.clearance(a, toward).max(zero);
        let mut is_clear = reach.lt(height);
        // At that height over the plane, a ball of the probe's reach cuts it in a circle no wider than this.
        let spread_squared = reach * reach - height * height;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let outward = (to - from).cross(normal);
            let room = self.clearance(from, outward).max(zero);
            is_clear = is_clear | (spread_squared * outward.dot(outward)).lt(room * room);
        }
        if let Some(hull) = self.hull {
            is_clear = is_clear | self.clears_along_faces(hull, [a, b, c]);
        } else if self.half_extents != Vec3::ZERO {
            is_clear = is_clear | self.clears_along_own_axes([a, b, c]);
        }

        // What lies behind a backed triangle is solid.
        if is_backed { is_clear & is_in_front } else { is_clear }
    }

    #[inline(always)]
    fn clears_along_own_axes<F: Lanes>(&self, [a, b, c]: [WideVec3<F>; 3]) -> F {
        let middle = WideVec3::splat(self.frame.translation);
        let (a, b, c) = (self.in_own_axes(a - middle), self.in_own_axes(b - middle), self.in_own_axes(c - middle));
        let extents = self.half_extents + self.frame.local_vector(self.half_motion).abs() + self.reach;
        let (below, above) = (WideVec3::splat(-extents) - a.max(b).max(c), a.min(b).min(c) - WideVec3::splat(extents));
        let room = below.max(above);
        F::zero().lt(room.x.max(room.y).max(room.z))
    }

    #[inline(always)]
    fn clears_along_faces<F: Lanes>(&self, hull: &Hull, [a, b, c]: [WideVec3<F>; 3]) -> F {
        let (middle, half_motion) =
            (WideVec3::splat(self.frame.translation), self.frame.local_vector(self.half_motion));
        let (a, b, c) = (self.in_own_axes(a - middle), self.in_own_axes(b - middle), self.in_own_axes(c - middle));
        let mut room = F::zero();
        for plane in hull.planes() {
            let (normal, level) = (WideVec3::splat(plane.normal), plane.offset + plane.normal.dot(half_motion).abs());
            room = room.max(normal.dot(a).min(normal.dot(b)).min(normal.dot(c)) - F::splat(level));
        }
        F::splat(self.reach).lt(room)
    }

    #[inline(always)]
    fn in_own_axes<F: Lanes>(&self, vector: WideVec3<F>) -> WideVec3<F> {
        let axes = &self.frame.rotation;
        WideMat3([WideVec3::splat(axes.x_axis), WideVec3::splat(axes.y_axis), WideVec3::splat(axes.z_axis)])
            .transposed_times(vector)
    }

    /// How far the core stays in front of each plane all along its path, times the length of the normal.
    #[inline(always)]
    fn clearance<F: Lanes>(&self, point: WideVec3<F>, normal: WideVec3<F>) -> F {
        let local = self.in_own_axes(normal);
        let mut lowest = F::splat(f32::MAX);
        match self.hull {
            Some(hull) => {
                for &vertex in hull.vertices() {
                    lowest = lowest.min(local.dot(WideVec3::splat(vertex)));
                }
            }
            None => {
                lowest =
                    WideVec3::new(local.x.abs(), local.y.abs(), local.z.abs()).dot(WideVec3::splat(-self.half_extents))
            }
        }
        normal.dot(WideVec3::splat(self.frame.translation) - point)
            - normal.dot(WideVec3::splat(self.half_motion)).abs()
            + lowest
    }
}

/// Tests triangles against a probe eight at a time, and passes on, in order, the names of those that it may touch.
pub(super) struct Sieve<'a, Name, Visit> {
    probe: &'a Probe<'a>,
    is_backed: bool,
    corners: [WideVec3<Row>; 3],
    names: [Name; LANES],
    count: usize,
    visit: Visit,
}

impl<'a, Name: Copy + Default, Visit: FnMut(Name) -> ControlFlow<()>> Sieve<'a, Name, Visit> {
    #[inline(always)]
    pub fn new(probe: &'a Probe<'a>, is_backed: bool, visit: Visit) -> Self {
        Self { probe, is_backed, corners: Default::default(), names: Default::default(), count: 0, visit }
    }

    #[inline(always)]
    pub fn add(&mut self, name: Name, corners: [Vec3; 3]) -> ControlFlow<()> {
        let lane = self.count % LANES;
        self.corners.iter_mut().zip(corners).for_each(|(rows, corner)| rows.set_lane(lane, corner));
        (self.names[lane], self.count) = (name, lane + 1);
        if self.count == LANES { self.flush() } else { ControlFlow::Continue(()) }
    }

    pub fn flush(&mut self) -> ControlFlow<()> {
        let filled = (1 << std::mem::take(&mut self.count)) - 1;
        if filled == 0 {
            return ControlFlow::Continue(());
        }
        if let Some(hull) = self.probe.hull {
            add_steps((hull.vertices().len() / SIFTED_VERTICES_PER_STEP) as u32);
        }
        let clear = dispatch(Sift(self.probe, &self.corners, self.is_backed));
        set_lanes(filled & !clear).try_for_each(|lane| (self.visit)(self.names[lane]))
    }
}

struct Sift<'a>(&'a Probe<'a>, &'a [WideVec3<Row>; 3], bool);

impl Kernel for Sift<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<F: Lanes>(self) -> u32 {
        let Self(probe, [a, b, c], is_backed) = self;
        probe.clears::<F>([a.load(), b.load(), c.load()], is_backed).bits()
    }
}
