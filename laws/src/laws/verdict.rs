//! What came of one scene.

use std::fmt;

use crate::scene::Short;

/// A quantity that must not exceed its bound, where it came nearest to it or went furthest past it.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub what: &'static str,
    pub unit: &'static str,
    pub value: f64,
    pub bound: f64,
    pub step: usize,
    pub body: Option<usize>,
}

impl Measure {
    pub fn new(what: &'static str, unit: &'static str, value: f64, bound: f64, step: usize) -> Self {
        Self { what, unit, value, bound, step, body: None }
    }

    pub fn of(self, body: usize) -> Self {
        Self { body: Some(body), ..self }
    }

    /// Above 1, the law is broken.
    pub fn ratio(&self) -> f64 {
        if self.value <= 0.0 { 0.0 } else { self.value / self.bound }
    }

    /// The worst of some measures. If there is none, the scene is left out for this reason.
    pub fn worst(measures: impl IntoIterator<Item = Self>, reason: &'static str) -> Result<Self, Stop> {
        measures.into_iter().max_by(|a, b| a.ratio().total_cmp(&b.ratio())).ok_or(Stop::LeftOut(reason))
    }
}

/// Why nothing was measured.
#[derive(Clone, Debug)]
pub enum Stop {
    /// The law's premise did not hold.
    LeftOut(&'static str),
    /// The engine panicked, lost a body or failed its own checks. That breaks any law.
    Failed(String),
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Measured(Measure),
    Stopped(Stop),
}

impl Verdict {
    /// Above 1, the law is broken.
    pub fn ratio(&self) -> f64 {
        match self {
            Self::Measured(measure) => measure.ratio(),
            Self::Stopped(Stop::LeftOut(_)) => 0.0,
            Self::Stopped(Stop::Failed(_)) => f64::INFINITY,
        }
    }

    /// In what way the law is broken, if it is.
    pub fn breach(&self) -> Option<&'static str> {
        match self {
            _ if self.ratio() <= 1.0 => None,
            Self::Measured(measure) => Some(measure.what),
            Self::Stopped(_) => Some("engine failure"),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Measured(Measure { what, unit, value, bound, step, body }) => {
                let body = body.map_or(String::new(), |body| format!(" of body {body}"));
                write!(out, "{what}{body} at step {step}: {} {unit}, with {} allowed", Short(*value), Short(*bound))
            }
            Self::Stopped(Stop::LeftOut(reason)) => write!(out, "left out: {reason}"),
            Self::Stopped(Stop::Failed(reason)) => write!(out, "engine failure: {reason}"),
        }
    }
}
