//! Meshes made into hulls.

use std::f32::consts::{FRAC_PI_2, TAU};

use heft::collision::{Geometry, MAX_DECOMPOSED_HULLS, Ray, RayOptions, Shape};
use heft::glam::{DVec3, IVec3, Quat, Vec2, Vec3};
use heft::math::Pose;

use crate::meshes::Soup;
use crate::random::{Random, ensure, for_each_case};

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

fn half_circle() -> Vec<Vec2> {
    (0..=12).map(|ring| Vec2::from_angle(TAU * ring as f32 / 24.0 - FRAC_PI_2) * 0.5).collect()
}

fn cup() -> Soup {
    Soup::lathe(24, &[(0.0, -0.5), (0.5, -0.5), (0.5, 0.5), (0.45, 0.5), (0.45, -0.4), (0.0, -0.4)].map(Vec2::from))
}

#[test]
fn a_convex_mesh_is_one_hull() {
    for soup in [Soup::cube(), Soup::cube().inside_out(), Soup::lathe(24, &half_circle())] {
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
    }
    // A thin wall swells by over 5% in any hull that spans two of its sides, so it takes up to one for each side.
    for (hollow, most) in [(0.2, 10), (0.5, 10), (0.95, 24)] {
        assert!(hull_count(&Soup::pipe(24, hollow)) <= most);
    }
    for (thickness, most) in [(0.05, 24), (0.125, 12), (0.2, 12)] {
        assert!(hull_count(&Soup::torus(24, thickness)) <= most);
    }
    assert!(hull_count(&cup()) <= 25);
}

/// Checks the volume of meshes that are stretched, turned and moved, and that some points in their holes stay free.
fn check_volume_and_holes(make: impl Fn(&mut Random) -> (Soup, Vec<Vec3>)) {
    for_each_case(0.01, |random| {
        let (soup, holes) = make(random);
        let stretch = (random.vector(0.6) + 1.0) * [0.02, 1.0, 20.0][random.below(3)];
        let pose = random.pose(DVec3::ZERO, stretch.x);
        let mesh = soup.mapped(|vertex| pose.point(vertex * stretch).as_vec3()).shape();
        let hulls = mesh.decomposed().unwrap();
        let (share, count) = (hulls.volume() / mesh.volume(), hulls.children().len());
        ensure!((share - 1.0).abs() < 0.05, "{count} hulls have {share} of the volume");
        let shut = holes.iter().filter(|&&hole| hulls.contains_point(&Pose::IDENTITY, pose.point(hole * stretch)));
        ensure!(shut.clone().count() == 0, "{count} hulls shut {} of {} holes", shut.count(), holes.len());
        Ok(())
    });
}

fn plate(columns: usize, rows: usize, quarter: usize, radius: f32) -> (Soup, Vec<Vec3>) {
    let holes = (0..columns * rows).map(|at| Vec3::new((at % columns) as f32, (at / columns) as f32, 0.0));
    (Soup::perforated(columns, rows, quarter, radius), holes.collect())
}

#[test]
fn plates_keep_their_square_holes() {
    check_volume_and_holes(|random| plate(1 + random.below(3), 1 + random.below(3), 1, random.between(0.02, 0.6)));
}

#[test]
fn plates_keep_their_round_holes() {
    check_volume_and_holes(|random| {
        plate(1 + random.below(2), 1 + random.below(2), 2 + random.below(5), random.between(0.02, 0.3))
    });
}

#[test]
fn pipes_and_rings_keep_their_bores() {
    check_volume_and_holes(|random| (Soup::pipe(3 + random.below(22), random.between(0.02, 0.95)), vec![Vec3::ZERO]));
    check_volume_and_holes(|random| (Soup::torus(6 + random.below(19), random.between(0.02, 0.24)), vec![Vec3::ZERO]));
}

#[test]
fn stairs_and_frames_keep_their_volume() {
    check_volume_and_holes(|random| {
        let steps = 2 + random.below(20) as i32;
        (Soup::cells(IVec3::new(steps, 3, steps), |cell| cell.z <= cell.x), Vec::new())
    });
    check_volume_and_holes(|random| {
        let last = 2 + random.below(8) as i32;
        let is_on_edge = |cell: IVec3| (cell % last).cmpeq(IVec3::ZERO).bitmask().count_ones() >= 2;
        let middle = Vec3::splat(0.5 + 0.5 * last as f32);
        (Soup::cells(IVec3::splat(last + 1), is_on_edge), vec![middle, middle.with_x(0.5), middle.with_z(0.5)])
    });
}

/// Three cuts meet within each of these, at a corner that lies on no triangle.
#[test]
fn the_core_of_a_solid_is_not_lost() {
    check_volume_and_holes(|random| {
        let least = 1 + random.below(2) as u32;
        (Soup::cells(IVec3::splat(3), |cell| cell.cmpeq(IVec3::ONE).bitmask().count_ones() >= least), Vec::new())
    });
    check_volume_and_holes(|random| {
        let (waves, ball) = (random.vector(2.0) + 7.0, Soup::lathe(24, &half_circle()));
        (ball.mapped(|at| at * (1.0 + 0.2 * (at * waves).map(f32::cos).element_product())), Vec::new())
    });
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
    assert!((hulls.volume() / mesh.volume() - 1.0).abs() < 0.05);
    let through = Ray::new(DVec3::new(0.2, 0.0, 1.0), DVec3::new(0.2, 0.0, -1.0));
    assert_eq!(hulls.cast_ray(&Pose::IDENTITY, &through, &RayOptions::default()), None);
}
