//! Creating, changing and destroying joints.

use super::World;
use crate::physics::edit::Edit;
use crate::physics::simulation::Simulation;
use crate::physics::{Freedom, JointAxis, JointDef, JointId, JointLoad, JointState};
use crate::{Error, Result};

impl World {
    /// Joins two bodies, or a body and the world. The joint acts while either is dynamic, and goes when either does.
    pub fn create_joint(&self, def: JointDef) -> Result<JointId> {
        let def = def.validated()?;
        self.edit(|ledger| {
            def.bodies().try_for_each(|body| ledger.body(body).map(drop))?;
            let joint = JointId::from_bits(ledger.joints.insert(def.clone())?);
            def.bodies().for_each(|body| ledger.joints_of.entry(body).or_default().push(joint));
            ledger.queue.push(Edit::SetJoint(joint, Box::new(def)));
            Ok(joint)
        })
    }

    /// Everything about a joint.
    pub fn joint(&self, joint: JointId) -> Result<JointDef> {
        self.usable_ledger()?.joints.get(joint.to_bits()).cloned()
    }

    /// Changes anything about a joint but its bodies, which wakes them. `change` must not call the world.
    pub fn update_joint(&self, joint: JointId, change: impl FnOnce(&mut JointDef)) -> Result<()> {
        self.edit(|ledger| {
            let current = ledger.joints.get_mut(joint.to_bits())?;
            let mut def = current.clone();
            change(&mut def);
            if (def.body_a, def.body_b) != (current.body_a, current.body_b) {
                return Err(Error::invalid("a joint cannot change its bodies: destroy it and create another"));
            }
            let def = def.validated()?;
            if def != *current {
                *current = def.clone();
                ledger.queue.push(Edit::SetJoint(joint, Box::new(def)));
            }
            Ok(())
        })
    }

    /// Makes a freedom's motor run at a speed, with up to a force or torque.
    pub fn set_joint_motor(&self, joint: JointId, freedom: Freedom, speed: f32, max_force: f32) -> Result<()> {
        self.update_freedom(joint, freedom, |axis| JointAxis { servo: false, ..axis.with_motor(speed, max_force) })
    }

    /// Makes a freedom's motor go to a position and stay there, at up to a speed and with up to a force or torque.
    pub fn set_joint_servo(
        &self,
        joint: JointId,
        freedom: Freedom,
        target: f32,
        max_speed: f32,
        max_force: f32,
    ) -> Result<()> {
        self.update_freedom(joint, freedom, |axis| axis.with_servo(target, max_speed, max_force))
    }

    /// Moves the target of a freedom's spring and position motor.
    pub fn set_joint_target(&self, joint: JointId, freedom: Freedom, target: f32) -> Result<()> {
        self.update_freedom(joint, freedom, |axis| JointAxis { rest: target, ..axis })
    }

    fn update_freedom(
        &self,
        joint: JointId,
        freedom: Freedom,
        change: impl FnOnce(JointAxis) -> JointAxis,
    ) -> Result<()> {
        let mut found = Ok(());
        self.update_joint(joint, |def| found = def.kind.freedom(freedom).map(|(_, axis)| *axis = change(*axis)))?;
        found
    }

    /// A freedom's angle or travel, and its speed. This waits for a step that is under way.
    pub fn joint_state(&self, joint: JointId, freedom: Freedom) -> Result<JointState> {
        let axis = self.joint(joint)?.kind.freedom(freedom)?.0;
        let (engine, scene) = self.settled()?;
        let Simulation { joints, bodies, clock, .. } = &engine.simulation;
        joints.state_of(joint, axis, &scene, bodies, clock.tick_seconds).ok_or(Error::StaleHandle("joint"))
    }

    /// Removes a joint, and wakes its bodies.
    pub fn destroy_joint(&self, joint: JointId) -> Result<()> {
        self.edit(|ledger| {
            ledger.forget_joint(joint)?;
            ledger.queue.push(Edit::DestroyJoint(joint));
            Ok(())
        })
    }

    /// What a joint carries. This waits for a step that is under way.
    pub fn joint_load(&self, joint: JointId) -> Result<JointLoad> {
        self.settled()?.0.joint_load(joint).ok_or(Error::StaleHandle("joint"))
    }
}
