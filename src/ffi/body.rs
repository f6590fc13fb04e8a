//! Creating, describing and changing bodies.

use std::sync::Arc;

use libc::size_t;

use super::body_def::{
    HeftAxes, HeftBodyDef, HeftBodyType, HeftFilter, HeftMaterial, HeftPart, read_axes, read_body_type, read_parts,
};
use super::collision::HeftMassProperties;
use super::pointer::{In, Out};
use super::shape_handle::HeftShape;
use super::status::HeftStatus;
use super::value::{HeftAabb, HeftBool, HeftPose, HeftVec3, read_bool};
use super::world::HeftWorld;
use crate::Error;
use crate::physics::{BodyDef, BodyId, BodyState, Mass, TriangleMaterials};

/// A body of one world. Zero is no body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftBody {
    pub id: u64,
}

impl HeftBody {
    pub(super) fn id(self) -> BodyId {
        BodyId::from_bits(self.id)
    }

    pub(super) fn optional(self) -> Option<BodyId> {
        (self.id != 0).then(|| self.id())
    }
}

impl From<BodyId> for HeftBody {
    fn from(id: BodyId) -> Self {
        Self { id: id.to_bits() }
    }
}

/// How a body stands.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftBodyState {
    /// The pose of its origin.
    pub pose: HeftPose,
    /// The velocity of its centre of mass.
    pub linear_velocity: HeftVec3,
    /// In world axes.
    pub angular_velocity: HeftVec3,
    /// Goes up whenever the pose changes, and at no other time.
    pub move_timestamp: u64,
    /// While it is asleep, both velocities are zero.
    pub asleep: HeftBool,
    pub suspended: HeftBool,
}

impl From<BodyState> for HeftBodyState {
    fn from(state: BodyState) -> Self {
        Self {
            pose: state.pose.into(),
            linear_velocity: state.linear_velocity.into(),
            angular_velocity: state.angular_velocity.into(),
            move_timestamp: state.move_timestamp,
            asleep: state.asleep.into(),
            suspended: state.suspended.into(),
        }
    }
}

/// Adds a body.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_create(world: HeftWorld, def: In<HeftBodyDef>, body: Out<HeftBody>) -> HeftStatus {
    world.with(|world| {
        let def = def.read_def("def")?.read(|| Err(Error::invalid("a new body needs a geometry")))?;
        body.put("body", || Ok(world.create_body(def)?.into()))
    })
}

/// Removes a body and its joints. What rested on it wakes, and its touches end in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_destroy(world: HeftWorld, body: HeftBody) -> HeftStatus {
    world.with(|world| world.destroy_body(body.id()))
}

/// Describes a body as it is now, with `HEFT_GEOMETRY_UNCHANGED` for its shape. `size` is the sizeof `def`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_def(
    world: HeftWorld,
    body: HeftBody,
    def: Out<HeftBodyDef>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| def.put_def("def", size, || Ok(world.body(body.id())?.into())))
}

/// Changes all that `def` describes at once, but for the pose, the velocities, `asleep` and `suspended`.
/// Like every setter, it wakes the body if it changes anything.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_configure(world: HeftWorld, body: HeftBody, def: In<HeftBodyDef>) -> HeftStatus {
    world.with(|world| {
        let new = def.read_def("def")?.read(|| world.body(body.id()))?;
        world.update_body(body.id(), |def| {
            let BodyDef { pose, linear_velocity, angular_velocity, asleep, suspended, .. } = *def;
            *def = BodyDef { pose, linear_velocity, angular_velocity, asleep, suspended, ..new };
        })
    })
}

/// Reads a body's pose, velocities and sleep. `size` is the sizeof `state`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_state(
    world: HeftWorld,
    body: HeftBody,
    state: Out<HeftBodyState>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| state.put_sized("state", size, || Ok(world.body_state(body.id())?.into())))
}

/// Makes a body static, kinematic or dynamic.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_type(world: HeftWorld, body: HeftBody, body_type: HeftBodyType) -> HeftStatus {
    world.with(|world| {
        let kind = read_body_type(body_type)?;
        world.update_body(body.id(), |def| def.kind = kind)
    })
}

