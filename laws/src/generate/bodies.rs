//! Free bodies and characters, their motions, and their places.

use glam::{DVec3, dvec3};

use super::{Dice, MAX_MASS_RATIO, MIN_SIZE_M, forms};
use crate::scene::{Body, Form, GRAVITY_M_S2, Kind, MAX_SPEED_M_S, MAX_SPIN_RAD_S, Scene};

/// Of the lightest body of a scene, over the cube of the scene's size.
const LEAST_DENSITY_KG_M3: f64 = 10.0;
/// Speeds start this far below the caps.
const CAP_SHARE: f64 = 0.98;
pub const CHARACTER_SIZE_M: f64 = 1.8;

pub fn mass(dice: &mut Dice, size: f64) -> f64 {
    LEAST_DENSITY_KG_M3 * size * size * size * dice.log(1.0, MAX_MASS_RATIO)
}

/// At rest at the origin, turned any way, and up to `size` long.
pub fn of_form(dice: &mut Dice, size: f64, form: fn(&mut Dice, f64) -> Form) -> Body {
    let length = (size * dice.log(1.0, 0.25)).max(MIN_SIZE_M);
    let mut body = Body::dynamic(form(&mut dice.fork(), length), mass(dice, size));
    body.pose.rotation = dice.rotation();
    body
}

pub fn any(dice: &mut Dice, size: f64) -> Body {
    of_form(dice, size, forms::any)
}

/// A person who stands, walks or runs, with feet at the origin.
pub fn character(dice: &mut Dice) -> Body {
    let walk = dice.maybe(0.7, |dice| dice.heading() * dice.between(1.0, 6.0));
    let form = Form::Capsule { radius: 0.3, half_height: 0.5 * CHARACTER_SIZE_M - 0.3 };
    Body { kind: Kind::Character(walk), ..Body::dynamic(form, 75.0) }.set_on(0.0)
}

/// What a fall through half of `size` gives.
pub fn natural_speed(size: f64) -> f64 {
    (GRAVITY_M_S2 * size).sqrt()
}

/// From slow up to the cap.
pub fn any_speed(dice: &mut Dice, size: f64) -> f64 {
    dice.log(0.5 * natural_speed(size), CAP_SHARE * MAX_SPEED_M_S)
}

/// Up to the cap, but slow enough that the rim of the body keeps under half of the cap on speed.
pub fn any_spin(dice: &mut Dice, radius: f64) -> DVec3 {
    let most = (CAP_SHARE * MAX_SPIN_RAD_S).min(0.5 * MAX_SPEED_M_S / radius);
    dice.direction() * dice.log(1.0, most)
}

/// Gives a body speeds such as gravity gives to things of this size.
pub fn toss(dice: &mut Dice, mut body: Body, size: f64) -> Body {
    body.velocity = dice.maybe(0.6, |dice| dice.direction() * natural_speed(size) * dice.log(0.2, 2.0));
    body.spin = dice.maybe(0.6, |dice| dice.direction() * natural_speed(size) / size * dice.log(0.2, 4.0));
    body
}

/// Moves a body along a unit direction until its bounding sphere is clear of those of the scene's free bodies.
pub fn clear_of(scene: &Scene, mut body: Body, direction: DVec3) -> Body {
    let radius = body.form.radius();
    let is_near = |body: &Body, other: &Body| {
        other.pose.position.distance(body.pose.position) < 1.01 * (radius + other.form.radius())
    };
    while scene.free_bodies().any(|(_, other)| is_near(&body, other)) {
        body.pose.position += direction * 0.1 * radius;
    }
    body
}

/// Adds up to `most` bodies above z = 0 and above each other.
pub fn add_heap(dice: &mut Dice, scene: &mut Scene, size: f64, most: usize) {
    for dice in &mut dice.one_and_some(most) {
        let mut body = any(dice, size).set_on(dice.between(0.0, size));
        body.pose.position += dice.within(dvec3(0.5 * size, 0.5 * size, 0.0));
        let body = toss(dice, body, size);
        scene.add(clear_of(scene, body, DVec3::Z));
    }
}
