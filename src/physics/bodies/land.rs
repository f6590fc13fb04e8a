//! What hovering is measured from.

use glam::DVec3;

use crate::collision::HeightField;
use crate::physics::WorldSettings;
use crate::physics::drive::Land;
use crate::physics::scene::Scene;

/// The terrain and the water.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    terrain: Option<(&'a HeightField, DVec3)>,
    /// Stands for the ground where there is no terrain.
    floor: f64,
    water_level: f64,
}

impl<'a> Ground<'a> {
    pub fn new(scene: &'a Scene, settings: &WorldSettings) -> Self {
        let collider = scene.terrain();
        let terrain = collider.and_then(|collider| Some((collider.shape.as_height_field()?, collider.pose.position)));
        Self { terrain, floor: f64::from(settings.bounds.min.z), water_level: settings.water_level }
    }
}

impl Land for Ground<'_> {
    fn ground_height(&self, x: f64, y: f64) -> f64 {
        self.terrain
            .map_or(self.floor, |(field, at)| at.z + f64::from(field.height_at((x - at.x) as f32, (y - at.y) as f32)))
    }

    fn water_level(&self) -> f64 {
        self.water_level
    }
}
