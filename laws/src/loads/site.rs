//! What a resident builds, and what its scripts then do in each frame.

use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use heft::collision::{MAX_HULL_VERTICES, Shape};
use heft::math::{Aabb, Pose};
use heft::physics::*;

use crate::engines::heft::shape;
use crate::generate::{Dice, forms};
use crate::scene::Form;

/// The most prims of a region, and of a linkset.
const MOST_PRIMS: f64 = 15_000.0;
const MOST_LINKS: f64 = 255.0;
const MOST_AVATARS: f64 = 100.0;
const WALKING_M_PER_S: f32 = 3.0;
/// The shim's caps on speed and spin.
const MOST_M_PER_S: f64 = 256.0;
const MOST_RAD_PER_S: f64 = 128.0;
/// The most prims that scripts rez or make physical in a frame.
const MOST_CHANGES: f64 = 500.0;
/// Of the densest prim to the lightest.
const MOST_DENSITY_RATIO: f64 = 22_587.0;

type Kind = (&'static str, fn(&mut Site));

pub(super) const KINDS: &[Kind] = &[
    ("heap", |site| site.heap(1.0)),
    ("one spot", |site| site.heap(0.02)),
    ("linksets", |site| site.linksets()),
    ("cubes on slabs", |site| site.cubes_on_slabs(false)),
    ("swarm in sensors", |site| site.cubes_on_slabs(true)),
    ("plate on prims", |site| site.plate_on_prims()),
    ("raft on a mesh", |site| site.raft_on_mesh()),
    ("avatars among prims", |site| site.avatars_among_prims()),
    ("chains", |site| site.chains()),
    ("gliders", |site| site.movers(Script::Glide)),
    ("teleporters", |site| site.movers(Script::Teleport)),
    ("toggled", |site| site.changing_heap(Script::Toggle)),
    ("rezzed anew", |site| site.changing_heap(Script::Rez)),
    ("stacks", |site| site.stacks()),
    ("movers in a heap", |site| site.movers_in_heap()),
    ("avatars in a heap", |site| site.avatars_in_heap()),
    ("bullets among prims", |site| site.bullets_among_prims()),
];

#[derive(Clone, Copy)]
enum Script {
    Glide,
    Teleport,
    Toggle,
    Rez,
}

pub(super) struct Site<'a> {
    pub world: &'a World,
    /// For the choices that a search may change, and for places.
    pub dice: Dice,
    scatter: Dice,
    /// Of all that has been built.
    pub bounds: Aabb,
    owners: u32,
    built: Vec<(BodyId, Pose)>,
    script: Option<(Script, usize)>,
    /// The scripts run in one frame of this many, so that work can pile up for them to undo.
    period: usize,
    /// Each with its speed.
    avatars: Vec<(CharacterId, f32)>,
}

pub(super) fn made(form: &Form) -> Shape {
    shape(form).expect("the forms are valid")
}

pub(super) fn block(size: Vec3) -> Shape {
    made(&Form::Box { half: 0.5 * size.as_dvec3() })
}

/// Places in a square about the origin.
fn grid(count: usize, spacing: f64, z: f64) -> impl Iterator<Item = Pose> {
    let side = count.isqrt() + 1;
    (0..count)
        .map(move |n| [n % side, n / side].map(|index| spacing * (index as f64 - 0.5 * side as f64)))
        .map(move |[x, y]| Pose::at(x, y, z))
}

impl<'a> Site<'a> {
    pub fn new(world: &'a World, mut dice: Dice, seed: u64) -> Self {
        let (scatter, owners) = (Dice::new(!seed, Default::default()), dice.pick(&[1, 1, 5, 100]));
        Self {
            world,
            dice,
            scatter,
            bounds: Aabb::EMPTY,
            owners,
            built: Vec::new(),
            script: None,
            period: 1,
            avatars: Vec::new(),
        }
    }

    fn add(&mut self, kind: BodyKind, shape: Shape, pose: Pose, change: impl FnOnce(&mut BodyDef)) -> BodyId {
        self.bounds = self.bounds.union(&shape.aabb(&pose));
        let mut def = BodyDef::new(kind, shape, pose);
        def.group = 1 + self.built.len() as u32 % self.owners;
        change(&mut def);
        let body = self.world.create_body(def).expect("the loads are valid");
        self.built.push((body, pose));
        body
    }

