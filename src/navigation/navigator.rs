//! The public calls.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use parking_lot::Mutex;

use super::agent::{Agent, Surroundings};
use super::mesh::{Freshness, Mesh, Zones};
use super::planner::Planner;
use super::profile::{PathStatus, Profile, Volume, check_point};
use super::search::{Aim, Search};
use super::task::{AgentDef, Task};
use super::view::{Polygon, View, Walker};
use crate::error::{check_count, check_range, check_vector};
use crate::math::Pose;
use crate::physics::{CharacterId, Film, MAX_SPEED, MAX_STEP_SECONDS, World};
use crate::{Error, Result};

/// The most agents of a navigator.
pub const MAX_AGENTS: usize = 4096;
/// The most volumes of a navigator.
pub const MAX_VOLUMES: usize = 4096;
/// The furthest that the nearest point is sought.
const MAX_REACH_M: f32 = 128.0;
/// A group's work is averaged over about this long.
const MEMORY_S: f32 = 2.0;
/// A page shows no more polygons than this.
const MOST_DRAWN: usize = 100_000;

/// How a navigator works.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavigatorSettings {
    /// Only static bodies whose category has one of these bits are ground and walls.
    pub mask: u32,
    /// Whether agents' paths are found on a thread of its own, as they are by default. If not, an update waits for them,
    /// and the same calls give the same walks.
    pub background: bool,
    /// Beyond this, the tiles that were used longest ago are dropped. The default is 64 MiB.
    pub tile_bytes: usize,
}

impl Default for NavigatorSettings {
    fn default() -> Self {
        Self { mask: u32::MAX, background: true, tile_bytes: 64 << 20 }
    }
}

/// News of an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathEvent {
    /// Its character.
    pub character: CharacterId,
    /// From its definition.
    pub user_data: u64,
    /// What happened.
    pub status: PathStatus,
}

/// Finds paths in a world, and steers its characters along them. Any thread may call any method.
///
/// ```
/// # use std::sync::Arc;
/// # use heft::{collision::Shape, glam::*, math::Pose, navigation::*, physics::*};
/// # let (world, mut report) = (Arc::new(World::new(WorldSettings::default())?), StepReport::default());
/// # world.create_body(BodyDef::new(BodyKind::Static, Shape::cuboid(vec3(9.0, 9.0, 0.5))?, Pose::at(0.0, 0.0, -0.5)))?;
/// let navigator = Navigator::new(world.clone(), NavigatorSettings::default())?;
/// let walker = world.create_character(CharacterDef::new(dvec3(0.0, 0.0, 0.9)))?;
/// navigator.set_agent(walker, AgentDef::default())?;
/// navigator.assign(walker, Task::GoTo(dvec3(5.0, 5.0, 0.0)))?;
/// while !navigator.update(1.0 / 60.0)?.iter().any(|event| event.status == PathStatus::Reached) {
///     world.step(1.0 / 60.0, &mut report)?;
/// }
/// # Ok::<(), heft::Error>(())
/// ```
pub struct Navigator {
    mesh: Arc<Mesh>,
    planner: Planner,
    agents: Mutex<BTreeMap<CharacterId, Agent>>,
    /// Each group's work in a second.
    costs: Mutex<BTreeMap<u32, f32>>,
}

impl Navigator {
    /// It makes no tile until one is needed.
    pub fn new(world: Arc<World>, settings: NavigatorSettings) -> Result<Self> {
        let mesh = Arc::new(Mesh::new(world, settings.mask, settings.tile_bytes));
        let planner = Planner::new(mesh.clone(), settings.background)?;
        Ok(Self { mesh, planner, agents: Mutex::default(), costs: Mutex::default() })
    }

    /// Adds, replaces or removes the volume that has a number of the caller's choice.
    pub fn set_volume(&self, number: u64, volume: Option<Volume>) -> Result<()> {
        let (volume, mut volumes) = (volume.map(Volume::validated).transpose()?, self.mesh.volumes.write());
        if let Some(volume) = volume {
            check_count("volumes", volumes.len() + usize::from(!volumes.contains_key(&number)), MAX_VOLUMES)?;
            volumes.insert(number, (volume.shape.aabb(&volume.pose), Arc::new(volume)));
        } else {
            volumes.remove(&number);
        }
        Ok(())
    }

    /// Gives each square of [`ZONE_M`](super::ZONE_M) the number of its zone, row by row from the origin along +X and +Y.
    pub fn set_zones(&self, columns: usize, numbers: &[u32]) -> Result<()> {
        if !numbers.len().is_multiple_of(columns) {
            return Err(Error::invalid(format!("{} zones do not fill rows of {columns}", numbers.len())));
        }
        *self.mesh.zones.write() = Arc::new(Zones { columns, numbers: numbers.into() });
        self.agents.lock().values_mut().filter(|agent| !agent.walker.barred.is_empty()).for_each(Agent::reconsider);
        Ok(())
    }

    /// The points of a path along the floor, or why there is none. It makes the tiles that it needs on this thread.
    pub fn find_path(&self, profile: &Profile, from: DVec3, to: DVec3) -> Result<Result<Vec<DVec3>, PathStatus>> {
        check_point(from).and(check_point(to))?;
        let mut search = Search::new(self.view(profile)?, from, Aim::At(to));
        let outcome = search.advance(u64::MAX).unwrap_or(Err(PathStatus::Unreachable));
        self.planner.charge(profile.group, search.view.work);
        Ok(outcome.map(|route| route.points))
    }

