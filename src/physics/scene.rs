//! The shapes and poses that queries see. A step reads them, and writes only at its start and its end.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{BodyDef, BodyId, BodyKind, BodyPart, Filter, Material, Part, TriangleMaterials};
use crate::Result;
use crate::collision::{Convex, Shape, Tree};
use crate::error::ensure;
use crate::lasting::copied;
use crate::math::simd::prefetch;
use crate::math::{Aabb, Frame, Pose};

/// A moving body's box in the query tree has this much room, so that most steps leave the tree alone.
const QUERY_BOX_MARGIN_M: f32 = 0.25;
/// And it reaches up to this far along the body's course.
const QUERY_BOX_LEAD_M: f32 = 1.5;
/// Fewer new static bodies than this are never worth a rebuild of the tree.
const LEAST_BULK_LOAD: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Static,
    Kinematic,
    Dynamic,
    Character,
}

impl From<BodyKind> for Role {
    fn from(kind: BodyKind) -> Self {
        match kind {
            BodyKind::Static => Self::Static,
            BodyKind::Kinematic => Self::Kinematic,
            BodyKind::Dynamic => Self::Dynamic,
        }
    }
}

impl Role {
    /// Whether the solver can change its velocity.
    #[inline]
    pub fn yields(self) -> bool {
        matches!(self, Self::Dynamic | Self::Character)
    }
}

/// A copy of a simple shape's few numbers, which saves a cache miss on the shape itself.
#[derive(Clone, Copy, Debug)]
enum Primitive {
    Sphere(f32),
    Capsule(f32, f32),
    Cuboid(Vec3),
    Cylinder(f32, f32),
    Other,
}

impl Primitive {
    fn of(shape: &Shape) -> Self {
        match shape.as_convex() {
            Some(Convex::Sphere { radius }) => Self::Sphere(radius),
            Some(Convex::Capsule { radius, half_height }) => Self::Capsule(radius, half_height),
            Some(Convex::Cuboid { half_extents }) => Self::Cuboid(half_extents),
            Some(Convex::Cylinder { radius, half_height }) => Self::Cylinder(radius, half_height),
            _ => Self::Other,
        }
    }
}

/// What few bodies have.
#[derive(Debug)]
struct Extras {
    parts: Option<Arc<[Part]>>,
    triangle_materials: Option<Arc<TriangleMaterials>>,
    surface_velocity: Vec3,
}

/// What collision needs to know of a body.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Collider {
    pub id: BodyId,
    /// Changed only through [`Collider::set_shape`].
    pub shape: Shape,
    primitive: Primitive,
    /// As of the last edit or the end of the last step.
    pub pose: Pose,
    extras: Option<Arc<Extras>>,
    pub user_data: u64,
    pub material: Material,
    pub rolling_resistance: f32,
    pub filter: Filter,
    pub group: u32,
    pub collision_group: i32,
    pub role: Role,
    pub sensor: bool,
    pub shell: bool,
    pub suspended: bool,
    pub hooked: bool,
    /// It is a sensor, and sees kinematic bodies.
    pub senses_kinematic: bool,
}

impl Collider {
    pub fn new(id: BodyId, def: &BodyDef) -> Self {
        let (parts, triangle_materials) = (def.parts.clone(), def.triangle_materials.clone());
        let has_extras = parts.is_some() || triangle_materials.is_some() || def.surface_velocity != Vec3::ZERO;
        Self {
            id,
            shape: def.shape.clone(),
            primitive: Primitive::of(&def.shape),
            pose: def.pose,
            extras: has_extras
                .then(|| Arc::new(Extras { parts, triangle_materials, surface_velocity: def.surface_velocity })),
            user_data: def.user_data,
            material: def.material,
            rolling_resistance: def.rolling_resistance,
            filter: def.filter,
            group: def.group,
            role: def.kind.into(),
            sensor: def.sensor,
            shell: def.shell,
            suspended: def.suspended,
            collision_group: def.collision_group,
            hooked: def.hooked,
            senses_kinematic: def.sensor && def.senses_kinematic,
        }
    }

    pub fn set_shape(&mut self, shape: Shape) {
        (self.primitive, self.shape) = (Primitive::of(&shape), shape);
    }

