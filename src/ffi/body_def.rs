//! The description of a body.

use std::sync::Arc;

use libc::size_t;

use super::collision::HeftMassProperties;
use super::geometry::HeftGeometry;
use super::pointer::{Growable, In, Out};
use super::status::{HeftStatus, guard};
use super::value::{HeftBool, HeftPose, HeftVec3, check_reserved, read_bool, read_enum};
use crate::physics::{BodyDef, BodyKind, Filter, Mass, Material, Part};
use crate::{Error, Result};

/// What moves a body.
pub type HeftBodyType = u32;
/// Nothing. It costs no time in a step.
pub const HEFT_BODY_STATIC: HeftBodyType = 0;
/// Its own velocity, which nothing but the caller changes.
pub const HEFT_BODY_KINEMATIC: HeftBodyType = 1;
/// Forces, contacts and joints.
pub const HEFT_BODY_DYNAMIC: HeftBodyType = 2;

/// Where the mass of a body comes from.
pub type HeftMassSource = u32;
/// The volume of its shape and the density of its materials.
pub const HEFT_MASS_FROM_DENSITY: HeftMassSource = 0;
/// `mass.mass`, spread as the densities spread it.
pub const HEFT_MASS_TOTAL: HeftMassSource = 1;
/// All of `mass`, whatever the shape.
pub const HEFT_MASS_EXACT: HeftMassSource = 2;

/// A set of axes.
pub type HeftAxes = u32;
/// The X axis.
pub const HEFT_AXIS_X: HeftAxes = 1;
/// The Y axis.
pub const HEFT_AXIS_Y: HeftAxes = 2;
/// The Z axis.
pub const HEFT_AXIS_Z: HeftAxes = 4;

/// What a body or a part is made of.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftMaterial {
    /// From 0 to 255. The default is 0.6.
    pub friction: f32,
    /// The share of its speed that a bounce keeps, from 0, the default, to 1.
    pub restitution: f32,
    /// In kg/m^3. The default is 1000.
    pub density: f32,
}

/// Two things meet only if the mask of each has a bit of the other's category.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct HeftFilter {
    /// What this is. The default is 1.
    pub category: u32,
    /// What it meets. The default is everything.
    pub mask: u32,
}

/// What is particular to one child of a compound body.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftPart {
    /// Takes the place of the body's in hits and touches. Parts with equal values touch as one.
    pub user_data: u64,
    /// Takes the place of the body's.
    pub material: HeftMaterial,
    /// Makes this child alone a sensor.
    pub sensor: HeftBool,
}

/// Everything about a body.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct HeftBodyDef {
    /// Set by `heft_body_def_init`.
    pub size: u32,
    /// The default is static.
    pub r#type: HeftBodyType,
    /// Its shape. There is no default.
    pub geometry: HeftGeometry,
    /// One for each child of a compound shape, or none.
    pub parts: In<HeftPart>,
    pub part_count: size_t,
    /// The pose of the shape's origin, which need not be the centre of mass.
    pub pose: HeftPose,
    /// The velocity of the centre of mass; of the origin if it is kinematic.
    pub linear_velocity: HeftVec3,
    /// In world axes.
    pub angular_velocity: HeftVec3,
    /// The caller's own value, which comes back in hits and events.
    pub user_data: u64,
    pub material: HeftMaterial,
    pub filter: HeftFilter,
    /// A sensor reports touches with dynamic bodies and characters, and stops nothing.
    pub sensor: HeftBool,
    pub mass_source: HeftMassSource,
    /// In the body's frame. `mass_source` says how much of it counts.
    pub mass: HeftMassProperties,
    /// A factor on gravity. The default is 1.
    pub gravity_scale: f32,
    /// The share of its weight that is borne for it: at 1 it floats.
    pub buoyancy: f32,
    /// Added to the world's.
    pub linear_drag: f32,
    /// Added to the world's.
    pub angular_drag: f32,
    /// Acts at the centre of mass, in world axes, until it is changed.
    pub constant_force: HeftVec3,
    /// Acts in world axes until it is changed.
    pub constant_torque: HeftVec3,
    /// The axes about which it may not turn.
    pub locked_axes: HeftAxes,
    /// The default is 1.
    pub allow_sleep: HeftBool,
    pub asleep: HeftBool,
    /// A suspended body keeps its pose and velocity and meets nothing. Queries still find it.
    pub suspended: HeftBool,
    /// Unless it is dynamic, characters meet it only from outside: one whose centre is inside may stay, or leave.
    pub shell: HeftBool,
    /// See `heft_body_set_skid_height`.
    pub skid_height: f32,
    /// See `heft_body_set_rolling_resistance`.
    pub rolling_resistance: f32,
    /// See `heft_body_set_group`.
    pub group: u32,
    /// See `heft_body_set_collision_group`.
    pub collision_group: i32,
    /// Whether the world's contact hooks are asked about it.
    pub hooked: HeftBool,
    /// Whether a sensor reports kinematic bodies too.
    pub senses_kinematic: HeftBool,
    /// The world's axes along which its centre of mass may not move.
    pub locked_translation: HeftAxes,
    /// See `heft_body_set_surface_velocity`.
    pub surface_velocity: HeftVec3,
    /// Zero.
    pub reserved: u32,
}