    /// From a twentieth of `most` up to all of it.
    fn count(&mut self, most: f64) -> usize {
        self.dice.log(most / 20.0, most).ceil() as usize
    }

    /// One choice stands for all the draws of its form.
    fn any_shape(&mut self) -> Shape {
        let dice = &mut Dice::new(self.dice.below(1000).into(), Default::default());
        if dice.chance(0.1) {
            return made(&Form::Hull((0..MAX_HULL_VERTICES).map(|_| dice.rotation() * DVec3::X * 0.35).collect()));
        }
        made(&forms::any(dice, 0.7))
    }

    fn anywhere(&mut self, reach: f64) -> Pose {
        Pose::new(
            self.scatter.within(DVec3::splat(reach)) + DVec3::Z * (reach + 1.0),
            self.scatter.rotation().as_quat(),
        )
    }

    /// `room` is the share of the width that they would need to lie apart.
    fn heap(&mut self, room: f64) {
        let (count, shape) = (self.count(MOST_PRIMS), self.any_shape());
        for _ in 0..count {
            let pose = self.anywhere(0.4 * room * (count as f64).cbrt());
            self.add(BodyKind::Dynamic, shape.clone(), pose, |_| {});
        }
    }

    /// Each is heaviest at the top, and so needs more sub-steps. They touch each other or stand apart.
    fn stacks(&mut self) {
        let (cube, height) = (block(Vec3::splat(0.5)), self.count(30.0));
        let (ratio, spacing) = (self.dice.log(1.0, MOST_DENSITY_RATIO) as f32, self.dice.pick(&[0.5, 0.8]));
        let count = (self.count(MOST_PRIMS) / height).max(1);
        for (level, pose) in
            (1..=height).flat_map(|n| grid(count, spacing, 0.5 * n as f64 - 0.25).map(move |at| (n, at)))
        {
            self.add(BodyKind::Dynamic, cube.clone(), pose, |def| {
                def.allow_sleep = false;
                def.material.density *= if level == height { ratio } else { 1.0 };
            });
        }
    }

    fn changing_heap(&mut self, script: Script) {
        let room = self.dice.log(0.02, 1.0);
        self.heap(room);
        self.script = Some((script, self.count(MOST_CHANGES).min(self.built.len())));
        self.period = self.dice.pick(&[1, 1, 4, 16, 32]);
    }

    fn linkset(&mut self, spacing: f64, count: usize, pose: Pose) {
        let cube = block(vec3(1.0, 1.0, 0.3));
        let children: Vec<_> = grid(count, spacing, 0.0).map(|pose| (cube.clone(), pose)).collect();
        let parts = (0..count as u64).map(|part| Part::new(part, Material::default())).collect();
        let shape = Shape::compound(&children).expect("it is within the limits");
        self.add(BodyKind::Dynamic, shape, pose, |def| def.parts = Some(parts));
    }

