//! Loads that residents could make, each beside another's sled and avatar, under a work budget.

mod builds;
mod scripts;
mod search;
mod site;

use std::fmt;
use std::time::Instant;

use glam::{DVec3, Vec3, dvec3};
use heft::math::Pose;
use heft::physics::*;

use self::builds::KINDS;
use self::scripts::Rig;
pub use self::search::search;
use self::site::{Site, block, made};
use crate::engines::heft::shape_pose;
use crate::generate::{Dice, Overrides};
use crate::scene::{self, Form};

const FRAME_S: f32 = 1.0 / 11.0;
/// The whole load is deleted in the last one.
const FRAMES: usize = 34;
/// Shorter frames are not judged for how their work follows their time.
const LEAST_JUDGED_MS: f64 = 5.0;
/// Work follows time in a frame whose rate is within this factor of the median.
const RATE_FACTOR: f64 = 1.5;
const PACE_M_PER_S: f32 = 2.0;
/// The bystanders start this far from the load, and go along its edge.
const GAP_M: f64 = 0.2;
const BYSTANDERS_GROUP: u32 = 1000;

/// What must hold: the first frame and each later one, the world's memory, and the bystanders' share of their pace.
const LONGEST_FIRST_MS: f64 = 1000.0;
const LONGEST_MS: f64 = 1.0e3 * FRAME_S as f64;
const MOST_MEGABYTES: f64 = 300.0;
const LEAST_PACE: f64 = 0.9;

/// What came of one load.
#[derive(Clone)]
pub struct Trial {
    pub seed: u64,
    pub kind: &'static str,
    /// The key and value of each choice that was made.
    choices: Vec<(u64, f64)>,
    /// Of each frame.
    milliseconds: Vec<f64>,
    /// The work of each.
    work: Vec<u64>,
    pub megabytes: f64,
    /// The share of its way that the slower bystander went. One that the load struck does not count.
    pub pace: f64,
}

/// `choices` take the place of the seed's first ones.
pub fn run(seed: u64, choices: &[f64], budget: u32) -> heft::Result<Trial> {
    let mut keys = Dice::new(seed, Overrides::new());
    choices.iter().for_each(|_| _ = keys.unit());
    run_with(seed, keys.drawn().iter().zip(choices).map(|(&(key, _), &choice)| (key, choice)).collect(), budget)
}

fn run_with(seed: u64, overrides: Overrides, budget: u32) -> heft::Result<Trial> {
    let (kind, build) = KINDS[seed as usize % KINDS.len()];
    let mut settings = WorldSettings::default();
    (settings.work_budget, settings.threads) = (budget, 1);
    let (world, land) = (World::new(settings)?, Form::HeightField { half: 128.0, cells: 256, depth: 0.0 });
    let land = world.create_body(BodyDef::new(
        BodyKind::Static,
        made(&land),
        shape_pose(&land, scene::Pose::at(DVec3::ZERO)),
    ))?;
    let mut site = Site::new(&world, Dice::new(seed, overrides), seed);
    build(&mut site);
    site.add_visitors();
    site.fit_rig()?;

    let edge = f64::from(site.bounds.max.x) + GAP_M;
    let mut sled = BodyDef::new(BodyKind::Dynamic, block(Vec3::ONE), Pose::at(edge + 0.5, 0.0, 0.5));
    (sled.group, sled.material.friction, sled.linear_velocity.y) = (BYSTANDERS_GROUP, 0.0, PACE_M_PER_S);
    let (sled, avatar) =
        (world.create_body(sled)?, world.create_character(CharacterDef::new(dvec3(edge + 0.3, -2.0, 0.9)))?);
    world.steer_character(avatar, Vec3::NEG_Y * PACE_M_PER_S)?;

    let (mut milliseconds, mut work, mut report, mut bytes) = (Vec::new(), Vec::new(), StepReport::default(), 0);
    let mut were_struck = [false; 2];
    for frame in 0..FRAMES {
        let start = Instant::now();
        if frame + 1 < FRAMES { site.run_scripts(frame) } else { site.clear() }?;
        world.step(FRAME_S, &mut report)?;
        milliseconds.push(1.0e3 * start.elapsed().as_secs_f64());
        work.push(world.statistics().work);
        bytes = bytes.max(world.statistics().memory_bytes);
        for (bystander, was_struck) in [sled, avatar.body()].iter().zip(&mut were_struck) {
            let mut ends = report.touches.iter().map(|touch| [touch.a.body, touch.b.body]);
            *was_struck |= ends.any(|ends| ends.contains(bystander) && !ends.contains(&land));
        }
    }
    // A wheel strikes with no touch event. Only a blow takes the sled off its line, and no delay can.
    let has_swerved = (world.body_state(sled)?.pose.position.x - (edge + 0.5)).abs() > GAP_M;
    were_struck[0] |= has_swerved && matches!(site.rig, Some(Rig::Wheels(_)));
    let ways = [world.body_state(sled)?.pose.position.y, -2.0 - world.character_state(avatar)?.position.y];
    let paces = ways.map(|way| way / f64::from(PACE_M_PER_S * FRAME_S * FRAMES as f32));
    let pace = paces.iter().zip(were_struck).filter(|(_, was_struck)| !was_struck).fold(1.0, |a, (&b, _)| b.min(a));
    Ok(Trial { seed, kind, choices: site.dice.drawn(), milliseconds, work, megabytes: bytes as f64 / 1.0e6, pace })
}

