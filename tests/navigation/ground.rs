//! Paths and nearest points, with nobody walking.

use std::f64::consts::TAU;

use heft::collision::Shape;
use heft::glam::DVec2;

use crate::park::*;

/// Dijkstra's search over points round each disc.
fn shortest(discs: &[(DVec2, f64)], from: DVec2, to: DVec2) -> f64 {
    const SIDES: u32 = 24;
    let rim = |&(center, radius): &(DVec2, f64)| {
        let far = 1.0001 * radius / (0.5 * TAU / f64::from(SIDES)).cos();
        (0..SIDES).map(move |side| center + DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES)) * far)
    };
    let mut open: Vec<_> = discs.iter().flat_map(rim).chain([to]).map(|point| (f64::MAX, point)).collect();
    let (mut cost, mut at) = (0.0, from);
    while at != to {
        for (best, point) in open.iter_mut().filter(|(best, point)| cost + at.distance(*point) < *best) {
            let way = *point - at;
            let gap = |center: DVec2| {
                center.distance(at + way * ((center - at).dot(way) / way.length_squared()).clamp(0.0, 1.0))
            };
            if discs.iter().all(|&(center, radius)| gap(center) >= radius) {
                *best = cost + way.length();
            }
        }
        (cost, at) = open.swap_remove((0..open.len()).min_by(|&a, &b| open[a].0.total_cmp(&open[b].0)).unwrap());
    }
    cost
}

#[test]
fn a_path_among_pillars_keeps_clear_of_them_and_is_within_a_twentieth_of_the_shortest() {
    let (mut worst, mut sum) = (0.0_f64, 0.0);
    for seed in 0..cases(20) {
        let (park, mut dice, mut discs) =
            (Park::flat(), Dice(seed.wrapping_mul(2_654_435_761)), Vec::<(DVec2, f64)>::new());
        for _ in 0..2 * (seed % 20) {
            let (center, radius) = (dice.spread(18.0).truncate().as_dvec2(), 0.05 + 4.0 * dice.unit() * dice.unit());
            if discs.iter().all(|disc| disc.0.distance(center) > disc.1 + f64::from(radius) + 0.7) {
                park.fixed(Shape::cylinder(radius, 2.0).unwrap(), Pose::at(center.x, center.y, 1.0));
                discs.push((center, f64::from(radius) + 0.3));
            }
        }
        let [from, to] = [-26.0, 26.0].map(|x| dvec3(x, f64::from(dice.spread(26.0).y), 0.0));
        let path = park.path(from, to).unwrap();
        let ratio = length(&path) / shortest(&discs, from.truncate(), to.truncate());
        assert!((0.999..1.05).contains(&ratio), "seed {seed}: {ratio}");
        (worst, sum) = (worst.max(ratio), sum + ratio);
        for point in path.windows(2).flat_map(|leg| (0..100).map(|part| leg[0].lerp(leg[1], f64::from(part) / 100.0))) {
            assert!(discs.iter().all(|disc| disc.0.distance(point.truncate()) > disc.1 - 0.1), "seed {seed}: {point}");
        }
    }
    println!("At worst {worst:.4} of the shortest, and {:.4} in the mean", sum / f64::from(cases(20)));
}

#[test]
fn a_path_follows_the_hills_and_goes_round_a_cliff_that_is_beyond_its_limit() {
    let park = Park::with(|_| {});
    // A rise of 6 m, whose slope goes from 56 degrees at y = 0 to 22 at y = 44.
    let height = |x: f32, y: f32| 6.0 * ((x - 20.0) / (4.0 + y / 4.0)).clamp(0.0, 1.0);
    let heights: Vec<_> = (0..45 * 45).map(|at| height((at % 45) as f32, (at / 45) as f32)).collect();
    park.fixed(Shape::height_field(45, 45, Vec2::ONE, &heights).unwrap(), Pose::IDENTITY);
    let (from, to, mut profile) = (dvec3(10.0, 2.0, 0.0), dvec3(40.0, 2.0, 6.0), Profile::default());
    let path = park.path(from, to).unwrap();
    assert!(path.iter().any(|point| point.y > 7.0), "{path:?}");
    for point in path.windows(2).flat_map(|leg| [leg[0].midpoint(leg[1]), leg[1]]) {
        assert_near(point.z, height(point.x as f32, point.y as f32), 0.5);
    }
    profile.slope_limit = 1.0;
    assert!(park.navigator.find_path(&profile, from, to).unwrap().unwrap().iter().all(|point| point.y < 2.1));
    profile.slope_limit = 0.3;
    assert_eq!(park.navigator.find_path(&profile, from, to), Ok(Err(PathStatus::Unreachable)));
}

