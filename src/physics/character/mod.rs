//! Characters: upright capsules that walk, climb, ride, jump and fly, outside the solver.

mod def;
mod floor;
mod gait;
mod ground;
mod neighbourhood;
mod planes;
mod rescue;
mod slope;
mod snapshot;
mod solid;
mod stoop;
mod sweep;
mod tick;
mod traction;
mod tuning;

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) use def::CharacterCommand;
use def::Figure;
pub use def::{CharacterDef, CharacterState};
use gait::{Gait, Intent};
use neighbourhood::Neighbourhood;
pub(crate) use planes::{MAX_PLANES, Planes};
use slope::{Incline, paced};
pub(crate) use traction::Bearer;
use traction::Traction;
pub use tuning::CharacterTuning;

use super::drive::Land;
use super::{Filter, Part};
use crate::collision::Shape;
use crate::math::{Aabb, Pose};

const LEAST_SHOVE_M_PER_S: f32 = 0.01;
/// No stance holds against a body of this many times the character's mass, or a bystander would stop a car.
const OVERPOWERING_MASSES: f32 = 8.0;

/// The world as one character sees it. Its filter has been applied, and its own body is left out.
pub(crate) trait Surroundings: Land {
    fn gravity(&self) -> Vec3;
    fn bounds(&self) -> Aabb;
    /// Static bodies, gliding ones included, in any order.
    fn visit_fixed(&self, region: &Aabb, visit: impl FnMut(u32));
    /// Dynamic and kinematic bodies and other characters, in any order. Both visits end once work is refused.
    fn visit_moving(&self, region: &Aabb, visit: impl FnMut(u32));
    /// None once the body is gone.
    fn obstacle(&self, body: u32) -> Option<Obstacle<'_>>;
    /// None unless the body is dynamic, and moves of itself.
    fn bearer(&self, body: u32, point: DVec3) -> Option<Bearer>;
    /// Counts work that is being done.
    fn charge(&self, work: u32);
    /// Counts work that is about to be, if there is room for it. If not, the tick is to be given up.
    fn affords(&self, work: u32) -> bool;
    fn has_refused(&self) -> bool;

    /// Whether what has been charged still leaves room. If not, the tick is to be given up.
    fn has_work_left(&self) -> bool {
        self.affords(0)
    }
}

/// A body at the start of a tick.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'a> {
    pub shape: &'a Shape,
    /// One for each child of a compound, or none.
    pub parts: &'a [Part],
    pub pose: Pose,
    /// Of the pose's position.
    pub linear_velocity: Vec3,
    pub angular_velocity: Vec3,
    /// In its own axes.
    pub surface_velocity: Vec3,
    /// Infinite unless it is dynamic or a character.
    pub mass: f32,
    pub is_character: bool,
    pub is_sensor: bool,
    pub is_shell: bool,
}

impl Obstacle<'_> {
    fn is_moving(&self) -> bool {
        self.linear_velocity != Vec3::ZERO || self.angular_velocity != Vec3::ZERO
    }

    fn is_sensor_at(&self, child: u32) -> bool {
        self.is_sensor || self.parts.get(child as usize).is_some_and(|part| part.sensor)
    }

    fn has_sensor_parts(&self) -> bool {
        self.parts.iter().any(|part| part.sensor)
    }
}

/// Something that a character touches or is inside.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct CharacterTouch {
    pub body: u32,
    pub child: u32,
    pub point: DVec3,
    /// From the character into it.
    pub normal: Vec3,
    pub approach_speed: f32,
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Footing {
    body: u32,
    /// From the character's centre to the contact.
    offset: Vec3,
    /// Out of the floor.
    normal: Vec3,
    incline: Option<Incline>,
}

/// One character.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Controller {
    def: CharacterDef,
    tuning: CharacterTuning,
    figure: Figure,
    shape: Shape,
    intent: Intent,
    gait: Gait,
    /// The velocity with which it makes room for other characters.
    parting: Vec3,
    state: CharacterState,
    footing: Option<Footing>,
    /// For how much longer it counts as supported, if it finds no ground.
    support_left: f32,
    /// What stairs and moving floors add to the reported velocity, smoothed once and twice.
    steady_ride: [Vec3; 2],
    /// Where it is being carried to, out of something that it was trapped in.
    exit: Option<DVec3>,
    may_be_trapped: bool,
    resting: bool,
    touches: Vec<CharacterTouch>,
    /// The one thing that it touched, if that was only its floor.
    sole_touch: Option<(u32, u32)>,
    touches_changed: bool,
    /// The height and radius that it had before it grew, while it may still need them.
    stoop: Option<(f32, f32)>,
    is_stooping: bool,
    traction: Traction,
    neighbourhood: Neighbourhood,
}

impl Controller {
    pub fn new(def: &CharacterDef) -> Self {
        let tuning = CharacterTuning::default();
        let figure = Figure::new(def, &tuning);
        Self {
            def: *def,
            tuning,
            figure,
            shape: shape_of(&figure),
            intent: Intent::default(),
            gait: Gait::default(),
            parting: Vec3::ZERO,
            state: CharacterState { position: def.position, ..CharacterState::default() },
            footing: None,
            support_left: 0.0,
            steady_ride: [Vec3::ZERO; 2],
            exit: None,
            may_be_trapped: true,
            resting: false,
            touches: Vec::new(),
            sole_touch: None,
            touches_changed: true,
            stoop: None,
            is_stooping: false,
            traction: Traction::default(),
            neighbourhood: Neighbourhood::default(),
        }
    }