impl Trial {
    /// From the second frame on.
    fn longest_ms(&self) -> f64 {
        self.milliseconds[1..].iter().copied().fold(0.0, f64::max)
    }

    /// How near it comes to each limit. Above 1 is a breach.
    fn strains(&self) -> [f64; 4] {
        let (first, pace) = (self.milliseconds[0] / LONGEST_FIRST_MS, (1.0 - self.pace) / (1.0 - LEAST_PACE));
        [first, self.longest_ms() / LONGEST_MS, self.megabytes / MOST_MEGABYTES, pace]
    }

    /// The nanoseconds that a unit of work took, in each frame that is long enough to judge.
    pub fn rates(&self) -> impl Iterator<Item = f64> {
        let judged = self.milliseconds.iter().zip(&self.work).filter(|(ms, _)| **ms > LEAST_JUDGED_MS);
        judged.map(|(ms, &work)| 1.0e6 * ms / work as f64)
    }

    pub fn is_breach(&self) -> bool {
        self.strains().iter().any(|&strain| strain > 1.0)
    }
}

/// Says how well work followed time, if there are any of [`Trial::rates`].
pub fn describe_rates(mut rates: Vec<f64>) -> Option<String> {
    rates.sort_by(f64::total_cmp);
    let (least, median, most, count) = (rates.first()?, rates[rates.len() / 2], rates.last()?, rates.len());
    let near = rates.iter().filter(|&rate| (median / RATE_FACTOR..=median * RATE_FACTOR).contains(rate)).count();
    Some(format!(
        "In {count} frames of over {LEAST_JUDGED_MS} ms a unit took {least:.0} to {most:.0} ns, and in {}% of them \
         within a factor of {RATE_FACTOR} of the median, {median:.0} ns.",
        100 * near / count
    ))
}

impl fmt::Display for Trial {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Self { seed, kind, megabytes, pace, .. }, [first, longest]) =
            (self, [self.milliseconds[0], self.longest_ms()]);
        write!(out, "{seed} ({kind}): first frame {first:.0} ms, then at most {longest:.0} ms, {megabytes:.0} MB, ")?;
        write!(out, "bystanders at {:.0}%", 100.0 * pace)?;
        let rates = self.rates().map(|rate| [rate; 2]);
        if let Some([least, most]) = rates.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) {
            write!(out, ", {least:.0} to {most:.0} ns a unit")?;
        }
        Ok(())
    }
}
