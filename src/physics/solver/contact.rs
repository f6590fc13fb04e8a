//! Eight contact manifolds at once: a normal impulse at each point, and friction at their centre of pressure.
//!
//! Every routine exists for two bodies and, at about half the cost, for one body on something still.

use super::body::{Motion, Side, SolverBody};
use super::bounce::Bounce;
use super::friction::Friction;
use super::rolling::Rolling;
use super::softness::SubStep;
use super::{ContactManifold, Edge, MAX_POINTS, NO_BODY, Pass};
use crate::math::simd::{LANES, Lanes, Row, WideVec3};

/// The angular part of a Jacobian, which in the solver's units is also the spin that a unit impulse gives.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AngularJacobian {
    pub a: WideVec3<Row>,
    pub b: WideVec3<Row>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    pub jacobian: AngularJacobian,
    /// Zero in lanes that have no such point, which then never pushes.
    pub mass: Row,
    pub impulse: Row,
    pub separation: Row,
    pub first_separation: Row,
    /// Along the tangents, from where friction acted as the tick began.
    pub place: [Row; 2],
    /// How fast it was closing as the tick began, or zero if it is not to bounce.
    pub impact_speed: Row,
    pub peak_impulse: Row,
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct ContactBundle {
    pub bodies: [[u32; LANES]; 2],
    /// How many lanes are not spare.
    pub lanes: usize,
    pub point_count: usize,
    pub bounces: bool,
    /// Whether any lane bounces by itself, and at once. If not, `strike_restitution` is never read.
    pub strikes: bool,
    /// Whether any lane has rolling resistance. If not, `rolling` is never read.
    pub resists_rolling: bool,
    /// How many times a pass goes over the points.
    pub rounds: u8,
    pub manifolds: [(u32, u16); LANES],
    pub inverse_masses: [Row; 2],
    pub normal: WideVec3<Row>,
    pub friction: Friction,
    pub approach_speed: Row,
    /// Along the normal, in the tick so far.
    pub total_impulse: Row,
    pub points: [Point; MAX_POINTS],
    pub rolling: Rolling,
    pub bounce: Bounce,
    /// Zero in the other lanes.
    pub strike_restitution: Row,
}

/// The velocities or travels of both sides. With one body, `b` is never read and costs nothing.
#[derive(Clone, Copy)]
pub(super) struct Both<F, const TWO: bool> {
    pub a: Motion<F>,
    pub b: Motion<F>,
}