    pub fn apply(&mut self, command: CharacterCommand) {
        command.preview(&mut self.state);
        self.resting = false;
        match command {
            CharacterCommand::Steer(velocity) if velocity == self.intent.velocity => {}
            CharacterCommand::Steer(velocity) => (self.intent.velocity, self.gait.lost_ground) = (velocity, Vec3::ZERO),
            CharacterCommand::Fly(flying) => self.intent.flying = flying,
            CharacterCommand::Jump(speed) if self.state.supported => {
                self.traction.effort.z += speed - self.gait.drift.z;
                self.gait.drift.z = speed;
                self.support_left = 0.0;
            }
            CharacterCommand::Jump(_) => {}
            CharacterCommand::Push(change) => self.gait.drift += change,
            CharacterCommand::SetVelocity(drift) => self.gait = Gait { drift, ..Gait::default() },
            CharacterCommand::Teleport(_) => {
                (self.footing, self.exit, self.support_left) = (None, None, 0.0);
                (self.gait.carry, self.gait.lost_ground, self.steady_ride) = Default::default();
                self.wake();
            }
            CharacterCommand::Resize { height, radius, mass } => {
                self.prepare_to_grow(height, radius);
                self.reshape(CharacterDef { height, radius, mass, ..self.def });
            }
            CharacterCommand::Height(height) => {
                self.apply(CharacterCommand::Resize { height, radius: self.def.radius, mass: self.def.mass });
            }
            CharacterCommand::Filter(filter) => {
                self.def.filter = filter;
                self.wake();
            }
            CharacterCommand::Footing { step_height, slope_limit } => {
                self.reshape(CharacterDef { step_height, slope_limit, ..self.def });
            }
            CharacterCommand::Buoyancy(buoyancy) => self.intent.buoyancy = buoyancy,
            CharacterCommand::Hover(hover) => self.intent.hover = hover,
            CharacterCommand::MoveTo(target) => self.intent.move_to = target,
            CharacterCommand::Force(force) => self.intent.force = force,
            CharacterCommand::Tune(tuning) => {
                self.tuning = tuning;
                self.reshape(self.def);
            }
        }
    }

    fn reshape(&mut self, def: CharacterDef) {
        self.set_figure(Figure::new(&def, &self.tuning));
        (self.def, self.shape) = (def, shape_of(&self.figure));
        self.wake();
    }

    /// The feet stay where they are.
    fn set_figure(&mut self, figure: Figure) {
        let growth = figure.half_height() - self.figure.half_height();
        self.state.position.z += f64::from(growth);
        self.footing.iter_mut().for_each(|footing| footing.offset.z -= growth);
        self.figure = figure;
    }

    pub fn state(&self) -> CharacterState {
        self.state
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn filter(&self) -> Filter {
        self.def.filter
    }

    pub fn group(&self) -> u32 {
        self.def.group
    }

    pub fn mass(&self) -> f32 {
        self.def.mass
    }

    /// Whether ticks would change nothing until a command comes, or something near it changes.
    pub fn is_resting(&self) -> bool {
        self.resting
    }

    /// Something near it changed.
    pub fn wake(&mut self) {
        self.resting = false;
        self.may_be_trapped = true;
        self.sole_touch = None;
        self.neighbourhood.forget();
    }

    /// The velocity with which it meets dynamic bodies.
    pub fn push_velocity(&self) -> Vec3 {
        let own = self.gait.stride + self.gait.drift;
        let slope =
            self.footing.filter(|footing| footing.normal.z >= self.figure.walkable || footing.incline.is_some());
        let bend = slope.map_or(Vec3::ZERO, |slope| {
            let level = paced(own, slope.incline);
            (level - own).with_z(-level.dot(slope.normal) / slope.normal.z)
        });
        self.gait.velocity() + self.parting + bend
    }

    /// Whether it stands its ground against the bodies that shove it.
    fn is_braced(&self) -> bool {
        self.tuning.stance > 0.0 && (self.footing.is_some() || self.gait.weightless)
    }

    /// Takes what dynamic bodies did to [`Self::push_velocity`], the heaviest of them having the mass `shover`.
    pub fn shove(&mut self, mut change: Vec3, shover: f32) {
        if let Some(footing) = self.footing {
            self.traction.borne = change.dot(footing.normal);
            // The floor's own part is already in the way that it carries the character.
            change = change.reject_from_normalized(footing.normal).with_z(0.0);
        }
        if change.length_squared() > LEAST_SHOVE_M_PER_S * LEAST_SHOVE_M_PER_S && change.is_finite() {
            let is_overpowered = shover > OVERPOWERING_MASSES * self.def.mass;
            if is_overpowered {
                self.gait.give_way();
            }
            self.gait.shove(change, self.is_braced() && !is_overpowered);
            self.resting = false;
        }
    }

    /// One for each child of each body, in order. The geometry of a touch that goes on may be from its start.
    pub fn touches(&self) -> &[CharacterTouch] {
        &self.touches
    }

    /// False if the last tick left the touches exactly as they were.
    pub fn touches_changed(&self) -> bool {
        self.touches_changed
    }

    /// It must be woken when anything static changes here.
    pub fn watched_region(&self) -> Aabb {
        self.neighbourhood.watched_region()
    }
}

fn shape_of(figure: &Figure) -> Shape {
    let Figure { radius, half_segment, .. } = *figure;
    let shape = if half_segment > 1.0e-3 { Shape::capsule(radius, half_segment) } else { Shape::sphere(radius) };
    shape.expect("a character's size was validated")
}
