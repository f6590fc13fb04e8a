//! The `heft` command: a demonstration, and the replaying and viewing of recordings.

/// Like `println!`, but a reader that has gone away, as `head` does, is no reason to panic.
macro_rules! say {
    ($($text:tt)*) => {{
        _ = std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($text)*)));
    }};
}

mod demo;
mod profile;
mod replay;

use std::error::Error;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

// The builder, since the derive macro would lengthen a newcomer's first build.
use clap::{Arg, ArgMatches, Command, arg, value_parser};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn command() -> Command {
    let path = |argument: Arg| argument.value_parser(value_parser!(PathBuf));
    let recording = path(arg!(<FILE> "The recording"));
    Command::new("heft").version(env!("CARGO_PKG_VERSION")).args_override_self(true).subcommands([
        Command::new("demo")
            .about("Run a built-in region, and say what happened and how fast")
            .args([arg!(--view <PAGE> "Draw it as a web page"), arg!(--record <FILE> "Record it")].map(path)),
        Command::new("replay").about("Run a recording again, check it bit for bit, and profile it").arg(&recording),
        Command::new("view")
            .about("Draw a recording as a web page")
            .args([recording, path(arg!(--output <PAGE> "The page to write [default: FILE.html]"))]),
    ])
}

fn main() -> ExitCode {
    run(&command().get_matches()).unwrap_or_else(|error| {
        eprintln!("heft: {error}");
        ExitCode::from(2)
    })
}

fn run(arguments: &ArgMatches) -> Outcome<ExitCode> {
    let Some((action, arguments)) = arguments.subcommand() else {
        say!("{}", command().render_help());
        return Ok(ExitCode::SUCCESS);
    };
    let path = |name| arguments.get_one::<PathBuf>(name).map(PathBuf::as_path);
    let recording = || path("FILE").expect("it is required");
    match action {
        "demo" => demo::run(path("view"), path("record"))?,
        "replay" => return replay::check(recording()),
        "view" => {
            let mut beside = recording().as_os_str().to_owned();
            beside.push(".html");
            if path("output").is_none() && fs::read(&beside).is_ok_and(|file| !is_page(&file)) {
                return Err(format!("{} is no page of Heft's: `--output` can name it", beside.display()).into());
            }
            replay::view(recording(), path("output").unwrap_or(Path::new(&beside)))?;
        }
        _ => unreachable!("clap knows no other"),
    }
    Ok(ExitCode::SUCCESS)
}

fn is_page(file: &[u8]) -> bool {
    String::from_utf8_lossy(file).contains("<script id=film ")
}

fn create(path: &Path) -> Outcome<BufWriter<File>> {
    Ok(BufWriter::new(File::create(path).map_err(|error| format!("cannot create {}: {error}", path.display()))?))
}
