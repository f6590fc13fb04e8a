//! The forms of free bodies. Each is about `size` long, and none is thinner than the least size but a hull.

use glam::{DVec3, dvec3};

use super::{Dice, MIN_SIZE_M};
use crate::scene::{Form, Pose};

/// Of a form's length to its thickness.
const MAX_ASPECT: f64 = 30.0;

/// The half extents of a cube, a brick, a plank or a bar.
pub fn half_extents(dice: &mut Dice, size: f64) -> DVec3 {
    let mut side = || size / dice.maybe(0.7, |dice| dice.log(1.0, MAX_ASPECT)).max(1.0);
    0.5 * dvec3(size, side(), side()).max(DVec3::splat(MIN_SIZE_M))
}

pub fn any(dice: &mut Dice, size: f64) -> Form {
    let (choice, dice) = (dice.below(9), &mut dice.fork());
    match choice {
        0..5 => symmetric(dice, size),
        5 => hull(dice, size),
        6 | 7 => compound(dice, size, symmetric),
        _ => box_mesh(dice, size),
    }
}

/// One with flat faces only, which cannot roll for ever.
pub fn polyhedron(dice: &mut Dice, size: f64) -> Form {
    let (choice, dice) = (dice.below(5), &mut dice.fork());
    match choice {
        0 => cuboid(dice, size),
        1 | 2 => hull(dice, size),
        3 => compound(dice, size, cuboid),
        _ => box_mesh(dice, size),
    }
}

/// One whose centre of mass is its origin, and whose principal axes are its own.
pub fn symmetric(dice: &mut Dice, size: f64) -> Form {
    let (choice, half) = (dice.below(6), half_extents(dice, size));
    match choice {
        0 => Form::Sphere { radius: half.x },
        1 | 2 => Form::Box { half },
        3 => Form::Capsule { radius: half.y, half_height: (half.x - half.y).max(0.1 * half.y) },
        4 => Form::Cylinder { radius: half.y, half_height: half.x },
        _ => Form::Cylinder { radius: half.x, half_height: half.y },
    }
}

fn cuboid(dice: &mut Dice, size: f64) -> Form {
    Form::Box { half: half_extents(dice, size) }
}

pub fn box_hull(half: DVec3) -> Form {
    let corner = |index: u32| DVec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }));
    Form::Hull((0..8).map(|index| half * corner(index)).collect())
}

fn box_mesh(dice: &mut Dice, size: f64) -> Form {
    Form::BoxMesh { half: half_extents(dice, size), cells: 1 + dice.below(2), hollow: false }
}

/// A wedge or a tetrahedron, which gives it a volume, and some more points.
fn hull(dice: &mut Dice, size: f64) -> Form {
    let half = half_extents(dice, size);
    let mut corners =
        vec![dvec3(-1.0, -1.0, -1.0), dvec3(1.0, 1.0, -1.0), dvec3(1.0, -1.0, 1.0), dvec3(-1.0, 1.0, 1.0)];
    if dice.chance(0.3) {
        corners.splice(2..3, [dvec3(1.0, -1.0, -1.0), dvec3(-1.0, 1.0, -1.0), dvec3(-1.0, -1.0, 1.0)]);
    }
    corners.extend(dice.some(8).iter_mut().map(|dice| dice.within(DVec3::ONE)));
    Form::Hull(corners.into_iter().map(|corner| corner * half).collect())
}

fn compound(dice: &mut Dice, size: f64, part: fn(&mut Dice, f64) -> Form) -> Form {
    let child = |dice: &mut Dice| {
        let pose = Pose { position: dice.within(DVec3::splat(0.25 * size)), rotation: dice.rotation() };
        let size = size * dice.log(0.6, 0.2);
        (part(dice, size), pose)
    };
    Form::Compound(dice.one_and_some(5).iter_mut().map(child).collect())
}
