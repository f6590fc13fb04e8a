//! Every pair of convex shapes.

use heft::collision::{AxisCache, Placed, Shape, collide};
use heft::glam::{DVec3, Quat, Vec3};
use heft::math::Pose;

use crate::oracle::{MILLIMETRE, Twin, twins};
use crate::random::{Random, ensure, for_each_case};

fn twin(placed: &Placed) -> Twin {
    twins(placed).remove(0)
}

fn names(a: &Placed, b: &Placed) -> String {
    [a, b].map(|placed| format!("{:.70}", format!("{:?}", placed.shape.geometry()))).join(" and ")
}

/// Poses from far apart to concentric, with many that barely touch.
fn poses(random: &mut Random, a: &Shape, b: &Shape) -> (Pose, Pose) {
    let place = random.place();
    let (first, reach) = (random.pose(place, 1.0), [0.0, 0.5, 2.0, 4.0][random.below(4)]);
    let mut second = random.pose(first.position, reach);
    if random.below(2) == 0 {
        let closest = a.at(first).closest(&b.at(second), f32::INFINITY).unwrap();
        second.position += (closest.normal * (random.between(-0.01, 0.01) - closest.distance)).as_dvec3();
    }
    (first, second)
}

fn for_each_pair(make: fn(&mut Random) -> Shape, check: impl Fn(&mut Random, &Placed, &Placed) -> Result<(), String>) {
    for_each_case(1.0, |random| {
        let (a, b) = (make(random), make(random));
        let (first, second) = poses(random, &a, &b);
        let (a, b) = (a.at(first), b.at(second));
        check(random, &a, &b).map_err(|complaint| format!("{complaint}: {}", names(&a, &b)))
    });
}

#[test]
fn distances_and_depths_agree_with_parry() {
    for_each_pair(Random::convex, |_, a, b| {
        let (ours, first, second) = (a.closest(b, f32::INFINITY).unwrap(), twin(a), twin(b));
        let (distance, theirs) = (f64::from(ours.distance), first.distance(&second));
        let along_normal = first.separation(&second, ours.normal);
        ensure!((distance - along_normal).abs() < MILLIMETRE, "{distance}, but {along_normal} along the normal");
        ensure!(distance > theirs - MILLIMETRE, "{distance}, but parry finds {theirs}");
        let strays = first.distance_to(ours.point_a).max(second.distance_to(ours.point_b));
        ensure!(strays < MILLIMETRE, "a point lies {strays} off its shape at {distance}");
        ensure!(distance.abs() < MILLIMETRE || a.overlaps(b) == (distance < 0.0), "overlap is wrong at {distance}");
        Ok(())
    });
}

#[test]
fn contacts_lie_on_both_shapes_and_reach_the_true_depth() {
    const MARGIN: f32 = 0.02;
    for_each_pair(Random::convex, |_, a, b| {
        let distance = a.closest(b, f32::INFINITY).unwrap().distance;
        let (contacts, first, second) = (a.contacts(b, MARGIN), twin(a), twin(b));
        let deepest = contacts.iter().map(|contact| contact.distance).fold(MARGIN, f32::min);
        let allowed = MILLIMETRE + 0.002 * f64::from(-distance.min(0.0));
        ensure!(f64::from(deepest - distance.min(MARGIN)).abs() < allowed, "depth {deepest} at {distance}");
        for contact in contacts.iter().filter(|_| distance > -0.01) {
            let strays = first.distance_to(contact.point_a).max(second.distance_to(contact.point_b));
            ensure!(strays < 2.0 * MILLIMETRE, "a point lies {strays} off its shape at {distance}");
        }
        Ok(())
    });
}

#[test]
fn a_cached_axis_follows_a_tumbling_pair() {
    const MARGIN: f32 = 0.02;
    for_each_pair(Random::solid, |random, a, b| {
        let (mut cache, mut b, spin) = (AxisCache::default(), *b, Quat::from_scaled_axis(random.vector(0.03)));
        for tick in 0..8 {
            b.pose.rotation = (spin * b.pose.rotation).normalize();
            let (closest, distance) = (a.closest(&b, f32::INFINITY).unwrap(), random.between(-0.004, 0.03));
            b.pose.position += (closest.normal * (distance - closest.distance)).as_dvec3();
            let distance = a.closest(&b, f32::INFINITY).unwrap().distance;
            let [first, second] = [a, &b].map(|placed| placed.shape.piece(0, &placed.pose, a.pose.position));
            let manifold = collide(&first, &second, MARGIN, &mut cache);
            let error = f64::from(manifold.distance - distance);
            if manifold.points().is_empty() {
                let room = twin(a).separation(&twin(&b), manifold.normal);
                ensure!(manifold.distance > MARGIN - 1.0e-3, "no points at {distance}, tick {tick}");
                ensure!(f64::from(manifold.distance) < room + 1.0e-4, "only {room}, tick {tick}: {manifold:?}");
            } else {
                ensure!(error.abs() < MILLIMETRE, "depth {} at {distance}, tick {tick}", manifold.distance);
            }
        }
        Ok(())
    });
}

