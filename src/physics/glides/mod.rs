//! Static bodies that are moved by a run of teleports. For one step each is kinematic, and so carries its riders.
//!
//! Invariant: between steps no glide is under way, and only static bodies have one planned.

mod carry;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(crate) use self::carry::surface_travel;
use self::carry::{Carriers, is_short_carry};
use super::bodies::{Activity, BodySim};
use super::price;
use super::scene::{Role, Scene};
use super::waker::Waker;
use crate::Result;
use crate::error::ensure;
use crate::lasting::lasting;
use crate::math::{Aabb, Pose, rotation_to_vector};

/// A longer move within one step is a teleport.
const LONGEST_GLIDE_M: f64 = 4.0;
/// Under a budget, a group's glides may take half of what the others have left of one tick's, and this part of it besides.
const LEAST_BUDGET_PART: u32 = 64;
const WORK_PER_BODY_MET: u32 = 2 * price::CANDIDATE + price::PAIR + price::PAIR_TURN;

#[derive(Debug, Default)]
pub(crate) struct Glides {
    starts: FxHashMap<u32, Start>,
    sorted: Vec<(u32, Start)>,
    under_way: Vec<u32>,
    jumps: Vec<(u32, [Aabb; 2])>,
    /// What each group's glides cost in this step.
    spent: FxHashMap<u32, u32>,
    pub carriers: Carriers,
}

lasting!(Glides { starts } { sorted under_way jumps spent carriers });

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Start {
    /// Where the body was when the last step ended.
    from: Pose,
    /// It is to leave nothing with speed.
    carries: bool,
}

impl Glides {
    /// Puts a static body where it will be at the end of the next step.
    pub fn plan(&mut self, scene: &mut Scene, body: u32, pose: Pose, carries: bool) {
        self.starts.entry(body).or_insert(Start { from: scene[body].pose, carries }).carries = carries;
        scene.place(body, pose, scene[body].shape.aabb(&pose));
    }

    /// Forgets a body's planned glide, and returns where the other bodies last saw it.
    pub fn cancel(&mut self, scene: &Scene, body: u32) -> Pose {
        self.starts.remove(&body).map_or(scene[body].pose, |start| start.from)
    }

    /// Where a body's planned glide starts, and whether it carries.
    pub fn planned(&self, body: u32) -> Option<(Pose, bool)> {
        self.starts.get(&body).map(|start| (start.from, start.carries))
    }

    /// For a time between steps.
    pub fn validate(&self, scene: &Scene) -> Result<()> {
        ensure!(self.under_way.is_empty() && self.carriers.bodies.is_empty(), "a glide has outlasted its step");
        for &body in self.starts.keys() {
            ensure!(scene.get(body).is_some_and(|collider| collider.role == Role::Static), "body {body} cannot glide");
        }
        Ok(())
    }

    pub fn under_way(&self) -> &[u32] {
        &self.under_way
    }

    /// Sets the planned glides going, for a step of this length. Those that their group cannot pay for are teleports.
    pub fn start(&mut self, scene: &Scene, seconds: f32, budget: u32, waker: &mut Waker<'_>) {
        self.sorted.extend(self.starts.drain());
        self.sorted.sort_unstable_by_key(|&(body, _)| body);
        // A body that is new or has been moved is not yet where the broad phase would find it.
        for sim in waker.bodies.awake().iter().take_while(|_| !self.sorted.is_empty()) {
            if sim.fat == Aabb::EMPTY {
                waker.contacts.broad.tree.update(sim.body, scene[sim.body].aabb());
            }
        }
        self.spent.clear();
        let mut left = budget;
        while let Some((body, Start { from, carries })) = self.sorted.pop() {
            let collider = &scene[body];
            let (before, after) = (collider.shape.aabb(&from), scene.fixed.aabb(body));
            let swept = before.union(&after);
            if from == collider.pose {
                continue;
            }
            let spent = self.spent.entry(collider.group).or_default();
            let part = if budget == 0 { Some(0) } else { (left / 2 + budget / LEAST_BUDGET_PART).checked_sub(*spent) };
            // Once nothing is left, a glide must be seen to fit beforehand.
            let most_met = part.filter(|_| budget != 0 && left == 0).map(|part| part / WORK_PER_BODY_MET);
            let mut sim = BodySim::new(body, Role::Static, &collider.shape, from);
            let is_short = || {
                if carries {
                    let travel = surface_travel(&from, &collider.pose, sim.size.spin_radius);
                    f64::from(travel) <= LONGEST_GLIDE_M && is_short_carry(scene, waker, body, &from, travel)
                } else {
                    from.position.distance(collider.pose.position) <= LONGEST_GLIDE_M
                }
            };
            let meets_more_than = |most| waker.contacts.broad.tree.count_overlapping(&swept, most) > most;
            let is_paid = part.is_some() && !most_met.is_some_and(meets_more_than);
            let lacks_memory = waker.contacts.is_short_of_memory(budget.into());
            if !is_paid || lacks_memory || collider.suspended || !is_short() || !meets_more_than(0) {
                self.jumps.push((body, [before, after]));
                continue;
            }
            sim.linear_velocity = (collider.pose.position - from.position).as_vec3() / seconds;
            sim.angular_velocity = rotation_to_vector(collider.pose.rotation * from.rotation.conjugate()) / seconds;
            sim.fat = swept;
            waker.bodies.insert(sim);
            waker.activate(body);
            let work = waker.contacts.add_pairs_around(scene, waker.bodies, waker.joints, body)
                + price::PAIR_TURN * waker.contacts.pairs.count_of(body)
                + price::EDIT;
            (*spent, left) = (spent.saturating_add(work), left.saturating_sub(work));
            waker.budget.tolls.charge(body, work);
            waker.crowd.wake_near(&swept);
            self.under_way.push(body);
            self.carriers.bodies.extend(carries.then_some(body));
        }
        // Last, since these may take bodies out of the tree.
        self.jumps.drain(..).for_each(|(body, regions)| waker.disturb(scene, body, &regions));
    }

    pub fn end(&mut self, scene: &Scene, waker: &mut Waker<'_>) {
        self.carriers.bodies.clear();
        while let Some(body) = self.under_way.pop() {
            let swept = waker.bodies[body].fat;
            waker.deactivate(scene, body, Activity::Suspended);
            waker.bodies.remove(body);
            // Its odometer is gone, and its riders must not find the old separations good.
            waker.contacts.pairs.invalidate_all_of(body);
            waker.crowd.wake_near(&swept);
        }
    }
}
