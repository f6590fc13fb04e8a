//! Contacts that bodies rest and slide on.

use std::f32::consts::FRAC_PI_2;

use heft::collision::{AxisCache, Convex, Manifold, Shape, closest_points, collide};
use heft::glam::{DVec3, Quat, Vec2, Vec3};
use heft::math::Pose;

use crate::meshes::Soup;
use crate::random::{Random, ensure, for_each_case};

/// The manifolds with points between a body and each piece of something at the origin.
fn manifolds(body: &Shape, pose: &Pose, ground: &Shape, margin: f32) -> Vec<Manifold> {
    let (piece, mut manifolds) = (body.piece(0, pose, pose.position), Vec::new());
    ground.visit_pieces(&Pose::IDENTITY, pose.position, &piece.aabb().grown(margin), |other| {
        manifolds.push(collide(&piece, &other, margin, &mut AxisCache::default()));
    });
    manifolds.retain(|manifold| !manifold.points().is_empty());
    manifolds
}

fn deepest(manifolds: &[Manifold]) -> f32 {
    manifolds.iter().map(|manifold| manifold.distance).fold(f32::MAX, f32::min)
}

/// Lowers a body until it is `gap` above level ground at height zero.
fn resting(body: &Shape, pose: Pose, gap: f32) -> Pose {
    Pose { position: pose.position - DVec3::Z * f64::from(body.aabb(&pose).min.z - gap), ..pose }
}

#[test]
fn the_seams_of_a_flat_surface_cannot_be_felt() {
    let sheet = Soup::sheet(40, 40, |x, y| Vec3::new(x as f32, y as f32, 0.0) * 0.5);
    let ground = Shape::height_field(21, 21, Vec2::ONE, &[0.0; 21 * 21]).unwrap();
    let floors = [sheet.shape(), sheet.inside_out().shape(), ground];
    for_each_case(0.5, |random| {
        let (body, gap) = (random.solid(), random.between(-0.004, 0.015));
        let pose = resting(&body, random.pose(DVec3::splat(10.0), 2.0), gap);
        let found = manifolds(&body, &pose, &floors[random.below(3)], 0.05);
        ensure!((deepest(&found) - gap).abs() < 1.0e-3, "{} for {gap}: {:.60}", deepest(&found), format!("{body:?}"));
        let stray = found.iter().find(|manifold| manifold.normal.z > -0.99999 || !manifold.on_face_of_b);
        ensure!(stray.is_none(), "{stray:?}");
        Ok(())
    });
}

#[test]
fn a_pole_through_a_flat_mesh_is_pushed_out_by_the_face_wherever_the_seams_lie() {
    let sheet = Soup::sheet(16, 16, |x, y| Vec3::new(x as f32, y as f32, 0.0) * 0.5).shape();
    for_each_case(0.25, |random| {
        let radius = random.between(0.02, 0.3);
        let poles =
            [Shape::capsule(radius, 1.0), Shape::cylinder(radius, 1.0), Shape::cuboid(Vec3::new(radius, radius, 1.0))];
        let pole = poles[random.below(3)].clone().unwrap();
        let [x, y] =
            [(); 2].map(|()| 3.0 + 0.25 * random.below(8) as f32 + random.between(0.0, 0.2) * random.below(2) as f32);
        let lean = Quat::from_scaled_axis(random.vector(0.5) * random.below(2) as f32);
        let pose = Pose::new(Vec3::new(x, y, random.between(0.01, 0.6)).as_dvec3(), lean);
        let contacts = pole.at(pose).contacts(&sheet.at(Pose::IDENTITY), 0.0);
        let is_upright = contacts.iter().all(|contact| contact.normal.z < -0.9999);
        ensure!(!contacts.is_empty() && is_upright, "{pole:?} at {pose:?} has {:?}", contacts.first());
        Ok(())
    });
}

#[test]
fn a_wedge_on_its_edge_touches_with_both_ends() {
    let floor = Shape::cuboid(Vec3::new(9.0, 9.0, 1.0)).unwrap().transformed(&Pose::at(0.0, 0.0, -1.0)).unwrap();
    for_each_case(0.1, |random| {
        let top = Vec3::new(random.between(0.6, 3.0), random.between(0.02, 0.5), 0.5);
        let half = [top, top.with_y(-top.y), Vec3::X * 0.5];
        let wedge = Shape::convex_hull(&[half, half.map(|point| point.with_x(-point.x))].concat()).unwrap();
        let pose = resting(&wedge, Pose::IDENTITY.turned(Quat::from_scaled_axis(random.vector(0.005))), 0.0);
        let found = manifolds(&wedge, &pose, &floor, 0.02);
        ensure!(found.len() == 1 && found[0].points().len() == 2, "{found:?} under {top}");
        Ok(())
    });
}

