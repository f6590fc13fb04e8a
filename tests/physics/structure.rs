//! Imports point one way: between the layers, and inside `physics`, in the order that ARCHITECTURE.md gives.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path.with_extension("rs")).filter(|source| source.exists())),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The names that follow `prefix` in a file's code, alone or in braces.
fn names_after(prefix: &str, file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let code: String =
        text.lines().filter(|line| !line.trim().starts_with("//")).flat_map(|line| [line, " "]).collect();
    let names = code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => words(list.split(';').next().unwrap()).collect(),
        None => Vec::from_iter(words(rest).next()),
    });
    names.map(String::from).collect()
}

#[test]
fn each_layer_uses_only_those_below() {
    let layers = ["math", "collision", "physics", "navigation", "ffi"];
    for (rank, layer) in layers.iter().enumerate() {
        for file in sources(&Path::new("src").join(layer)) {
            let names = names_after("crate::", &file);
            assert!(names.iter().all(|name| !layers[rank + 1..].contains(&&**name)), "{file:?} uses {names:?}");
        }
    }
}

#[test]
fn each_module_of_physics_uses_only_those_listed_before_it() {
    let (page, root) = (include_str!("../../ARCHITECTURE.md"), include_str!("../../src/physics/mod.rs"));
    let section = page.split("\n## ").find(|section| section.starts_with("Inside `physics`")).unwrap();
    let cells = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let order: Vec<_> = cells.flat_map(words).collect();
    let mut ranks: HashMap<_, _> = order.iter().copied().zip(0..).collect();
    for module in root.lines().filter_map(|line| line.strip_prefix("mod ")).flat_map(words) {
        assert!(ranks.contains_key(module), "ARCHITECTURE.md leaves out {module}");
    }
    for export in root.split("pub use ").skip(1) {
        let rank = ranks[words(export).next().unwrap()];
        ranks.extend(words(export).map(|name| (name, rank)));
    }
    for module in order {
        let folder = Path::new("src/physics").join(module);
        assert!(!sources(&folder).is_empty(), "there is no {module}");
        for file in sources(&folder) {
            let depth = file.components().count() - 2 - usize::from(file.ends_with("mod.rs"));
            for name in [names_after("crate::physics::", &file), names_after(&"super::".repeat(depth), &file)].concat()
            {
                assert!(ranks.get(&*name).is_none_or(|&rank| rank <= ranks[module]), "{file:?} uses {name}");
            }
        }
    }
}
