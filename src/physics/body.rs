//! What a body is made of.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::MAX_SPEED;
use crate::collision::{Geometry, MassProperties, Shape};
use crate::error::{check_range, check_vector};
use crate::math::Pose;
use crate::{Error, Result};

/// The least and the greatest mass of a body. A shape that would weigh less or more is held to them.
pub const MASS_RANGE: std::ops::RangeInclusive<f32> = 1.0e-12..=1.0e15;
/// No force, torque or impulse may be larger than this.
pub const MAX_FORCE: f32 = 1.0e18;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyKind {
    /// Nothing. It costs no time in a step.
    Static,
    /// Its own velocity, which nothing but the caller changes.
    Kinematic,
    /// Forces, contacts and joints.
    Dynamic,
}

/// What a body or a part is made of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Material {
    /// The coefficient of friction, from 0 to 255.
    pub friction: f32,
    /// The share of its speed that a bounce keeps, from 0 to 1.
    pub restitution: f32,
    /// Mass per cubic metre.
    pub density: f32,
}

impl Material {
    /// A material from its three values.
    pub const fn new(friction: f32, restitution: f32, density: f32) -> Self {
        Self { friction, restitution, density }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_range("friction", self.friction, 0.0, 255.0)?;
        check_range("restitution", self.restitution, 0.0, 1.0)?;
        check_range("density", self.density, 1.0e-9, 1.0e12)
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::new(0.6, 0.0, 1000.0)
    }
}

/// Two things meet only if the mask of each has a bit of the other's category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// What this is. The default is bit 0.
    pub category: u32,
    /// What it meets. The default is everything.
    pub mask: u32,
}

impl Filter {
    /// Whether things with these two filters meet.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.category & other.mask != 0 && other.category & self.mask != 0
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self { category: 1, mask: u32::MAX }
    }
}

/// What is particular to one child of a compound body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// Takes the place of the body's in hits and touches. Parts with equal values touch as one.
    pub user_data: u64,
    /// Takes the place of the body's.
    pub material: Material,
    /// Makes this child alone a sensor.
    pub sensor: bool,
}

impl Part {
    /// A solid part.
    pub const fn new(user_data: u64, material: Material) -> Self {
        Self { user_data, material, sensor: false }
    }
}

/// The friction and restitution of each triangle of a mesh or a height field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TriangleMaterials {
    /// Their densities do not count.
    pub materials: Vec<Material>,
    /// One for each triangle, into `materials`.
    pub indices: Vec<u8>,
}

/// Where the mass of a body comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mass {
    /// The volume of its shape and the density of its materials.
    #[default]
    FromDensity,
    /// This much, spread as the densities spread it.
    Total(f32),
    /// This mass, centre and inertia, in the body's frame, whatever its shape.
    Exact(Box<MassProperties>),
}

