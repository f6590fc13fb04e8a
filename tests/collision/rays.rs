//! Rays against every shape.

use heft::collision::{Ray, RayOptions, Shape};
use heft::glam::{DVec3, Vec2, Vec3};
use heft::math::Pose;

use crate::meshes::Soup;
use crate::oracle::{MILLIMETRE, twins};
use crate::random::{Random, ensure, for_each_case};

const EVERYTHING: RayOptions = RayOptions { back_faces: true, hit_from_inside: true };

fn agrees_with_parry(random: &mut Random, shape: &Shape, options: RayOptions) -> Result<(), String> {
    let place = random.place();
    let pose = random.pose(place, 1.0);
    let aim = pose.point(shape.local_aabb().center() + shape.local_aabb().half_extents() * random.vector(1.0));
    let along = if random.below(4) == 0 { pose.rotation * Vec3::AXES[random.below(3)] } else { random.direction() };
    let length = [1.0, 10.0, 500.0][random.below(3)];
    let [start, end] = [-1.0, 1.0].map(|side| aim + (along * (side * random.between(0.0, length))).as_dvec3());
    let (ray, pieces) = (Ray::new(start, end), twins(&shape.at(pose)));
    let ours = shape.cast_ray(&pose, &ray, &options);
    let theirs = pieces.iter().filter_map(|twin| twin.ray_fraction(start, end)).reduce(f64::min);
    if let Some(hit) = ours {
        let off = pieces.iter().map(|twin| twin.distance_to(ray.point_at(hit.fraction))).fold(f64::MAX, f64::min);
        ensure!(off < MILLIMETRE, "{hit:?} is {off} off");
        ensure!(hit.normal.is_normalized() && hit.normal.dot(along) <= 1.0e-4, "{hit:?} faces away");
        let level = ray.point_at(hit.fraction).dot(hit.normal.as_dvec3());
        let is_tangent = pieces.iter().any(|twin| (twin.reach(hit.normal.as_dvec3()) - level).abs() < MILLIMETRE);
        ensure!(hit.fraction == 0.0 || is_tangent, "{hit:?} has the wrong normal");
    }
    // A grazing ray moves far along a surface for a hair's change in depth, so lateness is measured along the normal.
    let slope = ours.map_or(1.0, |hit| f64::from(hit.normal.dot(along).abs()));
    let late = (ours.map_or(1.0, |hit| f64::from(hit.fraction)) - theirs.unwrap_or(1.0)) * start.distance(end) * slope;
    let depth_at = |step: u32| {
        let dot = Shape::sphere(1.0e-5).unwrap();
        let at = Pose {
            position: start.lerp(end, theirs.unwrap_or(0.0)) + (along * (0.01 * step as f32)).as_dvec3(),
            ..pose
        };
        dot.at(at).closest(&shape.at(pose), 1.0).map_or(1.0, |closest| f64::from(closest.distance))
    };
    let is_graze = || pieces.len() == 1 && (0..400).all(|step| depth_at(step) > -MILLIMETRE);
    ensure!(late < MILLIMETRE || is_graze(), "{ours:?}, but parry hits at {theirs:?}");
    ensure!(shape.cast_ray_any(&pose, &ray, &options).is_some() == ours.is_some(), "any differs from {ours:?}");
    let all = shape.cast_ray_all(&pose, &ray, &options);
    ensure!(all.first().map(|hit| hit.fraction) == ours.map(|hit| hit.fraction), "{all:?} differs from {ours:?}");
    ensure!(all.is_sorted_by_key(|hit| hit.fraction), "{all:?} is not sorted");
    Ok(())
}

#[test]
fn a_ray_that_grazes_an_edge_meets_the_front_alone() {
    let ray = Ray::new(DVec3::new(0.0, -2.0, 0.0), DVec3::new(2.0, 0.0, 0.0));
    let hits = Shape::cuboid(Vec3::ONE).unwrap().cast_ray_all(&Pose::IDENTITY, &ray, &EVERYTHING);
    assert_eq!(hits.iter().map(|hit| (hit.fraction, hit.normal)).collect::<Vec<_>>(), [(0.5, Vec3::NEG_Y)]);
}

