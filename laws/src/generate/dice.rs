//! Seeded draws that can be overridden one by one. A draw of zero always makes the simplest choice.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};
use std::rc::Rc;

use fastrand::Rng;
use glam::{DQuat, DVec3, dvec3};

use crate::scene::turn;

/// Values that take the place of draws, by the draws' keys.
pub type Overrides = BTreeMap<u64, f64>;

#[derive(Default)]
struct Tape {
    overrides: Overrides,
    drawn: Vec<(u64, f64)>,
}

pub struct Dice {
    keys: Rng,
    tape: Rc<RefCell<Tape>>,
}

impl Dice {
    pub fn new(seed: u64, overrides: Overrides) -> Self {
        let keys = Rng::with_seed(Rng::with_seed(seed).u64(..));
        Self { keys, tape: Rc::new(RefCell::new(Tape { overrides, drawn: Vec::new() })) }
    }

    /// The key and value of every draw so far, those of forks included.
    pub fn drawn(&self) -> Vec<(u64, f64)> {
        self.tape.borrow().drawn.clone()
    }

    /// Dice for one part of a scene. However many draws that takes, the other parts stay as they are.
    pub fn fork(&mut self) -> Self {
        Self { keys: self.keys.fork(), tape: self.tape.clone() }
    }

    /// Forks for up to `most` parts, any of which a shrink can drop.
    pub fn some(&mut self, most: usize) -> Vec<Self> {
        (0..most).filter_map(|_| Some(self.fork()).filter(|_| self.chance(0.5))).collect()
    }

    pub fn one_and_some(&mut self, most: usize) -> Vec<Self> {
        [self.fork()].into_iter().chain(self.some(most - 1)).collect()
    }

    pub fn unit(&mut self) -> f64 {
        let (key, mut tape) = (self.keys.u64(..), self.tape.borrow_mut());
        let value = tape.overrides.get(&key).copied().unwrap_or((key >> 11) as f64 / (1u64 << 53) as f64);
        tape.drawn.push((key, value));
        value
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.unit() >= 1.0 - share
    }

    /// The value with this chance, and otherwise zero or none.
    pub fn maybe<T: Default>(&mut self, share: f64, make: impl FnOnce(&mut Self) -> T) -> T {
        let mut fork = self.fork();
        if self.chance(share) { make(&mut fork) } else { T::default() }
    }

    pub fn below(&mut self, count: u32) -> u32 {
        (self.unit() * f64::from(count)) as u32
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    pub fn between(&mut self, simplest: f64, other: f64) -> f64 {
        simplest + self.unit() * (other - simplest)
    }

    pub fn signed(&mut self, reach: f64) -> f64 {
        self.between(0.0, reach) * self.pick(&[1.0, -1.0])
    }

    /// Uniform in its logarithm.
    pub fn log(&mut self, simplest: f64, other: f64) -> f64 {
        simplest * libm::pow(other / simplest, self.unit())
    }

    /// The same, where the simplest value lies inside the range.
    pub fn log_around(&mut self, least: f64, simplest: f64, most: f64) -> f64 {
        let is_less = self.chance(libm::log(simplest / least) / libm::log(most / least));
        self.log(simplest, if is_less { least } else { most })
    }

    pub fn within(&mut self, half: DVec3) -> DVec3 {
        dvec3(self.signed(half.x), self.signed(half.y), self.signed(half.z))
    }

    pub fn heading(&mut self) -> DVec3 {
        self.yaw() * DVec3::X
    }

    pub fn direction(&mut self) -> DVec3 {
        let height = self.signed(1.0);
        self.heading() * (1.0 - height * height).sqrt() + DVec3::Z * height
    }

    pub fn yaw(&mut self) -> DQuat {
        turn(DVec3::Z, self.between(0.0, TAU))
    }

    /// Often none, since parallel faces are a case of their own.
    pub fn rotation(&mut self) -> DQuat {
        self.maybe(0.75, |dice| turn(dice.direction(), dice.between(0.0, PI)))
    }
}
