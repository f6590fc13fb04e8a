//! A scene on Box3D, with its default settings and the four sub-steps that it suggests.
//!
//! Each `unsafe` block calls its C interface. Ids and geometry are never freed, and other pointers outlive their call.

use boxddd_sys::ffi::*;
use glam::{Quat, Vec3};

use crate::scenes::{self, Body, Form, Joint, Kind, Limb, Placement, Scene};

const SUBSTEPS: i32 = 4;

pub struct Engine {
    world: b3WorldId,
    /// For each form, the pieces that a body gets.
    forms: Vec<Vec<Piece>>,
    bodies: Vec<b3BodyId>,
}

enum Piece {
    Sphere(b3Sphere),
    Capsule(b3Capsule),
    Box(Box<b3BoxHull>),
    Hull(*const b3HullData),
    Mesh(*const b3MeshData),
    Field(*const b3HeightFieldData),
}

fn vector(Vec3 { x, y, z }: Vec3) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn transform((position, rotation): Placement) -> b3Transform {
    b3Transform { p: vector(position), q: b3Quat { v: vector(rotation.xyz()), s: rotation.w } }
}

fn pieces(form: &Form, place @ (at, rotation): Placement) -> Vec<Piece> {
    let placed = |points: &[Vec3]| points.iter().map(|&point| vector(at + rotation * point)).collect::<Vec<_>>();
    let piece = match *form {
        Form::Compound(ref children) => {
            return children.iter().flat_map(|(form, place)| pieces(form, *place)).collect();
        }
        Form::Ball(radius) => Piece::Sphere(b3Sphere { center: vector(at), radius }),
        Form::Capsule(radius, half_height) => {
            let ends = placed(&[Vec3::NEG_Y * half_height, Vec3::Y * half_height]);
            Piece::Capsule(b3Capsule { center1: ends[0], center2: ends[1], radius })
        }
        Form::Box(Vec3 { x, y, z }) => {
            Piece::Box(unsafe { b3MakeTransformedBoxHull(x, y, z, transform(place)) }.into())
        }
        Form::Hull(ref points) => {
            Piece::Hull(unsafe { b3CreateHull(placed(points).as_ptr(), points.len() as i32, points.len() as i32) })
        }
        Form::Mesh(ref vertices, ref triangles) => {
            let (mut vertices, mut indices) = (placed(vertices), triangles.concat());
            let def = b3MeshDef {
                vertices: vertices.as_mut_ptr(),
                indices: indices.as_mut_ptr().cast(),
                materialIndices: std::ptr::null_mut(),
                weldTolerance: 1.0e-4,
                vertexCount: vertices.len() as i32,
                triangleCount: triangles.len() as i32,
                weldVertices: true,
                useMedianSplit: false,
                identifyEdges: true,
            };
            Piece::Mesh(unsafe { b3CreateMesh(&def, std::ptr::null_mut(), 0) })
        }
        Form::Hills(reach) => {
            let (side, reach) = (2 * reach + 1, reach as f32);
            let height = |n: usize| scenes::hill_height((n % side) as f32 - reach, (n / side) as f32 - reach);
            let mut heights: Vec<_> = (0..side * side).map(height).collect();
            let def = b3HeightFieldDef {
                heights: heights.as_mut_ptr(),
                materialIndices: std::ptr::null_mut(),
                scale: vector(Vec3::ONE),
                countX: side as i32,
                countZ: side as i32,
                globalMinimumHeight: -2.0,
                globalMaximumHeight: 2.0,
                clockwiseWinding: false,
            };
            Piece::Field(unsafe { b3CreateHeightField(&def) })
        }
    };
    vec![piece]
}

impl Engine {
    /// It leaves a character's controller to the game, and refuses a hull of very many edges.
    pub fn runs(scene: &Scene) -> bool {
        scene.walkers.is_empty()
            && !scene.forms.iter().any(|form| matches!(form, Form::Hull(points) if points.len() > 40))
    }

    pub fn new(scene: &Scene, threads: u32) -> Self {
        let mut def = unsafe { b3DefaultWorldDef() };
        (def.gravity, def.enableSleep, def.workerCount) =
            (vector(Vec3::NEG_Y * scenes::GRAVITY), scene.sleeps, threads);
        let forms = scene.forms.iter().map(|form| pieces(form, Placement::default())).collect();
        Self { world: unsafe { b3CreateWorld(&def) }, forms, bodies: Vec::new() }
    }

