//! Each number of a world's tuning does what it says.

use crate::stage::*;

fn tuned(change: impl FnOnce(&mut WorldTuning)) -> Stage {
    let stage = Stage::with(|settings| change(&mut settings.tuning));
    stage.floor();
    stage
}

#[test]
fn the_tick_rate_and_the_sub_steps_set_the_error_of_a_fall() {
    for (tick_rate, substeps) in [(11.0, 1), (55.0, 4), (110.0, 2), (22.0, 32)] {
        let mut stage = tuned(|tuning| (tuning.tick_rate, tuning.substeps) = (tick_rate, substeps));
        let body = stage.body(ball(0.5), Pose::at(0.0, 0.0, 20.0));
        stage.run(1.0);
        assert_eq!(stage.world.statistics().ticks as f32, tick_rate / 11.0);
        // Symplectic Euler falls g t (t + h) / 2.
        assert_near(20.0 - stage.position(body).z, 0.5 * G * (1.0 + 1.0 / (tick_rate * substeps as f32)), 1.0e-4);
    }
}

#[test]
fn a_contact_sags_in_inverse_proportion_to_its_stiffness() {
    let sag = |stiffness| {
        let mut stage = tuned(|tuning| (tuning.contact_stiffness, tuning.sleep_speed) = (stiffness, 0.0));
        let body = stage.body(ball(0.5), Pose::at(0.0, 0.0, 0.5));
        stage.run(10.0);
        0.5 - stage.position(body).z
    };
    assert_near(sag(0.01) / sag(0.1), 10.0, 0.2);
}

#[test]
fn an_overlap_is_left_no_faster_than_the_push_out_speed() {
    for speed in [0.1, 0.5] {
        let mut stage = tuned(|tuning| tuning.max_push_out_speed = speed);
        let body = stage.body(ball(2.0), Pose::at(0.0, 0.0, 1.2));
        stage.run(1.0);
        // The spring gives a little under the ball's weight.
        assert!((0.8..=1.0).contains(&((stage.position(body).z as f32 - 1.2) / speed)), "{}", stage.position(body));
    }
}

#[test]
fn contacts_are_made_within_the_margin_even_when_it_changes() {
    let mut stage = Stage::with(|settings| (settings.gravity, settings.allow_sleep) = (Vec3::ZERO, false));
    stage.floor();
    stage.body(cube(2.0), Pose::at(0.0, 0.0, 1.2));
    for (margin, contacts) in [(0.02, 0), (0.25, 1), (0.15, 0)] {
        let mut settings = stage.world.settings();
        settings.tuning.contact_margin = margin;
        stage.world.set_settings(settings).unwrap();
        stage.step(FRAME);
        assert_eq!(stage.world.statistics().contacts, contacts, "{margin}");
    }
}

#[test]
fn only_an_impact_above_the_threshold_bounces() {
    for (threshold, speed, bounces) in [(0.1, 0.3, true), (1.0, 0.3, false), (3.0, 2.5, false), (3.0, 3.5, true)] {
        let mut stage = tuned(|tuning| tuning.bounce_threshold = threshold);
        let body = stage.body_with(ball(0.5), Pose::at(0.0, 0.0, 0.6), |def| {
            (def.gravity_scale, def.material.restitution, def.linear_velocity) = (0.0, 0.5, Vec3::NEG_Z * speed);
        });
        stage.run(1.0);
        assert_near(stage.velocity(body).z, if bounces { 0.5 * speed } else { 0.0 }, 0.01);
    }
}

#[test]
fn a_body_sleeps_once_it_has_been_slow_enough_for_long_enough() {
    for (sleep_speed, sleep_seconds, sleeps_at) in [(0.3, 1.0, Some(1.0)), (0.3, 3.0, Some(3.0)), (0.1, 1.0, None)] {
        let mut stage = tuned(|tuning| (tuning.sleep_speed, tuning.sleep_seconds) = (sleep_speed, sleep_seconds));
        let body = stage.body_with(cube(1.0), Pose::at(0.0, 0.0, 0.5), |def| {
            (def.material.friction, def.linear_velocity) = (0.0, Vec3::X * 0.2);
        });
        stage.run(5.0);
        assert_eq!(stage.state(body).asleep, sleeps_at.is_some());
        assert_near(stage.position(body).x, 0.2 * sleeps_at.unwrap_or(5.0), 0.01);
    }
}

#[test]
fn a_bad_tuning_is_refused() {
    let stage = Stage::empty();
    let faults: [fn(&mut WorldTuning); 4] = [
        |tuning| tuning.tick_rate = 0.0,
        |tuning| tuning.substeps = 256,
        |tuning| tuning.contact_stiffness = 2.0,
        |tuning| tuning.contact_margin = f32::NAN,
    ];
    for fault in faults {
        let mut settings = stage.world.settings();
        fault(&mut settings.tuning);
        assert!(matches!(stage.world.set_settings(settings), Err(heft::Error::InvalidArgument(_))));
        assert_eq!(stage.world.settings(), WorldSettings::default());
    }
}
