//! The scenes of Erin Catto's Box3D benchmark, restated with their sizes, counts and numbers of steps.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};

use super::{Form, Kind, Recipe, Scene, lattice, ragdoll};

pub const SCENES: &[Recipe] = &[
    ("many_pyramids", many_pyramids),
    ("large_pyramid", large_pyramid),
    ("convex_pile", convex_pile),
    ("junkyard", junkyard),
    ("washer", washer),
    ("joint_grid", joint_grid),
    ("rain", rain),
    ("large_world", large_world),
    ("trees100", |scene| trees(scene, 1)),
    ("trees50", |scene| trees(scene, 2)),
    ("trees25", |scene| trees(scene, 4)),
];

fn many_pyramids(scene: &mut Scene) {
    let side = scene.widened(14);
    (scene.steps, scene.stands) = (100, true);
    scene.ground(5.5 * side as f32 + 1.0);
    lattice(side, 1, side).for_each(|at| scene.pyramid(10, (11.0 * at - 5.5 * (side - 1) as f32).with_y(0.0)));
}

fn large_pyramid(scene: &mut Scene) {
    (scene.steps, scene.stands) = (200, true);
    scene.ground(400.0);
    scene.pyramid(scene.widened(100), Vec3::ZERO);
}

/// Columns of 80 hulls, which collapse.
fn convex_pile(scene: &mut Scene) {
    (scene.steps, scene.sleeps) = (500, true);
    scene.ground(250.0);
    let points = (0..32).map(|_| 2.0 * scene.direction()).collect();
    let (hull, side) = (scene.form(Form::Hull(points)), scene.widened(8));
    for at in lattice(side, 80, side) {
        scene.add(hull, 4.0 * at + vec3(-2.0 * side as f32, 2.0, -2.0 * side as f32));
    }
}

/// Rocks fall into a yard, where a pillar goes round through them.
fn junkyard(scene: &mut Scene) {
    const RADIUS: f32 = 35.0;
    const RAD_PER_S: f32 = -PI / 30.0;
    (scene.steps, scene.sleeps) = (500, true);
    scene.is_lost = Some(|at| at.y < 0.0 && at.x.abs().max(at.z.abs()) < 120.0);
    scene.ground(120.0);
    scene.walls(50.0, vec3(1.0, 7.5, 50.0));
    let velocity =
        |step| Quat::from_rotation_y(-RAD_PER_S * super::STEP_SECONDS * step as f32) * Vec3::Z * RADIUS * RAD_PER_S;
    scene.stirrer = Some((scene.bodies.len(), velocity));
    scene.fixed(Form::prism(16, 4.0, [0.0, 24.0]), Vec3::X * RADIUS).kind = Kind::Kinematic;
    let rock = scene.form(Form::rock(10, 1.5));
    for at in lattice(21, scene.scaled(24), 21) {
        scene.add(rock, 4.0 * at + vec3(-40.0, 25.0, -40.0));
    }
}

/// Small cubes tumble in a drum with four paddles and open ends.
fn washer(scene: &mut Scene) {
    (scene.steps, scene.sleeps) = (1000, true);
    scene.is_lost = Some(|at| at.y < 0.0 && at.x.abs().max(at.z.abs()) < 60.0);
    scene.ground(60.0);
    let block = |radii: [f32; 2], tens_of_degrees: [f32; 2]| {
        let spokes = tens_of_degrees.map(|angle| Quat::from_rotation_z(angle * PI / 18.0) * Vec3::X);
        let corners = spokes.into_iter().flat_map(|spoke| radii.map(|radius| spoke * radius));
        (Form::Hull(corners.flat_map(|corner| [-10.0, 10.0].map(|z| corner.with_z(z))).collect()), Default::default())
    };
    let staves = (0..36).map(|n| block([16.0, 18.0], [n as f32 - 0.1, n as f32 + 1.1]));
    let paddles = (0..4).map(|n| block([14.0, 16.0], [9.0 * n as f32, 9.0 * n as f32 + 1.0]));
    let drum = scene.fixed(Form::Compound(staves.chain(paddles).collect()), Vec3::Y * 21.0);
    (drum.kind, drum.spin) = (Kind::Kinematic, Vec3::Z * 25.0_f32.to_radians());
    let cube = scene.form(Form::Box(Vec3::splat(0.2)));
    for at in lattice(20, scene.scaled(20).min(25), 20) {
        scene.add(cube, 0.8 * at + vec3(-8.0, 13.0, -8.0));
    }
}

