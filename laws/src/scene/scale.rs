//! Dynamic similarity.

use super::{Axis, JointKind, Scene};

impl Scene {
    /// The same motion with lengths times `factor`, times by its root, and the same masses and gravity.
    pub fn scaled(mut self, factor: f64) -> Self {
        let time = factor.sqrt();
        self.step_seconds *= time;
        for body in &mut self.bodies {
            body.form.scale(factor);
            body.pose.position *= factor;
            body.velocity *= time;
            body.spin /= time;
        }
        for joint in &mut self.joints {
            joint.frame_a.position *= factor;
            joint.frame_b.position *= factor;
            match &mut joint.kind {
                JointKind::Fixed | JointKind::Ball => {}
                JointKind::Hinge(axis) => axis.scale(1.0, factor, time),
                JointKind::Slider(axis) | JointKind::Distance(axis) => axis.scale(factor, 1.0, time),
                JointKind::SixAxis(axes) => axes[..3].iter_mut().for_each(|axis| axis.scale(factor, 1.0, time)),
            }
        }
        self
    }
}

impl Axis {
    /// By the factors on its position, its force or torque, and time.
    fn scale(&mut self, position: f64, force: f64, time: f64) {
        self.limits = self.limits.map(|limits| limits.map(|limit| limit * position));
        if let Some(motor) = &mut self.motor {
            motor.speed *= position / time;
            motor.force *= force;
        }
        if let Some(spring) = &mut self.spring {
            spring.rest *= position;
            spring.stiffness *= force / position;
            spring.damping *= force * time / position;
        }
    }
}