impl Growable for HeftBodyDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, shell);
}

/// Fills `def` with the defaults. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_def_init(def: Out<HeftBodyDef>, size: size_t) -> HeftStatus {
    guard(|| def.put_default(size))
}

impl Default for HeftBodyDef {
    fn default() -> Self {
        Self {
            size: 0,
            r#type: HEFT_BODY_STATIC,
            geometry: HeftGeometry::default(),
            parts: In::default(),
            part_count: 0,
            pose: HeftPose::default(),
            linear_velocity: HeftVec3::default(),
            angular_velocity: HeftVec3::default(),
            user_data: 0,
            material: Material::default().into(),
            filter: HeftFilter::default(),
            sensor: 0,
            mass_source: HEFT_MASS_FROM_DENSITY,
            mass: HeftMassProperties::default(),
            gravity_scale: 1.0,
            buoyancy: 0.0,
            linear_drag: 0.0,
            angular_drag: 0.0,
            constant_force: HeftVec3::default(),
            constant_torque: HeftVec3::default(),
            locked_axes: 0,
            allow_sleep: 1,
            asleep: 0,
            suspended: 0,
            shell: 0,
            skid_height: 0.0,
            rolling_resistance: 0.0,
            group: 0,
            collision_group: 0,
            hooked: 0,
            senses_kinematic: 0,
            locked_translation: 0,
            surface_velocity: HeftVec3::default(),
            reserved: 0,
        }
    }
}

