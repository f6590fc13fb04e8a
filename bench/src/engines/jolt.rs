//! A scene on Jolt, with its default solver settings and no drag.
//!
//! Each `unsafe` block calls its C interface. What that makes is never freed, and other pointers outlive their call.

use std::ptr::null;

use glam::{Quat, Vec3};
use oxijolt_sys::*;

use crate::scenes::{self, Body, Form, GRAVITY, Joint, Kind, Placement, STEP_SECONDS, Scene, WALKER};

/// The layers of objects, which are also those of the broad phase.
const STILL: u32 = 0;
const MOVING: u32 = 1;
/// Jolt's own default for the rounding of corners, in metres.
const CONVEX_RADIUS: f32 = 0.05;
const MOST_JOBS: u32 = 2048;
const SCRATCH_BYTES: u32 = 256 << 20;

pub struct Engine {
    system: *mut JPH_PhysicsSystem,
    interface: *mut JPH_BodyInterface,
    jobs: *mut JPH_JobSystem,
    scratch: *mut JPH_TempAllocator,
    shapes: Vec<*const JPH_Shape>,
    bodies: Vec<JPH_BodyID>,
    walkers: Vec<*mut JPH_CharacterVirtual>,
}

fn vector(Vec3 { x, y, z }: Vec3) -> JPH_Vec3 {
    JPH_Vec3 { x, y, z }
}

fn quaternion(rotation: Quat) -> JPH_Quat {
    JPH_Quat { x: rotation.x, y: rotation.y, z: rotation.z, w: rotation.w }
}

fn shape(form: &Form) -> *const JPH_Shape {
    let vectors = |points: &[Vec3]| points.iter().copied().map(vector).collect::<Vec<_>>();
    unsafe {
        match *form {
            Form::Box(half) => JPH_BoxShape_Create(&vector(half), CONVEX_RADIUS.min(0.5 * half.min_element())).cast(),
            Form::Ball(radius) => JPH_SphereShape_Create(radius).cast(),
            Form::Capsule(radius, half_height) => JPH_CapsuleShape_Create(half_height, radius).cast(),
            Form::Hull(ref points) => {
                let def =
                    JPH_ConvexHullShapeSettings_Create(vectors(points).as_ptr(), points.len() as u32, CONVEX_RADIUS);
                JPH_ConvexHullShapeSettings_CreateShape(def).cast()
            }
            Form::Mesh(ref vertices, ref triangles) => {
                let triangle =
                    |&[i1, i2, i3]: &[u32; 3]| JPH_IndexedTriangle { i1, i2, i3, materialIndex: 0, userData: 0 };
                let (vertices, triangles) = (vectors(vertices), triangles.iter().map(triangle).collect::<Vec<_>>());
                let counts = [vertices.len() as u32, triangles.len() as u32];
                let def = JPH_MeshShapeSettings_Create2(vertices.as_ptr(), counts[0], triangles.as_ptr(), counts[1]);
                JPH_MeshShapeSettings_CreateShape(def).cast()
            }
            Form::Hills(reach) => {
                let (side, reach) = (2 * reach + 1, reach as f32);
                let height = |n: usize| scenes::hill_height((n % side) as f32 - reach, (n / side) as f32 - reach);
                let (heights, corner) =
                    ((0..side * side).map(height).collect::<Vec<_>>(), Vec3::new(-reach, 0.0, -reach));
                let def = JPH_HeightFieldShapeSettings_Create(
                    heights.as_ptr(),
                    &vector(corner),
                    &vector(Vec3::ONE),
                    side as u32,
                    null(),
                );
                JPH_HeightFieldShapeSettings_CreateShape(def).cast()
            }
            Form::Compound(ref children) => {
                let def = JPH_StaticCompoundShapeSettings_Create();
                for (form, (at, rotation)) in children {
                    JPH_CompoundShapeSettings_AddShape2(
                        def.cast(),
                        &vector(*at),
                        &quaternion(*rotation),
                        shape(form),
                        0,
                    );
                }
                JPH_StaticCompoundShape_Create(def).cast()
            }
        }
    }
}

fn system(scene: &Scene) -> *mut JPH_PhysicsSystem {
    unsafe {
        assert!(JPH_Init());
        let (layers, pairs) =
            (JPH_BroadPhaseLayerInterfaceTable_Create(2, 2), JPH_ObjectLayerPairFilterTable_Create(2));
        for layer in [STILL, MOVING] {
            JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(layers, layer, layer as u8);
            JPH_ObjectLayerPairFilterTable_EnableCollision(pairs, layer, MOVING);
        }
        let moving = scene.bodies.iter().filter(|body| body.kind != Kind::Static).count() as u32;
        let system = JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
            maxBodies: scene.bodies.len() as u32,
            numBodyMutexes: 0,
            maxBodyPairs: 1024 + 24 * moving,
            maxContactConstraints: 1024 + 16 * moving,
            _padding: 0,
            broadPhaseLayerInterface: layers,
            objectLayerPairFilter: pairs,
            objectVsBroadPhaseLayerFilter: JPH_ObjectVsBroadPhaseLayerFilterTable_Create(layers, 2, pairs, 2),
        });
        JPH_PhysicsSystem_SetGravity(system, &vector(Vec3::NEG_Y * GRAVITY));
        system
    }
}

impl Engine {
    /// Its joints and densities are not wired up here.
    pub fn runs(scene: &Scene) -> bool {
        scene.joints.is_empty() && scene.bodies.iter().all(|body| body.density == scenes::DENSITY)
    }

