//! The steps from source to a folder that a browser can load.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::{Deserializer, Value};
use wasm_bindgen_cli_support::Bindgen;

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";

#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

/// A call of the cargo that runs this program, on the package in `folder`.
pub fn cargo(action: &str, folder: &Path, profile: Profile) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args([action, "--manifest-path"]).arg(folder.join("Cargo.toml"));
    if let Profile::Release = profile {
        cargo.arg("--release");
    }
    cargo
}

/// Compiles the libraries of these packages, and gives the paths of their modules.
pub fn compile<'a>(
    workspace: &Path,
    packages: impl Iterator<Item = &'a str>,
    profile: Profile,
) -> Result<Vec<PathBuf>> {
    let output = cargo("build", workspace, profile)
        .args(["--lib", "--target", TARGET, "--message-format=json-render-diagnostics"])
        .args(packages.flat_map(|package| ["--package", package]))
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(
            format!("the client did not compile; if its target is missing, run `rustup target add {TARGET}`").into()
        );
    }
    let messages: Vec<Value> =
        Deserializer::from_slice(&output.stdout).into_iter().collect::<serde_json::Result<_>>()?;
    let files = messages.iter().filter_map(|message| message["filenames"].as_array()).flatten();
    Ok(files.filter_map(Value::as_str).filter(|file| file.ends_with(".wasm")).map(PathBuf::from).collect())
}

/// Writes the module into `out`, with the JavaScript that loads it. This is all that the command `wasm-bindgen` would do
/// here, and as a library it needs no installing and has the right version.
pub fn bind(module: &Path, out: &Path, profile: Profile) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(false).omit_default_module_path(false);
    // The names of the functions serve only a stack trace.
    bindgen.remove_name_section(matches!(profile, Profile::Release));
    let failed = |cause| format!("cannot bind {} into {}: {cause:#}", module.display(), out.display());
    Ok(bindgen.generate(out).map_err(failed)?)
}

pub fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for file in from.read_dir()? {
        let file = file?;
        let copy = to.join(file.file_name());
        fs::copy(file.path(), &copy).map_err(|cause| format!("cannot write {}: {cause}", copy.display()))?;
    }
    Ok(())
}
