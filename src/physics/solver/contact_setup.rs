//! From manifolds to a bundle at the start of a tick, and back at its end.

use super::body::{Side, eight};
use super::contact::{AngularJacobian, Both, ContactBundle};
use super::softness::SubStep;
use super::{ContactManifold, MAX_POINTS};
use crate::math::simd::{LANES, Lanes, WideMat3, WideVec3};

/// A face that it takes more than this to stop in a tick would be kicked aside by whichever corner is solved first, so
/// it is solved again.
const HARD_LANDING_M_PER_S2: f32 = 110.0;
const HARD_LANDING_ROUNDS: u8 = 3;

/// What turns arms into Jacobians.
struct JacobianBuilder<F, const TWO: bool> {
    root_inverse_inertia: [WideMat3<F>; 2],
    offset: WideVec3<F>,
}

impl<F: Lanes, const TWO: bool> JacobianBuilder<F, TWO> {
    /// Stores the Jacobian of these torques on the two bodies, and returns what they add to the inverse mass.
    #[inline(always)]
    fn of_torques(&self, a: WideVec3<F>, b: WideVec3<F>, jacobian: &mut AngularJacobian) -> F {
        let a = self.root_inverse_inertia[0].transposed_times(a);
        jacobian.a = a.rows();
        if !TWO {
            return a.dot(a);
        }
        let b = self.root_inverse_inertia[1].transposed_times(b);
        jacobian.b = b.rows();
        a.dot(a) + b.dot(b)
    }

    #[inline(always)]
    fn of_force(&self, arm: WideVec3<F>, direction: WideVec3<F>, jacobian: &mut AngularJacobian) -> F {
        self.of_torques(arm.cross(direction), (arm - self.offset).cross(direction), jacobian)
    }
}

/// Two unit vectors at right angles to a unit normal, without a branch (Duff and others, 2017).
#[inline(always)]
fn tangents<F: Lanes>(normal: WideVec3<F>) -> [WideVec3<F>; 2] {
    let (WideVec3 { x, y, z }, one) = (normal, F::splat(1.0));
    let sign = (z & F::splat(-0.0)) | one;
    let scale = -one / (sign + z);
    let shear = x * y * scale;
    [
        WideVec3::new(one + sign * x * x * scale, sign * shear, -(sign * x)),
        WideVec3::new(shear, sign + y * y * scale, -y),
    ]
}

