//! Writes the first inputs of the targets that read a format.

use std::{fs, io, path::Path};

use heft_fuzz::{mesh_asset, recording};

fn main() -> io::Result<()> {
    for (target, seeds) in [("mesh_asset", mesh_asset::seeds()), ("recording", recording::seeds())] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        seeds.iter().enumerate().try_for_each(|(index, seed)| fs::write(folder.join(format!("seed-{index}")), seed))?;
    }
    Ok(())
}
