//! Running a scene, and the mechanical quantities of what was seen.

use glam::DVec3;

use crate::engines::{Engine, Inertia, State, World};
use crate::laws::Stop;
use crate::scene::{Body, Kind, MAX_SPEED_M_S, MAX_SPIN_RAD_S, Pose, Scene};

/// A cap may have acted between two samples of which one is this near it.
const NEAR_CAP_SHARE: f64 = 0.9;

/// One body at one time.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub state: State,
    pub mass: f64,
    pub radius: f64,
    pub inertia: Inertia,
}

impl Sample {
    pub fn center(&self) -> DVec3 {
        self.state.pose.point(self.inertia.center)
    }

    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.state.velocity + self.state.spin.cross(point - self.center())
    }

    /// About its centre of mass.
    pub fn spin_momentum(&self) -> DVec3 {
        let rotation = self.state.pose.rotation;
        rotation * (self.inertia.tensor * (rotation.inverse() * self.state.spin))
    }

    /// No point of it is faster.
    pub fn top_speed(&self) -> f64 {
        self.state.velocity.length() + self.state.spin.length() * self.radius
    }

    /// No point of it is further from where it would be at `pose`.
    pub fn distance_from(&self, pose: Pose) -> f64 {
        let chord = 2.0 * (self.state.pose.rotation * pose.rotation.inverse()).xyz().length();
        self.state.pose.position.distance(pose.position) + chord * self.radius
    }

    pub fn is_near_speed_cap(&self) -> bool {
        self.state.velocity.length() > NEAR_CAP_SHARE * MAX_SPEED_M_S
    }

    pub fn is_near_a_cap(&self) -> bool {
        self.is_near_speed_cap() || self.state.spin.length() > NEAR_CAP_SHARE * MAX_SPIN_RAD_S
    }
}

/// Every body of a scene at one time.
pub type Frame = Vec<Sample>;

/// The frames at the start and after each step.
pub fn run(scene: &Scene, engine: Engine) -> Result<Vec<Frame>, Stop> {
    run_while(scene, engine, |_, _| true)
}

/// The same. Before each step `go_on` is given the world and the last frame, and can end the run.
pub fn run_while(
    scene: &Scene,
    engine: Engine,
    mut go_on: impl FnMut(&mut dyn World, &Frame) -> bool,
) -> Result<Vec<Frame>, Stop> {
    let mut world = engine(scene);
    world.lacks().map_or(Ok(()), |what| Err(Stop::LeftOut(what)))?;
    let sample = |(index, body): (usize, &Body)| Sample {
        state: if body.kind == Kind::Static {
            State { pose: body.pose, ..State::default() }
        } else {
            world.state(index)
        },
        mass: body.mass,
        radius: body.form.radius(),
        inertia: if body.kind == Kind::Dynamic { world.inertia(index) } else { Inertia::NONE },
    };
    let mut frames: Vec<Frame> = vec![scene.bodies.iter().enumerate().map(sample).collect()];
    for step in 0..scene.steps {
        if !go_on(world.as_mut(), &frames[step]) {
            break;
        }
        world.step().map_err(Stop::Failed)?;
        let mut frame = frames[step].clone();
        for index in (0..frame.len()).filter(|&index| scene.bodies[index].kind != Kind::Static) {
            frame[index].state = world.state(index);
            if !(frame[index].top_speed().is_finite() && frame[index].center().is_finite()) {
                return Err(Stop::Failed(format!("body {index} is not finite")));
            }
        }
        frames.push(frame);
    }
    Ok(frames)
}
