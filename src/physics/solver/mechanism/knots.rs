//! Eight ball joints of a net, each a stiff spring between two points. Cloth and nets are made of little else, and these
//! need neither frames nor a search.

use glam::Vec3;

use super::{JointMemory, JointSetup, MAX_CLOSING_PER_S};
use crate::math::simd::{LANES, Lanes, Row, WideMat3, WideVec3};
use crate::physics::JointLoad;
use crate::physics::solver::body::{Masses, Motion, Side};
use crate::physics::solver::softness::SubStep;
use crate::physics::solver::{Pass, SolverBody};

/// All vectors are in world axes unless they say otherwise.
#[derive(Clone, Debug, Default)]
pub(super) struct KnotBundle {
    bodies: [[u32; LANES]; 2],
    /// The spare ones repeat the first.
    lanes: usize,
    inverse_masses: [Row; 2],
    /// The spin that each body gets from an impulse on it, in the solver's units.
    responses: [WideMat3<Row>; 2],
    /// On the second body, in the last sub-step. It is a force until the tick begins.
    impulse: WideVec3<Row>,
    mass: WideMat3<Row>,
    /// From the first body's point to the second's.
    gap: WideVec3<Row>,
    /// In each body's principal axes, once the tick has begun.
    arms: [WideVec3<Row>; 2],
    /// From the first centre of mass to the second, as the tick began.
    offset: WideVec3<Row>,
    total_impulse: WideVec3<Row>,
    names: [u32; LANES],
}

impl KnotBundle {
    pub fn clear(&mut self) {
        self.lanes = 0;
    }

    #[inline]
    pub fn add_lane(&mut self, name: u32, bodies: [u32; 2], setup: &JointSetup<'_>) {
        let (lane, [x, y, z, ..]) = (self.lanes, setup.axes);
        (self.lanes, self.names[lane]) = (lane + 1, name);
        for (lanes, body) in self.bodies.iter_mut().zip(bodies) {
            if lane == 0 { lanes.fill(body) } else { lanes[lane] = body }
        }
        self.arms[0].fill(lane, setup.arms[0] + setup.frames[0] * Vec3::new(x.min, y.min, z.min));
        self.arms[1].fill(lane, setup.arms[1]);
        self.offset.fill(lane, setup.gap + (setup.arms[0] - setup.arms[1]));
        self.impulse.fill(lane, Vec3::from_slice(&setup.memory.forces));
    }

    #[inline(always)]
    pub fn sweep<F: Lanes>(&mut self, pass: Pass, bodies: &[SolverBody], step: &SubStep) {
        let sides = [Side::new(bodies, &self.bodies[0]), Side::new(bodies, &self.bodies[1])];
        if pass == Pass::Prepare {
            for (arm, side) in self.arms.iter_mut().zip(&sides) {
                *arm = side.masses::<F>().axes.conjugate().rotate(arm.load()).rows();
            }
            (self.impulse, self.total_impulse) =
                ((self.impulse.load() * F::splat(step.seconds)).rows(), WideVec3::default());
        }
        if matches!(pass, Pass::Prepare | Pass::Relax | Pass::Finish) {
            self.aim::<F>(&sides);
        }
        let impulse = self.impulse.load::<F>();
        let change = match pass {
            Pass::Prepare => return,
            Pass::WarmStart => return self.apply(&sides, impulse),
            Pass::Push => {
                let fastest = WideVec3::splat(Vec3::splat(MAX_CLOSING_PER_S));
                let bias = (self.gap.load() * F::splat(step.net.bias_rate)).min(fastest).max(fastest * F::splat(-1.0));
                self.mass.load().times(self.parting(&sides) + bias) * F::splat(-step.net.mass_scale)
                    - impulse * F::splat(step.net.compliance)
            }
            Pass::Relax | Pass::Finish => {
                let change = self.mass.load().times(self.parting(&sides)) * F::splat(-1.0);
                self.total_impulse = (self.total_impulse.load() + impulse + change).rows();
                change
            }
        };
        self.impulse = (impulse + change).rows();
        self.apply(&sides, change);
    }

