//! Standing and walking: floors, steps, slopes and walls.

use heft::collision::Shape;
use heft::glam::{Quat, Vec3};
use heft::math::{Aabb, Pose};
use heft::physics::{BodyDef, BodyKind};

use crate::site::*;

pub fn upright(center: Vec3, size: Vec3) -> (Vec3, Pose) {
    (size, pose(center, Quat::IDENTITY))
}

/// Twelve steps that start at x = 2, and a landing.
pub fn flight(rise: f32, tread: f32) -> Vec<(Vec3, Pose)> {
    let step =
        |i: f32, depth: f32| upright(v(2.0 + tread * i + depth / 2.0, 0.0, rise * (i + 0.5)), v(depth, 60.0, rise));
    (0..11).map(|i| step(i as f32, tread)).chain([step(11.0, 30.0)]).collect()
}

#[test]
fn all_sizes_stand_still_with_their_feet_on_the_floor() {
    for (height, radius) in [(0.4, 0.1), (1.0, 0.5), (1.2, 0.15), (1.9, 0.3), (2.4, 0.3), (12.0, 2.0)] {
        for floor in [0.0, 2.0] {
            let mut site = Site::flat();
            site.block(v(0.0, 0.0, floor - 1.0), v(20.0, 20.0, 2.0));
            let person = site.character(v(0.0, 0.0, floor - 0.1), |def| (def.height, def.radius) = (height, radius));
            site.run(1.0);
            site.watch(10.0, |site| assert_near(site.state(person).position.z as f32, floor + height / 2.0, 0.001));
            assert!(site.state(person).supported && site.state(person).ground_normal.abs_diff_eq(Vec3::Z, 1.0e-5));
            assert_eq!((site.report.characters.len(), site.world.statistics().awake_bodies), (0, 0), "{height} m tall");
        }
    }
}

#[test]
fn resizing_keeps_the_feet_in_place() {
    let mut site = Site::flat();
    let person = site.person(Vec3::ZERO);
    site.run(0.5);
    for height in [3.0, 1.2] {
        site.world.resize_character(person, height, 0.2, MASS).unwrap();
        site.step();
        assert_near(site.state(person).position.z as f32, height / 2.0, 0.001);
    }
}

#[test]
fn walking_is_steady_and_stops_without_skating() {
    let mut site = Site::flat();
    let (person, velocity) = (site.person(Vec3::ZERO), yaw(30.0) * Vec3::X * WALK);
    site.steer(person, velocity);
    site.run(0.5);
    site.watch(2.0, |site| assert_eq!(site.state(person).velocity, velocity));
    assert!(site.travel(person, 2.0).abs_diff_eq(velocity, 0.001));
    site.steer(person, Vec3::ZERO);
    assert!(site.travel(person, 1.0).length() < 0.15);
    assert_eq!(site.state(person).velocity, Vec3::ZERO);
}

#[test]
fn a_slope_causes_no_creep_even_after_a_small_push() {
    for degrees in [10.0, 25.0, 55.0] {
        let mut site = Site::sloping(degrees);
        site.fixed(cuboid(v(8.0, 4.0, 0.5)), pose(v(0.0, 10.0, 8.0), rising(degrees)));
        let people = [site.person(v(0.0, 0.0, 0.5)), site.person(v(0.0, 10.0, 9.5))];
        site.run(2.0);
        for person in people {
            assert_near(site.feet(person).x, 0.0, 0.01);
            assert_eq!(site.travel(person, 60.0), Vec3::ZERO);
            site.world.push_character(person, v(0.126, 0.0, 0.0)).unwrap();
            assert!(site.travel(person, 1.0).x > 0.02);
            assert_eq!(site.travel(person, 10.0), Vec3::ZERO);
            assert_eq!(site.state(person).velocity, Vec3::ZERO);
        }
    }
}

#[test]
fn a_step_is_climbed_alike_from_every_heading() {
    for (made, eighth) in BOTH_WAYS.into_iter().flat_map(|made| (0..8).map(move |eighth| (made, eighth))) {
        let (mut site, facing) = (Site::flat(), yaw(45.0 * eighth as f32));
        site.build(made, &[(v(10.0, 4.0, 0.3), pose(facing * v(7.0, 0.0, 0.15), facing))]);
        let person = site.person(Vec3::ZERO);
        site.steer(person, facing * Vec3::X * WALK);
        site.run(2.0);
        assert_near(site.feet(person).z, 0.3, 0.001);
        assert_near(site.feet(person).truncate().length(), 2.0 * WALK, 0.15);
    }
}

