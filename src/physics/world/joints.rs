//! Creating, changing and destroying joints.

use super::World;
use crate::physics::edit::Edit;
use crate::physics::{JointDef, JointId, JointLoad};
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
