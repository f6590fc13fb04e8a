//! Input that is degenerate, malformed or too large gives a usable shape or a clear error.

use heft::Error;
use heft::collision::*;
use heft::glam::{DVec3, Vec2, Vec3};
use heft::math::{Aabb, Pose};

use crate::meshes::Soup;
use crate::random::Random;

fn is_invalid(result: heft::Result<Shape>) -> bool {
    matches!(result, Err(Error::InvalidArgument(_)))
}

fn is_too_large(result: heft::Result<Shape>) -> bool {
    matches!(result, Err(Error::LimitExceeded { .. }))
}

#[test]
fn sizes_must_be_finite_and_in_range() {
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY, 1.0e30] {
        let stretch = Vec3::new(1.0, size, 1.0);
        let results = [
            Shape::sphere(size),
            Shape::cuboid(stretch),
            Shape::capsule(size, 1.0),
            Shape::cylinder(1.0, size),
            Shape::aligned_box(Aabb::new(Vec3::ZERO, stretch)),
            Shape::height_field(2, 2, stretch.truncate(), &[0.0; 4]),
            Soup::cube().shape().scaled(stretch),
        ];
        assert!(results.into_iter().all(is_invalid), "{size}");
    }
    assert!(is_invalid(Shape::plane(Vec3::ZERO, 1.0)) && is_invalid(Shape::plane(Vec3::Z, f32::NAN)));
}

#[test]
fn malformed_lists_are_refused() {
    let results = [
        Shape::convex_hull(&[]),
        Shape::convex_hull(&[Vec3::X, Vec3::NAN]),
        Shape::mesh(&Vec3::AXES, &[]),
        Shape::mesh(&Vec3::AXES, &[[0, 1, 3]]),
        Shape::mesh(&[Vec3::ZERO, Vec3::X, Vec3::X * 2.0], &[[0, 1, 2]]),
        Shape::height_field(1, 4, Vec2::ONE, &[0.0; 4]),
        Shape::height_field(2, 3, Vec2::ONE, &[0.0; 4]),
        Shape::height_field(2, 2, Vec2::ONE, &[0.0, f32::NAN, 0.0, 0.0]),
        Shape::compound(&[]),
        Shape::compound(&[(Shape::sphere(1.0).unwrap(), Pose::at(f64::NAN, 0.0, 0.0))]),
    ];
    assert_eq!(results.map(is_invalid), [true; 10]);
}

#[test]
fn limits_are_enforced() {
    let ball = (Shape::sphere(1.0).unwrap(), Pose::IDENTITY);
    let nest = |levels: usize, width: usize| {
        (0..levels).try_fold(ball.0.clone(), |inner, _| Shape::compound(&vec![(inner, Pose::IDENTITY); width]))
    };
    assert!(nest(MAX_COMPOUND_DEPTH, 1).is_ok() && is_too_large(nest(MAX_COMPOUND_DEPTH + 1, 1)));
    assert!(is_too_large(nest(10, 10)) && is_too_large(nest(1, MAX_COMPOUND_CHILDREN + 1)));
    assert!(is_too_large(Shape::height_field(usize::MAX, 2, Vec2::ONE, &[])));
    assert!(is_too_large(Shape::mesh(&Vec3::AXES, &vec![[0; 3]; MAX_MESH_TRIANGLES + 1])));
}

#[test]
fn thin_clouds_are_thickened_to_a_millimetre() {
    let tiny = [Vec3::ZERO, Vec3::X * 1.0e-23, Vec3::Y * 1.0e-23, Vec3::Z * 1.0e-23];
    let line = [Vec3::ZERO, Vec3::ONE, Vec3::splat(0.5), Vec3::ONE];
    let square = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::new(1.0, 1.0, 0.0)];
    for (points, volume) in [(&tiny[..1], 1.0e-9), (&tiny, 1.0e-9), (&line, 3.0f32.sqrt() * 1.0e-6), (&square, 1.0e-3)]
    {
        let hull = Shape::convex_hull(points).unwrap();
        assert!((hull.volume() / volume - 1.0).abs() < 1.0e-3, "{points:?}");
        assert!(hull.contains_point(&Pose::IDENTITY, (points.iter().sum::<Vec3>() / points.len() as f32).as_dvec3()));
    }
}

#[test]
fn a_lens_of_many_points_is_simplified() {
    let mut random = Random(7);
    let points: Vec<Vec3> = (0..2000).map(|_| random.direction() * Vec3::new(0.5, 0.5, 0.005)).collect();
    let shape = Shape::convex_hull(&points).unwrap();
    let Geometry::Hull(hull) = shape.geometry() else { panic!("not a hull") };
    assert!(hull.vertices().len() <= MAX_HULL_VERTICES);
    assert!(hull.planes().iter().all(|plane| points.iter().all(|&point| plane.distance(point) < 2.0e-3)));
    let ellipsoid = 4.0 / 3.0 * std::f32::consts::PI * 0.5 * 0.5 * 0.005;
    assert!((0.85..1.0).contains(&(shape.volume() / ellipsoid)));
}

#[test]
fn a_triangle_with_no_area_is_no_barrier_and_keeps_its_number() {
    let vertices = [Vec3::new(-1.0, 0.0, 1.0), Vec3::Z, Vec3::new(1.0, 0.0, 1.0), Vec3::ZERO, Vec3::X, Vec3::Y];
    let mesh = Shape::mesh(&vertices, &[[0, 1, 2], [0, 0, 2], [3, 4, 5]]).unwrap();
    assert!(!Shape::sphere(0.3).unwrap().at(Pose::at(0.0, 0.0, 1.0)).overlaps(&mesh.at(Pose::IDENTITY)));
    let down = Ray::new(DVec3::new(0.2, 0.2, 2.0), DVec3::new(0.2, 0.2, -2.0));
    assert_eq!(mesh.cast_ray(&Pose::IDENTITY, &down, &RayOptions::default()).unwrap().triangle, 2);
}
