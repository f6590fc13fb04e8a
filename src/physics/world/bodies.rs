//! Creating, describing and changing bodies.

use glam::{DVec3, Vec3};

use super::World;
use super::ledger::{BodyRecord, Fields, Ledger, Record};
use crate::Result;
use crate::collision::MassProperties;
use crate::math::{Aabb, Pose};
use crate::physics::edit::{BodyEdit, Edit};
use crate::physics::inertia::mass_properties;
use crate::physics::{BodyDef, BodyId, BodyKind, BodyState};

impl World {
    /// Adds a body.
    pub fn create_body(&self, def: BodyDef) -> Result<BodyId> {
        let def = def.validated()?;
        let mut record = BodyRecord::new(BodyDef { asleep: def.asleep && !def.suspended, ..def.clone() });
        self.edit(|ledger| {
            record.edited_in = ledger.batch;
            let id = BodyId::from_bits(ledger.records.insert(Record::Body(record))?);
            ledger.queue.push(Edit::CreateBody(id, Box::new(def)));
            Ok(id)
        })
    }

    /// Removes a body and its joints. What rested on it wakes, and its touches end in the next step.
    pub fn destroy_body(&self, body: BodyId) -> Result<()> {
        self.edit(|ledger| {
            ledger.body(body)?;
            for joint in ledger.joints_of.remove(&body).unwrap_or_default() {
                ledger.forget_joint(joint)?;
            }
            ledger.records.remove(body.to_bits())?;
            ledger.queue.push(Edit::DestroyBody(body));
            Ok(())
        })
    }

    /// Everything about a body, as it is now.
    pub fn body(&self, body: BodyId) -> Result<BodyDef> {
        Ok(self.usable_ledger()?.body(body)?.def.clone())
    }

    /// A body's pose, velocity and move timestamp.
    pub fn body_state(&self, body: BodyId) -> Result<BodyState> {
        Ok(self.usable_ledger()?.body(body)?.state())
    }

    /// A box in the world that holds a body.
    pub fn body_bounds(&self, body: BodyId) -> Result<Aabb> {
        self.usable_ledger()?.body(body).map(|record| record.def.shape.aabb(&record.def.pose))
    }

    /// The velocity of the point of a body that is at a point of the world.
    pub fn point_velocity(&self, body: BodyId, point: DVec3) -> Result<Vec3> {
        Pose { position: point, ..Pose::IDENTITY }.validated()?;
        let mut ledger = self.usable_ledger()?;
        let BodyRecord { def, inertia, .. } = ledger.body(body)?;
        let center = def.pose.point(inertia.as_ref().map_or(Vec3::ZERO, |inertia| inertia.center));
        Ok(def.linear_velocity + def.angular_velocity.cross((point - center).as_vec3()))
    }

    /// A body's mass, centre of mass and inertia, in its own frame.
    pub fn body_mass(&self, body: BodyId) -> Result<MassProperties> {
        Ok(mass_properties(&self.body(body)?))
    }

    /// Changes anything about a body, which wakes it: all of the change is made, or none.
    ///
    /// `change` must not call the world. A new height field of the same size wakes only what lies where it differs.
    ///
    /// ```
    /// # use heft::{collision::Shape, math::Pose, physics::*};
    /// # let world = World::new(WorldSettings::default())?;
    /// # let ball = world.create_body(BodyDef::new(BodyKind::Static, Shape::sphere(0.5)?, Pose::IDENTITY))?;
    /// world.update_body(ball, |def| {
    ///     def.kind = BodyKind::Dynamic;
    ///     def.material.restitution = 0.8;
    /// })?;
    /// assert_eq!(world.body(ball)?.kind, BodyKind::Dynamic);
    /// # Ok::<(), heft::Error>(())
    /// ```
    pub fn update_body(&self, body: BodyId, change: impl FnOnce(&mut BodyDef)) -> Result<()> {
        self.try_update_body(body, |def| {
            change(def);
            Ok(())
        })
    }

    pub(super) fn try_update_body(&self, body: BodyId, change: impl FnOnce(&mut BodyDef) -> Result<()>) -> Result<()> {
        self.edit(|ledger| {
            let record = ledger.body(body)?;
            let (before, mut def) = (record.state(), record.def.clone());
            change(&mut def)?;
            // A sleeper's flag is cleared first, or validation would zero the velocity that it is being given.
            let asleep = def.asleep;
            def.asleep &= !before.asleep;
            let def = def.validated()?;
            let wanted = BodyState { asleep, ..def.state(before.move_timestamp) };
            if def.differs_only_in_state(&record.def) && wanted == before {
                return Ok(());
            }
            // A body that stops being simulated stays where the caller last saw it, whatever a step under way does.
            let is_new_kind = def.kind != record.def.kind;
            record.set_pose(def.pose);
            record.def = def.clone();
            record.weigh();
            let after = record.state();
            ledger.queue_for_body(body, Fields::empty(), BodyEdit::Configure(Box::new(def)))?;
            queue_state(ledger, body, (!is_new_kind).then_some(&before), &after)
        })
    }

    /// Puts a dynamic body to sleep, which stops it, or wakes it with all that it touches.
    pub fn set_asleep(&self, body: BodyId, asleep: bool) -> Result<()> {
        self.edit(|ledger| {
            let def = &mut ledger.body(body)?.def;
            let asleep = asleep && def.kind == BodyKind::Dynamic;
            if asleep {
                (def.linear_velocity, def.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
            }
            ledger.queue_for_body(
                body,
                if asleep { Fields::VELOCITY } else { Fields::empty() },
                BodyEdit::Asleep(asleep),
            )
        })
    }

    /// Takes a body out of the simulation with its pose and velocity kept, or puts it back.
    pub fn set_suspended(&self, body: BodyId, suspended: bool) -> Result<()> {
        self.edit(|ledger| {
            let def = &mut ledger.body(body)?.def;
            if std::mem::replace(&mut def.suspended, suspended) == suspended && def.asleep {
                return Ok(());
            }
            ledger.queue_for_body(body, Fields::SUSPENDED, BodyEdit::Suspended(suspended))
        })
    }
}

/// Queues the parts of `after` that differ from `before`, or all of them.
fn queue_state(ledger: &mut Ledger, body: BodyId, before: Option<&BodyState>, after: &BodyState) -> Result<()> {
    if before.is_none_or(|before| before.pose != after.pose) {
        ledger.queue_for_body(body, Fields::POSE, BodyEdit::Teleport(after.pose))?;
    }
    if before.is_none_or(|before| before.linear_velocity != after.linear_velocity) {
        ledger.queue_for_body(body, Fields::LINEAR_VELOCITY, BodyEdit::LinearVelocity(after.linear_velocity))?;
    }
    if before.is_none_or(|before| before.angular_velocity != after.angular_velocity) {
        ledger.queue_for_body(body, Fields::ANGULAR_VELOCITY, BodyEdit::AngularVelocity(after.angular_velocity))?;
    }
    if before.is_none_or(|before| before.suspended != after.suspended) {
        ledger.queue_for_body(body, Fields::SUSPENDED, BodyEdit::Suspended(after.suspended))?;
    }
    if after.asleep {
        ledger.queue_for_body(body, Fields::VELOCITY, BodyEdit::Asleep(true))?;
    }
    Ok(())
}