#[test]
fn the_nearest_point_is_on_the_nearest_level_and_a_radius_from_the_wall() {
    let park = Park::with(|_| {});
    park.fixed(Shape::plane(Vec3::Z, 0.0).unwrap(), Pose::IDENTITY);
    park.wall(500.0, 0.0, vec3(2.0, 9.0, 9.0));
    park.fixed(sheet(4, 2.0), Pose::at(500.0, 20.0, 3000.0));
    let nearest = |point, reach| park.navigator.nearest_point(&Profile::default(), point, reach).unwrap();
    let beside = nearest(dvec3(500.5, 0.0, 1.0), 5.0).unwrap();
    assert!(beside.abs_diff_eq(dvec3(501.3, 0.0, 0.0), 0.1), "{beside}");
    assert!(nearest(dvec3(504.0, 24.5, 2990.0), 20.0).unwrap().abs_diff_eq(dvec3(504.0, 24.5, 3000.0), 0.01));
    assert_eq!(nearest(dvec3(504.0, 24.0, 2970.0), 20.0), None);
    assert_eq!(park.path(dvec3(0.0, 0.0, 50.0), DVec3::ZERO), Err(PathStatus::InvalidStart));
    assert_eq!(park.path(DVec3::ZERO, dvec3(0.0, 0.0, 50.0)), Err(PathStatus::InvalidGoal));
    assert_eq!(park.path(dvec3(504.0, 0.0, 0.0), dvec3(504.0, 24.0, 3000.0)), Err(PathStatus::Unreachable));
}

#[test]
fn a_costly_volume_is_gone_round_by_those_who_save_by_it_and_an_obstacle_by_all() {
    let park = Park::flat();
    let costs = [1.0, 1.1, 5.0, f32::INFINITY, 1.0, 1.0, 1.0, 1.0];
    let mut volume = Volume { shape: block(10.0, 10.0, 1.0), pose: Pose::IDENTITY, costs };
    let lengths = |volume: Option<&Volume>| {
        park.navigator.set_volume(7, volume.cloned()).unwrap();
        [0, 1, 2, 3].map(|kind| {
            let mut profile = Profile::default();
            profile.kind = kind;
            length(&park.navigator.find_path(&profile, DVec3::X * -10.0, DVec3::X * 10.0).unwrap().unwrap()).round()
        })
    };
    assert_eq!(lengths(Some(&volume)), [20.0, 20.0, 24.0, 24.0]);
    volume.costs = [f32::INFINITY; KINDS];
    assert_eq!(lengths(Some(&volume)), [25.0; 4]);
    assert_eq!(lengths(None), [20.0; 4]);
}

#[test]
fn tiles_are_made_only_where_they_are_needed_and_keep_within_their_memory() {
    const LIMIT: usize = 30_000;
    let park = Park::with(|settings| settings.tile_bytes = LIMIT);
    park.fixed(flat_terrain(513), Pose::IDENTITY);
    assert_eq!(park.navigator.tiles_and_bytes(), (0, 0));
    park.path(dvec3(98.0, 98.0, 0.0), dvec3(102.0, 102.0, 0.0)).unwrap();
    assert!(park.navigator.tiles_and_bytes().0 <= 9);
    assert_eq!(park.path(dvec3(5.0, 9.0, 0.0), dvec3(500.0, 400.0, 0.0)).unwrap().len(), 2);
    assert!(park.navigator.tiles_and_bytes().1 <= LIMIT);
}

#[test]
fn a_search_without_end_gives_up_and_a_tile_beyond_its_limit_has_no_floor() {
    let (park, mut profile) = (Park::with(|_| {}), Profile::default());
    profile.radius = 0.5;
    park.fixed(block(9000.0, 9000.0, 1.0), Pose::at(0.0, 0.0, -0.5));
    park.fixed(block(9000.0, 9000.0, 1.0), Pose::at(0.0, 0.0, 49.5));
    assert_eq!(park.navigator.find_path(&profile, DVec3::ZERO, DVec3::Z * 50.0), Ok(Err(PathStatus::Unreachable)));
    (0..2000).for_each(|level| _ = park.fixed(block(9.0, 9.0, 0.1), Pose::at(4.0, 4.0, 60.0 + f64::from(level))));
    assert_eq!(park.navigator.nearest_point(&profile, dvec3(4.0, 4.0, 0.0), 3.0), Ok(None));
    assert!(
        park.navigator.find_path(&profile, dvec3(-9.0, 4.0, 0.0), dvec3(19.0, 4.0, 0.0)).unwrap().unwrap().len() > 2
    );
}

#[test]
fn bad_input_is_refused() {
    let (park, mut profile) = (Park::flat(), Profile::default());
    let (navigator, agent) = (&park.navigator, park.agent(0.0, 0.0, Task::Stop));
    assert!(navigator.find_path(&profile, DVec3::NAN, DVec3::ZERO).is_err());
    assert!(navigator.nearest_point(&profile, DVec3::ZERO, 129.0).is_err());
    profile.radius = 5.1;
    assert!(navigator.find_path(&profile, DVec3::ZERO, DVec3::ZERO).unwrap_err().to_string().contains("radius"));
    for count in [1, MAX_WAYPOINTS + 1] {
        assert!(navigator.assign(agent, Task::Patrol { points: vec![DVec3::ZERO; count], pauses: false }).is_err());
    }
    assert!(navigator.set_zones(2, &[1, 2, 3]).is_err() && navigator.update(f32::NAN).is_err());
    let volume = Volume { shape: cube(1.0), pose: Pose::IDENTITY, costs: [2.0; KINDS] };
    (0..MAX_VOLUMES as u64).for_each(|number| navigator.set_volume(number, Some(volume.clone())).unwrap());
    assert!(navigator.set_volume(u64::MAX, Some(volume)).is_err());
    park.world.destroy_character(agent).and(navigator.update(FRAME)).unwrap();
    assert!(navigator.assign(agent, Task::Evade).is_err());
}
