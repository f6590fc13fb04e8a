//! What lies near a character. Static things are gathered once, for a region that lasts many ticks.

use std::ops::ControlFlow;

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::def::Figure;
use super::ground::Ground;
use super::rescue::ExitSearch;
use super::solid::{Capsule, Form, Role, Solid};
use super::{Obstacle, Surroundings};
use crate::collision::{Convex, Piece, Triangle, closest_points, count_steps};
use crate::math::{Aabb, Frame, Pose, rotation_from_vector};
use crate::physics::price;

/// Origins lie on a grid, so that rounding depends on where a character is, and not on when it last gathered.
const ORIGIN_GRID_M: f64 = 32.0;

/// Static solids are asked of the world this far around and for this long ahead, and sifted for less of both.
const GATHER_M: f32 = 0.4;
const GATHER_S: f32 = 1.0;
const SIFT_M: f32 = 0.05;
const SIFT_S: f32 = 0.2;
/// Gathering this many costs too little to avoid.
const FEW_BODIES: f32 = 64.0;
/// No faster character looks further ahead.
const MAX_FORESEEN_M_PER_S: f32 = 8.0;
/// How far the ground's box reaches above it.
const GROUND_SLACK_M: f32 = 0.1;

/// Everything here is measured from `origin`, and listed in order of body and piece.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Neighbourhood {
    pub origin: DVec3,
    /// The static solids within `sifted`, then the moving ones within reach, as they will be at the end of the tick.
    pub near: Vec<Solid>,
    fixed_near: usize,
    sifted: Option<Aabb>,
    /// What the lists below were gathered for.
    gathered: Option<Aabb>,
    fixed: Vec<Solid>,
    /// The boxes of `fixed`, side by side.
    boxes: Vec<Aabb>,
    /// Static bodies that may hold a character without touching it: solid ones, then sensors.
    hollow: [Vec<u32>; 2],
    gliding: Vec<u32>,
    /// The shells that the character is inside, whose surfaces do not hold it back.
    shells: Vec<u32>,
    /// One that an earlier tick could not finish.
    pub exit_search: Option<ExitSearch>,
}

/// For whom, and for how long a tick, solids are gathered.
pub(super) struct Seeker<'a> {
    pub figure: &'a Figure,
    pub position: DVec3,
    pub mass: f32,
    pub dt: f32,
}

impl Neighbourhood {
    pub fn forget(&mut self) {
        (self.sifted, self.gathered) = (None, None);
    }

    pub fn watched_region(&self) -> Aabb {
        self.gathered.map_or(Aabb::EMPTY, |region| region.offset(self.origin))
    }

    pub fn world(&self, local: Vec3) -> DVec3 {
        self.origin + local.as_dvec3()
    }

    /// Moves the origin near to `position` if it is not, and returns the position as measured from there.
    pub fn center_on(&mut self, position: DVec3) -> Vec3 {
        let cell = (position / ORIGIN_GRID_M).as_ivec3();
        let origin = cell.as_dvec3() * ORIGIN_GRID_M;
        if origin != self.origin {
            self.origin = origin;
            self.forget();
        }
        (position - origin).as_vec3()
    }

    /// Notes the shells around a character. It cannot walk into one, so this is only needed when something changes.
    pub fn enter_shells(&mut self, position: DVec3, around: &impl Surroundings) {
        let (spot, known) = (Aabb::around(Vec3::ZERO, Vec3::splat(SIFT_M)).offset(position), self.shells.len());
        let mut enter = |body| {
            around.charge(price::GAP);
            if !self.shells.contains(&body) && is_shell_around(body, position, around) {
                self.shells.push(body);
            }
        };
        around.visit_fixed(&spot, &mut enter);
        around.visit_moving(&spot, enter);
        if around.has_refused() {
            self.shells.truncate(known);
        }
        if self.shells.len() != known {
            self.forget();
        }
    }

    /// Makes the shells that a character has left solid again.
    pub fn leave_shells(&mut self, position: DVec3, around: &impl Surroundings) {
        let known = self.shells.len();
        self.shells.retain(|&body| is_shell_around(body, position, around));
        if self.shells.len() != known {
            self.forget();
        }
    }

