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
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::process::ExitCode;

const USAGE: &str = "\
usage: heft demo [--view PAGE] [--record FILE]   run a built-in region, and say what happened and how fast
       heft replay FILE                          run a recording again, check it bit for bit, and profile it
       heft view FILE [--output PAGE]            draw a recording as a web page; PAGE defaults to FILE.html
       heft --version";

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).unwrap_or_else(|error| {
        eprintln!("heft: {error}");
        ExitCode::from(2)
    })
}

fn run(arguments: &[&str]) -> Outcome<ExitCode> {
    match *arguments {
        [] | ["help"] | [.., "--help" | "-h"] => say!("{USAGE}"),
        ["--version" | "-V"] => say!("heft {}", env!("CARGO_PKG_VERSION")),
        ["demo", ref rest @ ..] => {
            let [page, recording] = options(rest, ["--view", "--record"])?;
            demo::run(page, recording)?;
        }
        ["replay", file] => return replay::check(Path::new(file)),
        ["view", file, ref rest @ ..] => {
            let [page] = options(rest, ["--output"])?;
            replay::view(Path::new(file), page.unwrap_or(Path::new(&format!("{file}.html"))))?;
        }
        _ => return Err(format!("cannot do `{}`\n\n{USAGE}", arguments.join(" ")).into()),
    }
    Ok(ExitCode::SUCCESS)
}

/// The path that follows each of the named options.
fn options<'a, const N: usize>(arguments: &[&'a str], names: [&str; N]) -> Outcome<[Option<&'a Path>; N]> {
    let mut values = [None; N];
    for option in arguments.chunks(2) {
        let place = names.iter().position(|&name| name == option[0]);
        let place = place.ok_or_else(|| format!("there is no option {}\n\n{USAGE}", option[0]))?;
        values[place] = Some(Path::new(*option.get(1).ok_or_else(|| format!("{} needs a file name", option[0]))?));
    }
    Ok(values)
}

fn create(path: &Path) -> Outcome<BufWriter<File>> {
    Ok(BufWriter::new(File::create(path).map_err(|error| format!("cannot create {}: {error}", path.display()))?))
}
