//! Characters inside bodies that are solid only from outside.

use heft::collision::Shape;
use heft::glam::{Quat, Vec3};
use heft::math::Pose;
use heft::physics::{BodyDef, BodyId, BodyKind};

use crate::site::*;

/// Shapes 10 m wide and 8 m high.
fn domes() -> [Shape; 4] {
    let size = v(10.0, 10.0, 8.0);
    let rim = (0..24_u8).map(|i| yaw(15.0 * f32::from(i)) * v(5.0, 0.0, -4.0));
    [
        Shape::cylinder(5.0, 4.0).unwrap(),
        Shape::convex_hull(&rim.chain([Vec3::Z * 4.0]).collect::<Vec<_>>()).unwrap(),
        cuboid(size),
        box_mesh(&[(size, Pose::IDENTITY)]),
    ]
}

fn shell(site: &Site, kind: BodyKind, shape: Shape, center: Vec3) -> BodyId {
    let mut def = BodyDef::new(kind, shape, pose(center, Quat::IDENTITY));
    def.shell = true;
    site.world.create_body(def).unwrap()
}

#[test]
fn a_character_stays_in_a_shell_walks_out_and_cannot_walk_back() {
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        for (index, shape) in domes().into_iter().enumerate() {
            let mut site = Site::flat();
            let early = site.person(v(0.0, 0.0, 0.0));
            site.run(1.0);
            let dome = shell(&site, kind, shape.clone(), v(0.0, 0.0, 3.5));
            let late = site.person(v(-1.0, 1.0, 0.0));
            site.run(3.0);
            assert!(site.feet(early).abs_diff_eq(Vec3::ZERO, 0.001), "{kind:?} {index}: {}", site.feet(early));
            assert!(site.feet(late).abs_diff_eq(v(-1.0, 1.0, 0.0), 0.001), "{kind:?} {index}: {}", site.feet(late));
            assert_eq!(site.report.characters.len(), 0);
            site.steer(early, Vec3::X * WALK);
            site.run(3.0);
            assert!(site.feet(early).abs_diff_eq(Vec3::X * 3.0 * WALK, 0.8), "{kind:?} {index}: {}", site.feet(early));
            site.steer(early, Vec3::NEG_X * WALK);
            site.watch(3.0, |site| assert!(!shape.contains_point(&site.body(dome).pose, site.state(early).position)));
        }
    }
}

#[test]
fn a_shell_is_left_through_its_top_and_its_bottom() {
    for (index, shape) in domes().into_iter().enumerate() {
        let mut site = Site::flat();
        shell(&site, BodyKind::Static, shape, v(0.0, 0.0, 20.0));
        let [faller, flier] = [-1.0, 1.0].map(|x| site.person(v(x, 0.3, 18.0)));
        site.world.set_character_flying(flier, true).unwrap();
        site.steer(flier, Vec3::Z * 4.0);
        site.run(4.0);
        assert!(site.feet(faller).abs_diff_eq(v(-1.0, 0.3, 0.0), 0.5), "{index}: {}", site.feet(faller));
        assert!(site.feet(flier).z > 30.0, "{index}: {}", site.feet(flier));
    }
}

#[test]
fn a_turning_shell_does_not_drive_its_inmate_out() {
    let [drum, ..] = domes();
    let mut site = Site::flat();
    let dome = shell(&site, BodyKind::Kinematic, drum, v(0.0, 0.0, 3.5));
    site.world.set_angular_velocity(dome, Vec3::Z).unwrap();
    let person = site.person(v(2.0, 0.0, 0.0));
    assert!(site.travel(person, 4.0).abs_diff_eq(Vec3::ZERO, 0.001));
}

#[test]
fn the_floor_of_a_mesh_bears_one_who_is_inside_its_pillar() {
    let mut site = Site::flat();
    let parts = [(v(20.0, 20.0, 0.2), Pose::at(0.0, 0.0, -0.1)), (v(2.0, 2.0, 4.0), Pose::at(0.0, 0.0, 2.0))];
    shell(&site, BodyKind::Static, box_mesh(&parts), Vec3::Z * 10.0);
    let person = site.person(Vec3::Z * 10.0);
    site.steer(person, Vec3::X);
    site.watch(4.0, |site| assert_near(site.feet(person).z, 10.0, 0.001));
    assert!(site.feet(person).x > 3.9);
}

#[test]
fn one_who_is_stuck_is_still_rescued() {
    let [drum, ..] = domes();
    let mut site = Site::flat();
    shell(&site, BodyKind::Static, drum.clone(), v(0.0, 0.0, 3.5));
    site.block(v(-0.5, 0.0, 2.0), v(2.0, 4.0, 4.0));
    shell(&site, BodyKind::Static, drum, v(20.0, 0.0, -3.2));
    shell(&site, BodyKind::Static, box_mesh(&[(v(30.0, 30.0, 0.5), Pose::IDENTITY)]), v(0.0, 40.0, 1.6));
    let [in_a_block, knee_deep, under_a_slab] =
        [Vec3::ZERO, Vec3::X * 20.0, Vec3::Y * 40.0].map(|feet| site.person(feet));
    site.run(3.0);
    assert!(site.feet(in_a_block).abs_diff_eq(v(0.5 + RADIUS, 0.0, 0.0), 0.16));
    assert!(site.feet(knee_deep).abs_diff_eq(v(20.0, 0.0, 0.8), 0.01));
    assert!(site.feet(under_a_slab).abs_diff_eq(v(0.0, 40.0, 1.85), 0.01), "{}", site.feet(under_a_slab));
}
