//! Hulls of awkward form come to rest.

use heft::collision::Shape;
use heft::glam::{Quat, Vec3, vec3};
use heft::math::Pose;
use heft::physics::{BodyDef, BodyKind, StepReport, World, WorldSettings};

/// A point of the cube from -1 to 1, by Roberts's additive sequence.
fn scattered(index: usize) -> Vec3 {
    let point = heft::glam::dvec3(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9) * (index * index % 9973) as f64;
    point.fract().as_vec3() * 2.0 - 1.0
}

/// Drops hulls apart from each other, and checks that they lie on the floor and not in it, and that they sleep.
fn drop_all(cloud_of: impl Fn(usize) -> Vec<Vec3>) {
    let (world, mut report) = (World::new(WorldSettings::default()).unwrap(), StepReport::default());
    let floor = Shape::cuboid(vec3(200.0, 50.0, 1.0)).unwrap();
    world.create_body(BodyDef::new(BodyKind::Static, floor, Pose::at(0.0, 0.0, -1.0))).unwrap();
    let drop = |index: usize| {
        let hull = Shape::convex_hull(&cloud_of(index)).unwrap();
        let pose =
            Pose::at(8.0 * index as f64 - 120.0, 0.0, 3.0).turned(Quat::from_scaled_axis(scattered(index) * 2.0));
        (world.create_body(BodyDef::new(BodyKind::Dynamic, hull.clone(), pose)).unwrap(), hull)
    };
    let bodies: Vec<_> = (0..30).map(drop).collect();
    (0..1200).for_each(|_| world.step(1.0 / 60.0, &mut report).unwrap());
    for (index, (body, hull)) in bodies.into_iter().enumerate() {
        let state = world.body_state(body).unwrap();
        let lowest = hull.aabb(&state.pose).min.z;
        assert!(state.asleep && lowest.abs() < 0.002, "hull {index} reaches {lowest} m: {state:?}");
    }
}

#[test]
fn wedges_rest() {
    drop_all(|index| {
        let top = vec3(1.0, 0.1, 0.5) + scattered(index) * vec3(0.4, 0.07, 0.2);
        [top, top.with_y(-top.y), Vec3::X * 0.5].into_iter().flat_map(|at| [at, at.with_x(-at.x)]).collect()
    });
}

#[test]
fn slivers_rest() {
    drop_all(|index| (0..6).map(|point| scattered(100 + 6 * index + point) * vec3(2.0, 0.15, 0.03)).collect());
}

#[test]
fn blocks_with_many_nearly_level_faces_rest() {
    drop_all(|index| (0..1000).map(|point| scattered(131 * index + point)).collect());
}
