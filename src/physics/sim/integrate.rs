//! What happens to each awake body before the solver and after it.

use glam::{DVec3, Quat, Vec3};

use super::body_sim::BodySim;
use super::islands::Member;
use super::{CHUNK, Clock, Ground, NONE, Simulation};
use crate::collision::{Ray, RayOptions};
use crate::math::{Aabb, rotation_from_vector};
use crate::physics::drive::DrivenBody;
use crate::physics::pool::Executor;
use crate::physics::scene::{Role, Scene};
use crate::physics::{Notice, WorldSettings};

/// A body is still while its fastest point is slower than this; a small one, slower than its own radius a second.
const STILL_M_PER_S: f32 = 0.05;
/// Nothing would stop a drifting body, so it has to be slower yet.
const STILL_ADRIFT_M_PER_S: f32 = 0.004;

/// How much of each tick's work enters a body's mean.
const WORK_SMOOTHING: f32 = 0.02;

/// What one thread has to say of one chunk of bodies.
#[derive(Debug, Default)]
pub(super) struct Share {
    refitted: Vec<u32>,
    /// Bodies whose grip has changed.
    regripped: Vec<u32>,
    members: Vec<Member>,
    troubles: Vec<Notice>,
}

/// The static bodies, less those that are gliding: the scene has them where they will be once the step is over.
#[derive(Clone, Copy)]
struct Walls<'a> {
    scene: &'a Scene,
    gliding: &'a [u32],
}

impl Simulation {
    /// Works out what acts on the awake bodies from `first` on, and how far they are likely to go.
    pub(super) fn apply_forces(&mut self, scene: &Scene, executor: Executor<'_>, first: usize) {
        let (settings, clock) = (&self.settings, self.clock);
        let ground = Ground::new(scene, self.terrain, settings);
        let kept_by_drag =
            [settings.linear_drag, settings.angular_drag].map(|drag| libm::expf(-drag * clock.tick_seconds));
        let shares =
            executor.chunks_with(&mut self.sims.awake_mut()[first..], CHUNK, &mut self.shares, |start, sims, share| {
                for (place, sim) in (first + start..).zip(sims) {
                    if sim.last_step != clock.steps {
                        (sim.last_step, sim.first_velocity) = (clock.steps, sim.linear_velocity);
                    }
                    if sim.role == Role::Dynamic {
                        sim.gather_loads(settings, &ground, kept_by_drag, clock.tick_seconds);
                        if sim.drive.is_some() && sim.renew_grip() {
                            share.regripped.push(sim.body);
                        }
                    }
                    sim.predict(clock.tick_seconds);
                    if sim.role != Role::Static && sim.reach >= sim.fat_until && sim.check_fat_box(&scene[sim.body]) {
                        share.refitted.push(sim.body);
                    }
                    share.members.push(Member::new(place as u32, sim, settings.allow_sleep));
                }
            });
        for share in shares {
            self.broad.refitted.append(&mut share.refitted);
            self.islands.members.append(&mut share.members);
            share.regripped.drain(..).for_each(|body| self.pairs.invalidate_all_of(body));
        }
    }

