//! Questions about one or two shapes.

use glam::Vec3;
use libc::size_t;

use super::geom::HeftGeom;
use super::limits::HEFT_MAX_RAYS;
use crate::Result;
use crate::collision::{Contact, MAX_SIZE_M, Plane, Ray, RayHit, RayMode, RayOptions, Shape, SubShape, SweepHit};
use crate::error::{check_range, check_vector};
use crate::ffi::pointer::{Growable, In, Out};
use crate::ffi::shape_handle::HeftShape;
use crate::ffi::status::{HeftStatus, guard};
use crate::ffi::value::{HeftAabb, HeftBool, HeftPose, HeftPosition, HeftRay, HeftVec3, mirror, read_bool, read_enum};
use crate::math::Pose;

/// A shape at a pose.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftPlaced {
    pub shape: HeftShape,
    pub pose: HeftPose,
}

/// The points whose dot product with `normal`, a unit vector, is `offset`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftPlane {
    pub normal: HeftVec3,
    pub offset: f32,
}

/// A part of a shape.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftSubShape {
    /// The top-level child of a compound, or else zero.
    pub child: u32,
    /// The triangle of a mesh or a height field, or else zero.
    pub triangle: u32,
}

/// Where two shapes are nearest, touch or overlap. If there is no such place, all of this is zero.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftContact {
    /// The point on the first shape.
    pub point_a: HeftPosition,
    /// The point on the second shape.
    pub point_b: HeftPosition,
    /// A unit vector from the first shape toward the second.
    pub normal: HeftVec3,
    /// The gap along the normal. Where it is negative, it is the depth of the overlap.
    pub distance: f32,
    pub part_a: HeftSubShape,
    pub part_b: HeftSubShape,
    /// Whether anything was found.
    pub found: HeftBool,
    /// Zero.
    pub reserved: u32,
}

/// What a ray or a moving shape met. If it met nothing, all of this is zero.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftHit {
    /// The geom, if a space was asked.
    pub geom: HeftGeom,
    /// The point on the surface.
    pub point: HeftPosition,
    /// The unit normal of the surface, on the side that was met.
    pub normal: HeftVec3,
    /// How much of the way came before the hit, from 0 to 1.
    pub fraction: f32,
    pub part: HeftSubShape,
    /// Whether anything was met.
    pub found: HeftBool,
    /// Zero.
    pub reserved: u32,
}

/// Which hits a ray reports.
pub type HeftRayMode = u32;
/// The first.
pub const HEFT_RAY_CLOSEST: HeftRayMode = 0;
/// Whichever is found first, which is quickest.
pub const HEFT_RAY_ANY: HeftRayMode = 1;
/// All of them, nearest first.
pub const HEFT_RAY_ALL: HeftRayMode = 2;

/// What counts as a hit. Calls take null for the defaults.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftRayOptions {
    /// Set by `heft_ray_options_init`.
    pub size: u32,
    /// In a space, only geoms whose category has one of these bits. The default is all.
    pub mask: u32,
    /// Whether to report where the ray leaves a solid, a solid mesh or the ground.
    pub back_faces: HeftBool,
    /// Whether a ray that starts inside a solid hits it at fraction 0.
    pub hit_from_inside: HeftBool,
}

/// Fills `options` with the defaults. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_ray_options_init(options: Out<HeftRayOptions>, size: size_t) -> HeftStatus {
    guard(|| options.put_default(size))
}

/// The bounds of a shape in the world, rounded outward.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_compute_aabb(placed: In<HeftPlaced>, bounds: Out<HeftAabb>) -> HeftStatus {
    guard(|| bounds.put("bounds", || placed.shape_and_pose("placed").map(|(shape, pose)| shape.aabb(&pose).into())))
}