    #[inline]
    pub fn as_convex(&self) -> Option<Convex<'_>> {
        match self.primitive {
            Primitive::Sphere(radius) => Some(Convex::Sphere { radius }),
            Primitive::Capsule(radius, half_height) => Some(Convex::Capsule { radius, half_height }),
            Primitive::Cuboid(half_extents) => Some(Convex::Cuboid { half_extents }),
            Primitive::Cylinder(radius, half_height) => Some(Convex::Cylinder { radius, half_height }),
            Primitive::Other => self.shape.as_convex(),
        }
    }

    /// Whether it is solid all the way down.
    #[inline]
    pub fn is_ground(&self) -> bool {
        matches!(self.primitive, Primitive::Other) && self.shape.as_height_field().is_some()
    }

    pub fn aabb(&self) -> Aabb {
        self.shape.aabb(&self.pose)
    }

    #[inline]
    pub fn aabb_in(&self, frame: &Frame) -> Aabb {
        self.as_convex().map_or_else(|| self.shape.aabb_in(frame), |convex| convex.aabb_in(frame))
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        let is_grouped = self.collision_group != 0 && self.collision_group == other.collision_group;
        let meets = if is_grouped { self.collision_group > 0 } else { self.filter.meets(other.filter) };
        meets && !self.suspended && !other.suspended
    }

    /// Whether it could be the first body of a pair with this one.
    #[inline]
    pub fn may_lead(&self, other: &Self) -> bool {
        self.role == Role::Dynamic || (self.role == Role::Kinematic && other.senses_kinematic)
    }

    #[inline]
    pub fn parts(&self) -> &[Part] {
        self.extras.as_ref().and_then(|extras| extras.parts.as_deref()).unwrap_or_default()
    }

    #[inline]
    pub fn triangle_materials(&self) -> Option<&Arc<TriangleMaterials>> {
        self.extras.as_ref()?.triangle_materials.as_ref()
    }

    /// In its own axes.
    #[inline]
    pub fn surface_velocity(&self) -> Option<Vec3> {
        Some(self.extras.as_ref()?.surface_velocity).filter(|&velocity| velocity != Vec3::ZERO)
    }

    #[inline]
    fn own_part(&self, child: u32) -> Option<&Part> {
        self.parts().get(child as usize)
    }

    #[inline]
    pub fn material_of(&self, child: u32, triangle: u32) -> &Material {
        match self.triangle_materials() {
            Some(all) => &all.materials[usize::from(all.indices[triangle as usize])],
            None => self.own_part(child).map_or(&self.material, |part| &part.material),
        }
    }

    /// The body itself, whatever parts it has.
    pub fn whole(&self) -> BodyPart {
        BodyPart { body: self.id, user_data: self.user_data, child: 0, sensor: self.sensor }
    }

    #[inline]
    pub fn part(&self, child: u32) -> BodyPart {
        let (user_data, sensor) =
            self.own_part(child).map_or((self.user_data, false), |part| (part.user_data, part.sensor));
        BodyPart { body: self.id, user_data, child, sensor: sensor || self.sensor }
    }
}

/// All colliders, under the index of their body's handle.
#[derive(Debug, Default)]
pub(crate) struct Scene {
    colliders: Vec<Option<Collider>>,
    pub fixed: Tree,
    pub moving: Tree,
    /// The height field that things hover over. The handle may have gone stale.
    pub terrain: Option<BodyId>,
    /// Static bodies that wait to enter the tree, so that loading a region builds it once.
    unindexed: Vec<u32>,
    /// How many sensors see kinematic bodies.
    pub keen_sensors: u32,
}

copied!(Scene { colliders fixed moving terrain unindexed keen_sensors } {});

impl Scene {
    #[inline]
    pub fn get(&self, body: u32) -> Option<&Collider> {
        self.colliders.get(body as usize)?.as_ref()
    }

    #[inline]
    pub fn prefetch(&self, body: u32) {
        self.colliders.get(body as usize).into_iter().for_each(prefetch);
    }

    /// The collider of a handle that may be stale.
    pub fn named(&self, id: BodyId) -> Option<&Collider> {
        self.get(id.index()).filter(|collider| collider.id == id)
    }

    pub fn terrain(&self) -> Option<&Collider> {
        self.named(self.terrain?)
    }

    pub fn colliders(&self) -> impl Iterator<Item = &Collider> {
        self.colliders.iter().flatten()
    }

    pub fn insert(&mut self, collider: Collider) {
        let body = collider.id.index();
        if body as usize >= self.colliders.len() {
            self.colliders.resize(body as usize + 1, None);
        }
        if collider.role == Role::Static {
            self.unindexed.push(body);
        } else {
            self.moving.insert(body, collider.aabb().grown(QUERY_BOX_MARGIN_M));
        }
        self.keen_sensors += u32::from(collider.senses_kinematic);
        self.colliders[body as usize] = Some(collider);
    }