#[test]
fn the_step_height_is_the_limit() {
    for (made, limit) in BOTH_WAYS.into_iter().flat_map(|made| [0.2, 0.5].map(|limit| (made, limit))) {
        for (height, speed) in [(limit, 0.2), (limit, 5.13), (limit + 0.05, 0.2), (limit + 0.05, 5.13)] {
            let mut site = Site::flat();
            site.build(made, &[upright(v(21.0, 0.0, height / 2.0), v(40.0, 4.0, height))]);
            let person = site.character(v(0.5, 0.0, 0.0), |def| def.step_height = limit);
            site.steer(person, Vec3::X * speed);
            site.run(4.0);
            let expected = if height <= limit { height } else { 0.0 };
            assert!((site.feet(person).z - expected).abs() < 0.001, "{made:?}, {height} m, {speed} m/s");
        }
    }
}

#[test]
fn stairs_are_walked_up_and_down_at_pace_without_leaving_them() {
    for made in BOTH_WAYS {
        for (rise, tread, degrees) in
            [(0.2, 0.4, 0.0), (0.2, 0.25, 60.0), (0.3, 0.2, 20.0), (0.5, 0.5, 0.0), (0.5, 0.3, 45.0)]
        {
            let mut site = Site::flat();
            site.build(made, &flight(rise, tread));
            let person = site.person(Vec3::ZERO);
            site.run(0.2);
            for (direction, level) in [(1.0, 12.0 * rise), (-1.0, 0.0)] {
                let velocity = yaw(degrees) * Vec3::X * WALK * direction;
                site.steer(person, velocity);
                site.run(0.3);
                site.watch(4.0, |site| {
                    let state = site.state(person);
                    assert!(state.supported, "{made:?}, {rise} by {tread}: {state:?}");
                    assert!(
                        state.velocity.with_z(0.0).abs_diff_eq(velocity, 0.1),
                        "{made:?}, {rise} by {tread}: {state:?}"
                    );
                });
                assert_near(site.feet(person).z, level, 0.001);
            }
        }
    }
}

#[test]
fn the_reported_climb_is_steady_on_stairs() {
    let mut site = Site::flat();
    site.build(Made::OfPrims, &flight(0.2, 0.4));
    let person = site.person(Vec3::ZERO);
    site.steer(person, Vec3::X * WALK);
    site.run(1.2);
    site.watch(0.6, |site| assert_near(site.state(person).velocity.z, WALK / 2.0, 0.3));
}

#[test]
fn spiral_stairs_are_climbed_at_pace() {
    for made in BOTH_WAYS {
        let mut site = Site::flat();
        let tread = |i: u8| (yaw(15.0 * f32::from(i) + 30.0), 0.22 * f32::from(i + 1));
        let treads =
            (0..60).map(tread).map(|(turn, top)| (v(2.0, 0.6, 0.08), pose(turn * v(1.2, 0.0, top - 0.04), turn)));
        site.build(made, &treads.collect::<Vec<_>>());
        site.fixed(Shape::cylinder(0.3, 20.0).unwrap(), Pose::IDENTITY);
        let person = site.person(v(1.4, 0.0, 0.0));
        site.watch(5.0, |site| {
            let outward = site.feet(person).with_z(0.0);
            site.steer(person, (Vec3::Z.cross(outward) + outward * (1.3 - outward.length())).normalize() * WALK);
        });
        let at_full_pace = (5.0 * WALK / 1.45).to_degrees() / 15.0 * 0.22;
        assert!(site.feet(person).z > 0.85 * at_full_pace, "{made:?}: {}", site.feet(person));
    }
}

/// A ramp that rises from x = 2, as terrain, as a prim and as a fine mesh.
pub fn ramps(degrees: f32) -> [Site; 3] {
    let grade = degrees.to_radians().tan();
    let (of_prim, of_mesh) = (Site::flat(), Site::flat());
    let turn = rising(degrees);
    of_prim.fixed(cuboid(v(60.0, 8.0, 1.0)), pose(v(2.0, 0.0, 0.0) + turn * v(29.0, 0.0, -0.5), turn));
    let vertices: Vec<Vec3> =
        (0..800_u16).map(|i| v(f32::from(i / 2) * 0.1, f32::from(i % 2) * 8.0 - 4.0, 0.0)).collect();
    let triangles: Vec<[u32; 3]> =
        (0..399).flat_map(|i| [[2 * i, 2 * i + 2, 2 * i + 1], [2 * i + 1, 2 * i + 2, 2 * i + 3]]).collect();
    of_mesh.fixed(Shape::mesh(&vertices, &triangles).unwrap(), pose(v(2.0, 0.0, 0.0), turn));
    [Site::with_terrain(|x, _| (x - 2.0).max(0.0) * grade), of_prim, of_mesh]
}