#[test]
fn rays_at_solids_agree_with_parry() {
    for_each_case(1.0, |random| {
        let shape = random.solid();
        agrees_with_parry(random, &shape, EVERYTHING)
    });
}

#[test]
fn rays_at_meshes_compounds_and_ground_agree_with_parry() {
    for_each_case(0.5, |random| {
        let is_ground = random.below(2) == 0;
        let shape = if is_ground { random.terrain() } else { random.composite() };
        agrees_with_parry(random, &shape, RayOptions { hit_from_inside: !is_ground, ..EVERYTHING })
    });
}

fn fractions(shape: &Shape, from: f64, options: RayOptions) -> Vec<f32> {
    let ray = Ray::new(DVec3::new(0.0, 0.0, from), DVec3::new(0.0, 0.0, from + 4.0));
    let hits = shape.cast_ray_all(&Pose::IDENTITY, &ray, &options);
    assert!(hits.iter().all(|hit| hit.normal.abs_diff_eq(Vec3::NEG_Z, 1.0e-6)), "{hits:?}");
    hits.iter().map(|hit| hit.fraction).collect()
}

#[test]
fn back_faces_and_starts_inside_are_hit_only_on_request() {
    let cube = Soup::cube();
    let solids =
        [Shape::sphere(0.5), Shape::cylinder(1.0, 0.5), Shape::capsule(0.25, 0.25), Shape::convex_hull(&cube.vertices)];
    for shape in solids.map(Result::unwrap).into_iter().chain([Shape::cuboid(Vec3::splat(0.5)).unwrap(), cube.shape()])
    {
        assert_eq!(fractions(&shape, -1.0, RayOptions::default()), [0.125]);
        assert_eq!(fractions(&shape, -1.0, EVERYTHING), [0.125, 0.375]);
        assert!(fractions(&shape, 0.0, RayOptions::default()).is_empty());
        assert_eq!(fractions(&shape, 0.0, EVERYTHING), [0.0, 0.125]);
    }
    assert_eq!(fractions(&cube.inside_out().shape(), -1.0, RayOptions::default()), [0.125, 0.375]);
    for ground in [Shape::plane(Vec3::Z, 0.0), Shape::height_field(2, 2, Vec2::ONE, &[0.0; 4])].map(Result::unwrap) {
        assert!(fractions(&ground, -1.0, RayOptions::default()).is_empty());
        assert_eq!(fractions(&ground, -1.0, EVERYTHING), [0.0, 0.25]);
    }
}

#[test]
fn no_ray_slips_between_triangles_and_each_names_its_child() {
    let ground = Shape::height_field(41, 41, Vec2::splat(0.1), &[0.0; 41 * 41]).unwrap();
    let sheet = Soup::sheet(40, 40, |x, y| Vec3::new(x as f32, y as f32, 0.0) * 0.1).shape();
    let both = Shape::compound(&[(ground, Pose::IDENTITY), (sheet, Pose::at(0.0, 0.0, 1.0))]).unwrap();
    for step in 1..40 * 40 {
        let at = DVec3::new(f64::from(step % 40) * 0.1, f64::from(step / 40) * 0.1, 2.0);
        let hits = both.cast_ray_all(&Pose::IDENTITY, &Ray::new(at, at.with_z(-2.0)), &RayOptions::default());
        assert_eq!(hits.iter().map(|hit| (hit.child, hit.fraction)).collect::<Vec<_>>(), [(1, 0.25), (0, 0.5)]);
    }
    let above = DVec3::new(0.32, 0.27, 2.0);
    let hits = both.cast_ray_all(&Pose::IDENTITY, &Ray::new(above, above.with_z(-2.0)), &RayOptions::default());
    assert!(hits.iter().all(|hit| hit.triangle == 2 * (2 * 40 + 3) + 1));
}
