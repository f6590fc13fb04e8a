//! What shapes say about themselves.

use heft::collision::{Geometry, Shape};
use heft::glam::{DVec3, Vec2, Vec3};
use heft::math::{Aabb, Pose};

use crate::meshes::Soup;
use crate::oracle::{MILLIMETRE, twins};
use crate::random::{Random, ensure, for_each_case};

fn any_shape(random: &mut Random) -> Shape {
    [Random::convex, Random::composite, Random::terrain][random.below(3)](random)
}

#[test]
fn mass_agrees_with_parry() {
    for_each_case(0.2, |random| {
        let children: Vec<_> =
            (0..1 + random.below(3)).map(|_| (random.solid(), random.pose(DVec3::ZERO, 3.0))).collect();
        let (shape, axis) = (Shape::compound(&children).unwrap(), random.direction());
        let parts: Vec<_> = twins(&shape.at(Pose::IDENTITY)).iter().map(|twin| twin.mass(axis.as_dvec3())).collect();
        let mass: f64 = parts.iter().map(|part| part.0).sum();
        let center = parts.iter().map(|part| part.1 * part.0).sum::<DVec3>() / mass;
        let moment: f64 =
            parts.iter().map(|part| part.2 + part.0 * (part.1 - center).cross(axis.as_dvec3()).length_squared()).sum();
        let ours = shape.mass_properties(10.0);
        ensure!((f64::from(ours.mass) / mass - 10.0).abs() < 1.0e-3, "{ours:?} for mass {mass}");
        ensure!(ours.center.as_dvec3().distance(center) < 1.0e-4, "{ours:?} for centre {center}");
        ensure!(
            (f64::from(axis.dot(ours.inertia * axis)) - 10.0 * moment).abs() < 1.0e-2 * moment,
            "{ours:?} for moment {moment}"
        );
        Ok(())
    });
}

#[test]
fn a_closed_mesh_weighs_what_it_encloses_and_an_open_one_nothing() {
    let (mut soup, scale) = (Soup::cube(), Vec3::new(1.0, 2.0, 3.0));
    soup.vertices.iter_mut().for_each(|vertex| *vertex += 4.0);
    let block = Shape::aligned_box(Aabb::around(scale * 4.0, scale * 0.5)).unwrap().mass_properties(2.0);
    for closed in [soup.clone(), soup.clone().inside_out()] {
        let mesh = closed.shape().scaled(scale).unwrap().mass_properties(2.0);
        assert!((mesh.mass - 12.0).abs() < 1.0e-4 && mesh.center.abs_diff_eq(block.center, 1.0e-5));
        assert!(mesh.inertia.abs_diff_eq(block.inertia, 1.0e-4));
    }
    soup.triangles.remove(10);
    assert_eq!(soup.shape().volume(), 0.0);
}

#[test]
fn a_hull_merges_flat_faces_and_drops_points_that_are_not_corners() {
    let turn = Random(3).pose(DVec3::ZERO, 5.0).turned(heft::glam::Quat::from_scaled_axis(Vec3::new(0.3, 0.9, -0.4)));
    let grid =
        (0..64).map(|at| turn.point(Vec3::new((at % 4) as f32, (at / 4 % 4) as f32, (at / 16) as f32)).as_vec3());
    let shape = Shape::convex_hull(&grid.collect::<Vec<_>>()).unwrap();
    let Geometry::Hull(hull) = shape.geometry() else { panic!("not a hull") };
    assert_eq!((hull.vertices().len(), hull.edges().len(), hull.planes().len()), (8, 12, 6));
    assert!((shape.inner_radius() - 1.5).abs() < 1.0e-5);
}

#[test]
fn bounds_and_plane_tests_reach_every_child() {
    for_each_case(0.2, |random| {
        let (shape, pose, normal) = (any_shape(random), random.pose(DVec3::ZERO, 20.0), random.direction());
        let pieces = twins(&shape.at(pose));
        let reach = |direction: Vec3| {
            pieces.iter().map(|twin| twin.reach(direction.as_dvec3())).fold(f64::MIN, f64::max) as f32
        };
        let tight = Aabb::new(-Vec3::from(Vec3::AXES.map(|axis| reach(-axis))), Vec3::AXES.map(reach).into());
        let bounds = shape.aabb(&pose);
        ensure!(bounds.grown(1.0e-5).contains(&tight), "{bounds:?} misses {tight:?}");
        ensure!(shape.as_convex().is_none() || tight.grown(1.0e-4).contains(&bounds), "{bounds:?} is loose");
        let (plane, expected) =
            (heft::collision::Plane { normal, offset: 0.0 }, (-reach(-normal)).max(0.0) + reach(normal).min(0.0));
        let moved = shape.transformed(&pose).unwrap();
        let is_refitted = matches!(shape.geometry(), Geometry::Aabb(_));
        for placed in [shape.at(pose), moved.at(Pose::IDENTITY)].iter().take(if is_refitted { 1 } else { 2 }) {
            let tested = placed.test_plane(&plane);
            ensure!(f64::from(tested - expected).abs() < MILLIMETRE, "{tested} for {expected}");
        }
        ensure!(!is_refitted || tight.grown(1.0e-4).contains(&moved.local_aabb()), "the AABB is not refitted");
        Ok(())
    });
}

