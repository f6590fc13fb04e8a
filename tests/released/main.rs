//! A program written against the first release, which it compiles and passes on. Only add to it.
#![allow(deprecated)]

#[cfg(feature = "command")]
mod command;
mod names;
mod scene;

use heft::collision::Shape;
use heft::glam::{Vec3, dvec3, vec3};
use heft::math::Pose;
use heft::physics::*;

const FRAME_SECONDS: f32 = 1.0 / 11.0;

#[test]
fn a_box_lands_a_weight_hangs_and_a_character_walks() -> heft::Result<()> {
    let mut settings = WorldSettings::default();
    settings.gravity = vec3(0.0, 0.0, -10.0);
    let world = World::new(settings)?;
    let (cube, floor) = (Shape::cuboid(Vec3::splat(0.5))?, Shape::cuboid(vec3(50.0, 50.0, 1.0))?);
    world.create_body(BodyDef::new(BodyKind::Static, floor, Pose::at(0.0, 0.0, -1.0)))?;
    let mut def = BodyDef::new(BodyKind::Dynamic, cube, Pose::at(-5.0, 0.0, 3.0));
    let (hanging, hook) = (world.create_body(def.clone())?, Pose::at(-5.0, 0.0, 5.0));
    (def.pose, def.user_data) = (Pose::at(0.0, 0.0, 3.0), 7);
    let falling = world.create_body(def)?;
    world.create_joint(JointDef::new(JointKind::Ball, None, hook, hanging, Pose::at(0.0, 0.0, 2.0)))?;
    let walker = world.create_character(CharacterDef::new(dvec3(5.0, 0.0, 0.9)))?;
    world.steer_character(walker, Vec3::X * 2.0)?;

    let (mut report, mut film, mut page) = (StepReport::default(), Film::default(), Vec::new());
    world.start_recording(std::io::sink(), u64::MAX)?;
    for _ in 0..44 {
        world.step(FRAME_SECONDS, &mut report)?;
    }
    assert_eq!(world.recording_status().steps, 44);
    assert!((world.body_state(falling)?.pose.position.z - 0.5).abs() < 0.01);
    assert!((world.body_state(hanging)?.pose.position.z - 3.0).abs() < 0.01);
    assert!((world.character_state(walker)?.velocity.x - 2.0).abs() < 0.01);

    world.add_to_film(&mut film, 4.0)?;
    film.write_page("Released", |user_data| (user_data == 7).then(|| "Crate".into()), &mut page)?;
    assert!(String::from_utf8_lossy(&page).contains("Crate"));
    Ok(())
}

/// The first release recorded it in a server: a box falls, a hinge swings, and visitors walk and drive. A later solver
/// may give other bits, but must read every entry.
#[test]
fn its_recording_of_a_region_opens_whole() -> heft::Result<()> {
    let (mut replay, mut steps) = (Replay::new(&include_bytes!("region.heft")[..])?, 0);
    let (mut most_characters, mut labels) = (0, Vec::new());
    let ending = loop {
        match replay.advance()? {
            ReplayEvent::Step { .. } => steps += 1,
            ending => break ending,
        }
        most_characters = most_characters.max(replay.statistics().characters);
        labels.extend(replay.report().bodies.iter().filter_map(|body| replay.label(body.user_data).map(String::from)));
    };
    assert!(matches!(ending, ReplayEvent::End { .. }), "{ending:?}");
    assert_eq!((steps, most_characters), (297, 1));
    assert!(["Box", "Bob", "Car"].iter().all(|moved| labels.iter().any(|label| label == moved)));
    Ok(())
}

/// Both run on today's solver, so they differ only if something stored is lost or read as something else.
#[test]
fn its_recording_means_what_the_same_calls_mean_today() -> heft::Result<()> {
    let outcome = |report: &StepReport| {
        let bodies = report.bodies.iter().map(|body| (body.user_data, body.state.pose, body.state.linear_velocity));
        let characters = report.characters.iter().map(|character| (character.user_data, character.state.position));
        let touches = report.touches.iter().map(|touch| (touch.began, touch.a.user_data, touch.b.user_data));
        (Vec::from_iter(bodies), Vec::from_iter(characters), Vec::from_iter(touches), report.notices.len())
    };
    let mut replay = Replay::new(&include_bytes!("scene.heft")[..])?;
    for (step, report) in scene::play(&World::new(WorldSettings::default())?)?.iter().enumerate() {
        assert!(matches!(replay.advance()?, ReplayEvent::Step { .. }));
        assert_eq!(outcome(replay.report()), outcome(report), "in step {step}");
    }
    assert!(matches!(replay.advance()?, ReplayEvent::End { .. }));
    assert_eq!(replay.label(1), Some("Land"));
    Ok(())
}
