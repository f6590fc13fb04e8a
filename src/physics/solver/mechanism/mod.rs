//! Joints, solved exactly. A *mechanism* is a set of joints that share bodies, and is one sparse linear system.
//!
//! Mechanisms of the same build, such as ragdolls, share a plan and go through it eight at a time. A net that would
//! cost too much to factor is taken apart, and its joints are solved one by one as stiff springs.

mod appraiser;
mod axis;
mod builds;
mod bundle;
mod frames;
mod kernels;
mod knots;
mod link;
mod matrix;
mod plan;
mod reserve;

use std::sync::Arc;

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(crate) use self::appraiser::{Appraisal, Appraiser};
use self::builds::{Builds, Joint};
use self::bundle::MechanismBundle;
use self::kernels::{Answer, Repay, Sweep, SweepKnots};
use self::knots::KnotBundle;
use self::matrix::{Couplings, Matrix};
pub(crate) use self::plan::JointLayout;
use self::plan::{Part, Plan};
use super::coloring::Coloring;
use super::softness::SubStep;
use super::{Edge, Pass, SolverBody};
use crate::Result;
use crate::error::ensure;
use crate::math::simd::{LANES, VectorPath};
use crate::physics::{JointAxis, JointLoad, price};

const NONE: u32 = u32::MAX;
/// A joint that is pulled far apart is closed no faster than this, in metres or radians.
pub(super) const MAX_CLOSING_PER_S: f32 = 20.0;
/// As an edge's points, this puts a net's ball joints first in their colour.
const BALL_RANK: u8 = 2;
const KNOT_ROWS: u32 = 3;
/// Beyond this many plans, those that the last tick did not use are forgotten.
const MOST_KEPT_PLANS: usize = 32;

/// A joint as a tick begins, in world axes.
pub(crate) struct JointSetup<'a> {
    /// From each centre of mass to its frame's origin.
    pub arms: [Vec3; 2],
    pub frames: [Quat; 2],
    /// From the first frame's origin to the second's.
    pub gap: Vec3,
    pub axes: &'a [JointAxis; 6],
    pub memory: JointMemory,
}

/// What a joint keeps from one tick for the next.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct JointMemory {
    /// Along each axis.
    forces: [f32; 6],
    /// Its share of the energy that its mechanism may give back.
    reserve: f32,
}

impl JointMemory {
    pub fn is_finite(&self) -> bool {
        (self.forces.iter().sum::<f32>() + self.reserve).is_finite()
    }
}

#[derive(Debug)]
struct KeptPlan {
    /// None if the mechanism is too costly.
    plan: Option<Arc<Plan>>,
    /// The round of packing in which it was last used, and the bundle that it was filling then.
    open: (u64, usize),
}

#[derive(Debug, Default)]
pub(crate) struct Mechanisms {
    joints: Vec<Joint>,
    /// Those past `in_use` keep their buffers for later.
    bundles: Vec<MechanismBundle>,
    in_use: usize,
    plans: FxHashMap<Box<[Part]>, KeptPlan>,
    /// Counts the rounds of packing. The mechanisms of one round share no body.
    round: u64,
    matrix: (Matrix, Couplings),
    /// The ball joints of nets, and the rate of the sub-steps in which they were last solved.
    knots: Vec<KnotBundle>,
    substep_rate: f32,
    scratch: Scratch,
}

#[derive(Debug, Default)]
struct Scratch {
    builds: Builds,
    /// Each joint's mechanism, and the joint.
    sorted: Vec<(u32, u32)>,
    loose: Vec<Edge>,
    /// By body.
    has_contact: Vec<bool>,
    coloring: Coloring,
}

impl Mechanisms {
    pub(super) fn clear(&mut self) {
        self.joints.clear();
    }

    /// Adds a joint between two of the batch's bodies. An unyielding one must be no other joint's.
    pub fn add(&mut self, name: u32, bodies: [u32; 2], layout: JointLayout) {
        self.joints.push(Joint { name, bodies, layout });
    }