    /// Works out the Jacobians for where the bodies now are.
    #[inline(always)]
    fn aim<F: Lanes>(&mut self, sides: &[Side<'_>; 2]) {
        let (mut gap, mut mobility) = (self.offset.load::<F>(), [F::zero(); 6]);
        for (end, sign) in [(0, -1.0), (1, 1.0)] {
            let Masses { axes, root_inverse_inertia, inverse_mass } = sides[end].masses::<F>();
            let (turn, arm) = (sides[end].turn::<F>(), self.arms[end].load());
            let (inward, to_solver) =
                ((axes * turn).conjugate().matrix(), turn.matrix().scale_columns(root_inverse_inertia));
            gap = gap + (sides[end].travel().linear + inward.transposed_times(arm)) * F::splat(sign);
            let x = to_solver.times(arm.cross(inward.0[0]));
            let y = to_solver.times(arm.cross(inward.0[1]));
            let z = to_solver.times(arm.cross(inward.0[2]));
            (self.responses[end], self.inverse_masses[end]) = (WideMat3([x, y, z]).rows(), inverse_mass.row());
            let own = [
                x.dot(x) + inverse_mass,
                y.dot(y) + inverse_mass,
                z.dot(z) + inverse_mass,
                x.dot(y),
                y.dot(z),
                z.dot(x),
            ];
            for (sum, part) in mobility.iter_mut().zip(own) {
                *sum = *sum + part;
            }
        }
        // The inverse, by Cramer's rule. It is scaled first, since the cube of an inverse mass may not fit a float.
        let [xx, yy, zz, xy, yz, zx] = mobility;
        let scale = (xx + yy + zz).recip_or_zero();
        let [x, y, z] =
            [WideVec3::new(xx, xy, zx) * scale, WideVec3::new(xy, yy, yz) * scale, WideVec3::new(zx, yz, zz) * scale];
        let factor = scale * x.dot(y.cross(z)).recip_or_zero();
        self.mass = WideMat3([y.cross(z) * factor, z.cross(x) * factor, x.cross(y) * factor]).rows();
        self.gap = gap.rows();
    }

    /// The velocity of the second body's point, relative to the first's.
    #[inline(always)]
    fn parting<F: Lanes>(&self, sides: &[Side<'_>; 2]) -> WideVec3<F> {
        let (a, b) = (sides[0].velocity::<F>(), sides[1].velocity::<F>());
        (b.linear + self.responses[1].load().transposed_times(b.angular))
            - (a.linear + self.responses[0].load().transposed_times(a.angular))
    }

    #[inline(always)]
    fn apply<F: Lanes>(&self, sides: &[Side<'_>; 2], impulse: WideVec3<F>) {
        for (end, impulse) in [(0, impulse * F::splat(-1.0)), (1, impulse)] {
            let linear = impulse * F::load(&self.inverse_masses[end]);
            sides[end].add_velocity(Motion { linear, angular: self.responses[end].load().times(impulse) });
        }
    }

    /// The tick took `seconds`, in sub-steps that come at `rate`.
    pub fn read(&self, seconds: f32, rate: f32, visit: &mut impl FnMut(u32, JointMemory, JointLoad)) {
        for (lane, &name) in self.names[..self.lanes].iter().enumerate() {
            let Vec3 { x, y, z } = self.impulse.lane(lane) * rate;
            let load = JointLoad { force: self.total_impulse.lane(lane) / seconds, torque: Vec3::ZERO };
            visit(name, JointMemory { forces: [x, y, z, 0.0, 0.0, 0.0], reserve: 0.0 }, load);
        }
    }

    pub fn bodies(&self) -> impl Iterator<Item = u32> {
        self.bodies.iter().flat_map(|lanes| lanes[..self.lanes].iter().copied())
    }
}
