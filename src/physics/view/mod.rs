//! Pictures of a world, as one HTML page that draws its collision shapes in 3D.

mod models;

use std::collections::BTreeMap;
use std::io::Write;

use rustc_hash::FxHashMap;
use serde::Serialize;

use self::models::Models;
use super::BodyId;
use super::io::Engine;
use super::scene::{Collider, Role, Scene};
use crate::collision::Shape;
use crate::math::Pose;
use crate::{Error, Result};

/// A frame shows no more contact points than this.
const MOST_CONTACTS: usize = 4000;

/// Frames of one world over time, to be written as a page.
#[derive(Debug, Default)]
pub struct Film {
    models: Models,
    tracks: Vec<Track>,
    /// The latest track of each body, and from 1 up of each of its wheels.
    current: FxHashMap<(BodyId, u32), usize>,
    /// One shape for each size of wheel.
    wheels: FxHashMap<u32, Shape>,
    frames: Vec<Frame>,
    groups: BTreeMap<u32, String>,
    /// The corners of a navigation mesh's polygons.
    mesh: Vec<[[f32; 3]; 4]>,
}

/// A body, for as long as it has one shape and kind.
#[derive(Debug, Serialize)]
struct Track {
    #[serde(skip)]
    user_data: u64,
    kind: &'static str,
    sensor: bool,
    group: u32,
    model: usize,
    /// The last frame that it is in.
    last: usize,
    keys: Vec<Key>,
}

/// The frame from which it holds, a position, a rotation, a state and the work in a tick.
#[derive(Debug, Serialize)]
struct Key(usize, [f32; 3], [f32; 4], &'static str, u32);

#[derive(Debug, Serialize)]
struct Frame {
    seconds: f32,
    /// In a tick of the step that led to it.
    work: u64,
    /// Points and normals.
    contacts: Vec<[[f32; 3]; 2]>,
    paths: Vec<Vec<[f32; 3]>>,
}

#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    models: &'a Models,
    tracks: &'a [Track],
    names: Vec<String>,
    frames: &'a [Frame],
    groups: &'a BTreeMap<u32, String>,
    mesh: &'a [[[f32; 3]; 4]],
}

/// Fewer digits make a much smaller page.
fn rounded<const N: usize>(values: [f32; N], steps_per_unit: f32) -> [f32; N] {
    values.map(|value| (value * steps_per_unit).round() / steps_per_unit)
}

impl Film {
    pub(crate) fn capture(&mut self, engine: &Engine, scene: &Scene, seconds: f32) {
        for collider in scene.colliders() {
            let (state, work) = engine.activity(collider.id.index());
            self.place(collider, 0, (&collider.shape, collider.pose), state, work as u32);
            for (part, (shape, pose)) in (1..).zip(engine.simulation.fittings.wheel_shapes(collider.id.index(), scene))
            {
                let shape = self.wheels.entry(shape.inner_radius().to_bits()).or_insert(shape).clone();
                self.place(collider, part, (&shape, pose), state, 0);
            }
        }
        let contacts = engine.contact_points().take(MOST_CONTACTS);
        let contacts =
            contacts.map(|(point, normal)| [rounded(point.as_vec3().into(), 1.0e3), rounded(normal.into(), 1.0e2)]);
        let tally = &engine.simulation.tally;
        self.frames.push(Frame {
            seconds,
            work: tally.work / u64::from(tally.ticks.max(1)),
            contacts: contacts.collect(),
            paths: Vec::new(),
        });
        self.groups.extend(engine.group_names.clone());
    }

    #[cfg(feature = "navigation")]
    pub(crate) fn add_navigation<'a>(
        &mut self,
        mesh: &[[glam::DVec3; 4]],
        paths: impl Iterator<Item = &'a [glam::DVec3]>,
    ) {
        let point = |point: &glam::DVec3| rounded(point.as_vec3().into(), 1.0e2);
        self.mesh = mesh.iter().map(|corners| corners.each_ref().map(point)).collect();
        if let Some(frame) = self.frames.last_mut() {
            frame.paths = paths.filter(|path| !path.is_empty()).map(|path| path.iter().map(point).collect()).collect();
        }
    }

    fn place(&mut self, collider: &Collider, part: u32, (shape, pose): (&Shape, Pose), state: &'static str, work: u32) {
        let (frame, position) = (self.frames.len(), rounded(pose.position.as_vec3().into(), 1.0e3));
        let key = Key(frame, position, rounded(pose.rotation.into(), 1.0e4), state, work);
        let track = self.track(collider, part, shape);
        (track.last, track.group) = (frame, collider.group);
        if track.keys.last().is_none_or(|old| (old.1, old.2, old.3, old.4) != (key.1, key.2, key.3, key.4)) {
            track.keys.push(key);
        }
    }

    fn track(&mut self, collider: &Collider, part: u32, shape: &Shape) -> &mut Track {
        let kind = match collider.role {
            Role::Static => "static",
            Role::Kinematic => "kinematic",
            Role::Dynamic => "dynamic",
            Role::Character => "character",
        };
        let (model, sensor, user_data) = (self.models.number(shape), collider.sensor, collider.user_data);
        let place = self.current.entry((collider.id, part)).or_insert(usize::MAX);
        if self.tracks.get(*place).is_none_or(|track| (track.model, track.kind, track.sensor) != (model, kind, sensor))
        {
            *place = self.tracks.len();
            self.tracks.push(Track { user_data, kind, sensor, group: 0, model, last: 0, keys: Vec::new() });
        }
        &mut self.tracks[*place]
    }

    /// Writes the page. `name` says what to call the body that has some user data.
    ///
    /// The page works offline if `HEFT_THREE_JS` named three.js when Heft was built. Otherwise it needs the web.
    pub fn write_page(&self, title: &str, name: impl Fn(u64) -> Option<String>, mut output: impl Write) -> Result<()> {
        let name =
            |track: &Track| name(track.user_data).unwrap_or_else(|| format!("{} {}", track.kind, track.user_data));
        let names = self.tracks.iter().map(name).collect();
        let page = Page {
            title,
            models: &self.models,
            tracks: &self.tracks,
            names,
            frames: &self.frames,
            groups: &self.groups,
            mesh: &self.mesh,
        };
        let three = [
            env!("THREE_VERSION"),
            include_str!(concat!(env!("OUT_DIR"), "/three.js")),
            include_str!(concat!(env!("OUT_DIR"), "/controls.js")),
        ];
        // With every `<` escaped, no name can close the script that holds it.
        let data = serde_json::to_string(&(page, three))
            .map_err(|error| Error::Io(error.to_string()))?
            .replace('<', "\\u003c");
        let (head, script) = (
            include_str!("page.html"),
            concat!(include_str!("drawing.js"), include_str!("camera.js"), include_str!("panels.js")),
        );
        write!(
            output,
            "{head}<script id=film type=application/json>{data}</script>\n<script type=module>\n{script}</script>\n"
        )
        .and_then(|()| output.flush())
        .map_err(|error| Error::Io(format!("cannot write the page: {error}")))
    }
}
