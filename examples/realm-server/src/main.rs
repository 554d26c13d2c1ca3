//! The command line.

use std::process::ExitCode;

use clap::Parser;
use realm_server::{bots, play, serve, text};

/// A tile world that people can join.
#[derive(Parser)]
#[command(name = "realm")]
enum Command {
    /// Runs the world, and lets players in
    Serve(Box<serve::Options>),
    /// Plays as many clients at once, and reports bytes and delay
    Bots(bots::Options),
    /// Plays in this terminal
    Play(play::Options),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Serve(options) => serve::run(&options),
        Command::Bots(options) => bots::run(&options),
        Command::Play(options) => play::run(&options),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // An error may quote the other end of a connection.
    eprintln!("error: {}", text::printable(&error.to_string()));
    ExitCode::FAILURE
}
