//! `rift attach`.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::PathBuf;

use clap::{Args, ValueHint};
use rift::console::{ConsoleError, Session, Token};

use crate::failure::{Failure, Outcome};
use crate::output;

const AFTER_HELP: &str = "\
The token comes from the variable RIFT_CONSOLE_TOKEN, or from --token-file.
Without -c, commands are read from standard input. `help` lists them.

A script stops at the first command that fails. It exits with 1 if that command was refused and changed nothing,
with 3 if the console could not be reached or was lost, and with 4 if a change was not confirmed.

Examples:
  rift attach 7979
  rift attach 7979 -c 'entities where health.current < 5' -c 'set #12 health.current = 10'";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Attach {
    /// The console's HOST:PORT, or only its port if it is on this machine
    address: String,
    /// A file that holds the token
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    token_file: Option<PathBuf>,
    /// Run this command and leave; it may repeat
    #[arg(short, long = "command", value_name = "COMMAND")]
    commands: Vec<String>,
}

impl Attach {
    pub fn run(self) -> Outcome {
        let token = self.token_file.map_or_else(Token::from_env, Token::from_file)?;
        let mut session = match self.address.parse::<u16>() {
            Ok(port) => Session::connect(("127.0.0.1", port), &token),
            Err(_) => Session::connect(&self.address, &token),
        }?;
        let is_interactive = self.commands.is_empty() && io::stdin().is_terminal();
        if is_interactive {
            output::warn("`help` lists the commands, and `quit` leaves.");
        }
        let reads_input = self.commands.is_empty();
        let typed = std::iter::from_fn(|| reads_input.then(|| read_line(is_interactive).transpose())?);
        for line in self.commands.into_iter().map(Ok).chain(typed) {
            match line?.trim_start_matches('\u{feff}').trim() {
                "quit" | "exit" => break,
                line if line.is_empty() || line.starts_with('#') && !is_interactive => {}
                command => match session.ask(command) {
                    Ok(answer) => output::print(&answer)?,
                    Err(error) if is_interactive && !matches!(error, ConsoleError::Connection(_)) => {
                        output::warn(&format!("error: {error}"));
                    }
                    Err(error) => return Err(error.into()),
                },
            }
        }
        Ok(())
    }
}

/// `None` at the end of the input.
fn read_line(shows_prompt: bool) -> Outcome<Option<String>> {
    if shows_prompt {
        _ = write!(io::stderr(), "rift> ");
    }
    // With room for the line's ending.
    let (mut line, most) = (Vec::new(), Session::COMMAND_BYTES + 2);
    io::stdin().lock().take(most as u64).read_until(b'\n', &mut line).map_err(Failure::Input)?;
    let unreadable = |reason: String| Failure::Input(io::Error::other(reason));
    if line.len() == most && !line.ends_with(b"\n") {
        return Err(unreadable(format!("a line has more than {} bytes", Session::COMMAND_BYTES)));
    }
    let line = String::from_utf8(line).map_err(|_| unreadable("they are not UTF-8".to_owned()))?;
    Ok(Some(line).filter(|line| !line.is_empty()))
}
