//! The `rift` command.

mod attach;
mod entity;
mod failure;
mod fmt;
mod options;
mod output;
mod query;
mod scene;
mod schema;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use failure::Outcome;

/// Formats Rift's DSL, edits and validates its scenes, and attaches to a running world.
#[derive(Parser)]
#[command(name = "rift", version, after_help = "A failure exits with 1, and a usage error with 2.")]
struct Rift {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Add, remove and show the entities of a scene
    #[command(subcommand)]
    Entity(entity::Command),
    /// Find entities or components in a scene
    Query(query::Query),
    /// Check scenes against their schemas and constraints
    Validate(validate::Validate),
    /// Describe a component or an archetype
    Schema(schema::Describe),
    /// Create, list and summarise scene files
    #[command(subcommand)]
    Scene(scene::Command),
    /// Format system!, game_loop!, group! and replicate! in Rust files
    Fmt(fmt::Fmt),
    /// Query and change a running world through its console
    Attach(attach::Attach),
    /// Print a script that completes this command in a shell
    #[command(after_help = "Example:\n  source <(rift completions bash)")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    // Into memory first, as the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Rift::command(), "rift", &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end())
}

fn main() -> ExitCode {
    let outcome = match Rift::parse().command {
        Command::Entity(command) => command.run(),
        Command::Query(query) => query.run(),
        Command::Validate(validate) => validate.run(),
        Command::Schema(describe) => describe.run(),
        Command::Scene(command) => command.run(),
        Command::Fmt(fmt) => fmt.run(),
        Command::Attach(attach) => attach.run(),
        Command::Completions { shell } => completions(shell),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
