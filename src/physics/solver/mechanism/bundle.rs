//! Up to eight mechanisms of one plan, through the passes of a tick.
//!
//! A sub-step solves for the impulses that close the joints' errors as the bodies move. Those errors come from moving
//! in straight lines, so this is the SHAKE method with its correction one sub-step late, and it keeps energy as that
//! does.

use std::sync::Arc;

use glam::Vec3;

use super::axis::{Axis, Freedom};
use super::frames::Frames;
use super::link::Link;
use super::matrix::{Couplings, Matrix};
use super::plan::Plan;
use super::reserve::Reserve;
use super::{JointMemory, JointSetup, MAX_CLOSING_PER_S};
use crate::math::simd::{Baseline, LANES, Lanes, Row, WideVec3};
use crate::physics::JointLoad;
use crate::physics::solver::softness::SubStep;
use crate::physics::solver::{Pass, SolverBody};

/// A row whose pivot is under this share of its diagonal repeats other rows. Only loops and locked axes can cause that,
/// so a tree's may be much smaller.
const REDUNDANT_SHARE: f32 = 4.0e-6;
const TREE_REDUNDANT_SHARE: f32 = 1.0e-12;
/// The search for the limits and motors that hold has this many free rounds, and this many in all.
const FREE_ROUNDS: usize = 8;
const MOST_ROUNDS: usize = 32;

#[derive(Debug, Default)]
pub(super) struct MechanismBundle {
    pub plan: Arc<Plan>,
    /// The spare ones repeat the first.
    pub lanes: usize,
    /// They are single joints of nets, which other bundles pull at too.
    pub is_soft: bool,
    /// Contacts act on some link, so it keeps its matrix from the pushing pass.
    pub is_touched: bool,
    factored: Matrix,
    pub links: Vec<Link>,
    frames: Vec<Frames>,
    pub axes: Vec<Axis>,
    pub freedoms: Vec<Freedom>,
    redundant_share: Row,
    mass: Row,
    pub reserve: Reserve,
    /// How often in this tick its rows have been gone over, and its matrix factored.
    passes: u32,
    factorings: u32,
}

fn grow<T: Default>(items: &mut Vec<T>, len: usize) {
    items.resize_with(len, T::default);
}

impl MechanismBundle {
    pub fn reset(&mut self, plan: &Arc<Plan>, is_soft: bool) {
        (self.plan, self.lanes, self.is_soft, self.reserve) = (plan.clone(), 0, is_soft, Reserve::default());
        (self.passes, self.factorings) = (0, 0);
        grow(&mut self.links, plan.is_fixed.len());
        grow(&mut self.frames, plan.joints.len());
        grow(&mut self.axes, plan.rows.len());
        grow(&mut self.freedoms, plan.rows.len());
    }

