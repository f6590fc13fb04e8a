//! What a character's controller is shown of the world.

use std::cell::Cell;
use std::ops::ControlFlow;

use glam::{DVec3, Mat3, Vec3};

use crate::collision::Tree;
use crate::math::Aabb;
use crate::physics::WorldSettings;
use crate::physics::bodies::{Activity, Bodies, BodySim, Ground};
use crate::physics::character::{Bearer, CharacterTouch, Obstacle, Surroundings};
use crate::physics::contacts::Pairs;
use crate::physics::drive::Land;
use crate::physics::price;
use crate::physics::scene::{Collider, Role, Scene};

/// A resting character is woken by anything that moves this close to it.
const ALERT_DISTANCE_M: f32 = 0.1;
/// The bodies that a character stands among are counted up to this many.
const MOST_CROWDING: u32 = 32;

/// The world as one character sees it in one tick.
pub(super) struct Around<'a> {
    pub own: &'a Collider,
    pub scene: &'a Scene,
    pub bodies: &'a Bodies,
    pub pairs: &'a Pairs,
    pub tree: &'a Tree,
    pub settings: &'a WorldSettings,
    pub ground: Ground<'a>,
    pub seconds: f32,
    /// The work that it may do, what it has done, and whether it has asked for more.
    pub allowance: u32,
    pub work: Cell<u32>,
    pub has_refused: Cell<bool>,
}