    /// Moves the awake bodies as the solver says, and notes those that must be stopped.
    pub(super) fn integrate(&mut self, scene: &Scene, executor: Executor<'_>) {
        let (settings, clock, batches, members) =
            (&self.settings, self.clock, self.batches.in_use(), &self.islands.members);
        let walls = Walls { scene, gliding: &self.glides.under_way };
        let shares = executor.chunks_with(
            self.sims.awake_mut(),
            CHUNK,
            &mut self.shares,
            |start, sims, Share { troubles, .. }| {
                for (sim, member) in sims.iter_mut().zip(&members[start..]) {
                    sim.work += (member.work() as f32 - sim.work) * if sim.work == 0.0 { 1.0 } else { WORK_SMOOTHING };
                    (sim.is_touching, sim.previous_pose) = (member.is_touching(), sim.pose);
                    let [batch, place] = member.solved_at;
                    if batch == NONE && sim.role == Role::Character {
                        continue;
                    }
                    let solved = (batch != NONE).then(|| &batches[batch as usize].bodies[place as usize]);
                    let (velocity, travel) = match solved {
                        Some(body) => (body.velocity(), body.travel()),
                        None if sim.role == Role::Dynamic => {
                            ((sim.linear_velocity, sim.angular_velocity), Default::default())
                        }
                        None => (
                            (sim.linear_velocity, sim.angular_velocity),
                            (sim.motion, sim.angular_velocity * clock.tick_seconds),
                        ),
                    };
                    if !(velocity.0 + velocity.1 + travel.0 + travel.1).length_squared().is_finite() {
                        (sim.linear_velocity, sim.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
                        troubles.push(Notice::NotFinite(scene[sim.body].id));
                    } else if sim.role == Role::Character {
                        // Its controller moves it, and takes this as a shove.
                        sim.linear_velocity = velocity.0;
                    } else {
                        (sim.linear_velocity, sim.angular_velocity) = velocity;
                        sim.advance(travel, member.was_near_something(), walls, settings, clock);
                        let position = sim.pose.position;
                        let is_inside = position.cmpge(settings.bounds.min.as_dvec3())
                            & position.cmple(settings.bounds.max.as_dvec3());
                        if !is_inside.all() && sim.role != Role::Static {
                            troubles.push(Notice::LeftBounds(scene[sim.body].id));
                        }
                    }
                }
            },
        );
        shares.iter_mut().for_each(|share| self.islands.troubles.append(&mut share.troubles));
    }
}

impl BodySim {
    #[inline]
    fn gather_loads(&mut self, settings: &WorldSettings, ground: &Ground<'_>, kept_by_drag: [f32; 2], seconds: f32) {
        let loads = self.loads;
        self.loads.for_tick = [Vec3::ZERO; 2];
        self.acceleration = settings.gravity * (loads.gravity_scale * (1.0 - loads.buoyancy));
        if self.drive.is_some() {
            self.steer(settings, ground, seconds);
        }
        let [force, torque] = [0, 1].map(|part| loads.constant[part] + loads.for_step[part] + loads.for_tick[part]);
        (self.acceleration, self.torque) = (self.acceleration + force * self.inertia.inverse_mass, torque);
        if force != Vec3::ZERO || torque != Vec3::ZERO {
            self.limit_loads(settings, seconds);
        }
        let own_drag = |drag: f32| if drag == 0.0 { 1.0 } else { libm::expf(-drag * seconds) };
        (self.linear_velocity, self.angular_velocity) = settings.capped(
            self.linear_velocity * (kept_by_drag[0] * own_drag(loads.linear_drag)),
            self.angular_velocity * (kept_by_drag[1] * own_drag(loads.angular_drag)),
        );
        if let Some([linear, angular]) = loads.lent {
            (self.linear_velocity, self.angular_velocity) =
                (self.linear_velocity + linear, self.angular_velocity + angular);
        }
    }

    /// Cuts an absurd load to what reaches the speed caps in one tick.
    fn limit_loads(&mut self, settings: &WorldSettings, seconds: f32) {
        let spin = self.inertia.inverse_tensor(self.pose.rotation).as_dmat3() * (self.torque * seconds).as_dvec3();
        self.torque *= (f64::from(settings.max_angular_speed) / spin.length()).min(1.0) as f32;
        self.acceleration = settings.capped(self.acceleration * seconds, Vec3::ZERO).0 / seconds;
    }

    fn steer(&mut self, settings: &WorldSettings, ground: &Ground<'_>, seconds: f32) {
        let Some(drive) = &mut self.drive else { return };
        let mut body = DrivenBody {
            pose: self.pose,
            center_of_mass: self.inertia.center,
            mass: self.inertia.inverse_mass.recip(),
            inverse_inertia: self.inertia.inverse_tensor(self.pose.rotation),
            linear_velocity: self.linear_velocity,
            angular_velocity: self.angular_velocity,
            gravity: settings.gravity,
            gravity_scale: self.loads.gravity_scale,
            buoyancy: self.loads.buoyancy,
            acceleration: self.acceleration,
            touching: self.is_touching,
        };
        drive.tick(&mut body, ground, seconds);
        (self.linear_velocity, self.angular_velocity) = (body.linear_velocity, body.angular_velocity);
        self.acceleration = body.acceleration;
    }

    #[inline]
    fn predict(&mut self, seconds: f32) {
        self.motion = (self.linear_velocity + self.acceleration * (0.625 * seconds)) * seconds;
        self.spin_travel = (self.angular_velocity.length() * seconds).min(2.0) * self.size.spin_radius;
        self.reach = self.odometer + f64::from(self.motion.length() + self.spin_travel);
    }

