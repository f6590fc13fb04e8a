//! A run that uses every kind of shape, joint and edit that the first release could record. That release wrote
//! `scene.heft` from it, so neither may change.

use heft::Result;
use heft::collision::{MassProperties, Shape};
use heft::glam::{Mat3, Quat, Vec2, Vec3, dvec3, vec3};
use heft::math::{Aabb, Pose};
use heft::physics::*;

/// Plays it in an empty world, and gives the report of each step.
pub fn play(world: &World) -> Result<Vec<StepReport>> {
    let mut stage = Stage { world, bodies: 0, reports: Vec::new() };
    stage.lay_ground()?;
    stage.drop_shapes()?;
    stage.join_bodies()?;
    stage.edit_a_body()?;
    stage.drive_a_body()?;
    stage.drive_vehicles()?;
    stage.walk()?;
    Ok(stage.reports)
}

struct Stage<'a> {
    world: &'a World,
    bodies: u32,
    reports: Vec<StepReport>,
}

impl Stage<'_> {
    /// Two steps, so that the last edit shows before the next can undo it.
    fn after(&mut self, edit: Result<()>) -> Result<()> {
        edit?;
        for _ in 0..2 {
            let mut report = StepReport::default();
            self.world.step(1.0 / 11.0, &mut report)?;
            self.reports.push(report);
        }
        Ok(())
    }

    /// Each body gets a place of its own, in a row.
    fn add(&mut self, kind: BodyKind, shape: Shape, change: impl FnOnce(&mut BodyDef)) -> Result<BodyId> {
        self.bodies += 1;
        let mut def = BodyDef::new(kind, shape, Pose::at(f64::from(self.bodies) * 3.0, 8.0, 2.0));
        def.user_data = self.bodies.into();
        change(&mut def);
        self.world.create_body(def)
    }

    fn cube(&mut self) -> Result<BodyId> {
        self.add(BodyKind::Dynamic, Shape::cuboid(Vec3::splat(0.5))?, |_| {})
    }

    fn lay_ground(&mut self) -> Result<()> {
        let mut settings = self.world.settings();
        (settings.gravity, settings.restitution_rule) = (vec3(0.0, 0.1, -9.0), RestitutionRule::Product);
        (settings.linear_drag, settings.angular_drag, settings.water_level) = (0.05, 0.1, 0.5);
        (settings.max_linear_speed, settings.max_angular_speed) = (12.0, 6.0);
        self.world.set_settings(settings)?;
        let heights = [0.0, 0.2, 0.1, 0.3, 0.0, 0.2, 0.1, 0.4, 0.0];
        let land = Shape::height_field(3, 3, Vec2::new(60.0, 20.0), &heights)?;
        let land = self.add(BodyKind::Static, land, |def| def.pose = Pose::IDENTITY)?;
        self.add(BodyKind::Static, Shape::plane(Vec3::Z, -3.0)?, |def| def.pose = Pose::IDENTITY)?;
        self.world.label_in_recording(1, "Land");
        self.after(self.world.set_terrain(Some(land)))
    }

    fn drop_shapes(&mut self) -> Result<()> {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        let mesh = Shape::mesh(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?.scaled(vec3(1.0, 2.0, 0.5))?;
        self.add(BodyKind::Static, mesh, |def| def.pose = Pose::at(11.7, 7.7, 0.3))?;
        self.add(BodyKind::Dynamic, Shape::sphere(0.4)?, |def| def.material = Material::new(0.3, 0.9, 500.0))?;
        self.add(BodyKind::Dynamic, Shape::capsule(0.3, 0.5)?, |def| {
            (def.mass, def.linear_velocity, def.angular_velocity) = (Mass::Total(20.0), Vec3::Y, Vec3::X);
            (def.linear_drag, def.angular_drag, def.gravity_scale) = (0.2, 0.3, 0.8);
        })?;
        self.add(BodyKind::Dynamic, Shape::cylinder(0.4, 0.3)?, |def| {
            let exact = MassProperties { mass: 9.0, center: Vec3::X * 0.1, inertia: Mat3::IDENTITY };
            (def.mass, def.locked_axes, def.buoyancy) = (Mass::Exact(Box::new(exact)), [true, false, false], 0.3);
            (def.constant_force, def.constant_torque, def.allow_sleep) = (Vec3::Y * 5.0, Vec3::ONE, false);
        })?;
        self.add(BodyKind::Dynamic, Shape::convex_hull(&corners)?, |def| def.filter = Filter { category: 2, mask: 3 })?;
        let ball = (Shape::sphere(0.3)?, Pose::at(0.6, 0.0, 0.0));
        let inner = Shape::compound(&[ball.clone(), (Shape::cuboid(Vec3::splat(0.2))?, Pose::IDENTITY)])?;
        self.add(BodyKind::Dynamic, Shape::compound(&[(inner, Pose::at(0.0, 0.7, 0.0)), ball])?, |def| {
            let mut parts = [101, 102].map(|user_data| Part::new(user_data, Material::new(0.9, 0.1, 300.0)));
            parts[1].sensor = true;
            def.parts = Some(parts.into());
        })?;
        let bounds = Shape::aligned_box(Aabb::new(Vec3::NEG_ONE, Vec3::ONE))?;
        self.add(BodyKind::Static, bounds, |def| (def.sensor, def.pose) = (true, Pose::at(15.0, 8.0, 1.0)))?;
        self.add(BodyKind::Dynamic, Shape::sphere(0.2)?, |def| def.asleep = true)?;
        self.add(BodyKind::Dynamic, Shape::sphere(0.2)?, |def| def.suspended = true)?;
        self.after(Ok(()))
    }

    fn join_bodies(&mut self) -> Result<()> {
        let (sprung, driven) = (JointAxis::FREE.with_spring(900.0, 50.0, 0.2), JointAxis::FREE.with_motor(1.0, 9e3));
        let (limited, locked) = (JointAxis::limited(0.0, 0.4), JointAxis::LOCKED);
        let six = JointKind::SixAxis(Box::new([locked, limited, locked, sprung, locked, driven]));
        let (hinge, slider) = (JointKind::Hinge(driven), JointKind::Slider(sprung));
        let mut joints = Vec::new();
        for kind in [JointKind::Fixed, JointKind::Ball, hinge, slider, JointKind::Distance(limited), six] {
            let body = self.cube()?;
            let anchor = Pose::at(0.0, 0.8, 0.0);
            let hook = self.world.body_state(body)?.pose.compose(&anchor);
            joints.push(self.world.create_joint(JointDef::new(kind, None, hook, body, anchor))?);
        }
        let (first, second) = (self.cube()?, self.cube()?);
        let (right, left) = (Pose::at(1.5, 0.0, 0.0), Pose::at(-1.5, 0.0, 0.0));
        let mut def = JointDef::new(JointKind::Ball, Some(first), right, second, left);
        (def.collide_connected, def.break_torque, def.user_data) = (true, 1e9, 201);
        self.after(self.world.create_joint(def).map(drop))?;
        self.after(self.world.update_joint(joints[0], |def| def.break_force = 1.0))?;
        self.after(self.world.destroy_joint(joints[1]))
    }

    fn edit_a_body(&mut self) -> Result<()> {
        let (world, body) = (self.world, self.cube()?);
        let lift = self.add(BodyKind::Kinematic, Shape::cuboid(Vec3::ONE)?, |_| {})?;
        self.after(world.glide_to(lift, Pose::new(dvec3(63.0, 8.5, 2.5), Quat::from_rotation_z(0.2))))?;
        self.after(world.set_pose(body, Pose::at(10.0, 20.0, 30.0)))?;
        self.after(world.set_linear_velocity(body, Vec3::Z * 20.0))?;
        self.after(world.set_angular_velocity(body, Vec3::X * 9.0))?;
        self.after(world.apply_impulse(body, Vec3::Y * 900.0, Some(dvec3(10.2, 20.0, 33.0))))?;
        self.after(world.apply_angular_impulse(body, Vec3::Z * 90.0))?;
        self.after(world.add_force(body, Vec3::X * 900.0, None))?;
        self.after(world.add_torque(body, Vec3::Y * 90.0))?;
        self.after(world.update_body(body, |def| def.gravity_scale = 0.5))?;
        self.after(world.set_asleep(body, true))?;
        self.after(world.set_suspended(body, true))?;
        self.after(world.destroy_body(body))
    }

    fn drive_a_body(&mut self) -> Result<()> {
        let (world, body) = (self.world, self.cube()?);
        let mut hover = Hover::new(3.0, 0.5);
        (hover.above_water, hover.repel_only) = (true, true);
        self.after(world.set_hover(body, Some(hover)))?;
        self.after(world.set_look_at(body, Some(LookAt::new(Quat::from_rotation_x(1.0), 0.4))))?;
        self.after(world.set_move_to(body, Some(MoveTo::new(dvec3(66.0, 12.0, 5.0), 0.6))))
    }

    fn drive_vehicles(&mut self) -> Result<()> {
        let world = self.world;
        let makes = [(VehicleType::Car, VehicleModel::UbOde), (VehicleType::Airplane, VehicleModel::SecondLife)];
        for (kind, model) in makes {
            let body = self.cube()?;
            self.after(world.set_vehicle(body, Some(VehicleDef::preset(kind, model))))?;
            for id in (16..=20).chain(24..=40) {
                world.set_vehicle_parameter(body, VehicleParameter::from_lsl(id, &[id as f32 / 50.0])?)?;
            }
            self.after(
                world.set_vehicle_parameter(body, VehicleParameter::ReferenceFrame(Quat::from_rotation_z(0.3))),
            )?;
            self.after(world.set_vehicle_flags(body, VehicleFlags::MOUSELOOK_STEER, true))?;
            self.after(world.set_vehicle_camera(body, Some(Vec3::Y)))?;
            self.after(world.stop_vehicle_motors(body))?;
        }
        Ok(())
    }

    fn walk(&mut self) -> Result<()> {
        let (world, mut def) = (self.world, CharacterDef::new(dvec3(20.0, 30.0, 1.2)));
        (def.height, def.radius, def.mass, def.terminal_speed, def.user_data) = (1.7, 0.25, 70.0, 3.0, 301);
        let (walker, bystander) = (world.create_character(def)?, CharacterDef::new(dvec3(21.0, 30.1, 1.2)));
        let bystander = world.create_character(bystander)?;
        self.after(world.steer_character(walker, Vec3::X * 2.0))?;
        self.after(world.set_character_footing(walker, 0.3, 0.7))?;
        self.after(world.jump_character(walker, 4.0))?;
        self.after(world.push_character(walker, Vec3::Y * 100.0))?;
        self.after(world.teleport_character(walker, dvec3(30.0, 30.0, 9.0)))?;
        self.after(world.set_character_velocity(walker, Vec3::NEG_Z * 5.0))?;
        self.after(world.resize_character(walker, 2.0, 0.3, 90.0))?;
        self.after(world.set_character_buoyancy(walker, 0.5))?;
        self.after(world.set_character_hover(walker, Some(Hover::new(4.0, 0.5))))?;
        self.after(world.set_character_flying(walker, true))?;
        self.after(world.set_character_move_to(walker, Some(MoveTo::new(dvec3(33.0, 30.0, 6.0), 0.5))))?;
        self.after(world.destroy_character(bystander))
    }
}
