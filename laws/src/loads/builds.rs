//! The kinds of thing that a resident builds.

use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use heft::collision::Shape;
use heft::math::{Aabb, Pose};
use heft::physics::*;

use super::scripts::{Rig, Script};
use super::site::{Site, block, made};
use crate::scene::Form;

/// The most prims of a region, and of a linkset.
const MOST_PRIMS: f64 = 15_000.0;
const MOST_LINKS: f64 = 255.0;
const MOST_AVATARS: f64 = 100.0;
const WALKING_M_PER_S: f32 = 3.0;
/// The shim's caps on speed and spin.
const MOST_M_PER_S: f64 = 256.0;
const MOST_RAD_PER_S: f64 = 128.0;
/// The most prims that scripts rez or change in a frame.
const MOST_CHANGES: f64 = 500.0;
/// Of the densest prim to the lightest.
const MOST_DENSITY_RATIO: f64 = 22_587.0;
const PLANK_M: Vec3 = vec3(1.0, 1.0, 0.3);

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
    ("reshaped", |site| site.reshaped()),
    ("jointed linksets", |site| site.jointed_linksets()),
    ("boats", |site| site.boats()),
    ("cars on prims", |site| site.cars_on_prims()),
];

/// Places in a square about the origin.
fn grid(count: usize, spacing: f64, z: f64) -> impl Iterator<Item = Pose> {
    let side = count.isqrt() + 1;
    (0..count)
        .map(move |n| [n % side, n / side].map(|index| spacing * (index as f64 - 0.5 * side as f64)))
        .map(move |[x, y]| Pose::at(x, y, z))
}

impl Site<'_> {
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

    fn linkset(&mut self, prim: &Shape, spacing: f64, count: usize, pose: Pose) {
        let children: Vec<_> = grid(count, spacing, 0.0).map(|pose| (prim.clone(), pose)).collect();
        let parts = (0..count as u64).map(|part| Part::new(part, Material::default())).collect();
        let shape = Shape::compound(&children).expect("it is within the limits");
        self.add(BodyKind::Dynamic, shape, pose, |def| def.parts = Some(parts));
    }

    fn linksets(&mut self) {
        let (spacing, links) = (self.dice.log(0.001, 1.0), self.count(MOST_LINKS));
        for _ in 0..self.count(MOST_PRIMS / MOST_LINKS) {
            let pose = self.anywhere(0.2);
            self.linkset(&block(PLANK_M), spacing, links, pose);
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
        self.linkset(&block(PLANK_M), 1.0, links, Pose::at(0.0, 0.0, 1.3));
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
                self.join(JointDef::new(kind.clone(), last.replace(body), frame, body, Pose::IDENTITY));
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
        let scripts = [Script::Glide, Script::Teleport, Script::Rez];
        self.script = Some((scripts[self.dice.below(3) as usize].clone(), count));
        let room = self.dice.log(0.02, 1.0);
        self.heap(room);
    }

    fn reshaped(&mut self) {
        let shapes = [self.any_shape(), self.any_shape()];
        self.changing_heap(Script::Reshape(shapes));
    }

    /// Each prim is joined to one of the first few of its linkset. Scripts set the joints, or make them anew.
    fn jointed_linksets(&mut self) {
        let (cube, links, hubs) = (block(Vec3::splat(0.3)), self.count(MOST_LINKS), self.dice.pick(&[1, 1, 4, 255]));
        let (spacing, apart) = (self.dice.log(0.01, 0.5), self.dice.log(0.1, 10.0));
        let kinds = [
            JointKind::Hinge(JointAxis::FREE.with_motor(1.0, 100.0)),
            JointKind::Slider(JointAxis::limited(-0.5, 0.5)),
            JointKind::SixAxis(Box::new([JointAxis::limited(-0.1, 0.1); 6])),
        ];
        let kind = self.dice.below(kinds.len() as u32 + 1) as usize;
        for middle in grid(self.count(MOST_PRIMS) / links, apart, 1.0) {
            let root = self.built.len();
            for (link, pose) in grid(links, spacing, 0.0).enumerate() {
                let at = middle.position + pose.position;
                let body = self.add(BodyKind::Dynamic, cube.clone(), Pose::new(at, Quat::IDENTITY), |_| {});
                if link > 0 {
                    let (hub, pose) = self.built[root + self.scatter.below(hubs.min(link as u32)) as usize];
                    let kind = kinds.get(kind).unwrap_or(&kinds[self.scatter.below(3) as usize]).clone();
                    let frame = Pose::new(at - pose.position, Quat::IDENTITY);
                    self.join(JointDef::new(kind, Some(hub), frame, body, Pose::IDENTITY));
                }
            }
        }
        let script = if self.dice.chance(0.5) { Script::Rejoin } else { Script::Retune };
        self.script = Some((script, self.count(MOST_CHANGES).min(self.joints.len())));
        self.period = self.dice.pick(&[1, 1, 4, 32]);
    }

    /// They lie apart, as single prims or as linksets.
    fn boats(&mut self) {
        let (shape, links) = (self.any_shape(), self.dice.pick(&[1, 1, 16, 255]));
        for pose in grid(self.count(MOST_PRIMS) / links, 0.9 * (links as f64).sqrt() + 0.9, 1.0) {
            match links {
                1 => _ = self.add(BodyKind::Dynamic, shape.clone(), pose, |_| {}),
                _ => self.linkset(&shape, 0.8, links, pose),
            }
        }
        self.rig = Some(Rig::Float);
        self.script = Some((Script::Teleport, self.count(MOST_CHANGES).min(self.built.len())));
    }

    fn cars_on_prims(&mut self) {
        let (count, prim, reach) = (self.count(MOST_PRIMS), self.any_shape(), self.dice.log(1.0, 20.0));
        for _ in 0..count {
            let pose = self.anywhere(reach);
            self.add(BodyKind::Static, prim.clone(), pose, |_| {});
        }
        self.script = Some((Script::Teleport, self.count(MOST_CHANGES).min(count)));
        let hull = block(Vec3::splat(0.2));
        for pose in grid(self.count(3000.0), self.dice.log(0.01, 1.0), 2.0 * reach + 2.0) {
            self.add(BodyKind::Dynamic, hull.clone(), pose, |_| {});
        }
        self.rig = Some(self.any_wheels());
    }
}