/// Gives a body another shape, with a part for each child of a compound, or with none.
/// A new height field of the same size wakes only what lies where it differs.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_shape(
    world: HeftWorld,
    body: HeftBody,
    shape: HeftShape,
    parts: In<HeftPart>,
    part_count: size_t,
) -> HeftStatus {
    world.with(|world| {
        let new = (shape.get()?, read_parts(parts, part_count)?, None);
        world.update_body(body.id(), |def| (def.shape, def.parts, def.triangle_materials) = new)
    })
}

/// Sets the material of a body that has no parts.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_material(world: HeftWorld, body: HeftBody, material: HeftMaterial) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.material = material.into()))
}

/// Has the body's contacts resist rolling, with a torque of up to their load times this length. Of two bodies, the
/// greater counts. The default is 0, and the most is 1 m. A ball of radius r holds on a slope of `metres / r`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_rolling_resistance(world: HeftWorld, body: HeftBody, metres: f32) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.rolling_resistance = metres))
}

/// Puts a body in a group, such as its owner's. The bodies of a group share one part of the work budget, and are static
/// to all others while they wait. At 0, the default, it shares a part with the bodies near it that have no group either.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_group(world: HeftWorld, body: HeftBody, group: u32) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.group = group))
}

/// Lets a body slide over the lips of static and kinematic bodies up to this height, as if it had a skid. The default
/// is 0, and the most is 1 m. A vehicle's is at least 4 cm, or a tenth of its radius if that is less.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_skid_height(world: HeftWorld, body: HeftBody, metres: f32) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.skid_height = metres))
}

/// Reads the mass, the centre of mass and the inertia that are in effect, in the body's frame.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_mass(world: HeftWorld, body: HeftBody, mass: Out<HeftMassProperties>) -> HeftStatus {
    world.with(|world| mass.put("mass", || Ok(world.body_mass(body.id())?.into())))
}

/// Sets the mass, which is spread as the densities spread it.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_mass(world: HeftWorld, body: HeftBody, mass: f32) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.mass = Mass::Total(mass)))
}

/// Sets the mass, the centre of mass and the inertia, in the body's frame. Null goes back to the densities.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_mass_properties(
    world: HeftWorld,
    body: HeftBody,
    mass: In<HeftMassProperties>,
) -> HeftStatus {
    world.with(|world| {
        let mass = mass.optional("mass")?.map_or(Mass::FromDensity, |mass| Mass::Exact(Box::new(mass.into())));
        world.update_body(body.id(), |def| def.mass = mass)
    })
}

/// Sets what a body meets.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_filter(world: HeftWorld, body: HeftBody, filter: HeftFilter) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.filter = filter.into()))
}

/// Makes a body a sensor, which reports touches and stops nothing, or solid again.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_sensor(world: HeftWorld, body: HeftBody, sensor: HeftBool) -> HeftStatus {
    world.with(|world| {
        let sensor = read_bool("sensor", sensor)?;
        world.update_body(body.id(), |def| def.sensor = sensor)
    })
}

/// Sets a factor on the body's gravity.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_gravity_scale(world: HeftWorld, body: HeftBody, scale: f32) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.gravity_scale = scale))
}

/// Sets the share of its weight that is borne for it: at 1 it floats.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_buoyancy(world: HeftWorld, body: HeftBody, buoyancy: f32) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.buoyancy = buoyancy))
}

/// Sets the rates of drag that are added to the world's.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_drag(world: HeftWorld, body: HeftBody, linear: f32, angular: f32) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| (def.linear_drag, def.angular_drag) = (linear, angular)))
}

/// Sets a force at the centre of mass and a torque, in world axes, that act until they are changed.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_constant_force(
    world: HeftWorld,
    body: HeftBody,
    force: HeftVec3,
    torque: HeftVec3,
) -> HeftStatus {
    world.with(|world| {
        world.update_body(body.id(), |def| (def.constant_force, def.constant_torque) = (force.into(), torque.into()))
    })
}