impl HeftBodyDef {
    /// `current` is asked for the shape, with its parts and materials, if the geometry is to stay unchanged.
    pub(super) fn read(&self, current: impl FnOnce() -> Result<BodyDef>) -> Result<BodyDef> {
        check_reserved(self.reserved)?;
        let (shape, parts, triangle_materials) = match self.geometry.read()? {
            Some(shape) => (shape, read_parts(self.parts, self.part_count)?, None),
            None => current().map(|old| (old.shape, old.parts, old.triangle_materials))?,
        };
        Ok(BodyDef {
            kind: read_body_type(self.r#type)?,
            shape,
            parts,
            pose: self.pose.into(),
            linear_velocity: self.linear_velocity.into(),
            angular_velocity: self.angular_velocity.into(),
            user_data: self.user_data,
            material: self.material.into(),
            filter: self.filter.into(),
            sensor: read_bool("sensor", self.sensor)?,
            mass: self.read_mass()?,
            gravity_scale: self.gravity_scale,
            buoyancy: self.buoyancy,
            linear_drag: self.linear_drag,
            angular_drag: self.angular_drag,
            constant_force: self.constant_force.into(),
            constant_torque: self.constant_torque.into(),
            locked_axes: read_axes(self.locked_axes)?,
            allow_sleep: read_bool("allow_sleep", self.allow_sleep)?,
            asleep: read_bool("asleep", self.asleep)?,
            suspended: read_bool("suspended", self.suspended)?,
            shell: read_bool("shell", self.shell)?,
            skid_height: self.skid_height,
            rolling_resistance: self.rolling_resistance,
            group: self.group,
            collision_group: self.collision_group,
            hooked: read_bool("hooked", self.hooked)?,
            senses_kinematic: read_bool("senses_kinematic", self.senses_kinematic)?,
            locked_translation: read_axes(self.locked_translation)?,
            surface_velocity: self.surface_velocity.into(),
            triangle_materials,
        })
    }

    fn read_mass(&self) -> Result<Mass> {
        match self.mass_source {
            HEFT_MASS_FROM_DENSITY => Ok(Mass::FromDensity),
            HEFT_MASS_TOTAL => Ok(Mass::Total(self.mass.mass)),
            HEFT_MASS_EXACT => Ok(Mass::Exact(Box::new(self.mass.into()))),
            source => Err(Error::invalid(format!("{source} is not a known mass source"))),
        }
    }
}

impl From<BodyDef> for HeftBodyDef {
    fn from(def: BodyDef) -> Self {
        let (mass_source, mass) = match def.mass {
            Mass::FromDensity => (HEFT_MASS_FROM_DENSITY, HeftMassProperties::default()),
            Mass::Total(mass) => (HEFT_MASS_TOTAL, HeftMassProperties { mass, ..HeftMassProperties::default() }),
            Mass::Exact(exact) => (HEFT_MASS_EXACT, (*exact).into()),
        };
        Self {
            r#type: match def.kind {
                BodyKind::Static => HEFT_BODY_STATIC,
                BodyKind::Kinematic => HEFT_BODY_KINEMATIC,
                BodyKind::Dynamic => HEFT_BODY_DYNAMIC,
            },
            pose: def.pose.into(),
            linear_velocity: def.linear_velocity.into(),
            angular_velocity: def.angular_velocity.into(),
            user_data: def.user_data,
            material: def.material.into(),
            filter: def.filter.into(),
            sensor: def.sensor.into(),
            mass_source,
            mass,
            gravity_scale: def.gravity_scale,
            buoyancy: def.buoyancy,
            linear_drag: def.linear_drag,
            angular_drag: def.angular_drag,
            constant_force: def.constant_force.into(),
            constant_torque: def.constant_torque.into(),
            locked_axes: axis_bits(def.locked_axes),
            allow_sleep: def.allow_sleep.into(),
            asleep: def.asleep.into(),
            suspended: def.suspended.into(),
            shell: def.shell.into(),
            skid_height: def.skid_height,
            rolling_resistance: def.rolling_resistance,
            group: def.group,
            collision_group: def.collision_group,
            hooked: def.hooked.into(),
            senses_kinematic: def.senses_kinematic.into(),
            locked_translation: axis_bits(def.locked_translation),
            surface_velocity: def.surface_velocity.into(),
            ..Self::default()
        }
    }
}

pub(super) fn read_body_type(value: HeftBodyType) -> Result<BodyKind> {
    read_enum("body type", value, &[BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic])
}

fn axis_bits(axes: [bool; 3]) -> HeftAxes {
    (0..3).map(|axis| u32::from(axes[axis]) << axis).sum()
}

pub(super) fn read_axes(axes: HeftAxes) -> Result<[bool; 3]> {
    if axes > HEFT_AXIS_X | HEFT_AXIS_Y | HEFT_AXIS_Z {
        return Err(Error::invalid(format!("{axes} is not a set of axes")));
    }
    Ok([HEFT_AXIS_X, HEFT_AXIS_Y, HEFT_AXIS_Z].map(|axis| axes & axis != 0))
}

pub(super) fn read_parts(parts: In<HeftPart>, count: usize) -> Result<Option<Arc<[Part]>>> {
    let read = |part: &HeftPart| {
        Ok(Part {
            user_data: part.user_data,
            material: part.material.into(),
            sensor: read_bool("sensor", part.sensor)?,
        })
    };
    let parts = parts.slice("parts", count, crate::collision::MAX_COMPOUND_CHILDREN)?;
    (count > 0).then(|| parts.iter().map(read).collect()).transpose()
}

impl Default for HeftFilter {
    fn default() -> Self {
        Filter::default().into()
    }
}

super::value::mirror!(HeftMaterial, Material, friction, restitution, density);
super::value::mirror!(HeftFilter, Filter, category, mask);
