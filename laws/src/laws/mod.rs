//! The laws. Each draws scenes in which it must hold, and measures how near an engine comes to breaking it.

mod barriers;
mod compare;
mod energy;
mod energy_scenes;
mod misses;
mod momentum;
mod no_ops;
mod rest;
mod sameness;
mod verdict;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use verdict::{Measure, Stop, Verdict};

use crate::engines::Engine;
use crate::generate::{Dice, Overrides};
use crate::scene::Scene;

type Judge = Box<dyn Fn(&Scene, Engine) -> Result<Measure, Stop>>;
/// A kind of scene, and how to draw one.
type Family = (&'static str, fn(&mut Dice) -> Case);

pub struct Law {
    pub name: &'static str,
    families: &'static [Family],
}

pub static LAWS: [Law; 7] = [
    Law { name: "energy", families: energy_scenes::FAMILIES },
    Law { name: "momentum", families: momentum::FAMILIES },
    Law { name: "barriers", families: barriers::FAMILIES },
    Law { name: "misses", families: misses::FAMILIES },
    Law { name: "sameness", families: sameness::FAMILIES },
    Law { name: "no-ops", families: no_ops::FAMILIES },
    Law { name: "rest", families: rest::FAMILIES },
];

impl Law {
    pub fn named(name: &str) -> Option<&'static Self> {
        LAWS.iter().find(|law| law.name == name)
    }

    /// The name of the family that a seed draws from.
    pub fn family(&self, seed: u64) -> &'static str {
        self.family_of(seed).0
    }

    pub fn case(&self, seed: u64) -> Case {
        self.draw(seed, Overrides::new()).0
    }

    /// A seed's case with some draws overridden, and all the draws that made it.
    pub fn draw(&self, seed: u64, overrides: Overrides) -> (Case, Vec<(u64, f64)>) {
        let mut dice = Dice::new(seed, overrides);
        (self.family_of(seed).1(&mut dice), dice.drawn())
    }

    fn family_of(&self, seed: u64) -> Family {
        self.families[(seed % self.families.len() as u64) as usize]
    }
}

/// A scene, and what must hold in it.
pub struct Case {
    pub scene: Scene,
    /// What the scene is compared with, if anything.
    pub rival: Option<Rival>,
    judge: Judge,
}

impl Case {
    fn new(scene: Scene, judge: impl Fn(&Scene, Engine) -> Result<Measure, Stop> + 'static) -> Self {
        Self { scene, rival: None, judge: Box::new(judge) }
    }

    pub fn judge(&self, engine: Engine) -> Verdict {
        let outcome = catch_unwind(AssertUnwindSafe(|| (self.judge)(&self.scene, engine)));
        match outcome.unwrap_or_else(|_| Err(Stop::Failed("a panic".into()))) {
            Ok(measure) => Verdict::Measured(measure),
            Err(stop) => Verdict::Stopped(stop),
        }
    }
}

/// What a scene is compared with.
#[derive(PartialEq)]
pub enum Rival {
    Scene(Scene),
    /// Another run of the same scene, in words.
    Run(String),
}
