use std::net::UdpSocket;
use std::process::{Command, Stdio};

fn rollback(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rollback"));
    command.args(arguments.split(' ')).stdout(Stdio::piped());
    command
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_sync_test_passes_1000_frames() {
    let output = rollback("sync-test").output().unwrap();
    assert!(output.status.success() && text(output.stdout).starts_with("1000 frames in sync"));
}

#[test]
fn the_sync_test_catches_a_planted_desync() {
    let output = rollback("sync-test --plant-desync").output().unwrap();
    assert!(!output.status.success() && text(output.stderr).contains("mismatch"));
}

#[test]
fn two_processes_roll_back_and_end_on_one_checksum() {
    let ports =
        [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap()).map(|socket| socket.local_addr().unwrap().port());
    let players = [0, 1].map(|player| {
        let (port, peer) = (ports[player], ports[1 - player]);
        rollback(&format!("play --player {player} --port {port} --peer 127.0.0.1:{peer} --frames 150")).spawn().unwrap()
    });
    let reports = players.map(|player| text(player.wait_with_output().unwrap().stdout));
    let [first, second] = reports.each_ref().map(|report| report.split_once('\n').expect("it reports"));
    assert!(first.0 != "rollbacks 0" && second.0 != "rollbacks 0", "{reports:?}");
    assert!(first.1.starts_with("checksum ") && first.1 == second.1, "{reports:?}");
}

#[test]
fn the_manual_shows_the_glue_that_runs() {
    let manual = include_str!("../../../docs/rollback.md").lines();
    let shown: Vec<&str> =
        manual.skip_while(|line| !line.starts_with("```rust")).skip(1).take_while(|&line| line != "```").collect();
    let glue = include_str!("../src/glue.rs").lines().skip_while(|line| !line.starts_with("impl"));
    assert_eq!(shown, glue.collect::<Vec<_>>());
}