/// Everything about a body. Start from [`BodyDef::new`], and change what should differ.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodyDef {
    /// What moves it.
    pub kind: BodyKind,
    /// Its geometry, which many bodies may share.
    pub shape: Shape,
    /// The pose of the shape's origin, which need not be the centre of mass.
    pub pose: Pose,
    /// The velocity of the centre of mass; of the origin if it is kinematic.
    pub linear_velocity: Vec3,
    /// In world axes.
    pub angular_velocity: Vec3,
    /// What it is made of.
    pub material: Material,
    /// One for each child of a compound shape, or none.
    pub parts: Option<Arc<[Part]>>,
    /// Where its mass comes from.
    pub mass: Mass,
    /// What it meets.
    pub filter: Filter,
    /// A sensor reports touches with dynamic bodies and characters, and stops nothing.
    pub sensor: bool,
    /// A factor on gravity.
    pub gravity_scale: f32,
    /// The share of its weight that is borne for it: at 1 it floats.
    pub buoyancy: f32,
    /// Added to the world's linear drag.
    pub linear_drag: f32,
    /// Added to the world's angular drag.
    pub angular_drag: f32,
    /// Acts at the centre of mass, in world axes, until it is changed.
    pub constant_force: Vec3,
    /// Acts in world axes until it is changed.
    pub constant_torque: Vec3,
    /// The body's own axes about which it may not turn.
    pub locked_axes: [bool; 3],
    /// Whether it may fall asleep.
    pub allow_sleep: bool,
    /// Whether it is asleep.
    pub asleep: bool,
    /// A suspended body keeps its pose and velocity and meets nothing. Queries still find it.
    pub suspended: bool,
    /// The caller's own value, which comes back in hits and events.
    pub user_data: u64,
    /// Unless it is dynamic, characters meet it only from outside: one whose centre is inside may stay, or leave.
    #[serde(default)]
    pub shell: bool,
    /// It slides over the lips of static and kinematic bodies up to this height, up to 1 m, as if it had a skid. A
    /// vehicle's is at least 4 cm, or a tenth of its radius if that is less.
    #[serde(default)]
    pub skid_height: f32,
    /// A contact resists rolling with a torque of up to its load times this length, up to 1 m. Of two bodies, the
    /// greater counts.
    #[serde(default)]
    pub rolling_resistance: f32,
    /// Bodies of one group, such as one owner's, share one part of the work budget. At zero, the default, it shares a
    /// part with the bodies near it that have no group either.
    #[serde(default)]
    pub group: u32,
    /// Two bodies with the same negative number never meet, and two with the same positive one always do. Otherwise
    /// their filters decide.
    #[serde(default)]
    pub collision_group: i32,
    /// Whether the world's [`ContactHooks`](super::ContactHooks) are asked about it.
    #[serde(default)]
    pub hooked: bool,
    /// Whether a sensor reports kinematic bodies too.
    #[serde(default)]
    pub senses_kinematic: bool,
    /// The world's axes along which its centre of mass may not move.
    #[serde(default)]
    pub locked_translation: [bool; 3],
    /// Its surface drags what touches it along at this velocity, in its own axes, as a conveyor's does.
    #[serde(default)]
    pub surface_velocity: Vec3,
    /// For a mesh or a height field, in place of `material`.
    #[serde(default)]
    pub triangle_materials: Option<Arc<TriangleMaterials>>,
}

impl BodyDef {
    /// A solid body at rest, of the default material.
    pub fn new(kind: BodyKind, shape: Shape, pose: Pose) -> Self {
        Self {
            kind,
            shape,
            pose,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            material: Material::default(),
            parts: None,
            mass: Mass::FromDensity,
            filter: Filter::default(),
            sensor: false,
            gravity_scale: 1.0,
            buoyancy: 0.0,
            linear_drag: 0.0,
            angular_drag: 0.0,
            constant_force: Vec3::ZERO,
            constant_torque: Vec3::ZERO,
            locked_axes: [false; 3],
            allow_sleep: true,
            asleep: false,
            suspended: false,
            user_data: 0,
            shell: false,
            skid_height: 0.0,
            rolling_resistance: 0.0,
            group: 0,
            collision_group: 0,
            hooked: false,
            senses_kinematic: false,
            locked_translation: [false; 3],
            surface_velocity: Vec3::ZERO,
            triangle_materials: None,
        }
    }

    pub(crate) fn state(&self, move_timestamp: u64) -> BodyState {
        let Self { pose, linear_velocity, angular_velocity, asleep, suspended, .. } = *self;
        BodyState { pose, linear_velocity, angular_velocity, move_timestamp, asleep, suspended }
    }

    pub(crate) fn differs_only_in_state(&self, other: &Self) -> bool {
        // Every field is named, so that a new one cannot be forgotten.
        macro_rules! are_equal {
            ($($field:ident)*) => {{
                let Self { $($field,)* shape, pose: _, linear_velocity: _, angular_velocity: _, asleep: _, suspended: _ } =
                    self;
                shape.ptr_eq(&other.shape) $(&& *$field == other.$field)*
            }};
        }
        are_equal!(
            kind material parts mass filter sensor gravity_scale buoyancy linear_drag angular_drag constant_force
            constant_torque locked_axes allow_sleep user_data shell skid_height rolling_resistance group collision_group
            hooked senses_kinematic locked_translation surface_velocity triangle_materials
        )
    }

