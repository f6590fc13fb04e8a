//! The commands and flags of `heft`.

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn the_command_takes_the_same_arguments() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("command");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let heft = |arguments: &str| {
        let mut heft = Command::new(env!("CARGO_BIN_EXE_heft"));
        let output = heft.current_dir(&folder).args(arguments.split_whitespace()).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let version = format!("heft {}\n", env!("CARGO_PKG_VERSION"));
    let answers = [
        ("", "replay"),
        ("help", "replay"),
        ("-h", "replay"),
        ("demo --help", "--record"),
        ("--version", &version),
        ("-V", &version),
        ("demo --record a.heft --view a.html", ""),
        ("replay a.heft", "bit for bit"),
    ];
    for (arguments, answer) in answers {
        let (status, output) = heft(arguments);
        assert!(status == 0 && output.contains(answer), "heft {arguments} gave {status}: {output}");
    }
    fs::write(folder.join("b.heft"), include_bytes!("scene.heft")).unwrap();
    assert_eq!(["view b.heft", "view b.heft --output c.html"].map(|arguments| heft(arguments).0), [0, 0]);
    assert!(["a.html", "b.heft.html", "c.html"].iter().all(|page| folder.join(page).is_file()));
    for mistake in ["dance", "demo --view", "demo --output a", "replay", "replay missing.heft", "replay a.html"] {
        assert_eq!(heft(mistake).0, 2, "heft {mistake}");
    }
    assert_eq!(heft("view a.heft --output ./a.heft").0, 2);
    assert_eq!(heft("replay a.heft").0, 0);
}
