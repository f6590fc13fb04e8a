//! The joints, with the forces that they keep between ticks.
//!
//! Invariants:
//! - A joint's place leads back to it, and it is listed once under each of its bodies, which exist.
//! - Two bodies are exempt from colliding exactly while some joint between them says so.

mod rows;
mod sim;
mod steering;

use std::collections::BTreeMap;

use glam::DVec3;
use rustc_hash::FxHashMap;

use self::sim::JointSim;
use self::steering::Steering;
use super::bodies::{Bodies, BodySim};
use super::scene::{Role, Scene};
use super::solver::JointLayout;
use super::tick::NONE;
use super::{JointDef, JointId, JointKind, JointLoad};
use crate::Result;
use crate::error::ensure;
use crate::lasting::lasting;

#[derive(Debug, Default)]
pub(crate) struct Joints {
    all: Vec<JointSim>,
    places: FxHashMap<JointId, u32>,
    of_body: FxHashMap<u32, Vec<JointId>>,
    /// How many joints keep each two bodies from colliding, the lower body first.
    exemptions: FxHashMap<[u32; 2], u32>,
    steered: BTreeMap<JointId, Steering>,
    broken: Vec<JointId>,
}

lasting!(Joints { all places of_body exemptions steered } { broken });

fn ordered([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl Joints {
    #[inline]
    pub fn keep_apart(&self, a: u32, b: u32) -> bool {
        !self.exemptions.is_empty() && self.exemptions.contains_key(&ordered([a, b]))
    }

    /// The bodies that are joined to this one.
    pub fn partners(&self, body: u32) -> impl Iterator<Item = u32> {
        let joints = self.of_body.get(&body).into_iter().flatten().map(|id| &self.all[self.places[id] as usize]);
        joints
            .filter(|joint| !joint.is_filter())
            .flat_map(|joint| joint.bodies)
            .filter(move |&other| other != body && other != NONE)
    }

    pub fn last_of(&self, body: u32) -> Option<JointId> {
        self.of_body.get(&body)?.last().copied()
    }

    fn binding(&self) -> impl Iterator<Item = &JointSim> {
        self.all.iter().filter(|joint| !joint.is_filter())
    }

    /// For each joint: the lines from its first body's centre, by way of its frames, to its second's.
    pub fn outlines(&self, scene: &Scene, bodies: &Bodies) -> impl Iterator<Item = Vec<DVec3>> {
        self.binding().map(|joint| {
            let ([a, b], [first, second]) = (joint.anchors(scene, bodies), joint.bodies.map(|body| bodies.get(body)));
            let over = match joint.tie.as_deref().map(|tie| &tie.kind) {
                Some(JointKind::Pulley { anchors, .. }) => &anchors[..],
                _ => &[],
            };
            [&[first.map_or(a, |sim| sim.center), a], over, &[b, second.map_or(b, |sim| sim.center)]].concat()
        })
    }

    /// The two bodies of each joint, whether its motor is running, and its rows.
    pub fn edges(&self) -> impl Iterator<Item = ([u32; 2], bool, JointLayout)> {
        self.binding().map(|joint| (joint.bodies, joint.has_running_motor, joint.layout))
    }

    /// The bodies of gears and pulleys, which trade momentum with the world.
    pub fn tied_bodies(&self) -> impl Iterator<Item = u32> {
        self.binding().filter(|joint| joint.tie.is_some()).flat_map(|joint| joint.bodies)
    }

    /// The sleepers that are joined to something awake.
    pub fn disturbed(&self, bodies: &Bodies) -> impl Iterator<Item = u32> {
        self.binding().filter_map(|&JointSim { bodies: [a, b], .. }| {
            let other = match (bodies.is_awake(a), bodies.is_awake(b)) {
                (true, false) => b,
                (false, true) => a,
                _ => return None,
            };
            bodies.get(other).is_some_and(|sim: &BodySim| sim.role == Role::Dynamic && sim.is_asleep()).then_some(other)
        })
    }

    pub fn load_of(&self, id: JointId) -> Option<JointLoad> {
        Some(self.all[*self.places.get(&id)? as usize].load)
    }

    /// One of the joints that have carried too much, with its user data.
    pub fn next_broken(&mut self) -> Option<(JointId, u64)> {
        self.broken.pop().map(|id| (id, self.all[self.places[&id] as usize].user_data))
    }

    /// Creates a joint, or replaces one and keeps its forces. Returns its bodies.
    pub fn set(&mut self, id: JointId, def: &JointDef) -> [u32; 2] {
        let mut joint = JointSim::new(id, def);
        let (bodies, angle) = (joint.bodies, self.steered.remove(&id).and_then(|old| old.angle));
        match self.places.get(&id).map(|&place| &mut self.all[place as usize]) {
            // It keeps its place, since the order of the joints is part of their mechanism's plan.
            Some(old) if (old.bodies, old.collide_connected) == (bodies, joint.collide_connected) => {
                if old.layout == joint.layout {
                    (joint.memory, joint.load) = (old.memory, old.load);
                }
                if let Some((new, old)) =
                    joint.tie.as_mut().zip(old.tie.as_ref()).filter(|(new, old)| new.kind == old.kind)
                {
                    new.clone_from(old);
                }
                *old = joint;
            }
            _ => {
                self.remove(id);
                self.insert(joint);
            }
        }
        self.steered.extend(Steering::of(def).map(|steering| (id, steering)));
        angle.into_iter().for_each(|angle| self.set_angle(id, angle));
        bodies
    }

    /// Returns the joint's bodies, if it existed.
    pub fn destroy(&mut self, id: JointId) -> Option<[u32; 2]> {
        self.remove(id).map(|joint| joint.bodies)
    }

    fn insert(&mut self, joint: JointSim) {
        self.places.insert(joint.id, self.all.len() as u32);
        joint
            .bodies
            .iter()
            .filter(|&&body| body != NONE)
            .for_each(|&body| self.of_body.entry(body).or_default().push(joint.id));
        if !joint.collide_connected {
            *self.exemptions.entry(ordered(joint.bodies)).or_default() += 1;
        }
        self.all.push(joint);
    }

    fn remove(&mut self, id: JointId) -> Option<JointSim> {
        let place = self.places.remove(&id)?;
        self.steered.remove(&id);
        let joint = self.all.swap_remove(place as usize);
        if let Some(moved) = self.all.get(place as usize) {
            self.places.insert(moved.id, place);
        }
        for body in joint.bodies {
            let Some(joints) = self.of_body.get_mut(&body) else { continue };
            joints.retain(|&other| other != id);
            if joints.is_empty() {
                self.of_body.remove(&body);
            }
        }
        let key = ordered(joint.bodies);
        if !joint.collide_connected
            && let Some(count) = self.exemptions.remove(&key).filter(|&count| count > 1)
        {
            self.exemptions.insert(key, count - 1);
        }
        Some(joint)
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn bodies_of(&self, id: JointId) -> Option<[u32; 2]> {
        Some(self.all[*self.places.get(&id)? as usize].bodies)
    }

    pub fn validate(&self, scene: &Scene) -> Result<()> {
        let (mut exemptions, mut ends) = (FxHashMap::default(), 0);
        for (place, joint @ JointSim { id, .. }) in (0..).zip(&self.all) {
            ensure!(self.places.get(id) == Some(&place), "{id:?} has lost its place");
            ensure!(joint.memory.is_finite(), "the force of {id:?} is not finite");
            for body in joint.bodies.into_iter().filter(|&body| body != NONE) {
                let is_listed = self.of_body.get(&body).is_some_and(|joints| joints.contains(id));
                ensure!(is_listed && scene.get(body).is_some(), "{id:?} has lost body {body}");
                ends += 1;
            }
            if !joint.collide_connected {
                *exemptions.entry(ordered(joint.bodies)).or_default() += 1;
            }
        }
        let listed: usize = self.of_body.values().map(Vec::len).sum();
        ensure!(self.places.len() == self.all.len() && listed == ends, "a joint that is gone is still listed");
        ensure!(exemptions == self.exemptions, "the joints disagree with their exemptions from colliding");
        ensure!(self.broken.is_empty(), "a broken joint was not destroyed");
        Ok(())
    }

    pub fn memory_bytes(&self) -> usize {
        self.all.capacity() * size_of::<JointSim>()
    }
}
