//! The quotes for the mechanisms that are solved exactly. A bundle costs the same with one of them as with eight, and
//! only those of one build in one batch can share it.

use std::ops::Range;

use super::batches::BATCH_SIZE;
use super::graph::{Island, Member};
use crate::math::simd::LANES;
use crate::physics::price;
use crate::physics::solver::{Appraisal, Appraiser, JointLayout};
use crate::physics::tick::NONE;

#[derive(Clone, Debug)]
struct Linkage {
    appraisal: Appraisal,
    island: u32,
    /// Among `places`.
    links: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Linkages {
    appraiser: Appraiser,
    all: Vec<Linkage>,
    places: Vec<u32>,
    /// By island: about which batch it will be in.
    batches: Vec<u32>,
}

/// Gives `visit` each linkage with its part of some work of a bundle, if those with equal keys share bundles.
fn share<K: Ord>(
    all: &mut [Linkage],
    key: impl Fn(&Linkage) -> K,
    work: impl Fn(&Linkage) -> u64,
    mut visit: impl FnMut(&Linkage, u64),
) {
    all.sort_unstable_by_key(|linkage| (key(linkage), linkage.appraisal.build));
    for alike in all.chunk_by(|a, b| a.appraisal.build == b.appraisal.build && key(a) == key(b)) {
        let part = work(&alike[0]) * alike.len().div_ceil(LANES) as u64 / alike.len() as u64;
        alike.iter().for_each(|linkage| visit(linkage, part));
    }
}

impl Linkages {
    pub fn clear(&mut self) {
        self.all.clear();
        self.places.clear();
    }

    /// Takes joints by the places of their bodies, and tells each island what all its joints cost in a sub-step.
    pub fn find(
        &mut self,
        joints: impl Iterator<Item = ([u32; 2], JointLayout)>,
        members: &mut [Member],
        islands: &mut [Island],
    ) {
        let Self { appraiser, all, places, .. } = self;
        let count = members.len();
        let yielding = |place: u32| members.get(place as usize).filter(|member| member.yields).map(|_| place);
        let joints = joints.map(|(ends, layout)| (ends.map(|place| yielding(place).unwrap_or(NONE)), layout));
        appraiser.appraise(joints.filter(|(ends, _)| *ends != [NONE; 2]), count, |appraisal, links| {
            let start = places.len();
            places.extend(links.iter().filter(|&&place| place != NONE));
            all.push(Linkage { appraisal, island: members[places[start] as usize].island, links: start..places.len() });
        });
        places.iter().for_each(|&place| members[place as usize].joint_weight = 0);
        for member in members.iter().filter(|member| member.joint_weight > 0) {
            islands[member.island as usize].substep_work += u64::from(member.joint_weight * price::JOINT_PASS);
        }
        let substep = |linkage: &Linkage| linkage.appraisal.work(1, 1) - linkage.appraisal.work(0, 0);
        share(
            all,
            |linkage| linkage.island,
            substep,
            |linkage, work| {
                islands[linkage.island as usize].substep_work += work;
            },
        );
    }

    /// Adds to the members' quotes, and returns the sum.
    pub fn quote(&mut self, members: &mut [Member], islands: &[Island]) -> u64 {
        if self.all.is_empty() {
            return 0;
        }
        let Self { all, places, batches, .. } = self;
        let (mut dealt, mut total) = (0, 0);
        batches.clear();
        batches.extend(islands.iter().map(|island| {
            let before = dealt;
            dealt += island.bodies + island.constraints;
            before / BATCH_SIZE
        }));
        let kind = |linkage: &Linkage| {
            let island = &islands[linkage.island as usize];
            (batches[linkage.island as usize], u32::from(island.substeps), island.passes())
        };
        let tick = |linkage: &Linkage| {
            let (_, substeps, passes) = kind(linkage);
            linkage.appraisal.work(substeps, passes)
        };
        share(all, kind, tick, |linkage, work| {
            let each = u32::try_from(work / linkage.links.len() as u64).unwrap_or(u32::MAX);
            for &place in &places[linkage.links.clone()] {
                let solving = &mut members[place as usize].solving;
                (*solving, total) = (solving.saturating_add(each), total + u64::from(each));
            }
        });
        total
    }
}
