//! Recordings, replays and pages.

use std::io::{Cursor, Write};
use std::sync::{Arc, Mutex};

use heft::collision::Shape;

use crate::stage::*;

/// A disk of a given size.
#[derive(Clone)]
pub struct Disk(pub Arc<Mutex<Vec<u8>>>, pub usize);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let mut file = self.0.lock().unwrap();
        let room = bytes.len().min(self.1 - file.len());
        file.extend(&bytes[..room]);
        if room == 0 { Err(std::io::ErrorKind::StorageFull.into()) } else { Ok(room) }
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Records two seconds, from the middle of a run, that use every kind of edit.
fn record(disk_bytes: usize, max_bytes: u64) -> (Stage, Vec<u8>) {
    let (mut stage, mut dice) = (Stage::empty(), Dice(9));
    stage.world.set_terrain(Some(stage.fixed(flat_terrain(33), Pose::at(-16.0, -16.0, 0.0)))).unwrap();
    let deck = stage.fixed(sheet(3, 1.0).scaled(vec3(1.0, 2.0, 1.0)).unwrap(), Pose::at(0.0, 0.0, 0.2));
    let bodies: Vec<_> = (0..12).map(|_| stage.body(dice.shape(), dice.pose(DVec3::Z * 3.0, 2.0))).collect();
    let hinge = JointKind::Hinge(JointAxis::FREE.with_motor(1.0, 50.0));
    let joint = stage
        .world
        .create_joint(JointDef::new(hinge, Some(bodies[0]), Pose::IDENTITY, bodies[1], Pose::IDENTITY))
        .unwrap();
    let walker = stage.world.create_character(CharacterDef::new(dvec3(-5.0, 0.0, 1.0))).unwrap();
    stage.world.steer_character(walker, Vec3::X * 2.0).unwrap();
    stage.world.set_vehicle(bodies[2], Some(VehicleDef::preset(VehicleType::Car, VehicleModel::default()))).unwrap();
    stage.world.set_vehicle_parameter(bodies[2], VehicleParameter::LinearMotorDirection(Vec3::X)).unwrap();
    stage.run(1.0);

    let disk = Disk(Arc::default(), disk_bytes);
    stage.world.start_recording(disk.clone(), max_bytes).unwrap();
    stage.world.label_in_recording(0, "</script><b>Crate</b>");
    for frame in 0..22 {
        let (world, body) = (&stage.world, bodies[3 + frame % 8]);
        match frame % 11 {
            0 => world.add_force(body, dice.spread(900.0), Some(DVec3::ONE)),
            1 => world.set_pose(body, dice.pose(DVec3::Z * 3.0, 1.0)),
            2 => world.update_body(body, |def| def.shape = Shape::capsule(0.2, 0.3).unwrap()),
            3 => world.set_linear_velocity(body, Vec3::Z).and(world.set_angular_velocity(body, Vec3::X)),
            4 => world.set_suspended(body, frame < 11).and(world.set_asleep(bodies[11], true)),
            5 => world.glide_to(deck, dice.pose(DVec3::ZERO, 0.1).turned(Quat::IDENTITY)),
            6 => world.jump_character(walker, 3.0).and(world.push_character(walker, Vec3::Y)),
            7 => world.destroy_body(stage.body(dice.shape(), Pose::IDENTITY)),
            8 if frame < 11 => {
                let mut settings = world.settings();
                (settings.tuning.tick_rate, settings.tuning.substeps) = (70.0, 3);
                world.set_settings(settings)
            }
            8 => world.destroy_joint(joint),
            _ => world.apply_impulse(body, dice.spread(90.0), None),
        }
        .unwrap();
        stage.step(FRAME);
    }
    stage.world.stop_recording().unwrap();
    let file = disk.0.lock().unwrap().clone();
    (stage, file)
}

/// The number of steps, how many of them were exact, and the last event.
fn play(replay: &mut Replay<impl std::io::Read>) -> heft::Result<(u64, u64, ReplayEvent)> {
    let (mut steps, mut exact) = (0, 0);
    loop {
        replay.validate()?;
        match replay.advance()? {
            ReplayEvent::Step { is_exact, .. } => (steps, exact) = (steps + 1, exact + u64::from(is_exact)),
            ending => return Ok((steps, exact, ending)),
        }
    }
}

pub fn play_bytes(file: &[u8]) -> heft::Result<(u64, u64, ReplayEvent)> {
    play(&mut Replay::new(file)?)
}

#[test]
fn a_replay_gives_the_bits_of_the_world_that_was_recorded() {
    let (stage, file) = record(usize::MAX, u64::MAX);
    let mut replay = Replay::new(Cursor::new(&file)).unwrap();
    assert_eq!(play(&mut replay), Ok((22, 22, ReplayEvent::End { is_exact: true })));
    assert_eq!(Ok(replay.state_hash()), stage.world.state_hash());
    if let Some(path) = std::env::var_os("HEFT_SAVE_RECORDING") {
        std::fs::write(path, file).unwrap();
    }
}

