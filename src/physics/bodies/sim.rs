//! A body that can move, as the simulation holds it.

use glam::{DVec3, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::leaves::Leaves;
use crate::collision::{Convex, Shape};
use crate::math::{Aabb, Frame, Pose};
use crate::physics::drive::Drive;
use crate::physics::inertia::Inertia;
use crate::physics::scene::{Collider, Role};
use crate::physics::solver::SolverBody;
use crate::physics::{BodyDef, WorldSettings, WorldTuning};

/// A fat AABB has this share of the body's radius to spare all round, up to a limit.
const FAT_SHARE: f32 = 0.15;
const MOST_FAT_M: f32 = 0.1;
/// It also reaches this many ticks ahead, but adds no more than this many radii for that.
const TICKS_AHEAD: f32 = 4.0;
const RADII_AHEAD: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Activity {
    Awake,
    /// The sleepers of one island form a ring, and wake together.
    Asleep {
        next: u32,
    },
    /// Held still by the work budget, with its velocity kept.
    Throttled {
        turn: u64,
    },
    Suspended,
}

/// The first fields are the ones that the narrow phase reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(crate) struct BodySim {
    /// No point of the body has travelled further than this in all. It tells a pair when its contacts are stale.
    pub odometer: f64,
    /// The odometer as it is expected to stand at the end of this tick.
    pub reach: f64,
    pub body: u32,
    /// Static for a body that is gliding.
    pub role: Role,
    /// The expected translation in this tick.
    pub motion: Vec3,
    /// How far turning is expected to move any point in this tick.
    pub spin_travel: f32,
    pub size: Size,
    pub grip: Grip,

    pub center: DVec3,
    pub rotation: Mat3,
    pub pose: Pose,
    #[serde(skip)]
    pub leaves: Option<Box<Leaves>>,
    /// Its box in the broad phase, which is good until `reach` passes `fat_until`.
    pub fat: Aabb,
    pub fat_until: f64,

    pub inertia: Inertia,
    pub linear_velocity: Vec3,
    pub angular_velocity: Vec3,
    /// What acts during this tick.
    pub acceleration: Vec3,
    pub torque: Vec3,
    /// How far from where its contacts would have it a turning barrier may leave it in this tick.
    pub doubt: f32,
    /// A barrier has held it, and it is swept until its odometer passes this. So deep in, its contacts may fail.
    pub suspect_until: f64,
    pub loads: Loads,
    pub drive: Option<Box<Drive>>,

    pub activity: Activity,
    /// As its definition says.
    pub skid_height: f32,
    pub allow_sleep: bool,
    pub is_touching: bool,
    /// Its last search for pairs came on many bodies.
    pub is_crowded: bool,
    pub still_seconds: f32,
    /// The speed of its fastest point in the last tick, and for how long that has grown in every tick.
    pub last_speed: f32,
    pub gathering_seconds: f32,
    /// Its mean work in a tick.
    pub work: f32,
    pub group: u32,

    /// Its pose as the last tick began, and the rotation vector since.
    pub previous_pose: Pose,
    pub turn: Vec3,
    /// The last step in which it was awake, and its velocity as that step began.
    pub last_step: u64,
    pub first_velocity: Vec3,
    /// Its box in the tree for queries is good until its odometer passes this.
    pub query_box_until: f64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Size {
    /// From the centre of mass to the farthest point.
    pub radius: f32,
    /// The same, but zero for a ball, whose surface no turn can move.
    pub spin_radius: f32,
    /// The farthest corner of its bounds, in its own axes and with no sign.
    corner: Vec3,
    /// It is round about its Z axis, so a turn about that moves no surface either.
    pub is_round: bool,
    /// That of its narrowest core. It is infinite unless the body is dynamic and has one.
    pub core_radius: f32,
    pub has_triangles: bool,
}

/// How a body's drive changes its contacts. They are made anew whenever this changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grip {
    pub skid_height: f32,
    /// It has no friction, and no rolling resistance.
    pub is_slick: bool,
}

/// What acts on a body from outside.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Loads {
    pub gravity_scale: f32,
    pub buoyancy: f32,
    pub linear_drag: f32,
    pub angular_drag: f32,
    /// Each is a force and a torque: until changed, until the step ends, and for one tick.
    pub constant: [Vec3; 2],
    pub for_step: [Vec3; 2],
    pub for_tick: [Vec3; 2],
    /// The velocity and spin that a carrier lends it for this tick.
    pub lent: Option<[Vec3; 2]>,
    /// Whether it was lent any in the last tick that it took.
    pub was_carried: bool,
    /// Wheels or water bear it, so it is not adrift.
    pub is_borne: bool,
}

