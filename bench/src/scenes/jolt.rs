//! The scenes of Jorrit Rouwé's performance test for Jolt that need no files, restated with their sizes and counts.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::{Form, Kind, Recipe, Scene, lattice};

pub const SCENES: &[Recipe] = &[
    ("wide_pyramid", wide_pyramid),
    ("convex_vs_mesh", convex_vs_mesh),
    ("high_speed", |scene| ricochets(scene, 5000, 250.0)),
    ("character_virtual", character_virtual),
];

/// Layers of 2 m cubes start half a metre apart.
fn wide_pyramid(scene: &mut Scene) {
    scene.steps = 500;
    scene.ground(50.0);
    let (cube, height) = (scene.form(Form::Box(Vec3::ONE)), scene.widened(15));
    for layer in 0..height {
        let (side, corner) = (height - layer, layer as f32 - height as f32);
        for at in lattice(side, 1, side) {
            scene.add(cube, (2.0 * at + corner).with_y(1.0 + 2.5 * layer as f32)).friction = 0.2;
        }
    }
}

fn convex_vs_mesh(scene: &mut Scene) {
    fn height(x: f32, z: f32) -> f32 {
        5.0 + 5.0 * ((x + 150.0) / 6.0).sin() * ((z + 150.0) / 6.0).cos()
    }
    (scene.steps, scene.sleeps) = (500, true);
    scene.is_lost = Some(|at| at.y < height(at.x, at.z) - 1.5);
    scene.fixed(Form::ground([scene.widened(100); 2], 3.0, height), Vec3::ZERO);
    let spire = Form::Hull(vec![Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]);
    let forms = [Form::Box(vec3(0.5, 0.75, 1.0)), Form::Ball(0.5), Form::Capsule(0.5, 0.75), spire];
    let (forms, side) = (forms.map(|form| scene.form(form)), scene.widened(21));
    for at in lattice(side, 4, side) {
        scene.add(forms[at.y as usize], (7.5 * (at - (side / 2) as f32)).with_y(15.0 + 2.0 * at.y));
    }
    scene.bodies.iter_mut().for_each(|body| (body.friction, body.restitution) = (0.5, 0.6));
}

/// Bodies ricochet in a closed room with thin walls.
pub fn ricochets(scene: &mut Scene, count: usize, speed: f32) {
    (scene.steps, scene.sleeps, scene.is_fast) = (500, true, true);
    scene.is_lost = Some(|at| at.abs().max_element() > 50.2);
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let wall = scene.fixed(Form::Box(50.0 - 49.8 * side.abs()), 50.0 * side);
        (wall.friction, wall.restitution) = (1.0, 1.0);
    }
    let arms = [(Form::Capsule(0.125, 0.5), Vec3::Y), (Form::Box(vec3(0.5, 0.125, 0.125)), Vec3::X)];
    let angle = Form::Compound(arms.map(|(form, toward)| (form, (0.5 * toward, Quat::IDENTITY))).into());
    let forms = [Form::Ball(0.5), Form::Box(vec3(0.25, 0.5, 0.5)), angle].map(|form| scene.form(form));
    for n in 0..scene.scaled(count) {
        let [x, y, z, turn, friction, restitution] = [(); 6].map(|()| scene.unit());
        let (axis, heading) = (scene.direction(), scene.direction());
        let body = scene.add(forms[n % 3], 90.0 * vec3(x, y, z) - 45.0);
        (body.place.1, body.velocity) = (Quat::from_axis_angle(axis, TAU * turn), speed * heading);
        (body.friction, body.restitution) = (0.5 + 0.5 * friction, 0.9 + 0.1 * restitution);
    }
}

/// Runners on a hilly mesh, with stairs, a fence and loose boxes.
fn character_virtual(scene: &mut Scene) {
    fn height(x: f32, z: f32) -> f32 {
        2.0 * (0.4 * (x + 25.0)).sin() * (0.4 * (z + 25.0)).cos()
    }
    (scene.steps, scene.sleeps, scene.walk_speed) = (500, true, 5.0);
    scene.is_lost = Some(|at| at.y < height(at.x, at.z) - 0.1 && at.x.abs().max(at.z.abs()) < 50.0);
    scene.fixed(Form::ground([200; 2], 0.5, height), Vec3::ZERO);
    let post = scene.form(Form::Box(vec3(0.1, 2.5, 0.1)));
    for n in (0..10).map(|n| n as f32) {
        scene.fixed(Form::Box(vec3(4.0 - 0.4 * n, 0.15, 4.0 - 0.4 * n)), vec3(-4.0, 0.3 * n - 1.0, 0.0));
        scene.add(post, vec3(2.0, 1.0, 2.0 + 0.2 * n)).kind = Kind::Static;
    }
    let cube = scene.form(Form::Box(Vec3::splat(0.25)));
    for at in lattice(10, 1, 10).map(|at| 4.0 * at - 20.0) {
        scene.add(cube, at.with_y(5.0));
        scene.walkers.push(at.with_y(3.0));
    }
}
