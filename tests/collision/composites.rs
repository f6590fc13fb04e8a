//! Meshes, ground and compounds against anything, compared with trying every pair of their pieces.

use heft::collision::{Placed, Shape};
use heft::glam::{DVec3, Vec2, Vec3};
use heft::math::Pose;

use crate::meshes::Soup;
use crate::oracle::{MILLIMETRE, twins};
use crate::random::{ensure, for_each_case};

fn brute_distance(a: &Placed, b: &Placed) -> f64 {
    let others = twins(b);
    twins(a).iter().flat_map(|first| others.iter().map(|second| first.distance(second))).fold(f64::MAX, f64::min)
}

#[test]
fn distance_overlap_and_contacts_agree_with_parry() {
    for_each_case(0.1, |random| {
        let is_ground = random.below(4) == 0;
        let first = if is_ground || random.below(2) == 0 { random.convex() } else { random.composite() };
        let (second, place) = (if is_ground { random.terrain() } else { random.composite() }, random.place());
        let mut pair = [first.at(random.pose(place, 4.0)), second.at(random.pose(place, 1.0))];
        pair.rotate_left(random.below(2));
        let [a, b] = pair;
        let (ours, theirs) = (a.closest(&b, f32::INFINITY).unwrap(), brute_distance(&a, &b));
        let distance = f64::from(ours.distance);
        let is_buried = is_ground && theirs > 0.0 && distance < -theirs + MILLIMETRE;
        ensure!(
            is_buried || (distance.max(0.0) - theirs.max(0.0)).abs() < MILLIMETRE,
            "{distance}, but parry finds {theirs}"
        );
        if distance.abs() > MILLIMETRE {
            ensure!(a.overlaps(&b) == (distance < 0.0), "overlap is wrong at {distance}");
            ensure!(
                is_ground || a.contacts(&b, 0.0).is_empty() == (distance > 0.0),
                "contacts are wrong at {distance}"
            );
            ensure!(a.closest(&b, 0.5).is_some() == (ours.distance <= 0.5), "the limit is ignored at {distance}");
        }
        Ok(())
    });
}

#[test]
fn a_sweep_stops_at_the_first_piece() {
    for_each_case(0.1, |random| {
        let (mover, target) =
            (if random.below(3) == 0 { random.composite() } else { random.solid() }, random.composite());
        let (start, target) = (random.pose(DVec3::Z * 12.0, 2.0), target.at(random.pose(DVec3::ZERO, 1.0)));
        let motion = random.vector(2.0) - Vec3::Z * 20.0;
        let moved =
            |fraction: f32| mover.at(Pose { position: start.position + (motion * fraction).as_dvec3(), ..start });
        let hit = moved(0.0).sweep(motion, &target);
        let end = hit.map_or(1.0, |hit| hit.fraction);
        let is_clear = |step| moved(end * step as f32 / 30.0).closest(&target, -1.0e-3).is_none();
        ensure!(end == 0.0 || (0..=30).all(is_clear), "it passes through something before {hit:?}");
        ensure!(hit.is_none() || brute_distance(&moved(end), &target) < MILLIMETRE, "nothing is touched at {hit:?}");
        Ok(())
    });
}

#[test]
fn what_lies_wholly_inside_is_shown_the_way_out() {
    let room = Soup::cube().shape().scaled(Vec3::splat(10.0)).unwrap();
    let ground = Shape::height_field(3, 3, Vec2::splat(4.0), &[5.0; 9]).unwrap();
    let nested = Shape::compound(&[(ground.clone(), Pose::IDENTITY)]).unwrap();
    for small in [Shape::sphere(0.5).unwrap(), Shape::cuboid(Vec3::splat(0.5)).unwrap()] {
        let inside = small.at(Pose::at(1.0, 1.5, 3.0));
        for around in [&room, &ground, &nested].map(|shape| shape.at(Pose::IDENTITY)) {
            assert!(inside.overlaps(&around) && around.overlaps(&inside));
            let contacts = inside.contacts(&around, 0.0);
            assert!(!contacts.is_empty());
            for contact in contacts.into_iter().chain(inside.closest(&around, 0.0)) {
                assert!(
                    (contact.distance + 2.5).abs() < 1.0e-4 && contact.normal.abs_diff_eq(Vec3::NEG_Z, 1.0e-4),
                    "{contact:?}"
                );
            }
        }
        let skybox = Soup::cube().inside_out().shape().scaled(Vec3::splat(10.0)).unwrap();
        assert!(!inside.overlaps(&skybox.at(Pose::IDENTITY)));
    }
}
