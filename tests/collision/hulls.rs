//! Every hull is a closed convex polyhedron, however nearly its points line up.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use heft::collision::{Geometry, MAX_HULL_VERTICES, Shape};
use heft::glam::{Vec2, Vec3};

use crate::random::{Random, ensure, for_each_case};

pub fn check_hull(points: &[Vec3]) -> Result<(), String> {
    let shape = Shape::convex_hull(points).map_err(|error| error.to_string())?;
    let Geometry::Hull(hull) = shape.geometry() else { panic!("not a hull") };
    let (vertices, mut edges) = (hull.vertices(), BTreeSet::new());
    // Points are merged within a millionth of the largest coordinate, and floats round by a tenth of that.
    let allowed = 1.0e-5 * vertices.iter().map(|vertex| vertex.abs().max_element()).fold(0.1, f32::max);
    for (index, plane) in hull.planes().iter().enumerate() {
        let (face, at) = (hull.face(index), |corner: u8| vertices[usize::from(corner)]);
        ensure!(face.len() >= 3 && plane.normal.is_normalized(), "face {face:?} lies in {plane:?}");
        let held = if points.len() <= MAX_HULL_VERTICES { points } else { vertices };
        ensure!(held.iter().all(|&point| plane.distance(point) <= allowed), "a point is outside face {face:?}");
        for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
            ensure!(edges.insert([from, to]), "two faces lie left of the edge from {from} to {to}");
            ensure!(plane.distance(at(from)).abs() <= allowed, "face {face:?} is not flat");
            let outward = (at(to) - at(from)).as_dvec3().cross(plane.normal.as_dvec3()).normalize().as_vec3();
            let is_convex = face.iter().all(|&corner| outward.dot(at(corner) - at(from)) <= allowed);
            ensure!(is_convex, "face {face:?} is not convex");
        }
    }
    ensure!(edges.iter().all(|&[from, to]| edges.contains(&[to, from])), "the faces do not close");
    let counts = (vertices.len(), hull.edges().len(), hull.planes().len());
    ensure!(2 * counts.1 == edges.len() && counts.0 + counts.2 == counts.1 + 2, "{counts:?} break Euler's formula");
    Ok(())
}

/// Checks clouds that are stretched, turned, moved, and shaken by about as much as counts for flat.
fn check_clouds(make: impl Fn(&mut Random) -> Vec<Vec3>) {
    for_each_case(0.25, |random| {
        let (stretch, turn) =
            (Vec3::new(1.0, [1.0, 0.1][random.below(2)], [1.0, 0.01][random.below(2)]), random.rotation());
        let (offset, noise) =
            (random.vector(1.0) * [0.0, 1.0, 30.0][random.below(3)], 10.0f32.powf(random.between(-8.0, -4.0)));
        let points: Vec<Vec3> =
            make(random).into_iter().map(|point| turn * (point * stretch) + offset + random.vector(noise)).collect();
        check_hull(&points)
    });
}

#[test]
fn points_nearly_on_the_faces_and_edges_of_a_box() {
    check_clouds(|random| (0..100).map(|_| random.vector(2.0).clamp(Vec3::NEG_ONE, Vec3::ONE)).collect());
}

#[test]
fn a_dome_so_shallow_that_its_faces_are_nearly_level() {
    check_clouds(|random| {
        let rise = 10.0f32.powf(random.between(-6.5, -4.0));
        let dome = (0..60).map(|_| random.vector(1.0).truncate()).map(|at| at.extend(-rise * at.length_squared()));
        dome.chain([Vec3::NEG_Z]).collect()
    });
}

#[test]
fn corners_that_are_given_several_times_over() {
    check_clouds(|random| (0..4 + random.below(12)).map(|_| random.vector(1.0)).collect::<Vec<_>>().repeat(5));
}

#[test]
fn prisms_and_discs_of_many_sides() {
    check_clouds(|random| {
        let (sides, height) = (3 + random.below(90), [0.0, 1.0e-5, 1.0][random.below(3)]);
        let rim = (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32));
        rim.flat_map(|at| [at.extend(0.0), at.extend(height)]).collect()
    });
}