#[test]
fn slopes_up_to_the_limit_are_walked_up_and_run_down() {
    for mut site in [15.0, 44.0, 60.0].into_iter().flat_map(ramps) {
        let person = site.person(Vec3::ZERO);
        site.run(0.2);
        for (speed, seconds) in [(WALK, 3.0), (-5.13, 2.0)] {
            site.steer(person, Vec3::X * speed);
            let from = site.feet(person).x;
            site.watch(seconds, |site| assert!(site.state(person).supported));
            assert_near(site.feet(person).x - from, speed * seconds, 0.3);
        }
        assert_near(site.feet(person).z, 0.0, 0.001);
    }
}

#[test]
fn steeper_slopes_stop_a_walker_and_shed_one_that_lands_on_them() {
    for (degrees, limit) in [(35.0_f32, 30.0_f32), (65.0, 60.0), (80.0, 60.0)] {
        for (kind, mut site) in ramps(degrees).into_iter().enumerate() {
            let above = v(2.0, 2.0, 2.0) + rising(degrees) * Vec3::X * 6.0;
            let people =
                [Vec3::ZERO, above].map(|feet| site.character(feet, |def| def.slope_limit = limit.to_radians()));
            people.iter().for_each(|&person| site.steer(person, Vec3::X * WALK));
            site.run(6.0);
            for person in people {
                assert!(site.feet(person).z < 0.01, "kind {kind}, {degrees}°: {}", site.feet(person));
                let state = site.state(person);
                assert!(state.supported && state.velocity == Vec3::ZERO, "kind {kind}, {degrees}°: {state:?}");
            }
        }
    }
}

#[test]
fn a_gully_that_is_too_steep_on_both_sides_bears_a_character() {
    let mut site = Site::with_terrain(|x, _| 3.0 * x.abs());
    let person = site.person(v(1.0, 0.0, 5.0));
    site.run(3.0);
    assert!(site.state(person).supported);
    site.steer(person, Vec3::Y * WALK);
    assert!(site.travel(person, 2.0).y > 0.9 * WALK);
}

#[test]
fn a_wall_is_slid_along_past_its_seams_and_its_trim() {
    for made in BOTH_WAYS {
        let mut site = Site::flat();
        let panels = (-1..20_i8).map(|i| upright(v(2.0, 2.0 * f32::from(i), 2.0), v(0.05, 2.0, 4.0)));
        let trim = upright(v(1.97, 10.0, 0.225), v(0.05, 60.0, 0.45));
        site.build(made, &panels.chain([trim]).collect::<Vec<_>>());
        let person = site.person(Vec3::ZERO);
        site.steer(person, yaw(45.0) * Vec3::X * WALK);
        site.run(2.0);
        site.watch(8.0, |site| {
            assert!(
                site.state(person).velocity.abs_diff_eq(v(0.0, 2.263, 0.0), 0.02),
                "{made:?}: {:?}",
                site.state(person)
            );
            assert_near(site.feet(person).z, 0.0, 0.001);
        });
    }
}

#[test]
fn a_sharp_corner_stops_a_runner_and_lets_it_go() {
    for made in BOTH_WAYS {
        let mut site = Site::flat();
        site.build(made, &[-8.0, 8.0].map(|degrees| (v(30.0, 0.02, 4.0), pose(v(10.0, 0.0, 2.0), yaw(degrees)))));
        let person = site.person(v(0.0, 0.4, 0.0));
        site.steer(person, Vec3::X * 5.13);
        site.run(4.0);
        assert_near(site.feet(person).x, 10.0 - (RADIUS + 0.01) / 8.0_f32.to_radians().sin(), 0.01);
        assert_eq!(site.state(person).velocity, Vec3::ZERO);
        site.steer(person, Vec3::NEG_X * WALK);
        assert!(site.travel(person, 2.0).x < -0.9 * WALK);
    }
}

#[test]
fn a_ceiling_that_comes_down_to_the_head_is_slid_along() {
    let mut site = Site::flat();
    site.fixed(cuboid(v(40.0, 80.0, 0.2)), pose(v(5.0, 0.0, HEIGHT + 0.1), rising(-5.0)));
    let person = site.person(Vec3::ZERO);
    site.steer(person, yaw(45.0) * Vec3::X * WALK);
    site.run(4.0);
    assert_near(site.feet(person).x, 5.0, 0.05);
    assert!(site.travel(person, 2.0).abs_diff_eq(v(0.0, 2.263, 0.0), 0.02));
}