    pub fn add_body(&mut self, scene: &Scene, body: &Body) {
        let (mut def, mut shape) = unsafe { (b3DefaultBodyDef(), b3DefaultShapeDef()) };
        def.type_ = match body.kind {
            Kind::Static => b3BodyType_b3_staticBody,
            Kind::Kinematic => b3BodyType_b3_kinematicBody,
            Kind::Dynamic => b3BodyType_b3_dynamicBody,
        };
        b3Transform { p: def.position, q: def.rotation } = transform(body.place);
        def.sleepThreshold = scene.sleep_speed.unwrap_or(def.sleepThreshold);
        (shape.density, shape.updateBodyMass) = (body.density, false);
        (shape.baseMaterial.friction, shape.baseMaterial.restitution) = (body.friction, body.restitution);
        shape.filter.maskBits = if scene.is_ghostly { 0 } else { u64::MAX };
        match scene.forms[body.form] {
            Form::Capsule(radius, _) => shape.baseMaterial.rollingResistance = body.rolling_resistance / radius,
            // Its height field starts at a corner.
            Form::Hills(reach) => def.position = vector(Vec3::new(-1.0, 0.0, -1.0) * reach as f32),
            _ => {}
        }
        unsafe {
            let id = b3CreateBody(self.world, &def);
            for piece in &self.forms[body.form] {
                match piece {
                    Piece::Sphere(sphere) => b3CreateSphereShape(id, &shape, sphere),
                    Piece::Capsule(capsule) => b3CreateCapsuleShape(id, &shape, capsule),
                    Piece::Box(hull) => b3CreateHullShape(id, &shape, std::ptr::from_ref(&**hull).cast()),
                    Piece::Hull(hull) => b3CreateHullShape(id, &shape, *hull),
                    Piece::Mesh(mesh) => b3CreateMeshShape(id, &shape, *mesh, vector(Vec3::ONE)),
                    Piece::Field(field) => b3CreateHeightFieldShape(id, &shape, *field),
                };
            }
            b3Body_ApplyMassFromShapes(id);
            b3Body_SetLinearVelocity(id, vector(body.velocity));
            b3Body_SetAngularVelocity(id, vector(body.spin));
            self.bodies.push(id);
        }
    }

    pub fn add_joint(&mut self, joint: &Joint) {
        let (mut ball, mut hinge) = unsafe { (b3DefaultSphericalJointDef(), b3DefaultRevoluteJointDef()) };
        for base in [&mut ball.base, &mut hinge.base] {
            [base.bodyIdA, base.bodyIdB] = joint.bodies.map(|body| self.bodies[body]);
            [base.localFrameA, base.localFrameB] = joint.frames.map(transform);
        }
        if let Some(Limb { swing, twist, friction, hertz, damping_ratio, .. }) = joint.limb {
            if swing == 0.0 {
                (hinge.enableLimit, [hinge.lowerAngle, hinge.upperAngle]) = (true, twist);
                (hinge.enableSpring, hinge.hertz, hinge.dampingRatio) = (true, hertz, damping_ratio);
                (hinge.enableMotor, hinge.maxMotorTorque) = (true, friction);
                unsafe { b3CreateRevoluteJoint(self.world, &hinge) };
                return;
            }
            (ball.enableConeLimit, ball.coneAngle) = (true, swing);
            (ball.enableTwistLimit, [ball.lowerTwistAngle, ball.upperTwistAngle]) = (true, twist);
            (ball.enableSpring, ball.hertz, ball.dampingRatio) = (true, hertz, damping_ratio);
            (ball.enableMotor, ball.maxMotorTorque) = (true, friction);
        }
        unsafe { b3CreateSphericalJoint(self.world, &ball) };
    }

    pub fn set_velocity(&mut self, body: usize, velocity: Vec3) {
        unsafe { b3Body_SetLinearVelocity(self.bodies[body], vector(velocity)) };
    }

    pub fn step(&mut self, _: &Scene, step: usize) {
        unsafe {
            if step == 0 {
                b3World_RebuildStaticTree(self.world);
            }
            b3World_Step(self.world, scenes::STEP_SECONDS, SUBSTEPS);
        }
    }

    pub fn placement(&self, body: usize) -> Placement {
        let b3Transform { p, q } = unsafe { b3Body_GetTransform(self.bodies[body]) };
        (Vec3::new(p.x, p.y, p.z), Quat::from_xyzw(q.v.x, q.v.y, q.v.z, q.s))
    }

    pub fn walkers(&self) -> impl Iterator<Item = Vec3> {
        std::iter::empty()
    }

    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let way = vector(direction * scenes::RAY_LENGTH);
        let result = unsafe { b3World_CastRayClosest(self.world, vector(origin), way, b3DefaultQueryFilter()) };
        result.hit.then_some(result.fraction * scenes::RAY_LENGTH)
    }
}
