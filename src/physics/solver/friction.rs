//! Coulomb friction for eight manifolds: one force at the centre of pressure, and a twist about the normal there.

use super::contact::{AngularJacobian, Both, ContactBundle, Point};
use crate::math::simd::{Lanes, Row, WideVec3};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Friction {
    pub coefficient: Row,
    pub tangents: [WideVec3<Row>; 2],
    pub jacobians: [AngularJacobian; 2],
    /// The symmetric 2 × 2 mass: both diagonal entries, then the other.
    mass: [Row; 3],
    pub impulses: [Row; 2],
    /// Where it acts, measured as the points' places are.
    pub place: [Row; 2],
    pub twist_jacobian: AngularJacobian,
    pub twist_mass: Row,
    pub twist_impulse: Row,
    /// The slip that is wanted along the tangents, if it is in any lane.
    pub slide: Option<[Row; 2]>,
}

impl ContactBundle {
    #[inline(always)]
    pub(super) fn solve_friction<F: Lanes, const TWO: bool>(&mut self, mut both: Both<F, TWO>) -> Both<F, TWO> {
        let (inverse_mass, points) = (self.inverse_mass_sum::<F, TWO>(), &self.points[..self.point_count]);
        let mut load = F::zero();
        for point in points {
            load = load + F::load(&point.impulse);
        }
        self.total_impulse = (F::load(&self.total_impulse) + load).row();
        if self.resists_rolling {
            self.rolling.solve(&mut both, load);
        }
        let friction = &mut self.friction;
        if points.len() > 1 {
            friction.follow_pressure::<F, TWO>(points, load, inverse_mass);
            friction.resist_twist(&mut both, points);
        }
        let old = [F::load(&friction.impulses[0]), F::load(&friction.impulses[1])];
        let [x, y] = friction.resist_slip(&mut both, &self.inverse_masses, old, load);
        friction.impulses = [x.row(), y.row()];
        both
    }
}

impl AngularJacobian {
    #[inline(always)]
    fn dot<F: Lanes, const TWO: bool>(&self, other: &Self) -> F {
        let a = self.a.load::<F>().dot(other.a.load());
        if TWO { a + self.b.load::<F>().dot(other.b.load()) } else { a }
    }

    #[inline(always)]
    fn add<F: Lanes, const TWO: bool>(&mut self, other: &Self, factor: F) {
        self.a = (self.a.load() + other.a.load() * factor).rows();
        if TWO {
            self.b = (self.b.load() + other.b.load() * factor).rows();
        }
    }
}

impl Friction {
    /// Works out the mass from the Jacobians.
    #[inline(always)]
    pub fn weigh<F: Lanes, const TWO: bool>(&mut self, inverse_mass: F) {
        let [along, across] = &self.jacobians;
        let (xx, yy) = (inverse_mass + along.dot::<F, TWO>(along), inverse_mass + across.dot::<F, TWO>(across));
        let xy = along.dot::<F, TWO>(across);
        let scale = (xx * yy - xy * xy).recip_or_zero();
        self.mass = [(yy * scale).row(), (xx * scale).row(), (-xy * scale).row()];
    }

    /// Moves the force to the centre of pressure. Moving it within the plane only adds a torque about the normal, so
    /// the twist takes up the difference and no body feels it.
    #[inline(always)]
    fn follow_pressure<F: Lanes, const TWO: bool>(&mut self, points: &[Point], load: F, inverse_mass: F) {
        let (old_x, old_y) = (F::load(&self.place[0]), F::load(&self.place[1]));
        let (mut x, mut y) = (F::zero(), F::zero());
        for point in points {
            x = x + F::load(&point.impulse) * (F::load(&point.place[0]) - old_x);
            y = y + F::load(&point.impulse) * (F::load(&point.place[1]) - old_y);
        }
        let (x, y) = (x * load.recip_or_zero(), y * load.recip_or_zero());
        self.place = [(old_x + x).row(), (old_y + y).row()];
        self.jacobians[0].add::<F, TWO>(&self.twist_jacobian, -y);
        self.jacobians[1].add::<F, TWO>(&self.twist_jacobian, x);
        let torque = F::load(&self.impulses[0]) * y - F::load(&self.impulses[1]) * x;
        self.twist_impulse = (F::load(&self.twist_impulse) + torque).row();
        self.weigh::<F, TWO>(inverse_mass);
    }

    #[inline(always)]
    fn resist_twist<F: Lanes, const TWO: bool>(&mut self, both: &mut Both<F, TWO>, points: &[Point]) {
        let mut moment = F::zero();
        for point in points {
            let x = F::load(&point.place[0]) - F::load(&self.place[0]);
            let y = F::load(&point.place[1]) - F::load(&self.place[1]);
            moment = moment + F::load(&point.impulse) * (x * x + y * y).sqrt();
        }
        let (old, limit) = (F::load(&self.twist_impulse), F::load(&self.coefficient) * moment);
        let wanted = old + F::load(&self.twist_mass) * both.closing_by_spin(&self.twist_jacobian);
        let new = wanted.max(-limit).min(limit);
        self.twist_impulse = new.row();
        both.turn_apart(&self.twist_jacobian, new - old);
    }

    /// Changes the impulses along the tangents to those that stop the slip, as far as `load` allows, and returns them.
    #[inline(always)]
    pub fn resist_slip<F: Lanes, const TWO: bool>(
        &self,
        both: &mut Both<F, TWO>,
        inverse_masses: &[Row; 2],
        [old_x, old_y]: [F; 2],
        load: F,
    ) -> [F; 2] {
        let tangents = [self.tangents[0].load::<F>(), self.tangents[1].load()];
        let mut slip_x = both.closing(tangents[0]) + both.closing_by_spin(&self.jacobians[0]);
        let mut slip_y = both.closing(tangents[1]) + both.closing_by_spin(&self.jacobians[1]);
        if let Some([x, y]) = &self.slide {
            (slip_x, slip_y) = (slip_x - F::load(x), slip_y - F::load(y));
        }
        let coupling = F::load(&self.mass[2]);
        let x = old_x + (F::load(&self.mass[0]) * slip_x + coupling * slip_y);
        let y = old_y + (F::load(&self.mass[1]) * slip_y + coupling * slip_x);
        // Where nothing slips this is 0 / 0, for which `min` gives 1.
        let scale = (F::load(&self.coefficient) * load / (x * x + y * y).sqrt()).min(F::splat(1.0));
        let (x, y) = (x * scale, y * scale);
        both.turn_apart(&self.jacobians[0], x - old_x);
        both.turn_apart(&self.jacobians[1], y - old_y);
        both.push_apart(inverse_masses, tangents[0] * (x - old_x) + tangents[1] * (y - old_y));
        [x, y]
    }
}
