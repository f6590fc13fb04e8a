//! What callers are told of contacts: their points, and the blows among them.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Contacts;
use super::pairs::Pair;
use crate::lasting::lasting;
use crate::physics::bodies::Bodies;
use crate::physics::scene::Scene;
use crate::physics::solver::ContactManifold;
use crate::physics::tick::Tick;
use crate::physics::{BodyPart, ContactPoint, HitEvent};

#[derive(Debug, Default)]
pub(crate) struct Hits {
    /// Since the last report.
    pub events: Vec<HitEvent>,
    /// The pairs that were struck lately: in which tick, and the number of their event among all that there have been.
    recent: FxHashMap<[u32; 2], (u64, u64)>,
    count: u64,
}

lasting!(Hits { events recent count } {});

impl Pair {
    pub(super) fn parts(&self, manifold: &ContactManifold, scene: &Scene) -> [BodyPart; 2] {
        [0, 1].map(|side| {
            let collider = &scene[self.bodies[side]];
            collider.part(collider.shape.child_of_piece(manifold.pieces[side]))
        })
    }

    pub(super) fn point(&self, arm: Vec3, bodies: &Bodies) -> DVec3 {
        bodies[self.bodies[0]].center + arm.as_dvec3()
    }
}

impl Contacts {
    /// `was_solved` says whether the solver moved a body in this tick.
    pub fn report_hits(&mut self, tick: &Tick<'_>, bodies: &Bodies, was_solved: impl Fn(u32) -> bool) {
        let (Hits { events, recent, count }, now) = (&mut self.hits, tick.clock.ticks);
        if tick.settings.hit_speed == f32::INFINITY {
            return;
        }
        recent.retain(|_, (struck, _)| *struck + 1 >= now);
        for edge in self.found.edges.iter().filter(|edge| edge.points > 0 && edge.bodies.into_iter().any(&was_solved)) {
            let pair = &self.pairs.active()[edge.pair as usize];
            let manifold = &pair.manifolds[edge.manifold as usize];
            let (speed, impulse) = (manifold.approach_speed(), manifold.impulse());
            if speed <= tick.settings.hit_speed || impulse == 0.0 {
                continue;
            }
            let (struck, number) = recent.entry(edge.bodies).or_insert_with(|| {
                let ([a, b], point) = (pair.parts(manifold, tick.scene), pair.point(manifold.deepest_arm(), bodies));
                events.push(HitEvent { a, b, point, normal: manifold.normal(), speed, impulse: 0.0 });
                *count += 1;
                (now, *count - 1)
            });
            *struck = now;
            if let Some(index) = events.len().checked_sub((*count - *number) as usize) {
                events[index].impulse += impulse;
            }
        }
    }

    pub fn points_of(&self, body: u32, scene: &Scene, bodies: &Bodies) -> Vec<ContactPoint> {
        let mut points = Vec::new();
        for pair in self.pairs.of(body).map(|pair| &self.pairs[pair]) {
            let (side, sign) = if pair.bodies[0] == body { (0, 1.0) } else { (1, -1.0) };
            for manifold in &pair.manifolds {
                let parts = pair.parts(manifold, scene);
                points.extend(manifold.points().zip(manifold.shares()).map(|(point, share)| ContactPoint {
                    own: parts[side],
                    other: parts[1 - side],
                    point: pair.point(point.arm, bodies),
                    normal: manifold.normal() * sign,
                    separation: point.separation,
                    impulse: manifold.impulse() * share,
                    friction: manifold.friction_force() * (-sign * share),
                }));
            }
        }
        points
    }
}
