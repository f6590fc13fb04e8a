//! Sorting joints into mechanisms, and describing each so that those of one build read the same.

use super::NONE;
use super::plan::{FIXED, JointLayout, Part};

#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    pub name: u32,
    pub bodies: [u32; 2],
    pub layout: JointLayout,
}

#[derive(Debug, Default)]
pub(super) struct Builds {
    /// For each body: its parent while sets are merged, and then its link in the mechanism at hand.
    marks: Vec<u32>,
    parts: Vec<Part>,
    links: Vec<u32>,
}

fn root(parents: &mut [u32], mut body: u32) -> u32 {
    while parents[body as usize] != body {
        parents[body as usize] = parents[parents[body as usize] as usize];
        body = parents[body as usize];
    }
    body
}

impl Builds {
    /// Lists each joint's mechanism and the joint, in order. The bodies below `yielding` are those that the solver moves.
    pub fn group(&mut self, joints: &[Joint], yielding: usize, sorted: &mut Vec<(u32, u32)>) {
        let marks = &mut self.marks;
        marks.clear();
        marks.extend(0..yielding as u32);
        for &Joint { bodies: [a, b], .. } in
            joints.iter().filter(|joint| joint.bodies.iter().all(|&body| (body as usize) < yielding))
        {
            let (a, b) = (root(marks, a), root(marks, b));
            marks[a.max(b) as usize] = a.min(b);
        }
        sorted.clear();
        sorted.extend(
            joints.iter().zip(0..).map(|(Joint { bodies: [a, b], .. }, joint)| (root(marks, *a.min(b)), joint)),
        );
        sorted.sort_unstable();
        marks.fill(NONE);
    }

    /// The parts of one of those mechanisms, and the body of each of its links.
    pub fn describe(&mut self, joints: &[Joint], mechanism: &[(u32, u32)]) -> (&[Part], &[u32]) {
        let Self { marks, parts, links } = self;
        parts.clear();
        links.clear();
        parts.extend(mechanism.iter().map(|&(_, joint)| &joints[joint as usize]).map(|joint| Part {
            layout: joint.layout,
            links: joint.bodies.map(|body| {
                let next = links.len() as u32;
                let link = marks.get(body as usize).map_or(next | FIXED, |&mark| mark.min(next));
                if link & !FIXED == next {
                    links.push(body);
                    marks.get_mut(body as usize).into_iter().for_each(|mark| *mark = next);
                }
                link
            }),
        }));
        links.iter().for_each(|&body| marks.get_mut(body as usize).into_iter().for_each(|mark| *mark = NONE));
        (parts, links)
    }
}
