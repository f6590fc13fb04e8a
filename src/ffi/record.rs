//! Recording a world, and drawing it.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use libc::{c_char, size_t};

use super::pointer::{In, Out};
use super::status::HeftStatus;
use super::value::HeftBool;
use super::world::HeftWorld;
use crate::Result;
use crate::physics::{Film, MAX_BODIES};

/// How a world's latest recording stands.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct HeftRecordingStatus {
    /// The steps that it holds.
    pub steps: u64,
    /// Its size.
    pub bytes: u64,
    /// Whether it is still being written.
    pub is_running: HeftBool,
    /// Why it stopped by itself, or an empty string.
    pub problem: [c_char; 236],
}

/// What to call whatever has some user data.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct HeftLabel {
    pub user_data: u64,
    /// UTF-8.
    pub name: In<c_char>,
}

/// A file that is created by the first write, so that a call that is refused empties none.
struct LateFile {
    path: String,
    file: Option<File>,
}

impl LateFile {
    fn new(path: &In<c_char>) -> Result<Self> {
        Ok(Self { path: path.text("path")?.into(), file: None })
    }
}

impl Write for LateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Self { path, file } = self;
        let create =
            || File::create(&*path).map_err(|error| io::Error::other(format!("cannot create {path}: {error}")));
        match file {
            Some(file) => file.write(bytes),
            None => file.insert(create()?).write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), File::flush)
    }
}

fn read_labels(labels: &In<HeftLabel>, count: usize) -> Result<Vec<(u64, &str)>> {
    labels
        .slice("labels", count, MAX_BODIES)?
        .iter()
        .map(|label| Ok((label.user_data, label.name.text("a name")?)))
        .collect()
}

/// Writes the world as it stands to a file, and then every edit and step. `heft replay` reproduces that bit for bit.
///
/// It changes nothing in the world. It stops by itself at `max_bytes`, or if the disk is full, and the world goes on.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_start_recording(world: HeftWorld, path: In<c_char>, max_bytes: u64) -> HeftStatus {
    world.with(|world| world.start_recording(LateFile::new(&path)?, max_bytes))
}

/// Names things in the recording, if one is running.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_label_recording(world: HeftWorld, labels: In<HeftLabel>, count: size_t) -> HeftStatus {
    world.with(|world| {
        read_labels(&labels, count)?
            .into_iter()
            .for_each(|(user_data, name)| world.label_in_recording(user_data, name));
        Ok(())
    })
}

/// Says what pages and recordings are to call a group, such as its owner's name.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_name_group(world: HeftWorld, group: u32, name: In<c_char>) -> HeftStatus {
    world.with(|world| name.text("name").map(|name| world.name_group(group, name)))
}

/// Keeps in memory what happened in at least the last `seconds`, and up to twice that. Zero keeps none. It costs one
/// `heft_world_save` in that time, and a copy of each edit.
///
/// It takes no more than about `max_bytes`, and is cut shorter for that. While the world itself takes more than a third
/// of that, the history goes on from the last state that fitted.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_keep_history(world: HeftWorld, seconds: f32, max_bytes: size_t) -> HeftStatus {
    world.with(|world| world.keep_history(seconds, max_bytes))
}

/// Writes that history to a file, as a recording. It works on a world that has failed, and holds up a step only briefly.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_save_history(
    world: HeftWorld,
    path: In<c_char>,
    labels: In<HeftLabel>,
    count: size_t,
) -> HeftStatus {
    world.with(|world| world.save_history(LateFile::new(&path)?, read_labels(&labels, count)?))
}

/// Ends the recording, if one is running.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_stop_recording(world: HeftWorld) -> HeftStatus {
    world.with(|world| world.stop_recording().map(drop))
}

/// Says how the latest recording stands. `size` is the sizeof `status`.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_get_recording_status(
    world: HeftWorld,
    status: Out<HeftRecordingStatus>,
    size: size_t,
) -> HeftStatus {
    world.with(|world| {
        status.put_sized("status", size, || {
            let status = world.recording_status();
            let mut problem = [0; 236];
            let text = status.problem.unwrap_or_default();
            problem[..235].iter_mut().zip(text.bytes()).for_each(|(slot, byte)| *slot = byte as c_char);
            Ok(HeftRecordingStatus {
                steps: status.steps,
                bytes: status.bytes,
                is_running: status.is_running.into(),
                problem,
            })
        })
    })
}

/// Writes a web page that shows the world's collision shapes in 3D, as they are now.
#[unsafe(no_mangle)]
pub extern "C" fn heft_world_write_page(
    world: HeftWorld,
    path: In<c_char>,
    title: In<c_char>,
    labels: In<HeftLabel>,
    count: size_t,
) -> HeftStatus {
    world.with(|world| {
        let mut film = Film::default();
        world.add_to_film(&mut film, 0.0)?;
        write_page(&film, path, title, labels, count)
    })
}

pub(super) fn write_page(
    film: &Film,
    path: In<c_char>,
    title: In<c_char>,
    labels: In<HeftLabel>,
    count: usize,
) -> Result<()> {
    let names: HashMap<_, _> = read_labels(&labels, count)?.into_iter().collect();
    let name = |user_data| names.get(&user_data).map(|&name| name.to_owned());
    film.write_page(title.text("title")?, name, BufWriter::new(LateFile::new(&path)?))
}
