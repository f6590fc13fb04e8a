//! What saving a world and finding paths cost, each beside its yardstick in the same run. All is on one thread.

use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use heft::Result;
use heft::collision::Shape;
use heft::glam::{DVec3, Quat, Vec2, Vec3, dvec3, vec3};
use heft::math::Pose;
use heft::navigation::{AgentDef, Navigator, NavigatorSettings, Profile, Task};
use heft::physics::{BodyDef, BodyKind, CharacterDef, StepReport, World, WorldSettings, WorldState};

const FRAME_S: f32 = 1.0 / 11.0;

fn main() -> Result<()> {
    rollback("in a pile", 1.0)?;
    rollback("apart, on the ground", 3.0)?;
    first_path()?;
    let ([_, straight], [first, later]) = (walkers(false)?, walkers(true)?);
    println!("200 walking straight: {straight:.2} ms a frame");
    println!("200 wandering: {:.2} times that, and {:.2} in their first ten seconds", later / straight, first / straight);
    Ok(())
}

fn milliseconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work().map(|_| 1000.0 * start.elapsed().as_secs_f64())
}

fn rollback(name: &str, spacing: f64) -> Result<()> {
    let mut settings = WorldSettings::default();
    settings.allow_sleep = false;
    let (world, mut report, mut state) = (World::new(settings)?, StepReport::default(), WorldState::default());
    world.create_body(BodyDef::new(BodyKind::Static, Shape::cuboid(vec3(99.0, 99.0, 1.0))?, Pose::at(0.0, 0.0, -1.0)))?;
    let (side, cube) = (if spacing > 1.0 { 32 } else { 10 }, Shape::cuboid(Vec3::splat(0.5))?);
    for n in 0..1000 {
        let [x, y, z] = [n % side, n / side % side, n / side / side].map(f64::from);
        let pose = Pose::at(spacing * x + 0.1 * z, spacing * y + 0.1 * z, 0.5 + z);
        world.create_body(BodyDef::new(BodyKind::Dynamic, cube.clone(), pose))?;
    }
    let (mut stepping, mut saving) = (0.0, 0.0);
    for _ in 0..300 {
        stepping += milliseconds(|| world.step(1.0 / 60.0, &mut report))?;
        saving += milliseconds(|| world.save(&mut state).and(world.restore(&state)))?;
    }
    println!("1,000 awake bodies {name}: saving and restoring take {:.2} of a step of {:.2} ms", saving / stepping, stepping / 300.0);
    Ok(())
}

fn land(x: f64, y: f64) -> DVec3 {
    dvec3(x, y, 22.0 + 2.0 * (x / 23.0).sin() + 2.0 * (y / 31.0).cos())
}

/// Hills of 256 m with 15,000 prims: two thirds in 250 houses on the land or above it, and the rest strewn about.
fn region() -> Result<Arc<World>> {
    let (world, mut dice) = (World::new(WorldSettings::default())?, Rng::with_seed(1));
    let add = |shape, pose| world.create_body(BodyDef::new(BodyKind::Static, shape, pose));
    let heights: Vec<_> = (0..257 * 257).map(|at| land(f64::from(at % 257), f64::from(at / 257)).z as f32).collect();
    world.set_terrain(Some(add(Shape::height_field(257, 257, Vec2::ONE, &heights)?, Pose::IDENTITY)?))?;
    let place = |dice: &mut Rng| {
        let at = land(12.0 + 232.0 * dice.f64(), 12.0 + 232.0 * dice.f64());
        Pose::new(at, Quat::from_rotation_z(7.0 * dice.f32()))
    };
    let thing = |dice: &mut Rng| match (dice.u32(..5), Vec3::from([(); 3].map(|()| 0.1 + 0.5 * dice.f32()))) {
        (0, half) => Shape::sphere(half.x),
        (1, half) => Shape::cylinder(half.x, 2.0 * half.z),
        (_, half) => Shape::cuboid(half),
    };
    for house in 0..250 {
        let pose = place(&mut dice).compose(&Pose::at(0.0, 0.0, if house % 2 == 0 { 0.0 } else { 300.0 + f64::from(house) }));
        let walls = [(3.0, 0.1, 0.0, 3.0), (3.0, 0.1, 0.0, -3.0), (0.1, 3.0, 3.0, 0.0), (0.1, 2.0, -3.0, 1.0)];
        for (x, y, along, across) in walls {
            add(Shape::cuboid(vec3(x, y, 1.5))?, pose.compose(&Pose::at(along, across, 1.5)))?;
        }
        for z in [0.0, 3.0] {
            add(Shape::cuboid(vec3(3.0, 3.0, 0.1))?, pose.compose(&Pose::at(0.0, 0.0, z)))?;
        }
        for _ in 0..34 {
            add(thing(&mut dice)?, pose.compose(&Pose::at(6.0 * dice.f64() - 3.0, 6.0 * dice.f64() - 3.0, 5.0 * dice.f64())))?;
        }
    }
    for _ in 0..5000 {
        add(thing(&mut dice)?, place(&mut dice).compose(&Pose::at(0.0, 0.0, 0.3)))?;
    }
    world.step(0.0, &mut StepReport::default())?;
    Ok(Arc::new(world))
}

