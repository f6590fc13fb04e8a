//! `heft demo`: hills, a house with stairs to its roof, avatars that walk up them, and prims that fall beside it.

use std::path::Path;
use std::time::Instant;

use heft::collision::Shape;
use heft::glam::{DVec3, Quat, Vec2, Vec3, dvec3, vec3};
use heft::math::Pose;
use heft::physics::*;

use crate::profile::Profile;
use crate::{Outcome, create};

const FRAME_SECONDS: f32 = 1.0 / 11.0;
const FRAMES: u32 = 220;
const PRIMS: u32 = 300;
const AVATARS: usize = 8;
const WALK_M_PER_S: f32 = 3.2;
const ROOF_M: f32 = 3.2;
/// In at the west door, out at the east one, round to the stairs, up them, and across the roof.
const ROUTE: [[f32; 2]; 7] =
    [[-6.0, 0.0], [6.0, 0.0], [6.0, -7.0], [-6.0, -7.0], [-6.0, -5.0], [3.2, -5.0], [3.2, -2.5]];

struct Avatar {
    id: CharacterId,
    waypoint: usize,
    /// Its own place on the roof.
    goal: Vec2,
}

struct Region {
    world: World,
    /// By user data.
    names: Vec<String>,
    prims: Vec<BodyId>,
    avatars: Vec<Avatar>,
}

/// Level around the house, and rolling further out.
fn ground_height(x: f32, y: f32) -> f32 {
    let hilliness = ((libm::hypotf(x, y) - 22.0) / 20.0).clamp(0.0, 1.0);
    hilliness * hilliness * (4.0 + 2.5 * libm::sinf(0.15 * x) * libm::cosf(0.12 * y))
}

impl Region {
    fn new() -> heft::Result<Self> {
        let mut settings = WorldSettings::default();
        (settings.linear_drag, settings.angular_drag) = (0.055, 1.0);
        let mut region =
            Self { world: World::new(settings)?, names: Vec::new(), prims: Vec::new(), avatars: Vec::new() };
        let heights: Vec<_> =
            (0..129 * 129).map(|i| ground_height((i % 129 - 64) as f32, (i / 129 - 64) as f32)).collect();
        let land = Shape::height_field(129, 129, Vec2::ONE, &heights)?;
        let land = region.add("Land", BodyKind::Static, land, Pose::at(-64.0, -64.0, 0.0))?;
        region.world.set_terrain(Some(land))?;
        region.build_house()?;
        region.add_prims()?;
        region.add_avatars()?;
        Ok(region)
    }

    fn name(&mut self, name: impl Into<String>) -> u64 {
        self.names.push(name.into());
        self.names.len() as u64 - 1
    }

    fn add(&mut self, name: impl Into<String>, kind: BodyKind, shape: Shape, pose: Pose) -> heft::Result<BodyId> {
        let mut def = BodyDef::new(kind, shape, pose);
        def.user_data = self.name(name);
        self.world.create_body(def)
    }

    fn build_house(&mut self) -> heft::Result<()> {
        let mut block = |name: &str, size: Vec3, at: Vec3| {
            self.add(name, BodyKind::Static, Shape::cuboid(size / 2.0)?, Pose::new(at.as_dvec3(), Quat::IDENTITY))
                .map(drop)
        };
        block("Roof", vec3(8.0, 8.0, 0.2), vec3(0.0, 0.0, ROOF_M - 0.1))?;
        for side in [-1.0, 1.0] {
            block("Wall", vec3(8.0, 0.2, 3.0), vec3(0.0, 3.9 * side, 1.5))?;
            block("Lintel", vec3(0.2, 1.6, 0.6), vec3(3.9 * side, 0.0, 2.7))?;
            [-2.3, 2.3].into_iter().try_for_each(|y| block("Wall", vec3(0.2, 3.0, 3.0), vec3(3.9 * side, y, 1.5)))?;
        }
        for step in 1..=16u8 {
            let (top, start) = (0.2 * f32::from(step), 0.4 * f32::from(step) - 4.4);
            let depth = if step == 16 { 2.0 } else { 0.4 };
            block(&format!("Step {step}"), vec3(depth, 2.0, top), vec3(start + depth / 2.0, -5.0, top / 2.0))?;
        }
        Ok(())
    }

