use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use rift::console::{Console, Options, Token};
use rift::prelude::*;

use crate::{Run, command};

const SECRET: &str = "9c1185a5c5e9fc54";

#[rift::component]
struct Health {
    current: i32,
}

system! { Idle { run {} } }
game_loop! { Game { main(Idle) } }

/// Runs the command against a world of one entity, and also returns that entity's health afterwards.
fn attach(token: Option<&str>, args: &[&str], input: &[u8]) -> (Run, i32) {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new());
    std::fs::write(folder.path().join("token"), SECRET).unwrap();
    let hero = world.spawn(Health { current: 3 });
    let mut console = Console::open(Options::new(Token::new(SECRET).unwrap()).port(0)).unwrap();

    let mut command = command(folder.path(), &["attach", &console.address().port().to_string()]);
    command.args(args).env_remove(Token::VARIABLE).envs(token.map(|token| (Token::VARIABLE, token)));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The command may have left before it reads anything.
    _ = child.stdin.take().unwrap().write_all(input);
    while child.try_wait().unwrap().is_none() {
        console.serve::<Game>(&mut world);
        Game::tick(&mut world).unwrap();
        std::thread::sleep(Duration::from_millis(1));
    }
    (Run::of(child.wait_with_output().unwrap()), world.get::<Health>(hero).unwrap().current)
}

#[test]
fn commands_come_from_options_or_from_a_script() {
    let (run, health) = attach(Some(SECRET), &["-c", "set #1 health.current = 5", "-c", "entities"], b"status");
    assert_eq!((&*run.ok(), health), ("health.current = 5 (was 3)\n#1  health\n1 found\n", 5));

    let script = "\u{feff}# Heal.\r\n\r\n  set #1 health.current = 6 \r\nquit\r\nset #1 health.current = 7";
    let (run, health) = attach(None, &["--token-file", "token"], script.as_bytes());
    assert_eq!((&*run.err.clone(), &*run.ok(), health), ("", "health.current = 6 (was 3)\n", 6));
}

#[test]
fn a_script_stops_at_its_first_failure() {
    let too_long = format!("set #1 health.current = 1{}0", " ".repeat(70_000));
    let first_lines: [(&[u8], _); 3] =
        [(b"set #1 helth = 1", "did you mean `health`?"), (b"\xff\xfes\0", "UTF-8"), (too_long.as_bytes(), "65536")];
    for (first, words) in first_lines {
        let (run, health) = attach(Some(SECRET), &[], &[first, b"\nset #1 health.current = 7\n"].concat());
        assert_eq!((run.code, &*run.out, health), (1, "", 3));
        assert!(run.err.starts_with("error: ") && run.err.contains(words), "{}", run.err);
    }
}

#[test]
fn nothing_runs_without_the_token() {
    let cases = [(None, 1, "RIFT_CONSOLE_TOKEN"), (Some("short"), 1, "16"), (Some("0000000000000000"), 3, "wrong")];
    for (token, code, words) in cases {
        let (run, health) = attach(token, &["-c", "set #1 health.current = 5"], b"");
        assert_eq!((run.code, health), (code, 3));
        assert!(run.err.contains(words), "{}", run.err);
    }
}
