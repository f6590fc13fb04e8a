//! Drawing a world: by a caller's own renderer, or frame by frame on a page.

use std::sync::Arc;

use libc::{c_char, c_void, size_t};
use parking_lot::Mutex;

use super::handle::Table;
use super::pointer::{In, Out};
use super::record::{HeftLabel, write_page};
use super::status::{HeftStatus, guard};
use super::value::{HeftAabb, HeftPosition};
use super::world::HeftWorld;
use crate::Error;
use crate::physics::{DrawFlags, Film};

pub(super) static FILMS: Table<Arc<Mutex<Film>>> = Table::new("film", 6);

/// What to draw.
pub type HeftDrawFlags = u32;
/// Shapes and wheels, as triangles.
pub const HEFT_DRAW_SURFACES: HeftDrawFlags = 1;
/// The same, as the lines around their faces.
pub const HEFT_DRAW_EDGES: HeftDrawFlags = 2;
/// Each body's box.
pub const HEFT_DRAW_BOUNDS: HeftDrawFlags = 4;
/// The normal at each point that bears load.
pub const HEFT_DRAW_CONTACTS: HeftDrawFlags = 8;
/// A line from each joined body to its frame, and between the frames.
pub const HEFT_DRAW_JOINTS: HeftDrawFlags = 16;

/// Receives a line of 2 corners, or a triangle of 3 that go anticlockwise from outside. `color` is 0xRRGGBB, and a
/// body's says what it is doing. It may call Heft, but must not throw.
pub type HeftDrawCallback =
    Option<extern "C" fn(corners: *const HeftPosition, count: u32, color: u32, context: *mut c_void)>;

/// Frames of one world over time, to be written as a page. Zero is no film.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HeftFilm {
    pub id: u64,
}

/// Draws what meets a region, or with a null one the world's bounds. This waits for a step that is under way.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_draw(
    world: HeftWorld,
    region: In<HeftAabb>,
    flags: HeftDrawFlags,
    draw: HeftDrawCallback,
    context: *mut c_void,
) -> HeftStatus {
    world.with(|world| {
        let region = region.optional("region")?.map_or(world.settings().bounds, Into::into);
        let flags =
            DrawFlags::from_bits(flags).ok_or_else(|| Error::invalid(format!("{flags:#x} holds unknown flags")))?;
        let (draw, mut corners) = (draw.ok_or_else(|| Error::invalid("draw is null"))?, [HeftPosition::default(); 3]);
        world.draw(&region, flags, |drawn| {
            corners.iter_mut().zip(drawn.corners).for_each(|(slot, &corner)| *slot = corner.into());
            draw(corners.as_ptr(), drawn.corners.len() as u32, drawn.color, context);
        })
    })
}

/// Creates a film with no frame.
#[unsafe(no_mangle)]
pub extern "C" fn heft_film_create(film: Out<HeftFilm>) -> HeftStatus {
    guard(|| film.put("film", || Ok(HeftFilm { id: FILMS.insert(Arc::default())? })))
}

/// Destroys a film.
#[unsafe(no_mangle)]
pub extern "C" fn heft_film_destroy(film: HeftFilm) -> HeftStatus {
    guard(|| FILMS.remove(film.id).map(drop))
}

/// Adds the world as it stands to a film, as its frame at this time.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_add_to_film(world: HeftWorld, film: HeftFilm, seconds: f32) -> HeftStatus {
    world.with(|world| world.add_to_film(&mut FILMS.get(film.id)?.lock(), seconds))
}

/// Writes a web page that plays a film in 3D.
#[unsafe(no_mangle)]
pub extern "C" fn heft_film_write_page(
    film: HeftFilm,
    path: In<c_char>,
    title: In<c_char>,
    labels: In<HeftLabel>,
    count: size_t,
) -> HeftStatus {
    guard(|| write_page(&FILMS.get(film.id)?.lock(), path, title, labels, count))
}