    fn add_prims(&mut self) -> heft::Result<()> {
        let (boxed, barrel, ball) =
            (Shape::cuboid(Vec3::splat(0.4))?, Shape::cylinder(0.35, 0.45)?, Shape::sphere(0.4)?);
        let mut prims: Vec<(&str, &Shape, Pose)> = Vec::new();
        for (row, i) in (0..8).flat_map(|row| (0..8 - row).map(move |i| (f64::from(row), f64::from(i)))) {
            prims.push(("Crate", &boxed, Pose::at(-12.0, 4.0 + 0.85 * (i + row / 2.0), 0.4 + 0.8 * row)));
        }
        for i in 0..PRIMS - prims.len() as u32 {
            let (name, shape) =
                [("Box", &boxed), ("Barrel", &barrel), ("Box", &boxed), ("Ball", &ball)][i as usize % 4];
            let at = dvec3(f64::from(i % 6), f64::from(i / 6 % 5), f64::from(i / 30)) * 1.5 + dvec3(-4.0, 9.0, 3.0);
            let turn = Quat::from_xyzw((i % 7) as f32, (i % 5) as f32, (i % 3) as f32, 2.0).normalize();
            prims.push((name, shape, Pose::new(at + DVec3::X * 0.2 * f64::from(i / 30 % 2), turn)));
        }
        for (name, shape, pose) in prims {
            let prim = self.add(format!("{name} {}", self.prims.len() + 1), BodyKind::Dynamic, shape.clone(), pose)?;
            self.prims.push(prim);
        }
        Ok(())
    }

    fn add_avatars(&mut self) -> heft::Result<()> {
        for index in 0..AVATARS {
            let mut def = CharacterDef::new(dvec3(-7.0 - 1.5 * index as f64, 0.0, 1.0));
            def.user_data = self.name(format!("Avatar {}", index + 1));
            let goal = Vec2::new(-2.5 + 1.5 * (index % 4) as f32, 2.0 - 2.5 * (index / 4) as f32);
            self.avatars.push(Avatar { id: self.world.create_character(def)?, waypoint: 0, goal });
        }
        Ok(())
    }

    fn steer_avatars(&mut self) -> heft::Result<()> {
        for avatar in &mut self.avatars {
            let here = self.world.character_state(avatar.id)?.position.truncate().as_vec2();
            let way = ROUTE.get(avatar.waypoint).map_or(avatar.goal, |&point| point.into()) - here;
            let has_arrived = way.length() < 0.5;
            avatar.waypoint += usize::from(has_arrived && avatar.waypoint < ROUTE.len());
            let speed = if has_arrived && avatar.waypoint == ROUTE.len() { 0.0 } else { WALK_M_PER_S };
            self.world.steer_character(avatar.id, way.normalize_or_zero().extend(0.0) * speed)?;
        }
        Ok(())
    }

    fn print_outcome(&self, impacts: usize, hardest: f32) {
        let prims: Vec<_> = self.prims.iter().flat_map(|&prim| self.world.body_state(prim)).collect();
        let is_buried = |at: Vec3| at.z < ground_height(at.x, at.y);
        let buried = prims.iter().filter(|prim| is_buried(prim.pose.position.as_vec3())).count();
        let asleep = prims.iter().filter(|prim| prim.asleep).count();
        say!(
            "{} prims: {asleep} asleep, {buried} under the ground, {impacts} touches, the hardest at {hardest:.1} m/s",
            prims.len()
        );
        let avatars = self.avatars.iter().flat_map(|avatar| self.world.character_state(avatar.id));
        let on_roof =
            avatars.filter(|state| state.supported && (state.ground_point.z as f32 - ROOF_M).abs() < 0.02).count();
        say!("{on_roof} of {AVATARS} avatars walked through the house and up the stairs to its roof");
    }
}

pub fn run(page: Option<&Path>, recording: Option<&Path>) -> Outcome<()> {
    let mut region = Region::new()?;
    let page_file = page.map(create).transpose()?;
    if let Some(path) = recording {
        region.world.start_recording(create(path)?, u64::MAX)?;
        (0..).zip(&region.names).for_each(|(user_data, name)| region.world.label_in_recording(user_data, name));
    }
    let (mut report, mut profile, mut film) = (StepReport::default(), Profile::default(), Film::default());
    let (mut impacts, mut hardest) = (0, 0.0f32);
    for _ in 0..FRAMES {
        let started = Instant::now();
        region.steer_avatars()?;
        region.world.step(FRAME_SECONDS, &mut report)?;
        profile.add(FRAME_SECONDS, started.elapsed(), &region.world.statistics());
        for touch in report.touches.iter().filter(|touch| touch.began) {
            (impacts, hardest) = (impacts + 1, hardest.max(touch.approach_speed));
        }
        if page.is_some() {
            region.world.add_to_film(&mut film, profile.simulated_seconds as f32)?;
        }
    }
    region.print_outcome(impacts, hardest);
    profile.print();
    say!("State hash: {:016x}", region.world.state_hash()?);
    if let Some(problem) = region.world.stop_recording()?.problem {
        return Err(format!("the recording stopped: {problem}").into());
    }
    if let Some(file) = page_file {
        film.write_page("Heft demo", |user_data| region.names.get(user_data as usize).cloned(), file)?;
    }
    [recording, page].into_iter().flatten().for_each(|path| say!("Wrote {}", path.display()));
    Ok(())
}
