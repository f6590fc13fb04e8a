//! What acts on each awake body in a tick, and how far that is likely to take it.

use glam::Vec3;

use super::{Bodies, BodySim, Ground, Size, Summary};
use crate::physics::WorldSettings;
use crate::physics::drive::DrivenBody;
use crate::physics::scene::Role;
use crate::physics::tick::{CHUNK, Tick};

/// In choosing sub-steps, no body counts as thinner than this share of its radius.
const THINNEST_SHARE: f32 = 0.1;

/// The bodies whose contacts need a new look.
#[derive(Debug, Default)]
pub(crate) struct Stale {
    /// They have just been given new fat AABBs.
    pub refitted: Vec<u32>,
    /// Their grip has changed.
    pub regripped: Vec<u32>,
}

impl Bodies {
    pub fn begin_tick(&mut self) {
        self.summaries.clear();
        self.railed.clear();
    }

    /// Whether some awake body has not had its forces in this tick.
    pub fn awaits_forces(&self) -> bool {
        self.summaries.len() < self.awake
    }

    /// Works out what acts on those bodies, and predicts their motion.
    pub fn apply_forces(&mut self, &Tick { scene, settings, clock, executor, .. }: &Tick<'_>, stale: &mut Stale) {
        let (ground, seconds) = (Ground::new(scene, settings), clock.tick_seconds);
        let kept_by_drag = [settings.linear_drag, settings.angular_drag].map(|drag| libm::expf(-drag * seconds));
        let down = settings.gravity.normalize_or_zero();
        let waiting = &mut self.all[self.summaries.len()..self.awake];
        let outputs = executor.chunks_with(waiting, CHUNK, &mut self.outputs, |_, bodies, output| {
            for sim in bodies {
                if sim.last_step != clock.steps {
                    (sim.last_step, sim.first_velocity) = (clock.steps, sim.linear_velocity);
                }
                if sim.role == Role::Dynamic {
                    sim.gather_loads(settings, &ground, kept_by_drag, seconds);
                    output.railed.extend(sim.inertia.has_rails().then_some(sim.body));
                    if sim.drive.is_some() && sim.renew_grip() {
                        output.stale.regripped.push(sim.body);
                    }
                }
                sim.predict(seconds);
                let may_leave = sim.role != Role::Static && sim.reach >= sim.fat_until;
                if may_leave && sim.check_fat_box(&scene[sim.body], &settings.tuning) {
                    output.stale.refitted.push(sim.body);
                }
                output.summaries.push(sim.summary(settings, down));
            }
        });
        for output in outputs {
            stale.refitted.append(&mut output.stale.refitted);
            stale.regripped.append(&mut output.stale.regripped);
            self.railed.append(&mut output.railed);
            self.summaries.append(&mut output.summaries);
        }
    }
}

impl BodySim {
    #[inline]
    fn gather_loads(&mut self, settings: &WorldSettings, ground: &Ground<'_>, kept_by_drag: [f32; 2], seconds: f32) {
        let loads = self.loads;
        (self.loads.for_tick, self.loads.was_carried) = ([Vec3::ZERO; 2], loads.lent.is_some());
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
        if self.inertia.has_rails() {
            (self.linear_velocity, self.acceleration) =
                (self.inertia.on_rails(self.linear_velocity), self.inertia.on_rails(self.acceleration));
        }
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
        let turn = self.surface_spin() * seconds;
        self.spin_travel = (turn.length().min(2.0) * self.size.spin_radius).min(self.swing(turn));
        self.reach = self.odometer + f64::from(self.motion.length() + self.spin_travel);
    }

    #[inline]
    fn summary(&self, settings: &WorldSettings, down: Vec3) -> Summary {
        let Size { radius, core_radius, .. } = self.size;
        Summary {
            reach: self.reach,
            center: self.center.as_vec3(),
            body: self.body,
            role: self.role,
            is_ready_to_sleep: self.is_ready_to_sleep(settings),
            is_free: self.inertia.root_inverse_inertia.min_element() > 0.0 && !self.inertia.has_rails(),
            inverse_mass: self.inertia.inverse_mass,
            weight: self.acceleration.dot(down).max(0.0) / self.inertia.inverse_mass,
            radius,
            inner_radius: core_radius.max(THINNEST_SHARE * radius),
        }
    }
}
