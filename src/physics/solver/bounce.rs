//! Newton's restitution, applied once a tick's sub-steps have stopped the bodies.
//!
//! They meet part of the way through the tick, so the speed of the impact is worked out from the fall up to it.

use super::MAX_POINTS;
use super::body::{Motion, Side};
use super::contact::{Both, ContactBundle};
use super::softness::SubStep;
use crate::math::simd::{Lanes, Row};

/// A flat landing needs a few rounds for its corners to bounce alike.
const ROUNDS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounce {
    pub restitution: Row,
    /// How fast the centres were closing as the tick began, until the fall has been gauged.
    pub first_closing: Option<Row>,
    /// The acceleration with which they close.
    fall: Row,
    /// Each point's gap when its speed of impact was taken.
    pub gaps: [Row; MAX_POINTS],
}

impl ContactBundle {
    /// Comes before each pushing pass.
    #[inline(always)]
    pub(super) fn gauge_impact<F: Lanes, const TWO: bool>(
        &mut self,
        sides: &[Side<'_>; 2],
        now: Both<F, TWO>,
        step: &SubStep,
    ) {
        let normal = self.normal.load::<F>();
        let free_fall = Both::<F, TWO> { a: sides[0].acceleration(), b: sides[1].acceleration() }.closing(normal);
        if let Some(first_closing) = self.bounce.first_closing.take() {
            return self.gauge_fall(now.closing(normal) - F::load(&first_closing), free_fall, step);
        }
        // Until they meet, a tumble or another contact may change how fast they close.
        let (points, mut peak) = (&mut self.points[..self.point_count], F::zero());
        for point in &*points {
            peak = peak.max(F::load(&point.peak_impulse));
        }
        let b = if TWO { sides[1].free_velocity() } else { Motion::still() };
        let free = Both::<F, TWO> { a: sides[0].free_velocity(), b };
        let closing = free.closing(normal) - free_fall * F::splat(step.seconds);
        for (point, gap) in points.iter_mut().zip(&mut self.bounce.gaps) {
            let speed = F::load(&point.impact_speed);
            let is_coming = peak.le(F::zero()) & F::zero().lt(speed);
            point.impact_speed = is_coming.select(closing + free.closing_by_spin(&point.jacobian), speed).row();
            *gap = is_coming.select(F::load(&point.separation), F::load(gap)).row();
        }
    }

    /// Takes the first sub-step's change of speed as the fall. Other contacts may bear the bodies' weight, but what
    /// they do beyond that is a blow, which will not last.
    #[inline(always)]
    fn gauge_fall<F: Lanes>(&mut self, change: F, free: F, step: &SubStep) {
        let seen = change * F::splat(step.rate);
        self.bounce.fall = seen.max(free.min(F::zero())).min(free.max(F::zero())).row();
    }

    #[inline(always)]
    pub(super) fn rebound<F: Lanes, const TWO: bool>(
        &mut self,
        mut both: Both<F, TWO>,
        step: &SubStep,
    ) -> Both<F, TWO> {
        let (zero, restitution, fall) = (F::zero(), F::load(&self.bounce.restitution), F::load(&self.bounce.fall));
        // A velocity is that of the sub-step just taken, and so is half of one behind the position.
        let (lag, twice_fall) = (fall * F::splat(0.5 * step.seconds), fall + fall);
        let mut rebounds = [zero; MAX_POINTS];
        for ((point, gap), rebound) in self.points[..self.point_count].iter().zip(&self.bounce.gaps).zip(&mut rebounds)
        {
            let speed = F::load(&point.impact_speed);
            let impact = (speed + lag) * (speed + lag) + twice_fall * F::load(gap).max(zero);
            let parting = restitution * restitution * impact - twice_fall * F::load(&point.separation).max(zero);
            let was_struck = zero.lt(speed) & zero.lt(F::load(&point.peak_impulse)) & zero.lt(parting);
            *rebound = was_struck & (parting.sqrt() + lag);
        }
        let inverse_mass = self.inverse_mass_sum::<F, TWO>();
        let (mut closing, mut total) = (both.closing(self.normal.load()), F::zero());
        // The next tick is not to start from the rebound.
        let mut impulses =
            [self.points[0].impulse, self.points[1].impulse, self.points[2].impulse, self.points[3].impulse];
        for _ in 0..if self.point_count > 1 { ROUNDS } else { 1 } {
            for ((point, rebound), impulse) in self.points[..self.point_count].iter().zip(rebounds).zip(&mut impulses) {
                let old = F::load(impulse);
                let bounces = zero.lt(rebound);
                let wanted = old + F::load(&point.mass) * (closing + rebound + both.closing_by_spin(&point.jacobian));
                let change = bounces & (wanted.max(F::zero()) - old);
                *impulse = (old + change).row();
                (closing, total) = (closing - inverse_mass * change, total + change);
                both.turn_apart(&point.jacobian, change);
            }
        }
        self.total_impulse = (F::load(&self.total_impulse) + total).row();
        both.push_apart(&self.inverse_masses, self.normal.load() * total);
        both
    }
}