    /// The nearest point of the mesh within a reach of up to 128 m. No path need lead there.
    pub fn nearest_point(&self, profile: &Profile, point: DVec3, reach: f32) -> Result<Option<DVec3>> {
        check_range("the reach", reach, 0.0, MAX_REACH_M).and(check_point(point))?;
        let mut view = self.view(profile)?;
        let place = view.locate(point.xy(), reach.into(), |at| at.distance(point));
        self.planner.charge(profile.group, view.work);
        Ok(place.map(|place| view.lift(place)))
    }

    fn view(&self, profile: &Profile) -> Result<View> {
        let walker = Walker { class: profile.class()?, kind: profile.kind as usize, barred: Arc::default() };
        Ok(View::new(&self.mesh, walker, Freshness::Current))
    }

    /// Makes a character an agent, or changes how it is one. It is one until it is removed or destroyed.
    pub fn set_agent(&self, character: CharacterId, def: AgentDef) -> Result<()> {
        let (class, kind) = (def.profile.class()?, def.profile.kind as usize);
        def.validate().and(self.mesh.world.character_state(character))?;
        let mut agents = self.agents.lock();
        check_count("agents", agents.len() + usize::from(!agents.contains_key(&character)), MAX_AGENTS)?;
        let agent = agents.entry(character).or_insert_with(|| Agent::new(character, def, class));
        if (agent.walker.class, agent.walker.kind) != (class, kind) {
            agent.reconsider();
        }
        (agent.def, agent.walker.class, agent.walker.kind) = (def, class, kind);
        Ok(())
    }

    /// Stops a character, and leaves it to the caller.
    pub fn remove_agent(&self, character: CharacterId) -> Result<()> {
        self.agents.lock().remove(&character).ok_or(Error::StaleHandle("agent"))?;
        _ = self.mesh.world.steer_character(character, Vec3::ZERO);
        Ok(())
    }

    /// Gives an agent a task in place of its last.
    pub fn assign(&self, character: CharacterId, task: Task) -> Result<()> {
        task.validate()?;
        self.with_agent(character, |agent| agent.assign(task))
    }

    /// Says where the feet are of whom an agent pursues or evades, and how fast they go, or that they are gone.
    pub fn set_target(&self, character: CharacterId, target: Option<(Pose, Vec3)>) -> Result<()> {
        target.iter().try_for_each(|&(_, velocity)| check_vector("a target's velocity", velocity, MAX_SPEED))?;
        let target = target.map(|(pose, velocity)| pose.validated().map(|pose| (pose, velocity))).transpose()?;
        self.with_agent(character, |agent| agent.target = target)
    }

    /// Says which zones an agent may not enter. It may leave one that it is in.
    pub fn bar_zones(&self, character: CharacterId, zones: &[u32]) -> Result<()> {
        let mut zones = zones.to_vec();
        zones.sort_unstable();
        self.with_agent(character, |agent| {
            if *agent.walker.barred != zones {
                agent.walker.barred = zones.into();
                agent.reconsider();
            }
        })
    }

    fn with_agent(&self, character: CharacterId, change: impl FnOnce(&mut Agent)) -> Result<()> {
        self.agents.lock().get_mut(&character).map(change).ok_or(Error::StaleHandle("agent"))
    }

    /// Steers the agents for a step of this length, which is to follow, and gives their news.
    pub fn update(&self, seconds: f32) -> Result<Vec<PathEvent>> {
        check_range("a step's length", seconds, 1.0e-4, MAX_STEP_SECONDS)?;
        let (mut agents, mut events, mut spent) = (self.agents.lock(), Vec::new(), self.planner.take_spent());
        self.mesh.pass_time(seconds);
        let bodies: Vec<_> = agents.keys().map(|character| character.body()).collect();
        let is_agent = &|body| bodies.binary_search(&body).is_ok();
        let around = Surroundings { mesh: &self.mesh, planner: &self.planner, is_agent, seconds };
        agents.retain(|&character, agent| {
            let Ok(state) = self.mesh.world.character_state(character) else { return false };
            *spent.entry(agent.def.profile.group).or_default() += agent.update(&around, &state);
            events.extend(agent.news.drain(..).map(|status| PathEvent {
                character,
                user_data: agent.def.user_data,
                status,
            }));
            true
        });
        // Last, since a query after an edit has to apply it.
        for (&character, agent) in &mut *agents {
            agent.take_steering().map(|velocity| self.mesh.world.steer_character(character, velocity));
        }
        drop(agents);
        self.planner.run();
        let (mut costs, kept) = (self.costs.lock(), libm::expf(-seconds / MEMORY_S));
        costs.values_mut().for_each(|cost| *cost *= kept);
        spent
            .into_iter()
            .for_each(|(group, work)| *costs.entry(group).or_default() += work as f32 * (1.0 - kept) / seconds);
        costs.retain(|_, cost| *cost >= 1.0);
        Ok(events)
    }

    /// The work that each group has lately caused in a second, in the units of the work budget.
    pub fn costs(&self) -> Vec<(u32, f32)> {
        self.costs.lock().iter().map(|(&group, &cost)| (group, cost)).collect()
    }

    /// How many tiles there are, and their memory.
    pub fn tiles_and_bytes(&self) -> (usize, usize) {
        self.mesh.size()
    }

    /// Adds the agents' paths to a film's last frame, and gives the film the tiles that there are now.
    pub fn add_to_film(&self, film: &mut Film) {
        let mut polygons = Vec::new();
        for ((class, place), tile) in self.mesh.tiles() {
            let gauge = class.gauge();
            polygons.extend(tile.rects.iter().take(MOST_DRAWN - polygons.len()).map(|rect| {
                let polygon @ Polygon { min, max, .. } = Polygon::of(place, rect, &gauge);
                [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)].map(|corner| polygon.lift(corner))
            }));
        }
        film.add_navigation(&polygons, self.agents.lock().values().map(Agent::path_ahead));
    }
}
