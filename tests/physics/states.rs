//! Saving and restoring, recordings that start in mid-run, and rolling histories.

use std::sync::Arc;

use heft::collision::Ray;

use crate::choosing::Rules;
use crate::driving::wheels;
use crate::recording::{Disk, play_bytes};
use crate::stage::*;

/// A world with some of everything, and the calls that are made on it.
pub struct Busy {
    pub stage: Stage,
    bodies: Vec<BodyId>,
    deck: BodyId,
    walker: CharacterId,
}

impl Busy {
    pub fn new(seed: u32, work_budget: u32) -> Self {
        let (stage, mut dice) = (Stage::with(|settings| settings.work_budget = work_budget), Dice(seed));
        stage.world.set_terrain(Some(stage.fixed(flat_terrain(33), Pose::at(-16.0, -16.0, 0.0)))).unwrap();
        let deck = stage.fixed(sheet(6, 0.5), Pose::at(0.0, 0.0, 0.2));
        let bodies: Vec<_> = (0..60)
            .map(|n| stage.body_with(dice.shape(), dice.pose(DVec3::Z * 2.5, 2.0), |def| def.group = n % 3))
            .collect();
        for two in bodies[..6].windows(2) {
            let hinge = JointKind::Hinge(JointAxis::limited(-1.0, 1.0).with_motor(1.0, 50.0));
            let joint = JointDef::new(hinge, Some(two[0]), Pose::at(0.4, 0.0, 0.0), two[1], Pose::at(-0.4, 0.0, 0.0));
            stage.world.create_joint(joint).unwrap();
        }
        (0..3).for_each(|level| _ = stage.body(cube(1.0), Pose::at(-10.0, 10.0, 0.5 + f64::from(level))));
        let walker = stage.world.create_character(CharacterDef::new(dvec3(-4.0, 0.0, 1.0))).unwrap();
        stage
            .world
            .set_vehicle(bodies[7], Some(VehicleDef::preset(VehicleType::Car, VehicleModel::default())))
            .unwrap();
        stage.world.set_vehicle_parameter(bodies[7], VehicleParameter::LinearMotorDirection(Vec3::X)).unwrap();
        let busy = Self { stage, bodies, deck, walker };
        busy.add_what_games_use(&mut dice).unwrap();
        busy
    }

    fn add_what_games_use(&self, dice: &mut Dice) -> heft::Result<()> {
        let (Stage { world, .. }, bodies) = (&self.stage, &self.bodies);
        let mut settings = world.settings();
        (settings.water_level, settings.water_current, settings.hit_speed) = (0.6, Vec3::Y, 1.0);
        world.set_settings(settings)?;
        world.set_contact_hooks(Some(Arc::new(Rules)));
        world.update_body(self.deck, |def| def.surface_velocity = Vec3::X)?;
        for &body in &bodies[10..40] {
            match dice.below(5) {
                0 => world.set_floating(body, Some(Floating::default())),
                1 => world.update_body(body, |def| def.locked_translation[dice.below(3)] = true),
                2 => world.update_body(body, |def| def.collision_group = -1),
                _ => world.update_body(body, |def| (def.hooked, def.user_data) = (true, [1, 2, 7, 8][dice.below(4)])),
            }?;
        }
        let pulley = JointKind::Pulley { anchors: [DVec3::Z * 6.0; 2], ratio: 2.0, length: 14.0 };
        let winch = JointKind::Hinge(JointAxis::FREE.with_servo(30.0, 9.0, 500.0));
        for (kind, two) in
            [pulley, JointKind::Gear { ratio: 2.0 }, JointKind::Filter, winch].into_iter().zip(bodies[40..].chunks(2))
        {
            let mut def = JointDef::new(kind, Some(two[0]), Pose::IDENTITY, two[1], Pose::IDENTITY);
            def.multi_turn = matches!(def.kind, JointKind::Hinge(_));
            world.create_joint(def)?;
        }
        let car =
            self.stage.body_with(block(4.0, 1.8, 0.4), Pose::at(-9.0, -1.0, 0.6), |def| def.mass = Mass::Total(900.0));
        world.set_wheels(car, &wheels(900.0, |_| {}))?;
        self.stage.add(BodyKind::Static, cube(2.0), Pose::at(9.0, 0.0, 9.0), |def| {
            (def.sensor, def.senses_kinematic) = (true, true)
        });
        self.stage.add(BodyKind::Kinematic, cube(1.0), Pose::at(6.0, 0.0, 9.0), |def| def.linear_velocity.x = 3.0);
        world.control_wheels(car, WheelControls { throttle: 0.7, brake: 0.0, steering: 0.1 })
    }

