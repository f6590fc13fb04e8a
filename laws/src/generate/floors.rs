//! One flat surface, made in every way, and closed rooms.

use glam::{DVec3, dvec3};

use super::{Dice, MIN_SIZE_M};
use crate::scene::{Body, Form, Pose};

#[derive(Clone, Copy, PartialEq)]
pub enum Make {
    Slab,
    Sheet,
    SolidMesh,
    Compound,
    Tiles,
    HeightField,
    Plane,
}

impl Make {
    pub const ALL: [Self; 7] =
        [Self::Slab, Self::Sheet, Self::SolidMesh, Self::Compound, Self::Tiles, Self::HeightField, Self::Plane];
    /// Those that are one body, and can move.
    pub const MOVABLE: [Self; 4] = [Self::Slab, Self::Sheet, Self::SolidMesh, Self::Compound];
}

/// A square whose top is at z = 0.
#[derive(Clone, Copy)]
pub struct Floor {
    pub make: Make,
    pub half: f64,
    pub thickness: f64,
    /// From 0 for the fewest pieces to 1 for the most.
    pub fineness: f64,
}

impl Floor {
    /// For bodies of about `size`.
    pub fn new(dice: &mut Dice, makes: &[Make], size: f64, half: f64) -> Self {
        Self { make: dice.pick(makes), half, thickness: dice.log(size, MIN_SIZE_M), fineness: dice.unit() }
    }

    pub fn bodies(&self) -> Vec<Body> {
        let Self { half, thickness, .. } = *self;
        let cells = |most: f64| libm::pow(most, self.fineness).round() as u32;
        let (slab, sunk) = (dvec3(half, half, 0.5 * thickness), Pose::at(DVec3::Z * -0.5 * thickness));
        let (form, pose) = match self.make {
            Make::Slab => (Form::Box { half: slab }, sunk),
            Make::Sheet => (Form::Sheet { half, cells: cells(40.0) }, Pose::default()),
            Make::SolidMesh => (Form::BoxMesh { half: slab, cells: cells(12.0), hollow: false }, sunk),
            Make::Compound => (Form::Compound(tiles(slab, 1 + cells(7.0)).collect()), sunk),
            Make::Tiles => {
                return tiles(slab, 1 + cells(7.0)).map(|(form, pose)| Body::fixed(form, sunk * pose)).collect();
            }
            Make::HeightField => (Form::HeightField { half, cells: cells(64.0), depth: 0.0 }, Pose::default()),
            Make::Plane => (Form::Plane, Pose::default()),
        };
        vec![Body::fixed(form, pose)]
    }
}

fn tiles(slab: DVec3, count: u32) -> impl Iterator<Item = (Form, Pose)> {
    let half = (slab / f64::from(count)).with_z(slab.z);
    let offset = move |index: u32| f64::from(2 * index + 1) * half.x - slab.x;
    (0..count * count).map(move |i| (Form::Box { half }, Pose::at(dvec3(offset(i % count), offset(i / count), 0.0))))
}

/// Rough ground under z = 0.
pub fn rough_ground(dice: &mut Dice, half: f64) -> Body {
    let cells = 2 + dice.below(30);
    let depth = dice.between(0.1, 1.5) * half / f64::from(cells);
    Body::fixed(Form::HeightField { half, cells, depth }, Pose::default())
}

/// A cube about the origin that is `2 * half` wide inside, and the thickness of its walls.
pub fn room(dice: &mut Dice, half: f64) -> (Body, f64) {
    let (thickness, cells) = (dice.log(0.2 * half, MIN_SIZE_M), 1 + dice.below(6));
    if dice.chance(0.4) {
        return (Body::fixed(Form::BoxMesh { half: DVec3::splat(half), cells, hollow: true }, Pose::default()), 0.0);
    }
    let wall = |normal: DVec3| {
        let extents = (DVec3::ONE - normal.abs()) * (half + thickness) + normal.abs() * 0.5 * thickness;
        (Form::Box { half: extents }, Pose::at(normal * (half + 0.5 * thickness)))
    };
    let walls = DVec3::AXES.into_iter().flat_map(|axis| [wall(axis), wall(-axis)]);
    (Body::fixed(Form::Compound(walls.collect()), Pose::default()), thickness)
}
