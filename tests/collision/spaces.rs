//! Geoms, spaces and frustums.

use heft::Error;
use heft::collision::{Frustum, Geom, GeomId, Ray, RayMode, RayOptions, Shape, Space};
use heft::glam::{DVec3, Quat, Vec2, Vec3};
use heft::math::Pose;

use crate::random::{Random, ensure, for_each_case};

fn scattered(random: &mut Random) -> Space {
    let mut space = Space::default();
    for _ in 0..40 {
        let mut geom = Geom::new(random.solid());
        (geom.category_bits, geom.collide_bits) = (1 << random.below(3), random.below(8) as u32);
        geom.body = (random.below(2) == 0).then(|| random.below(4) as u64);
        let id = space.insert(geom).unwrap();
        space.update(id, |geom| geom.set_anchor(random.pose(DVec3::ZERO, 8.0))).unwrap();
        if random.below(5) == 0 {
            space.remove(id).unwrap();
        }
    }
    space
}

fn sorted<T: Ord>(gather: impl FnOnce(&mut dyn FnMut(T))) -> Vec<T> {
    let mut items = Vec::new();
    gather(&mut |item| items.push(item));
    items.sort();
    items
}

#[test]
fn a_space_finds_what_trying_every_geom_finds() {
    for_each_case(0.02, |random| {
        let (space, probe, mask) = (scattered(random), random.solid(), 3);
        let matching = || space.geoms().filter(|(_, geom)| geom.category_bits & mask != 0);
        let all_pairs = space.geoms().flat_map(|a| space.geoms().map(move |b| (a, b)));
        let pairs = all_pairs.filter(|((first, a), (second, b))| {
            let is_wanted = a.category_bits & b.collide_bits != 0 || b.category_bits & a.collide_bits != 0;
            first < second
                && is_wanted
                && a.body.is_none_or(|body| Some(body) != b.body)
                && a.aabb().overlaps(&b.aabb())
        });
        let expected = sorted(|add| pairs.for_each(|(a, b)| add((a.0, b.0))));
        ensure!(sorted(|add| space.visit_pairs(|a, b| add((a, b)))) == expected, "pairs differ");

        let (probe, motion) = (probe.at(random.pose(DVec3::ZERO, 8.0)), random.vector(10.0));
        let expected =
            sorted(|add| matching().filter(|(_, geom)| geom.placed().overlaps(&probe)).for_each(|(id, _)| add(id)));
        ensure!(sorted(|add| space.visit_overlapping(&probe, mask, add)) == expected, "overlaps differ");
        let first = matching()
            .filter_map(|(_, geom)| probe.sweep(motion, &geom.placed()))
            .map(|hit| hit.fraction)
            .reduce(f32::min);
        ensure!(space.sweep(&probe, motion, mask).map(|hit| hit.1.fraction) == first, "sweeps differ");

        let (ray, options) = (Ray::new(probe.pose.position, -probe.pose.position), RayOptions::default());
        let mut expected: Vec<(GeomId, _)> = matching()
            .filter_map(|(id, geom)| Some((id, geom.shape().cast_ray(&geom.pose(), &ray, &options)?)))
            .collect();
        expected.sort_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction));
        let [closest, any, all] = [RayMode::Closest, RayMode::Any, RayMode::All].map(|mode| {
            let mut hits = Vec::new();
            space.cast_ray(&ray, mode, &options, mask, &mut hits);
            hits
        });
        ensure!(all == expected && closest.first() == all.first() && any.len() == closest.len(), "rays differ");
        ensure!(space.cast_rays(&[ray; 2], &options, mask) == [all.first().copied(); 2], "batches differ");

        let mut frustum = Frustum::perspective(1.0, 0.7, 0.1, 12.0).unwrap();
        frustum.set_pose(probe.pose).unwrap();
        let view = frustum.shape().at(probe.pose);
        let expected =
            sorted(|add| matching().filter(|(_, geom)| view.overlaps(&geom.placed())).for_each(|(id, _)| add(id)));
        ensure!(sorted(|add| space.visit_seen(&frustum, mask, add)) == expected, "views differ");
        Ok(())
    });
}

#[test]
fn a_geom_follows_its_body_at_its_offset() {
    let (mut space, mut geom) = (Space::default(), Geom::new(Shape::sphere(1.0).unwrap()));
    geom.body = Some(7);
    geom.set_offset(Pose::at(2.0, 0.0, 0.0)).unwrap();
    let id = space.insert(geom.clone()).unwrap();
    space.follow_bodies(|body| {
        Some(Pose::at(0.0, 0.0, body as f64).turned(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)))
    });
    assert!(space.get(id).unwrap().aabb().center().abs_diff_eq(Vec3::new(0.0, 2.0, 7.0), 1.0e-5));

    assert!(
        space
            .update(id, |geom| geom.set_offset(Pose::IDENTITY).and(geom.set_anchor(Pose::at(f64::NAN, 0.0, 0.0))))
            .is_err()
    );
    assert_eq!(space.remove(id).unwrap().offset(), Pose::at(2.0, 0.0, 0.0));
    space.insert(geom).unwrap();
    assert_eq!(space.get(id).unwrap_err(), Error::StaleHandle("geom"));
}

#[test]
fn a_frustum_agrees_with_its_projection_matrix() {
    let dot = Shape::sphere(1.0e-4).unwrap();
    for_each_case(0.2, |random| {
        let (near, far, corner) = (random.between(0.1, 2.0), random.between(3.0, 9.0), random.vector(2.0).truncate());
        let mut frustum = match random.below(2) {
            0 => Frustum::perspective(random.between(0.2, 2.8), random.between(0.2, 2.8), near, far).unwrap(),
            _ => Frustum::orthographic(corner - 2.0, corner + Vec2::new(1.0, 3.0), near, far).unwrap(),
        };
        let (shape, pose) = (frustum.shape().clone(), random.pose(DVec3::splat(100.0), 9.0));
        frustum.set_pose(pose).unwrap();
        ensure!(frustum.shape().ptr_eq(&shape), "the shape was rebuilt");
        let local = random.vector(5.0) - Vec3::Z * 4.0;
        let (clip, point) = (frustum.projection_matrix() * local.extend(1.0), pose.point(local));
        let room = frustum.planes().iter().map(|plane| plane.distance(point.as_vec3())).fold(f32::MAX, f32::min);
        let is_inside = clip.truncate().abs().max_element() < clip.w;
        let is_seen = frustum.sees(&dot.at(Pose { position: point, ..pose }));
        ensure!(
            room.abs() < 1.0e-3 || (is_inside == (room > 0.0) && is_inside == is_seen),
            "{clip} with {room} to spare"
        );
        for ray in frustum.edge_rays().children() {
            let heft::collision::Geometry::Ray { start, end } = *ray.shape.geometry() else { panic!("not a ray") };
            let [start, end] = [start, end].map(|at| frustum.projection_matrix().project_point3(at));
            ensure!(
                start.abs().abs_diff_eq(Vec3::ONE, 1.0e-4) && (end - start).abs_diff_eq(Vec3::Z * 2.0, 1.0e-4),
                "{start} to {end}"
            );
        }
        Ok(())
    });
    assert!(Frustum::perspective(1.0, 1.0, 2.0, 1.0).is_err() && Frustum::perspective(4.0, 1.0, 1.0, 2.0).is_err());
}
