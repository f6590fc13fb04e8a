//! Vehicles on roads as rough as people build them.

use heft::collision::Shape;
use heft::glam::{Quat, Vec3};
use heft::math::Pose;
use heft::physics::VehicleParameter::{AngularFrictionTimescale, LinearMotorDirection, LinearMotorTimescale};
use heft::physics::{BodyDef, BodyId, BodyKind, VehicleType};

use crate::driving::{RIDE_HEIGHT, drive, hull, hull_on_wheels, vehicle};
use crate::site::*;

fn cars() -> [(&'static str, Shape); 5] {
    let on_wheels = |wheel: Shape, turn: Quat| {
        let corners = [(1.2, 0.9), (1.2, -0.9), (-1.2, 0.9), (-1.2, -0.9)];
        let wheels = corners.map(|(x, y)| (wheel.clone(), pose(v(x, y, 0.0), turn)));
        Shape::compound(&[&wheels[..], &[(hull(), Pose::at(0.0, 0.0, 0.2))]].concat()).unwrap()
    };
    let across = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let rim = (0..24).map(|i| yaw(30.0 * i as f32) * v(RIDE_HEIGHT, 0.0, if i < 12 { 0.1 } else { -0.1 }));
    [
        ("box", hull()),
        ("balls", hull_on_wheels()),
        ("cylinders", on_wheels(Shape::cylinder(RIDE_HEIGHT, 0.1).unwrap(), across)),
        ("polygons", on_wheels(Shape::convex_hull(&rim.collect::<Vec<_>>()).unwrap(), across)),
        ("blocks", on_wheels(cuboid(Vec3::splat(2.0 * RIDE_HEIGHT)), Quat::IDENTITY)),
    ]
}

/// A slab whose top begins at x = 0, `lip` above a road, and is turned by `bend` from there. All of it lies on `slope`.
fn road(made: Made, slope: Quat, lip: f32, bend: Quat) -> Site {
    let site = Site::without_terrain();
    let before = (v(40.0, 12.0, 0.5), pose(slope * v(-20.0, 0.0, -0.25), slope));
    let after = (v(60.0, 12.0, 0.5), pose(slope * (Vec3::Z * lip + bend * v(30.0, 0.0, -0.25)), slope * bend));
    // Two builds, so that a mesh does not know its neighbour.
    site.build(made, &[before]);
    site.build(made, &[after]);
    site
}

fn launch(site: &mut Site, shape: &Shape, lie: Quat, start: f32, speed: f32) -> BodyId {
    let car = vehicle(site, VehicleType::Car, shape.clone(), pose(lie * v(start, 0.0, RIDE_HEIGHT), lie));
    site.world.set_vehicle_parameter(car, LinearMotorTimescale(0.2)).unwrap();
    site.world.set_vehicle_parameter(car, AngularFrictionTimescale(v(1000.0, 1000.0, 0.5))).unwrap();
    site.world.set_linear_velocity(car, lie * Vec3::X * speed).unwrap();
    car
}

#[test]
fn a_car_crosses_a_lip_at_any_speed_without_a_check_or_a_hop() {
    let mut faults = Vec::new();
    for (made, (name, shape)) in BOTH_WAYS.into_iter().flat_map(|made| cars().map(|car| (made, car))) {
        let low = [0.004, 0.015, 0.03].into_iter().flat_map(|lip| [0.5, 3.0, 11.0, 40.0].map(|speed| (lip, speed)));
        for (lip, speed) in low.chain([0.06, 0.1].into_iter().flat_map(|lip| [3.0, 11.0, 40.0].map(|v| (lip, v)))) {
            for heading in [0.0, 7.0] {
                let mut site = road(made, Quat::IDENTITY, lip, Quat::IDENTITY);
                let car = launch(&mut site, &shape, yaw(heading), -2.0 - 0.1 * speed, speed);
                let (mut slowest, mut highest) = (speed, 0.0f32);
                drive(&mut site, car, &[LinearMotorDirection(Vec3::X * speed)], 0.3 + 5.0 / speed, |site| {
                    slowest = slowest.min(site.body(car).linear_velocity.x);
                    highest = highest.max(site.position(car).z - RIDE_HEIGHT - lip);
                });
                if slowest < 0.95 * speed || highest > 0.01 || site.position(car).z < RIDE_HEIGHT + lip - 0.005 {
                    faults
                        .push(format!("{name} {made:?} {lip} m, {speed} m/s, {heading}°: {slowest} m/s, {highest} m"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_car_crosses_a_lip_on_a_slope_at_a_ramp_a_crest_and_a_twist() {
    let (level, twist) = (Quat::IDENTITY, Quat::from_rotation_x(0.008));
    let lies = [(10.0, level), (-10.0, level), (0.0, rising(5.0)), (5.0, rising(-5.0)), (3.0, rising(-3.0) * twist)];
    let mut faults = Vec::new();
    for (made, (name, shape)) in BOTH_WAYS.into_iter().flat_map(|made| cars().map(|car| (made, car))) {
        for ((slope, bend), speed) in lies.into_iter().flat_map(|lie| [2.0, 8.0, 25.0].map(|speed| (lie, speed))) {
            // The same road with no lip is the measure.
            let [smooth, rough] = [0.0, 0.022].map(|lip| {
                let mut site = road(made, rising(slope), lip, bend);
                let car = launch(&mut site, &shape, rising(slope), -2.0 - 0.1 * speed, speed);
                drive(&mut site, car, &[LinearMotorDirection(Vec3::X * speed)], 0.3 + 6.0 / speed, |_| {});
                site.position(car)
            });
            if smooth.x < 2.0 || rough.distance(smooth) > 0.15 {
                faults.push(format!("{name} {made:?} {slope}° {bend}, {speed} m/s: {rough} and not {smooth}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_car_leaves_the_land_for_a_prim_and_comes_back() {
    for (name, shape) in cars() {
        let mut site = Site::with_terrain(|x, y| 0.002 * (x + y).sin());
        site.block(v(5.0, 0.0, -0.22), v(10.0, 8.0, 0.5));
        let car = launch(&mut site, &shape, Quat::IDENTITY, -5.0, 6.0);
        drive(&mut site, car, &[LinearMotorDirection(Vec3::X * 6.0)], 4.0, |_| {});
        assert!(site.position(car).x > 18.0, "{name}: {}", site.position(car));
    }
}

#[test]
fn a_kerb_and_a_wall_of_thin_slabs_stop_a_car() {
    let kerb = vec![(v(9.0, 12.0, 0.5), Pose::at(4.5, 0.0, 0.0))];
    let slabs = (0..30).map(|i| (v(1.0, 12.0, 0.03), pose(v(0.5, 0.0, 0.015 + 0.03 * i as f32), Quat::IDENTITY)));
    for (made, obstacle) in
        BOTH_WAYS.into_iter().flat_map(|made| [(made, kerb.clone()), (made, slabs.clone().collect())])
    {
        for speed in [1.0, 8.0, 30.0] {
            let mut site = Site::flat();
            site.build(made, &obstacle);
            let car = launch(&mut site, &hull(), Quat::IDENTITY, -3.0, speed);
            drive(&mut site, car, &[LinearMotorDirection(Vec3::X * speed.min(2.0))], 5.0, |_| {});
            let at = site.position(car);
            assert!(at.x < -1.48 && at.z < RIDE_HEIGHT + 0.04, "{made:?} at {speed} m/s: {at}");
        }
    }
}

#[test]
fn a_car_scrapes_along_a_rail_of_uneven_lengths() {
    let mut faults = Vec::new();
    for (made, (name, shape)) in BOTH_WAYS.into_iter().flat_map(|made| cars().map(|car| (made, car))) {
        for (speed, side) in [2.0, 12.0, 30.0].into_iter().flat_map(|speed| [(speed, 1.0), (speed, -1.0)]) {
            // The same rail with no lips is the measure.
            let [smooth, rough] = [0.0, 0.03].map(|lip| {
                let mut site = Site::flat();
                for length in 0..8 {
                    let middle = v(5.0 * length as f32, side * (1.6 - lip * (length % 2) as f32), 0.5);
                    site.build(made, &[(v(5.0, 0.2, 1.0), pose(middle, Quat::IDENTITY))]);
                }
                let car = launch(&mut site, &shape, Quat::IDENTITY, 0.0, speed);
                drive(&mut site, car, &[LinearMotorDirection(v(speed, side * 0.1 * speed, 0.0))], 30.0 / speed, |_| {});
                site.position(car)
            });
            if smooth.x < 28.0 || rough.distance(smooth) > 0.5 {
                faults.push(format!("{name} {made:?} {speed} m/s, side {side}: {rough} and not {smooth}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_narrow_vehicle_does_not_slip_into_the_joint_of_a_wall() {
    let halves = [-2.0, 2.0].map(|y| (v(0.1, 4.0, 2.0), Pose::at(0.05, y, 1.0)));
    let pickets = (-80..80).map(|i| (v(0.1, 0.04, 2.0), Pose::at(0.05, 0.05 * f64::from(i), 1.0))).collect::<Vec<_>>();
    for (made, wall) in BOTH_WAYS.into_iter().flat_map(|made| [(made, &halves[..]), (made, &pickets[..])]) {
        for (width, speed) in [0.05, 0.2, 0.5].into_iter().flat_map(|width| [1.0, 8.0, 30.0].map(|v| (width, v))) {
            let mut site = Site::flat();
            site.build(made, wall);
            let bike = launch(&mut site, &cuboid(v(3.0, width, 2.0 * RIDE_HEIGHT)), Quat::IDENTITY, -3.0, speed);
            drive(&mut site, bike, &[LinearMotorDirection(Vec3::X * speed.min(2.0))], 2.5, |_| {});
            assert!(site.position(bike).x < 0.0, "{made:?}, {width} m at {speed} m/s: {}", site.position(bike));
        }
    }
}

#[test]
fn a_car_rests_astride_a_lip() {
    for (made, (name, shape)) in BOTH_WAYS.into_iter().flat_map(|made| cars().map(|car| (made, car))) {
        for start in [-1.51, -1.3, -1.2, 0.0, 1.1] {
            let mut site = road(made, Quat::IDENTITY, 0.03, Quat::IDENTITY);
            let car = vehicle(&site, VehicleType::Car, shape.clone(), pose(v(start, 0.0, 0.34), Quat::IDENTITY));
            site.run(4.0);
            assert!(site.body(car).asleep && (site.position(car).x - start).abs() < 0.1, "{name} {made:?} {start}");
        }
    }
}

#[test]
fn only_a_body_with_a_skid_slides_over_a_lip() {
    for (skid_height, crosses) in [(0.0, false), (0.05, false), (0.1, true)] {
        let mut site = road(Made::OfPrims, Quat::IDENTITY, 0.08, Quat::IDENTITY);
        let mut def = BodyDef::new(BodyKind::Dynamic, hull(), pose(v(-3.0, 0.0, RIDE_HEIGHT), Quat::IDENTITY));
        (def.linear_velocity, def.material.friction, def.skid_height) = (Vec3::X * 3.0, 0.0, skid_height);
        let sledge = site.world.create_body(def).unwrap();
        site.run(3.0);
        assert_near(site.position(sledge).x, if crosses { 6.0 } else { -1.5 }, 0.1);
    }
}

#[test]
fn a_parked_car_pulls_away_in_low_gear_and_grips_again_when_it_is_no_vehicle() {
    for (name, shape) in cars() {
        let mut site = Site::flat();
        let car = vehicle(&site, VehicleType::Car, shape, Pose::at(0.0, 0.0, RIDE_HEIGHT.into()));
        site.run(2.0);
        drive(&mut site, car, &[LinearMotorDirection(Vec3::X * 0.2)], 1.0, |_| {});
        // The motor closes 63% of the gap in its timescale of 1 s.
        assert_near(site.body(car).linear_velocity.x, 0.126, 0.01);
        site.world.set_vehicle(car, None).unwrap();
        site.step();
        assert!(site.body(car).linear_velocity.x < 0.001, "{name}");
    }
}
