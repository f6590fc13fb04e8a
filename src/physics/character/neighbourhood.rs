//! What lies near a character. Static things are gathered once, for a region that lasts many ticks.

use glam::{DVec3, Quat, Vec3};

use super::def::Figure;
use super::solid::{Capsule, Form, Role, Solid};
use super::{Obstacle, Surroundings};
use crate::collision::{Convex, Piece};
use crate::math::{Aabb, Pose, rotation_from_vector};

/// Origins lie on a grid, so that rounding depends on where a character is, and not on when it last gathered.
const ORIGIN_GRID_M: f64 = 32.0;

/// Everything here is measured from `origin`, and listed in order of body and piece.
#[derive(Clone, Debug, Default)]
pub(super) struct Neighbourhood {
    pub origin: DVec3,
    /// What `fixed`, `hollow` and `gliding` were gathered for.
    region: Option<Aabb>,
    fixed: Vec<Solid>,
    /// Static bodies that may hold a character without touching it.
    hollow: Vec<u32>,
    gliding: Vec<u32>,
    bodies: Vec<u32>,
    /// The solids within reach in this tick. Moving ones are where they will be at its end.
    pub near: Vec<Solid>,
}

/// For whom, and for how long a tick, solids are gathered.
pub(super) struct Seeker<'a> {
    pub figure: &'a Figure,
    pub mass: f32,
    pub dt: f32,
}

impl Neighbourhood {
    pub fn forget(&mut self) {
        self.region = None;
    }

    pub fn watched_region(&self) -> Aabb {
        self.region.map_or(Aabb::EMPTY, |region| region.offset(self.origin))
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

    /// Lists the static solids that meet `reach`. If it has to ask the world, it does so for all of `region`.
    pub fn find_fixed(&mut self, reach: &Aabb, region: &Aabb, seeker: &Seeker, around: &impl Surroundings) {
        if !self.region.is_some_and(|region| region.contains(reach)) {
            self.gather(region, seeker, around);
        }
        self.near.clear();
        self.near.extend(self.fixed.iter().filter(|solid| solid.bounds.overlaps(reach)));
    }

    /// Adds the bodies and characters that move, or may.
    pub fn find_moving(&mut self, reach: &Aabb, seeker: &Seeker, around: &impl Surroundings) {
        self.bodies.clone_from(&self.gliding);
        around.visit_moving(&reach.offset(self.origin), |body| self.bodies.push(body));
        if self.bodies.is_empty() {
            return;
        }
        for &body in &self.bodies {
            if let Some(obstacle) = around.obstacle(body) {
                Source::new(body, obstacle, self.origin, seeker).add_solids(reach, seeker.figure, &mut self.near);
            }
        }
        self.near.sort_unstable_by_key(order);
    }

    fn gather(&mut self, region: &Aabb, seeker: &Seeker, around: &impl Surroundings) {
        self.region = Some(*region);
        self.fixed.clear();
        self.hollow.clear();
        self.gliding.clear();
        // Terrain is solid all the way down, beyond its box.
        let (mut query, middle) = (region.offset(self.origin), self.world(region.center()));
        query.max.z = query.max.z.max(around.ground_height(middle.x, middle.y) as f32 + 1.0);
        around.visit_fixed(&query, |body| {
            let Some(obstacle) = around.obstacle(body) else { return };
            if obstacle.shape.as_convex().is_none() && obstacle.shape.as_height_field().is_none() {
                self.hollow.push(body);
            }
            if obstacle.is_moving() {
                self.gliding.push(body);
            } else {
                Source::new(body, obstacle, self.origin, seeker).add_solids(region, seeker.figure, &mut self.fixed);
            }
        });
        self.fixed.sort_unstable_by_key(order);
        self.hollow.sort_unstable();
    }

    /// The static sensors, or else the static solid bodies, that hold `point` inside a closed surface.
    pub fn enclosing(&self, point: Vec3, sensors: bool, around: &impl Surroundings) -> impl Iterator<Item = u32> {
        let point = self.world(point);
        self.hollow.iter().copied().filter(move |&body| {
            around.obstacle(body).is_some_and(|obstacle| {
                let counts =
                    if sensors { obstacle.is_sensor } else { !obstacle.has_sensors() && !obstacle.is_moving() };
                counts && obstacle.shape.contains_point(&obstacle.pose, point)
            })
        })
    }
}

fn order(solid: &Solid) -> (u32, u32) {
    (solid.body, solid.piece)
}

/// A body that is being taken apart into solids.
struct Source<'a> {
    body: u32,
    obstacle: Obstacle<'a>,
    /// At the end of the tick.
    pose: Pose,
    origin: DVec3,
    role: Role,
}

impl<'a> Source<'a> {
    fn new(body: u32, obstacle: Obstacle<'a>, origin: DVec3, seeker: &Seeker) -> Self {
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
        Self { body, obstacle, pose, origin, role }
    }

    fn add_solids(&self, region: &Aabb, figure: &Figure, solids: &mut Vec<Solid>) {
        let shape = self.obstacle.shape;
        if self.role == Role::Character {
            let (center, size) = ((self.pose.position - self.origin).as_vec3(), shape.local_aabb().max);
            let capsule = Capsule { center, half_segment: (size.z - size.x).max(0.0), radius: size.x };
            return solids.push(self.solid(Form::Character(capsule), capsule.bounds(), 0, 0));
        }
        // Only the steep triangles of level terrain are needed, as walls.
        let is_ground =
            shape.as_height_field().is_some() && self.role == Role::Fixed && self.pose.rotation == Quat::IDENTITY;
        if is_ground {
            let mut bounds = shape.local_aabb().offset(self.pose.position - self.origin);
            bounds.min.z = f32::MIN;
            solids.push(self.solid(Form::Ground, bounds, 0, u32::MAX));
        }
        shape.visit_pieces(&self.pose, self.origin, region, |piece| {
            let form = self.form(&piece);
            if let Form::Triangle([a, b, c]) = form {
                let area = (b - a).cross(c - a);
                let is_walkable = area.z * area.z >= figure.walkable * figure.walkable * area.length_squared();
                if area == Vec3::ZERO || (is_ground && is_walkable) {
                    return;
                }
            }
            solids.push(self.solid(form, piece.aabb(), piece.child, piece.id));
        });
    }

    fn form(&self, piece: &Piece) -> Form {
        match piece.convex {
            Convex::Cuboid { half_extents } => Form::Cuboid { frame: piece.frame, half_extents },
            Convex::Triangle(triangle) => Form::Triangle(triangle.vertices.map(|vertex| piece.frame.point(vertex))),
            _ => Form::Piece(self.pose),
        }
    }

    fn solid(&self, form: Form, bounds: Aabb, child: u32, piece: u32) -> Solid {
        let role = if self.obstacle.is_sensor_at(child) { Role::Sensor } else { self.role };
        Solid { bounds, role, form, body: self.body, child, piece, velocity: self.obstacle.linear_velocity }
    }
}
