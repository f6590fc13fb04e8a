//! Joints: what they keep between ticks, and how they enter islands and batches.

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use super::batches::Batches;
use super::body_sim::{Activity, Bodies, BodySim};
use super::islands::Islands;
use super::{NONE, Simulation};
use crate::math::Pose;
use crate::physics::scene::{Role, Scene};
use crate::physics::solver::{AxisForces, BallConstraint, Batch, JointSetup, SolverBody};
use crate::physics::{JointAxis, JointDef, JointId, JointKind, JointLoad, Notice};

/// The ratios of two joined masses from which more sub-steps are taken, and how many.
const UNEVEN_MASSES: [(f32, u8); 3] = [(30.0, 32), (10.0, 16), (4.0, 8)];

#[derive(Debug)]
struct Joint {
    id: JointId,
    /// [`NONE`] stands for the world.
    bodies: [u32; 2],
    frames: [Pose; 2],
    /// Its three linear axes are locked at zero.
    has_ball: bool,
    ball_force: Vec3,
    /// Whatever the ball leaves to be done.
    axes: Option<Box<Axes>>,
    load: JointLoad,
    breaking_load: [f32; 2],
    collide_connected: bool,
    user_data: u64,
}

#[derive(Debug)]
struct Axes {
    limits: [JointAxis; 6],
    forces: AxisForces,
    is_distance: bool,
    has_running_motor: bool,
}

/// Where a joint is being solved in this tick.
#[derive(Clone, Copy, Debug)]
struct Loaded {
    joint: u32,
    batch: u32,
    ball: u32,
    axes: u32,
}

#[derive(Debug, Default)]
pub(super) struct Joints {
    all: Vec<Joint>,
    places: FxHashMap<JointId, u32>,
    of_body: FxHashMap<u32, Vec<JointId>>,
    /// How many joints keep each two bodies from colliding, the lower body first.
    exemptions: FxHashMap<[u32; 2], u32>,
    loaded: Vec<Loaded>,
    broken: Vec<JointId>,
}

impl Joint {
    fn new(id: JointId, def: &JointDef) -> Self {
        let mut limits = def.kind.axes();
        let has_ball = limits[..3].iter().all(|axis| axis.is_locked() && axis.min == 0.0);
        if has_ball {
            limits[..3].fill(JointAxis::FREE);
        }
        let axes = (limits != [JointAxis::FREE; 6]).then(|| {
            let has_running_motor = limits.iter().any(|axis| axis.motor_speed != 0.0 && axis.motor_force > 0.0);
            let is_distance = matches!(def.kind, JointKind::Distance(_));
            Box::new(Axes { limits, forces: AxisForces::default(), is_distance, has_running_motor })
        });
        Self {
            id,
            bodies: [def.body_a.map_or(NONE, |body| body.index()), def.body_b.index()],
            frames: [def.frame_a, def.frame_b],
            has_ball,
            ball_force: Vec3::ZERO,
            axes,
            load: JointLoad::default(),
            breaking_load: [def.break_force, def.break_torque],
            collide_connected: def.collide_connected,
            user_data: def.user_data,
        }
    }