/// Sets the body's own axes about which it may not turn.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_locked_axes(world: HeftWorld, body: HeftBody, axes: HeftAxes) -> HeftStatus {
    world.with(|world| {
        let axes = read_axes(axes)?;
        world.update_body(body.id(), |def| def.locked_axes = axes)
    })
}

/// Sets whether a body may fall asleep.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_allow_sleep(world: HeftWorld, body: HeftBody, allow: HeftBool) -> HeftStatus {
    world.with(|world| {
        let allow = read_bool("allow", allow)?;
        world.update_body(body.id(), |def| def.allow_sleep = allow)
    })
}

/// Puts a dynamic body to sleep, which stops it, or wakes it with all that it touches.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_asleep(world: HeftWorld, body: HeftBody, asleep: HeftBool) -> HeftStatus {
    world.with(|world| world.set_asleep(body.id(), read_bool("asleep", asleep)?))
}

/// Takes a body out of the simulation with its pose and velocity kept, or puts it back.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_suspended(world: HeftWorld, body: HeftBody, suspended: HeftBool) -> HeftStatus {
    world.with(|world| world.set_suspended(body.id(), read_bool("suspended", suspended)?))
}

/// Reads the caller's own value.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_user_data(world: HeftWorld, body: HeftBody, user_data: Out<u64>) -> HeftStatus {
    world.with(|world| user_data.put("user_data", || Ok(world.body(body.id())?.user_data)))
}

/// Sets the caller's own value, which comes back in hits and events.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_user_data(world: HeftWorld, body: HeftBody, user_data: u64) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.user_data = user_data))
}

/// Gives a new handle to a body's shape, which the caller destroys.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_shape(world: HeftWorld, body: HeftBody, shape: Out<HeftShape>) -> HeftStatus {
    world.with(|world| shape.put("shape", || HeftShape::new(world.body(body.id())?.shape)))
}

/// Reads a box in the world that holds a body.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_get_bounds(world: HeftWorld, body: HeftBody, bounds: Out<HeftAabb>) -> HeftStatus {
    world.with(|world| bounds.put("bounds", || Ok(world.body_bounds(body.id())?.into())))
}

/// Two bodies with the same negative number never meet, and two with the same positive one always do. Otherwise their
/// filters decide. To keep just one pair apart, join it by `HEFT_JOINT_FILTER`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_collision_group(world: HeftWorld, body: HeftBody, group: i32) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.collision_group = group))
}

/// Sets the world's axes along which a body's centre of mass may not move.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_locked_translation(world: HeftWorld, body: HeftBody, axes: HeftAxes) -> HeftStatus {
    world.with(|world| {
        let axes = read_axes(axes)?;
        world.update_body(body.id(), |def| def.locked_translation = axes)
    })
}

/// Has a body's surface drag what touches it along at a velocity in its own axes, as a conveyor's does.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_surface_velocity(world: HeftWorld, body: HeftBody, velocity: HeftVec3) -> HeftStatus {
    world.with(|world| world.update_body(body.id(), |def| def.surface_velocity = velocity.into()))
}

/// Gives each triangle of a body's mesh or height field one of up to 256 materials, until it gets another shape.
/// `indices` has one entry for each triangle. With none, all have the body's material again.
#[unsafe(no_mangle)]
pub extern "C" fn heft_body_set_triangle_materials(
    world: HeftWorld,
    body: HeftBody,
    materials: In<HeftMaterial>,
    material_count: size_t,
    indices: In<u8>,
    index_count: size_t,
) -> HeftStatus {
    world.with(|world| {
        let materials = materials.slice("materials", material_count, 256)?.iter().map(|&one| one.into()).collect();
        let indices = indices.slice("indices", index_count, usize::MAX)?.to_vec();
        let all = (index_count > 0).then(|| Arc::new(TriangleMaterials { materials, indices }));
        world.update_body(body.id(), |def| def.triangle_materials = all)
    })
}
