//! A body as the solver sees it: a few rows of eight floats.

use glam::{Mat3, Quat, Vec3};

use super::spin;
use crate::math::simd::{Baseline, Kernel, LANES, Lanes, Row, SharedRow, VectorPath, WideMat3, WideQuat, WideVec3};

/// For something that turns but cannot be turned. A power of two, so that scaling by it is exact.
const UNYIELDING_ROOT_INVERSE_INERTIA: f32 = 1.0 / (1u64 << 40) as f32;

/// A row holds a linear vector, then an angular one. That is a spin times the root of the inertia, in the principal
/// axes as they lay when the tick began. Half its square is the energy, however the body has turned since.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct SolverBody {
    velocity: SharedRow,
    /// The integral of the velocity since the tick began.
    travel: SharedRow,
    /// How the principal axes have turned since, as a quaternion in those axes.
    turn: SharedRow,
    /// What the velocity would be if no contact had acted in this sub-step.
    free_velocity: SharedRow,
    acceleration: Row,
    /// The principal axes in the world, the root of the inverse inertia about each, and the inverse mass.
    mass: Row,
}

#[inline(always)]
fn join(linear: Vec3, angular: Vec3) -> [f32; LANES] {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z, 0.0, 0.0]
}

#[inline(always)]
fn split(row: [f32; LANES]) -> (Vec3, Vec3) {
    (Vec3::from_slice(&row), Vec3::from_slice(&row[3..]))
}

impl SolverBody {
    /// `root_inverse_inertia` is about each of `axes`. All vectors are in world axes.
    #[inline]
    pub fn new(inverse_mass: f32, axes: Quat, root_inverse_inertia: Vec3, velocity: Vec3, spin: Vec3) -> Self {
        debug_assert!(inverse_mass >= 0.0 && root_inverse_inertia.min_element() >= 0.0 && axes.is_normalized());
        let spin = Vec3::select(
            root_inverse_inertia.cmpgt(Vec3::ZERO),
            (axes.conjugate() * spin) / root_inverse_inertia,
            Vec3::ZERO,
        );
        Self {
            velocity: SharedRow::new(join(velocity, spin)),
            travel: SharedRow::default(),
            turn: SharedRow::new([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]),
            free_velocity: SharedRow::new(join(velocity, spin)),
            acceleration: Row::default(),
            mass: Row([
                axes.x,
                axes.y,
                axes.z,
                axes.w,
                root_inverse_inertia.x,
                root_inverse_inertia.y,
                root_inverse_inertia.z,
                inverse_mass,
            ]),
        }
    }

    /// Something that keeps its velocity whatever pushes it.
    pub fn unyielding(velocity: Vec3, spin: Vec3) -> Self {
        Self::new(0.0, Quat::IDENTITY, Vec3::splat(UNYIELDING_ROOT_INVERSE_INERTIA), velocity, spin)
    }

    #[inline]
    pub fn accelerated(mut self, acceleration: Vec3, torque: Vec3) -> Self {
        let angular = if torque == Vec3::ZERO {
            torque
        } else {
            (self.axes().conjugate() * torque) * self.root_inverse_inertia()
        };
        self.acceleration = Row(join(acceleration, angular));
        self
    }

    /// The velocity and the spin.
    #[inline]
    pub fn velocity(&self) -> (Vec3, Vec3) {
        let ((linear, angular), turn) = (split(self.velocity.get()), Quat::from_slice(&self.turn.get()));
        (linear, self.axes() * (turn * ((turn.conjugate() * angular) * self.root_inverse_inertia())))
    }

    /// How far it has gone, and how it has turned in world axes.
    #[inline]
    pub fn travel(&self) -> (Vec3, Quat) {
        let turn = Quat::from_slice(&self.turn.get());
        (split(self.travel.get()).0, Quat::from_vec4((self.axes() * turn.xyz()).extend(turn.w)))
    }

    /// The angular momentum about its centre of mass, and its inertia, in world axes. No axis may be locked.
    pub fn spin_momentum(&self) -> (Vec3, Mat3) {
        let (turn, root) = (Quat::from_slice(&self.turn.get()), self.root_inverse_inertia().recip());
        let factor = Mat3::from_quat(self.axes() * turn) * Mat3::from_diagonal(root);
        (factor * (turn.conjugate() * split(self.velocity.get()).1), factor * factor.transpose())
    }