    #[inline]
    fn advance(
        &mut self,
        (mut moved, turn): (Vec3, Vec3),
        is_near_something: bool,
        walls: Walls<'_>,
        settings: &WorldSettings,
        clock: Clock,
    ) {
        let seconds = clock.tick_seconds;
        let is_long = |way: Vec3| way.length_squared() > self.size.inner_radius * self.size.inner_radius;
        if self.role == Role::Dynamic && is_long(moved) && (is_near_something || is_long(moved - self.motion)) {
            moved = settings.capped(moved / (2.0 * seconds), Vec3::ZERO).0 * (2.0 * seconds);
            moved = self.stop_at_walls(moved, walls);
        }
        let before = self.pose.rotation;
        let rotation = if turn == Vec3::ZERO { before } else { (rotation_from_vector(turn) * before).normalize() };
        if moved != Vec3::ZERO || turn != Vec3::ZERO {
            self.set_center(self.center + moved.as_dvec3(), rotation);
        }
        let (distance, angle) = (moved.length(), turn.length());
        self.odometer += f64::from(distance + angle.min(2.0) * self.size.spin_radius);
        self.turn = turn;
        if self.role != Role::Dynamic {
            return;
        }
        if angle > 0.003 {
            self.precess(before);
        }
        (self.linear_velocity, self.angular_velocity) = settings.capped(self.linear_velocity, self.angular_velocity);

        let is_adrift = !self.is_touching;
        let limit = if is_adrift { STILL_ADRIFT_M_PER_S } else { STILL_M_PER_S.min(self.size.radius) };
        let is_pulled = is_adrift && (self.acceleration.length_squared() > 1.0e-8 || self.torque != Vec3::ZERO);
        let is_still = distance + angle * self.size.radius < limit * seconds && !is_pulled;
        self.still_seconds = if is_still { self.still_seconds + seconds } else { 0.0 };
    }

    /// Keeps the angular momentum where it was while the body turned under it, and the energy as it was.
    #[inline]
    fn precess(&mut self, before: Quat) {
        let inverse_moments = self.inertia.root_inverse_inertia * self.inertia.root_inverse_inertia;
        if inverse_moments.min_element() == 0.0 || inverse_moments.max_element() < 1.01 * inverse_moments.min_element()
        {
            return;
        }
        let (old_axes, new_axes) = (before * self.inertia.axes, self.pose.rotation * self.inertia.axes);
        let inverse_moments = inverse_moments / inverse_moments.max_element();
        let old_spin = old_axes.conjugate() * self.angular_velocity;
        let old_momentum = old_spin / inverse_moments;
        let new_momentum = (new_axes.conjugate() * old_axes) * old_momentum;
        let new_energy = new_momentum.dot(new_momentum * inverse_moments);
        if new_energy > f32::MIN_POSITIVE {
            self.angular_velocity =
                new_axes * (new_momentum * inverse_moments) * (old_momentum.dot(old_spin) / new_energy).sqrt();
        }
    }

    /// Contacts were found for the expected path, and for little turning. Whatever came of that, no wall is crossed.
    #[inline(never)]
    fn stop_at_walls(&mut self, moved: Vec3, Walls { scene, gliding }: Walls<'_>) -> Vec3 {
        let own = &scene[self.body];
        // The centre of a ring, say, may rightly pass into things.
        if own.sensor || own.as_convex().is_none() {
            return moved;
        }
        let ray = Ray { start: self.center, end: self.center + moved.as_dvec3() };
        let mut first = 1.0;
        scene.fixed.for_each_overlapping(
            &Aabb::around(Vec3::ZERO, Vec3::ZERO).swept(moved).offset(self.center),
            |body| {
                let wall = &scene[body];
                if own.meets(wall) && !gliding.contains(&body) {
                    wall.shape.visit_ray_hits(&wall.pose, &ray, &RayOptions::default(), 1.0, |hit| {
                        if !wall.part(hit.child).sensor {
                            first = hit.fraction.min(first);
                        }
                        1.0
                    });
                }
            },
        );
        if first == 1.0 {
            return moved;
        }
        // Its contacts' separations no longer follow from the solver's travel.
        self.odometer += f64::from(moved.length() + self.size.radius);
        moved * (first - self.size.inner_radius / moved.length()).max(0.0)
    }

    /// Adds a force at a world point, for the coming tick.
    pub(super) fn press(&mut self, force: Vec3, point: DVec3) {
        self.loads.for_tick[0] += force;
        self.loads.for_tick[1] += (point - self.center).as_vec3().cross(force);
    }
}
