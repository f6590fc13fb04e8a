//! Many joints together: chains, beams, arms, loops and nets, under heavy loads.

use std::f32::consts::FRAC_PI_2;

use crate::stage::*;

/// Bodies that do not collide, and their joints.
struct Rig {
    stage: Stage,
    bodies: Vec<BodyId>,
    joints: Vec<JointId>,
}

impl Rig {
    fn new() -> Self {
        Self { stage: Stage::with(|settings| settings.allow_sleep = false), bodies: Vec::new(), joints: Vec::new() }
    }

    fn part(&mut self, size: Vec3, at: Vec3, mass: f32) -> BodyId {
        self.bodies.push(self.stage.body_with(
            block(size.x, size.y, size.z),
            Pose::new(at.into(), Quat::IDENTITY),
            |def| {
                (def.mass, def.filter.mask) = (Mass::Total(mass), 0);
            },
        ));
        self.bodies[self.bodies.len() - 1]
    }

    /// The joint's Z axis lies along the world's Y.
    fn join(&mut self, kind: JointKind, a: Option<BodyId>, b: BodyId, at: Vec3) {
        let frame = |body: Option<BodyId>| {
            Pose::new(
                at.as_dvec3() - body.map_or(DVec3::ZERO, |body| self.stage.position(body)),
                Quat::from_rotation_x(-FRAC_PI_2),
            )
        };
        self.joints.push(self.stage.world.create_joint(JointDef::new(kind, a, frame(a), b, frame(Some(b)))).unwrap());
    }

    /// Links of 1 kg along X from the origin, where the first is joined to the world. The last has another mass.
    fn row(kind: &JointKind, links: usize, length: f32, last_mass: f32) -> Self {
        let mut rig = Self::new();
        for link in 0..links {
            let (before, start) = (rig.bodies.last().copied(), Vec3::X * length * link as f32);
            let mass = if link + 1 == links { last_mass } else { 1.0 };
            let body = rig.part(vec3(1.0, 0.3, 0.3) * length, start + Vec3::X * 0.5 * length, mass);
            rig.join(kind.clone(), before, body, start);
        }
        rig
    }

    fn energy(&self) -> f64 {
        self.bodies.iter().map(|&body| self.stage.energy(body)).sum()
    }

    fn frames(&self, joint: JointId) -> [Pose; 2] {
        let def = self.stage.world.joint(joint).unwrap();
        let pose = |body| self.stage.state(body).pose;
        [def.body_a.map_or(Pose::IDENTITY, pose).compose(&def.frame_a), pose(def.body_b).compose(&def.frame_b)]
    }

    /// The widest gap, and the least and greatest energies, over a time.
    fn watch(&mut self, seconds: f32) -> (f64, [f64; 2]) {
        let (mut gap, mut least, mut most) = (0.0, f64::MAX, f64::MIN);
        for _ in 0..(seconds / FRAME) as usize {
            self.stage.step(FRAME);
            let gaps =
                self.joints.iter().map(|&joint| self.frames(joint)).map(|[a, b]| a.position.distance(b.position));
            (gap, least, most) = (gaps.fold(gap, f64::max), self.energy().min(least), self.energy().max(most));
        }
        (gap, [least, most])
    }

    fn tip(&self) -> DVec3 {
        self.stage.position(self.bodies[self.bodies.len() - 1])
    }
}

const HINGE: JointKind = JointKind::Hinge(JointAxis::FREE);

#[test]
fn a_pendulum_that_is_let_go_level_keeps_its_energy_for_a_minute() {
    let rod = JointKind::Distance(JointAxis::limited(1.0, 1.0));
    for (kind, length, size) in
        [(HINGE, 1.0, 0.1), (JointKind::Ball, 0.2, 0.05), (JointKind::Ball, 10.0, 0.02), (rod, 1.0, 0.1)]
    {
        let mut rig = Rig::new();
        let bob = rig.part(Vec3::splat(size), Vec3::X * length, 1.0);
        rig.join(kind.clone(), None, bob, Vec3::ZERO);
        if matches!(kind, JointKind::Distance(_)) {
            rig.stage.world.update_joint(rig.joints[0], |def| def.frame_b = Pose::IDENTITY).unwrap();
        }
        rig.stage.run(50.0);
        let swing = f64::from(G * length);
        let (_, [least, most]) = rig.watch(10.0);
        assert_near(0.5 * (least + most) / swing, 0.0, 0.022);
    }
}