impl ContactBundle {
    #[inline(always)]
    fn manifolds<'a>(&self, manifolds: &'a [impl AsRef<[ContactManifold]>]) -> [&'a ContactManifold; LANES] {
        eight!(|lane| &manifolds[self.manifolds[lane].0 as usize].as_ref()[self.manifolds[lane].1 as usize])
    }

    #[inline(always)]
    pub(super) fn prepare<F: Lanes, const TWO: bool>(
        &mut self,
        sides: &[Side<'_>; 2],
        manifolds: &[impl AsRef<[ContactManifold]>],
        step: &SubStep,
    ) {
        let manifolds = self.manifolds(manifolds);
        let [x, y, z, offset_x, offset_y, offset_z, friction, restitution] =
            F::transpose(eight!(|lane| F::load(&manifolds[lane].surface)));
        let arms_xy = F::transpose(eight!(|lane| F::load(&manifolds[lane].arms_xy)));
        let arms_z = F::transpose(eight!(|lane| F::load(&manifolds[lane].arms_z)));
        let state = F::transpose(eight!(|lane| manifolds[lane].normal_state.load::<F>()));
        let normal = WideVec3::new(x, y, z);

        let (inverse_mass_a, root_a) = sides[0].mass::<F>();
        let (inverse_mass_b, root_b) = if TWO { sides[1].mass() } else { (F::zero(), root_a) };
        let inverse_mass = inverse_mass_a + inverse_mass_b;
        let builder = JacobianBuilder::<F, TWO> {
            root_inverse_inertia: [root_a, root_b],
            offset: WideVec3::new(offset_x, offset_y, offset_z),
        };
        self.inverse_masses = [inverse_mass_a.row(), inverse_mass_b.row()];
        self.normal = normal.rows();
        self.friction.coefficient = friction.row();

        let (mut restitution, is_point) = (restitution, arms_z[MAX_POINTS].le(F::splat(1.0)));
        self.strikes = step.passes_blows && (is_point & F::zero().lt(restitution)).bits() != 0;
        if self.strikes {
            (self.strike_restitution, restitution) =
                ((is_point & restitution).row(), is_point.select(F::zero(), restitution));
        }

        let velocities = Both::<F, TWO>::velocities(sides);
        let closing = velocities.closing(normal);
        let (mut approach, mut rebounds) = (F::zero(), F::zero());
        let (mut pressed, mut load) = (WideVec3::splat(glam::Vec3::ZERO), F::zero());
        let (mut foremost, mut least_gap) = (pressed, F::splat(f32::INFINITY));
        for (index, point) in self.points[..self.point_count].iter_mut().enumerate() {
            let exists = F::splat(index as f32).lt(arms_z[MAX_POINTS]);
            let (arm, separation) =
                (WideVec3::new(arms_xy[index], arms_xy[MAX_POINTS + index], arms_z[index]), state[index]);
            point.mass =
                (exists & (inverse_mass + builder.of_force(arm, normal, &mut point.jacobian)).recip_or_zero()).row();
            point.impulse = (state[MAX_POINTS + index] * F::splat(step.seconds)).row();
            (point.separation, point.first_separation, point.peak_impulse) =
                (separation.row(), separation.row(), F::zero().row());

            let speed = exists & (closing + velocities.closing_by_spin(&point.jacobian));
            let impact_speed = F::splat(step.bounce_threshold).lt(speed) & F::zero().lt(restitution) & speed;
            point.impact_speed = impact_speed.row();
            (approach, rebounds) = (approach.max(speed), rebounds.max(impact_speed));

            (pressed, load) = (pressed + arm * state[MAX_POINTS + index], load + state[MAX_POINTS + index]);
            let gap = separation - speed * F::splat(step.tick_seconds);
            let is_ahead = exists & gap.lt(least_gap);
            (foremost, least_gap) = (WideVec3::select(is_ahead, arm, foremost), is_ahead.select(gap, least_gap));
        }
        (self.approach_speed, self.total_impulse) = (approach.row(), F::zero().row());
        let is_hard = F::splat(HARD_LANDING_M_PER_S2 * step.tick_seconds).lt(approach);
        let lands_hard = (is_hard & F::splat(2.0).lt(arms_z[MAX_POINTS])).bits() != 0;
        // A line search would magnify such a kick, and a blow may come through another body.
        self.rounds = if lands_hard || (step.is_searched && self.point_count > 2) { HARD_LANDING_ROUNDS } else { 1 };
        self.bounces = F::zero().lt(rebounds).bits() != 0;
        if self.bounces {
            (self.bounce.restitution, self.bounce.first_closing) = (restitution.row(), Some(closing.row()));
            self.bounce.gaps = [state[0].row(), state[1].row(), state[2].row(), state[3].row()];
        }

        // Friction starts at the centre of pressure, or at the point that will bear first.
        let center = WideVec3::select(F::splat(f32::MIN_POSITIVE).lt(load), pressed * load.recip_or_zero(), foremost);
        let [first, second] = tangents(normal);
        for (index, point) in self.points[..self.point_count].iter_mut().enumerate() {
            let spoke = WideVec3::new(arms_xy[index], arms_xy[MAX_POINTS + index], arms_z[index]) - center;
            point.place = [spoke.dot(first).row(), spoke.dot(second).row()];
        }
        (self.friction.tangents, self.friction.place) = ([first.rows(), second.rows()], Default::default());
        let slides = F::zero().lt(arms_z[6].abs() + arms_z[7].abs()).bits() != 0;
        self.friction.slide = if slides { Some([arms_z[6].row(), arms_z[7].row()]) } else { None };
        self.resists_rolling = F::zero().lt(arms_z[MAX_POINTS + 1]).bits() != 0;
        if self.resists_rolling {
            self.rolling.resistance = arms_z[MAX_POINTS + 1].row();
        }
        self.prepare_friction(&builder, inverse_mass, center, &manifolds, step);
    }

    #[inline(always)]
    fn prepare_friction<F: Lanes, const TWO: bool>(
        &mut self,
        builder: &JacobianBuilder<F, TWO>,
        inverse_mass: F,
        center: WideVec3<F>,
        manifolds: &[&ContactManifold; LANES],
        step: &SubStep,
    ) {
        let (normal, friction) = (self.normal.load::<F>(), &mut self.friction);
        let [first, second] = [friction.tangents[0].load::<F>(), friction.tangents[1].load()];
        builder.of_force(center, first, &mut friction.jacobians[0]);
        builder.of_force(center, second, &mut friction.jacobians[1]);
        friction.weigh::<F, TWO>(inverse_mass);

        let [x, y, z, twist, _, _, roll_x, roll_y] =
            F::transpose(eight!(|lane| manifolds[lane].friction_state.load::<F>()));
        let impulse = WideVec3::new(x, y, z) * F::splat(step.seconds);
        friction.impulses = [impulse.dot(first).row(), impulse.dot(second).row()];
        friction.twist_impulse = F::zero().row();
        if self.point_count > 1 {
            friction.twist_mass =
                builder.of_torques(normal, normal, &mut friction.twist_jacobian).recip_or_zero().row();
            friction.twist_impulse = (twist * F::splat(step.seconds)).row();
        }
        if self.resists_rolling {
            let rolling = &mut self.rolling;
            let xx = builder.of_torques(first, first, &mut rolling.jacobians[0]);
            let yy = builder.of_torques(second, second, &mut rolling.jacobians[1]);
            rolling.mass = xx.max(yy).recip_or_zero().row();
            let seconds = F::zero().lt(F::load(&rolling.resistance)) & F::splat(step.seconds);
            rolling.impulses = [(roll_x * seconds).row(), (roll_y * seconds).row()];
        }
    }

    #[inline(always)]
    pub(super) fn save<F: Lanes>(&self, manifolds: &[impl AsRef<[ContactManifold]>], step: &SubStep) {
        let (manifolds, rate) = (self.manifolds(manifolds), F::splat(step.rate));
        let (mut state, mut peak) = ([F::zero(); LANES], F::zero());
        for (index, point) in self.points[..self.point_count].iter().enumerate() {
            (state[index], state[MAX_POINTS + index]) = (F::load(&point.separation), F::load(&point.impulse) * rate);
            peak = peak.max(F::load(&point.peak_impulse));
        }
        let rows = F::transpose(state);
        let _ = eight!(|lane| manifolds[lane].normal_state.store(rows[lane]));

        let friction = &self.friction;
        let force = friction.tangents[0].load() * (F::load(&friction.impulses[0]) * rate)
            + friction.tangents[1].load() * (F::load(&friction.impulses[1]) * rate);
        let (twist, approach) = (F::load(&friction.twist_impulse) * rate, F::load(&self.approach_speed));
        let [roll_x, roll_y] = match &self.rolling.impulses {
            [x, y] if self.resists_rolling => [F::load(x) * rate, F::load(y) * rate],
            _ => [F::zero(); 2],
        };
        // One that was only pushed out keeps no impulse, and has yet been pressed.
        let total = peak.min(F::splat(f32::MIN_POSITIVE)).max(F::load(&self.total_impulse));
        let rows = F::transpose([force.x, force.y, force.z, twist, approach, total, roll_x, roll_y]);
        let _ = eight!(|lane| manifolds[lane].friction_state.store(rows[lane]));
    }
}
