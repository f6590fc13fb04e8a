//! Finding paths.
#![cfg(feature = "navigation")]

use std::collections::VecDeque;
use std::sync::Arc;

use libc::size_t;
use parking_lot::Mutex;

use super::agent::HeftAgentDef;
use super::character::HeftCharacter;
use super::draw::{FILMS, HeftFilm};
use super::handle::Table;
use super::pointer::{Growable, In, Out};
use super::shape_handle::HeftShape;
use super::status::{HeftStatus, guard};
use super::value::{HeftBool, HeftPose, HeftPosition, read_bool};
use super::world::HeftWorld;
use crate::Result;
use crate::navigation::{KINDS, Navigator, NavigatorSettings, PathEvent, PathStatus, Volume};

struct Entry {
    navigator: Navigator,
    events: Mutex<VecDeque<PathEvent>>,
}

static NAVIGATORS: Table<Arc<Entry>> = Table::new("navigator", 7);

/// Finds paths over all that is static and solid in a world, and steers characters along them. Zero is no navigator.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftNavigator {
    pub id: u64,
}

impl HeftNavigator {
    pub(super) fn with(self, call: impl FnOnce(&Navigator) -> Result<()>) -> HeftStatus {
        guard(|| call(&NAVIGATORS.get(self.id)?.navigator))
    }
}

/// How many kinds of walker a volume has costs for.
pub const HEFT_WALKER_KINDS: usize = 8;
const _: () = assert!(HEFT_WALKER_KINDS == KINDS);

/// News of a path. The numbers are those of Second Life's `path_update`.
pub type HeftPathStatus = u32;
/// The agent is near its goal, and slows down.
pub const HEFT_PATH_NEAR: HeftPathStatus = 0;
/// The agent, or the path that was found, has reached the goal.
pub const HEFT_PATH_REACHED: HeftPathStatus = 1;
/// The start is not near the mesh.
pub const HEFT_PATH_INVALID_START: HeftPathStatus = 2;
/// The goal is not near the mesh.
pub const HEFT_PATH_INVALID_GOAL: HeftPathStatus = 3;
/// No path leads there, or something blocks it.
pub const HEFT_PATH_UNREACHABLE: HeftPathStatus = 4;
/// The agent has no target to pursue or evade.
pub const HEFT_PATH_TARGET_GONE: HeftPathStatus = 5;
/// There is nowhere to wander, patrol or flee to.
pub const HEFT_PATH_NO_DESTINATION: HeftPathStatus = 6;
/// The agent that evades is out of sight.
pub const HEFT_PATH_HIDDEN: HeftPathStatus = 7;
/// It has been seen, and runs.
pub const HEFT_PATH_SPOTTED: HeftPathStatus = 8;
/// A zone that is barred to the agent is in the way.
pub const HEFT_PATH_BARRED: HeftPathStatus = 11;

/// How a navigator works.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftNavigatorSettings {
    /// Set by `heft_navigator_settings_init`.
    pub size: u32,
    /// Only static bodies whose category has one of these bits are ground and walls.
    pub mask: u32,
    /// Whether agents' paths are found on a thread of its own, as they are by default. If not, an update waits for them,
    /// and the same calls give the same walks.
    pub background: HeftBool,
    /// Beyond this, the tiles that were used longest ago are dropped. The default is 64 MiB.
    pub tile_bytes: u32,
}

impl Growable for HeftNavigatorSettings {}

impl Default for HeftNavigatorSettings {
    fn default() -> Self {
        let NavigatorSettings { mask, background, tile_bytes } = NavigatorSettings::default();
        Self { size: 0, mask, background: background.into(), tile_bytes: tile_bytes as u32 }
    }
}

/// News of an agent.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HeftPathEvent {
    /// Zero if there is no more news.
    pub character: HeftCharacter,
    pub user_data: u64,
    pub status: HeftPathStatus,
    pub reserved: u32,
}

/// Fills `settings` with the defaults. `size` is their sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_settings_init(settings: Out<HeftNavigatorSettings>, size: size_t) -> HeftStatus {
    guard(|| settings.put_default(size))
}

/// Creates a navigator, which keeps its world in memory. `settings` may be null, for the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_create(
    world: HeftWorld,
    settings: In<HeftNavigatorSettings>,
    navigator: Out<HeftNavigator>,
) -> HeftStatus {
    guard(|| {
        navigator.put("navigator", || {
            let HeftNavigatorSettings { mask, background, tile_bytes, .. } =
                settings.read_def_or_default("settings")?;
            let (background, tile_bytes) = (read_bool("background", background)?, tile_bytes as usize);
            let navigator = Navigator::new(world.shared()?, NavigatorSettings { mask, background, tile_bytes })?;
            Ok(HeftNavigator { id: NAVIGATORS.insert(Arc::new(Entry { navigator, events: Mutex::default() }))? })
        })
    })
}