#[test]
fn a_box_that_overhangs_a_rail_feels_no_joints_in_it() {
    let rail = Soup::sheet(40, 1, |x, y| Vec3::new(x as f32 * 0.3, y as f32 * 0.4 - 0.2, 0.0)).shape();
    let block = Shape::cuboid(Vec3::splat(0.5)).unwrap();
    for step in 0..200 {
        let found = manifolds(&block, &Pose::at(2.0 + 0.013 * f64::from(step), 0.1, 0.4995), &rail, 0.1);
        assert!(!found.is_empty() && found.iter().all(|manifold| manifold.normal.z < -0.9999), "{found:?}");
    }
}

#[test]
fn a_bent_surface_is_met_at_its_true_distance() {
    for_each_case(0.5, |random| {
        let (body, scale) = (random.solid(), random.vector(1.0) + 3.0);
        let wave = random.between(0.0, 2.0);
        let heights: Vec<f32> =
            (0..900).map(|at| wave * (0.2 * (at % 30) as f32).sin() * (0.2 * (at / 30) as f32).cos()).collect();
        let ground = match random.below(3) {
            0 => Shape::height_field(30, 30, Vec2::ONE, &heights).unwrap().transformed(&Pose::at(-15.0, -15.0, 0.0)),
            1 => Soup::cube().shape().scaled(scale),
            _ => Soup::torus(10, 0.15).shape().scaled(scale),
        };
        let (ground, mut pose) = (ground.unwrap(), random.pose(DVec3::Z * 12.0, 2.5));
        let Some(hit) = body.at(pose).sweep(Vec3::Z * -20.0, &ground.at(Pose::IDENTITY)) else { return Ok(()) };
        pose.position.z -= f64::from(20.0 * hit.fraction + random.between(0.0, 0.004));
        let (truth, found) =
            (body.at(pose).closest(&ground.at(Pose::IDENTITY), 1.0).unwrap(), manifolds(&body, &pose, &ground, 0.02));
        // Over a ridge of up to 3 degrees, a round thing is measured against the planes on either side.
        let allowed = 1.0e-3
            + 1.5e-3 * body.local_aabb().half_extents().max_element() * f32::from(body.as_convex().unwrap().is_round());
        let error = deepest(&found) - truth.distance;
        // Barely under an edge, the way out through the face may be taken though another is shorter.
        ensure!(
            (-allowed - 0.01 * f32::from(truth.distance < 0.0)..allowed).contains(&error),
            "{error} off {} {}: {:.90} {:.60}",
            truth.distance,
            truth.normal,
            format!("{body:?}"),
            format!("{ground:?}")
        );
        Ok(())
    });
}

#[test]
fn no_triangle_that_a_moving_piece_touches_is_passed_over() {
    for_each_case(0.2, |random| {
        let ground = [random.terrain(), random.composite(), Soup::torus(10, 0.15).shape()][random.below(3)].clone();
        let (body, placed, motion) = (random.solid(), random.pose(DVec3::ZERO, 1.0), random.vector(0.5));
        let pose = random.pose(placed.point(ground.local_aabb().center()), 2.0);
        let (mut piece, mut near) = (body.piece(0, &pose, pose.position), Vec::new());
        ground.visit_pieces_near(&placed, pose.position, &piece, motion, 0.05, |other| near.push(other.id));
        for step in 0..=4 {
            piece.frame.translation = motion * (0.25 * step as f32);
            for other in (0..ground.piece_count()).filter(|id| !near.contains(id)) {
                let other = ground.piece(other, &placed, pose.position);
                let is_near = other.aabb().overlaps(&piece.aabb().grown(0.05));
                ensure!(!is_near || closest_points(&piece, &other).distance > 0.049, "piece {} is missed", other.id);
            }
        }
        Ok(())
    });
}

#[test]
fn a_plane_that_stands_for_smooth_ground_keeps_to_it() {
    let planes = std::cell::Cell::new(0);
    for_each_case(0.5, |random| {
        let (slope, swell) = (random.vector(0.5), [0.0, 0.1, 0.5][random.below(3)]);
        let height = |x: f32, y: f32| slope.x * x + slope.y * y + swell * (0.2 * x).sin() * (0.15 * y).cos();
        let heights: Vec<_> = (0..441).map(|i| height((i % 21) as f32, (i / 21) as f32)).collect();
        let ground = Shape::height_field(21, 21, Vec2::ONE, &heights).unwrap();
        let body = [Shape::sphere(0.35).unwrap(), random.solid()][random.below(2)].clone();
        let (at, way) = (random.vector(5.0) + 10.0, random.vector(0.3));
        let mut pose = random.pose(at.with_z(height(at.x, at.y) + 5.0).as_dvec3(), 0.0);
        let gap_at = |pose| body.at(pose).closest(&ground.at(Pose::IDENTITY), 99.0).unwrap().distance;
        (0..8).for_each(|_| pose.position.z -= f64::from(gap_at(pose) - 0.01));
        let (mut piece, motion) =
            (body.piece(0, &pose, pose.position), way.with_z(way.truncate().dot(slope.truncate())));
        let mut near = Vec::new();
        ground.visit_pieces_near(&Pose::IDENTITY, pose.position, &piece, motion, 0.05, |other| near.push(other));
        ensure!(!near.is_empty(), "the ground is missed");
        if let Convex::Plane(_) = near[0].convex {
            planes.set(planes.get() + 1);
            piece.frame.translation = motion;
            let truth = gap_at(Pose { position: pose.position + motion.as_dvec3(), ..pose });
            let error = closest_points(&piece, &near[0]).distance - truth;
            ensure!(error.abs() < if swell == 0.0 { 0.001 } else { 0.008 }, "{error} off");
        }
        Ok(())
    });
    assert!(planes.get() > 0);
}

