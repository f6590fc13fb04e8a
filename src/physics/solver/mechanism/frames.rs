//! Where the two frames of eight joints are, and how their six coordinates change with the bodies' motion.

use glam::Vec3;

use super::JointSetup;
use super::link::Link;
use super::plan::{JointLayout, PlannedJoint};
use crate::math::simd::{Baseline, LANES, Lanes, Row, WideQuat, WideVec3};

/// A swing is singular at half a turn. One plus its cosine is kept above this.
const LEAST_COSINE_SUM: f32 = 1.0e-3;

#[derive(Clone, Debug, Default)]
pub(super) struct Frames {
    pub names: [u32; LANES],
    /// In each link's principal axes, once the tick has begun.
    arms: [WideVec3<Row>; 2],
    rotations: [WideQuat<Row>; 2],
    /// From the first centre of mass to the second, as the tick began.
    offset: WideVec3<Row>,
    /// Between the origins, when they were last placed.
    length: Row,
}

/// One joint's coordinates, and the direction in the world of each.
pub(super) struct Placement<F> {
    pub positions: [F; 6],
    pub directions: [WideVec3<F>; 6],
    /// From each centre of mass to where the linear rows act.
    pub arms: [WideVec3<F>; 2],
}

/// The angle of the vector (`cos`, `sin`) over `sin`, for `cos` ≥ 0. It is halved thrice, and then the series is exact.
#[inline(always)]
fn angle_over_sin<F: Lanes>(sin: F, mut cos: F) -> F {
    for _ in 0..3 {
        cos = cos + (sin * sin + cos * cos).sqrt();
    }
    let (scale, mut series) = (cos.recip_or_zero(), F::zero());
    for term in [1.0 / 9.0, 1.0 / 7.0, 1.0 / 5.0, 1.0 / 3.0, 1.0] {
        series = F::splat(term) - sin * scale * sin * scale * series;
    }
    F::splat(8.0) * scale * series
}

impl Frames {
    #[inline]
    pub fn fill(&mut self, lane: usize, name: u32, setup: &JointSetup<'_>) {
        self.names[lane] = name;
        for end in 0..2 {
            self.arms[end].fill(lane, setup.arms[end]);
            self.rotations[end].fill(lane, setup.frames[end]);
        }
        self.offset.fill(lane, setup.gap + (setup.arms[0] - setup.arms[1]));
        self.length.fill(lane, setup.gap.length());
    }

    /// Takes the frames from world axes into their links'.
    #[inline(always)]
    pub fn begin<F: Lanes>(&mut self, links: [&Link; 2]) {
        for (end, link) in links.into_iter().enumerate() {
            let inward = link.rotation.load::<F>().conjugate();
            self.arms[end] = inward.rotate(self.arms[end].load()).rows();
            self.rotations[end] = (inward * self.rotations[end].load()).rows();
        }
    }

    /// Adds to the links the geometric stiffness of a pull, which is given times the square of the sub-step.
    ///
    /// No link needs more inertia than the whole mechanism's `mass` would give it. Stress in a loop would ask for more,
    /// and grow by it.
    #[inline(always)]
    pub fn stiffen<F: Lanes>(&self, links: &mut [Link], joint: &PlannedJoint, pull: F, mass: F) {
        for (arm, link) in self.arms.iter().zip(joint.links) {
            let (WideVec3 { x, y, z }, (linear, angular)) =
                (arm.load::<F>().scale(arm.load()), &mut links[link].stiffness);
            let (turning, squares) = (pull.min(mass * (x + y + z).sqrt()), WideVec3::new(y + z, z + x, x + y));
            *angular = (angular.load() + squares.sqrt() * turning).rows();
            if joint.layout.is_distance {
                // A taut rod resists a move of its end to the side, whether the link makes that by moving or by turning.
                let sideways = (pull * F::load(&self.length).recip_or_zero()).min(mass);
                (*linear, *angular) =
                    ((F::load(linear) + sideways).row(), (angular.load() + squares * sideways).rows());
            }
        }
    }