    /// Refuses what is out of range, and brings the rest to its normal form.
    pub(crate) fn validated(mut self) -> Result<Self> {
        self.pose = self.pose.validated()?;
        check_vector("linear velocity", self.linear_velocity, MAX_SPEED)?;
        check_vector("angular velocity", self.angular_velocity, MAX_SPEED)?;
        check_range("gravity scale", self.gravity_scale, -1.0e3, 1.0e3)?;
        check_range("buoyancy", self.buoyancy, -1.0e3, 1.0e3)?;
        check_range("linear drag", self.linear_drag, 0.0, 1.0e4)?;
        check_range("angular drag", self.angular_drag, 0.0, 1.0e4)?;
        check_vector("force", self.constant_force, MAX_FORCE)?;
        check_vector("torque", self.constant_torque, MAX_FORCE)?;
        check_range("the skid height", self.skid_height, 0.0, 1.0)?;
        check_range("rolling resistance", self.rolling_resistance, 0.0, 1.0)?;
        check_vector("the surface velocity", self.surface_velocity, 1.0e3)?;
        self.material.validate()?;
        self.validate_triangle_materials()?;
        self.validate_parts()?;
        self.validate_mass()?;
        if self.kind == BodyKind::Dynamic {
            self.validate_dynamic_shape()?;
        }
        if self.kind == BodyKind::Static || self.asleep {
            (self.linear_velocity, self.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        }
        self.asleep &= self.kind == BodyKind::Dynamic;
        Ok(self)
    }

    fn validate_parts(&self) -> Result<()> {
        let Some(parts) = &self.parts else { return Ok(()) };
        let children = self.shape.children().len();
        if parts.len() != children || children == 0 {
            return Err(Error::invalid(format!("{} parts were given for a shape of {children} children", parts.len())));
        }
        parts.iter().try_for_each(|part| part.material.validate())
    }

    fn validate_triangle_materials(&self) -> Result<()> {
        let Some(TriangleMaterials { materials, indices }) = self.triangle_materials.as_deref() else { return Ok(()) };
        let has_triangles = matches!(self.shape.geometry(), Geometry::Mesh(_) | Geometry::HeightField(_));
        let triangles = if has_triangles { self.shape.piece_count() as usize } else { 0 };
        if indices.len() != triangles || triangles == 0 {
            let given = indices.len();
            return Err(Error::invalid(format!("{given} materials were given for a shape of {triangles} triangles")));
        }
        if let Some(index) = indices.iter().max().filter(|&&index| usize::from(index) >= materials.len()) {
            return Err(Error::invalid(format!("a triangle has material {index}, but there are {}", materials.len())));
        }
        materials.iter().try_for_each(Material::validate)
    }

    fn validate_mass(&self) -> Result<()> {
        let check_mass = |mass| check_range("mass", mass, *MASS_RANGE.start(), *MASS_RANGE.end());
        match &self.mass {
            Mass::FromDensity => Ok(()),
            Mass::Total(mass) => check_mass(*mass),
            Mass::Exact(exact) => {
                check_mass(exact.mass)?;
                check_vector("the centre of mass", exact.center, 1.0e4)?;
                (0..3).try_for_each(|axis| check_vector("inertia", exact.inertia.col(axis), 1.0e25))
            }
        }
    }

    fn validate_dynamic_shape(&self) -> Result<()> {
        const LARGEST_M: f32 = 1.0e4;
        let bounds = self.shape.local_aabb();
        if self.shape.as_height_field().is_some()
            || !bounds.min.abs().max(bounds.max.abs()).cmple(Vec3::splat(LARGEST_M)).all()
        {
            return Err(Error::invalid("a dynamic body cannot be a plane, a height field, or reach beyond 10 km"));
        }
        Ok(())
    }
}

/// How a body stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// The pose of its origin.
    pub pose: Pose,
    /// The velocity of its centre of mass.
    pub linear_velocity: Vec3,
    /// In world axes.
    pub angular_velocity: Vec3,
    /// Goes up whenever the pose changes, and at no other time.
    pub move_timestamp: u64,
    /// Whether it is asleep, in which case both velocities are zero.
    pub asleep: bool,
    /// Whether it is suspended.
    pub suspended: bool,
}
