//! What a load's scripts fit its bodies with, and what they then do in each frame.

use glam::{DVec3, vec3};
use heft::collision::Shape;
use heft::math::Pose;
use heft::physics::*;

use super::site::Site;

const WATER_LEVEL_M: f64 = 1.2;
/// A wheel's ray can be as long as a prim.
const LONGEST_TRAVEL_M: f64 = 64.0;

#[derive(Clone)]
pub(super) enum Script {
    Glide,
    Teleport,
    Toggle,
    Rez,
    /// To each of these in turn.
    Reshape([Shape; 2]),
    /// These two change joints.
    Retune,
    Rejoin,
}

pub(super) enum Rig {
    Float,
    Wheels(Vec<Wheel>),
    Vehicle(VehicleType),
    /// All make for the load's middle.
    Homing,
}

impl Rig {
    fn fit(&self, world: &World, body: BodyId) -> heft::Result<()> {
        match self {
            Self::Float => world.set_floating(body, Some(Floating::default())),
            Self::Wheels(wheels) => world.set_wheels(body, wheels),
            &Self::Vehicle(kind) => world.set_vehicle(body, Some(VehicleDef::preset(kind, VehicleModel::default()))),
            Self::Homing => world.set_move_to(body, Some(MoveTo::new(DVec3::Z, 0.2))),
        }
    }
}

impl Site<'_> {
    pub fn any_wheels(&mut self) -> Rig {
        let (count, travel) = (self.count(MAX_WHEELS as f64), self.dice.log(0.1, LONGEST_TRAVEL_M) as f32);
        let wheels = (0..count).map(|n| {
            let mut wheel = Wheel::new(vec3((n / 2) as f32 * 0.1 - count as f32 * 0.025, (n % 2) as f32 - 0.5, 0.0));
            wheel.travel = travel;
            wheel
        });
        Rig::Wheels(wheels.collect())
    }

    /// Any load's dynamic bodies may have a rig.
    pub fn fit_rig(&mut self) -> heft::Result<()> {
        if self.dice.chance(0.25) && self.rig.is_none() {
            self.rig = Some(match self.dice.below(4) {
                0 => Rig::Float,
                1 => self.any_wheels(),
                2 => Rig::Vehicle(self.dice.pick(&[VehicleType::Car, VehicleType::Boat, VehicleType::Balloon])),
                _ => Rig::Homing,
            });
        }
        if let Some(Rig::Float) = self.rig {
            let mut settings = self.world.settings();
            settings.water_level = WATER_LEVEL_M;
            self.world.set_settings(settings)?;
        }
        self.built.iter().try_for_each(|&(body, _)| self.fit(body))
    }

    fn fit(&self, body: BodyId) -> heft::Result<()> {
        match &self.rig {
            Some(rig) if self.world.body(body)?.kind == BodyKind::Dynamic => rig.fit(self.world, body),
            _ => Ok(()),
        }
    }

    pub fn run_scripts(&mut self, frame: usize) -> heft::Result<()> {
        if let Some((script, count)) = self.script.clone().filter(|_| frame.is_multiple_of(self.period)) {
            (0..count).try_for_each(|index| self.run_script(&script, index, frame / self.period % 2))?;
        }
        for &(avatar, speed) in self.avatars.iter().filter(|(_, speed)| *speed > 0.0) {
            self.world.steer_character(avatar, self.scatter.heading().as_vec3() * speed)?;
        }
        Ok(())
    }

    /// `side` is 0 and 1 in turn.
    fn run_script(&mut self, script: &Script, index: usize, side: usize) -> heft::Result<()> {
        let (world, (body, pose)) = (self.world, self.built[index]);
        let shifted = Pose { position: pose.position - DVec3::X * 0.1 * side as f64, ..pose };
        match script {
            Script::Glide => world.glide_to(body, shifted),
            Script::Teleport => world.set_pose(body, shifted),
            Script::Toggle => world.update_body(body, |def| def.kind = [BodyKind::Static, BodyKind::Dynamic][side]),
            Script::Reshape(shapes) => world.update_body(body, |def| def.shape = shapes[side].clone()),
            Script::Rez => {
                let mut def = world.body(body)?;
                def.pose = pose;
                world.destroy_body(body)?;
                self.built[index].0 = world.create_body(def)?;
                self.fit(self.built[index].0)
            }
            Script::Retune => world.update_joint(self.joints[index], |def| def.frame_b.position.z = 0.01 * side as f64),
            Script::Rejoin => {
                let index = self.scatter.below(self.joints.len() as u32) as usize;
                let def = world.joint(self.joints[index])?;
                world.destroy_joint(self.joints[index])?;
                world.create_joint(def).map(|joint| self.joints[index] = joint)
            }
        }
    }
}