    /// Adds a velocity and a spin. No axis may be locked.
    pub fn add_velocity(&mut self, velocity: Vec3, spin: Vec3) {
        let ((linear, angular), turn) = (split(self.velocity.get()), Quat::from_slice(&self.turn.get()));
        let added = turn * (((self.axes() * turn).conjugate() * spin) / self.root_inverse_inertia());
        self.velocity = SharedRow::new(join(linear + velocity, angular + added));
    }

    /// The Jacobian of a factor on its velocity and one on its spin, and what a unit impulse along that does.
    pub(super) fn rows_of(&self, [linear, angular]: [Vec3; 2]) -> [Row; 2] {
        let angular = (self.axes().conjugate() * angular) * self.root_inverse_inertia();
        [Row(join(linear, angular)), Row(join(linear * self.mass.0[LANES - 1], angular))]
    }

    /// Its speed, its travel and its response along such a Jacobian.
    pub(super) fn along(&self, [jacobian, response]: &[Row; 2]) -> [f32; 3] {
        let (linear, angular) = split(jacobian.0);
        [self.velocity.get(), self.travel.get(), response.0]
            .map(split)
            .map(|row| row.0.dot(linear) + row.1.dot(angular))
    }

    /// As an outside force would: the next warm start does not repeat it.
    pub(super) fn push(&self, response: &Row, impulse: f32) {
        let change = Baseline::load(response) * Baseline::splat(impulse);
        [&self.velocity, &self.free_velocity].into_iter().for_each(|row| row.store(row.load::<Baseline>() + change));
    }

    #[inline]
    pub(super) fn free_velocity(&self) -> Row {
        Row(self.free_velocity.get())
    }

    /// Twice the kinetic energy of the change from an earlier velocity.
    #[inline]
    pub(super) fn mass_norm_squared_from(&self, earlier: &Row) -> f32 {
        let (now, earlier) = (split(self.velocity.get()), split(earlier.0));
        now.0.distance_squared(earlier.0) / self.mass.0[LANES - 1] + now.1.distance_squared(earlier.1)
    }

    #[inline]
    fn axes(&self) -> Quat {
        Quat::from_slice(&self.mass.0)
    }

    #[inline]
    fn root_inverse_inertia(&self) -> Vec3 {
        Vec3::from_slice(&self.mass.0[4..])
    }
}

/// Eight bodies' masses.
#[derive(Clone, Copy)]
pub(super) struct Masses<F> {
    /// The principal axes in the world, as the tick began.
    pub axes: WideQuat<F>,
    pub root_inverse_inertia: WideVec3<F>,
    pub inverse_mass: F,
}

/// Eight bodies' velocities, or travels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion<F> {
    pub linear: WideVec3<F>,
    pub angular: WideVec3<F>,
}

/// Eight references, made without the closures that would keep a kernel from being inlined.
macro_rules! eight {
    (|$lane:ident| $value:expr) => {
        eight!(@ $lane $value; 0 1 2 3 4 5 6 7)
    };
    (@ $lane:ident $value:expr; $($index:literal)*) => {
        [$({ let $lane: usize = $index; $value }),*]
    };
}
pub(super) use eight;

/// The bodies on one side of a bundle.
#[derive(Clone, Copy)]
pub(super) struct Side<'a>([&'a SolverBody; LANES]);

impl<'a> Side<'a> {
    #[inline(always)]
    pub fn new(bodies: &'a [SolverBody], indices: &[u32; LANES]) -> Self {
        Self(eight!(|lane| &bodies[indices[lane] as usize]))
    }

    #[inline(always)]
    pub fn velocity<F: Lanes>(&self) -> Motion<F> {
        Motion::from_rows(eight!(|lane| self.0[lane].velocity.load()))
    }

    /// Without what contacts have done in this sub-step.
    #[inline(always)]
    pub fn free_velocity<F: Lanes>(&self) -> Motion<F> {
        Motion::from_rows(eight!(|lane| self.0[lane].free_velocity.load()))
    }

    #[inline(always)]
    pub fn travel<F: Lanes>(&self) -> Motion<F> {
        Motion::from_rows(eight!(|lane| self.0[lane].travel.load()))
    }

    #[inline(always)]
    pub fn set_velocity<F: Lanes>(&self, velocity: Motion<F>) {
        let rows = velocity.rows();
        let _ = eight!(|lane| self.0[lane].velocity.store(rows[lane]));
    }

    /// Changes the velocities as an outside force would: the next warm start does not repeat it.
    #[inline(always)]
    pub fn add_velocity<F: Lanes>(&self, change: Motion<F>) {
        let rows = change.rows();
        // All are loaded before any is stored, since spare lanes repeat a body.
        let velocities = eight!(|lane| self.0[lane].velocity.load::<F>() + rows[lane]);
        let free = eight!(|lane| self.0[lane].free_velocity.load::<F>() + rows[lane]);
        let _ = eight!(|lane| (
            self.0[lane].velocity.store(velocities[lane]),
            self.0[lane].free_velocity.store(free[lane])
        ));
    }