#[test]
fn a_chain_holds_a_thousand_times_a_links_mass_and_gains_no_energy() {
    for kind in [JointKind::Ball, HINGE] {
        for (links, length, load) in [
            (30, 0.5, 1000.0),
            (30, 0.1, 1000.0),
            (5, 0.05, 1000.0),
            (100, 0.2, 30.0),
            (40, 0.5, 1.0),
            (10, 4.0, 0.001),
        ] {
            let mut rig = Rig::row(&kind, links, length, load);
            let fall = f64::from(G * length * links as f32 * (load + 0.5 * links as f32));
            let (gap, [_, most]) = rig.watch(10.0);
            // A gap is what a link's end strays from its circle in a sub-step, and a whip's tip turns at 100 rad/s.
            let widest = f64::from(length) * 0.1;
            assert!(gap < widest && most < 0.01 * fall, "{links} of {length} m and {load} kg: {gap} m, {most} J");
        }
    }
}

#[test]
fn a_welded_beam_stays_level() {
    for (links, length, load) in [(10, 0.5, 1.0), (200, 0.1, 1.0), (20, 0.02, 1000.0), (20, 5.0, 1000.0)] {
        let mut rig = Rig::row(&JointKind::Fixed, links, length, load);
        rig.stage.run(3.0);
        assert_near(rig.tip().z / rig.tip().x, 0.0, 1.0e-4);
        let weight = G * (links as f32 - 1.0 + load);
        assert_near(rig.stage.world.joint_load(rig.joints[0]).unwrap().force.z / weight, 1.0, 0.01);
    }
}

#[test]
fn an_arm_of_springs_sags_as_hooke_says_at_any_stiffness() {
    for (stiffness, load) in [(1.0e4, 1.0), (1.0e6, 1.0), (1.0e6, 1000.0), (1.0e9, 1000.0), (1.0e15, 1.0)] {
        let spring = JointKind::Hinge(JointAxis::FREE.with_spring(stiffness, 0.2 * stiffness, 0.0));
        let mut rig = Rig::row(&spring, 3, 0.5, load);
        rig.stage.run(5.0);
        // Each joint bends by its moment, and drops the tip by that times its distance.
        let moments = [0.25 + 0.75 + 1.25 * load, 0.25 + 0.75 * load, 0.25 * load];
        let sag = G * (moments[0] * 1.25 + moments[1] * 0.75 + moments[2] * 0.25) / stiffness;
        assert_near(-rig.tip().z, sag, f64::from(0.01 * sag + 1.0e-5));
    }
}

#[test]
fn motors_hold_an_arm_only_if_they_are_strong_enough() {
    for (load, share) in [(1.0, 1.05), (1.0, 0.9), (1000.0, 1.05), (1000.0, 0.9)] {
        let moment = G * (1.0 + 1.25 * load);
        let mut rig = Rig::row(&JointKind::Hinge(JointAxis::FREE.with_motor(0.0, share * moment)), 3, 0.5, load);
        rig.stage.run(2.0);
        assert_eq!(rig.tip().z > -1.0e-3, share > 1.0, "{load} kg is at {}", rig.tip());
    }
}

#[test]
fn limits_bear_a_heavy_load_all_along_a_chain() {
    for load in [1.0, 1000.0] {
        let mut rig = Rig::row(&JointKind::Hinge(JointAxis::limited(-0.05, 0.05)), 10, 0.3, load);
        rig.stage.run(4.0);
        let last = rig.stage.state(rig.bodies[9]).pose.rotation;
        assert!(last.abs_diff_eq(Quat::from_rotation_y(0.5), 1.0e-3), "{last} under {load} kg");
    }
}

