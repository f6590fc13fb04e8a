//! Generated buildings, whose plans say which rooms can be reached.

use heft::collision::Shape;

use crate::park::*;

/// Rooms on several floors, with doors here and there, and flights of stairs or ramps along the south wall.
struct Building {
    pose: Pose,
    blocks: Vec<(Vec3, Pose)>,
    /// A spot in each, and the lowest room that it is joined to. Room 0 is the yard.
    rooms: Vec<(Vec3, usize)>,
}

impl Building {
    fn new(dice: &mut Dice, profile: &Profile) -> Self {
        let mut between = |low: f32, high: f32| low + dice.unit() * (high - low);
        let scale = (profile.radius / 0.3).max(1.0);
        let (side, storey) = (between(4.5, 7.0) * scale, profile.height.max(1.8) + between(1.0, 2.0));
        let ([columns, rows, floors], thickness) =
            ([between(3.0, 5.0), between(1.0, 4.0), between(1.0, 5.0)].map(|n| n as usize), between(0.02, 0.4));
        let place = vec3(
            between(0.0, 900.0),
            between(0.0, 900.0),
            if between(0.0, 3.0) < 1.0 { between(0.0, 4000.0) } else { 20.0 },
        );
        let pose = Pose::new(place.as_dvec3(), Quat::from_rotation_z(between(-3.0, 7.0).max(0.0)));
        let mut all = Self { pose, blocks: Vec::new(), rooms: vec![(vec3(-3.0, -3.0, 0.0) * scale, 0)] };
        let (long, lane) = (columns as f32 * side, between(1.0, 1.8) * scale);
        all.block(vec3(-6.0 * scale, -6.0 * scale, -1.0), vec3(long + 3.0, rows as f32 * side + 3.0, 0.0));
        let (mut landing, mut sills) = (0, [0.0; 2]);
        for floor in 0..floors {
            let (z, first) = (floor as f32 * storey, all.rooms.len());
            let exit = if floor % 2 == 0 { 0 } else { columns - 1 };
            for (y, x) in (0..rows).flat_map(|y| (0..columns).map(move |x| (y, x))) {
                let (corner, room) = (vec3(x as f32 * side, y as f32 * side, z), all.rooms.len());
                all.rooms.push((corner + vec3(0.5, 0.3, 0.0) * side, room));
                // With cracks between the slabs, as people leave them.
                all.block(corner + vec3(0.01, 0.01, storey - 0.2), corner + vec3(side - 0.01, side - 0.01, storey));
                let table = corner + vec3(between(0.3, 0.5), 0.55, 0.0) * side;
                all.block(table, table + vec3(between(0.02, 0.2) * side, 0.1 * side, between(0.1, 1.5)));
                let west = (x > 0).then(|| room - 1);
                let south = if y > 0 { Some(room - columns) } else { (x == exit).then_some(landing) };
                let east_and_north = [
                    (corner + Vec3::X * side, Vec3::Y, x + 1 == columns),
                    (corner + Vec3::Y * side, Vec3::X, y + 1 == rows),
                ];
                let outer = east_and_north.into_iter().filter(|wall| wall.2).map(|wall| (wall.0, wall.1, None));
                for (start, along, other) in
                    [(corner, Vec3::Y, west), (corner, Vec3::X, south)].into_iter().chain(outer)
                {
                    let across = (Vec3::X + Vec3::Y - along) * (thickness / 2.0);
                    let mut part = |from: f32, to: f32, low: f32, high: f32| {
                        all.block(
                            start + along * from - across + Vec3::Z * low,
                            start + along * to + across + Vec3::Z * high,
                        );
                    };
                    let Some(other) = other else {
                        part(0.0, side, 0.0, storey);
                        continue;
                    };
                    // One in five is too narrow, too low, or has too high a sill.
                    let (flaw, step) = (
                        between(0.0, if other < first { 45.0 } else { 15.0 }) as u32,
                        profile.step_height.min(0.45 * profile.height),
                    );
                    let width =
                        profile.radius * 2.0 + if flaw == 0 { -0.03 } else { between(0.3, 0.9) * scale.min(1.5) };
                    sills = if flaw == 1 { [step + 0.25, 0.0] } else { [0.0, sills[1] + 1.0] };
                    let sill = sills[0] + if flaw > 10 { between(0.0, 0.5 * step) } else { 0.0 };
                    let top = if flaw == 2 { 0.9 * profile.height } else { sill + profile.height + between(0.2, 0.6) };
                    let from = between(0.25, 0.4) * side;
                    part(0.0, from, 0.0, storey);
                    part(from + width, side, 0.0, storey);
                    part(from, from + width, top.min(storey - 0.1), storey);
                    part(from, from + width, -0.1, sill);
                    if flaw > 2 {
                        all.join(room, other);
                    }
                }
            }
            if floor + 1 == floors {
                break;
            }
            let (goes_east, below) = (floor % 2 == 0, landing);
            let (top, y) = (
                if goes_east { long - side } else { 0.0 },
                if goes_east { -lane } else { -2.0 * lane } - thickness / 2.0,
            );
            all.block(vec3(top, -2.0 * lane - thickness / 2.0, z + storey - 0.2), vec3(top + side, 0.0, z + storey));
            landing = all.rooms.len();
            all.rooms.push((vec3(top + 0.5 * side, -lane, z + storey), landing));
            let (run, kind) = (long - 2.0 * side, between(0.0, 8.0) as u32);
            let x = |share: f32| side + run * if goes_east { share } else { 1.0 - share };
            let count = (storey / between(0.15, 0.35).min(0.35 * profile.height)).ceil();
            if kind == 0 {
                continue;
            } else if kind < 4 || run / count < 0.2 {
                let turn = Quat::from_rotation_y(storey.atan2(run) * if goes_east { -1.0 } else { 1.0 });
                let center = vec3(x(0.5), y + 0.5 * lane, z + 0.5 * storey) - turn * Vec3::Z * 0.05;
                all.blocks.push((vec3(run.hypot(storey), lane, 0.1), Pose::new(center.as_dvec3(), turn)));
            } else {
                for step in (0..count as u32).map(|step| step as f32) {
                    let (ends, height) =
                        ([x(step / count), x((step + 1.0) / count)], z + storey * (step + 1.0) / count);
                    let depth = if kind < 6 { 0.05 } else { storey / count };
                    all.block(
                        vec3(ends[0].min(ends[1]), y, height - depth),
                        vec3(ends[0].max(ends[1]), y + lane, height),
                    );
                }
            }
            all.join(landing, below);
        }
        all
    }