    /// `joint` gives the name and the setup of each of the plan's parts.
    pub fn add_lane<'a>(&mut self, bodies: &[u32], joint: impl Fn(usize) -> (u32, JointSetup<'a>)) {
        let (lane, mut energy) = (self.lanes, 0.0);
        self.lanes += 1;
        for (link, &body) in self.links.iter_mut().zip(bodies) {
            if lane == 0 { link.bodies.fill(body) } else { link.bodies[lane] = body }
        }
        for (planned, frames) in self.plan.joints.iter().zip(&mut self.frames) {
            let (name, setup) = joint(planned.part);
            frames.fill(lane, name, &setup);
            energy += setup.memory.reserve;
            for index in planned.rows.clone() {
                let (row, freedom) = (&self.plan.rows[index], &mut self.freedoms[index]);
                self.axes[index].fill(lane, freedom, row, &setup.axes[row.axis], setup.memory.forces[row.axis]);
            }
        }
        self.reserve.energy.fill(lane, energy);
    }

    /// `Finish` takes the place of the last sub-step's `Relax`.
    #[inline(always)]
    pub fn sweep<F: Lanes>(
        &mut self,
        pass: Pass,
        bodies: &[SolverBody],
        (matrix, couplings): &mut (Matrix, Couplings),
        step: &SubStep,
    ) {
        match pass {
            Pass::Prepare => self.begin::<F>(bodies),
            Pass::Relax | Pass::Finish => self.repay_loans::<F>(bodies),
            Pass::WarmStart | Pass::Push => {}
        }
        if matches!(pass, Pass::Prepare | Pass::Relax) || (pass == Pass::Finish && self.is_soft) {
            self.aim::<F>(bodies, step);
        }
        // The rate at which errors are taken back, and the softness.
        let spring = match (pass, self.is_soft) {
            (Pass::Push, false) => Some((step.rate, 0.0)),
            (Pass::WarmStart, true) => None,
            (Pass::Push, true) => Some((step.net.bias_rate, step.net.compliance / step.net.mass_scale)),
            (Pass::Relax | Pass::Finish, true) => Some((0.0, 0.0)),
            _ => return,
        };
        self.passes += 1;
        if let Some((rate, _)) = spring {
            self.set_goals::<F>(pass, F::splat(rate), F::splat(step.seconds));
        }
        for link in &mut self.links {
            link.load::<F>(bodies);
        }
        match spring {
            Some((_, softness)) => self.solve(matrix, couplings, F::splat(softness), F::splat(step.seconds)),
            None => self.warm_start(F::splat(step.seconds)),
        }
        if !self.is_soft {
            self.correct_errors::<F>(matrix);
        }
        for (row, axis) in self.plan.rows.iter().zip(&mut self.axes) {
            axis.push(row, &mut self.links, F::load(&axis.change));
            axis.force = ((F::load(&axis.impulse) - F::load(&axis.loan)) * F::splat(step.rate)).row();
        }
        self.store::<F>(bodies);
        if self.is_touched {
            std::mem::swap(&mut self.factored, matrix);
        }
    }

    /// Gives each row back the speed that the solve left it with. Otherwise the contacts would open the joints, and
    /// closing those again would feed the contacts.
    #[inline(always)]
    pub fn answer_contacts<F: Lanes>(&mut self, bodies: &[SolverBody], step: &SubStep) {
        self.passes += 1;
        let Self { plan, links, axes, factored, .. } = self;
        for (row, axis) in plan.rows.iter().zip(&mut *axes) {
            axis.first_speed = axis.speed::<F>(row, links).row();
        }
        for link in &mut *links {
            link.load::<F>(bodies);
        }
        for (index, (row, axis)) in plan.rows.iter().zip(&*axes).enumerate() {
            factored.ask(index, &(F::load(&axis.first_speed) - axis.speed(row, links)).row());
        }
        factored.solve(&plan.pattern);
        for (index, (row, axis)) in plan.rows.iter().zip(axes).enumerate() {
            axis.push(row, links, F::load(&factored.solution(index)));
            axis.force = ((F::load(&axis.impulse) - F::load(&axis.loan)) * F::splat(step.rate)).row();
        }
        self.store::<F>(bodies);
    }

    #[inline(always)]
    pub fn store<F: Lanes>(&mut self, bodies: &[SolverBody]) {
        for (link, _) in self.links.iter_mut().zip(&self.plan.is_fixed).filter(|(_, is_fixed)| !**is_fixed) {
            link.store::<F>(bodies);
        }
    }

    #[inline(always)]
    fn begin<F: Lanes>(&mut self, bodies: &[SolverBody]) {
        let mut mass = F::zero();
        let mut share = F::splat(if self.plan.has_loop { REDUNDANT_SHARE } else { TREE_REDUNDANT_SHARE });
        for link in &mut self.links {
            share = link.begin::<F>(bodies).select(F::splat(REDUNDANT_SHARE), share);
            mass = mass + F::load(&link.inverse_mass).recip_or_zero();
        }
        (self.redundant_share, self.mass) = (share.row(), mass.row());
        for (joint, frames) in self.plan.joints.iter().zip(&mut self.frames) {
            frames.begin::<F>([&self.links[joint.links[0]], &self.links[joint.links[1]]]);
        }
        self.axes.iter_mut().for_each(|axis| (axis.total_impulse, axis.loan) = Default::default());
    }

    /// Works out the Jacobians for where the bodies now are.
    #[inline(always)]
    fn aim<F: Lanes>(&mut self, bodies: &[SolverBody], step: &SubStep) {
        let Self { plan, links, frames, axes, .. } = self;
        for (joint, frames) in plan.joints.iter().zip(&*frames).filter(|_| !self.is_soft) {
            let mut squared = F::zero();
            for index in joint.rows.clone().filter(|&index| plan.rows[index].axis < 3) {
                squared = squared + F::load(&axes[index].force) * F::load(&axes[index].force);
            }
            frames.stiffen(links, joint, squared.sqrt() * F::splat(step.seconds * step.seconds), F::load(&self.mass));
        }
        for link in links.iter_mut() {
            link.aim::<F>(bodies);
        }
        for (joint, frames) in plan.joints.iter().zip(frames) {
            let place = frames.place::<F>([&links[joint.links[0]], &links[joint.links[1]]], joint.layout);
            for (row, axis) in plan.rows[joint.rows.clone()].iter().zip(&mut axes[joint.rows.clone()]) {
                let direction = place.directions[row.axis];
                let torques = match row.axis {
                    ..3 => [place.arms[0].cross(direction), place.arms[1].cross(direction)],
                    _ => [direction; 2],
                };
                axis.aim(row, links, place.positions[row.axis], direction, torques);
            }
        }
    }

    #[inline(always)]
    fn warm_start<F: Lanes>(&mut self, seconds: F) {
        for axis in &mut self.axes {
            (axis.impulse, axis.change) = (Row::default(), (F::load(&axis.force) * seconds).row());
        }
    }

    /// The first guess at what holds is made from the speeds and forces before this pass.
    #[inline(always)]
    fn set_goals<F: Lanes>(&mut self, pass: Pass, rate: F, seconds: F) {
        // An exact solve takes back errors apart from the rest, as far as its reserve allows.
        let most = F::splat(if self.is_soft { MAX_CLOSING_PER_S } else { 0.0 });
        for ((row, axis), freedom) in self.plan.rows.iter().zip(&mut self.axes).zip(&mut self.freedoms) {
            if pass == Pass::Push && !self.is_soft {
                axis.impulse = Row::default();
            }
            if row.is_locked {
                axis.restrain(None, [rate, most, seconds]);
                continue;
            }
            axis.restrain(Some(freedom), [rate, most, seconds]);
            if pass == Pass::Push {
                axis.spring(freedom, row, seconds);
            }
            axis.guess(freedom, [axis.speed(row, &self.links), F::load(&axis.force) * seconds], seconds);
        }
    }

    /// Finds each axis's change of impulse, and leaves the matrix factored.
    #[inline(always)]
    fn solve<F: Lanes>(&mut self, matrix: &mut Matrix, couplings: &mut Couplings, softness: F, seconds: F) {
        let Self { plan, links, axes, freedoms, .. } = self;
        for (row, axis) in plan.rows.iter().zip(&mut *axes) {
            axis.first_speed = axis.speed::<F>(row, links).row();
        }
        couplings.reset(plan);
        for coupling in &plan.couplings {
            for (place, &(row, side)) in coupling.rows.iter().enumerate() {
                couplings.set_jacobian(
                    place,
                    &axes[row].turning[side],
                    axes[row].moving::<F>(&plan.rows[row], links, side),
                );
            }
            couplings.multiply(coupling);
        }
        for round in 1..=MOST_ROUNDS {
            matrix.reset(&plan.pattern, couplings, plan.is_all_locked);
            for (index, (row, axis)) in plan.rows.iter().zip(&*axes).enumerate() {
                let freedom = if row.is_locked { None } else { Some(&freedoms[index]) };
                let [speed, compliance, impulse] = axis.equation(freedom, F::load(&axis.first_speed), softness);
                let least_pivot = F::load(&self.redundant_share) * F::load(&axis.scale);
                matrix.set_row(&plan.pattern, index, [speed.row(), compliance.row(), impulse.row(), least_pivot.row()]);
            }
            matrix.factor(&plan.pattern);
            self.factorings += 1;
            matrix.solve(&plan.pattern);
            axes.iter_mut().enumerate().for_each(|(index, axis)| axis.change = matrix.solution(index));
            if plan.is_all_locked || round == MOST_ROUNDS {
                break;
            }

            // A wrong guess may call for impulses so great that taking them back would leave their rounding behind.
            links.iter_mut().for_each(|link| link.untried = link.velocity);
            for (row, axis) in plan.rows.iter().zip(&*axes) {
                axis.try_impulse(row, links, F::load(&axis.change));
            }
            let mut news = 0;
            for ((row, axis), freedom) in plan.rows.iter().zip(&mut *axes).zip(&mut *freedoms) {
                if !row.is_locked {
                    let tried = [axis.speed(row, links), F::load(&axis.impulse) + F::load(&axis.change)];
                    news |= axis.revise(freedom, tried, seconds, round < FREE_ROUNDS);
                }
            }
            links.iter_mut().for_each(|link| link.velocity = link.untried);
            if news == 0 {
                break;
            }
        }
    }

    pub fn read(&self, seconds: f32, visit: &mut impl FnMut(u32, JointMemory, JointLoad)) {
        let (rate, share) = (Baseline::splat(seconds.recip()), (self.frames.len() as f32).recip());
        for (joint, frames) in self.plan.joints.iter().zip(&self.frames) {
            let (mut forces, mut loads) = ([Row::default(); 6], [WideVec3::<Baseline>::splat(Vec3::ZERO); 2]);
            for (row, axis) in self.plan.rows[joint.rows.clone()].iter().zip(&self.axes[joint.rows.clone()]) {
                forces[row.axis] = axis.force;
                loads[row.axis / 3] =
                    loads[row.axis / 3] + axis.direction.load() * (Baseline::load(&axis.total_impulse) * rate);
            }
            let [force, torque] = loads.map(WideVec3::rows);
            for lane in 0..self.lanes.min(LANES) {
                let memory = JointMemory {
                    forces: forces.map(|force| force.0[lane]),
                    reserve: self.reserve.energy.0[lane] * share,
                };
                visit(frames.names[lane], memory, JointLoad { force: force.lane(lane), torque: torque.lane(lane) });
            }
        }
    }

    /// What the tick has cost.
    pub fn work(&self) -> u64 {
        self.plan.size.work(self.passes, self.factorings)
    }

    pub fn bodies(&self) -> impl Iterator<Item = u32> {
        self.links.iter().flat_map(|link| link.bodies[..self.lanes].iter().copied())
    }

    pub fn memory_bytes(&self) -> usize {
        self.factored.memory_bytes()
            + self.links.capacity() * size_of::<Link>()
            + self.frames.capacity() * size_of::<Frames>()
            + self.axes.capacity() * (size_of::<Axis>() + size_of::<Freedom>())
    }
}