    /// Lists at least the solids that meet `reach`. The seeker's `velocity` says where it will look next.
    ///
    /// The list is of no use if the surroundings have refused the work.
    pub fn look(&mut self, reach: &Aabb, velocity: Vec3, seeker: &Seeker, around: &impl Surroundings) {
        if !self.sifted.is_some_and(|region| region.contains(reach)) {
            self.sift(reach, velocity.clamp_length_max(MAX_FORESEEN_M_PER_S), seeker, around);
        }
        self.near.truncate(self.fixed_near);
        let mut add = |body| {
            if let Some(obstacle) = around.obstacle(body).filter(|_| around.affords(price::OBSTACLE)) {
                Source::new(body, obstacle, self.origin, &self.shells, seeker).add_solids(
                    reach,
                    seeker.figure,
                    around,
                    &mut self.near,
                );
            }
        };
        self.gliding.iter().copied().for_each(&mut add);
        around.visit_moving(&reach.offset(self.origin), add);
        self.near[self.fixed_near..].sort_unstable_by_key(order);
        // Each one's box will be compared a few times.
        around.affords(self.near.len() as u32 / price::SIFTED_PER_UNIT);
    }

    /// The near solids that move, or may.
    pub fn moving(&self) -> &[Solid] {
        &self.near[self.fixed_near..]
    }

    fn sift(&mut self, reach: &Aabb, velocity: Vec3, seeker: &Seeker, around: &impl Surroundings) {
        let region = reach.grown(SIFT_M).swept(velocity * SIFT_S);
        if !self.gathered.is_some_and(|gathered| gathered.contains(&region)) {
            let wide = reach.grown(GATHER_M).swept(velocity * GATHER_S);
            let count = |region: &Aabb| {
                let mut count = 0;
                around.visit_fixed(&region.offset(self.origin), |_| count += 1);
                count as f32
            };
            // It is not to pay for a dense build that it only passes.
            let in_wide = count(&wide);
            let is_passing = in_wide > FEW_BODIES && in_wide * SIFT_S > count(&region) * GATHER_S;
            self.gather(if is_passing { &region } else { &wide }, seeker, around);
        }
        if !around.affords(self.boxes.len() as u32 / price::BOXES_PER_UNIT) {
            return self.sifted = None;
        }
        let candidates = self.boxes.iter().zip(&self.fixed);
        self.near.clear();
        self.near.extend(candidates.filter(|(bounds, _)| bounds.overlaps(&region)).map(|(_, solid)| solid.clone()));
        (self.sifted, self.fixed_near) = (Some(region), self.near.len());
    }

    fn gather(&mut self, region: &Aabb, seeker: &Seeker, around: &impl Surroundings) {
        self.gathered = Some(*region);
        self.fixed.clear();
        self.hollow.iter_mut().for_each(Vec::clear);
        self.gliding.clear();
        // Terrain is solid all the way down, beyond its box.
        let (mut query, middle) = (region.offset(self.origin), self.world(region.center()));
        query.max.z = query.max.z.max(around.ground_height(middle.x, middle.y) as f32 + 1.0);
        around.visit_fixed(&query, |body| {
            let Some(obstacle) = around.obstacle(body).filter(|_| around.affords(price::OBSTACLE)) else { return };
            let is_composite = obstacle.shape.as_convex().is_none() && obstacle.shape.as_height_field().is_none();
            let may_trap = !(obstacle.is_moving() || obstacle.has_sensor_parts() || self.shells.contains(&body));
            if is_composite && (obstacle.is_sensor || may_trap) {
                self.hollow[usize::from(obstacle.is_sensor)].push(body);
            }
            if obstacle.is_moving() {
                self.gliding.push(body);
            } else {
                Source::new(body, obstacle, self.origin, &self.shells, seeker).add_solids(
                    region,
                    seeker.figure,
                    around,
                    &mut self.fixed,
                );
            }
        });
        if around.has_refused() {
            self.fixed.clear();
            self.forget();
        }
        self.fixed.sort_unstable_by_key(order);
        self.hollow.iter_mut().for_each(|bodies| bodies.sort_unstable());
        self.boxes.clear();
        self.boxes.extend(self.fixed.iter().map(|solid| solid.bounds));
    }

    /// The static sensors, or else the static solid bodies, that hold `point` inside a closed surface.
    pub fn enclosing(&self, point: Vec3, sensors: bool, around: &impl Surroundings) -> impl Iterator<Item = u32> {
        let holds = move |obstacle: Obstacle| encloses(&obstacle, self.world(point), around);
        self.hollow[usize::from(sensors)].iter().copied().filter(move |&body| around.obstacle(body).is_some_and(holds))
    }
}

/// A dynamic body is never hollow, since the solver would part it from the character.
fn is_shell_around(body: u32, position: DVec3, around: &impl Surroundings) -> bool {
    around.obstacle(body).is_some_and(|obstacle| {
        let is_hollow = obstacle.is_shell && !obstacle.is_sensor && obstacle.mass.is_infinite();
        is_hollow && obstacle.shape.as_height_field().is_none() && encloses(&obstacle, position, around)
    })
}