    fn block(&mut self, low: Vec3, high: Vec3) {
        self.blocks.push((high - low, Pose::new(low.midpoint(high).as_dvec3(), Quat::IDENTITY)));
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.rooms[a].1, self.rooms[b].1);
        self.rooms.iter_mut().filter(|room| room.1 == a.max(b)).for_each(|room| room.1 = a.min(b));
    }

    /// As prims, as one compound, or as meshes.
    fn build(&self, park: &Park, manner: u32) {
        let shape = |size: Vec3| if manner == 2 { meshed_block(size) } else { block(size.x, size.y, size.z) };
        let parts: Vec<_> = self.blocks.iter().map(|&(size, pose)| (shape(size), pose)).collect();
        if manner == 1 {
            park.fixed(Shape::compound(&parts).unwrap(), self.pose);
        } else {
            parts.into_iter().for_each(|(shape, pose)| _ = park.fixed(shape, self.pose.compose(&pose)));
        }
    }
}

#[test]
fn walkers_of_all_sizes_reach_the_rooms_that_they_can_and_report_the_others() {
    let (mut tried, mut missed, mut shut) = (0, 0, 0);
    for seed in 0..cases(24) {
        let (mut dice, mut park) = (Dice(seed.wrapping_mul(2_654_435_761)), Park::with(|_| {}));
        let mut def = AgentDef::default();
        (def.profile.radius, def.profile.height) =
            [(0.3, 1.8), (0.3, 2.1), (0.15, 0.6), (0.6, 2.5), (0.25, 1.0)][dice.below(5)];
        (def.speed, park.step) = ([1.5, 3.2, 6.0, 15.0][dice.below(4)], [FRAME, FRAME, 1.0 / 60.0][dice.below(3)]);
        let building = Building::new(&mut dice, &def.profile);
        building.build(&park, seed % 3);
        let agent = park.agent_with(building.pose.point(building.rooms[0].0), |own| *own = def);
        for _ in 0..8 {
            let (spot, joined) = building.rooms[dice.below(building.rooms.len())];
            let (goal, from) = (building.pose.point(spot), park.at(agent));
            let (end, seconds) = park.send(agent, goal);
            let at = park.at(agent) - DVec3::Z * f64::from(0.5 * def.profile.height);
            let [from, local] = [from, at].map(|point| building.pose.local_point(point));
            let story = format!("seed {seed}, {def:?}: {end:?} after {seconds} s at {local}, from {from} to {spot}");
            if joined != 0 {
                assert!(end == Some(PathStatus::Unreachable) && seconds < 1.0, "{story}");
                shut += 1;
                continue;
            }
            tried += 1;
            if end != Some(PathStatus::Reached) || at.distance(goal) > 0.3 {
                println!("{story}");
                missed += 1;
                park.world.teleport_character(agent, goal + DVec3::Z * f64::from(0.5 * def.profile.height)).unwrap();
            }
        }
    }
    println!("Reached {} of {tried} goals, and reported {shut} as unreachable", tried - missed);
    assert!(100 * missed <= tried && shut > 0);
}

#[test]
fn winding_stairs_are_climbed_and_come_down() {
    for seed in 0..cases(12) {
        let (mut dice, mut park) = (Dice(seed.wrapping_mul(2_654_435_761)), Park::flat());
        let (reach, rise) = (1.4 + 1.5 * dice.unit(), 0.17 + 0.18 * dice.unit());
        let (angle, count) = (std::f32::consts::TAU * rise / (2.9 + dice.unit()), (8.0 / rise) as u32);
        let center = dice.spread(8.0).with_z(0.0).as_dvec3();
        park.fixed(Shape::cylinder(0.15, 12.0).unwrap(), Pose::new(center, Quat::IDENTITY));
        let tread = |step: u32| {
            Pose::new(center + DVec3::Z * f64::from(rise * step as f32), Quat::from_rotation_z(angle * step as f32))
        };
        let wedge = [0.0, -0.05]
            .map(|z| [vec3(0.0, 0.0, z), vec3(reach, -0.55 * angle * reach, z), vec3(reach, 0.55 * angle * reach, z)]);
        (1..=count).for_each(|step| _ = park.fixed(Shape::convex_hull(wedge.as_flattened()).unwrap(), tread(step)));
        let speed = 1.0 + 6.0 * dice.unit();
        let agent = park.agent_with(dvec3(-20.0, 0.0, 0.0), |def| def.speed = speed);
        for goal in [tread(count - 2).point(Vec3::X * 0.6 * reach), DVec3::X * 20.0] {
            let end = park.send(agent, goal).0;
            assert!(
                end == Some(PathStatus::Reached) && park.at(agent).distance(goal) < 1.3,
                "seed {seed}, {reach} {rise} {speed}: {end:?} at {}",
                park.at(agent) - center
            );
        }
    }
}
