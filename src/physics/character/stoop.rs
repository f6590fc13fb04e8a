//! A character that has grown where there is no room moves at its old size, until there is.

use super::def::Figure;
use super::{CharacterDef, Controller, Surroundings};

impl Controller {
    /// Notes the size to fall back on, before the character is resized.
    pub(super) fn prepare_to_grow(&mut self, height: f32, radius: f32) {
        let (old_height, old_radius) = self.stoop.unwrap_or((self.def.height, self.def.radius));
        let fitting = (old_height.min(height), old_radius.min(radius));
        self.stoop = Some(fitting).filter(|&fitting| fitting != (height, radius));
    }

    /// The definition that it moves by.
    pub(super) fn stooping_def(&self) -> CharacterDef {
        let (height, radius) = self.stoop.unwrap_or((self.def.height, self.def.radius));
        CharacterDef { height, radius, ..self.def }
    }

    /// It changes nothing if the surroundings refuse the work.
    pub fn tick(&mut self, around: &impl Surroundings, dt: f32) {
        if self.stoop.is_some() && !self.is_cramped(around, dt) && !around.has_refused() {
            self.stoop = None;
        }
        if self.stoop.is_none() {
            return self.advance(around, dt);
        }
        let (full, position) = (self.figure, self.state.position);
        self.set_figure(Figure::new(&self.stooping_def(), &self.tuning));
        let lowered = self.state.position;
        self.advance(around, dt);
        let is_still = self.state.position == lowered;
        self.set_figure(full);
        if is_still {
            // Down and up again may round, and it would never rest.
            self.state.position = position;
        }
    }

    /// Whether its full size does not fit. A slight overlap on growing is left by sliding out, as any other is.
    fn is_cramped(&mut self, around: &impl Surroundings, dt: f32) -> bool {
        let mut neighbourhood = std::mem::take(&mut self.neighbourhood);
        neighbourhood.enter_shells(self.state.position, around);
        let spot = neighbourhood.examine(self.state.position, &self.seeker(dt), around);
        self.neighbourhood = neighbourhood;
        self.is_stooping = spot.is_trapped() || self.is_stooping && (spot.is_blocked || around.has_refused());
        self.is_stooping
    }
}