    fn linksets(&mut self) {
        let (spacing, links) = (self.dice.log(0.001, 1.0), self.count(MOST_LINKS));
        for _ in 0..self.count(MOST_PRIMS / MOST_LINKS) {
            let pose = self.anywhere(0.2);
            self.linkset(spacing, links, pose);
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
        let links = self.count(MOST_LINKS);
        self.linkset(1.0, links, Pose::at(0.0, 0.0, 1.3));
    }

    fn avatars_among_prims(&mut self) {
        let sculpt = Form::BoxMesh { half: DVec3::ONE, cells: 13, hollow: false };
        let (shape, most) =
            if self.dice.chance(0.5) { (made(&sculpt), 200.0) } else { (block(vec3(0.5, 2.0, 2.0)), 5000.0) };
        let are_sensors = self.dice.chance(0.25);
        for _ in 0..self.count(most) {
            let pose = self.anywhere(1.0);
            self.add(BodyKind::Static, shape.clone(), pose, |def| def.sensor = are_sensors);
        }
        self.add_avatars(0);
    }

    fn avatars_in_heap(&mut self) {
        let room = self.dice.log(0.02, 1.0);
        self.heap(room);
        self.add_avatars(0);
    }

    /// They walk about, or stand.
    fn add_avatars(&mut self, group: u32) {
        let (count, spacing, walk) = (self.count(MOST_AVATARS), self.dice.log(0.1, 1.0), self.dice.chance(0.7));
        for pose in grid(count, spacing, 1.0) {
            self.bounds = self.bounds.union(&Aabb::around(pose.position.as_vec3(), Vec3::ONE));
            let mut def = CharacterDef::new(pose.position);
            def.group = group;
            let avatar = self.world.create_character(def).expect("it is valid");
            self.avatars.push((avatar, if walk { WALKING_M_PER_S } else { 0.0 }));
        }
    }

    /// They fly and spin, and may be long.
    fn bullets_among_prims(&mut self) {
        let (count, shape, reach) = (self.count(MOST_PRIMS), self.any_shape(), self.dice.log(1.0, 20.0));
        for _ in 0..count {
            let pose = self.anywhere(reach);
            self.add(BodyKind::Static, shape.clone(), pose, |_| {});
        }
        let rod = block(vec3(self.dice.log(0.1, 64.0) as f32, 0.1, 0.1));
        let (speed, spin) = (self.dice.log(1.0, MOST_M_PER_S), self.dice.log(1.0, MOST_RAD_PER_S));
        for _ in 0..self.count(3000.0) {
            let pose = self.anywhere(reach);
            let [linear, angular] = [speed, spin].map(|size| (self.scatter.rotation() * DVec3::X * size).as_vec3());
            self.add(BodyKind::Dynamic, rod.clone(), pose, |def| {
                (def.linear_velocity, def.angular_velocity) = (linear, angular)
            });
        }
    }

    /// Any load may have a crowd of its owner's in its middle.
    pub fn add_visitors(&mut self) {
        if self.dice.chance(0.25) && self.avatars.is_empty() {
            self.add_avatars(1);
        }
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

    fn movers(&mut self, script: Script) {
        let (slab, cube, slabs) = (block(vec3(40.0, 40.0, 1.0)), block(Vec3::splat(0.5)), self.count(2000.0));
        (0..slabs).for_each(|_| _ = self.add(BodyKind::Static, slab.clone(), Pose::at(0.0, 0.0, 0.5), |_| {}));
        grid(self.count(2000.0), 0.85, 1.25)
            .for_each(|pose| _ = self.add(BodyKind::Dynamic, cube.clone(), pose, |_| {}));
        self.script = Some((script, slabs));
    }

    fn movers_in_heap(&mut self) {
        let (count, size) = (self.count(2000.0), self.dice.log(0.1, 20.0) as f32);
        let prim = block(Vec3::splat(size));
        for _ in 0..count {
            let pose = self.anywhere(1.0);
            self.add(BodyKind::Static, prim.clone(), pose, |_| {});
        }
        self.script = Some((self.dice.pick(&[Script::Glide, Script::Teleport, Script::Rez]), count));
        let room = self.dice.log(0.02, 1.0);
        self.heap(room);
    }

    pub fn clear(&mut self) -> heft::Result<()> {
        self.built.drain(..).try_for_each(|(body, _)| self.world.destroy_body(body))
    }

    pub fn run_scripts(&mut self, frame: usize) -> heft::Result<()> {
        let Self { world, built, period, .. } = self;
        let (script, round) = (self.script.filter(|_| frame.is_multiple_of(*period)), frame / *period);
        for (script, index) in script.into_iter().flat_map(|(script, count)| (0..count).map(move |n| (script, n))) {
            let (body, pose) = built[index];
            let shifted = Pose { position: pose.position - DVec3::X * 0.1 * (round % 2) as f64, ..pose };
            match script {
                Script::Glide => world.glide_to(body, shifted)?,
                Script::Teleport => world.set_pose(body, shifted)?,
                Script::Toggle => {
                    world.update_body(body, |def| def.kind = [BodyKind::Static, BodyKind::Dynamic][round % 2])?
                }
                Script::Rez => {
                    let mut def = world.body(body)?;
                    def.pose = pose;
                    world.destroy_body(body)?;
                    built[index].0 = world.create_body(def)?;
                }
            }
        }
        for &(avatar, speed) in self.avatars.iter().filter(|(_, speed)| *speed > 0.0) {
            world.steer_character(avatar, self.scatter.heading().as_vec3() * speed)?;
        }
        Ok(())
    }
}