    pub fn remove(&mut self, body: u32) -> Option<Collider> {
        self.fixed.remove(body);
        self.moving.remove(body);
        self.colliders[body as usize].take().inspect(|gone| self.keen_sensors -= u32::from(gone.senses_kinematic))
    }

    /// Moves a body, whose box is then `aabb`.
    pub fn place(&mut self, body: u32, pose: Pose, aabb: Aabb) {
        self.place_on_course(body, pose, aabb, Vec3::ZERO);
    }

    /// The same for one that is expected to go on by `ahead`. Returns how far it can move with its box left as it is.
    #[inline]
    pub fn place_on_course(&mut self, body: u32, pose: Pose, aabb: Aabb, ahead: Vec3) -> f32 {
        self[body].pose = pose;
        if self[body].role == Role::Static {
            if self.fixed.contains(body) {
                self.fixed.update(body, aabb);
            }
            return 0.0;
        }
        let room = self.moving.aabb(body).room_around(&aabb);
        if room >= 0.0 {
            return room;
        }
        self.moving.update(body, aabb.swept(ahead.clamp_length_max(QUERY_BOX_LEAD_M)).grown(QUERY_BOX_MARGIN_M));
        QUERY_BOX_MARGIN_M
    }

    pub fn is_indexed(&self) -> bool {
        self.unindexed.is_empty()
    }

    pub fn unindexed_len(&self) -> usize {
        self.unindexed.len()
    }

    pub fn bodies(&self) -> usize {
        self.fixed.len() + self.moving.len() + self.unindexed.len()
    }

    pub fn len(&self) -> usize {
        self.colliders.len()
    }

    /// Brings the static tree up to date.
    pub fn index(&mut self) {
        self.unindexed.sort_unstable();
        self.unindexed.dedup();
        let is_bulk = self.unindexed.len() > LEAST_BULK_LOAD.max(self.fixed.len() / 2);
        let colliders = &self.colliders;
        let newcomers = self.unindexed.drain(..).filter_map(|body| {
            let collider = colliders[body as usize].as_ref().filter(|collider| collider.role == Role::Static)?;
            Some((body, collider.aabb()))
        });
        if is_bulk {
            self.fixed = Tree::from_items(self.fixed.items().chain(newcomers));
        } else {
            newcomers.for_each(|(body, aabb)| self.fixed.insert(body, aabb));
        }
    }

    /// Each collider is under its own index, and in the tree for its role. A static one's box there holds it.
    pub fn validate(&self) -> Result<()> {
        self.fixed.validate()?;
        self.moving.validate()?;
        ensure!(self.is_indexed(), "static bodies wait to enter the tree");
        for (body, collider) in (0..).zip(&self.colliders).filter_map(|(body, slot)| Some((body, slot.as_ref()?))) {
            ensure!(collider.id.index() == body, "the collider of body {body} is another's");
            let is_found = match collider.role {
                Role::Static => holds(&self.fixed.aabb(body), &collider.aabb()),
                _ => self.moving.contains(body),
            };
            ensure!(is_found, "queries would miss body {body}");
        }
        ensure!(self.fixed.len() + self.moving.len() == self.colliders().count(), "a tree holds a body that is gone");
        Ok(())
    }

    pub fn memory_bytes(&self) -> usize {
        self.colliders.capacity() * size_of::<Option<Collider>>()
            + self.fixed.memory_bytes()
            + self.moving.memory_bytes()
    }
}

/// Whether one box holds another, but for the rounding of the two ways in which they may have been worked out.
pub(crate) fn holds(outer: &Aabb, inner: &Aabb) -> bool {
    outer.grown(64.0 * f32::EPSILON * inner.min.abs().max(inner.max.abs()).max_element()).contains(inner)
}

impl std::ops::Index<u32> for Scene {
    type Output = Collider;

    #[inline]
    fn index(&self, body: u32) -> &Collider {
        self.get(body).expect("the simulation refers only to bodies that exist")
    }
}

impl std::ops::IndexMut<u32> for Scene {
    #[inline]
    fn index_mut(&mut self, body: u32) -> &mut Collider {
        self.colliders[body as usize].as_mut().expect("the simulation refers only to bodies that exist")
    }
}

// The narrow phase fetches two cache lines of it.
const _: () = assert!(size_of::<Option<Collider>>() <= 128);
