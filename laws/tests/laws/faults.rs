//! Each law catches a fault that is planted between it and the engine, on seeds that pass without the fault.

use glam::DVec3;
use heft_laws::engines::{Engine, Inertia, Property, State, World, build};
use heft_laws::laws::Law;
use heft_laws::scene::{Form, Kind, Scene};
use heft_laws::shrink::shrink;

const SEEDS_TRIED: usize = 40;

/// The engine is given another scene than the law knows of.
fn altered(change: impl Fn(&mut Scene)) -> impl Fn(&Scene) -> Box<dyn World> {
    move |scene| {
        let mut scene = scene.clone();
        change(&mut scene);
        build(&scene)
    }
}

/// The engine is run as it is, but what is read from it or set in it is meddled with.
#[derive(Clone, Copy)]
struct Meddling {
    /// Given the number of steps so far.
    read: fn(&mut State, f64),
    set: fn(&mut dyn World),
}

const HONEST: Meddling = Meddling { read: |_, _| {}, set: |_| {} };

struct Meddled {
    world: Box<dyn World>,
    steps: f64,
    meddling: Meddling,
}

impl World for Meddled {
    fn step(&mut self) -> Result<(), String> {
        self.steps += 1.0;
        self.world.step()
    }

    fn state(&self, body: usize) -> State {
        let mut state = self.world.state(body);
        (self.meddling.read)(&mut state, self.steps);
        state
    }

    fn inertia(&self, body: usize) -> Inertia {
        self.world.inertia(body)
    }

    fn set_to_itself(&mut self, _: Property) {
        (self.meddling.set)(self.world.as_mut());
    }
}

fn meddled(meddling: Meddling) -> impl Fn(&Scene) -> Box<dyn World> {
    move |scene| Box::new(Meddled { world: build(scene), steps: 0.0, meddling })
}

/// At least a quarter of the family's sound seeds must show the breach. Gives those that do.
#[track_caller]
fn assert_caught(law: &str, family: &str, breach: &str, faulty: Engine) -> Vec<u64> {
    let law = Law::named(law).unwrap();
    let seeds = (0..1000).filter(|&seed| law.family(seed) == family).take(SEEDS_TRIED);
    let sound: Vec<_> = seeds.filter(|&seed| law.case(seed).judge(&build).breach().is_none()).collect();
    let is_caught = |seed: &u64| law.case(*seed).judge(faulty).breach() == Some(breach);
    let caught: Vec<_> = sound.iter().copied().filter(is_caught).collect();
    assert!(!caught.is_empty() && 4 * caught.len() >= sound.len(), "{} of {} caught", caught.len(), sound.len());
    caught
}

#[test]
fn energy_catches_gravity_that_is_a_fifth_too_strong() {
    assert_caught("energy", "heap", "energy gained", &altered(|scene| scene.gravity *= 1.2));
}

#[test]
fn energy_catches_a_little_friction_and_a_dull_bounce() {
    assert_caught("energy", "glide", "energy lost", &altered(|scene| scene.friction = 0.03));
    assert_caught("energy", "elastic", "energy lost", &altered(|scene| scene.restitution = 0.9));
}

#[test]
fn momentum_catches_a_faint_pull_and_a_fading_spin() {
    assert_caught("momentum", "collision", "change of momentum", &altered(|scene| scene.gravity = 0.05));
    let fading = Meddling { read: |state, steps| state.spin *= 1.0 - 3e-4 * steps, ..HONEST };
    assert_caught("momentum", "spin", "change of angular momentum", &meddled(fading));
}

#[test]
fn barriers_catch_missing_contacts_in_every_family() {
    for family in ["thrown", "room", "struck", "swept", "bat", "crush", "character"] {
        assert_caught("barriers", family, "depth past the barrier", &altered(|scene| scene.collides = false));
    }
}

#[test]
fn misses_catch_shapes_that_are_a_fifth_too_large() {
    let swollen = altered(|scene| scene.bodies.iter_mut().for_each(|body| body.form.scale(1.2)));
    assert_caught("misses", "static", "deflection", &swollen);
}

#[test]
fn sameness_catches_floors_of_other_friction() {
    let slippery = altered(|scene| {
        if !matches!(scene.bodies[0].form, Form::Box { .. }) {
            scene.friction *= 0.5;
        }
    });
    assert_caught("sameness", "surface", "difference", &slippery);
}

#[test]
fn sameness_catches_gravity_that_depends_on_place_or_step() {
    let by_place = altered(|scene| scene.gravity *= 1.0 + scene.bodies[0].pose.position.length() / 10_000.0);
    assert_caught("sameness", "moved", "difference", &by_place);
    assert_caught("sameness", "scaled", "difference", &altered(|scene| scene.gravity *= 60.0 * scene.step_seconds));
}

#[test]
fn no_ops_catch_a_setter_with_an_effect_and_a_world_that_ages() {
    let stepping = Meddling { set: |world| drop(world.step()), ..HONEST };
    assert_caught("no-ops", "settings", "difference", &meddled(stepping));
    let ageing = Meddling { read: |state, steps| state.velocity *= 1.0 + 0.1 * steps, ..HONEST };
    assert_caught("no-ops", "fresh", "difference", &meddled(ageing));
}

#[test]
fn rest_catches_creep_and_sleeplessness() {
    assert_caught("rest", "slope", "drift", &altered(|scene| scene.friction *= 0.2));
    assert_caught("rest", "dropped", "time awake", &altered(|scene| scene.sleeps = false));
}

#[test]
fn a_heap_that_gains_energy_shrinks_to_one_ball() {
    let (law, faulty) = (Law::named("energy").unwrap(), altered(|scene| scene.gravity *= 2.0));
    let is_large = |seed: &u64| law.case(*seed).scene.free_bodies().count() >= 3;
    let seed = assert_caught("energy", "heap", "energy gained", &faulty).into_iter().find(is_large).unwrap();
    let (case, verdict) = shrink(law, seed, &faulty);
    assert_eq!(verdict.breach(), Some("energy gained"));
    let [floor, ball] = &case.scene.bodies[..] else { panic!("{}", case.scene) };
    assert!(floor.kind == Kind::Static && matches!(ball.form, Form::Sphere { .. }), "{}", case.scene);
    assert_eq!(ball.spin, DVec3::ZERO);
}
