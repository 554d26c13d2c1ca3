//! Builds the realm's client for browsers, and starts the server that serves it. See `docs/realm-browser.md`.

mod build;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use build::Profile;
use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Builds the realm's client for browsers, and runs `realm serve`.
#[derive(Parser)]
struct Options {
    /// Builds without optimisation, which is sooner done and makes a far larger client
    #[arg(long)]
    debug: bool,
    /// Builds the client, and starts nothing
    #[arg(long)]
    build_only: bool,
    /// Where the client goes [default: examples/realm-web/dist]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Also builds this package of the workspace into that folder, as the tests need
    #[arg(long, value_name = "PACKAGE", hide = true)]
    also: Vec<String>,
    /// Flags for `realm serve`, which come last
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, conflicts_with = "build_only")]
    serve: Vec<OsString>,
}

fn main() -> ExitCode {
    run(Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run(options: Options) -> Result<ExitCode> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let profile = if options.debug { Profile::Debug } else { Profile::Release };
    let out = options.out.unwrap_or_else(|| here.join("dist"));

    let packages = ["realm-web-client"].into_iter().chain(options.also.iter().map(String::as_str));
    for module in build::compile(here, packages, profile)? {
        build::bind(&module, &out, profile)?;
    }
    build::copy_files(&here.join("page"), &out)?;
    eprintln!("the client is in {}", out.display());
    if options.build_only {
        return Ok(ExitCode::SUCCESS);
    }

    let mut server = build::cargo("run", &here.with_file_name("realm-server"), profile);
    server.args(["--", "serve", "--page-files"]).arg(out).args(options.serve);
    hand_over(server)
}

/// The server takes this process's place, so a signal reaches it, and the shell waits while it saves.
#[cfg(unix)]
fn hand_over(mut server: Command) -> Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut server).into())
}

#[cfg(not(unix))]
fn hand_over(mut server: Command) -> Result<ExitCode> {
    Ok(if server.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