fn navigator(world: &Arc<World>) -> Result<Navigator> {
    let mut settings = NavigatorSettings::default();
    settings.background = false;
    Navigator::new(world.clone(), settings)
}

fn first_path() -> Result<()> {
    let (navigator, profile) = (navigator(&region()?)?, Profile::default());
    let find = || navigator.find_path(&profile, land(5.0, 5.0), land(250.0, 250.0)).map(|path| path.expect("there is a way"));
    let (first, again, (tiles, bytes)) = (milliseconds(find)?, milliseconds(find)?, navigator.tiles_and_bytes());
    println!("A path across the region: {first:.0} ms, with {tiles} tiles of {:.1} MB; again, {again:.1} ms", bytes as f64 / 1.0e6);
    println!("A unit of its work: {:.0} ns", {
        navigator.update(0.001)?;
        1.0e6 * (first + again) / f64::from(2.0 * navigator.costs()[0].1)
    });
    Ok(())
}

/// The milliseconds of a frame in the first ten seconds, and in the next minute.
fn walkers(wander: bool) -> Result<[f64; 2]> {
    let (world, mut dice, mut report) = (region()?, Rng::with_seed(2), StepReport::default());
    let (navigator, scout, mut all) = (navigator(&world)?, navigator(&world)?, Vec::new());
    while all.len() < 200 {
        let near = land(20.0 + 216.0 * dice.f64(), 20.0 + 216.0 * dice.f64());
        let Some(center) = scout.nearest_point(&Profile::default(), near, 0.3)? else { continue };
        let character = world.create_character(CharacterDef::new(center + DVec3::Z))?;
        if wander {
            navigator.set_agent(character, AgentDef::default())?;
            navigator.assign(character, Task::Wander { center, half_extents: vec3(15.0, 15.0, 3.0), pauses: false })?;
        }
        all.push((character, center));
    }
    let (mut times, mut distance) = ([0.0; 2], 0.0);
    for frame in 0..770 {
        times[usize::from(frame >= 110)] += milliseconds(|| {
            navigator.update(FRAME_S)?;
            world.step(FRAME_S, &mut report)
        })?;
        for (character, last) in &mut all {
            let at = world.character_state(*character)?.position;
            let stride = std::mem::replace(last, at).truncate().distance(at.truncate());
            distance += stride;
            // One that has walked into something, or has come near the edge, sets off anew.
            let is_out = (at.truncate() - 128.0).abs().max_element() > 120.0;
            if !wander && (stride < 0.15 || is_out) {
                let way = if is_out { (128.0 - at.truncate()).as_vec2().normalize() } else { Vec2::from_angle(7.0 * dice.f32()) };
                world.steer_character(*character, way.extend(0.0) * 3.0)?;
            }
        }
    }
    println!("  (they make {:.2} m/s)", distance / 200.0 / 70.0);
    Ok([times[0] / 110.0, times[1] / 660.0])
}
