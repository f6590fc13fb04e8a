//! Whole vehicles on roads, on water and in the air.

use heft::collision::Shape;
use heft::glam::{Quat, Vec3, Vec4};
use heft::math::Pose;
use heft::physics::VehicleParameter::{self, AngularMotorDirection, LinearMotorDirection};
use heft::physics::{BodyDef, BodyId, BodyKind, VehicleDef, VehicleFlags, VehicleModel, VehicleType};

use crate::site::*;

pub const RIDE_HEIGHT: f32 = 0.3;

pub fn hull() -> Shape {
    cuboid(v(3.0, 1.8, 2.0 * RIDE_HEIGHT))
}

pub fn hull_on_wheels() -> Shape {
    let wheel = |x, y| (Shape::sphere(RIDE_HEIGHT).unwrap(), Pose::at(x, y, 0.0));
    let body = (hull(), Pose::at(0.0, 0.0, 0.2));
    Shape::compound(&[body, wheel(1.2, 0.9), wheel(1.2, -0.9), wheel(-1.2, 0.9), wheel(-1.2, -0.9)]).unwrap()
}

pub fn vehicle(site: &Site, kind: VehicleType, shape: Shape, pose: Pose) -> BodyId {
    let body = site.world.create_body(BodyDef::new(BodyKind::Dynamic, shape, pose)).unwrap();
    site.world.set_vehicle(body, Some(VehicleDef::preset(kind, VehicleModel::UbOde))).unwrap();
    body
}

pub fn drive(site: &mut Site, body: BodyId, motors: &[VehicleParameter], seconds: f32, mut look: impl FnMut(&Site)) {
    let set = |site: &Site| motors.iter().for_each(|&motor| site.world.set_vehicle_parameter(body, motor).unwrap());
    set(site);
    site.watch(seconds, |site| {
        look(site);
        set(site);
    });
}

#[test]
fn a_car_crosses_seams_at_forty_metres_a_second_without_a_bump() {
    let tiles: Vec<_> = (-16..16_i8).map(|i| (v(4.0, 8.0, 0.5), Pose::at(4.0 * f64::from(i), 0.0, -0.25))).collect();
    for (road, shape) in [Some(Made::OfPrims), Some(Made::OfMesh), None]
        .into_iter()
        .flat_map(|road| [(road, hull()), (road, hull_on_wheels())])
    {
        let mut site = road.map_or_else(Site::flat, |_| Site::without_terrain());
        road.into_iter().for_each(|made| site.build(made, &tiles));
        let car = vehicle(&site, VehicleType::Car, shape, pose(v(-60.0, 0.0, RIDE_HEIGHT), Quat::IDENTITY));
        site.run(0.5);
        site.world.set_linear_velocity(car, Vec3::X * 40.0).unwrap();
        drive(&mut site, car, &[LinearMotorDirection(Vec3::X * 40.4)], 2.8, |site| {
            let velocity = site.body(car).linear_velocity;
            assert!(velocity.abs_diff_eq(Vec3::X * 40.0, 0.05), "{road:?}: {velocity}");
            assert_near(site.position(car).z, RIDE_HEIGHT, 0.005);
        });
    }
}

#[test]
fn a_car_climbs_a_ramp_and_parks_on_it() {
    for shape in [hull(), hull_on_wheels()] {
        let mut site = Site::with_terrain(|x, _| 0.2 * x.max(0.0));
        let car = vehicle(&site, VehicleType::Car, shape, pose(v(-10.0, 0.0, RIDE_HEIGHT), Quat::IDENTITY));
        for speed in [10.0, -3.0] {
            drive(
                &mut site,
                car,
                &[LinearMotorDirection(Vec3::X * speed)],
                if speed > 0.0 { 7.0 } else { 2.0 },
                |_| {},
            );
            drive(&mut site, car, &[LinearMotorDirection(Vec3::ZERO)], 4.0, |_| {});
            let parked = site.position(car);
            drive(&mut site, car, &[LinearMotorDirection(Vec3::ZERO)], 20.0, |_| {});
            assert!(
                parked.z > 3.0 && site.position(car).abs_diff_eq(parked, 0.005),
                "{parked} to {}",
                site.position(car)
            );
        }
        site.run(2.0);
        assert!(site.body(car).asleep);
    }
}

