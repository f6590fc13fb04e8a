//! What mechanisms of one build share: the order of their rows, and every operation of their factorisation.
//!
//! Joints are eliminated by minimum degree. A tree then has no fill, and a loop adds a little. The joints of one body
//! make a dense block, which David Baraff's "Linear-Time Dynamics using Lagrange Multipliers" (1996) would avoid.

use std::collections::BTreeSet;
use std::f32::consts::PI;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::physics::{JointAxis, JointKind, price};

/// Marks a link that the solver cannot move.
pub(super) const FIXED: u32 = 1 << 31;
/// A factorisation may take this many multiplications, and this many more for each row. That admits a body with eight
/// hinges, and ladders and bridges of any length.
const FREE_OPERATIONS: usize = 20_000;
const OPERATIONS_PER_ROW: usize = 150;

/// Which rows a joint has, and what they measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct JointLayout {
    /// A bit for each of the six axes that is not free, and for each that is locked.
    used: u8,
    locked: u8,
    /// The angular axis that is measured as a twist, and so may go all the way round. The other two are a swing.
    pub(super) twist: u8,
    /// The first axis is the distance between the origins.
    pub(super) is_distance: bool,
    /// The fourth axis is the whole angle of the swing.
    pub(super) is_cone: bool,
}

impl JointLayout {
    pub fn of(kind: &JointKind) -> Self {
        let axes = kind.axes();
        let bits =
            |holds: fn(&JointAxis) -> bool| axes.iter().rev().fold(0, |bits, axis| bits << 1 | u8::from(holds(axis)));
        let is_cone = matches!(kind, JointKind::ConeTwist { .. }) && !axes[4].is_locked();
        let odd_one_out =
            |holds: [bool; 3]| (0..3).find(|&axis| (1..3).all(|next| holds[axis] != holds[(axis + next) % 3]));
        let angular = [axes[3], axes[4], axes[5]];
        let goes_round = angular.map(|axis| axis.max - axis.min > PI);
        let twist = match goes_round {
            _ if is_cone => 2,
            [_, _, true] => 2,
            [true, false, _] => 0,
            [false, true, _] => 1,
            _ => odd_one_out(angular.map(|axis| axis.is_locked())).unwrap_or(2),
        };
        Self {
            used: bits(|axis| *axis != JointAxis::FREE),
            locked: bits(JointAxis::is_locked),
            twist: twist as u8,
            is_distance: matches!(kind, JointKind::Distance(_)),
            is_cone,
        }
    }

    pub(super) fn is_angular(self) -> bool {
        self.used >> 3 != 0
    }

    /// About how many manifolds cost as much. A row that is not locked may take several solves.
    pub fn weight(self) -> u32 {
        1 + self.used.count_ones() / 2 + 3 * self.free_rows()
    }

    /// Those with a limit, a motor or a spring.
    pub(super) fn free_rows(self) -> u32 {
        (self.used & !self.locked).count_ones()
    }

    /// It holds a point, and no more.
    pub(super) fn is_ball(self) -> bool {
        (self.used, self.locked, self.is_distance) == (0b111, 0b111, false)
    }

    fn rows(self) -> usize {
        self.used.count_ones() as usize
    }
}

/// A joint, by the links that it ties. They are numbered as they first appear, so equal builds have equal parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Part {
    pub links: [u32; 2],
    pub layout: JointLayout,
}

#[derive(Debug)]
pub(super) struct PlannedJoint {
    pub part: usize,
    pub links: [usize; 2],
    pub layout: JointLayout,
    pub rows: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PlannedRow {
    pub links: [usize; 2],
    /// Three linear ones, then three angular.
    pub axis: usize,
    pub is_locked: bool,
}

/// What one link adds to the matrix.
#[derive(Debug)]
pub(super) struct Coupling {
    /// The rows that act on it, and its side in each. The linear ones come first.
    pub rows: Vec<(usize, usize)>,
    pub linear_rows: usize,
    /// The entry for each of those with itself and with each later one.
    pub entries: Vec<u32>,
}

/// Where the lower triangle of a sparse symmetric matrix has entries, once it has been factored.
#[derive(Debug, Default)]
pub(super) struct Pattern {
    /// Where each column starts, with its diagonal entry, and where the last one ends.
    pub starts: Vec<u32>,
    /// The row of each entry.
    pub rows: Vec<u32>,
    /// For each column, and each two entries under its diagonal, the entry that their product is taken from.
    pub updates: Vec<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub is_fixed: Vec<bool>,
    /// In the order of their elimination.
    pub joints: Vec<PlannedJoint>,
    pub rows: Vec<PlannedRow>,
    pub couplings: Vec<Coupling>,
    pub most_rows_of_link: usize,
    pub pattern: Pattern,
    pub size: Size,
    /// Some rows may then say the same thing twice.
    pub has_loop: bool,
    /// No row has a limit, a motor or a spring.
    pub is_all_locked: bool,
}

/// What the cost of a mechanism follows from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    rows: usize,
    /// The multiplications of one factoring.
    products: usize,
}

/// A joint, with the later ones that it is tied to once the earlier ones are eliminated.
type Elimination = (usize, BTreeSet<usize>);

impl Size {
    /// None if it is too large to have a plan.
    pub fn of(parts: &[Part], links: usize) -> Option<Self> {
        eliminate(parts, &parts_of_links(parts, links)).map(|(_, size)| size)
    }

    /// That of a bundle, in a tick.
    pub fn work(self, passes: u32, factorings: u32) -> u64 {
        let each = price::JOINT_ROW + passes * price::JOINT_PASS + factorings * price::JOINT_FACTORING;
        u64::from(each) * self.rows as u64 + u64::from(factorings) * self.products as u64 / price::PRODUCTS_PER_UNIT
    }
}

