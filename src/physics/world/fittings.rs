//! Giving a body wheels, and making it float. Both act while it is dynamic, and are kept while it is not.

use super::World;
use crate::physics::edit::{BodyEdit, Edit};
use crate::physics::fitting::FittingCommand;
use crate::physics::{BodyId, Floating, Wheel, WheelControls, WheelState};
use crate::{Error, Result};

impl World {
    /// Gives a body these wheels in place of any that it had. Each keeps the spin of the one that was in its place.
    pub fn set_wheels(&self, body: BodyId, wheels: &[Wheel]) -> Result<()> {
        self.fit(body, FittingCommand::Wheels(wheels.into()))
    }

    /// Sets the throttle, the brake and the steering until they are changed. It does nothing without wheels.
    pub fn control_wheels(&self, body: BodyId, controls: WheelControls) -> Result<()> {
        self.fit(body, FittingCommand::Controls(controls))
    }

    /// How each of a body's wheels stands. This waits for a step that is under way.
    pub fn wheel_states(&self, body: BodyId) -> Result<Vec<WheelState>> {
        let (engine, scene) = self.settled()?;
        scene.named(body).ok_or(Error::StaleHandle("body"))?;
        Ok(engine.simulation.fittings.wheels_of(body.index(), &scene).map(|(state, _)| state).collect())
    }

    /// Lets the world's water lift and drag a body, or stops that. An open mesh displaces none.
    pub fn set_floating(&self, body: BodyId, floating: Option<Floating>) -> Result<()> {
        self.fit(body, FittingCommand::Floating(floating))
    }

    /// Only the simulation knows whether this changes anything, and so wakes the body.
    fn fit(&self, body: BodyId, command: FittingCommand) -> Result<()> {
        command.validate()?;
        self.edit(|ledger| {
            ledger.body(body)?;
            ledger.queue.push(Edit::Body(body, BodyEdit::Fit(command)));
            Ok(())
        })
    }
}
