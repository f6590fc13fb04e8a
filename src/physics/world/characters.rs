//! Creating and destroying characters, and passing commands to them.

use super::World;
use super::ledger::{CharacterRecord, Ledger, Record};
use crate::physics::character::{CharacterCommand, Controller};
use crate::physics::edit::Edit;
use crate::physics::{CharacterDef, CharacterId, CharacterState};
use crate::{Error, Result};

impl World {
    /// Adds a character.
    pub fn create_character(&self, def: CharacterDef) -> Result<CharacterId> {
        def.validate()?;
        let record = Record::Character(CharacterRecord { state: Controller::new(&def).state(), edited_in: 0 });
        self.edit(|ledger| {
            let id = CharacterId::from_bits(ledger.records.insert(record)?);
            ledger.queue.push(Edit::CreateCharacter(id, Box::new(def)));
            Ok(id)
        })
    }

    /// Removes a character. Its touches end in the next step.
    pub fn destroy_character(&self, character: CharacterId) -> Result<()> {
        self.edit(|ledger| {
            ledger.character(character)?;
            ledger.records.remove(character.to_bits())?;
            ledger.queue.push(Edit::DestroyBody(character.body()));
            Ok(())
        })
    }

    /// Where a character is, how it moves, and what it stands on.
    pub fn character_state(&self, character: CharacterId) -> Result<CharacterState> {
        Ok(self.usable_ledger()?.character(character)?.state)
    }

    pub(super) fn command_character(&self, character: CharacterId, command: CharacterCommand) -> Result<()> {
        command.validate()?;
        self.edit(|ledger| {
            let batch = ledger.batch;
            let record = ledger.character(character)?;
            command.preview(&mut record.state);
            record.edited_in = batch;
            ledger.queue.push(Edit::Character(character, command));
            Ok(())
        })
    }
}

impl Ledger {
    fn character(&mut self, id: CharacterId) -> Result<&mut CharacterRecord> {
        match self.records.get_mut(id.to_bits()) {
            Ok(Record::Character(record)) => Ok(record),
            _ => Err(Error::StaleHandle("character")),
        }
    }
}
