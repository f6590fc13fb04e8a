//! Cutting a large island into partitions that threads solve side by side.
//!
//! Threads then meet twice in a sub-step and not once for each colour, and only the bodies along the borders pass from
//! cache to cache. The cuts depend on the island alone, never on the number of threads.

use glam::Vec3;

use super::bundles::Workload;
use super::{Edge, NO_BODY};
use crate::Result;
use crate::error::ensure;
use crate::math::simd::LANES;

/// Each of these numbers of constraints calls for twice as many partitions. More would make too much border.
const CONSTRAINTS_PER_CUT: [usize; 4] = [1500, 8000, 32_000, 128_000];
/// A bundle holds each body once, so a partition with fewer would leave lanes empty.
const LEAST_BODIES: usize = 4 * LANES;

/// Bodies, and the constraints that touch no others.
#[derive(Debug, Default)]
#[repr(align(64))]
pub(super) struct Partition {
    pub bodies: Vec<u32>,
    pub inner: Workload,
}

#[derive(Debug, Default)]
pub(super) struct Partitions {
    /// Those past `in_use` keep their buffers for later.
    all: Vec<Partition>,
    in_use: usize,
    /// The constraints between partitions, which are solved while those wait.
    border: Workload,
    partition_of: Vec<u8>,
    centers: Vec<Vec3>,
}

pub(super) const LARGE_CONSTRAINTS: usize = CONSTRAINTS_PER_CUT[0];

fn cuts_for(constraints: usize, yielding_bodies: usize) -> usize {
    let wanted = CONSTRAINTS_PER_CUT.iter().filter(|&&least| constraints >= least).count();
    wanted.min((yielding_bodies / LEAST_BODIES).max(1).ilog2() as usize)
}

impl Partitions {
    pub fn split(&mut self) -> (&mut [Partition], &mut Workload) {
        (&mut self.all[..self.in_use], &mut self.border)
    }

    /// Deals out `whole` and its `bodies`. `centers` are those of the first bodies; each of the rest is unyielding and
    /// has one constraint, which it follows.
    pub fn plan(&mut self, whole: &[Edge], bodies: usize, centers: impl ExactSizeIterator<Item = Vec3>) {
        let cuts = cuts_for(whole.len(), centers.len());
        self.in_use = 1 << cuts;
        self.all.resize_with(self.all.len().max(self.in_use), Partition::default);
        self.border.contacts.clear();
        for partition in &mut self.all[..self.in_use] {
            partition.bodies.clear();
            partition.inner.contacts.clear();
        }
        if cuts == 0 {
            let only = &mut self.all[0];
            only.bodies.extend(0..bodies as u32);
            return only.inner.contacts.extend_from_slice(whole);
        }
        self.centers.clear();
        self.centers.extend(centers);
        self.partition_of.clear();
        self.partition_of.resize(bodies, 0);
        (0..cuts).for_each(|_| self.halve());
        whole.iter().for_each(|edge| self.workload_of(edge).contacts.push(*edge));
        (0..).zip(&self.partition_of).for_each(|(body, &partition)| self.all[usize::from(partition)].bodies.push(body));
    }

    /// Cuts each partition through its mean centre, across the axis along which it spreads most.
    fn halve(&mut self) {
        let mut sums = [(0.0, Vec3::ZERO, Vec3::ZERO); 1 << (CONSTRAINTS_PER_CUT.len() - 1)];
        let origin = self.centers[0];
        for (&partition, &center) in self.partition_of.iter().zip(&self.centers) {
            let (count, sum, squares) = &mut sums[usize::from(partition)];
            let offset = center - origin;
            (*count, *sum, *squares) = (*count + 1.0, *sum + offset, *squares + offset * offset);
        }
        let cuts = sums.map(|(count, sum, squares)| {
            let axis = (squares - sum * sum / count).max_position();
            (axis, origin[axis] + sum[axis] / count)
        });
        for (partition, center) in self.partition_of.iter_mut().zip(&self.centers) {
            let (axis, level) = cuts[usize::from(*partition)];
            *partition = 2 * *partition + u8::from(center[axis] > level);
        }
    }

    #[inline]
    fn workload_of(&mut self, edge: &Edge) -> &mut Workload {
        let other = if edge.b == NO_BODY { edge.a } else { edge.b };
        let (first, last) = (edge.a.min(other) as usize, edge.a.max(other) as usize);
        let partition = self.partition_of[first];
        if last >= self.centers.len() {
            self.partition_of[last] = partition;
        }
        if self.partition_of[last] == partition {
            &mut self.all[usize::from(partition)].inner
        } else {
            &mut self.border
        }
    }

    /// Each body and each constraint is dealt out once, and a partition touches only its own bodies.
    pub fn validate(&self, constraints: usize, bodies: usize) -> Result<()> {
        let (mut owners, mut dealt) = (vec![None; bodies], self.border.contacts.len());
        for (index, Partition { bodies, inner }) in self.all[..self.in_use].iter().enumerate() {
            for &body in bodies {
                ensure!(owners[body as usize].replace(index).is_none(), "a body is in two partitions");
            }
            let mut ends = inner.contacts.iter().flat_map(|edge| [edge.a, edge.b]);
            let is_closed = ends.all(|body| body == NO_BODY || owners[body as usize] == Some(index));
            ensure!(is_closed, "a partition touches another's body");
            inner.validate()?;
            dealt += inner.contacts.len();
        }
        ensure!(dealt == constraints && !owners.contains(&None), "the partitions leave something out");
        self.border.validate()
    }

    pub fn memory_bytes(&self) -> usize {
        self.all.iter().map(|partition| partition.inner.memory_bytes()).sum::<usize>() + self.border.memory_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Threads write the bodies of their partitions with no lock, so their results rest on this.
    #[test]
    fn a_partition_touches_only_its_own_bodies_and_no_edge_is_lost() {
        let (side, mut whole) = (70, Vec::new());
        let yielding = side * side;
        for a in 0..yielding {
            let others = [(a + 1) % yielding, (a + side) % yielding, NO_BODY, yielding + a];
            whole.extend(others.map(|b| Edge { a, b, ..Edge::default() }));
        }
        let centers = (0..yielding).map(|body| Vec3::new((body % side) as f32, (body / side) as f32, 0.0));
        let mut partitions = Partitions::default();
        partitions.plan(&whole, 2 * yielding as usize, centers);
        let (all, border) = partitions.split();
        for Partition { bodies, inner } in all.iter() {
            let owns = |body| body == NO_BODY || bodies.binary_search(&body).is_ok();
            assert!(inner.contacts.iter().all(|edge| owns(edge.a) && owns(edge.b)));
            assert_eq!(bodies.len() as u32, 2 * yielding / 4);
        }
        assert_eq!(
            all.iter().map(|partition| partition.inner.contacts.len()).sum::<usize>() + border.contacts.len(),
            whole.len()
        );
        assert!(border.contacts.len() < whole.len() / 50);
    }

    #[test]
    fn a_few_bodies_with_many_contacts_stay_together_to_fill_their_bundles() {
        let whole: Vec<_> = (0..40_000).map(|item| Edge { a: item % 12, b: NO_BODY, ..Edge::default() }).collect();
        let mut partitions = Partitions::default();
        partitions.plan(&whole, 12, (0..12).map(|body| Vec3::X * body as f32));
        assert_eq!(partitions.split().0.len(), 1);
    }
}
