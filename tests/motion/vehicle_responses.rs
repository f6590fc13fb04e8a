//! Each behaviour of a weightless vehicle alone, against its closed form, at every frame length.

use heft::glam::{Quat, Vec3};
use heft::physics::VehicleModel::{SecondLife, UbOde};
use heft::physics::VehicleParameter::{AngularMotorDirection, LinearMotorDirection};
use heft::physics::{BodyId, VehicleDef, VehicleFlags, VehicleModel, VehicleParameter};

use crate::site::*;

const START: Vec3 = v(0.0, 0.0, 50.0);
const BOTH: &[VehicleModel] = &[UbOde, SecondLife];

struct Trial {
    site: Site,
    body: BodyId,
    model: VehicleModel,
}

/// A vehicle with one behaviour switched on, for each model and frame length.
fn trials(models: &[VehicleModel], rotation: Quat, tune: impl Fn(&mut VehicleDef)) -> Vec<Trial> {
    let frames = [FRAME, 1.0 / 20.0, 1.0 / 30.0, 1.0 / 45.0, 1.0 / 60.0];
    let trial = |model, frame| {
        let site = Site { frame, ..Site::with_terrain(|_, _| 10.0) };
        site.configure(|settings| settings.water_level = 20.0);
        let (body, mut def) = (site.dynamic(pose(START, rotation), Vec3::splat(2.0), 300.0), VehicleDef::plain(model));
        def.buoyancy = 1.0;
        (def.linear_friction_timescale, def.angular_friction_timescale) = (Vec3::splat(1.0e9), Vec3::splat(1.0e9));
        tune(&mut def);
        site.world.set_vehicle(body, Some(def)).unwrap();
        Trial { site, body, model }
    };
    models.iter().flat_map(|&model| frames.map(|frame| trial(model, frame))).collect()
}

impl Trial {
    fn set(&self, parameter: VehicleParameter) {
        self.site.world.set_vehicle_parameter(self.body, parameter).unwrap();
    }

    /// Sets a motor afresh in every frame.
    fn hold(&mut self, parameter: VehicleParameter, seconds: f32) {
        self.set(parameter);
        let body = self.body;
        self.site.watch(seconds, |site| site.world.set_vehicle_parameter(body, parameter).unwrap());
    }

    fn coast(&mut self, velocity: Vec3, spin: Vec3, seconds: f32) {
        self.site.world.set_linear_velocity(self.body, velocity).unwrap();
        self.site.world.set_angular_velocity(self.body, spin).unwrap();
        self.site.run(seconds);
    }

    fn velocity(&self) -> Vec3 {
        self.site.body(self.body).linear_velocity
    }

    fn spin(&self) -> Vec3 {
        self.site.body(self.body).angular_velocity
    }

    /// Within 2% of `scale`.
    #[track_caller]
    fn expect(&self, measured: f32, expected: f32, scale: f32) {
        let context = format!("{:?} at {} Hz", self.model, 1.0 / self.site.frame);
        assert!((measured - expected).abs() <= 0.02 * scale.abs(), "{context}: {measured}, expected {expected}");
    }

    #[track_caller]
    fn expect_vector(&self, measured: Vec3, expected: Vec3) {
        self.expect(measured.distance(expected), 0.0, expected.length());
    }
}

/// What is left at `time` of a unit displacement under x'' = -stiffness x - damping x'.
fn spring(stiffness: f32, damping: f32, time: f32) -> f32 {
    let (half, discriminant) = (damping / 2.0, damping * damping / 4.0 - stiffness);
    let rate = discriminant.abs().sqrt().max(1.0e-3);
    let (even, odd) = if discriminant > 0.0 {
        ((rate * time).cosh(), (rate * time).sinh())
    } else {
        ((rate * time).cos(), (rate * time).sin())
    };
    (-half * time).exp() * (even + odd * half / rate)
}

