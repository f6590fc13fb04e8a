//! What saving a world and finding paths cost, each beside its yardstick in the same run.

use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use heft::Result;
use heft::collision::Shape;
use heft::glam::{DVec3, Quat, Vec2, Vec3, dvec3, vec3};
use heft::math::Pose;
use heft::navigation::{AgentDef, Navigator, NavigatorSettings, Profile, Task};
use heft::physics::{BodyDef, BodyKind, CharacterDef, CharacterId, StepReport, World, WorldSettings, WorldState};

const FRAME_S: f32 = 1.0 / 11.0;

fn main() -> Result<()> {
    rollback("in a pile", 1.0)?;
    rollback("apart, on the ground", 3.0)?;
    first_path()?;
    let mut crowds = [Crowd::new(None)?, Crowd::new(Some(false))?, Crowd::new(Some(true))?];
    // They take turns of ten seconds, so that a noisy machine slows all alike.
    let mut turns = Vec::new();
    for _ in 0..13 {
        turns.push(crowds.iter_mut().map(Crowd::run).collect::<Result<Vec<_>>>()?);
    }
    let [straight, all, framed] = [0, 1, 2].map(|crowd| turns[1..].iter().map(|turn| turn[crowd]).sum::<f64>() / 12.0);
    println!(
        "200 walking straight: {straight:.2} ms a frame. Each crowd's mean speed: {:.2?}",
        crowds.map(|crowd| crowd.way / 200.0 / 130.0)
    );
    println!(
        "200 wandering, with the search: {:.2} times that, and {:.1} in their first ten seconds",
        all / straight,
        turns[0][1] / straight
    );
    println!("200 wandering, on the frame's thread: {:.2} times that", framed / straight);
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
    world.create_body(BodyDef::new(
        BodyKind::Static,
        Shape::cuboid(vec3(99.0, 99.0, 1.0))?,
        Pose::at(0.0, 0.0, -1.0),
    ))?;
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
    println!(
        "1,000 awake bodies {name}: saving and restoring take {:.2} of a step of {:.2} ms",
        saving / stepping,
        stepping / 300.0
    );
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
        let pose =
            place(&mut dice).compose(&Pose::at(0.0, 0.0, if house % 2 == 0 { 0.0 } else { 300.0 + f64::from(house) }));
        let walls = [(3.0, 0.1, 0.0, 3.0), (3.0, 0.1, 0.0, -3.0), (0.1, 3.0, 3.0, 0.0), (0.1, 2.0, -3.0, 1.0)];
        for (x, y, along, across) in walls {
            add(Shape::cuboid(vec3(x, y, 1.5))?, pose.compose(&Pose::at(along, across, 1.5)))?;
        }
        for z in [0.0, 3.0] {
            add(Shape::cuboid(vec3(3.0, 3.0, 0.1))?, pose.compose(&Pose::at(0.0, 0.0, z)))?;
        }
        for _ in 0..34 {
            add(
                thing(&mut dice)?,
                pose.compose(&Pose::at(6.0 * dice.f64() - 3.0, 6.0 * dice.f64() - 3.0, 5.0 * dice.f64())),
            )?;
        }
    }
    for _ in 0..5000 {
        add(thing(&mut dice)?, place(&mut dice).compose(&Pose::at(0.0, 0.0, 0.3)))?;
    }
    world.step(0.0, &mut StepReport::default())?;
    Ok(Arc::new(world))
}

fn navigator(world: &Arc<World>, background: bool) -> Result<Navigator> {
    let mut settings = NavigatorSettings::default();
    settings.background = background;
    Navigator::new(world.clone(), settings)
}

fn first_path() -> Result<()> {
    let (navigator, profile) = (navigator(&region()?, false)?, Profile::default());
    let find =
        || navigator.find_path(&profile, land(5.0, 5.0), land(250.0, 250.0)).map(|path| path.expect("there is a way"));
    let (first, again, (tiles, bytes)) = (milliseconds(find)?, milliseconds(find)?, navigator.tiles_and_bytes());
    println!(
        "A path across the region: {first:.0} ms, with {tiles} tiles of {:.1} MB; again, {again:.1} ms",
        bytes as f64 / 1.0e6
    );
    println!("A unit of its work: {:.0} ns", {
        navigator.update(0.001)?;
        1.0e6 * (first + again) / f64::from(2.0 * navigator.costs()[0].1)
    });
    Ok(())
}

struct Crowd {
    world: Arc<World>,
    navigator: Option<Navigator>,
    walkers: Vec<(CharacterId, DVec3)>,
    dice: Rng,
    way: f64,
}

impl Crowd {
    /// They wander if it is said whether their paths are found in the background.
    fn new(background: Option<bool>) -> Result<Self> {
        let (world, mut dice, mut walkers) = (region()?, Rng::with_seed(2), Vec::new());
        let (scout, navigator) = (navigator(&world, false)?, background.map(|is| navigator(&world, is)).transpose()?);
        while walkers.len() < 200 {
            let near = land(20.0 + 216.0 * dice.f64(), 20.0 + 216.0 * dice.f64());
            let Some(center) = scout.nearest_point(&Profile::default(), near, 0.3)? else { continue };
            let character = world.create_character(CharacterDef::new(center + DVec3::Z))?;
            if let Some(navigator) = &navigator {
                navigator.set_agent(character, AgentDef::default())?;
                navigator
                    .assign(character, Task::Wander { center, half_extents: vec3(15.0, 15.0, 3.0), pauses: false })?;
            }
            walkers.push((character, center));
        }
        Ok(Self { world, navigator, walkers, dice, way: 0.0 })
    }

    /// The mean milliseconds of a frame in the next ten seconds.
    fn run(&mut self) -> Result<f64> {
        let (mut time, mut report) = (0.0, StepReport::default());
        for _ in 0..110 {
            time += milliseconds(|| {
                self.navigator.as_ref().map(|navigator| navigator.update(FRAME_S)).transpose()?;
                self.world.step(FRAME_S, &mut report)
            })?;
            // The rest of a frame, cut short.
            std::thread::sleep(std::time::Duration::from_millis(3));
            for (character, last) in &mut self.walkers {
                let at = self.world.character_state(*character)?.position;
                let (stride, home) =
                    (std::mem::replace(last, at).truncate().distance(at.truncate()), 128.0 - at.truncate());
                self.way += stride;
                // One that has walked into something, or has come near the edge, sets off anew.
                let is_out = home.abs().max_element() > 120.0;
                if self.navigator.is_none() && (stride < 0.15 || is_out) {
                    let way = if is_out { home.as_vec2().normalize() } else { Vec2::from_angle(7.0 * self.dice.f32()) };
                    self.world.steer_character(*character, way.extend(0.0) * 3.0)?;
                }
            }
        }
        Ok(time / 110.0)
    }
}