fn encloses(obstacle: &Obstacle<'_>, point: DVec3, around: &impl Surroundings) -> bool {
    let (is_inside, steps) = count_steps(|| obstacle.shape.contains_point(&obstacle.pose, point));
    around.charge(price::GAP + price::STEP * steps);
    is_inside
}

fn order(solid: &Solid) -> (u32, u32) {
    (solid.body, solid.piece)
}

/// The piece may have moved on by a tick since the point was found inside it.
fn holds(piece: &Piece, point: Vec3) -> bool {
    let probe = Piece::new(Convex::Sphere { radius: SIFT_M }, Frame { translation: point, ..Frame::IDENTITY });
    closest_points(piece, &probe).distance <= 0.0
}

/// A body that is being taken apart into solids.
struct Source<'a> {
    body: u32,
    obstacle: Obstacle<'a>,
    /// At the end of the tick.
    pose: Pose,
    origin: DVec3,
    role: Role,
    /// The centre of the character, if this is a shell around it.
    inmate: Option<Vec3>,
}

impl<'a> Source<'a> {
    fn new(body: u32, obstacle: Obstacle<'a>, origin: DVec3, shells: &[u32], seeker: &Seeker) -> Self {
        let mut pose = obstacle.pose;
        let role = if obstacle.is_character {
            Role::Character
        } else if obstacle.is_moving() || obstacle.mass.is_finite() {
            pose.position += (obstacle.linear_velocity * seeker.dt).as_dvec3();
            pose.rotation = rotation_from_vector(obstacle.angular_velocity * seeker.dt) * pose.rotation;
            Role::Moving { share: 1.0 / (1.0 + seeker.mass / obstacle.mass) }
        } else {
            Role::Fixed
        };
        let inmate = shells.contains(&body).then(|| (seeker.position - origin).as_vec3());
        Self { body, obstacle, pose, origin, role, inmate }
    }

    fn add_solids(&self, region: &Aabb, figure: &Figure, around: &impl Surroundings, solids: &mut Vec<Solid>) {
        let shape = self.obstacle.shape;
        if self.role == Role::Character {
            let (center, size) = ((self.pose.position - self.origin).as_vec3(), shape.local_aabb().max);
            let capsule = Capsule { center, half_segment: (size.z - size.x).max(0.0), radius: size.x };
            return solids.push(self.solid(Form::Character(capsule), capsule.bounds(), 0, 0));
        }
        // Of level terrain, only the triangles that are too steep to walk on are needed, as walls.
        let field =
            shape.as_height_field().filter(|_| self.role == Role::Fixed && self.pose.rotation == Quat::IDENTITY);
        if let Some(field) = field {
            let ground = Ground::new(field, (self.pose.position - self.origin).as_vec3());
            let relief = ground.relief(field, region, figure.max_climbing_grade);
            let bounds = Aabb::new(Vec3::MIN, Vec3::MAX.with_z(relief.highest + GROUND_SLACK_M));
            solids.push(self.solid(Form::Ground(ground), bounds, 0, u32::MAX));
            if !relief.has_cliffs {
                return;
            }
        }
        let mut add = |piece: Piece<'_>| {
            let form = self.form(&piece);
            if let Form::Triangle(Triangle { vertices: [a, b, c], .. }) = form {
                let area = (b - a).cross(c - a);
                let least = figure.climbable_terrain;
                let is_ground = field.is_some() && area.z * area.z >= least * least * area.length_squared();
                if area == Vec3::ZERO || is_ground || self.inmate.is_some_and(|center| area.dot(center - a) <= 0.0) {
                    return;
                }
            } else if self.inmate.is_some_and(|center| holds(&piece, center)) {
                return;
            }
            solids.push(self.solid(form, piece.aabb(), piece.child, piece.id));
        };
        let (_, steps) = count_steps(|| {
            shape.try_visit_pieces(&self.pose, self.origin, region, &mut |piece| {
                add(piece);
                if around.affords(price::SOLID) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        around.affords(price::STEP * steps);
    }

    fn form(&self, piece: &Piece) -> Form {
        match piece.convex {
            Convex::Cuboid { half_extents } => Form::Cuboid { frame: piece.frame, half_extents },
            Convex::Triangle(triangle) => Form::Triangle(triangle.transformed(&piece.frame)),
            _ => Form::Piece(self.pose),
        }
    }

    fn solid(&self, form: Form, bounds: Aabb, child: u32, piece: u32) -> Solid {
        let role = if self.obstacle.is_sensor_at(child) { Role::Sensor } else { self.role };
        Solid { bounds, role, form, body: self.body, child, piece, velocity: self.obstacle.linear_velocity }
    }
}