#[test]
fn a_bridge_with_no_slack_and_twice_the_joints_it_needs_stays_whole() {
    for (planks, length, load) in [(4, 1.0, 1.0), (30, 0.3, 300.0), (120, 0.2, 1.0)] {
        let mut rig = Rig::new();
        for plank in 0..planks {
            let mass = if plank == planks / 2 { load } else { 1.0 };
            rig.part(vec3(length, 1.0, 0.05), Vec3::X * length * (plank as f32 + 0.5), mass);
        }
        for (end, side) in (0..=planks).flat_map(|end| [(end, -0.5), (end, 0.5)]) {
            let before = Some(end).filter(|end| (1..planks).contains(end)).map(|end| rig.bodies[end - 1]);
            rig.join(JointKind::Ball, before, rig.bodies[end.min(planks - 1)], vec3(length * end as f32, side, 0.0));
        }
        let (gap, [_, most]) = rig.watch(10.0);
        let fall = f64::from(G * length * (planks as f32 + load));
        assert!(gap < 0.05 * f64::from(length) && most < 0.01 * fall, "{planks} planks: {gap} m, {most} J");
    }
}

#[test]
fn a_loop_of_hinges_swings_as_a_parallelogram_and_builds_up_no_stress() {
    let mut rig = Rig::new();
    let bar = rig.part(vec3(0.1, 0.1, 1.0), vec3(1.0, 0.0, -0.5), 50.0);
    for z in [0.0, -1.0] {
        let crank = rig.part(vec3(1.0, 0.1, 0.1), vec3(0.5, 0.0, z), 1.0);
        rig.join(HINGE, None, crank, vec3(0.0, 0.0, z));
        rig.join(HINGE, Some(crank), bar, vec3(1.0, 0.0, z));
    }
    for _ in 0..5 {
        assert!(rig.watch(FRAME).0 < 1.0e-3 && rig.stage.spin(bar).length() < 0.01);
        let load = rig.stage.world.joint_load(rig.joints[0]).unwrap();
        // Nothing acts out of its plane, so that part is all stress between redundant rows.
        assert!(load.force.y.abs().max(load.torque.length()) < 0.05 * 52.0 * G, "{load:?}");
    }
    assert!(rig.stage.position(bar).z < -1.2);
}

#[test]
fn a_net_that_is_too_dense_to_factor_hangs_together() {
    let (mut rig, side) = (Rig::new(), 24);
    for (x, y) in (0..side * side).map(|knot| (knot % side, knot / side)) {
        let at = vec3(x as f32, y as f32, 0.0);
        let knot = rig.part(Vec3::splat(0.8), at, 1.0);
        rig.join(JointKind::Ball, (y > 0).then(|| rig.bodies[(y - 1) * side + x]), knot, at - Vec3::Y * 0.5);
        if x > 0 {
            rig.join(JointKind::Ball, Some(rig.bodies[y * side + x - 1]), knot, at - Vec3::X * 0.5);
        }
    }
    let (gap, [_, most]) = rig.watch(6.0);
    assert!(gap < 0.1 && most < 0.0, "{gap} m, {most} J");
}

#[test]
fn a_free_mechanism_keeps_its_momentum_and_angular_momentum() {
    let (limited, mut dice) = (JointAxis::limited(-0.6, 0.6), Dice(4));
    let cone = JointKind::ConeTwist { swing: limited, twist: limited };
    for kind in [JointKind::Ball, JointKind::Hinge(limited), JointKind::Slider(limited), JointKind::Fixed, cone] {
        let mut rig = Rig::row(&kind, 5, 0.5, 20.0);
        rig.stage.world.destroy_joint(rig.joints.remove(0)).unwrap();
        for &body in &rig.bodies {
            rig.stage
                .world
                .update_body(body, |def| {
                    (def.gravity_scale, def.linear_velocity, def.angular_velocity) =
                        (0.0, dice.spread(2.0), dice.spread(5.0));
                })
                .unwrap();
        }
        let momenta = |rig: &Rig| {
            rig.bodies.iter().fold([Vec3::ZERO; 2], |[linear, angular], &body| {
                let own = rig.stage.velocity(body) * rig.stage.world.body_mass(body).unwrap().mass;
                [
                    linear + own,
                    angular + rig.stage.angular_momentum(body) + rig.stage.position(body).as_vec3().cross(own),
                ]
            })
        };
        let before = momenta(&rig);
        rig.stage.run(5.0);
        for (before, after) in before.into_iter().zip(momenta(&rig)) {
            assert!(after.distance(before) < 1.0e-3 * before.length(), "{kind:?}: {after} from {before}");
        }
    }
}

