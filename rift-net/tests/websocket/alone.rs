//! Runs a test in a process of its own, for what all threads share: memory and descriptors.

use std::env;
use std::process::Command;

const MARK: &str = "RIFT_TEST_IS_ALONE";

pub fn is_alone() -> bool {
    env::var_os(MARK).is_some()
}

/// Runs the current test again, alone, after a shell command.
pub fn run_alone(setup: &str) {
    let thread = std::thread::current();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup} && exec \"$0\" --exact --nocapture \"$1\"")]).env(MARK, "1");
    let output = shell.arg(env::current_exe().unwrap()).arg(thread.name().unwrap()).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    println!("{text}");
    assert!(output.status.success() && text.contains(" 1 passed"));
}
