//! Shapes and joints in Rapier's terms.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;
use rapier3d::parry::shape::{HeightFieldFlags, TriMeshFlags};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::{self as rapier, GenericJoint, JointAxesMask, JointAxis, MotorModel, SharedShape, Vector};

use crate::scene::mesh::{Mesh, ground_height};
use crate::scene::{Axis, Form, Joint, JointKind, Pose, turn};

/// A motor is a damper with a limit on its force. It reaches the limit this near its target speed, as a share.
const MOTOR_SLIP: f64 = 1e-3;

pub fn vector(vector: DVec3) -> Vector {
    vector.as_vec3().to_array().into()
}

pub fn pose(pose: Pose) -> rapier::Pose {
    rapier::Pose::from_parts(vector(pose.position), rapier::Rotation::from_array(pose.rotation.as_quat().to_array()))
}

/// With the pose that stands it along Z, since Rapier's cylinders and height fields are along Y.
pub fn shape(form: &Form) -> (SharedShape, Pose) {
    let upright = Pose::turned(turn(DVec3::X, FRAC_PI_2));
    let mesh = |mesh: Mesh, flags| {
        let vertices = mesh.vertices.into_iter().map(Vector::from).collect();
        SharedShape::trimesh_with_flags(vertices, mesh.triangles, flags).expect("the mesh is sound")
    };
    let shape = match *form {
        Form::Sphere { radius } => SharedShape::ball(radius as f32),
        Form::Box { half } => SharedShape::cuboid(half.x as f32, half.y as f32, half.z as f32),
        Form::Capsule { radius, half_height } => SharedShape::capsule_z(half_height as f32, radius as f32),
        Form::Cylinder { radius, half_height } => {
            return (SharedShape::cylinder(half_height as f32, radius as f32), upright);
        }
        Form::Hull(ref points) => {
            SharedShape::convex_hull(&points.iter().copied().map(vector).collect::<Vec<_>>()).expect("it has a volume")
        }
        Form::Compound(ref children) => {
            let child = |(form, place): &(Form, Pose)| {
                let (shape, offset) = shape(form);
                (pose(*place * offset), shape)
            };
            SharedShape::compound(children.iter().map(child).collect())
        }
        Form::BoxMesh { half, cells, hollow } => {
            mesh(Mesh::cuboid(half, cells, hollow), TriMeshFlags::FIX_INTERNAL_EDGES)
        }
        Form::Sheet { half, cells } => mesh(Mesh::sheet(half, cells), TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED),
        Form::HeightField { half, cells, depth } => {
            let (last, side) = (cells as usize, 2.0 * half as f32);
            let heights = Array2::from_fn(last + 1, last + 1, |row, column| ground_height(column, last - row, depth));
            let (size, flags) = (Vector::new(side, 1.0, side), HeightFieldFlags::FIX_INTERNAL_EDGES);
            return (SharedShape::heightfield_with_flags(heights, size, flags), upright);
        }
        Form::Plane => SharedShape::halfspace(Vector::Z),
    };
    (shape, Pose::default())
}

pub fn joint(joint: &Joint) -> GenericJoint {
    let (free, locked) = (Axis::default(), Axis::between(0.0, 0.0));
    // Rapier's own hinges and sliders use X.
    let z_as_x = Pose::turned(turn(DVec3::Y, -FRAC_PI_2));
    let (axes, offset) = match joint.kind {
        JointKind::Fixed => ([locked; 6], Pose::default()),
        JointKind::Ball => ([locked, locked, locked, free, free, free], Pose::default()),
        JointKind::Hinge(axis) => ([locked, locked, locked, axis, locked, locked], z_as_x),
        JointKind::Slider(axis) => ([axis, locked, locked, locked, locked, locked], z_as_x),
        JointKind::Distance(axis) => ([axis, free, free, free, free, free], Pose::default()),
        JointKind::SixAxis(ref axes) => (**axes, Pose::default()),
    };
    let mut made = GenericJoint::new(JointAxesMask::empty());
    made.set_local_frame1(pose(joint.frame_a * offset)).set_local_frame2(pose(joint.frame_b * offset));
    made.set_contacts_enabled(false);
    if matches!(joint.kind, JointKind::Distance(_)) {
        made.coupled_axes = JointAxesMask::LIN_AXES;
    }
    let names = [JointAxis::LinX, JointAxis::LinY, JointAxis::LinZ, JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ];
    for (name, axis) in names.into_iter().zip(axes) {
        if axis == locked {
            made.lock_axes(name.into());
        } else if let Some(limits) = axis.limits {
            made.set_limits(name, limits.map(|limit| limit as f32));
        }
        made.set_motor_model(name, MotorModel::ForceBased);
        if let Some(motor) = axis.motor {
            let damping = motor.force / (MOTOR_SLIP * motor.speed.abs().max(MOTOR_SLIP));
            made.set_motor_velocity(name, motor.speed as f32, damping as f32)
                .set_motor_max_force(name, motor.force as f32);
        }
        if let Some(spring) = axis.spring {
            made.set_motor_position(name, spring.rest as f32, spring.stiffness as f32, spring.damping as f32);
        }
    }
    made
}