#[test]
fn scaling_stretches_every_child() {
    for_each_case(0.05, |random| {
        let (shape, scale, direction) = (any_shape(random), random.vector(0.5) + 1.0, random.direction().as_dvec3());
        let reach = |shape: &Shape, direction| {
            twins(&shape.at(Pose::IDENTITY)).iter().map(|twin| twin.reach(direction)).fold(f64::MIN, f64::max)
        };
        let lost = reach(&shape, direction * scale.as_dvec3()) - reach(&shape.scaled(scale).unwrap(), direction);
        ensure!((-MILLIMETRE..0.12).contains(&lost), "it reaches {lost} less");
        Ok(())
    });
}

#[test]
fn pieces_are_found_again_by_their_numbers() {
    for_each_case(0.1, |random| {
        let children = [(); 2].map(|()| (any_shape(random), random.pose(DVec3::ZERO, 2.0)));
        let (shape, origin) = (Shape::compound(&children).unwrap(), random.place());
        let (pose, region, mut found) =
            (random.pose(origin, 1.0), Aabb::around(random.vector(3.0), Vec3::ONE), Vec::new());
        shape.visit_pieces(&pose, origin, &region, |piece| found.push((piece.id, piece.child, piece.aabb())));
        for piece in (0..shape.piece_count()).map(|id| shape.piece(id, &pose, origin)) {
            let count = found.iter().filter(|&&one| one == (piece.id, piece.child, piece.aabb())).count();
            let is_in = region.contains(&Aabb::of_points([piece.support(Vec3::ONE)]).grown(1.0e-3));
            ensure!(count == 1 || count == 0 && !is_in, "piece {} is found {count} times", piece.id);
        }
        Ok(())
    });
}

#[test]
fn a_shape_is_rebuilt_bit_for_bit() {
    for_each_case(0.05, |random| {
        let cloud: Vec<Vec3> = (0..300).map(|_| random.direction()).collect();
        let extra = [Shape::convex_hull(&cloud), Shape::plane(random.vector(3.0), 1.0)].map(Result::unwrap);
        let children = extra.into_iter().chain([any_shape(random)]).map(|child| (child, Pose::at(1.0, 2.0, 3.0)));
        let shape = Shape::compound(&children.collect::<Vec<_>>()).unwrap();
        let rebuilt: Shape = postcard::from_bytes(&postcard::to_stdvec(&shape).unwrap()).unwrap();
        ensure!(format!("{shape:?}") == format!("{rebuilt:?}"), "they differ");
        Ok(())
    });
}

#[test]
fn ground_is_split_from_each_sample_to_the_next_along_both_axes() {
    let shape = Shape::height_field(2, 2, Vec2::new(1.0, 2.0), &[0.0, 1.0, 3.0, 0.0]).unwrap();
    let field = shape.as_height_field().unwrap();
    let heights = [(0.5, 1.0), (0.75, 0.5), (0.25, 1.5), (9.0, -9.0), (-1.0, 1.0)].map(|(x, y)| field.height_at(x, y));
    assert_eq!(heights, [0.0, 0.5, 1.5, 1.0, 1.5]);
    assert!(field.surface_at(0.75, 0.5).1.abs_diff_eq(Vec3::new(-1.0, 0.5, 1.0).normalize(), 1.0e-6));
}

#[test]
fn an_edit_of_the_ground_is_bounded_by_the_cells_around_it() {
    let mut heights = [20.0; 100];
    let before = Shape::height_field(10, 10, Vec2::ONE, &heights).unwrap();
    heights[4 * 10 + 7] = 25.0;
    let after = Shape::height_field(10, 10, Vec2::ONE, &heights).unwrap();
    let [before, after] = [&before, &after].map(|shape| shape.as_height_field().unwrap());
    assert_eq!(before.changed_region(before), None);
    assert_eq!(before.changed_region(after), Some(Aabb::new(Vec3::new(6.0, 3.0, 20.0), Vec3::new(8.0, 5.0, 25.0))));
}