    /// The bodies below `yielding` are those that the solver moves.
    pub(super) fn assemble<'a>(&mut self, yielding: usize, setup: impl Fn(u32) -> JointSetup<'a>) {
        let first_round = self.round + 1;
        (self.in_use, self.round) = (0, first_round);
        if self.joints.is_empty() {
            return self.knots.clear();
        }
        let (mut sorted, mut loose) =
            (std::mem::take(&mut self.scratch.sorted), std::mem::take(&mut self.scratch.loose));
        self.scratch.builds.group(&self.joints, yielding, &mut sorted);
        for mechanism in sorted.chunk_by(|a, b| a.0 == b.0) {
            if !self.pack(mechanism, false, &setup) {
                loose.extend(mechanism.iter().map(|&(_, item)| {
                    let Joint { bodies: [a, b], layout, .. } = self.joints[item as usize];
                    Edge { a, b, item, detail: 0, points: if layout.is_ball() { BALL_RANK } else { 1 } }
                }));
            }
        }
        let mut coloring = std::mem::take(&mut self.scratch.coloring);
        let bodies = loose.iter().map(|edge| edge.a.max(edge.b) as usize + 1).max().unwrap_or(0);
        let mut knots = 0;
        coloring.for_each_color(&loose, bodies, |color| {
            let (balls, color) = color.split_at(color.partition_point(|edge| edge.points == BALL_RANK));
            for edges in balls.chunks(LANES) {
                self.knots.resize_with(self.knots.len().max(knots + 1), KnotBundle::default);
                self.knots[knots].clear();
                for &Joint { name, bodies, .. } in edges.iter().map(|edge| &self.joints[edge.item as usize]) {
                    self.knots[knots].add_lane(name, bodies, &setup(name));
                }
                knots += 1;
            }
            self.round += 1;
            color.iter().for_each(|edge| _ = self.pack(&[(0, edge.item)], true, &setup));
        });
        loose.clear();
        self.knots.truncate(knots);
        (self.scratch.sorted, self.scratch.loose, self.scratch.coloring) = (sorted, loose, coloring);
        if self.plans.len() > MOST_KEPT_PLANS {
            self.plans.retain(|_, kept| kept.open.0 >= first_round);
        }
    }

    /// Puts a mechanism in a lane, and says whether it has a plan.
    fn pack<'a>(&mut self, mechanism: &[(u32, u32)], is_soft: bool, setup: &impl Fn(u32) -> JointSetup<'a>) -> bool {
        let (parts, links) = self.scratch.builds.describe(&self.joints, mechanism);
        let kept = match self.plans.get_mut(parts) {
            Some(kept) => kept,
            None => {
                let kept = KeptPlan { plan: Plan::new(parts, links.len()).map(Arc::new), open: (0, 0) };
                self.plans.entry(parts.into()).or_insert(kept)
            }
        };
        let is_new_round = std::mem::replace(&mut kept.open.0, self.round) != self.round;
        let Some(plan) = &kept.plan else { return false };
        if is_new_round || self.bundles[kept.open.1].lanes == LANES {
            if self.bundles.len() == self.in_use {
                self.bundles.push(MechanismBundle::default());
            }
            self.bundles[self.in_use].reset(plan, is_soft);
            (kept.open.1, self.in_use) = (self.in_use, self.in_use + 1);
        }
        self.bundles[kept.open.1].add_lane(links, |part| {
            let name = self.joints[mechanism[part].1 as usize].name;
            (name, setup(name))
        });
        true
    }

    /// Marks the bundles that contacts act on.
    pub(super) fn note_touched(&mut self, contacts: &[Edge], bodies: usize) {
        if self.in_use == 0 {
            return;
        }
        let has_contact = &mut self.scratch.has_contact;
        has_contact.clear();
        has_contact.resize(bodies, false);
        for body in contacts.iter().flat_map(|edge| [edge.a, edge.b]) {
            has_contact.get_mut(body as usize).into_iter().for_each(|mark| *mark = true);
        }
        for bundle in &mut self.bundles[..self.in_use] {
            let is_touched = bundle.bodies().any(|body| has_contact[body as usize]);
            bundle.is_touched = is_touched && !bundle.is_soft;
        }
    }

    pub(super) fn bodies_of_nets(&self) -> impl Iterator<Item = u32> {
        let soft = self.bundles[..self.in_use].iter().filter(|bundle| bundle.is_soft);
        soft.flat_map(MechanismBundle::bodies).chain(self.knots.iter().flat_map(KnotBundle::bodies))
    }

    /// Does now what the relaxing pass would begin with.
    pub(super) fn repay_loans(&mut self, bodies: &[SolverBody], path: VectorPath) {
        if self.in_use > 0 {
            path.run(Repay { bundles: &mut self.bundles[..self.in_use], bodies });
        }
    }

    pub(super) fn are_touched(&self) -> bool {
        self.bundles[..self.in_use].iter().any(|bundle| bundle.is_touched)
    }

    /// Spreads through each mechanism what contacts have done to its links since the pushing pass.
    pub(super) fn answer_contacts(&mut self, bodies: &[SolverBody], step: &SubStep, path: VectorPath) {
        if self.are_touched() {
            path.run(Answer { bundles: &mut self.bundles[..self.in_use], bodies, step });
        }
    }

    pub(super) fn sweep(&mut self, pass: Pass, bodies: &[SolverBody], step: &SubStep, path: VectorPath) {
        if self.in_use > 0 {
            path.run(Sweep { bundles: &mut self.bundles[..self.in_use], matrix: &mut self.matrix, pass, bodies, step });
        }
        if !self.knots.is_empty() {
            self.substep_rate = step.rate;
            path.run(SweepKnots { bundles: &mut self.knots, pass, bodies, step });
        }
    }

    /// What a tick of this many sub-steps has cost.
    pub(super) fn work(&self, substeps: u32) -> u64 {
        self.bundles[..self.in_use].iter().map(MechanismBundle::work).sum::<u64>()
            + self.knots.len() as u64 * u64::from(KNOT_ROWS * (price::JOINT_ROW + substeps * price::JOINT_PASS))
            + self.joints.len() as u64 * u64::from(price::JOINT)
    }

    /// Gives `visit` each joint's name, what it is to keep, and its mean load over a tick of this length.
    pub fn read(&self, seconds: f32, mut visit: impl FnMut(u32, JointMemory, JointLoad)) {
        self.bundles[..self.in_use].iter().for_each(|bundle| bundle.read(seconds, &mut visit));
        self.knots.iter().for_each(|bundle| bundle.read(seconds, self.substep_rate, &mut visit));
    }

    /// Every joint is in a bundle, and no two lanes of a bundle share a body.
    pub(super) fn validate(&self) -> Result<()> {
        let mut packed = 0;
        self.read(1.0, |_, _, _| packed += 1);
        let of_mechanisms = self.bundles[..self.in_use].iter().map(|bundle| bundle.bodies().collect::<Vec<_>>());
        for mut bodies in of_mechanisms.chain(self.knots.iter().map(|bundle| bundle.bodies().collect())) {
            bodies.sort_unstable();
            ensure!(bodies.windows(2).all(|two| two[0] != two[1]), "a bundle of mechanisms holds a body twice");
        }
        ensure!(packed == self.joints.len(), "{packed} of {} joints were solved", self.joints.len());
        Ok(())
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.bundles.iter().map(MechanismBundle::memory_bytes).sum::<usize>()
            + self.matrix.0.memory_bytes()
            + self.matrix.1.memory_bytes()
            + self.knots.capacity() * size_of::<KnotBundle>()
    }
}
