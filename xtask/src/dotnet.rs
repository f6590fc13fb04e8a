//! Finding or fetching the .NET 8 SDK, and building C# with it.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow};

use crate::tool::{Run, command, root, target};

/// The `dotnet` program of an SDK that can build for .NET 8.
pub struct Dotnet(PathBuf);

impl Dotnet {
    /// Takes the SDK on the path. Without one, it has a conda client put one under `target`, or else apt install it.
    pub fn get() -> Result<Self> {
        let prefix = target().join("dotnet-sdk");
        let places = [PathBuf::from("dotnet"), prefix.join(format!("lib/dotnet/dotnet{EXE_SUFFIX}"))];
        let find = || places.iter().cloned().map(Self).find(Self::has_sdk);
        let conda = |client| {
            let arguments =
                ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"];
            command(client).args(arguments).arg(&prefix).arg("dotnet-sdk=8").works()
        };
        find()
            .or_else(|| {
                println!("Installing the .NET 8 SDK");
                let _ = ["micromamba", "mamba", "conda"].into_iter().any(conda)
                    || command("apt-get").args(["install", "--yes", "dotnet-sdk-8.0"]).works();
                find()
            })
            .ok_or_else(|| anyhow!("the .NET 8 SDK is missing and could not be installed: put `dotnet` on the path"))
    }

    fn has_sdk(&self) -> bool {
        self.command().arg("--list-sdks").read().is_ok_and(|list| list.lines().any(|line| line.starts_with("8.")))
    }

    /// The program's path or name.
    pub fn program(&self) -> &Path {
        &self.0
    }

    /// The program, set to be quiet.
    pub fn command(&self) -> Command {
        let mut dotnet = command(&self.0);
        dotnet.envs([("DOTNET_NOLOGO", "1"), ("DOTNET_CLI_TELEMETRY_OPTOUT", "1")]);
        dotnet
    }

    /// Builds a project, against OpenSim if it needs that, and says which folder holds the result.
    pub fn build(&self, project: &str, opensim: Option<&Path>) -> Result<PathBuf> {
        let (project, artifacts) = (root().join(project), target().join("csharp"));
        let mut build = self.command();
        build.arg("build").arg(&project).args(["--configuration", "Release", "--verbosity", "quiet"]);
        build.args(["--disable-build-servers", "--artifacts-path"]).arg(&artifacts);
        // The compiler needs no locale data, which a bare system lacks.
        build.env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
        build.envs(opensim.map(|bin| ("OPENSIM_BIN", bin))).read()?;
        Ok(artifacts.join("bin").join(project.file_stem().unwrap_or_default()).join("release"))
    }
}
