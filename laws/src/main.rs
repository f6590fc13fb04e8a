//! The command line.

use std::error::Error;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use heft_laws::cost::costliest;
use heft_laws::engines::{NAME, build};
use heft_laws::laws::{Case, LAWS, Law, Rival, Stop, Verdict};
use heft_laws::run::run;
use heft_laws::scene::{Kind, Scene, Short};
use heft_laws::score::{Score, parse_seeds};
use heft_laws::shrink::shrink;
use heft_laws::table;

/// Checks the laws of mechanics on generated scenes, and fails if one is broken
#[derive(Parser)]
#[command(bin_name = "cargo xtask laws", args_conflicts_with_subcommands = true)]
#[command(after_help = "`--engine rapier` makes xtask build this program with Rapier in place of Heft.")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Check only this law
    #[arg(long, value_parser = law_parser())]
    law: Option<&'static Law>,
    /// Run only the seeds of this family of scenes
    #[arg(long, value_name = "NAME")]
    family: Option<String>,
    /// The seeds to run for each law
    #[arg(long, value_name = "A..B", default_value = "0..1000", value_parser = parse_seeds)]
    seeds: Range<u64>,
}

#[derive(Subcommand)]
enum Command {
    /// Print a seed's scene and its verdict
    Show(Seed),
    /// The same, once the scene is made as small as it can be and still fail
    Shrink(Seed),
    /// Print every step of a saved scene
    Trace { file: PathBuf },
    /// List the scenes of these seeds that take the longest for each body and tick
    Costliest {
        #[arg(value_name = "A..B", value_parser = parse_seeds)]
        seeds: Range<u64>,
    },
    /// Run loads that one resident could make, and print what each costs under a work budget
    #[cfg(feature = "heft")]
    Loads {
        #[arg(value_name = "A..B", value_parser = parse_seeds)]
        seeds: Range<u64>,
        #[arg(long, value_name = "WORK", default_value_t = 130_000)]
        budget: u32,
        /// The load's choices, from 0 to 1, as a search prints them
        #[arg(long, value_name = "A,B", value_delimiter = ',')]
        choices: Vec<f64>,
        /// Search for this long for the worst of each kind, from the first seed on
        #[arg(long, value_name = "MINUTES", conflicts_with = "choices")]
        search: Option<u32>,
    },
    /// Renew this engine's scores in docs/laws.md
    Table,
}

#[derive(Args)]
struct Seed {
    #[arg(value_parser = law_parser())]
    law: &'static Law,
    seed: u64,
    /// Print every step too
    #[arg(long)]
    trace: bool,
    /// Write the scene to this file as JSON
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

fn law_parser() -> impl TypedValueParser<Value = &'static Law> {
    PossibleValuesParser::new(LAWS.iter().map(|law| law.name)).try_map(|name| Law::named(&name).ok_or("no such law"))
}

fn main() -> ExitCode {
    match obey(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn obey(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    match &arguments.command {
        None => check(&arguments),
        Some(Command::Show(seed)) => {
            let case = seed.law.case(seed.seed);
            show(seed, &case, &case.judge(&build))
        }
        Some(Command::Shrink(seed)) => {
            let (case, verdict) = shrink(seed.law, seed.seed, &build);
            show(seed, &case, &verdict)
        }
        Some(Command::Table) => {
            let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/laws.md");
            let scores =
                LAWS.iter().map(|law| Score::new(law, table::SEEDS, &build)).inspect(|score| print!("{score}"));
            let scores: Vec<_> = scores.collect();
            Ok(std::fs::write(page, table::renewed(&std::fs::read_to_string(page)?, NAME, &scores)?)?)
        }
        Some(Command::Costliest { seeds }) => {
            print!("{}", costliest(seeds.clone(), &build));
            Ok(())
        }
        #[cfg(feature = "heft")]
        Some(Command::Loads { seeds, budget, choices, search }) => loads(seeds.clone(), *budget, choices, *search),
        Some(Command::Trace { file }) => trace(&serde_json::from_slice(&std::fs::read(file)?)?),
    }
}

fn check(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let (mut scenes, mut broken) = (0, 0);
    for law in LAWS.iter().filter(|law| arguments.law.is_none_or(|only| only.name == law.name)) {
        let is_wanted = |seed: &u64| arguments.family.as_ref().is_none_or(|only| only == law.family(*seed));
        let score = Score::new(law, arguments.seeds.clone().filter(is_wanted), &build);
        if !score.verdicts.is_empty() {
            print!("{score}");
        }
        (scenes, broken) = (scenes + score.verdicts.len(), broken + score.broken().count());
    }
    match (scenes, broken) {
        (0, _) => Err("none of those seeds is of that family".into()),
        (_, 0) => Ok(()),
        _ => Err(format!("{broken} of {scenes} scenes break a law").into()),
    }
}

#[cfg(feature = "heft")]
fn loads(seeds: Range<u64>, budget: u32, choices: &[f64], minutes: Option<u32>) -> Result<(), Box<dyn Error>> {
    use heft_laws::loads::{describe_rates, run, search};
    let (mut is_breached, mut rates) = (false, Vec::new());
    if let Some(minutes) = minutes {
        let (tried, worst) = search(seeds.start, std::time::Duration::from_secs(60) * minutes, budget)?;
        println!("The worst of {tried} loads:");
        for (limit, trial) in
            worst.iter().flat_map(|records| ["first frame", "frame", "memory", "pace"].iter().zip(records))
        {
            println!("by {limit}: {trial}\n    {}", trial.arguments());
            is_breached |= trial.is_breach();
        }
    }
    for seed in seeds.filter(|_| minutes.is_none()) {
        let trial = run(seed, choices, budget)?;
        println!("{trial}");
        is_breached |= trial.is_breach();
        rates.extend(trial.rates());
    }
    describe_rates(rates).inspect(|words| println!("{words}"));
    if is_breached { Err("a load breaches a limit".into()) } else { Ok(()) }
}

fn show(seed: &Seed, case: &Case, verdict: &Verdict) -> Result<(), Box<dyn Error>> {
    print!("{} {} ({}): {}", seed.law.name, seed.seed, seed.law.family(seed.seed), case.scene);
    let mut scenes = vec![&case.scene];
    match &case.rival {
        Some(Rival::Scene(rival)) => {
            print!("compared with {rival}");
            scenes.push(rival);
        }
        Some(Rival::Run(words)) => println!("compared with {words}"),
        None => {}
    }
    println!("{}: {verdict}", if verdict.breach().is_some() { "broken" } else { "not broken" });
    if let Some(file) = &seed.save {
        std::fs::write(file, serde_json::to_vec_pretty(&case.scene)?)?;
    }
    if seed.trace { scenes.into_iter().try_for_each(trace) } else { Ok(()) }
}

fn trace(scene: &Scene) -> Result<(), Box<dyn Error>> {
    let frames = run(scene, &build).map_err(|stop: Stop| Verdict::Stopped(stop).to_string())?;
    for (step, frame) in frames.iter().enumerate() {
        for (index, sample) in frame.iter().enumerate().filter(|(index, _)| scene.bodies[*index].kind != Kind::Static) {
            let (state, sleep) = (sample.state, if sample.state.asleep { ", asleep" } else { "" });
            let kinetic = sample.mass * state.velocity.length_squared() + state.spin.dot(sample.spin_momentum());
            println!(
                "{step} body {index} {}, velocity {}, spin {}, {} J{sleep}",
                state.pose,
                Short(state.velocity),
                Short(state.spin),
                Short(0.5 * kinetic + sample.mass * scene.gravity * sample.center().z)
            );
        }
    }
    Ok(())
}
