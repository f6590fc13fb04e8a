//! The same scenes on Heft and on its peers. `cargo xtask bench` builds this once for each, and runs the comparison.

#[cfg(feature = "heft")]
mod chart;
#[cfg(feature = "heft")]
mod compare;
#[cfg_attr(feature = "heft", path = "engines/heft.rs")]
#[cfg_attr(feature = "rapier", path = "engines/rapier.rs")]
#[cfg_attr(feature = "box3d", path = "engines/box3d.rs")]
#[cfg_attr(feature = "jolt", path = "engines/jolt.rs")]
mod engine;
#[cfg(feature = "heft")]
mod quality;
#[cfg_attr(not(feature = "heft"), expect(dead_code, reason = "only Heft's build judges a scene"))]
mod scenes;
mod trial;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["trial", scene, threads, scale] => {
            let (scene, threads) = (scenes::named(scene, scale.parse()?)?, threads.parse()?);
            let outcome = engine::Engine::runs(&scene).then(|| trial::run(&scene, threads));
            println!("\n{}", serde_json::to_string(&outcome)?);
            Ok(())
        }
        #[cfg(feature = "heft")]
        ["compare", scenes, threads, scale, rounds, chart, peers @ ..] => {
            compare::run(peers, [scenes, threads, scale, rounds], Some(*chart).filter(|chart| !chart.is_empty()))
        }
        _ => Err("run this through `cargo xtask bench`".into()),
    }
}