    pub fn new(scene: &Scene, threads: u32) -> Self {
        let system = system(scene);
        let walker = |&at: &Vec3| unsafe {
            let mut def = std::mem::zeroed();
            JPH_CharacterVirtualSettings_Init(&mut def);
            def.base.shape = shape(&Form::Capsule(WALKER.0, WALKER.1));
            JPH_CharacterVirtual_Create(&def, &vector(at), &quaternion(Quat::IDENTITY), 0, system)
        };
        let pool = JobSystemThreadPoolConfig { maxJobs: MOST_JOBS, maxBarriers: 0, numThreads: threads as i32 - 1 };
        Self {
            system,
            interface: unsafe { JPH_PhysicsSystem_GetBodyInterfaceNoLock(system) },
            jobs: unsafe {
                if threads == 1 {
                    JPH_JobSystemSingleThreaded_Create(MOST_JOBS)
                } else {
                    JPH_JobSystemThreadPool_Create(&pool)
                }
            },
            scratch: unsafe { JPH_TempAllocator_Create(SCRATCH_BYTES) },
            shapes: scene.forms.iter().map(shape).collect(),
            bodies: Vec::new(),
            walkers: scene.walkers.iter().map(walker).collect(),
        }
    }

    pub fn add_body(&mut self, scene: &Scene, body: &Body) {
        let (kind, layer) = match body.kind {
            Kind::Static => (JPH_MotionType_Static, STILL),
            Kind::Kinematic => (JPH_MotionType_Kinematic, MOVING),
            Kind::Dynamic => (JPH_MotionType_Dynamic, MOVING),
        };
        let (at, rotation) = (vector(body.place.0), quaternion(body.place.1));
        unsafe {
            let def = JPH_BodyCreationSettings_Create3(self.shapes[body.form], &at, &rotation, kind, layer);
            JPH_BodyCreationSettings_SetLinearVelocity(def, &vector(body.velocity));
            JPH_BodyCreationSettings_SetAngularVelocity(def, &vector(body.spin));
            JPH_BodyCreationSettings_SetFriction(def, body.friction);
            JPH_BodyCreationSettings_SetRestitution(def, body.restitution);
            JPH_BodyCreationSettings_SetLinearDamping(def, 0.0);
            JPH_BodyCreationSettings_SetAngularDamping(def, 0.0);
            JPH_BodyCreationSettings_SetAllowSleeping(def, scene.sleeps);
            if scene.is_fast {
                JPH_BodyCreationSettings_SetMotionQuality(def, JPH_MotionQuality_LinearCast);
            }
            self.bodies.push(JPH_BodyInterface_CreateAndAddBody(self.interface, def, JPH_Activation_Activate));
            JPH_BodyCreationSettings_Destroy(def);
        }
    }

    pub fn add_joint(&mut self, _: &Joint) {
        unreachable!("it runs no scene with joints");
    }

    pub fn set_velocity(&mut self, body: usize, velocity: Vec3) {
        unsafe { JPH_BodyInterface_SetLinearVelocity(self.interface, self.bodies[body], &vector(velocity)) };
    }

    pub fn step(&mut self, scene: &Scene, step: usize) {
        let stairs = JPH_ExtendedUpdateSettings {
            stickToFloorStepDown: vector(Vec3::NEG_Y * scenes::STEP_HEIGHT),
            walkStairsStepUp: vector(Vec3::Y * scenes::STEP_HEIGHT),
            walkStairsMinStepForward: 0.02,
            walkStairsStepForwardTest: 0.15,
            walkStairsCosAngleForwardContact: 75.0_f32.to_radians().cos(),
            walkStairsStepDownExtra: vector(Vec3::ZERO),
        };
        unsafe {
            if step == 0 {
                JPH_PhysicsSystem_OptimizeBroadPhase(self.system);
            }
            for (index, &walker) in self.walkers.iter().enumerate() {
                let mut velocity = vector(Vec3::ZERO);
                if !JPH_CharacterBase_IsSupported(walker.cast()) {
                    JPH_CharacterVirtual_GetLinearVelocity(walker, &mut velocity);
                }
                let velocity = scene.walk(index, step).with_y(velocity.y - GRAVITY * STEP_SECONDS);
                JPH_CharacterVirtual_SetLinearVelocity(walker, &vector(velocity));
                JPH_CharacterVirtual_ExtendedUpdate(walker, STEP_SECONDS, &stairs, MOVING, self.system, null(), null());
            }
            let error = JPH_PhysicsSystem_Update2(self.system, STEP_SECONDS, 1, self.scratch, self.jobs);
            assert_eq!(error, JPH_PhysicsUpdateError_None, "it has dropped contacts");
        }
    }

    pub fn placement(&self, body: usize) -> Placement {
        let (mut at, mut rotation) = (vector(Vec3::ZERO), quaternion(Quat::IDENTITY));
        unsafe { JPH_BodyInterface_GetPositionAndRotation(self.interface, self.bodies[body], &mut at, &mut rotation) };
        (Vec3::new(at.x, at.y, at.z), Quat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w))
    }

    pub fn walkers(&self) -> impl Iterator<Item = Vec3> {
        self.walkers.iter().map(|&walker| {
            let mut at = vector(Vec3::ZERO);
            unsafe { JPH_CharacterVirtual_GetPosition(walker, &mut at) };
            Vec3::new(at.x, at.y, at.z)
        })
    }

    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let (origin, way) = (vector(origin), vector(direction * scenes::RAY_LENGTH));
        unsafe {
            let (query, mut hit) = (JPH_PhysicsSystem_GetNarrowPhaseQueryNoLock(self.system), std::mem::zeroed());
            JPH_NarrowPhaseQuery_CastRay(query, &origin, &way, &mut hit, null(), null(), null())
                .then_some(hit.fraction * scenes::RAY_LENGTH)
        }
    }
}