#[test]
fn motors_and_friction_settle_where_they_balance() {
    for mut trial in trials(BOTH, yaw(30.0), |def| {
        (def.linear_motor_timescale, def.linear_friction_timescale.x) = (2.0, 6.0);
        (def.angular_motor_timescale, def.angular_friction_timescale.x) = (2.0, 6.0);
    }) {
        let (forward, share) = (yaw(30.0) * Vec3::X, 0.75 * (1.0 - (-2.0_f32 / 1.5).exp()));
        trial.set(AngularMotorDirection(Vec3::X * 2.0));
        trial.hold(LinearMotorDirection(Vec3::X * 10.0), 2.0);
        trial.expect_vector(trial.velocity(), forward * 10.0 * share);
        trial.expect_vector(trial.spin(), forward * 2.0 * share);
    }
}

#[test]
fn a_motor_that_is_set_once_loses_its_grip() {
    for mut trial in trials(BOTH, Quat::IDENTITY, |def| {
        (def.linear_motor_timescale, def.linear_motor_decay_timescale) = (2.0, 1.0);
        (def.angular_motor_timescale, def.angular_motor_decay_timescale) = (2.0, 1.0);
    }) {
        trial.set(LinearMotorDirection(Vec3::X * 10.0));
        trial.set(AngularMotorDirection(Vec3::X * 2.0));
        trial.site.run(10.0);
        let decay: f32 = if trial.model == UbOde { 1.2 } else { 1.0 };
        trial.expect_vector(trial.velocity(), Vec3::X * 10.0 * (1.0 - (-decay / 2.0).exp()));
        trial.expect_vector(trial.spin(), Vec3::X * 2.0 * (1.0 - (-0.5_f32).exp()));
    }
}

#[test]
fn friction_acts_on_each_axis_of_the_reference_frame() {
    for mut trial in trials(BOTH, Quat::IDENTITY, |def| {
        (def.reference_frame, def.linear_friction_timescale) = (yaw(90.0), v(4.0, 1.0, 2.0));
    }) {
        trial.coast(Vec3::splat(6.0), Vec3::ZERO, 1.0);
        trial.expect_vector(trial.velocity(), 6.0 * v(-1.0, -0.25, -0.5).exp());
    }
}

#[test]
fn buoyancy_scales_gravity() {
    for buoyancy in [-1.0, 0.5] {
        for mut trial in trials(BOTH, Quat::IDENTITY, |def| def.buoyancy = buoyancy) {
            trial.site.run(1.0);
            trial.expect_vector(trial.velocity(), Vec3::NEG_Z * GRAVITY * (1.0 - buoyancy));
        }
    }
}

#[test]
fn linear_deflection_swings_a_skid_toward_the_nose() {
    for mut trial in trials(BOTH, Quat::IDENTITY, |def| {
        (def.linear_deflection_efficiency, def.linear_deflection_timescale) = (0.5, 1.0);
    }) {
        trial.coast(v(5.0, 5.0, 0.0), Vec3::ZERO, 2.0);
        let (start, left) = (45.0_f32.to_radians(), (-1.0_f32).exp());
        // ubODE pulls the velocity along the chord, so it loses speed and follows tan(angle / 2).
        let angle = if trial.model == UbOde { 2.0 * ((start / 2.0).tan() * left).atan() } else { start * left };
        let kept = if trial.model == UbOde { ((start / 2.0).cos() / (angle / 2.0).cos()).powi(2) } else { 1.0 };
        trial.expect_vector(trial.velocity(), Quat::from_rotation_z(angle) * Vec3::X * 50.0_f32.sqrt() * kept);
    }
}

#[test]
fn angular_deflection_swings_the_nose_toward_the_travel() {
    for mut trial in trials(BOTH, yaw(30.0), |def| {
        (def.angular_deflection_efficiency, def.angular_deflection_timescale) = (0.5, 1.0);
    }) {
        trial.coast(Vec3::X * 5.0, Vec3::ZERO, 1.0);
        let left = if trial.model == UbOde { spring(0.5, 0.0, 1.0) } else { (-0.5_f32).exp() };
        trial.expect(trial.site.heading(trial.body), 30.0 * left, 30.0 * left);
    }
}