    /// The arms from the centres of mass to the frames, the gap between those, and how the bodies are turned.
    #[inline(always)]
    fn ends(&self, scene: &Scene, sims: &Bodies) -> ([Vec3; 2], Vec3, [Quat; 2]) {
        let end = |body: u32, frame: &Pose| match sims.get(body) {
            Some(sim) => {
                let arm = sim.rotation * (frame.position.as_vec3() - sim.inertia.center);
                (arm, sim.center + arm.as_dvec3(), sim.pose.rotation)
            }
            None => {
                let pose = scene.get(body).map_or(Pose::IDENTITY, |collider| collider.pose);
                (Vec3::ZERO, pose.compose(frame).position, pose.rotation)
            }
        };
        let (a, b) = (end(self.bodies[0], &self.frames[0]), end(self.bodies[1], &self.frames[1]));
        ([a.0, b.0], (b.1 - a.1).as_vec3(), [a.2, b.2])
    }
}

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
        joints.flat_map(|joint| joint.bodies).filter(move |&other| other != body && other != NONE)
    }

    pub fn last_of(&self, body: u32) -> Option<JointId> {
        self.of_body.get(&body)?.last().copied()
    }

    fn insert(&mut self, joint: Joint) {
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

    fn remove(&mut self, id: JointId) -> Option<Joint> {
        let place = self.places.remove(&id)?;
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

    pub fn connect_islands(&self, sims: &Bodies, islands: &mut Islands) {
        for joint in &self.all {
            let places = joint.bodies.map(|body| sims.place(body));
            let mut substeps = 0;
            if places.iter().all(|&place| islands.yields(place)) {
                let [a, b] = places.map(|place| islands.members[place as usize].inverse_mass);
                substeps =
                    UNEVEN_MASSES.into_iter().find(|&(ratio, _)| a.max(b) >= ratio * a.min(b)).map_or(0, |tier| tier.1);
            }
            islands.connect(places, substeps, joint.axes.as_ref().is_some_and(|axes| axes.has_running_motor));
        }
    }

    pub fn load(&mut self, scene: &Scene, sims: &Bodies, islands: &Islands, batches: &mut Batches) {
        self.loaded.clear();
        for (place, joint) in (0..).zip(&self.all) {
            let Some((batch_index, batch, mut bodies)) = batches.shared_by(sims, islands, joint.bodies) else {
                continue;
            };
            for (seat, body) in bodies.iter_mut().zip(joint.bodies).filter(|(seat, _)| **seat == NONE) {
                let still = || SolverBody::unyielding(Vec3::ZERO, Vec3::ZERO);
                *seat = batch.add_body(BodySim::as_obstacle(sims.get(body)).unwrap_or_else(still));
            }
            let mut loaded = Loaded { joint: place, batch: batch_index, ball: NONE, axes: NONE };
            if joint.has_ball {
                loaded.ball = batch.reserve_ball(bodies, place);
            }
            if let Some(axes) = &joint.axes {
                let (arms, gap, rotations) = joint.ends(scene, sims);
                let frames = [0, 1].map(|end| rotations[end] * joint.frames[end].rotation);
                let setup = JointSetup { bodies, arms, frames, gap, is_distance: axes.is_distance };
                loaded.axes = batch.axis_joints.add(setup, &axes.limits, &axes.forces);
            }
            self.loaded.push(loaded);
        }
    }

    #[inline]
    pub fn ball(&self, place: u32, scene: &Scene, sims: &Bodies) -> BallConstraint {
        let joint = &self.all[place as usize];
        let (arms, gap, _) = joint.ends(scene, sims);
        BallConstraint::new(arms, gap, joint.ball_force)
    }

    pub fn unload(&mut self, batches: &[Batch], seconds: f32) {
        for loaded in &self.loaded {
            let (joint, batch) = (&mut self.all[loaded.joint as usize], &batches[loaded.batch as usize]);
            joint.ball_force = batch.balls.get(loaded.ball as usize).map_or(Vec3::ZERO, BallConstraint::force);
            let read = |axes: &mut Box<Axes>| {
                batch.axis_joints.read(loaded.axes, seconds / batch.substeps as f32, &mut axes.forces)
            };
            joint.load = joint.axes.as_mut().map(read).unwrap_or_default();
            joint.load.force += joint.ball_force;
            let load = [joint.load.force.length_squared(), joint.load.torque.length_squared()];
            if !(load[0] + load[1]).is_finite() {
                joint.ball_force = Vec3::ZERO;
                joint.axes.iter_mut().for_each(|axes| axes.forces = AxisForces::default());
            } else if (0..2).any(|kind| load[kind] > joint.breaking_load[kind] * joint.breaking_load[kind]) {
                self.broken.push(joint.id);
            }
        }
    }

    pub fn memory_bytes(&self) -> usize {
        self.all.capacity() * size_of::<Joint>()
    }
}

impl Simulation {
    pub(super) fn set_joint(&mut self, scene: &Scene, id: JointId, def: &JointDef) {
        let mut joint = Joint::new(id, def);
        let bodies = joint.bodies;
        if let Some(old) = self.joints.remove(id) {
            joint.ball_force = if joint.has_ball { old.ball_force } else { Vec3::ZERO };
            joint.axes.iter_mut().zip(old.axes).for_each(|(new, old)| new.forces = old.forces);
        }
        self.joints.insert(joint);
        let pair = self.pairs.of(bodies[1]).find(|&pair| self.pairs[pair].other(bodies[1]) == bodies[0]);
        if let Some(pair) = pair.filter(|_| !def.collide_connected) {
            self.remove_pair(scene, pair);
        }
        self.rejoin(bodies);
    }

    pub(super) fn destroy_joint(&mut self, id: JointId) {
        if let Some(joint) = self.joints.remove(id) {
            self.rejoin(joint.bodies);
        }
    }

    /// Wakes two bodies whose joint has changed, and lets them find each other again.
    fn rejoin(&mut self, bodies: [u32; 2]) {
        for body in bodies {
            if let Some(sim) = self.sims.get_mut(body).filter(|sim| sim.role == Role::Dynamic) {
                sim.forget_fat_box();
                self.wake(body);
            }
        }
    }

    pub(super) fn break_joints(&mut self) {
        while let Some(joint) = self.joints.broken.pop() {
            let user_data = self.joints.all[self.joints.places[&joint] as usize].user_data;
            self.outbox.notices.push(Notice::JointBroke { joint, user_data });
            self.destroy_joint(joint);
        }
    }

    /// Notes the sleepers that are joined to something awake.
    pub(super) fn disturb_joined(&mut self) {
        for joint in &self.joints.all {
            let [a, b] = joint.bodies;
            if self.sims.is_awake(a) != self.sims.is_awake(b) {
                let other = if self.sims.is_awake(a) { b } else { a };
                let is_asleep =
                    |sim: &BodySim| sim.role == Role::Dynamic && matches!(sim.activity, Activity::Asleep { .. });
                self.narrow.disturbed.extend(self.sims.get(other).is_some_and(is_asleep).then_some(other));
            }
        }
    }

    pub fn joint_load(&self, id: JointId) -> Option<JointLoad> {
        Some(self.joints.all[*self.joints.places.get(&id)? as usize].load)
    }
}