impl Size {
    pub fn of(shape: &Shape, center: Vec3) -> Self {
        let bounds = shape.local_aabb();
        let corner = (bounds.min - center).abs().max((bounds.max - center).abs()).min(Vec3::splat(1.0e7));
        let (radius, spin_radius) = match shape.as_convex() {
            Some(Convex::Sphere { radius }) => (radius + center.length(), center.length()),
            _ => (corner.length(), corner.length()),
        };
        let is_round = matches!(shape.as_convex(), Some(Convex::Capsule { .. } | Convex::Cylinder { .. }))
            && center.truncate() == Vec2::ZERO;
        Self {
            radius,
            spin_radius,
            corner,
            is_round,
            core_radius: f32::INFINITY,
            has_triangles: shape.inner_radius() == 0.0,
        }
    }
}

impl BodySim {
    /// A body that nothing pushes, at rest and not yet in the broad phase.
    pub fn new(body: u32, role: Role, shape: &Shape, pose: Pose) -> Self {
        Self {
            odometer: 0.0,
            reach: 0.0,
            body,
            role,
            motion: Vec3::ZERO,
            spin_travel: 0.0,
            size: Size::of(shape, Vec3::ZERO),
            grip: Grip::default(),
            pose,
            rotation: Mat3::from_quat(pose.rotation),
            center: pose.position,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            inertia: Inertia::IMMOVABLE,
            acceleration: Vec3::ZERO,
            torque: Vec3::ZERO,
            doubt: 0.0,
            suspect_until: 0.0,
            loads: Loads::default(),
            drive: None,
            leaves: None,
            fat: Aabb::EMPTY,
            fat_until: f64::NEG_INFINITY,

            activity: Activity::Suspended,
            skid_height: 0.0,
            allow_sleep: true,
            is_touching: false,
            is_crowded: false,
            still_seconds: 0.0,
            last_speed: 0.0,
            gathering_seconds: 0.0,
            work: 0.0,
            group: 0,
            previous_pose: pose,
            turn: Vec3::ZERO,
            last_step: 0,
            first_velocity: Vec3::ZERO,
            query_box_until: f64::NEG_INFINITY,
        }
    }

    /// Takes everything from a definition but the state.
    pub fn configure(&mut self, def: &BodyDef) {
        self.role = def.kind.into();
        self.inertia = if self.role == Role::Dynamic { Inertia::of(def) } else { Inertia::IMMOVABLE };
        self.size = Size::of(&def.shape, self.inertia.center);
        if self.role == Role::Dynamic {
            let least = &mut self.size.core_radius;
            def.shape.visit_cores(&Frame::IDENTITY, &mut |core, _| *least = least.min(core.radius));
        }
        self.leaves = Leaves::of(&def.shape, self.inertia.center);
        (self.allow_sleep, self.skid_height, self.group) = (def.allow_sleep, def.skid_height, def.group);
        self.renew_grip();
        let BodyDef { gravity_scale, buoyancy, linear_drag, angular_drag, .. } = *def;
        let constant = [def.constant_force, def.constant_torque];
        self.loads = Loads { gravity_scale, buoyancy, linear_drag, angular_drag, constant, ..self.loads };
        self.set_pose(self.pose);
    }

    /// Brings its grip up to date, and says whether it changed.
    pub fn renew_grip(&mut self) -> bool {
        let drive = self.drive.as_deref();
        let grip = Grip {
            skid_height: drive.map_or(0.0, |drive| drive.skid_height(self.size.radius)).max(self.skid_height),
            is_slick: drive.is_some_and(Drive::rolls_freely),
        };
        std::mem::replace(&mut self.grip, grip) != grip
    }

    pub fn set_pose(&mut self, pose: Pose) {
        self.query_box_until = f64::NEG_INFINITY;
        self.turn_to(pose.rotation);
        (self.pose, self.center) = (pose, pose.position + (self.rotation * self.inertia.center).as_dvec3());
    }

    #[inline]
    pub fn set_center(&mut self, center: DVec3, rotation: Quat) {
        self.turn_to(rotation);
        (self.center, self.pose) =
            (center, Pose::new(center - (self.rotation * self.inertia.center).as_dvec3(), rotation));
    }

    #[inline]
    fn turn_to(&mut self, rotation: Quat) {
        self.rotation = Mat3::from_quat(rotation);
        self.leaves.iter_mut().for_each(|leaves| leaves.turn(&self.rotation));
    }

