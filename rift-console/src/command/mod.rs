//! The commands. Only `set` changes anything that a save holds.

mod query;
mod set;
mod show;
mod target;
mod words;

use rift_core::World;
use rift_loop::Schedule;
use rift_scene::__private::{printable, suggest};
use rift_scene::{Diagnostic, SceneError};
use words::split_word;

const COMMANDS: [&str; 9] =
    ["entities", "components", "show", "resources", "set", "status", "profile", "schedule", "help"];

const HELP: &str = "\
entities [where …] [order by …] [limit N]   find entities: entities where health.current < 5
components [where …]                        list the components in use
show ENTITY [PATH]                          print an entity, or a part of it: show #12 health
resources                                   list the resources
show resource PATH                          print a resource, or a part of it
set ENTITY PATH = VALUE                     change a field: set #12 health.current = 10
set resource PATH = VALUE                   change a field of a resource
status                                      print the tick and the number of entities
profile [start|stop]                        print where the ticks spend their time
schedule                                    print the systems, and what they read and write

An ENTITY is # and an id, or a name, in quotes if it has spaces.
A VALUE is written as in TOML: 10, 0.5, true, \"text\", [1, 2], { x = 1 }. It may also be #12 or none.";

pub enum Outcome {
    Read(String),
    /// The world has changed, so this answer must wait for a tick.
    Changed(String),
}

/// Why a command has changed nothing.
pub struct Refusal(pub String);

type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    fn new(reason: &str) -> Self {
        Self(printable(reason))
    }

    /// Adds the one of `known` that `word` is nearest to.
    fn suggesting<S: AsRef<str>>(reason: &str, word: &str, known: impl IntoIterator<Item = S>) -> Self {
        Self::new(&suggest(word, known).map_or_else(|| reason.to_owned(), |help| format!("{reason}; {help}")))
    }
}

impl From<SceneError> for Refusal {
    fn from(error: SceneError) -> Self {
        let SceneError::Invalid(report) = error else { return Self::new(&error.to_string()) };
        Self(report.iter().map(in_one_line).collect::<Vec<_>>().join("\n"))
    }
}

impl From<rift_core::Error> for Refusal {
    fn from(error: rift_core::Error) -> Self {
        Self::new(&error.to_string())
    }
}

fn in_one_line(problem: &Diagnostic) -> String {
    let help = problem.help().map(|help| format!("; {help}")).unwrap_or_default();
    printable(&format!("{}{help}", problem.message()))
}

pub fn run(line: &str, world: &mut World, schedule: fn() -> Schedule) -> Result<Outcome> {
    let answer = match split_word(line) {
        ("set", rest) => return set::run(rest, world).map(Outcome::Changed),
        ("entities" | "components", _) => query::run(line.trim(), world)?,
        ("show", rest) => show::run(rest, world)?,
        ("resources", "") => show::resources(world),
        ("status", "") => status(world),
        ("profile", rest) => profile(rest, world)?,
        ("schedule", "") => schedule().to_string(),
        ("help", _) => HELP.to_owned(),
        ("", _) => String::new(),
        (word, _) if COMMANDS.contains(&word) => return Err(Refusal::new(&format!("`{word}` takes nothing after it"))),
        (word, _) => {
            return Err(Refusal::suggesting(&format!("`{word}` is none of the commands in `help`"), word, COMMANDS));
        }
    };
    Ok(Outcome::Read(answer))
}

fn status(world: &World) -> String {
    let time = world.time();
    format!("tick = {}\nseconds = {:.1}\nentities = {}", time.tick, time.elapsed, world.len())
}

fn profile(argument: &str, world: &mut World) -> Result<String> {
    let table = match argument {
        "" => world.profile().map(ToString::to_string),
        "stop" => world.stop_profiling().map(|profile| profile.to_string()),
        "start" => {
            world.start_profiling();
            Some("profiling from now on; `profile` prints the totals".to_owned())
        }
        _ => return Err(Refusal::new("`profile` takes `start`, `stop` or nothing")),
    };
    table.ok_or_else(|| Refusal::new("profiling is off; begin with `profile start`"))
}
