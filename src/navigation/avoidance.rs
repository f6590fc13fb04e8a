//! Steering round what moves, by sampling velocity obstacles (Fiorini and Shiller 1998).

use glam::Vec2;

/// A collision that is further off than this does not count.
pub(super) const HORIZON_S: f32 = 1.2;
/// An agent keeps this far from others, if it can.
const ROOM_M: f32 = 0.1;
/// The turns that are tried, in radians. Those to the right are a little less, so that two who meet pick the same hand.
const TURNS: [f32; 13] = [0.0, -0.15, 0.18, -0.35, 0.4, -0.6, 0.65, -0.9, 1.0, -1.3, 1.4, -1.65, 1.7];
/// What it costs to turn by a radian, to stop, to change the velocity by its full speed, and to collide at once.
const PENALTIES: [f32; 4] = [0.45, 1.2, 0.3, 3.0];

/// Something that moves, as seen from an agent and grown by its radius.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub center: Vec2,
    pub half_extents: Vec2,
    pub velocity: Vec2,
    pub is_round: bool,
}

impl Obstacle {
    /// How soon an agent with a velocity meets it. One that is too near already may not go nearer.
    fn time_to(&self, velocity: Vec2) -> f32 {
        let (way, half) = (velocity - self.velocity, self.half_extents + ROOM_M);
        if self.is_round {
            let (closing, gap) = (way.dot(self.center), self.center.length_squared() - half.x * half.x);
            let root = (closing * closing - way.length_squared() * gap.max(0.0)).sqrt();
            return if closing > 0.0 && root >= 0.0 { gap.max(0.0) / (closing + root) } else { f32::INFINITY };
        }
        let depths = half - self.center.abs();
        if depths.min_element() >= 0.0 {
            let axis = usize::from(depths.y < depths.x);
            return if way[axis] * self.center[axis] > 0.0 { 0.0 } else { f32::INFINITY };
        }
        let (a, b) = ((self.center - half) / way, (self.center + half) / way);
        let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
        if enters >= 0.0 && enters < leaves { enters } else { f32::INFINITY }
    }
}

/// Nothing if the velocity that is wanted is safe for `seconds`. Otherwise the best one for which `has_room` holds.
pub(super) fn dodge(
    wanted: Vec2,
    current: Vec2,
    seconds: f32,
    obstacles: &[Obstacle],
    mut has_room: impl FnMut(Vec2) -> bool,
) -> Option<Vec2> {
    let danger = |velocity: Vec2| {
        1.0 - obstacles.iter().map(|obstacle| obstacle.time_to(velocity)).fold(seconds, f32::min) / seconds
    };
    if danger(wanted) == 0.0 {
        return None;
    }
    let ([turning, slowing, changing, colliding], speed) = (PENALTIES, wanted.length());
    let choices = TURNS.iter().flat_map(|&turn| [(turn, 1.0), (turn, 0.45)]).chain([(0.0, 0.0)]);
    let mut choices: Vec<_> = choices
        .map(|(turn, share)| {
            let (sin, cos) = libm::sincosf(turn);
            let velocity = Vec2::new(cos, sin).rotate(wanted) * share;
            let effort = turning * turn.abs()
                + slowing * (1.0 - share)
                + changing * (velocity.distance(current) / speed).min(2.0);
            (effort + colliding * danger(velocity), velocity)
        })
        .collect();
    choices.sort_by(|a, b| a.0.total_cmp(&b.0));
    choices.into_iter().map(|(_, velocity)| velocity).find(|&velocity| velocity == Vec2::ZERO || has_room(velocity))
}