impl<F: Lanes, const TWO: bool> Both<F, TWO> {
    #[inline(always)]
    pub fn velocities(sides: &[Side<'_>; 2]) -> Self {
        Self { a: sides[0].velocity(), b: if TWO { sides[1].velocity() } else { Motion::still() } }
    }

    #[inline(always)]
    fn travels(sides: &[Side<'_>; 2]) -> Self {
        Self { a: sides[0].travel(), b: if TWO { sides[1].travel() } else { Motion::still() } }
    }

    #[inline(always)]
    pub fn store(self, sides: &[Side<'_>; 2]) {
        sides[0].set_velocity(self.a);
        if TWO {
            sides[1].set_velocity(self.b);
        }
    }

    /// How fast the centres close along a direction that leads from `a` to `b`.
    #[inline(always)]
    pub fn closing(&self, direction: WideVec3<F>) -> F {
        direction.dot(if TWO { self.a.linear - self.b.linear } else { self.a.linear })
    }

    /// What turning adds to that.
    #[inline(always)]
    pub fn closing_by_spin(&self, jacobian: &AngularJacobian) -> F {
        let a = self.a.angular.dot(jacobian.a.load());
        if TWO { a - self.b.angular.dot(jacobian.b.load()) } else { a }
    }

    #[inline(always)]
    pub fn push_apart(&mut self, inverse_masses: &[Row; 2], impulse: WideVec3<F>) {
        self.a.linear = self.a.linear - impulse * F::load(&inverse_masses[0]);
        if TWO {
            self.b.linear = self.b.linear + impulse * F::load(&inverse_masses[1]);
        }
    }

    #[inline(always)]
    pub fn turn_apart(&mut self, jacobian: &AngularJacobian, impulse: F) {
        self.a.angular = self.a.angular - jacobian.a.load() * impulse;
        if TWO {
            self.b.angular = self.b.angular + jacobian.b.load() * impulse;
        }
    }
}

impl ContactBundle {
    /// Takes up to eight edges. Spare lanes repeat the first, so they compute and store the very same values.
    pub fn assign(&mut self, edges: &[Edge]) {
        debug_assert!(edges.iter().all(|edge| edge.points <= edges[0].points), "the longest lane comes first");
        debug_assert!(edges.iter().all(|edge| (edge.b == NO_BODY) == (edges[0].b == NO_BODY)));
        for lane in 0..LANES {
            let edge = edges.get(lane).unwrap_or(&edges[0]);
            (self.bodies[0][lane], self.bodies[1][lane], self.manifolds[lane]) =
                (edge.a, edge.b, (edge.item, edge.detail));
        }
        (self.lanes, self.point_count) = (edges.len(), edges[0].points as usize);
    }

    #[inline(always)]
    pub fn sweep<F: Lanes>(
        &mut self,
        pass: Pass,
        bodies: &[SolverBody],
        manifolds: &[impl AsRef<[ContactManifold]>],
        step: &SubStep,
    ) {
        if self.bodies[1][0] == NO_BODY {
            let side = Side::new(bodies, &self.bodies[0]);
            self.run::<F, false>(pass, &[side, side], manifolds, step);
        } else {
            let sides = [Side::new(bodies, &self.bodies[0]), Side::new(bodies, &self.bodies[1])];
            self.run::<F, true>(pass, &sides, manifolds, step);
        }
    }

    #[inline(always)]
    fn run<F: Lanes, const TWO: bool>(
        &mut self,
        pass: Pass,
        sides: &[Side<'_>; 2],
        manifolds: &[impl AsRef<[ContactManifold]>],
        step: &SubStep,
    ) {
        match pass {
            Pass::Prepare => self.prepare::<F, TWO>(sides, manifolds, step),
            Pass::WarmStart => self.warm_start::<F, TWO>(Both::velocities(sides), F::splat(1.0)).store(sides),
            Pass::Push => {
                let velocities = Both::velocities(sides);
                if self.bounces {
                    self.gauge_impact::<F, TWO>(sides, velocities, step);
                }
                self.solve_normals::<F, TWO, true>(velocities, step).store(sides);
            }
            Pass::Relax => {
                self.update_separations::<F, TWO>(Both::travels(sides));
                let velocities = self.solve_normals::<F, TWO, false>(Both::velocities(sides), step);
                // Friction is left out of the pushing pass, where it would topple tall stacks.
                self.solve_friction(velocities).store(sides);
            }
            Pass::Finish => {
                if self.bounces {
                    self.rebound::<F, TWO>(Both::velocities(sides), step).store(sides);
                }
                self.save::<F>(manifolds, step);
            }
        }
    }

    /// Applies a share of the impulses again.
    #[inline(always)]
    pub fn warm_start<F: Lanes, const TWO: bool>(&self, mut both: Both<F, TWO>, share: F) -> Both<F, TWO> {
        let mut total = F::zero();
        for point in &self.points[..self.point_count] {
            let impulse = F::load(&point.impulse) * share;
            total = total + impulse;
            both.turn_apart(&point.jacobian, impulse);
        }
        let friction = &self.friction;
        let (first, second) = (F::load(&friction.impulses[0]) * share, F::load(&friction.impulses[1]) * share);
        both.turn_apart(&friction.jacobians[0], first);
        both.turn_apart(&friction.jacobians[1], second);
        if self.point_count > 1 {
            both.turn_apart(&friction.twist_jacobian, F::load(&friction.twist_impulse) * share);
        }
        if self.resists_rolling {
            self.rolling.warm_start(&mut both, share);
        }
        let sliding = friction.tangents[0].load() * first + friction.tangents[1].load() * second;
        both.push_apart(&self.inverse_masses, self.normal.load() * total + sliding);
        both
    }

    #[inline(always)]
    fn update_separations<F: Lanes, const TWO: bool>(&mut self, travels: Both<F, TWO>) {
        let closed = travels.closing(self.normal.load());
        for point in &mut self.points[..self.point_count] {
            point.separation =
                (F::load(&point.first_separation) - (closed + travels.closing_by_spin(&point.jacobian))).row();
        }
    }

    #[inline(always)]
    pub fn inverse_mass_sum<F: Lanes, const TWO: bool>(&self) -> F {
        let a = F::load(&self.inverse_masses[0]);
        if TWO { a + F::load(&self.inverse_masses[1]) } else { a }
    }

    #[inline(always)]
    fn solve_normals<F: Lanes, const TWO: bool, const PUSH: bool>(
        &mut self,
        mut both: Both<F, TWO>,
        step: &SubStep,
    ) -> Both<F, TWO> {
        let soft = if TWO { &step.contact } else { &step.ground };
        let inverse_mass = self.inverse_mass_sum::<F, TWO>();
        // Along the normal the centres' motion is one number, so their vectors are updated only once.
        let (mut closing, mut total) = (both.closing(self.normal.load()), F::zero());
        for _ in 0..self.rounds {
            for point in &mut self.points[..self.point_count] {
                let (separation, old, mut mass) =
                    (F::load(&point.separation), F::load(&point.impulse), F::load(&point.mass));
                // A gap may be closed within this sub-step, and no faster.
                let (mut allowed, mut kept) = (separation.max(F::zero()) * F::splat(step.rate), old);
                if PUSH {
                    let overlaps = separation.le(F::zero());
                    let push_out = (separation * F::splat(soft.bias_rate)).max(F::splat(-step.max_push_out_speed));
                    allowed = overlaps.select(push_out, allowed);
                    mass = overlaps.select(mass * F::splat(soft.mass_scale), mass);
                    kept = old - (overlaps & (old * F::splat(soft.compliance)));
                } else {
                    // A gap that has not been reached is left to the next sub-step, by when it may have been passed by.
                    mass = (separation.le(F::zero()) | F::zero().lt(old)) & mass;
                }
                let new = (kept + mass * ((closing - allowed) + both.closing_by_spin(&point.jacobian))).max(F::zero());
                point.impulse = new.row();
                point.peak_impulse = F::load(&point.peak_impulse).max(new).row();
                let change = new - old;
                (closing, total) = (closing - inverse_mass * change, total + change);
                both.turn_apart(&point.jacobian, change);
            }
        }
        both.push_apart(&self.inverse_masses, self.normal.load() * total);
        both
    }
}