    fn edit(&self, frame: u32) {
        let (world, mut dice) = (&self.stage.world, Dice(frame));
        let body = self.bodies[8 + dice.below(50)];
        world.steer_character(self.walker, Vec3::X * 2.0 + dice.spread(1.0)).unwrap();
        world.glide_to(self.deck, Pose::at(0.02 * f64::from(frame), 0.0, 0.2)).unwrap();
        world.add_force(body, dice.spread(900.0), None).unwrap();
        match frame % 4 {
            0 => _ = self.stage.body(dice.shape(), dice.pose(DVec3::Z * 4.0, 1.0)),
            1 => world.set_pose(body, dice.pose(DVec3::Z * 3.0, 1.0)).unwrap(),
            2 => world.resize_character(self.walker, 1.5 + dice.unit(), 0.3, 70.0).unwrap(),
            _ => world.destroy_body(self.stage.body(dice.shape(), Pose::IDENTITY)).unwrap(),
        }
    }

    /// Each step's hash, work, touches and hits. The edits follow their step, so that some are always waiting.
    pub fn run(&mut self, frames: std::ops::Range<u32>) -> Vec<(u64, u64, Vec<TouchEvent>, Vec<HitEvent>)> {
        let step = |frame| {
            self.stage.step(FRAME);
            self.edit(frame);
            let Stage { world, report, .. } = &self.stage;
            (world.state_hash().unwrap(), world.statistics().work, report.touches.clone(), report.hits.clone())
        };
        frames.map(step).collect()
    }

    pub fn saved(&self) -> WorldState {
        let mut state = WorldState::default();
        self.stage.world.save(&mut state).unwrap();
        state
    }
}

#[test]
fn a_restored_world_goes_on_with_the_same_bits_and_events() {
    for (seed, budget) in (0..12).zip([0, 0, 3000, 12_000].into_iter().cycle()) {
        let (mut busy, split) = (Busy::new(seed, budget), 1 + 2 * seed);
        busy.run(0..split);
        let (state, first) = (busy.saved(), busy.run(split..split + 10));
        busy.stage.world.restore(&state).unwrap();
        assert!(busy.run(split..split + 10) == first, "seed {seed}, from memory");

        busy.stage = Stage::with(|settings| settings.threads = 2);
        busy.stage.world.set_contact_hooks(Some(Arc::new(Rules)));
        busy.stage.world.restore(&WorldState::from_bytes(&state.to_bytes()).unwrap()).unwrap();
        assert!(busy.run(split..split + 10) == first, "seed {seed}, from bytes");
        assert_eq!(busy.stage.world.settings().threads, 2);
    }
}

#[test]
fn starting_to_record_or_to_keep_a_history_changes_nothing() {
    for budget in [0, 3000] {
        let (mut plain, mut recorded, disk) =
            (Busy::new(1, budget), Busy::new(1, budget), Disk(Arc::default(), usize::MAX));
        let hashes =
            |busy: &mut Busy, frames| Vec::from_iter(busy.run(frames).iter().map(|step| (step.0, step.2.len())));
        assert_eq!(hashes(&mut plain, 0..15), hashes(&mut recorded, 0..15));
        recorded.stage.world.start_recording(disk.clone(), u64::MAX).unwrap();
        recorded.stage.world.keep_history(0.3, usize::MAX).unwrap();
        assert_eq!(hashes(&mut plain, 15..30), hashes(&mut recorded, 15..30));
        recorded.stage.world.stop_recording().unwrap();
        assert_eq!(play_bytes(&disk.0.lock().unwrap()), Ok((15, 15, ReplayEvent::End { is_exact: true })));
    }
}

#[test]
fn a_rollback_is_recorded() {
    let (mut busy, disk) = (Busy::new(2, 0), Disk(Arc::default(), usize::MAX));
    busy.stage.world.start_recording(disk.clone(), u64::MAX).unwrap();
    busy.run(0..5);
    let state = busy.saved();
    busy.run(5..9);
    busy.stage.world.restore(&state).unwrap();
    busy.run(20..23);
    busy.stage.world.stop_recording().unwrap();
    assert_eq!(play_bytes(&disk.0.lock().unwrap()), Ok((12, 12, ReplayEvent::End { is_exact: true })));
}

