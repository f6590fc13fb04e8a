//! Where a line enters and leaves each kind of convex solid, in the solid's own frame.

use glam::{DVec3, Vec3};

use crate::collision::effort::{FACETS_PER_STEP, add_steps};
use crate::collision::{Convex, Plane};

/// A place where a line crosses a surface.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub fraction: f32,
    /// The unit normal out of the solid.
    pub normal: Vec3,
}

/// The part of a line that lies in a solid.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub entry: Crossing,
    pub exit: Crossing,
}

impl Span {
    const ENDLESS: Self = Self {
        entry: Crossing { fraction: f32::NEG_INFINITY, normal: Vec3::Z },
        exit: Crossing { fraction: f32::INFINITY, normal: Vec3::Z },
    };

    /// What is left behind a plane. It may be less than nothing.
    #[inline(always)]
    fn behind(mut self, plane: &Plane, start: Vec3, motion: Vec3) -> Option<Self> {
        let (height, climb) = (plane.distance(start), plane.normal.dot(motion));
        let crossing = Crossing { fraction: -height / climb, normal: plane.normal };
        if climb < 0.0 && crossing.fraction > self.entry.fraction {
            self.entry = crossing;
        } else if climb > 0.0 && crossing.fraction < self.exit.fraction {
            self.exit = crossing;
        }
        (self.entry.fraction <= self.exit.fraction && (climb != 0.0 || height <= 0.0)).then_some(self)
    }

    fn union(self, other: Self) -> Self {
        let entry = if other.entry.fraction < self.entry.fraction { other.entry } else { self.entry };
        Self { entry, exit: if other.exit.fraction > self.exit.fraction { other.exit } else { self.exit } }
    }
}

/// The span of `start + motion * fraction` in a solid, unless it misses or lies wholly before the start.
#[inline(always)]
pub(super) fn span_through(convex: &Convex, start: Vec3, motion: Vec3) -> Option<Span> {
    let span = match *convex {
        Convex::Cuboid { half_extents } => through_cuboid(half_extents, start, motion),
        Convex::Sphere { radius } => through_ball(radius, start, motion),
        Convex::Cylinder { radius, half_height } => through_cylinder(radius, half_height, start, motion),
        Convex::Capsule { radius, half_height } => {
            let [low, high] =
                [1.0, -1.0].map(|end| through_ball(radius, start + Vec3::Z * (end * half_height), motion));
            let span = [low, high, through_cylinder(radius, half_height, start, motion)]
                .into_iter()
                .flatten()
                .reduce(Span::union);
            // Where the ends meet the shaft, rounding may have picked the flat cap that lies hidden there.
            let rounded = |Crossing { fraction, normal }| {
                let point = start + motion * fraction;
                Crossing {
                    fraction,
                    normal: point.with_z(point.z - point.z.clamp(-half_height, half_height)).normalize_or(normal),
                }
            };
            span.map(|span| Span { entry: rounded(span.entry), exit: rounded(span.exit) })
        }
        Convex::Hull(hull) => {
            add_steps(hull.planes().len() as u32 / FACETS_PER_STEP);
            hull.planes().iter().try_fold(Span::ENDLESS, |span, plane| span.behind(plane, start, motion))
        }
        Convex::Plane(plane) => Span::ENDLESS.behind(&plane, start, motion),
        Convex::Triangle(_) => None,
    };
    span.filter(|span| span.exit.fraction > 0.0)
}

#[inline(always)]
fn through_cuboid(half_extents: Vec3, start: Vec3, motion: Vec3) -> Option<Span> {
    // A tiny speed in place of none keeps a ray that runs along a face from making a NaN.
    let per_metre = motion.abs().max(Vec3::splat(1.0e-30)).copysign(motion).recip();
    let (middle, half) = (-start * per_metre, half_extents * per_metre.abs());
    let (entries, exits) = (middle - half, middle + half);
    let (entry, exit) = (entries.max_element(), exits.min_element());
    (entry <= exit).then(|| Span {
        entry: Crossing { fraction: entry, normal: -Vec3::AXES[entries.max_position()].copysign(motion) },
        exit: Crossing { fraction: exit, normal: Vec3::AXES[exits.min_position()].copysign(motion) },
    })
}

/// Works from the point nearest the centre, which stays precise however far away the ray starts.
#[inline(always)]
fn through_ball(radius: f32, start: Vec3, motion: Vec3) -> Option<Span> {
    let speed_squared = motion.length_squared();
    if speed_squared < 1.0e-30 {
        return (start.length_squared() <= radius * radius).then_some(Span::ENDLESS);
    }
    let middle = -start.dot(motion) / speed_squared;
    let nearest = start + motion * middle;
    let spare = radius * radius - nearest.length_squared();
    (spare >= 0.0).then(|| {
        let half = (spare / speed_squared).sqrt();
        let crossing =
            |step: f32| Crossing { fraction: middle + step, normal: (nearest + motion * step).normalize_or(Vec3::Z) };
        Span { entry: crossing(-half), exit: crossing(half) }
    })
}

#[inline(always)]
fn through_cylinder(radius: f32, half_height: f32, start: Vec3, motion: Vec3) -> Option<Span> {
    let cap = |normal| Plane { normal, offset: half_height };
    let tube = through_ball(radius, start.with_z(0.0), motion.with_z(0.0))?;
    tube.behind(&cap(Vec3::Z), start, motion)?.behind(&cap(Vec3::NEG_Z), start, motion)
}

/// The fraction at which a ray meets a triangle from either side, and the front's normal at any length.
///
/// Neighbours work out the side of their shared edge from the same numbers, so no ray slips between them.
#[inline]
pub(in crate::collision) fn hit_triangle(
    corners: [Vec3; 3],
    start: DVec3,
    along: DVec3,
    max_fraction: f32,
) -> Option<(f32, Vec3)> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3() - start);
    let sides = DVec3::new(a.cross(b).dot(along), b.cross(c).dot(along), c.cross(a).dot(along));
    if sides.min_element() < 0.0 && sides.max_element() > 0.0 {
        return None;
    }
    let normal = (b - a).cross(c - a);
    let fraction = (normal.dot(a) / normal.dot(along)) as f32;
    (0.0..=max_fraction).contains(&fraction).then(|| (fraction, normal.as_vec3()))
}
