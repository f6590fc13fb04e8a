//! A character as the definition and the commands that make it again.

use glam::DVec3;

use super::def::Figure;
use super::{CharacterCommand, CharacterDef, Controller};

impl Controller {
    pub fn snapshot(&self) -> (CharacterDef, [CharacterCommand; 9]) {
        let commands = [
            CharacterCommand::Tune(self.tuning),
            CharacterCommand::Force(self.intent.force),
            CharacterCommand::Fly(self.intent.flying),
            CharacterCommand::SetVelocity(self.gait.drift),
            CharacterCommand::Steer(self.intent.velocity),
            CharacterCommand::Buoyancy(self.intent.buoyancy),
            CharacterCommand::Hover(self.intent.hover),
            CharacterCommand::MoveTo(self.intent.move_to),
            CharacterCommand::Resize { height: self.def.height, radius: self.def.radius, mass: self.def.mass },
        ];
        let def = self.stooping_def();
        let growth = self.figure.half_height() - Figure::new(&def, &self.tuning).half_height();
        (CharacterDef { position: self.state.position - DVec3::Z * f64::from(growth), ..def }, commands)
    }
}