/// A later solver may give other bits, but must read every entry.
#[test]
fn a_recording_of_format_1_still_opens_whole() {
    let mut replay = Replay::new(&include_bytes!("format-1.heft")[..]).unwrap();
    assert!(matches!(play(&mut replay), Ok((22, _, ReplayEvent::End { .. }))));
    assert_eq!((replay.label(0), replay.statistics().characters), (Some("</script><b>Crate</b>"), 1));
}

#[test]
fn starting_to_record_begins_and_ends_no_touch() {
    let mut stage = Stage::floored();
    let body = stage.body(cube(1.0), Pose::at(0.0, 0.0, 0.5));
    stage.world.create_character(CharacterDef::new(dvec3(5.0, 0.0, 0.9))).unwrap();
    stage.run(2.0);
    stage.world.start_recording(std::io::sink(), u64::MAX).unwrap();
    stage.run(2.0);
    assert!(stage.touches.len() == 2 && stage.state(body).asleep, "{:?}", stage.touches);
    stage.world.destroy_body(body).unwrap();
    stage.step(FRAME);
    assert!(matches!(stage.touches[2..], [TouchEvent { began: false, .. }]));
}

#[test]
fn a_replay_counts_its_bodies_and_joints() {
    let (_, file) = record(usize::MAX, u64::MAX);
    let mut replay = Replay::new(Cursor::new(file)).unwrap();
    replay.advance().unwrap();
    assert_eq!((replay.statistics().bodies, replay.statistics().joints), (15, 1));
}

#[test]
fn a_full_disk_or_the_size_cap_stops_only_the_recording() {
    let (whole, file) = record(usize::MAX, u64::MAX);
    let limit = file.len() - 800;
    for (disk_bytes, max_bytes, ending) in
        [(limit, u64::MAX, ReplayEvent::Cut), (usize::MAX, limit as u64, ReplayEvent::Full)]
    {
        let (stage, file) = record(disk_bytes, max_bytes);
        let status = stage.world.recording_status();
        assert!(status.problem.is_some() && (1..22).contains(&status.steps) && file.len() <= limit, "{status:?}");
        assert_eq!(play_bytes(&file), Ok((status.steps, status.steps, ending)));
        assert_eq!(stage.world.state_hash(), whole.world.state_hash());
    }
    assert!(whole.world.start_recording(std::io::sink(), 100).is_err());
}

#[test]
fn damaged_foreign_and_newer_files_are_refused_clearly() {
    let (mut dice, (_, file)) = (Dice(1), record(usize::MAX, u64::MAX));
    let refusal = |file: &[u8]| play_bytes(file).unwrap_err().to_string();
    for _ in 0..30 {
        let (mut spoilt, place) = (file.clone(), 12 + dice.below(file.len() - 12));
        spoilt[place] ^= 1 << dice.below(8);
        assert!(refusal(&spoilt).contains("damaged"));
        assert!(matches!(play_bytes(&file[..place]), Ok((steps, exact, ReplayEvent::Cut)) if steps == exact));
    }
    assert!(refusal(b"").contains("not a Heft recording"));
    assert!(refusal(b"HEFTREC\n\x03\0\0\0").contains("newer Heft"));
}

#[test]
fn no_name_can_break_out_of_a_page() {
    let (stage, mut film, mut page) = (Stage::floored(), Film::default(), Vec::new());
    stage.world.add_to_film(&mut film, 0.0).unwrap();
    film.write_page("<!--", |_| Some("</script><b>Crate</b>".into()), &mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert!(page.contains("Crate") && !page.contains("<b>") && !page.contains("<!--"));
    assert_eq!(page.matches("</script>").count(), 2);
}

#[test]
fn a_start_that_is_refused_writes_nothing() {
    let (stage, disk) = (Stage::floored(), Disk(Arc::default(), usize::MAX));
    assert!(stage.world.start_recording(disk.clone(), 100).is_err());
    assert!(disk.0.lock().unwrap().is_empty());
}

#[test]
fn a_glide_that_is_planned_as_a_recording_starts_still_carries_its_rider() {
    for carries in [false, true] {
        let mut stage = Stage::empty();
        let lift = stage.fixed(block(4.0, 4.0, 0.2), Pose::at(0.0, 0.0, -0.1));
        let cargo = stage.body(cube(0.2), Pose::at(0.0, 0.0, 0.1));
        stage.run(1.0);
        let (world, to) = (&stage.world, Pose::at(0.0, 0.0, 0.35));
        if carries { world.carry_to(lift, to) } else { world.glide_to(lift, to) }.unwrap();
        let disk = Disk(Arc::default(), usize::MAX);
        world.start_recording(disk.clone(), u64::MAX).unwrap();
        stage.step(FRAME);
        assert_near(stage.position(cargo).z, 0.55, 0.03);
        stage.world.stop_recording().unwrap();
        assert!(matches!(play_bytes(&disk.0.lock().unwrap()), Ok((1, 1, _))));
    }
}