impl Around<'_> {
    /// Lists the bodies that pressed on the character in the solver.
    pub fn find_strikes(&self, strikes: &mut Vec<CharacterTouch>) {
        for pair in self.pairs.of(self.own.id.index()).map(|pair| &self.pairs[pair]) {
            let (body, other) = (pair.bodies[0], &self.bodies[pair.bodies[0]]);
            for manifold in pair.manifolds.iter().filter(|manifold| manifold.was_pressed()) {
                let child = self.scene[body].shape.piece(manifold.pieces[0], &other.pose, other.center).child;
                let (point, normal) = (other.center + manifold.deepest_arm().as_dvec3(), -manifold.normal());
                let approach_speed = manifold.approach_speed().max(0.0);
                strikes.push(CharacterTouch { body, child, point, normal, approach_speed });
            }
        }
        strikes.sort_unstable_by_key(|strike| (strike.body, strike.child, strike.approach_speed.to_bits()));
    }

    /// Whether something moves near it, or there is more there than it may look over.
    pub fn is_stirred(&self, own: &BodySim) -> bool {
        let (region, mut work) = (own.aabb(self.own).grown(ALERT_DISTANCE_M), 0);
        let stirs = |body| {
            let other = &self.bodies[body];
            let has_moved = if other.role == Role::Character {
                other.motion != Vec3::ZERO
            } else {
                other.pose != other.previous_pose
            };
            let stirs = other.activity == Activity::Awake && has_moved && body != own.body;
            work += if body == own.body { 0 } else { price::BOX };
            if stirs || work > self.allowance { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let is_stirred = !self.bodies.awake().is_empty() && self.tree.overlapping(&region, stirs).is_break();
        // How soon it came on something depends on the shape of the tree.
        self.charge(if is_stirred { 0 } else { work });
        is_stirred
    }

    /// How many other bodies' boxes its own meets.
    pub fn crowding(&self, own: &BodySim) -> u32 {
        let region = own.aabb(self.own);
        let count: u32 =
            [self.tree, &self.scene.fixed].map(|tree| tree.count_overlapping(&region, MOST_CROWDING)).iter().sum();
        count.saturating_sub(1).min(MOST_CROWDING)
    }

    /// Visits the bodies of a tree that the character may meet in `region`, until it can afford no more.
    #[inline]
    fn search(&self, tree: &Tree, region: &Aabb, mut visit: impl FnMut(u32)) {
        let mut found = 0;
        let _ = tree.overlapping(region, |body| {
            if body != self.own.id.index() && self.own.meets(&self.scene[body]) {
                visit(body);
            }
            found += 1;
            if self.affords(u32::from(found % price::SIFTED_PER_UNIT == 0)) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
    }
}

impl Land for Around<'_> {
    fn ground_height(&self, x: f64, y: f64) -> f64 {
        self.ground.ground_height(x, y)
    }

    fn water_level(&self) -> f64 {
        self.ground.water_level()
    }
}

impl Surroundings for Around<'_> {
    fn gravity(&self) -> Vec3 {
        self.settings.gravity
    }

    fn bounds(&self) -> Aabb {
        self.settings.bounds
    }

    fn visit_fixed(&self, region: &Aabb, visit: impl FnMut(u32)) {
        self.search(&self.scene.fixed, region, visit);
    }

    fn visit_moving(&self, region: &Aabb, visit: impl FnMut(u32)) {
        self.search(self.tree, region, visit);
    }

    fn bearer(&self, body: u32, point: DVec3) -> Option<Bearer> {
        self.scene.get(body).filter(|collider| collider.role == Role::Dynamic && !collider.suspended)?;
        // A carrier's motion is in no velocity, and is shared whatever the masses.
        let sim = self.bodies.get(body).filter(|sim| !sim.loads.was_carried || sim.activity != Activity::Awake)?;
        let (arm, inverse_tensor) = ((point - sim.center).as_vec3(), sim.inertia.inverse_tensor(sim.pose.rotation));
        let is_awake = sim.activity == Activity::Awake;
        let velocity = if is_awake { sim.linear_velocity + sim.angular_velocity.cross(arm) } else { Vec3::ZERO };
        let own_mass = self.bodies[self.own.id.index()].inertia.inverse_mass.recip();
        let (mut riders, mut holder) = (0_u16, sim.drive.is_some().then_some(velocity));
        if !self.affords(price::BOX * self.pairs.count_of(body)) {
            return None;
        }
        let touching = self.pairs.of(body).map(|pair| &self.pairs[pair]).filter(|pair| !pair.manifolds.is_empty());
        let mut friction = if sim.drive.is_some() { 1.0 } else { 0.0 };
        for (pair, other) in touching.filter_map(|pair| Some((pair, self.obstacle(pair.other(body))?))) {
            if other.is_character {
                riders = riders.saturating_add(1);
                continue;
            }
            friction = pair.manifolds[0].friction().clamp(friction, 1.0);
            // What is lighter than the character cannot impose its motion.
            let spin = other.angular_velocity.cross((point - other.pose.position).as_vec3());
            let imposed = if other.mass >= own_mass { other.linear_velocity + spin } else { Vec3::ZERO };
            holder = holder.filter(|best| best.distance(velocity) <= imposed.distance(velocity)).or(Some(imposed));
        }
        let [x, y, z] =
            Vec3::AXES.map(|axis| axis * sim.inertia.inverse_mass + (inverse_tensor * arm.cross(axis)).cross(arm));
        Some(Bearer {
            velocity,
            // Riders all move at once, so each has only its part of the mass to push on (Tonge's mass splitting).
            mobility: Mat3::from_cols(x, y, z) * f32::from(riders.max(1)),
            holder,
            friction,
        })
    }

    #[inline]
    fn charge(&self, work: u32) {
        self.work.update(|done| done.saturating_add(work));
    }

    #[inline]
    fn affords(&self, work: u32) -> bool {
        self.has_refused.update(|has_refused| has_refused || self.work.get().saturating_add(work) > self.allowance);
        self.charge(if self.has_refused() { 0 } else { work });
        !self.has_refused()
    }

    #[inline]
    fn has_refused(&self) -> bool {
        self.has_refused.get()
    }

    fn obstacle(&self, body: u32) -> Option<Obstacle<'_>> {
        let collider = self.scene.get(body).filter(|collider| !collider.suspended)?;
        let mut obstacle = Obstacle {
            shape: &collider.shape,
            parts: collider.parts(),
            pose: collider.pose,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            surface_velocity: collider.surface_velocity().unwrap_or_default(),
            mass: f32::INFINITY,
            is_character: collider.role == Role::Character,
            is_sensor: collider.sensor,
            is_shell: collider.shell,
        };
        let Some(sim) = self.bodies.get(body) else { return Some(obstacle) };
        (obstacle.pose, obstacle.mass) = (sim.pose, sim.inertia.inverse_mass.recip());
        if sim.activity == Activity::Awake {
            if obstacle.is_character {
                obstacle.linear_velocity = sim.motion / self.seconds;
            } else {
                obstacle.linear_velocity = (sim.pose.position - sim.previous_pose.position).as_vec3() / self.seconds;
                (obstacle.pose, obstacle.angular_velocity) = (sim.previous_pose, sim.turn / self.seconds);
            }
        }
        Some(obstacle)
    }
}
