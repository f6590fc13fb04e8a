//! Chains and trees of jointed bodies, with every joint satisfied at the start.

use glam::DVec3;

use super::{Dice, bodies};
use crate::scene::{Axis, Joint, JointKind, Motor, Pose, Scene, Spring};

/// In N/m or N m/rad. It is within what Heft accepts, even once the scene is scaled.
const MAX_STIFFNESS: f64 = 1e16;

#[derive(Clone, Copy, PartialEq)]
pub enum Joints {
    /// With no stop, motor or damper, and springs that a tick resolves.
    Lossless,
    Any,
}

/// Adds a tree of up to `most` bodies at rest, with its root at the origin.
pub fn add_tree(dice: &mut Dice, scene: &mut Scene, size: f64, most: usize, joints: Joints) {
    let first = scene.bodies.len();
    for (count, dice) in dice.one_and_some(most).iter_mut().enumerate() {
        let mut body = bodies::any(dice, size);
        if count == 0 {
            scene.add(body);
            continue;
        }
        let parent = first + count - 1 - dice.maybe(0.3, |dice| dice.below(count as u32)) as usize;
        let start = scene.bodies[parent].pose.position;
        body.pose.position = start;
        let child = scene.add(bodies::clear_of(scene, body, dice.direction()));
        let anchor = start.midpoint(scene.bodies[child].pose.position);
        add_joint(dice, scene, Some(parent), child, anchor, joints);
    }
}

/// Ties a body to the world, at a point on its bounding sphere.
pub fn hang(dice: &mut Dice, scene: &mut Scene, body: usize, joints: Joints) {
    let anchor = scene.bodies[body].pose.position - dice.direction() * scene.bodies[body].form.radius();
    add_joint(&mut dice.fork(), scene, None, body, anchor, joints);
}

/// Joins two bodies at a frame in the world. A distance joint runs from there to the second body's origin.
pub fn join(scene: &mut Scene, kind: JointKind, body_a: Option<usize>, body_b: usize, frame: Pose) {
    let frame_a = body_a.map_or(frame, |body| scene.bodies[body].pose.inverse() * frame);
    let is_distance = matches!(kind, JointKind::Distance(_));
    let frame_b = if is_distance { Pose::default() } else { scene.bodies[body_b].pose.inverse() * frame };
    scene.joints.push(Joint { kind, body_a, frame_a, body_b, frame_b });
}

fn add_joint(dice: &mut Dice, scene: &mut Scene, a: Option<usize>, b: usize, anchor: DVec3, joints: Joints) {
    let frame = Pose { position: anchor, rotation: dice.rotation() };
    let length = anchor.distance(scene.bodies[b].pose.position);
    let mass = a.map_or(f64::INFINITY, |a| scene.bodies[a].mass).min(scene.bodies[b].mass);
    let (rate, tick) = (bodies::natural_speed(length) / length, scene.tick_seconds());
    let linear = Freedom { unit: length, inertia: mass, rate, tick, joints };
    let angular = Freedom { unit: 1.0, inertia: mass * length * length, ..linear };
    let (choice, dice) = (dice.below(8), &mut dice.fork());
    let kind = match choice {
        0 | 1 => JointKind::Ball,
        2 | 3 => JointKind::Hinge(angular.axis(dice, true)),
        4 => JointKind::Fixed,
        5 => JointKind::Slider(linear.axis(dice, false)),
        6 => JointKind::Distance(match dice.below(3) {
            1 => Axis { spring: Some(linear.spring(dice, length)), ..Axis::default() },
            2 if joints == Joints::Any => Axis::between(0.0, length * dice.between(1.0, 1.5)),
            _ => Axis::between(length, length),
        }),
        _ => JointKind::SixAxis(Box::new(six_axes(dice, linear, angular))),
    };
    join(scene, kind, a, b, frame);
}

/// Engines measure large turns about several axes in ways of their own, so at most one turn is without limits, or all.
fn six_axes(dice: &mut Dice, linear: Freedom, angular: Freedom) -> [Axis; 6] {
    let mut axes = [linear, linear, linear, angular, angular, angular].map(|freedom| {
        let has_play = dice.chance(0.4) && freedom.joints == Joints::Any;
        let play = freedom.stops(dice, 0.7);
        Axis { limits: Some(if has_play { play } else { [0.0; 2] }), ..Axis::default() }
    });
    for freed in [dice.below(6) as usize, 3 + dice.below(6) as usize] {
        if freed < 3 || (freed < 6 && axes[3..].iter().all(|axis| axis.limits.is_some())) {
            axes[freed].limits = None;
        }
    }
    if dice.chance(0.2) {
        axes[3..].fill(Axis::default());
    }
    axes
}

/// The scales of one freedom of a joint.
#[derive(Clone, Copy)]
struct Freedom {
    /// A large displacement, in metres or radians.
    unit: f64,
    inertia: f64,
    /// Of a pendulum of this size, in rad/s.
    rate: f64,
    tick: f64,
    joints: Joints,
}

impl Freedom {
    fn axis(self, dice: &mut Dice, is_angle: bool) -> Axis {
        let spring = dice.maybe(0.3, |dice| Some(self.spring(dice, 0.0)));
        if self.joints == Joints::Lossless {
            return Axis { spring: spring.filter(|_| !is_angle), ..Axis::default() };
        }
        let motor = dice.maybe(0.3, |dice| {
            let force = self.inertia * self.unit * self.rate * self.rate * dice.log(0.1, 100.0);
            Some(Motor { speed: dice.signed(3.0) * self.unit * self.rate, force })
        });
        // Stops keep the angle of a spring from wrapping.
        let (stops, has_stops) = (self.stops(dice, 2.0), dice.chance(0.4) || (is_angle && spring.is_some()));
        Axis { limits: has_stops.then_some(stops), motor: motor.filter(|_| spring.is_none()), spring }
    }

    fn stops(self, dice: &mut Dice, most: f64) -> [f64; 2] {
        [-dice.between(0.1, most) * self.unit, dice.between(0.1, most) * self.unit]
    }

    fn spring(self, dice: &mut Dice, start: f64) -> Spring {
        let is_lossless = self.joints == Joints::Lossless;
        let radians_in_tick = dice.log(0.03, if is_lossless { 0.2 } else { 100.0 });
        let frequency = (radians_in_tick / self.tick).min((MAX_STIFFNESS / self.inertia).sqrt());
        let ratio = if is_lossless { 0.0 } else { dice.maybe(0.5, |dice| dice.log(0.01, 2.0)) };
        // A stiff spring starts less stretched, so that it stores no more than a fall would give.
        let stretch = dice.signed(0.3) * self.unit * (self.rate / frequency).min(1.0);
        let stiffness = self.inertia * frequency * frequency;
        Spring { stiffness, damping: 2.0 * ratio * self.inertia * frequency, rest: start + stretch }
    }
}