/// A net of ball joints, which hangs from its top row.
fn joint_grid(scene: &mut Scene) {
    (scene.steps, scene.is_ghostly, scene.is_lost) = (100, true, None);
    let (knot, side) = (scene.form(Form::Ball(0.4)), scene.widened(100));
    for (index, at) in lattice(side, 1, side).enumerate() {
        let body = scene.add(knot, vec3(at.z, -at.x, 0.0));
        if at.x == 0.0 {
            body.kind = Kind::Static;
            continue;
        }
        scene.tie(index - 1);
        index.checked_sub(side).into_iter().for_each(|beside| scene.tie(beside));
    }
}

/// Ragdolls fall in threes on rings of mesh, a row of tiles at a time.
fn rain(scene: &mut Scene) {
    const BIRTHS: [usize; 10] = [16, 64, 80, 128, 144, 192, 208, 256, 272, 320];
    (scene.steps, scene.sleeps) = (400, true);
    scene.is_lost = Some(|at| at.y < -0.05);
    let (forms, rows) = ([Form::ground([8; 2], 1.875, |_, _| 0.0), Form::torus(16, 3.75, 1.0)], scene.scaled(10));
    let (forms, tiles) =
        (forms.map(|form| scene.form(form)), || lattice(rows, 1, 10).map(|at| 15.0 * vec3(at.z, 0.0, at.x)));
    tiles().for_each(|at| forms.into_iter().for_each(|form| scene.add(form, at).kind = Kind::Static));
    let bones = ragdoll::forms(scene);
    for (tile, at) in tiles().enumerate() {
        (0..3).for_each(|n| ragdoll::add(scene, &bones, at + vec3(0.75 * n as f32, 20.0, 0.0), BIRTHS[tile / rows]));
    }
}

/// A hundred balls drop, one by one, on a million tiles.
fn large_world(scene: &mut Scene) {
    (scene.steps, scene.sleeps) = (500, true);
    let (tile, ball, side) =
        (scene.form(Form::Box(vec3(5.0, 0.25, 5.0))), scene.form(Form::Ball(0.5)), scene.widened(1000));
    let half = vec3(5.0, 0.0, 5.0) * side as f32;
    lattice(side, 1, side).for_each(|at| scene.add(tile, 10.0 * at + vec3(5.0, 0.0, 5.0) - half).kind = Kind::Static);
    for (n, at) in lattice(10, 1, 10).enumerate().take(99) {
        scene.add(ball, ((0.16 * at - 0.72) * half).with_y(1.5)).birth = 5 * (n + 1);
    }
}

/// Trunks of 22 hulls and 50 m are felled on a wavy mesh, which has this many cells to the metre.
fn trees(scene: &mut Scene, fineness: usize) {
    (scene.steps, scene.sleeps, scene.sleep_speed) = (500, true, Some(0.2));
    scene.is_lost = Some(|at| at.y < -1.5);
    let waves = |x: f32, z: f32| 0.4 * (0.1 * TAU * (x + 75.0)).sin() * (0.05 * TAU * (z + 100.0)).sin();
    scene.fixed(Form::ground([150 * fineness, 200 * fineness], 1.0 / fineness as f32, waves), Vec3::ZERO);
    let (mut logs, mut y, mut radius, mut moments) = (Vec::new(), 1.0, 0.75, [0.0; 2]);
    for _ in 0..22 {
        let ends = [y - radius, y + 1.5 + radius];
        let volume = radius * radius * (ends[1] - ends[0]);
        logs.push((Form::prism(6, radius, ends), Default::default()));
        moments = [moments[0] + volume, moments[1] + volume * (y + 0.75)];
        (y, radius) = (y + 1.5 + 2.0 * radius, 0.95 * radius);
    }
    let trunk = scene.form(Form::Compound(logs));
    for n in 0..scene.scaled(50).min(56) {
        let tree = scene.add(trunk, vec3(0.0, 1.0, 3.0 * n as f32 - 70.0));
        tree.spin.z = (0.25 + 0.005 * n as f32) * if n % 2 == 0 { -1.0 } else { 1.0 };
        (tree.velocity, tree.friction) = (tree.spin.cross(Vec3::Y * moments[1] / moments[0]), 0.9);
    }
}