fn parts_of_links(parts: &[Part], links: usize) -> Vec<Vec<usize>> {
    let mut parts_of = vec![Vec::new(); links];
    for (index, link) in parts.iter().enumerate().flat_map(|(index, part)| part.links.map(|link| (index, link))) {
        parts_of[(link & !FIXED) as usize].push(index);
    }
    parts_of
}

/// The joints in the order of elimination. None if that costs too much.
fn eliminate(parts: &[Part], parts_of: &[Vec<usize>]) -> Option<(Vec<Elimination>, Size)> {
    let weight =
        |joints: &mut dyn Iterator<Item = &usize>| joints.map(|&joint| parts[joint].layout.rows()).sum::<usize>();
    let mut size = Size { rows: parts.iter().map(|part| part.layout.rows()).sum(), products: 0 };
    let allowed = FREE_OPERATIONS + OPERATIONS_PER_ROW * size.rows;
    let mut neighbours = vec![BTreeSet::new(); parts.len()];
    for joints in parts_of {
        // These make a dense block, whose cost is known before it is built.
        allowed.checked_sub(joints.len().max(weight(&mut joints.iter())).saturating_pow(3) / 6)?;
        joints.iter().for_each(|&joint| neighbours[joint].extend(joints.iter().filter(|&&other| other != joint)));
    }
    let mut waiting: BTreeSet<_> = neighbours.iter().map(|others| weight(&mut others.iter())).zip(0..).collect();
    let mut order = Vec::new();
    while let Some((degree, joint)) = waiting.pop_first() {
        size.products +=
            (degree..degree + parts[joint].layout.rows()).map(|below| below * (below + 1) / 2).sum::<usize>();
        allowed.checked_sub(size.products)?;
        let later = std::mem::take(&mut neighbours[joint]);
        for &other in &later {
            waiting.remove(&(weight(&mut neighbours[other].iter()), other));
            neighbours[other].remove(&joint);
            neighbours[other].extend(later.iter().filter(|&&third| third != other));
            waiting.insert((weight(&mut neighbours[other].iter()), other));
        }
        order.push((joint, later));
    }
    Some((order, size))
}

impl Pattern {
    pub fn column(&self, column: usize) -> Range<usize> {
        self.starts[column] as usize..self.starts[column + 1] as usize
    }

    fn entry(&self, [a, b]: [u32; 2]) -> u32 {
        let column = self.column(a.min(b) as usize);
        (column.start + self.rows[column].partition_point(|&row| row < a.max(b))) as u32
    }

    fn list_updates(&mut self) {
        for column in 0..self.starts.len() - 1 {
            let Range { start, end } = self.column(column);
            for (first, second) in (start + 1..end).flat_map(|first| (first..end).map(move |second| (first, second))) {
                self.updates.push(self.entry([self.rows[first], self.rows[second]]));
            }
        }
    }
}

impl Plan {
    pub fn new(parts: &[Part], links: usize) -> Option<Self> {
        let parts_of = parts_of_links(parts, links);
        let (order, size) = eliminate(parts, &parts_of)?;
        let (mut plan, mut rows_of) =
            (Self { is_fixed: vec![false; links], size, ..Self::default() }, vec![0..0; parts.len()]);
        for link in parts.iter().flat_map(|part| part.links) {
            plan.is_fixed[(link & !FIXED) as usize] = link & FIXED != 0;
        }
        for &(part, _) in &order {
            let (layout, start) = (parts[part].layout, plan.rows.len());
            let (links, has) =
                (parts[part].links.map(|link| (link & !FIXED) as usize), |bits: u8, axis: usize| bits >> axis & 1 == 1);
            let axes = (0..6).filter(|&axis| has(layout.used, axis));
            plan.rows.extend(axes.map(|axis| PlannedRow { links, axis, is_locked: has(layout.locked, axis) }));
            rows_of[part] = start as u32..plan.rows.len() as u32;
            plan.joints.push(PlannedJoint { part, links, layout, rows: start..plan.rows.len() });
        }
        let pattern = &mut plan.pattern;
        for (part, later) in &order {
            for row in rows_of[*part].clone() {
                let start = pattern.rows.len();
                pattern.starts.push(start as u32);
                pattern
                    .rows
                    .extend((row..rows_of[*part].end).chain(later.iter().flat_map(|&other| rows_of[other].clone())));
                pattern.rows[start..].sort_unstable();
            }
        }
        pattern.starts.push(pattern.rows.len() as u32);
        pattern.list_updates();
        for link in (0..links).filter(|&link| !plan.is_fixed[link]) {
            let mut rows: Vec<_> = parts_of[link].iter().flat_map(|&part| rows_of[part].clone()).collect();
            let is_linear = |row: &u32| plan.rows[*row as usize].axis < 3;
            rows.sort_by_key(|row| !is_linear(row));
            let linear_rows = rows.partition_point(is_linear);
            plan.most_rows_of_link = plan.most_rows_of_link.max(rows.len());
            let pairs = rows.iter().enumerate().flat_map(|(index, &a)| rows[index..].iter().map(move |&b| [a, b]));
            let sided = rows.iter().map(|&row| (row as usize, usize::from(plan.rows[row as usize].links[1] == link)));
            plan.couplings.push(Coupling {
                rows: sided.collect(),
                linear_rows,
                entries: pairs.map(|two| pattern.entry(two)).collect(),
            });
        }
        // All the fixed links count as one, the world.
        let fixed = plan.is_fixed.iter().filter(|&&is_fixed| is_fixed).count();
        plan.has_loop = parts.len() >= links - fixed + fixed.min(1);
        plan.is_all_locked = plan.rows.iter().all(|row| row.is_locked);
        Some(plan)
    }
}