    #[inline(always)]
    pub fn place<F: Lanes>(&mut self, [a, b]: [&Link; 2], layout: JointLayout) -> Placement<F> {
        let turns = [a.rotation.load::<F>(), b.rotation.load()];
        let arms = [turns[0].rotate(self.arms[0].load()), turns[1].rotate(self.arms[1].load())];
        let gap = self.offset.load() + (arms[1] - arms[0]) + (b.travel.load() - a.travel.load());
        let frame = turns[0] * self.rotations[0].load();
        let ([x, y, z], zero) = (frame.matrix().0, F::zero());
        let mut placement = Placement {
            positions: [gap.dot(x), gap.dot(y), gap.dot(z), zero, zero, zero],
            directions: [x, y, z, x, y, z],
            arms: [arms[0] + gap, arms[1]],
        };
        if layout.is_distance {
            let length = gap.dot(gap).sqrt();
            placement.directions[0] = WideVec3::select(zero.lt(length), gap * length.recip_or_zero(), x);
            (placement.positions[0], self.length) = (length, length.row());
        }
        if layout.is_angular() {
            placement.split_turn(frame.conjugate() * (turns[1] * self.rotations[1].load()), layout);
        }
        placement
    }
}

impl JointSetup<'_> {
    /// One joint's coordinates as the solver would measure them, each with its direction in the world.
    pub fn measure(&self, layout: JointLayout) -> [(f32, Vec3); 6] {
        let (turn, mut axes) =
            (self.frames[0].conjugate() * self.frames[1], Vec3::AXES.map(|axis| self.frames[0] * axis));
        let directions = [0, 1, 2, 0, 1, 2].map(|axis| WideVec3::<Baseline>::splat(axes[axis]));
        let mut placement = Placement { positions: [Baseline::zero(); 6], directions, arms: [directions[0]; 2] };
        placement.split_turn(WideQuat { xyz: WideVec3::splat(turn.xyz()), w: Baseline::splat(turn.w) }, layout);
        if layout.is_distance {
            axes[0] = self.gap.normalize_or(axes[0]);
        }
        std::array::from_fn(|axis| match axis {
            ..3 => (self.gap.dot(axes[axis]), axes[axis]),
            _ => (placement.positions[axis].row().0[0], placement.directions[axis].rows().lane(0)),
        })
    }
}

impl<F: Lanes> Placement<F> {
    /// Measures the second frame's turn within the first as a twist about one axis, followed by a swing of that axis.
    #[inline(always)]
    fn split_turn(&mut self, turn: WideQuat<F>, layout: JointLayout) {
        let (one, two, sign) = (F::splat(1.0), F::splat(2.0), turn.w & F::splat(-0.0) | F::splat(1.0));
        let twist = usize::from(layout.twist);
        // From here on the twist's axis is called z.
        let order = [(twist + 1) % 3, (twist + 2) % 3, twist];
        let (parts, w) = ((turn.xyz * sign).to_array(), turn.w * sign);
        let (x, y, z) = (parts[order[0]], parts[order[1]], parts[order[2]]);
        let axes = [self.directions[order[0]], self.directions[order[1]], self.directions[order[2]]];

        let cos = (w * w + z * z).sqrt();
        let (swing_x, swing_y) = ((w * x - y * z) * cos.recip_or_zero(), (w * y + x * z) * cos.recip_or_zero());
        let sin = (x * x + y * y).sqrt();
        let ratio = two * angle_over_sin(sin, cos);
        // The axis of the swing; the one at right angles to it and to z; and that one as it has been swung.
        let (about_x, about_y) = (swing_x * sin.recip_or_zero(), swing_y * sin.recip_or_zero());
        let (about, across) = (axes[0] * about_x + axes[1] * about_y, axes[1] * about_x - axes[0] * about_y);
        let (whole_sin, whole_cos) = (two * sin * cos, one - two * sin * sin);
        let swung = across * whole_cos + axes[2] * whole_sin;
        let cosine_sum = (one + whole_cos).max(F::splat(LEAST_COSINE_SUM));
        // Turning about `swung` moves the swing's vector sideways, by its angle over its sine.
        let extra = swung * (ratio / (two * cosine_sum).sqrt()) - across;

        self.positions[3 + order[0]] = swing_x * ratio;
        self.positions[3 + order[1]] = swing_y * ratio;
        self.positions[3 + twist] = two * z * angle_over_sin(z, w);
        self.directions[3 + order[0]] = axes[0] - extra * about_y;
        self.directions[3 + order[1]] = axes[1] + extra * about_x;
        self.directions[3 + twist] = axes[2] - across * (whole_sin / cosine_sum);
        if layout.is_cone {
            (self.positions[3], self.directions[3]) = (sin * ratio, about);
        }
    }
}