#[test]
fn sweeps_stop_where_the_shapes_first_touch() {
    for_each_pair(Random::convex, |random, a, b| {
        let motion = random.vector(8.0);
        let start = a.pose.position - (motion * random.between(0.0, 1.5)).as_dvec3();
        let moved = |fraction: f32| a.shape.at(Pose { position: start + (motion * fraction).as_dvec3(), ..a.pose });
        let distance_at = |fraction: f32| f64::from(moved(fraction).closest(b, f32::INFINITY).unwrap().distance);
        let hit = moved(0.0).sweep(motion, b);
        let end = hit.map_or(1.0, |hit| hit.fraction);
        let least = (0..=16).map(|step| distance_at(end * step as f32 / 16.0)).fold(f64::MAX, f64::min);
        ensure!(end == 0.0 || least > -MILLIMETRE, "it goes {least} deep before {hit:?}");
        if let Some(hit) = hit {
            ensure!(twin(&moved(end)).distance(&twin(b)) < MILLIMETRE, "nothing is touched at {hit:?}");
            ensure!(twin(b).distance_to(hit.point) < MILLIMETRE, "{hit:?} is off the target");
            let room = twin(b).separation(&twin(&moved(end)), hit.normal);
            ensure!(end == 0.0 || room > -MILLIMETRE, "the normal of {hit:?} leaves {room}");
        }
        Ok(())
    });
}

#[test]
fn planes_meet_every_shape_at_its_lowest_point() {
    for_each_case(1.0, |random| {
        let (shape, normal, offset) = (random.convex(), random.direction(), random.between(-2.0, 2.0));
        let (placed, plane) =
            (shape.at(random.pose(DVec3::ZERO, 1.0)), Shape::plane(normal * 3.0, offset * 3.0).unwrap());
        let floor = plane.at(Pose::IDENTITY);
        let [low, high] =
            [-1.0, 1.0].map(|side| side * twin(&placed).reach(normal.as_dvec3() * side) - f64::from(offset));
        for (a, b, toward) in [(&placed, &floor, -normal), (&floor, &placed, normal)] {
            let closest = a.closest(b, f32::INFINITY).unwrap();
            let deepest = a.contacts(b, 0.0).iter().map(|contact| contact.distance).fold(0.0, f32::min);
            ensure!((f64::from(closest.distance) - low).abs() < MILLIMETRE, "{closest:?} for {low}");
            ensure!(closest.normal.abs_diff_eq(toward, 1.0e-5), "{closest:?} for {toward}");
            ensure!((f64::from(deepest) - low.min(0.0)).abs() < MILLIMETRE, "depth {deepest} for {low}");
        }
        let tested = f64::from(placed.test_plane(&heft::collision::Plane { normal, offset }));
        ensure!((tested - low.max(0.0) - high.min(0.0)).abs() < MILLIMETRE, "{tested} for {low} to {high}");
        Ok(())
    });
}

/// A test along each axis alone takes the box, grown by the radius, to have square edges and corners.
#[test]
fn a_sphere_is_exact_at_the_edges_and_corners_of_a_turned_box() {
    let (half, pose) = (
        Vec3::new(1.0, 2.0, 0.5),
        Pose::at(30.0, 40.0, 20.0).turned(Quat::from_scaled_axis(Vec3::new(0.3, -0.8, 0.5))),
    );
    let (ball, block) = (Shape::sphere(0.5).unwrap(), Shape::cuboid(half).unwrap());
    for past in [Vec3::new(0.4, 0.4, 0.4), Vec3::new(0.4, 0.4, 0.0), Vec3::new(0.3, 0.3, 0.0), Vec3::splat(0.28)] {
        let ball = ball.at(Pose { position: pose.point(half + past), ..Pose::IDENTITY });
        let closest = ball.closest(&block.at(pose), 1.0).unwrap();
        assert!((closest.distance - (past.length() - 0.5)).abs() < 1.0e-5);
        assert!(closest.normal.abs_diff_eq(pose.rotation * -past.normalize(), 1.0e-5));
        assert_eq!(ball.overlaps(&block.at(pose)), past.length() < 0.5);
    }
}
