//! A drive as the commands that make it again.

use super::{Drive, DriveCommand};

impl Drive {
    pub fn is_empty(&self) -> bool {
        self.move_to.is_none() && self.look_at.is_none() && self.hover.is_none() && self.vehicle.is_none()
    }

    pub fn snapshot(&self) -> impl Iterator<Item = DriveCommand> {
        let targets =
            [DriveCommand::MoveTo(self.move_to), DriveCommand::LookAt(self.look_at), DriveCommand::Hover(self.hover)];
        targets.into_iter().chain(self.vehicle.iter().flat_map(|vehicle| vehicle.snapshot()))
    }
}