#[test]
fn a_room_that_is_a_little_too_low_can_still_be_crossed() {
    let mut site = Site::flat();
    (0..10_u8).for_each(|i| _ = site.block(v(2.0 * f32::from(i), 0.0, HEIGHT + 0.4), v(2.0, 4.0, 1.0)));
    let person = site.person(Vec3::ZERO);
    site.steer(person, Vec3::X * WALK);
    assert!(site.travel(person, 4.0).x > 0.9 * WALK);
    assert_near(site.feet(person).z, 0.0, 0.001);
}

#[test]
fn a_door_ten_centimetres_larger_is_passed_from_off_centre() {
    for made in BOTH_WAYS {
        let mut site = Site::flat();
        let posts = [-1.85, 1.85].map(|y| upright(v(3.0, y, 1.5), v(0.3, 3.0, 3.0)));
        site.build(made, &[posts[0], posts[1], upright(v(3.0, 0.0, HEIGHT + 0.6), v(0.3, 0.7, 1.0))]);
        let person = site.person(v(0.0, 0.2, 0.0));
        site.steer(person, Vec3::X * WALK);
        assert!(site.travel(person, 2.0).x > 0.9 * WALK);
    }
}

#[test]
fn triangles_with_no_area_are_no_obstacle() {
    let mut site = Site::flat();
    let floor = [v(-9.0, -9.0, 0.2), v(30.0, 0.0, 0.2), v(-9.0, 9.0, 0.2)];
    let across_a_door = [v(3.0, -0.6, 1.0), v(3.0, 0.0, 1.0), v(3.0, 0.6, 1.0)];
    let collapsed = [v(5.0, 0.0, 0.2), v(5.0, 0.0, 0.2), v(6.0, 0.0, 0.2)];
    let vertices = [floor, across_a_door, collapsed].concat();
    site.fixed(Shape::mesh(&vertices, &[[0, 1, 2], [3, 4, 5], [6, 7, 8]]).unwrap(), Pose::IDENTITY);
    let person = site.person(v(0.0, 0.0, 0.2));
    site.steer(person, Vec3::X * WALK);
    assert!(site.travel(person, 3.0).abs_diff_eq(Vec3::X * WALK, 0.05));
}

#[test]
fn a_border_holds_a_character_in_and_still_shows_where_it_is_going() {
    let mut site = Site::flat();
    site.configure(|settings| settings.bounds = Aabb::around(Vec3::ZERO, v(5.0, 5.0, 100.0)));
    let person = site.person(Vec3::ZERO);
    site.steer(person, Vec3::X * WALK);
    site.run(3.0);
    assert_near(site.feet(person).x, 4.99, 0.005);
    assert_eq!(site.state(person).velocity, Vec3::X * WALK);
}

#[test]
fn a_sensor_sees_one_entry_and_one_exit_and_slows_nobody() {
    let size = v(4.0, 4.0, 6.0);
    for shape in [cuboid(size), box_mesh(&[(size, Pose::IDENTITY)])] {
        let mut site = Site::flat();
        let mut def = BodyDef::new(BodyKind::Static, shape, Pose::at(5.0, 0.0, 1.0));
        def.sensor = true;
        let (gate, person) = (site.world.create_body(def).unwrap(), site.person(Vec3::ZERO));
        site.steer(person, Vec3::X * WALK);
        let mut events = Vec::new();
        site.watch(4.0, |site| {
            let at_gate = site.report.touches.iter().filter(|touch| touch.a.body == gate || touch.b.body == gate);
            events.extend(at_gate.map(|touch| touch.began));
        });
        assert_eq!(events, [true, false]);
        assert_near(site.feet(person).x, 4.0 * WALK, 0.15);
    }
}

#[test]
fn bad_values_are_refused_and_change_nothing() {
    let mut site = Site::flat();
    let person = site.person(Vec3::ZERO);
    site.run(0.5);
    let (world, before) = (&site.world, site.state(person));
    assert!(world.steer_character(person, Vec3::NAN).is_err());
    assert!(world.push_character(person, Vec3::INFINITY).is_err());
    assert!(world.teleport_character(person, Vec3::splat(1.0e30).as_dvec3()).is_err());
    assert!(world.resize_character(person, 2.0, 0.0, MASS).is_err());
    assert!(world.set_character_footing(person, -1.0, 1.0).is_err());
    site.run(0.5);
    assert_eq!(site.state(person), before);
}
