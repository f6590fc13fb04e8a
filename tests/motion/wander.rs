//! Characters wander through generated buildings. Set `HEFT_WANDER_STEPS` for a longer run.

use heft::collision::Shape;
use heft::glam::{Quat, Vec3};
use heft::math::Pose;
use heft::physics::{CharacterId, QueryFilter};

use crate::site::*;

const WALKERS: usize = 5;
const FRAMES_PER_BUILDING: usize = 500;
const HALF_WIDTH: f32 = 9.0;
const ROOF: f32 = 9.0;
const RUN: f32 = 5.13;
const JUMP: f32 = 9.4;

struct Dice(u64);

impl Dice {
    fn range(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0, 1.0) < probability
    }

    fn vector(&mut self, low: Vec3, high: Vec3) -> Vec3 {
        v(self.range(low.x, high.x), self.range(low.y, high.y), self.range(low.z, high.z))
    }

    fn spot(&mut self, low: f32, high: f32) -> Vec3 {
        self.vector(v(1.0 - HALF_WIDTH, 1.0 - HALF_WIDTH, low), v(HALF_WIDTH - 1.0, HALF_WIDTH - 1.0, high))
    }

    fn facing(&mut self) -> Quat {
        yaw(self.range(0.0, 360.0))
    }
}

/// A closed hall on uneven ground, full of partitions, stairs, ramps, low ceilings and furniture.
fn building(dice: &mut Dice) -> Site {
    let (bumps, phase) = (dice.range(0.0, 1.0).powi(3) * 1.5, dice.range(0.0, 6.0));
    let site = Site::with_terrain(|x, y| bumps * ((1.3 * x + phase).sin() * (0.9 * y).cos() - 1.0));
    let mut boxes = vec![(v(20.0, 20.0, 0.02), Pose::at(0.0, 0.0, ROOF.into()))];
    boxes.extend(
        [0.0, 90.0, 180.0, 270.0].map(yaw).map(|turn| (v(0.02, 20.0, 30.0), pose(turn * Vec3::X * HALF_WIDTH, turn))),
    );
    for _ in 0..4 {
        boxes.push((v(dice.range(2.0, 7.0), 0.05, 4.0), pose(dice.spot(1.0, 2.0), dice.facing())));
        let lean = dice.facing() * rising(dice.range(0.0, 80.0));
        boxes.push((dice.vector(v(3.0, 1.0, 0.05), v(7.0, 4.0, 0.5)), pose(dice.spot(0.0, 3.0), lean)));
    }
    for _ in 0..3 {
        let (foot, facing, step) =
            (dice.spot(0.0, 0.0), dice.facing(), dice.vector(v(0.2, 0.0, 0.1), v(0.6, 0.0, 0.55)));
        boxes.extend((0..8_u8).map(|i| (step.with_y(2.0), pose(foot + facing * step * f32::from(i), facing))));
    }
    site.build(if dice.chance(0.5) { Made::OfPrims } else { Made::OfMesh }, &boxes);
    for kind in 0..24 {
        let size = dice.vector(Vec3::splat(0.1), Vec3::splat(1.2));
        let shape = match kind % 4 {
            0 => Shape::cuboid(size),
            1 => Shape::sphere(size.x),
            2 => Shape::cylinder(size.x, size.z),
            _ => Shape::convex_hull(&[(); 12].map(|()| dice.vector(-size, size))),
        };
        let lean = if dice.chance(0.5) { dice.range(0.0, 90.0) } else { 0.0 };
        site.fixed(shape.unwrap(), pose(dice.spot(-0.5, 1.0), dice.facing() * rising(lean)));
    }
    site
}

/// How deep a character is in anything but the terrain and the other characters.
fn depth(site: &Site, walker: CharacterId, walkers: &[CharacterId]) -> f32 {
    let (body, mut hits) = (Shape::capsule(RADIUS, HEIGHT / 2.0 - RADIUS).unwrap(), Vec::new());
    let at = Pose::new(site.state(walker).position, Quat::IDENTITY);
    site.world.overlap_shape(&body, &at, 0.0, &QueryFilter::default(), &mut hits).unwrap();
    hits.retain(|hit| walkers.iter().all(|walker| walker.body() != hit.part.body));
    hits.retain(|hit| site.world.body(hit.part.body).unwrap().shape.as_height_field().is_none());
    hits.iter().fold(0.0, |deepest, hit| deepest.max(-hit.distance))
}

/// Whether a character can get a step away from where it is, in some direction, with a jump if need be.
fn can_leave(site: &mut Site, walker: CharacterId) -> bool {
    let from = site.feet(walker);
    (0..32_u8).any(|attempt| {
        site.steer(walker, yaw(22.5 * f32::from(attempt)) * Vec3::X * WALK);
        site.world.jump_character(walker, if attempt < 16 { 0.0 } else { JUMP }).unwrap();
        site.run(0.4);
        site.feet(walker).distance(from) > 0.5
    })
}

fn wander(seed: u64) {
    let mut dice = Dice(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mut site = building(&mut dice);
    let walkers: [_; WALKERS] = std::array::from_fn(|index| {
        let feet = dice.spot(6.7, 6.7);
        if index % 2 == 0 { site.avatar(feet) } else { site.person(feet) }
    });
    let mut last = walkers.map(|walker| site.feet(walker));
    for frame in 0..FRAMES_PER_BUILDING {
        site.step();
        for (&walker, last) in walkers.iter().zip(&mut last) {
            let (feet, context) = (site.feet(walker), format!("seed {seed}, frame {frame}, from {last}"));
            let motion = feet - std::mem::replace(last, feet);
            assert!(
                feet.truncate().abs().max_element() < HALF_WIDTH && feet.z < ROOF,
                "through a wall: {context} to {feet}"
            );
            assert!(motion.truncate().length() < 3.0 * RUN * FRAME, "launched: {context} to {feet}");
            assert!(site.state(walker).velocity.z < 1.1 * JUMP, "launched upward: {context} to {feet}");
            assert!(depth(&site, walker, &walkers) < 0.01, "inside something: {context} to {feet}");
            if dice.chance(0.1) {
                site.steer(
                    walker,
                    dice.facing() * Vec3::X * [0.0, 0.6, WALK, WALK, RUN][dice.range(0.0, 5.0) as usize],
                );
            }
            if dice.chance(0.02) {
                site.world.jump_character(walker, JUMP).unwrap();
            }
        }
    }
    for walker in walkers {
        assert!(can_leave(&mut site, walker), "stuck: seed {seed}, at {:?}", site.state(walker));
        site.world.destroy_character(walker).unwrap();
    }
}

#[test]
fn nobody_is_stuck_launched_or_let_through_a_wall() {
    let steps = std::env::var("HEFT_WANDER_STEPS").map_or(30_000, |steps| steps.parse().unwrap());
    (0..steps / (WALKERS * FRAMES_PER_BUILDING) as u64).for_each(wander);
}
