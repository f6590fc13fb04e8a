//! Free spin and tops, against Euler's equations.

use heft::collision::Shape;

use crate::stage::*;

#[test]
fn a_tumbling_body_keeps_its_angular_momentum_and_its_energy() {
    let mut dice = Dice(3);
    for case in 0..60 {
        let (mut stage, speed) = (Stage::weightless(), [1.0, 10.0, 100.0][case % 3]);
        let size = (dice.spread(2.0).exp() * 0.5).to_array();
        let spin = dice.spread(1.0).normalize() * speed;
        let body = stage.body_with(block(size[0], size[1], size[2]), dice.pose(DVec3::ZERO, 1.0), |def| {
            def.angular_velocity = spin;
        });
        let (momentum, energy) = (stage.angular_momentum(body), stage.energy(body));
        stage.watch(5.0, |stage| {
            assert!(stage.angular_momentum(body).distance(momentum) < 1.0e-3 * momentum.length(), "{size:?} {spin}");
            // The method is of second order in the turn of a sub-step.
            assert_near(stage.energy(body) / energy, 1.0, 1.0e-3 + f64::from(speed / 220.0).powi(2));
        });
    }
}

#[test]
fn a_gyroscope_precesses_at_its_torque_over_its_momentum() {
    for (radius, spin) in [(0.1, 200.0), (0.5, 100.0), (2.0, 40.0)] {
        let (mut stage, arm) = (Stage::empty(), 0.2 * radius);
        let rate = G * arm / (0.5 * radius * radius * spin);
        let level = Pose::at(arm.into(), 0.0, 0.0).turned(Quat::from_rotation_y(90_f32.to_radians()));
        let wheel = stage.body_with(Shape::cylinder(radius, 0.05 * radius).unwrap(), level, |def| {
            (def.angular_velocity, def.linear_velocity) = (vec3(spin, 0.0, rate), Vec3::Y * rate * arm);
        });
        let pivot = Pose::at(0.0, 0.0, (-arm).into());
        stage.world.create_joint(JointDef::new(JointKind::Ball, None, Pose::IDENTITY, wheel, pivot)).unwrap();
        stage.run(1.0);
        let axis = stage.state(wheel).pose.rotation * Vec3::Z;
        assert_near(axis.truncate().to_angle() / rate, 1.0, 0.05);
        assert_near(axis.z, 0.0, 0.02);
    }
}

#[test]
fn a_fast_top_stays_up_and_a_slow_one_falls() {
    for (size, spin, stands) in [(1.0, 200.0, true), (4.0, 100.0, true), (25.0, 40.0, true), (1.0, 10.0, false)] {
        let mut stage = Stage::floored();
        let top = Shape::compound(&[
            (Shape::cylinder(0.04 * size, 0.005 * size).unwrap(), Pose::at(0.0, 0.0, 0.03 * f64::from(size))),
            (Shape::capsule(0.003 * size, 0.025 * size).unwrap(), Pose::at(0.0, 0.0, 0.028 * f64::from(size))),
        ]);
        let lean = Quat::from_rotation_y(0.15);
        let top = stage.body_with(top.unwrap(), Pose::IDENTITY.turned(lean), |def| {
            def.angular_velocity = lean * Vec3::Z * spin;
        });
        stage.run(3.0);
        assert_eq!((stage.state(top).pose.rotation * Vec3::Z).z > 0.95, stands, "{size} at {spin}");
    }
}

#[test]
fn a_glancing_blow_keeps_the_angular_momentum() {
    let mut dice = Dice(8);
    for _ in 0..40 {
        let mut stage = Stage::with(|settings| (settings.gravity, settings.allow_sleep) = (Vec3::ZERO, false));
        let target = stage.body(dice.shape(), dice.pose(DVec3::ZERO, 0.0));
        let pose = dice.pose(DVec3::X * -2.0, 0.3);
        let bodies = [target, stage.body_with(dice.shape(), pose, |def| def.linear_velocity = Vec3::X * 12.0)];
        let of = |stage: &Stage, body| {
            let mass = stage.world.body_mass(body).unwrap();
            let center = stage.state(body).pose.point(mass.center).as_vec3();
            stage.angular_momentum(body) + mass.mass * center.cross(stage.velocity(body))
        };
        let total = |stage: &Stage| of(stage, bodies[0]) + of(stage, bodies[1]);
        // What the moving body would have at an arm of its own size.
        let (first, scale) = (total(&stage), stage.world.body_mass(bodies[1]).unwrap().mass * 12.0 * 0.5);
        stage.watch(1.0, |stage| assert_near(total(stage).distance(first) / scale, 0.0, 0.002));
    }
}

#[test]
fn an_inertia_that_no_body_could_have_does_not_spin_itself_up() {
    let mut dice = Dice(1);
    for _ in 0..60 {
        let (mut stage, mut mass) = (Stage::weightless(), cube(0.3).mass_properties(1000.0));
        mass.inertia = heft::glam::Mat3::from_diagonal(vec3(1000.0, 0.01, 0.3));
        let body = stage.body_with(cube(0.3), Pose::IDENTITY, |def| {
            (def.mass, def.angular_velocity) = (Mass::Exact(Box::new(mass)), dice.spread(100.0));
        });
        let first = stage.energy(body);
        stage.watch(1.0, |stage| assert!(stage.energy(body) < 2.0 * first && stage.notices.is_empty()));
    }
}