    #[inline(always)]
    pub fn turn<F: Lanes>(&self) -> WideQuat<F> {
        let [x, y, z, w, ..] = F::transpose(eight!(|lane| self.0[lane].turn.load()));
        WideQuat { xyz: WideVec3::new(x, y, z), w }
    }

    #[inline(always)]
    pub fn set_turn<F: Lanes>(&self, WideQuat { xyz, w }: WideQuat<F>) {
        let rows = F::transpose([xyz.x, xyz.y, xyz.z, w, F::zero(), F::zero(), F::zero(), F::zero()]);
        let _ = eight!(|lane| self.0[lane].turn.store(rows[lane]));
    }

    #[inline(always)]
    pub fn acceleration<F: Lanes>(&self) -> Motion<F> {
        Motion::from_rows(eight!(|lane| F::load(&self.0[lane].acceleration)))
    }

    #[inline(always)]
    pub fn masses<F: Lanes>(&self) -> Masses<F> {
        let [x, y, z, w, root_x, root_y, root_z, inverse_mass] =
            F::transpose(eight!(|lane| F::load(&self.0[lane].mass)));
        let axes = WideQuat { xyz: WideVec3::new(x, y, z), w };
        Masses { axes, root_inverse_inertia: WideVec3::new(root_x, root_y, root_z), inverse_mass }
    }

    /// The inverse mass, and the matrix that takes the solver's spin to world axes.
    #[inline(always)]
    pub fn mass<F: Lanes>(&self) -> (F, WideMat3<F>) {
        let Masses { axes, root_inverse_inertia, inverse_mass } = self.masses();
        (inverse_mass, axes.matrix().scale_columns(root_inverse_inertia))
    }
}

impl<F: Lanes> Motion<F> {
    #[inline(always)]
    pub fn from_rows(rows: [F; LANES]) -> Self {
        let [x, y, z, about_x, about_y, about_z, _, _] = F::transpose(rows);
        Self { linear: WideVec3::new(x, y, z), angular: WideVec3::new(about_x, about_y, about_z) }
    }

    #[inline(always)]
    fn rows(self) -> [F; LANES] {
        let Self { linear, angular } = self;
        F::transpose([linear.x, linear.y, linear.z, angular.x, angular.y, angular.z, F::zero(), F::zero()])
    }

    #[inline(always)]
    pub fn still() -> Self {
        Self { linear: WideVec3::splat(Vec3::ZERO), angular: WideVec3::splat(Vec3::ZERO) }
    }
}

/// Applies gravity and the other forces, and repeats the impulses of the last sub-step.
pub(super) fn accelerate(bodies: &[SolverBody], chosen: &[u32], seconds: f32, path: VectorPath) {
    struct Accelerate<'a>(&'a [SolverBody], &'a [u32], f32);

    impl Kernel for Accelerate<'_> {
        type Output = ();

        #[inline(always)]
        fn run<F: Lanes>(self) {
            let Self(bodies, chosen, seconds) = self;
            for &body in chosen {
                let body = &bodies[body as usize];
                let velocity: F = body.velocity.load();
                let constrained = velocity - body.free_velocity.load();
                let free = velocity + F::load(&body.acceleration) * F::splat(seconds);
                body.free_velocity.store(free);
                body.velocity.store(free + constrained);
            }
        }
    }

    path.run(Accelerate(bodies, chosen, seconds));
}

pub(super) fn advance(bodies: &[SolverBody], chosen: &[u32], seconds: f32, path: VectorPath) {
    struct Advance<'a>(&'a [SolverBody], &'a [u32], f32);

    impl Kernel for Advance<'_> {
        type Output = ();

        #[inline(always)]
        fn run<F: Lanes>(self) {
            let Self(bodies, chosen, seconds) = self;
            for eight in chosen.chunks(LANES) {
                for &body in eight {
                    let body = &bodies[body as usize];
                    body.travel.store(body.travel.load::<F>() + body.velocity.load::<F>() * F::splat(seconds));
                }
                spin::turn_freely::<F>(
                    &Side::new(bodies, &eight!(|lane| *eight.get(lane).unwrap_or(&eight[0]))),
                    seconds,
                );
            }
        }
    }

    path.run(Advance(bodies, chosen, seconds));
}
