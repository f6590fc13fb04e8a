//! Meshes made into hulls.

use std::f32::consts::{FRAC_PI_2, TAU};

use heft::collision::{Geometry, MAX_DECOMPOSED_HULLS, Ray, RayOptions, Shape};
use heft::glam::{DVec3, Quat, Vec2, Vec3};
use heft::math::Pose;

use crate::meshes::Soup;
use crate::random::Random;

/// Checks that the hulls fill what the mesh fills and little more, and counts them.
fn hull_count(soup: &Soup) -> usize {
    let (mesh, mut random) = (soup.shape(), Random(1));
    let hulls = mesh.decomposed().unwrap();
    let dot = Shape::sphere(1.0e-4).unwrap();
    for _ in 0..400 {
        let dot = dot.at(random.pose(DVec3::ZERO, 0.55));
        let [to_mesh, to_hulls] =
            [&mesh, &hulls].map(|shape| dot.closest(&shape.at(Pose::IDENTITY), 9.0).unwrap().distance.max(0.0));
        assert!((-0.04..0.015).contains(&(to_hulls - to_mesh)), "{to_hulls} from the hulls, {to_mesh} from the mesh");
    }
    hulls.children().len().max(1)
}

fn cup() -> Soup {
    Soup::lathe(24, &[(0.0, -0.5), (0.5, -0.5), (0.5, 0.5), (0.45, 0.5), (0.45, -0.4), (0.0, -0.4)].map(Vec2::from))
}

#[test]
fn a_convex_mesh_is_one_hull() {
    let ball: Vec<Vec2> = (0..=12).map(|ring| Vec2::from_angle(TAU * ring as f32 / 24.0 - FRAC_PI_2) * 0.5).collect();
    for soup in [Soup::cube(), Soup::cube().inside_out(), Soup::lathe(24, &ball)] {
        assert!(matches!(soup.shape().decomposed().unwrap().geometry(), Geometry::Hull(_)));
    }
    assert!((Soup::cube().shape().decomposed().unwrap().volume() - 1.0).abs() < 1.0e-5);
}

#[test]
fn hollow_and_cut_prims_take_the_fewest_hulls() {
    let cut_box = [(0.0, 0.0), (0.0, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5), (0.5, 0.0)].map(Vec2::from);
    let arc = (0..=18).map(|side| Vec2::from_angle(TAU * side as f32 / 24.0) * 0.5);
    let cut_cylinder: Vec<Vec2> = std::iter::once(Vec2::ZERO).chain(arc).collect();
    assert_eq!(hull_count(&Soup::prism(&cut_box)), 2);
    assert_eq!(hull_count(&Soup::prism(&cut_cylinder)), 2);
    for hollow in [0.2, 0.5, 0.95] {
        assert_eq!(hull_count(&Soup::pipe(4, hollow)), 4);
        assert!(hull_count(&Soup::pipe(24, hollow)) <= 10);
    }
    for thickness in [0.05, 0.125, 0.2] {
        assert!(hull_count(&Soup::torus(24, thickness)) <= 12);
    }
    assert!(hull_count(&cup()) <= 12);
}

#[test]
fn a_cup_has_room_for_a_ball_however_it_is_wound() {
    let open_cup = Soup::lathe(24, &[(0.0, -0.4), (0.45, -0.4), (0.45, 0.5)].map(Vec2::from));
    let ball = Shape::sphere(0.35).unwrap();
    for soup in [cup(), cup().inside_out(), open_cup] {
        let hulls = soup.shape().decomposed().unwrap();
        let hit = ball.at(Pose::at(0.0, 0.0, 2.0)).sweep(Vec3::Z * -4.0, &hulls.at(Pose::IDENTITY)).unwrap();
        assert!((hit.point.z + 0.4).abs() < 0.035, "it stops at {}", hit.point);
    }
}

#[test]
fn links_of_a_chain_are_free_but_cannot_part() {
    let link = Soup::torus(24, 0.1).shape().decomposed().unwrap();
    let (first, second) =
        (link.at(Pose::IDENTITY), link.at(Pose::at(0.4, 0.0, 0.0).turned(Quat::from_rotation_x(FRAC_PI_2))));
    let pulled = second.sweep(Vec3::X, &first).unwrap().fraction;
    assert!((pulled - 0.2).abs() < 0.06, "it moves {pulled}");
}

#[test]
fn a_dense_mesh_keeps_its_hole_and_its_bulk() {
    let mesh = Soup::torus(150, 0.125).shape();
    let hulls = mesh.decomposed().unwrap();
    assert!((2..=MAX_DECOMPOSED_HULLS).contains(&hulls.children().len()));
    assert!((hulls.volume() / mesh.volume() - 1.0).abs() < 0.12);
    let through = Ray::new(DVec3::new(0.2, 0.0, 1.0), DVec3::new(0.2, 0.0, -1.0));
    assert_eq!(hulls.cast_ray(&Pose::IDENTITY, &through, &RayOptions::default()), None);
}
