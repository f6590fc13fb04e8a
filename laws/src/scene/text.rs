//! Scenes in words.

use std::fmt::{Display, Formatter, Result};

use glam::DVec3;

use super::{Axis, Body, Form, Joint, JointKind, Kind, Pose, Scene};

/// Shows numbers to four figures.
pub struct Short<T>(pub T);

impl Display for Short<f64> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let rounded: f64 = format!("{:.3e}", self.0).parse().unwrap_or(self.0);
        match rounded.abs() {
            ..1e-14 => write!(out, "0"),
            1e-4..1e7 => write!(out, "{rounded}"),
            _ => write!(out, "{rounded:e}"),
        }
    }
}

impl Display for Short<DVec3> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "({}, {}, {})", Short(self.0.x), Short(self.0.y), Short(self.0.z))
    }
}

impl Display for Pose {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "at {}", Short(self.position))?;
        let turn = self.rotation.to_scaled_axis();
        if turn != DVec3::ZERO {
            write!(out, " turned {}", Short(turn))?;
        }
        Ok(())
    }
}

impl Display for Form {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match *self {
            Self::Sphere { radius } => write!(out, "sphere of radius {}", Short(radius)),
            Self::Box { half } => write!(out, "box of size {}", Short(2.0 * half)),
            Self::Capsule { radius, half_height } | Self::Cylinder { radius, half_height } => {
                let name = if matches!(self, Self::Capsule { .. }) { "capsule" } else { "cylinder" };
                write!(out, "{name} of radius {} and half height {}", Short(radius), Short(half_height))
            }
            Self::Hull(ref points) => {
                write!(out, "hull of")?;
                points.iter().try_for_each(|point| write!(out, " {}", Short(*point)))
            }
            Self::Compound(ref children) => {
                write!(out, "compound of")?;
                children.iter().try_for_each(|(form, pose)| write!(out, "\n       [{form} {pose}]"))
            }
            Self::BoxMesh { half, cells, hollow } => {
                let name = if hollow { "hollow" } else { "solid" };
                write!(out, "{name} mesh box of size {} in {cells} cells", Short(2.0 * half))
            }
            Self::Sheet { half, cells } => write!(out, "mesh sheet of side {} in {cells} cells", Short(2.0 * half)),
            Self::HeightField { half, cells, depth } => {
                write!(out, "height field of side {} in {cells} cells, {} deep", Short(2.0 * half), Short(depth))
            }
            Self::Plane => write!(out, "plane"),
        }
    }
}

impl Display for Body {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self.kind {
            Kind::Static => write!(out, "static")?,
            Kind::Kinematic => write!(out, "kinematic")?,
            Kind::Dynamic => write!(out, "{} kg", Short(self.mass))?,
            Kind::Character(walk) => write!(out, "{} kg character walking at {},", Short(self.mass), Short(walk))?,
        }
        write!(out, " {} {}", self.form, self.pose)?;
        let mut motions =
            [("velocity", self.velocity), ("spin", self.spin)].into_iter().filter(|(_, v)| *v != DVec3::ZERO);
        motions.try_for_each(|(name, vector)| write!(out, ", {name} {}", Short(vector)))
    }
}

impl Display for Axis {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self.limits {
            Some([min, max]) => write!(out, "[{} to {}", Short(min), Short(max))?,
            None => write!(out, "[free")?,
        }
        if let Some(motor) = self.motor {
            write!(out, ", motor of speed {} and force {}", Short(motor.speed), Short(motor.force))?;
        }
        if let Some(spring) = self.spring {
            let [stiffness, damping, rest] = [spring.stiffness, spring.damping, spring.rest].map(Short);
            write!(out, ", spring of stiffness {stiffness} and damping {damping}, slack at {rest}")?;
        }
        write!(out, "]")
    }
}

impl Display for Joint {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match &self.kind {
            JointKind::Fixed => write!(out, "fixed joint")?,
            JointKind::Ball => write!(out, "ball joint")?,
            JointKind::Hinge(axis) => write!(out, "hinge {axis}")?,
            JointKind::Slider(axis) => write!(out, "slider {axis}")?,
            JointKind::Distance(axis) => write!(out, "distance joint {axis}")?,
            JointKind::SixAxis(axes) => {
                write!(out, "six-axis joint")?;
                axes.iter().try_for_each(|axis| write!(out, " {axis}"))?;
            }
        }
        let first = self.body_a.map_or("the world".into(), |body| format!("body {body}"));
        write!(out, " from {first} {} to body {} {}", self.frame_a, self.body_b, self.frame_b)
    }
}

impl Display for Scene {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let [rate, gravity, friction, restitution] =
            [self.step_seconds.recip(), self.gravity, self.friction, self.restitution].map(Short);
        let contacts = if self.collides {
            format!("friction {friction}, restitution {restitution}")
        } else {
            "no contacts".into()
        };
        let sleep = if self.sleeps { "" } else { ", no sleep" };
        writeln!(out, "{} steps of 1/{rate} s, gravity {gravity}, {contacts}{sleep}", self.steps)?;
        self.bodies.iter().enumerate().try_for_each(|(index, body)| writeln!(out, "  {index}: {body}"))?;
        self.joints.iter().try_for_each(|joint| writeln!(out, "  {joint}"))
    }
}
