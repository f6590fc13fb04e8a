//! Loads that one resident could make, each beside another's sled and avatar, under a work budget.

use std::fmt;
use std::time::Instant;

use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use heft::collision::Shape;
use heft::math::Pose;
use heft::physics::*;

use crate::engines::heft::{shape, shape_pose};
use crate::generate::{Dice, forms};
use crate::scene::{self, Form};

const FRAME_S: f32 = 1.0 / 11.0;
const FRAMES: usize = 33;
/// Shorter frames are not judged for how their work follows their time.
const LEAST_JUDGED_MS: f64 = 5.0;
const PACE_M_PER_S: f32 = 2.0;
/// The most prims of a region, and of a linkset.
const MOST_PRIMS: f64 = 15_000.0;
const MOST_LINKS: f64 = 255.0;

type Kind = (&'static str, fn(&mut Site));

const KINDS: &[Kind] = &[
    ("heap", |site| site.heap(1.0)),
    ("one spot", |site| site.heap(0.02)),
    ("linksets", Site::linksets),
    ("cubes on slabs", |site| site.cubes_on_slabs(false)),
    ("swarm in sensors", |site| site.cubes_on_slabs(true)),
    ("plate on prims", Site::plate_on_prims),
    ("raft on a mesh", Site::raft_on_mesh),
    ("avatars among prims", Site::avatars_among_prims),
    ("chains", Site::chains),
    ("gliders", Site::gliders),
];

/// What came of one load.
pub struct Trial {
    pub seed: u64,
    pub kind: &'static str,
    pub first_ms: f64,
    /// From the second frame on.
    pub longest_ms: f64,
    pub megabytes: f64,
    /// The share of its way that the slower bystander went.
    pub pace: f64,
    /// The least and the most in a judged frame, without its edits.
    pub nanoseconds_per_unit: Option<[f64; 2]>,
}

struct Site {
    world: World,
    dice: Dice,
    gliders: Vec<(BodyId, Pose)>,
    walkers: Vec<CharacterId>,
}

/// The bystanders start this far from the middle of the load, and go away from it.
const ASIDE_M: f64 = 40.0;

pub fn run(seed: u64, budget: u32) -> Trial {
    let (kind, build) = KINDS[seed as usize % KINDS.len()];
    let mut settings = WorldSettings::default();
    (settings.work_budget, settings.threads) = (budget, 1);
    let world = World::new(settings).expect("the settings are valid");
    let mut site = Site { world, dice: Dice::new(seed, Default::default()), gliders: Vec::new(), walkers: Vec::new() };
    let land = Form::HeightField { half: 128.0, cells: 256, depth: 0.0 };
    site.add(BodyKind::Static, made(&land), shape_pose(&land, scene::Pose::at(DVec3::ZERO)), |_| {});
    let sled = site.add(BodyKind::Dynamic, block(Vec3::ONE), Pose::at(ASIDE_M, 0.0, 0.5), |def| {
        (def.group, def.material.friction, def.linear_velocity.x) = (2, 0.0, PACE_M_PER_S);
    });
    let avatar = site.world.create_character(CharacterDef::new(dvec3(ASIDE_M, 3.0, 0.9))).expect("it is valid");
    site.world.steer_character(avatar, Vec3::X * PACE_M_PER_S).expect("it exists");
    build(&mut site);

    let (mut times, mut rates, mut report, mut bytes) = (Vec::new(), Vec::new(), StepReport::default(), 0);
    for frame in 0..FRAMES {
        let start = Instant::now();
        site.stir(frame);
        site.world.step(FRAME_S, &mut report).expect("a step is valid");
        let (ms, statistics) = (1.0e3 * start.elapsed().as_secs_f64(), site.world.statistics());
        let stepping_ms = ms - 1.0e3 * statistics.times.edits.as_secs_f64();
        rates.extend((stepping_ms > LEAST_JUDGED_MS).then(|| 1.0e6 * stepping_ms / statistics.work as f64));
        times.push(ms);
        bytes = bytes.max(statistics.memory_bytes);
    }
    let [sled, avatar] = [
        site.world.body_state(sled).map(|state| state.pose.position),
        site.world.character_state(avatar).map(|state| state.position),
    ];
    let way = [sled, avatar].map(|at| at.expect("it exists").x - ASIDE_M).into_iter().fold(f64::INFINITY, f64::min);
    Trial {
        seed,
        kind,
        first_ms: times[0],
        longest_ms: times[1..].iter().copied().fold(0.0, f64::max),
        megabytes: bytes as f64 / 1.0e6,
        pace: way / f64::from(PACE_M_PER_S * FRAME_S * FRAMES as f32),
        nanoseconds_per_unit: rates.iter().map(|&rate| [rate; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]),
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { seed, kind, first_ms, longest_ms, megabytes, pace, .. } = self;
        write!(
            out,
            "{seed} ({kind}): first frame {first_ms:.0} ms, then at most {longest_ms:.0} ms, {megabytes:.0} MB, "
        )?;
        write!(out, "bystanders at {:.0}%", 100.0 * pace)?;
        self.nanoseconds_per_unit.map_or(Ok(()), |[least, most]| write!(out, ", {least:.0} to {most:.0} ns a unit"))
    }
}

fn made(form: &Form) -> Shape {
    shape(form).expect("the forms are valid")
}

fn block(size: Vec3) -> Shape {
    made(&Form::Box { half: 0.5 * size.as_dvec3() })
}

/// Places in a square about the origin.
fn grid(count: usize, spacing: f64, z: f64) -> impl Iterator<Item = Pose> {
    let side = count.isqrt() + 1;
    (0..count)
        .map(move |n| [n % side, n / side].map(|index| spacing * (index as f64 - 0.5 * side as f64)))
        .map(move |[x, y]| Pose::at(x, y, z))
}

impl Site {
    fn add(&self, kind: BodyKind, shape: Shape, pose: Pose, change: impl FnOnce(&mut BodyDef)) -> BodyId {
        let mut def = BodyDef::new(kind, shape, pose);
        def.group = 1;
        change(&mut def);
        self.world.create_body(def).expect("the loads are valid")
    }

    /// From a twentieth of `most` up to all of it.
    fn count(&mut self, most: f64) -> usize {
        self.dice.log(most / 20.0, most).ceil() as usize
    }

    fn anywhere(&mut self, reach: f64) -> Pose {
        Pose::new(self.dice.within(DVec3::splat(reach)) + DVec3::Z * (reach + 1.0), self.dice.rotation().as_quat())
    }

    /// `room` is the share of the width that they would need to lie apart.
    fn heap(&mut self, room: f64) {
        let (count, shape) = (self.count(MOST_PRIMS), made(&forms::any(&mut self.dice, 0.7)));
        for _ in 0..count {
            let pose = self.anywhere(0.4 * room * (count as f64).cbrt());
            self.add(BodyKind::Dynamic, shape.clone(), pose, |_| {});
        }
    }

    fn linkset(&mut self, spacing: f64, pose: Pose) {
        let (count, cube) = (self.count(MOST_LINKS), block(vec3(1.0, 1.0, 0.3)));
        let children: Vec<_> = grid(count, spacing, 0.0).map(|pose| (cube.clone(), pose)).collect();
        let parts = (0..count as u64).map(|part| Part::new(part, Material::default())).collect();
        let shape = Shape::compound(&children).expect("it is within the limits");
        self.add(BodyKind::Dynamic, shape, pose, |def| def.parts = Some(parts));
    }

    fn linksets(&mut self) {
        let spacing = self.dice.log(0.001, 1.0);
        for _ in 0..self.count(MOST_PRIMS / MOST_LINKS) {
            let pose = self.anywhere(0.2);
            self.linkset(spacing, pose);
        }
    }

    fn cubes_on_slabs(&mut self, are_sensors: bool) {
        let (slab, cube) = (block(vec3(60.0, 60.0, if are_sensors { 10.0 } else { 1.0 })), block(Vec3::splat(0.5)));
        (0..self.count(2000.0)).for_each(|_| {
            _ = self.add(BodyKind::Static, slab.clone(), Pose::at(0.0, 0.0, 0.5), |def| def.sensor = are_sensors)
        });
        for pose in grid(self.count(3000.0), 1.0, 1.25) {
            self.add(BodyKind::Dynamic, cube.clone(), pose, |def| {
                (def.buoyancy, def.constant_torque.z) = if are_sensors { (1.0, 10.0) } else { (0.0, 0.0) };
            });
        }
    }

    fn plate_on_prims(&mut self) {
        let cube = block(Vec3::splat(0.4));
        grid(self.count(MOST_PRIMS), 0.49, 0.2)
            .for_each(|pose| _ = self.add(BodyKind::Static, cube.clone(), pose, |_| {}));
        self.add(BodyKind::Dynamic, block(vec3(64.0, 64.0, 0.5)), Pose::at(0.0, 0.0, 0.65), |def| {
            def.allow_sleep = false
        });
    }

    fn raft_on_mesh(&mut self) {
        let cells = self.count(500.0) as u32;
        self.add(BodyKind::Static, made(&Form::Sheet { half: 10.0, cells }), Pose::at(0.0, 0.0, 1.0), |_| {});
        self.linkset(1.0, Pose::at(0.0, 0.0, 1.3));
    }

    fn avatars_among_prims(&mut self) {
        let sculpt = Form::BoxMesh { half: DVec3::ONE, cells: 13, hollow: false };
        let (shape, most) =
            if self.dice.chance(0.5) { (made(&sculpt), 200.0) } else { (block(vec3(0.5, 2.0, 2.0)), 5000.0) };
        for _ in 0..self.count(most) {
            let pose = self.anywhere(1.0);
            self.add(BodyKind::Static, shape.clone(), pose, |_| {});
        }
        let count = self.count(100.0);
        self.walkers.extend(
            grid(count, 0.3, 1.0).flat_map(|pose| self.world.create_character(CharacterDef::new(pose.position))),
        );
    }

    fn chains(&mut self) {
        let (link, length) = (block(Vec3::splat(0.2)), self.count(MOST_LINKS));
        let kind =
            if self.dice.chance(0.5) { JointKind::Ball } else { JointKind::Hinge(JointAxis::limited(-0.5, 0.5)) };
        for chain in 0..self.count(MOST_PRIMS) / length {
            let (start, mut last) = (dvec3(0.0, 0.3 * (chain % 200) as f64, 5.0 + (chain / 200) as f64), None);
            for place in 0..length {
                let at = start - DVec3::X * 0.25 * place as f64;
                let body = self.add(BodyKind::Dynamic, link.clone(), Pose::new(at, Quat::IDENTITY), |_| {});
                let frame = Pose::new(if last.is_some() { DVec3::X * -0.25 } else { at }, Quat::IDENTITY);
                self.world
                    .create_joint(JointDef::new(kind.clone(), last.replace(body), frame, body, Pose::IDENTITY))
                    .expect("it is valid");
            }
        }
    }

    fn gliders(&mut self) {
        let (slab, cube) = (block(vec3(20.0, 20.0, 1.0)), block(Vec3::splat(0.5)));
        for _ in 0..self.count(1000.0) {
            let pose = Pose::at(0.0, 0.0, 0.5);
            self.gliders.push((self.add(BodyKind::Static, slab.clone(), pose, |_| {}), pose));
        }
        grid(self.count(400.0), 0.9, 1.25).for_each(|pose| _ = self.add(BodyKind::Dynamic, cube.clone(), pose, |_| {}));
    }

    /// What the load's scripts do in each frame.
    fn stir(&mut self, frame: usize) {
        for &(body, pose) in &self.gliders {
            let position = pose.position + DVec3::X * 0.1 * (frame % 2) as f64;
            self.world.glide_to(body, Pose { position, ..pose }).expect("it exists");
        }
        for &walker in &self.walkers {
            self.world.steer_character(walker, self.dice.heading().as_vec3() * 3.0).expect("it exists");
        }
    }
}