/// Destroys a navigator. Its agents' characters go on as they were last steered.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_destroy(navigator: HeftNavigator) -> HeftStatus {
    guard(|| NAVIGATORS.remove(navigator.id).map(drop))
}

/// Finds a path along the floor for a walker, or for the default one if that is null. It makes the tiles that it needs
/// on this thread. `count` receives the full number of points, which is zero unless `status` is `HEFT_PATH_REACHED`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_find_path(
    navigator: HeftNavigator,
    walker: In<HeftAgentDef>,
    from: HeftPosition,
    to: HeftPosition,
    points: Out<HeftPosition>,
    capacity: size_t,
    count: Out<size_t>,
    status: Out<HeftPathStatus>,
) -> HeftStatus {
    navigator.with(|navigator| {
        let (points, walker) =
            (points.records("points", capacity, size_of::<HeftPosition>())?, walker.read_def_or_default("walker")?);
        let mut found = PathStatus::Reached;
        status.put("status", || {
            count.put("count", || {
                let path = navigator.find_path(&walker.read()?.profile, from.into(), to.into())?;
                Ok(points.fill(path.inspect_err(|&failure| found = failure).into_iter().flatten().map(Into::into)))
            })?;
            Ok(found as HeftPathStatus)
        })
    })
}

/// Finds the nearest point of a walker's mesh within a reach of up to 128 m. No path need lead there.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_find_nearest(
    navigator: HeftNavigator,
    walker: In<HeftAgentDef>,
    point: HeftPosition,
    reach: f32,
    nearest: Out<HeftPosition>,
    found: Out<HeftBool>,
) -> HeftStatus {
    navigator.with(|navigator| {
        let (profile, mut result) = (walker.read_def_or_default("walker")?.read()?.profile, None);
        found.put("found", || {
            nearest.put("nearest", || {
                result = navigator.nearest_point(&profile, point.into(), reach)?;
                Ok(result.map_or(point, Into::into))
            })?;
            Ok(result.is_some().into())
        })
    })
}

/// Adds or replaces the volume that has a number of the caller's choice, or with a null shape removes it.
///
/// `costs` says what a metre in it or on it costs each of `HEFT_WALKER_KINDS`, from 1 to infinity. If all are infinite,
/// walkers keep their whole radius away from it. Where volumes overlap, the one of the higher number counts.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_set_volume(
    navigator: HeftNavigator,
    number: u64,
    shape: HeftShape,
    pose: In<HeftPose>,
    costs: In<f32>,
) -> HeftStatus {
    navigator.with(|navigator| {
        let read = || -> Result<Volume> {
            let costs = costs.slice("costs", KINDS, KINDS)?;
            Ok(Volume {
                shape: shape.get()?,
                pose: pose.read("pose")?.into(),
                costs: std::array::from_fn(|kind| costs[kind]),
            })
        };
        navigator.set_volume(number, (shape.id != 0).then(read).transpose()?)
    })
}

/// Gives each square of 4 m the number of its zone, row by row from the origin along +X and +Y.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_set_zones(
    navigator: HeftNavigator,
    columns: size_t,
    numbers: In<u32>,
    count: size_t,
) -> HeftStatus {
    navigator.with(|navigator| navigator.set_zones(columns, numbers.slice("numbers", count, usize::MAX)?))
}

/// Steers the agents for a step of this length, which is to follow. Their news takes the place of any that is unread.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_update(navigator: HeftNavigator, seconds: f32) -> HeftStatus {
    guard(|| {
        let entry = NAVIGATORS.get(navigator.id)?;
        *entry.events.lock() = entry.navigator.update(seconds)?.into();
        Ok(())
    })
}

/// Takes the next piece of news of the last update. `size` is its sizeof.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_next_event(
    navigator: HeftNavigator,
    event: Out<HeftPathEvent>,
    size: size_t,
) -> HeftStatus {
    guard(|| {
        event.put_sized("event", size, || {
            let next = NAVIGATORS.get(navigator.id)?.events.lock().pop_front();
            Ok(next.map_or_else(Default::default, |PathEvent { character, user_data, status }| HeftPathEvent {
                character: HeftCharacter { id: character.to_bits() },
                user_data,
                status: status as HeftPathStatus,
                reserved: 0,
            }))
        })
    })
}

/// Reads the work that a group has lately caused in a second, in the units of the work budget.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_get_cost(navigator: HeftNavigator, group: u32, work: Out<f32>) -> HeftStatus {
    navigator.with(|navigator| {
        work.put("work", || Ok(navigator.costs().iter().find(|cost| cost.0 == group).map_or(0.0, |cost| cost.1)))
    })
}

/// Adds the agents' paths to a film's last frame, and gives the film the tiles that there are now.
#[unsafe(no_mangle)]
pub extern "C" fn heft_navigator_add_to_film(navigator: HeftNavigator, film: HeftFilm) -> HeftStatus {
    navigator.with(|navigator| FILMS.get(film.id).map(|film| navigator.add_to_film(&mut film.lock())))
}