#[test]
fn hover_is_a_spring_toward_the_height_that_the_flags_choose() {
    use VehicleFlags as F;
    let bases =
        [(F(0), 20.0), (F::HOVER_WATER_ONLY, 20.0), (F::HOVER_TERRAIN_ONLY, 10.0), (F::HOVER_GLOBAL_HEIGHT, 0.0)];
    for ((flags, base), efficiency) in bases.into_iter().zip([0.0, 0.1, 0.5, 1.0]) {
        for mut trial in trials(BOTH, Quat::IDENTITY, |def| {
            (def.flags, def.hover_height, def.hover_efficiency, def.hover_timescale) =
                (flags, 54.0 - base, efficiency, 2.0);
        }) {
            trial.site.run(2.0);
            let (gap, left) = match trial.model {
                UbOde => (4.21, spring((1.0 + 55.0 * efficiency) / 2.0, 55.0 * efficiency, 2.0)),
                _ => (4.0, spring(0.25, efficiency, 2.0)),
            };
            trial.expect(trial.site.position(trial.body).z - START.z, gap * (1.0 - left), gap * (1.0 - left));
        }
    }
}

#[test]
fn an_undamped_hover_gains_no_energy() {
    for mut trial in trials(BOTH, Quat::IDENTITY, |def| (def.hover_height, def.hover_timescale) = (31.0, 0.1)) {
        let body = trial.body;
        trial.site.watch(60.0, |site| assert_near(site.position(body).z, 51.2, 1.25));
    }
}

#[test]
fn above_an_upward_hover_buoyancy_lapses() {
    for mut trial in trials(BOTH, Quat::IDENTITY, |def| {
        (def.flags, def.hover_height, def.hover_timescale) = (VehicleFlags::HOVER_UP_ONLY, 1.0, 1.0);
    }) {
        trial.site.run(1.0);
        trial.expect_vector(trial.velocity(), Vec3::NEG_Z * GRAVITY);
    }
}

#[test]
fn the_attractor_is_a_spring_that_may_leave_pitch_free() {
    let roll_only = VehicleFlags::LIMIT_ROLL_ONLY;
    for (axis, flags) in [(Vec3::X, roll_only), (Vec3::Y, VehicleFlags(0)), (Vec3::Y, roll_only)] {
        for mut trial in trials(BOTH, Quat::from_axis_angle(axis, 30.0_f32.to_radians()), |def| {
            (def.flags, def.vertical_attraction_efficiency, def.vertical_attraction_timescale) = (flags, 0.8, 2.0);
        }) {
            trial.site.run(2.0);
            let left = if trial.model == UbOde { spring(55.0 / 4.0, 0.8 * 27.5, 2.0) } else { spring(0.25, 0.8, 2.0) };
            let expected = if (axis, flags) == (Vec3::Y, roll_only) { 30.0 } else { 30.0 * left };
            trial.expect(trial.site.tilt(trial.body), expected, expected);
        }
    }
}

#[test]
fn banking_turns_roll_into_yaw_in_proportion_to_speed() {
    let roll = 0.1;
    for (mix, speed, share) in [(0.0, 0.0, 1.0), (1.0, 5.0, 0.5), (1.0, -20.0, -1.0)] {
        for mut trial in trials(BOTH, Quat::from_rotation_x(roll), |def| {
            (def.banking_efficiency, def.banking_mix, def.banking_timescale) = (1.0, mix, 1.0);
            def.vertical_attraction_timescale = 250.0;
        }) {
            trial.coast(Vec3::X * speed, Vec3::ZERO, 1.0);
            trial.expect_vector(trial.spin(), Vec3::NEG_Z * roll * share * (1.0 - (-1.0_f32).exp()));
        }
    }
}

#[test]
fn an_offset_motor_turns_the_vehicle_as_a_force_at_that_point_would() {
    for mut trial in trials(BOTH, Quat::IDENTITY, |def| {
        (def.linear_motor_timescale, def.linear_motor_offset) = (2.0, Vec3::Y * 0.01);
    }) {
        trial.hold(LinearMotorDirection(Vec3::X * 5.0), 1.0);
        let inertia_per_mass = 2.0 / 3.0;
        trial.expect_vector(trial.spin(), Vec3::NEG_Z * 0.01 * 5.0 * (1.0 - (-0.5_f32).exp()) / inertia_per_mass);
    }
}

