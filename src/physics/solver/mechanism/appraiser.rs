//! What mechanisms will cost, before they are dealt into batches. That follows from their builds, and not from the
//! number of their joints: those of one body make a dense block, and a net is never factored whole.

use rustc_hash::FxHashMap;

use super::MOST_KEPT_PLANS;
use super::builds::{Builds, Joint};
use super::plan::{JointLayout, Part, Size};

/// A search for limits and motors is quoted at no more rounds than this, though it may take more.
const QUOTED_ROUNDS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Appraisal {
    /// Mechanisms can share a bundle if this is the same.
    pub build: u64,
    size: Size,
    rounds: u32,
}

impl Appraisal {
    /// That of its bundle, in a tick with so many passes in each sub-step.
    pub fn work(&self, substeps: u32, passes: u32) -> u64 {
        self.size.work(substeps * passes, substeps * self.rounds)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Appraiser {
    joints: Vec<Joint>,
    builds: Builds,
    sorted: Vec<(u32, u32)>,
    /// None for a net. With each goes the call in which it was last used.
    known: FxHashMap<Box<[Part]>, (Option<Appraisal>, u64)>,
    calls: u64,
    last_build: u64,
}

impl Appraiser {
    /// Gives `visit` each mechanism that will be solved exactly, with its links. Bodies from `yielding` up are fixed.
    pub fn appraise(
        &mut self,
        joints: impl Iterator<Item = ([u32; 2], JointLayout)>,
        yielding: usize,
        mut visit: impl FnMut(Appraisal, &[u32]),
    ) {
        self.joints.clear();
        self.joints.extend(joints.zip(0..).map(|((bodies, layout), name)| Joint { name, bodies, layout }));
        if self.joints.is_empty() {
            return;
        }
        self.calls += 1;
        self.builds.group(&self.joints, yielding, &mut self.sorted);
        for mechanism in self.sorted.chunk_by(|a, b| a.0 == b.0) {
            let (parts, links) = self.builds.describe(&self.joints, mechanism);
            let (appraisal, last_call) = match self.known.get_mut(parts) {
                Some(known) => known,
                None => {
                    self.last_build += 1;
                    let rounds = (1 + parts.iter().map(|part| part.layout.free_rows()).sum::<u32>()).min(QUOTED_ROUNDS);
                    let appraisal =
                        Size::of(parts, links.len()).map(|size| Appraisal { build: self.last_build, size, rounds });
                    self.known.entry(parts.into()).or_insert((appraisal, 0))
                }
            };
            *last_call = self.calls;
            appraisal.iter().for_each(|&appraisal| visit(appraisal, links));
        }
        if self.known.len() > MOST_KEPT_PLANS {
            self.known.retain(|_, (_, last_call)| *last_call == self.calls);
        }
    }
}