#[test]
fn a_boat_rides_level_through_a_turn() {
    let mut site = Site::flat();
    site.configure(|settings| settings.water_level = 10.0);
    let boat = vehicle(&site, VehicleType::Boat, hull(), Pose::at(0.0, 0.0, 10.21));
    drive(
        &mut site,
        boat,
        &[LinearMotorDirection(Vec3::X * 10.0), AngularMotorDirection(Vec3::Z * 0.3)],
        12.0,
        |site| {
            assert_near(site.position(boat).z, 10.21, 0.01);
            assert!(site.tilt(boat) < 0.5);
        },
    );
    assert!(site.heading(boat) > 90.0 && site.body(boat).linear_velocity.length() > 5.0);
}

#[test]
fn a_plane_banks_into_its_turn() {
    let mut site = Site::flat();
    let plane = vehicle(&site, VehicleType::Airplane, hull(), Pose::at(0.0, 0.0, 500.0));
    drive(
        &mut site,
        plane,
        &[LinearMotorDirection(Vec3::X * 30.0), AngularMotorDirection(Vec3::X * -12.0)],
        10.0,
        |_| {},
    );
    let left_wing = site.body(plane).pose.rotation * Vec3::Y;
    let (heading, left) = (site.heading(plane), site.position(plane).y);
    assert!(left_wing.z < -0.03 && heading > 5.0 && left > 2.0, "{left_wing}, {heading}°, {left} m");
}

#[test]
fn a_balloon_reaches_its_height_before_it_sleeps() {
    let mut site = Site::flat();
    let balloon = vehicle(&site, VehicleType::Balloon, hull(), Pose::at(0.0, 0.0, 2.0));
    site.run(90.0);
    assert_near(site.position(balloon).z, 5.21, 0.05);
    assert!(site.body(balloon).asleep);
}

#[test]
fn the_odd_values_of_real_scripts_drive_well() {
    use VehicleParameter::*;
    let mut site = Site::flat();
    let car = vehicle(&site, VehicleType::Car, hull(), Pose::at(-50.0, 0.0, 0.3));
    site.world.set_vehicle_flags(car, VehicleFlags::HOVER_UP_ONLY, false).unwrap();
    let odd = [
        ReferenceFrame(Quat::from_vec4(Vec4::ZERO)),
        HoverHeight(0.0),
        HoverEfficiency(0.0),
        HoverTimescale(0.0),
        LinearFrictionTimescale(v(10_000.0, 0.0, 10_000.0)),
        LinearMotorDecayTimescale(0.1),
        AngularMotorDecayTimescale(0.1),
    ];
    odd.iter().for_each(|&parameter| site.world.set_vehicle_parameter(car, parameter).unwrap());
    drive(&mut site, car, &[LinearMotorDirection(Vec3::X * 10.0)], 8.0, |site| {
        assert_near(site.position(car).z, 0.3, 0.005)
    });
    assert!(site.body(car).linear_velocity.abs_diff_eq(Vec3::X * 10.0, 0.05));
    site.world.set_position(car, v(0.0, 0.0, 30.0).as_dvec3()).unwrap();
    site.run(1.0);
    assert_near(site.body(car).linear_velocity.z, -GRAVITY, 0.1);
}

#[test]
fn lsl_numbers_name_parameters() {
    assert_eq!(VehicleParameter::from_lsl(16, &[2.0]), Ok(VehicleParameter::LinearFrictionTimescale(Vec3::splat(2.0))));
    assert_eq!(VehicleParameter::from_lsl(18, &[1.0, 2.0, 3.0]), Ok(LinearMotorDirection(v(1.0, 2.0, 3.0))));
    assert!(
        VehicleParameter::from_lsl(24, &[1.0, 2.0, 3.0]).is_err() && VehicleParameter::from_lsl(99, &[1.0]).is_err()
    );
}
