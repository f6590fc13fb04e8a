//! Saving a world and restoring it, in memory or as bytes.

use std::sync::Arc;

use libc::size_t;
use parking_lot::Mutex;

use super::handle::Table;
use super::pointer::{In, Out};
use super::status::{HeftStatus, guard};
use super::world::HeftWorld;
use crate::physics::WorldState;

#[derive(Default)]
struct Entry {
    state: WorldState,
    /// Kept, since a caller asks once for their size and once for them.
    bytes: Option<Vec<u8>>,
}

static STATES: Table<Arc<Mutex<Entry>>> = Table::new("state", 5);

/// All of a world, between two steps. Zero is no state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftState {
    pub id: u64,
}

/// Creates the state of an empty world.
#[unsafe(no_mangle)]
pub extern "C" fn heft_state_create(state: Out<HeftState>) -> HeftStatus {
    guard(|| state.put("state", || Ok(HeftState { id: STATES.insert(Arc::default())? })))
}

/// Destroys a state.
#[unsafe(no_mangle)]
pub extern "C" fn heft_state_destroy(state: HeftState) -> HeftStatus {
    guard(|| STATES.remove(state.id).map(drop))
}

/// Copies the world into `state`, whose memory is used again. Shapes are shared and not copied.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_save(world: HeftWorld, state: HeftState) -> HeftStatus {
    world.with(|world| {
        let entry = STATES.get(state.id)?;
        let mut entry = entry.lock();
        entry.bytes = None;
        world.save(&mut entry.state)
    })
}

/// Makes this world the one that was saved, so that the same calls give the same handles, events and bits again.
///
/// The saved world's handles are good in this one, whichever world that was. Those that were given out since must be
/// forgotten, as they will be given out again. The change is not reported, and `threads` and `wide_vectors` stay as
/// they are. A world that has failed is well again.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_restore(world: HeftWorld, state: HeftState) -> HeftStatus {
    world.with(|world| world.restore(&STATES.get(state.id)?.lock().state))
}

/// Writes a state and its shapes as bytes. `size` receives their full number, which may exceed `capacity`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_state_write(
    state: HeftState,
    bytes: Out<u8>,
    capacity: size_t,
    size: Out<size_t>,
) -> HeftStatus {
    guard(|| {
        size.put("size", || {
            let (records, entry) = (bytes.records("bytes", capacity, 1)?, STATES.get(state.id)?);
            let Entry { state, bytes } = &mut *entry.lock();
            Ok(records.fill(bytes.get_or_insert_with(|| state.to_bytes()).iter().copied()))
        })
    })
}

/// Reads into `state` what this or any earlier release wrote. Damaged or newer bytes give `HEFT_IO_ERROR`.
///
/// The contacts that another release had found are left out. They are found again, so their touches begin again, and
/// the bits that follow differ.
#[unsafe(no_mangle)]
pub extern "C" fn heft_state_read(state: HeftState, bytes: In<u8>, size: size_t) -> HeftStatus {
    guard(|| {
        let entry = STATES.get(state.id)?;
        *entry.lock() = Entry { state: WorldState::from_bytes(bytes.slice("bytes", size, usize::MAX)?)?, bytes: None };
        Ok(())
    })
}