#[test]
fn flags_take_away_the_axes_that_they_name() {
    use VehicleFlags as F;
    let cases = [
        (F::LIMIT_MOTOR_UP, v(1.0, 1.0, 0.0)),
        (F::NO_X, v(0.0, 1.0, 1.0)),
        (F::NO_Y | F::NO_Z, Vec3::X),
        (F(u32::MAX), v(1.0, 1.0, 0.0)),
    ];
    for (flags, free) in cases {
        for mut trial in trials(BOTH, Quat::IDENTITY, |def| (def.flags, def.linear_motor_timescale) = (flags, 0.1)) {
            trial.hold(LinearMotorDirection(Vec3::splat(3.0)), 2.0);
            trial.expect_vector(trial.velocity(), 3.0 * free);
        }
    }
    for flags in [F::NO_DEFLECTION_UP, F::NO_DEFLECTION] {
        for mut trial in trials(BOTH, Quat::IDENTITY, |def| {
            (def.flags, def.linear_deflection_efficiency, def.linear_deflection_timescale) = (flags, 1.0, 1.0);
        }) {
            trial.coast(v(5.0, 0.0, 2.0), Vec3::ZERO, 1.0);
            trial.expect(trial.velocity().z, 2.0, 0.01);
        }
    }
    for mut trial in trials(BOTH, Quat::IDENTITY, |def| {
        (def.flags, def.hover_height, def.hover_timescale) = (F::LOCK_ROTATION | F::LOCK_HOVER_HEIGHT, 25.0, 100.0);
    }) {
        trial.coast(Vec3::ZERO, Vec3::ONE, 1.0);
        trial.expect_vector(trial.spin(), Vec3::Z);
        trial.expect(trial.site.position(trial.body).z, if trial.model == UbOde { 45.21 } else { 45.0 }, 0.1);
    }
}

#[test]
fn mouselook_steers_or_banks_toward_the_camera() {
    for flags in [VehicleFlags::MOUSELOOK_STEER, VehicleFlags::MOUSELOOK_BANK] {
        for mut trial in trials(BOTH, Quat::IDENTITY, |def| {
            (def.flags, def.angular_motor_timescale, def.angular_motor_direction) = (flags, 1.0, v(0.1, 0.0, 0.5));
        }) {
            trial.site.run(1.0);
            assert_eq!(trial.spin(), Vec3::ZERO);
            trial.site.world.set_vehicle_camera(trial.body, Some(yaw(40.0) * Vec3::X)).unwrap();
            trial.site.run(1.0);
            if flags == VehicleFlags::MOUSELOOK_STEER {
                trial.expect(trial.site.heading(trial.body), 40.0 * (1.0 - spring(0.5, 1.0, 1.0)), 10.0);
            } else {
                trial.expect_vector(trial.spin(), Vec3::NEG_X * 0.1 * 40.0_f32.to_radians() * (1.0 - (-1.0_f32).exp()));
            }
        }
    }
}

#[test]
fn a_motor_is_clamped_as_its_model_does_and_stays_stable_with_no_timescale() {
    for mut trial in
        trials(BOTH, Quat::IDENTITY, |def| (def.linear_motor_timescale, def.angular_motor_timescale) = (0.0, -1.0))
    {
        trial.set(AngularMotorDirection(Vec3::X * 1.0e30));
        trial.hold(LinearMotorDirection(Vec3::X * 1.0e30), 1.0);
        trial.expect_vector(trial.velocity(), Vec3::X * if trial.model == UbOde { 100.0 } else { 30.0 });
        trial.expect_vector(trial.spin(), Vec3::X * 4.0 * std::f32::consts::PI);
        assert!(trial.site.world.set_vehicle_parameter(trial.body, LinearMotorDirection(Vec3::NAN)).is_err());
    }
}

#[test]
fn motors_are_off_in_a_restored_vehicle_and_after_a_stop() {
    for mut trial in
        trials(BOTH, Quat::IDENTITY, |def| (def.linear_motor_timescale, def.linear_motor_direction) = (1.0, Vec3::X))
    {
        trial.site.run(1.0);
        trial.set(LinearMotorDirection(Vec3::X));
        trial.site.world.stop_vehicle_motors(trial.body).unwrap();
        trial.site.run(1.0);
        assert_eq!(trial.velocity(), Vec3::ZERO);
    }
}
