//! The `rift` command as people run it.

mod attach;
mod commands;
mod flint;
mod keeping;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

struct Run {
    code: i32,
    out: String,
    err: String,
}

fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rift"));
    command.current_dir(folder).args(args).env("NO_COLOR", "1");
    command
}

fn rift(folder: &Path, args: &[&str]) -> Run {
    Run::of(command(folder, args).output().unwrap())
}

impl Run {
    fn of(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }
}

/// The names in a list of entities or components.
fn names(list: &Value) -> Value {
    list.as_array().unwrap().iter().map(|item| item.get("name").unwrap_or(item).clone()).collect()
}
