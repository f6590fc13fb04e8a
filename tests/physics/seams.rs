//! A level floor changes neither height nor speed, whatever it is made of.

use heft::collision::Shape;

use crate::stage::*;

fn tile(stage: &Stage, shape: &Shape, level: f64) {
    for (x, y) in (0..24).flat_map(|x| (0..10).map(move |y| (2.0 * f64::from(x), 2.0 * f64::from(y)))) {
        stage.fixed(shape.clone(), Pose::at(x, y, level - 0.5));
    }
}

/// A tube of square section along y, whose end faces have edges that run down from its top corners.
fn hollow_tile() -> Shape {
    let ring = [(-1.0, -0.5), (-1.0, 0.5), (1.0, 0.5), (1.0, -0.5)];
    let corners = [(-1.0, 1.0), (-1.0, 0.5), (1.0, 1.0), (1.0, 0.5)]
        .map(|(y, scale)| ring.map(|(x, z)| vec3(x * scale, y, z * scale)));
    let faces = [(0, 1), (1, 2), (2, 3), (3, 0)].map(|(i, j)| {
        [[i, j, 8 + j, 8 + i], [4 + j, 4 + i, 12 + i, 12 + j], [j, i, 4 + i, 4 + j], [8 + i, 8 + j, 12 + j, 12 + i]]
    });
    let triangles: Vec<_> = faces.concat().into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Shape::mesh(&corners.concat(), &triangles).unwrap()
}

fn cross(name: &str, level: f64, pave: impl Fn(&Stage)) {
    let across = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let runners = [
        ("box", cube(0.5), 0.25, false, Quat::IDENTITY),
        ("post", block(0.2, 0.2, 0.5), 0.25, false, Quat::IDENTITY),
        ("chip", block(0.1, 0.1, 0.02), 0.01, false, Quat::IDENTITY),
        ("puck", Shape::cylinder(0.3, 0.25).unwrap(), 0.25, false, Quat::IDENTITY),
        ("ball", ball(0.625), 0.625, true, Quat::IDENTITY),
        ("marble", ball(0.1), 0.1, true, Quat::IDENTITY),
        ("wheel", Shape::cylinder(0.4, 0.2).unwrap(), 0.4, true, across),
        ("capsule", Shape::capsule(0.3, 0.3).unwrap(), 0.3, true, across),
    ];
    let mut dice = Dice(3);
    for (runner, shape, height, rolls, turn) in runners {
        for heading in (0..25).map(|step| 0.01 * step as f32) {
            let mut stage = Stage::empty();
            pave(&stage);
            let facing = Quat::from_rotation_z(heading);
            let start = (vec3(4.0, 4.0, 0.0) + dice.spread(1.0)).as_dvec3().with_z(level + f64::from(height));
            let velocity = facing * Vec3::X * 10.0;
            let body = stage.body_with(shape.clone(), Pose::new(start, facing * turn), |def| {
                def.linear_velocity = velocity;
                if rolls {
                    def.angular_velocity = Vec3::Z.cross(velocity) / height
                } else {
                    def.material.friction = 0.0
                }
            });
            stage.watch(3.0, |stage| {
                let (rise, change) = (stage.position(body).z - start.z, stage.velocity(body) - velocity);
                let at = stage.position(body);
                assert!(
                    rise.abs() < 0.001 && change.length() < 0.05,
                    "{runner} on {name} at {at}: {rise} m, {change} m/s"
                );
            });
        }
    }
}

#[test]
fn separate_boxes() {
    cross("boxes", 0.0, |stage| tile(stage, &block(2.0, 2.0, 1.0), 0.0));
    cross("high boxes", 4000.0, |stage| tile(stage, &block(2.0, 2.0, 1.0), 4000.0));
}

#[test]
fn separate_meshes() {
    cross("meshes", 0.0, |stage| tile(stage, &meshed_block(vec3(2.0, 2.0, 1.0)), 0.0));
    cross("hollow meshes", 0.0, |stage| tile(stage, &hollow_tile(), 0.0));
}

#[test]
fn a_dense_mesh() {
    cross("a sheet", 0.0, |stage| _ = stage.fixed(sheet(160, 0.25), Pose::IDENTITY));
}

#[test]
fn terrain() {
    cross("terrain", 0.0, |stage| _ = stage.fixed(flat_terrain(64), Pose::IDENTITY));
}

#[test]
fn a_real_step_is_not_smoothed_away() {
    let mut stage = Stage::floored();
    stage.fixed(block(2.0, 4.0, 1.0), Pose::at(4.0, 0.0, -0.45));
    let slab = stage.body_with(block(1.0, 1.0, 0.1), Pose::at(0.0, 0.0, 0.05), |def| {
        (def.linear_velocity, def.material.friction) = (Vec3::X * 3.0, 0.0);
    });
    stage.run(2.0);
    assert!(stage.position(slab).x < 2.51, "{}", stage.position(slab));
}

#[test]
fn a_mesh_slides_over_tiles_and_triangles_as_over_one_face() {
    for case in 0..20 {
        let mut stage = Stage::empty();
        if case % 2 == 0 {
            stage.fixed(sheet(8, 2.0), Pose::at(-5.0, -5.0, 0.0));
        } else {
            for tile in 0..25 {
                stage.fixed(
                    block(3.0, 3.0, 1.0),
                    Pose::at(f64::from(tile % 5 * 3 - 3), f64::from(tile / 5 * 3 - 3), -0.5),
                );
            }
        }
        let velocity = Quat::from_rotation_z(0.07 * case as f32) * Vec3::X * 3.0;
        let body = stage.body_with(meshed_block(Vec3::ONE), Pose::at(0.0, 0.0, 0.5), |def| {
            (def.linear_velocity, def.material.friction) = (velocity, 0.0);
        });
        stage.watch(3.0, |stage| assert!(stage.velocity(body).distance(velocity) < 0.05, "case {case}"));
    }
}
