//! Heft's own scenes. Nothing in them sleeps or bounces.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};

use super::{Form, Kind, Recipe, Scene, hill_height, lattice};

pub const SCENES: &[Recipe] = &[
    ("pyramid", pyramids),
    ("pile", |scene| pile(scene, &[1.0])),
    ("terrain", |scene| loose_on_hills(scene, false)),
    ("mesh", |scene| loose_on_hills(scene, true)),
    ("joints", chains),
    ("rays", rays),
    ("characters", walkers_among_slabs),
];

/// These are run only by name.
pub const EXTRA_SCENES: &[Recipe] = &[("region", region), ("mixed_pile", |scene| pile(scene, &[1.0, 0.6, 0.3]))];

pub fn mixed_forms(scene: &mut Scene, size: f32) -> [usize; 4] {
    let (ball, capsule) = (Form::Ball(0.5 * size), Form::Capsule(0.3 * size, 0.35 * size));
    [Form::Box(Vec3::splat(0.5 * size)), ball, capsule, Form::rock(16, 0.6 * size)].map(|form| scene.form(form))
}

fn hills(scene: &mut Scene, as_mesh: bool) {
    let reach = scene.widened(128);
    scene.fixed(if as_mesh { Form::ground([2 * reach; 2], 1.0, hill_height) } else { Form::Hills(reach) }, Vec3::ZERO);
    scene.is_lost = Some(|at| at.y < hill_height(at.x, at.z));
}

fn pyramids(scene: &mut Scene) {
    scene.ground(50.0);
    scene.stands = true;
    (0..scene.scaled(1)).for_each(|copy| scene.pyramid(40, Vec3::Z * 3.0 * copy as f32));
}

fn pile(scene: &mut Scene, sizes: &[f32]) {
    scene.ground(50.0);
    let side = scene.widened(10);
    let (middle, wall) = ((side - 1) as f32 / 2.0, 0.8 * side as f32 + 0.5);
    scene.walls(wall, vec3(0.5, 20.0, wall + 0.5));
    let forms: Vec<_> = sizes.iter().flat_map(|&size| mixed_forms(scene, size)).collect();
    for at in lattice(side, 20, side) {
        let [x, z] = [at.x, at.z].map(|index| 1.5 * (index - middle) + 0.2 * (scene.unit() - 0.5));
        scene.add(forms[at.element_sum() as usize % forms.len()], vec3(x, 1.0 + 1.5 * at.y, z));
    }
}

fn scatter(scene: &mut Scene, columns: usize, rows: usize, spacing: f32) {
    let forms = mixed_forms(scene, 1.0);
    for at in lattice(columns, 1, rows) {
        let x = spacing * (at.x - (columns - 1) as f32 / 2.0) + 0.3;
        let z = spacing * (at.z - (rows - 1) as f32 / 2.0) + 0.4;
        scene.add(forms[at.element_sum() as usize % 4], vec3(x, hill_height(x, z) + 3.0, z));
    }
}

fn loose_on_hills(scene: &mut Scene, as_mesh: bool) {
    hills(scene, as_mesh);
    scatter(scene, scene.widened(40), scene.widened(25), 4.0);
}

fn chains(scene: &mut Scene) {
    let link = scene.form(Form::Ball(0.2));
    for at in lattice(41, 1, scene.scaled(50)) {
        let body = scene.add(link, vec3(0.5 * at.x, 30.0, 2.0 * at.z));
        if at.x == 0.0 {
            body.kind = Kind::Static;
        } else {
            scene.tie(scene.bodies.len() - 2);
        }
    }
}

fn rays(scene: &mut Scene) {
    let side = scene.widened(50);
    for at in lattice(side, 8, side) {
        let at = at.to_array().map(|index| 4.0 * index + 1.5 + scene.unit());
        let (half_extents, turn) = ([(); 3].map(|()| 0.25 + 0.75 * scene.unit()), PI * scene.unit());
        scene.fixed(Form::Box(half_extents.into()), at.into()).place.1 = Quat::from_rotation_y(turn);
    }
    for _ in 0..200_000 {
        let side = side as f32;
        let origin = vec3(4.0 * (side * scene.unit()).floor(), 32.0 * scene.unit(), 4.0 * side * scene.unit());
        let direction = scene.direction();
        scene.rays.push((origin, direction));
    }
}

fn walkers(scene: &mut Scene, columns: usize, rows: usize) {
    let places = lattice(columns, 1, rows).map(|at| 8.0 * at - 4.0 * vec3(columns as f32, 0.0, rows as f32));
    scene.walkers = places.map(|at| at.with_y(hill_height(at.x, at.z) + 1.1)).collect();
    scene.walk_speed = 3.2;
}

/// Low slabs to step over and tall ones to slide along, between the walkers' starting places.
fn walkers_among_slabs(scene: &mut Scene) {
    hills(scene, false);
    walkers(scene, scene.widened(20), scene.widened(10));
    for Vec3 { x, z, .. } in scene.walkers.clone() {
        for (x, z, half_height) in [(x + 4.0, z, 0.15), (x, z + 4.0, 0.15), (x + 4.0, z + 4.0, 2.0)] {
            let turn = Quat::from_rotation_y(PI * scene.unit());
            scene.fixed(Form::Box(vec3(1.0, half_height, 0.5)), vec3(x, hill_height(x, z), z)).place.1 = turn;
        }
    }
}

/// 5,005 boxes in stacks on a deck, 5,000 loose bodies on the hills beneath, and 200 walkers among those.
fn region(scene: &mut Scene) {
    hills(scene, false);
    scene.fixed(Form::Box(vec3(60.0, 1.0, 60.0)), Vec3::Y * 19.0);
    lattice(7, 1, 13).for_each(|at| scene.pyramid(10, vec3(12.0 * at.x - 36.0, 20.0, 3.0 * at.z)));
    scatter(scene, 100, 50, 2.2);
    walkers(scene, 20, 10);
}