    /// Gives the body a new fat AABB if this tick could take it out of the old one, and says whether it did.
    pub(super) fn check_fat_box(&mut self, collider: &Collider, tuning: &WorldTuning) -> bool {
        let mut needed = self.aabb(collider).grown(self.spin_travel);
        if self.spin_travel > FAT_SHARE * self.size.radius {
            needed = needed.intersection(&Aabb::around(Vec3::ZERO, Vec3::splat(self.size.radius)).offset(self.center));
        }
        let needed = needed.swept(self.motion).grown(tuning.margin_for(self.size.radius));
        let ahead = (self.motion * (TICKS_AHEAD - 1.0)).clamp_length_max(RADII_AHEAD * self.size.radius);
        let wanted = needed.swept(ahead).grown((FAT_SHARE * self.size.radius).min(MOST_FAT_M));
        let room = self.fat.room_around(&needed);
        let fits = room >= 0.0 && self.fat.half_area() < 3.0 * wanted.half_area();
        (self.fat, self.fat_until) =
            if fits { (self.fat, self.odometer + f64::from(room)) } else { (wanted, self.odometer) };
        !fits
    }

    /// Makes the broad phase look for its pairs afresh.
    pub fn forget_fat_box(&mut self) {
        (self.fat, self.fat_until) = (Aabb::EMPTY, f64::NEG_INFINITY);
    }

    #[inline]
    pub fn aabb(&self, collider: &Collider) -> Aabb {
        match &self.leaves {
            Some(leaves) => leaves.bounds().offset(self.center),
            None => {
                collider.aabb_in(&Frame { rotation: self.rotation, translation: Vec3::ZERO }).offset(self.pose.position)
            }
        }
    }

    /// A bound on how far a turn, as a rotation vector, moves any point. A log's about its length is far under its radius.
    #[inline]
    pub fn swing(&self, turn: Vec3) -> f32 {
        let (own, corner) = (self.rotation.transpose_mul_vec3(turn).abs(), self.size.corner);
        (own.yzx() * corner.zxy() + own.zxy() * corner.yzx()).length()
    }

    /// The part of its spin that moves its surface.
    #[inline]
    pub fn surface_spin(&self) -> Vec3 {
        let spin = self.angular_velocity;
        if self.size.is_round { spin.reject_from_normalized(self.rotation.z_axis) } else { spin }
    }

    #[inline]
    pub fn is_driven(&self) -> bool {
        self.role == Role::Dynamic && self.drive.as_ref().is_some_and(|drive| drive.keeps_awake())
    }

    #[inline]
    pub fn has_velocity(&self) -> bool {
        self.linear_velocity != Vec3::ZERO || self.angular_velocity != Vec3::ZERO
    }

    #[inline]
    pub fn is_asleep(&self) -> bool {
        matches!(self.activity, Activity::Asleep { .. })
    }

    #[inline]
    pub fn is_throttled(&self) -> bool {
        matches!(self.activity, Activity::Throttled { .. })
    }

    #[inline]
    pub fn has_settled(&self, tuning: &WorldTuning) -> bool {
        // One that has gathered speed for half of that time is setting off. A shiver never lasts so long.
        self.still_seconds >= tuning.sleep_seconds && self.gathering_seconds < 0.5 * tuning.sleep_seconds
    }

    #[inline]
    pub fn is_ready_to_sleep(&self, settings: &WorldSettings) -> bool {
        let has_settled = self.has_settled(&settings.tuning);
        match self.role {
            Role::Dynamic => has_settled && settings.allow_sleep && self.allow_sleep && !self.is_driven(),
            Role::Character => has_settled,
            Role::Kinematic => !self.has_velocity(),
            Role::Static => false,
        }
    }

    #[inline]
    pub fn for_solver(&self) -> SolverBody {
        let inertia = &self.inertia;
        SolverBody::new(
            inertia.inverse_mass,
            self.pose.rotation * inertia.axes,
            inertia.root_inverse_inertia,
            self.linear_velocity,
            self.angular_velocity,
        )
        .accelerated(self.acceleration, self.torque)
    }

    /// How a body that the solver cannot move looks to one that it can. Only what is awake and kinematic moves.
    pub fn as_obstacle(&self) -> Option<SolverBody> {
        let moves = !self.role.yields() && self.activity == Activity::Awake;
        moves.then(|| SolverBody::unyielding(self.linear_velocity, self.angular_velocity))
    }

    /// The velocity of the point of it that is at `point`. Only what is awake moves.
    pub fn velocity_at(&self, point: DVec3) -> Vec3 {
        let velocity = self.linear_velocity + self.angular_velocity.cross((point - self.center).as_vec3());
        if self.activity == Activity::Awake { velocity } else { Vec3::ZERO }
    }

    /// Adds a force at a world point, for the coming tick.
    pub fn press(&mut self, force: Vec3, point: DVec3) {
        self.loads.for_tick[0] += force;
        self.loads.for_tick[1] += (point - self.center).as_vec3().cross(force);
    }
}
