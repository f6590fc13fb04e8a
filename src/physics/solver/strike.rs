//! Blows that pass from body to body, as in Newton's cradle or a break at billiards.
//!
//! Solved together, the balls of a row would all move off as one. So contacts of one point bounce in turn, each by
//! itself, until none is closing (Guendelman, Bridson and Fedkiw 2003).

use super::NO_BODY;
use super::body::{Motion, Side, SolverBody};
use super::contact::{Both, ContactBundle};
use super::softness::SubStep;
use crate::math::simd::{Kernel, Lanes, VectorPath};

/// Bodies that are squeezed would bounce without end. What is left after this many rounds does not bounce.
const MOST_ROUNDS: usize = 16;

/// Bounces whatever would meet within the coming sub-step.
pub(super) fn strike(bundles: &mut [ContactBundle], bodies: &[SolverBody], step: &SubStep, path: VectorPath) {
    path.run(Strike { bundles, bodies, step });
}

struct Strike<'a> {
    bundles: &'a mut [ContactBundle],
    bodies: &'a [SolverBody],
    step: &'a SubStep,
}

impl Kernel for Strike<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Self { bundles, bodies, step } = self;
        for _ in 0..MOST_ROUNDS {
            let mut has_struck = false;
            for bundle in bundles.iter_mut().filter(|bundle| bundle.strikes) {
                let first = Side::new(bodies, &bundle.bodies[0]);
                has_struck |= if bundle.bodies[1][0] == NO_BODY {
                    bundle.strike::<F, false>(&[first, first], step)
                } else {
                    bundle.strike::<F, true>(&[first, Side::new(bodies, &bundle.bodies[1])], step)
                };
            }
            if !has_struck {
                break;
            }
        }
    }
}

impl ContactBundle {
    #[inline(always)]
    fn strike<F: Lanes, const TWO: bool>(&mut self, sides: &[Side<'_>; 2], step: &SubStep) -> bool {
        let (zero, normal, restitution) = (F::zero(), self.normal.load::<F>(), F::load(&self.strike_restitution));
        // A warm start may yet be taken back, so bouncing off it would add energy.
        let b = if TWO { sides[1].free_velocity() } else { Motion::still() };
        let (before, point) = (Both::<F, TWO> { a: sides[0].free_velocity(), b }, &mut self.points[0]);
        let speed = before.closing(normal) + before.closing_by_spin(&point.jacobian);
        // This sub-step's fall is already in the velocities, and would be undone on the way back.
        let fall = Both::<F, TWO> { a: sides[0].acceleration(), b: sides[1].acceleration() }.closing(normal);
        let impact = speed - fall.max(zero) * F::splat(step.seconds);
        let meets = F::load(&point.separation).lt(speed * F::splat(step.seconds));
        let is_struck = meets & F::splat(step.bounce_threshold).lt(impact) & zero.lt(restitution);
        if is_struck.bits() == 0 {
            return false;
        }
        let impulse = is_struck & (F::load(&point.mass) * (speed + restitution * impact));
        point.peak_impulse = F::load(&point.peak_impulse).max(impulse).row();
        self.total_impulse = (F::load(&self.total_impulse) + impulse).row();
        let mut both = before;
        both.push_apart(&self.inverse_masses, normal * impulse);
        both.turn_apart(&point.jacobian, impulse);
        self.friction.resist_slip(&mut both, &self.inverse_masses, [zero; 2], impulse);
        // As outside forces, so that no warm start repeats them.
        sides[0].add_velocity(Motion {
            linear: both.a.linear - before.a.linear,
            angular: both.a.angular - before.a.angular,
        });
        if TWO {
            sides[1].add_velocity(Motion {
                linear: both.b.linear - before.b.linear,
                angular: both.b.angular - before.b.angular,
            });
        }
        true
    }
}
