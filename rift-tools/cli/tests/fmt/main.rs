//! `rift fmt` as people run it.

mod files;
mod layout;
mod random;
mod refusals;
mod settings;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const UNTIDY: &str = include_str!("samples/untidy.txt");
const TIDY: &str = include_str!("samples/tidy.txt");
const JOINS_UNTIDY: &str = include_str!("samples/joins_untidy.txt");
const JOINS_TIDY: &str = include_str!("samples/joins_tidy.txt");
const COMMENTS: &str = include_str!("samples/comments.txt");

/// A small file before and after.
const BEFORE: &str = "system! {\nA(B){run{(b)->b.0+=1;}}\n}\n";
const AFTER: &str = "system! {\n    A(B) { run { (b) -> b.0 += 1; } }\n}\n";

struct Project(TempDir);

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Project {
    fn new() -> Self {
        Self::with_settings("")
    }

    fn with_settings(settings: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("rustfmt.toml", settings);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rift"));
        command.current_dir(&self.0).arg("fmt").args(args);
        command
    }

    fn fmt(&self, args: &[&str]) -> Run {
        run(&mut self.command(args))
    }

    /// Also checks that a second run has nothing to do.
    #[track_caller]
    fn formatted(&self, source: &str) -> String {
        self.write("game.rs", source);
        for args in [&["game.rs"][..], &["--check", "game.rs"]] {
            let run = self.fmt(args);
            assert_eq!(run.code, 0, "{}{}\nin\n{source}", run.out, run.err);
        }
        self.read("game.rs")
    }

    /// The message, once the file is known to be untouched.
    #[track_caller]
    fn refusal(&self, source: impl AsRef<[u8]>) -> String {
        self.write("game.rs", &source);
        let run = self.fmt(&["game.rs"]);
        assert_eq!(run.code, 1, "{}", run.err);
        assert!(fs::read(self.path("game.rs")).unwrap() == source.as_ref());
        run.err
    }

    fn after_rustfmt(&self, source: &str) -> String {
        self.write("plain.rs", source);
        let run = run(Command::new("rustfmt").current_dir(&self.0).args(["--edition", "2024", "plain.rs"]));
        assert_eq!(run.code, 0, "{}", run.err);
        self.read("plain.rs")
    }
}

fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code().unwrap(), out, err }
}

#[track_caller]
fn assert_same(found: &str, expected: &str) {
    assert!(found == expected, "{}", similar::TextDiff::from_lines(expected, found).unified_diff());
}