/// How far a shape lies in front of a plane (positive) or behind it (negative), or zero if it lies on both sides.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_test_plane(
    placed: In<HeftPlaced>,
    plane: In<HeftPlane>,
    distance: Out<f32>,
) -> HeftStatus {
    guard(|| {
        let ((shape, pose), plane) = (placed.shape_and_pose("placed")?, Plane::from(plane.read("plane")?));
        check_range("the length of a plane's normal", plane.normal.length(), 0.999, 1.001)?;
        check_range("a plane's offset", plane.offset, f32::MIN, f32::MAX)?;
        distance.put("distance", || Ok(shape.at(pose).test_plane(&plane)))
    })
}

/// Whether a point lies in a solid, beneath a height field, or inside a closed mesh that faces outward.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_contains_point(
    placed: In<HeftPlaced>,
    point: HeftPosition,
    contains: Out<HeftBool>,
) -> HeftStatus {
    guard(|| {
        let (shape, pose) = placed.shape_and_pose("placed")?;
        let point = Pose { position: point.into(), ..Pose::IDENTITY }.validated()?.position;
        contains.put("contains", || Ok(shape.contains_point(&pose, point).into()))
    })
}

/// Whether two shapes share a point.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_overlap(a: In<HeftPlaced>, b: In<HeftPlaced>, overlap: Out<HeftBool>) -> HeftStatus {
    guard(|| {
        let (a, b) = (a.shape_and_pose("a")?, b.shape_and_pose("b")?);
        overlap.put("overlap", || Ok(a.0.at(a.1).overlaps(&b.0.at(b.1)).into()))
    })
}

/// The nearest points of two shapes, or their deepest overlap, if they are no more than `max_distance` apart, which may
/// be infinite. `size` is the sizeof `contact`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_closest(
    a: In<HeftPlaced>,
    b: In<HeftPlaced>,
    max_distance: f32,
    contact: Out<HeftContact>,
    size: size_t,
) -> HeftStatus {
    guard(|| {
        let (a, b) = (a.shape_and_pose("a")?, b.shape_and_pose("b")?);
        check_range("max_distance", max_distance, 0.0, f32::INFINITY)?;
        contact.put_sized("contact", size, || {
            Ok(a.0.at(a.1).closest(&b.0.at(b.1), max_distance).map(Into::into).unwrap_or_default())
        })
    })
}

/// The points where two shapes are no more than `margin` apart: up to four for each pair of convex pieces. `stride` is
/// the sizeof a contact. `count` receives the full number, which may exceed `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_contacts(
    a: In<HeftPlaced>,
    b: In<HeftPlaced>,
    margin: f32,
    contacts: Out<HeftContact>,
    capacity: size_t,
    stride: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    guard(|| {
        let (a, b) = (a.shape_and_pose("a")?, b.shape_and_pose("b")?);
        check_range("margin", margin, 0.0, MAX_SIZE_M)?;
        let mut contacts = contacts.records("contacts", capacity, stride)?;
        count.put("count", || {
            a.0.at(a.1).visit_contacts(&b.0.at(b.1), margin, |contact| contacts.push(contact.into()));
            Ok(contacts.count())
        })
    })
}

/// Where a shape first touches a target as it shifts by `motion` without turning. If they overlap already, that is a
/// hit at fraction 0. `size` is the sizeof `hit`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_sweep(
    moving: In<HeftPlaced>,
    motion: HeftVec3,
    target: In<HeftPlaced>,
    hit: Out<HeftHit>,
    size: size_t,
) -> HeftStatus {
    guard(|| {
        let (a, b, motion) = (moving.shape_and_pose("moving")?, target.shape_and_pose("target")?, read_motion(motion)?);
        hit.put_sized("hit", size, || Ok(a.0.at(a.1).sweep(motion, &b.0.at(b.1)).map(Into::into).unwrap_or_default()))
    })
}

