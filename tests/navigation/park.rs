//! A world with a navigator.

use std::sync::Arc;

use heft::collision::Shape;
pub use heft::navigation::*;

pub use crate::stage::*;

pub struct Park {
    pub world: Arc<World>,
    pub navigator: Navigator,
    pub events: Vec<PathEvent>,
    pub step: f32,
    report: StepReport,
}

impl Park {
    pub fn with(change: impl FnOnce(&mut NavigatorSettings)) -> Self {
        let (world, mut settings) =
            (Arc::new(World::new(WorldSettings::default()).unwrap()), NavigatorSettings::default());
        settings.background = false;
        change(&mut settings);
        let navigator = Navigator::new(world.clone(), settings).unwrap();
        Self { world, navigator, events: Vec::new(), step: FRAME, report: StepReport::default() }
    }

    /// With land at z = 0, 32 m to each side.
    pub fn flat() -> Self {
        let park = Self::with(|_| {});
        park.fixed(flat_terrain(65), Pose::at(-32.0, -32.0, 0.0));
        park
    }

    pub fn fixed(&self, shape: Shape, pose: Pose) -> BodyId {
        self.world.create_body(BodyDef::new(BodyKind::Static, shape, pose)).unwrap()
    }

    /// A box that stands on z = 0.
    pub fn wall(&self, x: f64, y: f64, size: Vec3) -> BodyId {
        self.fixed(block(size.x, size.y, size.z), Pose::at(x, y, f64::from(size.z) / 2.0))
    }

    pub fn agent_with(&self, feet: DVec3, change: impl FnOnce(&mut AgentDef)) -> CharacterId {
        let mut agent = AgentDef::default();
        change(&mut agent);
        let mut def = CharacterDef::new(feet + DVec3::Z * f64::from(0.5 * agent.profile.height + 0.01));
        (def.radius, def.height) = (agent.profile.radius, agent.profile.height);
        let character = self.world.create_character(def).unwrap();
        self.navigator.set_agent(character, agent).unwrap();
        character
    }

    pub fn agent(&self, x: f64, y: f64, task: Task) -> CharacterId {
        let agent = self.agent_with(dvec3(x, y, 0.0), |_| {});
        self.navigator.assign(agent, task).unwrap();
        agent
    }

    pub fn at(&self, agent: CharacterId) -> DVec3 {
        self.world.character_state(agent).unwrap().position
    }

    pub fn step(&mut self) {
        self.events.extend(self.navigator.update(self.step).unwrap());
        self.world.step(self.step, &mut self.report).unwrap();
    }

    pub fn watch(&mut self, seconds: f32, mut look: impl FnMut(&Self)) {
        for _ in 0..(seconds / self.step).round() as u32 {
            self.step();
            look(self);
        }
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| {});
    }

    pub fn news(&self, agent: CharacterId) -> Vec<PathStatus> {
        self.events.iter().filter(|event| event.character == agent).map(|event| event.status).collect()
    }

    /// How a walk to a point ends, and after how long.
    pub fn send(&mut self, agent: CharacterId, goal: DVec3) -> (Option<PathStatus>, f32) {
        self.navigator.assign(agent, Task::GoTo(goal)).unwrap();
        self.events.clear();
        let mut seconds = 0.0;
        loop {
            let end = self.news(agent).into_iter().find(|&status| status != PathStatus::Near);
            if end.is_some() || seconds > 300.0 {
                return (end, seconds);
            }
            self.step();
            seconds += self.step;
        }
    }

    pub fn path(&self, from: DVec3, to: DVec3) -> Result<Vec<DVec3>, PathStatus> {
        self.navigator.find_path(&Profile::default(), from, to).unwrap()
    }
}

pub fn length(path: &[DVec3]) -> f64 {
    path.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// How many generated scenes to try.
pub fn cases(usual: u32) -> u32 {
    std::env::var("HEFT_CASES").map_or(usual, |count| count.parse().unwrap())
}
