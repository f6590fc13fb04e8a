//! The same scenes on Heft and on Rapier. `cargo xtask bench` builds this once for each, and runs the comparison.

#[cfg(feature = "heft")]
mod compare;
#[cfg_attr(feature = "heft", path = "on_heft.rs")]
#[cfg_attr(not(feature = "heft"), path = "on_rapier.rs")]
mod engine;
#[cfg(feature = "heft")]
mod quality;
mod scenes;
mod trial;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["trial", scene, threads, scale] => {
            let scene = scenes::named(scene, scale.parse()?).ok_or("no such scene")?;
            println!("{}", serde_json::to_string(&trial::run(&scene, threads.parse()?))?);
            Ok(())
        }
        #[cfg(feature = "heft")]
        ["compare", rapier, scenes, threads, scale, rounds, chart @ ..] => {
            compare::run(rapier, [scenes, threads, scale, rounds], chart.first().copied())
        }
        _ => Err("run this through `cargo xtask bench`".into()),
    }
}