#[test]
fn a_wheel_rolls_about_its_axle_however_it_is_steered() {
    for (steering, rolling, angle) in [(4, 5, 0.35), (3, 5, -1.5), (4, 3, 2.5), (5, 4, 1.0)] {
        let (mut rig, mut axes) = (Rig::new(), [JointAxis::LOCKED; 6]);
        (axes[steering], axes[rolling]) = (JointAxis::limited(angle, angle), JointAxis::FREE.with_motor(30.0, 500.0));
        let wheel = rig.part(Vec3::ONE, Vec3::ZERO, 10.0);
        rig.join(JointKind::SixAxis(Box::new(axes)), None, wheel, Vec3::ZERO);
        rig.stage.run(2.0);
        let axle = rig.frames(rig.joints[0])[0].rotation
            * Quat::from_axis_angle(Vec3::AXES[steering - 3], angle)
            * Vec3::AXES[rolling - 3];
        assert!(rig.stage.spin(wheel).abs_diff_eq(axle * 30.0, 0.01), "{} about {axle}", rig.stage.spin(wheel));
    }
}

#[test]
fn a_cone_holds_the_swing_in_every_direction_and_the_twist_with_it() {
    let mut dice = Dice(2);
    for half_angle in [0.2, 1.0, 2.2].repeat(4) {
        let mut rig = Rig::new();
        let limb = rig.part(Vec3::splat(0.3), Vec3::ZERO, 2.0);
        let kind =
            JointKind::ConeTwist { swing: JointAxis::limited(0.0, half_angle), twist: JointAxis::limited(-0.3, 0.3) };
        rig.join(kind, None, limb, Vec3::ZERO);
        let (mut widest, mut most_twist) = (0.0_f32, 0.0_f32);
        for _ in 0..40 {
            rig.stage.world.set_angular_velocity(limb, rig.stage.spin(limb) + dice.spread(3.0)).unwrap();
            rig.stage.step(FRAME);
            let [a, b] = rig.frames(rig.joints[0]);
            let turn = a.rotation.inverse() * b.rotation;
            widest = widest.max((turn * Vec3::Z).angle_between(Vec3::Z));
            most_twist = most_twist.max(2.0 * (turn.z / turn.w).atan().abs());
        }
        assert_near(widest, half_angle, 0.02);
        assert_near(most_twist, 0.3, 0.02);
    }
}

#[test]
fn a_heavy_load_hangs_still_from_a_light_link_by_a_short_rod() {
    for length in [0.02, 0.15, 1.0] {
        let mut stage = Stage::with(|settings| settings.allow_sleep = false);
        let tilted = Pose::at(0.0, 0.0, -1.0).turned(Quat::from_rotation_x(0.005));
        let link = stage.body_with(cube(1.0), tilted, |def| def.mass = Mass::Total(1.0));
        let load = stage.body_with(ball(0.1), Pose::at(0.0, 0.0, -2.0 - length), |def| def.mass = Mass::Total(1000.0));
        let rod = |length: f64| JointKind::Distance(JointAxis::limited(length as f32, length as f32));
        let hook = Pose::at(0.0, -0.005, -1.0);
        stage.world.create_joint(JointDef::new(rod(1.0), None, Pose::IDENTITY, link, Pose::IDENTITY)).unwrap();
        stage.world.create_joint(JointDef::new(rod(length), Some(link), hook, load, Pose::IDENTITY)).unwrap();
        stage.watch(5.0, |stage| assert!(stage.position(link).distance(tilted.position) < 0.02, "{length} m"));
    }
}