#[test]
fn a_box_pressed_to_a_mesh_wall_is_not_lifted_onto_it() {
    let wall = Soup::sheet(12, 12, |x, y| {
        Vec3::new(x as f32 * 0.5, y.min(6) as f32 * 0.5 - 3.0, -0.5 * y.saturating_sub(6) as f32)
    });
    let (wall, block) = (wall.shape(), Shape::cuboid(Vec3::splat(0.5)).unwrap());
    for step in 0..50 {
        let found = manifolds(&block, &Pose::at(2.0 + 0.03 * f64::from(step), 0.498, 0.3), &wall, 0.02);
        assert!(!found.is_empty() && found.iter().all(|manifold| manifold.normal.y < -0.999), "{found:?}");
    }
}

#[test]
fn ground_pushes_up_from_any_depth() {
    for_each_case(0.2, |random| {
        let (body, ground) = (random.solid(), random.terrain());
        let at = ground.local_aabb().center() + ground.local_aabb().half_extents() * random.vector(0.9);
        let depth = random.between(5.0, 500.0);
        let center = at.with_z(-depth).as_dvec3();
        let pose = random.pose(center, 0.0);
        let pose = Pose { position: center - (pose.rotation * body.mass_properties(1.0).center).as_dvec3(), ..pose };
        let found = manifolds(&body, &pose, &ground, 0.02);
        ensure!(
            !found.is_empty() && found.iter().all(|manifold| manifold.normal.z < 0.0 && manifold.distance < 0.0),
            "{found:?}"
        );
        Ok(())
    });
}

#[test]
fn a_thin_closed_wall_pushes_back_and_never_through() {
    let wall = Soup::cube().shape().scaled(Vec3::new(4.0, 4.0, 0.01)).unwrap();
    let mut random = Random(5);
    for _ in 0..200 {
        let body = random.solid();
        let pose = resting(&body, random.pose(DVec3::ZERO, 0.2), -0.006);
        if body.inner_radius() > 0.1 && body.local_aabb().half_extents().max_element() < 1.0 {
            let found = manifolds(&body, &pose, &wall, 0.02);
            assert!(!found.is_empty() && found.iter().all(|manifold| manifold.normal.z < -0.999), "{found:?}");
        }
    }
}

/// A body that trembles in place must keep its points, or the solver loses the impulses that hold it up.
#[test]
fn resting_manifolds_are_wide_and_steady_at_every_size() {
    let floor = Shape::cuboid(Vec3::new(128.0, 128.0, 0.0005)).unwrap();
    for half in [0.005, 0.5, 20.0] {
        let (block, drum) = (Shape::cuboid(Vec3::splat(half)).unwrap(), Shape::cylinder(half, half).unwrap());
        let hull = Shape::convex_hull(&Soup::pipe(12, 0.5).vertices).unwrap().scaled(Vec3::splat(2.0 * half)).unwrap();
        let (upright, lying) = (Quat::from_rotation_z(0.3), Quat::from_rotation_x(FRAC_PI_2));
        let rod = Shape::capsule(half, 0.8 * half).unwrap();
        for (body, turn, count) in
            [(&block, upright, 4), (&drum, upright, 4), (&hull, upright, 4), (&drum, lying, 2), (&rod, lying, 2)]
        {
            for (under, aside) in [(&floor, 100.0), (&block, 0.0), (&drum, 0.0), (&hull, 0.1 * half)] {
                let top = under.local_aabb().max.z + half * 0.9995;
                assert_steady(body, Pose::at(aside.into(), 0.0, top.into()).turned(turn), under, count, half);
            }
        }
    }
}

fn assert_steady(body: &Shape, pose: Pose, under: &Shape, count: usize, half: f32) {
    let (mut random, mut cache, mut before) = (Random(9), AxisCache::default(), None::<Manifold>);
    for tick in 0..20 {
        let trembling = pose.turned(Quat::from_scaled_axis(random.vector(1.0e-4 / half.max(1.0))) * pose.rotation);
        let (a, b) = (body.piece(0, &trembling, pose.position), under.piece(0, &Pose::IDENTITY, pose.position));
        let manifold = collide(&a, &b, 0.04 * half, &mut cache);
        let case = format!(
            "{:.70} on {:.70} at tick {tick}: {manifold:?} after {before:?}",
            format!("{body:?}"),
            format!("{under:?}")
        );
        assert!(manifold.points().len() == count && manifold.normal.z < -0.9999, "{case}");
        for point in before.iter().flat_map(Manifold::points) {
            assert!(manifold.points().iter().any(|now| now.position.distance(point.position) < 0.01 * half), "{case}");
        }
        before = Some(manifold);
    }
}