#[test]
fn a_restore_brings_back_what_was_destroyed_and_never_winds_a_timestamp_back() {
    let mut stage = Stage::floored();
    let [kept, lost] = [0.0, 3.0].map(|x| stage.body(cube(1.0), Pose::at(x, 0.0, 5.0)));
    let mut state = WorldState::default();
    stage.world.save(&mut state).unwrap();
    stage.world.destroy_body(lost).unwrap();
    let later = stage.body(cube(1.0), Pose::at(9.0, 0.0, 5.0));
    stage.run(2.0);
    let timestamp = stage.state(kept).move_timestamp;
    stage.world.inject_fault();
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| stage.step(FRAME))).is_err());
    stage.world.restore(&state).unwrap();
    assert_eq!((stage.position(lost).z, stage.state(kept).move_timestamp), (5.0, timestamp + 1));
    assert!(stage.world.body(later).is_err());
    let hit =
        stage.world.cast_ray(&Ray::new(dvec3(3.0, 0.0, 9.0), dvec3(3.0, 0.0, -9.0)), &QueryFilter::default()).unwrap();
    assert_eq!(hit.unwrap().part.body, lost);
    stage.step(FRAME);
}

#[test]
fn damaged_cut_and_newer_bytes_are_refused_clearly() {
    let (mut busy, mut dice) = (Busy::new(3, 0), Dice(1));
    busy.run(0..5);
    let bytes = busy.saved().to_bytes();
    let refusal = |bytes: &[u8]| WorldState::from_bytes(bytes).unwrap_err().to_string();
    for _ in 0..20 {
        let (mut spoilt, place) = (bytes.clone(), 12 + dice.below(bytes.len() - 12));
        spoilt[place] ^= 1 << dice.below(8);
        assert!(refusal(&spoilt).contains("damaged") && refusal(&bytes[..place]).contains("cut short"));
    }
    assert!(refusal(&[&bytes[..8], &[9], &bytes[9..]].concat()).contains("newer Heft"));
    assert!(refusal(include_bytes!("format-1.heft")).contains("not a saved world"));
}

#[test]
fn a_history_holds_the_last_seconds_and_the_step_that_failed() {
    let (mut busy, mut file) = (Busy::new(4, 0), Vec::new());
    assert!(busy.stage.world.save_history(&mut file, []).is_err() && file.is_empty());
    busy.stage.world.keep_history(0.99, 20_000_000).unwrap();
    busy.run(0..40);
    busy.stage.world.save_history(&mut file, [(0, "Crate")]).unwrap();
    // Steps 22 to 32, and the seven since.
    assert_eq!(play_bytes(&file), Ok((18, 18, ReplayEvent::End { is_exact: true })));

    busy.stage.world.inject_fault();
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| busy.stage.step(FRAME))).is_err());
    file.clear();
    busy.stage.world.save_history(&mut file, []).unwrap();
    assert!(matches!(play_bytes(&file), Ok((19, 18, _))));
}

#[test]
fn a_history_keeps_within_its_memory_while_the_land_is_replaced_in_every_step() {
    const LIMIT: usize = 2_000_000;
    let mut stage = Stage::empty();
    let land = stage.fixed(flat_terrain(129), Pose::IDENTITY);
    stage.world.keep_history(100.0, LIMIT).unwrap();
    let used = allocation_counter::measure(|| {
        for _ in 0..200 {
            stage.world.update_body(land, |def| def.shape = flat_terrain(129)).unwrap();
            stage.step(FRAME);
        }
    });
    assert!(used.bytes_max < LIMIT as u64, "{used:?}");
    let mut file = Vec::new();
    stage.world.save_history(&mut file, []).unwrap();
    assert!(matches!(play_bytes(&file), Ok((steps @ 5.., exact, _)) if steps == exact));
}

/// The sample must never be written again.
#[test]
fn a_world_that_an_earlier_release_saved_opens_whole() {
    let mut stage = Stage::empty();
    stage.world.restore(&WorldState::from_bytes(include_bytes!("saved-2.heft")).unwrap()).unwrap();
    let Statistics { bodies, joints, .. } = stage.world.statistics();
    assert_eq!((bodies, joints, stage.world.settings().water_current), (71, 9, Vec3::Y));
    let mut all = Vec::new();
    stage.world.bodies_in_box(&stage.world.settings().bounds, &QueryFilter::default(), &mut all).unwrap();
    let car =
        all.into_iter().find(|&body| stage.world.wheel_states(body).is_ok_and(|wheels| wheels.len() == 4)).unwrap();
    let speed = stage.velocity(car).x;
    stage.run(0.3);
    assert!(speed > 2.0 && stage.velocity(car).x > speed + 0.5, "{speed}");
}
