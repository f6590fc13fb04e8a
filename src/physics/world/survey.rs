//! What navigation needs to know of a world.
#![cfg(feature = "navigation")]

use std::ops::ControlFlow;

use glam::Vec3;

use super::ledger::Record;
use super::{QueryFilter, World};
use crate::Result;
use crate::collision::{Ray, Shape};
use crate::math::{Aabb, Pose};
use crate::physics::scene::{Collider, Role};
use crate::physics::{BodyId, BodyKind, BodyPart};

/// So that a heap beside a character costs no more than a few things would.
const MOST_LOOKED_AT: u32 = 128;

impl World {
    /// The solid shapes of the static bodies whose boxes meet a region, in the order of their handles.
    pub(crate) fn fixed_shapes(&self, region: &Aabb, mask: u32) -> Result<Vec<(Shape, Pose)>> {
        let (scene, mut bodies, mut shapes) = (self.current_scene()?, Vec::new(), Vec::new());
        scene.fixed.for_each_overlapping(region, |body| bodies.push(body));
        bodies.sort_unstable();
        for collider in bodies.into_iter().map(|body| &scene[body]).filter(|collider| is_solid(collider, mask)) {
            if collider.parts().iter().any(|part| part.sensor) {
                let solid = collider.shape.children().iter().zip(collider.parts()).filter(|(_, part)| !part.sensor);
                shapes.extend(solid.map(|(child, _)| (child.shape.clone(), collider.pose.compose(&child.pose))));
            } else {
                shapes.push((collider.shape.clone(), collider.pose));
            }
        }
        Ok(shapes)
    }

    /// Whether a ray meets no static body.
    pub(crate) fn is_in_sight(&self, ray: &Ray, filter: &QueryFilter) -> bool {
        let is_static = |part: BodyPart| {
            let ledger = self.ledger.lock();
            matches!(ledger.records.get(part.body.to_bits()), Ok(Record::Body(record)) if record.def.kind == BodyKind::Static)
        };
        !matches!(self.query(filter).accepting(&is_static).cast_ray_any(ray), Ok(Some(_)))
    }

    /// Visits up to `most` of what is not static and meets `own`, with its box, its velocity, and whether it is a character.
    pub(crate) fn visit_movers(
        &self,
        own: BodyId,
        region: &Aabb,
        most: usize,
        mut visit: impl FnMut(BodyId, Aabb, Vec3, bool),
    ) -> Result<()> {
        let (scene, mut near) = (self.current_scene()?, Vec::new());
        let Some(own) = scene.named(own) else { return Ok(()) };
        let mut left = MOST_LOOKED_AT;
        _ = scene.moving.overlapping(region, |body| {
            let other = &scene[body];
            if other.id != own.id && own.meets(other) && !other.sensor {
                near.push((other.pose.position.distance_squared(own.pose.position), body));
            }
            left -= 1;
            if left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if near.len() > most {
            near.select_nth_unstable_by(most, |a, b| a.0.total_cmp(&b.0));
        }
        let ledger = self.ledger.lock();
        for other in near.iter().take(most).map(|&(_, body)| &scene[body]) {
            let velocity = match ledger.records.get(other.id.to_bits()) {
                Ok(Record::Body(record)) => record.def.linear_velocity,
                Ok(Record::Character(record)) => record.state.velocity,
                Err(_) => continue,
            };
            visit(other.id, other.aabb(), velocity, other.role == Role::Character);
        }
        Ok(())
    }
}

fn is_solid(collider: &Collider, mask: u32) -> bool {
    collider.filter.category & mask != 0 && !collider.sensor && !collider.suspended
}
