//! A character as the definition and the commands that make it again.

use super::{CharacterCommand, CharacterDef, Controller};

impl Controller {
    pub fn snapshot(&self) -> (CharacterDef, [CharacterCommand; 8]) {
        let commands = [
            CharacterCommand::Tune(self.tuning),
            CharacterCommand::Force(self.intent.force),
            CharacterCommand::Fly(self.intent.flying),
            CharacterCommand::SetVelocity(self.gait.drift),
            CharacterCommand::Steer(self.intent.velocity),
            CharacterCommand::Buoyancy(self.intent.buoyancy),
            CharacterCommand::Hover(self.intent.hover),
            CharacterCommand::MoveTo(self.intent.move_to),
        ];
        (CharacterDef { position: self.state.position, ..self.def }, commands)
    }
}