/// The hits of a ray on a shape. `stride` is the sizeof a hit. `count` receives the full number, which may exceed
/// `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_cast_ray(
    placed: In<HeftPlaced>,
    ray: In<HeftRay>,
    mode: HeftRayMode,
    options: In<HeftRayOptions>,
    hits: Out<HeftHit>,
    capacity: size_t,
    stride: size_t,
    count: Out<size_t>,
) -> HeftStatus {
    guard(|| {
        let ((shape, pose), ray) = (placed.shape_and_pose("placed")?, Ray::from(ray.read("ray")?).validated()?);
        let ((options, _), hits) = (options.options_and_mask()?, hits.records("hits", capacity, stride)?);
        let found = match read_mode(mode)? {
            RayMode::Closest => Vec::from_iter(shape.cast_ray(&pose, &ray, &options)),
            RayMode::Any => Vec::from_iter(shape.cast_ray_any(&pose, &ray, &options)),
            RayMode::All => shape.cast_ray_all(&pose, &ray, &options),
        };
        count.put("count", || Ok(hits.fill(found.iter().map(|hit| HeftHit::along(&ray, hit)))))
    })
}

/// The first hit of each of `count` rays on a shape. `stride` is the sizeof a hit.
#[unsafe(no_mangle)]
pub extern "C" fn heft_shape_cast_rays(
    placed: In<HeftPlaced>,
    rays: In<HeftRay>,
    count: size_t,
    options: In<HeftRayOptions>,
    hits: Out<HeftHit>,
    stride: size_t,
) -> HeftStatus {
    guard(|| {
        let ((shape, pose), (options, _)) = (placed.shape_and_pose("placed")?, options.options_and_mask()?);
        let first_hit =
            |ray| shape.cast_ray(&pose, ray, &options).map(|hit| HeftHit::along(ray, &hit)).unwrap_or_default();
        hits.records("hits", count, stride)?.fill(read_rays(rays, count)?.iter().map(first_hit));
        Ok(())
    })
}

mirror!(HeftPlane, Plane, normal, offset);
mirror!(HeftSubShape, SubShape, child, triangle);

impl In<HeftPlaced> {
    pub(super) fn shape_and_pose(&self, name: &str) -> Result<(Shape, Pose)> {
        let placed = self.read(name)?;
        Ok((placed.shape.get()?, Pose::from(placed.pose).validated()?))
    }
}

impl In<HeftRayOptions> {
    pub(super) fn options_and_mask(&self) -> Result<(RayOptions, u32)> {
        let given = self.read_def_or_default("options")?;
        let back_faces = read_bool("back_faces", given.back_faces)?;
        Ok((
            RayOptions { back_faces, hit_from_inside: read_bool("hit_from_inside", given.hit_from_inside)? },
            given.mask,
        ))
    }
}

impl Growable for HeftRayOptions {}

impl Default for HeftRayOptions {
    fn default() -> Self {
        Self { size: 0, mask: u32::MAX, back_faces: 0, hit_from_inside: 0 }
    }
}

pub(super) fn read_mode(mode: HeftRayMode) -> Result<RayMode> {
    read_enum("ray mode", mode, &[RayMode::Closest, RayMode::Any, RayMode::All])
}

pub(super) fn read_rays(rays: In<HeftRay>, count: usize) -> Result<Vec<Ray>> {
    rays.slice("rays", count, HEFT_MAX_RAYS)?.iter().map(|&ray| Ray::from(ray).validated()).collect()
}

pub(super) fn read_motion(motion: HeftVec3) -> Result<Vec3> {
    check_vector("motion", motion.into(), MAX_SIZE_M).map(|()| motion.into())
}

impl From<Contact> for HeftContact {
    fn from(contact: Contact) -> Self {
        Self {
            point_a: contact.point_a.into(),
            point_b: contact.point_b.into(),
            normal: contact.normal.into(),
            distance: contact.distance,
            part_a: contact.part_a.into(),
            part_b: contact.part_b.into(),
            found: 1,
            reserved: 0,
        }
    }
}

impl From<SweepHit> for HeftHit {
    fn from(SweepHit { fraction, point, normal, part }: SweepHit) -> Self {
        Self { point: point.into(), normal: normal.into(), fraction, part: part.into(), found: 1, ..Self::default() }
    }
}

impl HeftHit {
    pub(super) fn along(ray: &Ray, &RayHit { fraction, normal, child, triangle }: &RayHit) -> Self {
        SweepHit { fraction, point: ray.point_at(fraction), normal, part: SubShape { child, triangle } }.into()
    }
}
