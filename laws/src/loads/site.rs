//! Where a load is built, and what has been built there.

use glam::{DVec3, Vec3};
use heft::collision::{MAX_HULL_VERTICES, Shape};
use heft::math::{Aabb, Pose};
use heft::physics::*;

use super::scripts::{Rig, Script};
use crate::engines::heft::shape;
use crate::generate::{Dice, forms};
use crate::scene::Form;

pub(super) struct Site<'a> {
    pub world: &'a World,
    /// For the choices that a search may change, and for places.
    pub dice: Dice,
    pub scatter: Dice,
    /// Of all that has been built.
    pub bounds: Aabb,
    owners: u32,
    pub built: Vec<(BodyId, Pose)>,
    pub joints: Vec<JointId>,
    /// What each dynamic body is fitted with.
    pub rig: Option<Rig>,
    /// With the number of bodies or joints that it changes.
    pub script: Option<(Script, usize)>,
    /// The scripts run in one frame of this many, so that work can pile up for them to undo.
    pub period: usize,
    /// Each with its speed.
    pub avatars: Vec<(CharacterId, f32)>,
}

pub(super) fn made(form: &Form) -> Shape {
    shape(form).expect("the forms are valid")
}

pub(super) fn block(size: Vec3) -> Shape {
    made(&Form::Box { half: 0.5 * size.as_dvec3() })
}

impl<'a> Site<'a> {
    pub fn new(world: &'a World, mut dice: Dice, seed: u64) -> Self {
        let (scatter, owners) = (Dice::new(!seed, Default::default()), dice.pick(&[1, 1, 5, 100]));
        Self {
            world,
            dice,
            scatter,
            bounds: Aabb::EMPTY,
            owners,
            built: Vec::new(),
            joints: Vec::new(),
            rig: None,
            script: None,
            period: 1,
            avatars: Vec::new(),
        }
    }

    pub fn add(&mut self, kind: BodyKind, shape: Shape, pose: Pose, change: impl FnOnce(&mut BodyDef)) -> BodyId {
        self.bounds = self.bounds.union(&shape.aabb(&pose));
        let mut def = BodyDef::new(kind, shape, pose);
        def.group = 1 + self.built.len() as u32 % self.owners;
        change(&mut def);
        let body = self.world.create_body(def).expect("the loads are valid");
        self.built.push((body, pose));
        body
    }

    pub fn join(&mut self, def: JointDef) {
        self.joints.push(self.world.create_joint(def).expect("the joints are valid"));
    }

    /// From a twentieth of `most` up to all of it.
    pub fn count(&mut self, most: f64) -> usize {
        self.dice.log(most / 20.0, most).ceil() as usize
    }

    /// One choice stands for all the draws of its form.
    pub fn any_shape(&mut self) -> Shape {
        let dice = &mut Dice::new(self.dice.below(1000).into(), Default::default());
        if dice.chance(0.1) {
            return made(&Form::Hull((0..MAX_HULL_VERTICES).map(|_| dice.rotation() * DVec3::X * 0.35).collect()));
        }
        made(&forms::any(dice, 0.7))
    }

    pub fn anywhere(&mut self, reach: f64) -> Pose {
        Pose::new(
            self.scatter.within(DVec3::splat(reach)) + DVec3::Z * (reach + 1.0),
            self.scatter.rotation().as_quat(),
        )
    }

    pub fn clear(&mut self) -> heft::Result<()> {
        self.built.drain(..).try_for_each(|(body, _)| self.world.destroy_body(body))
    }
}
