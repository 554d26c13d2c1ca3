//! Two bots play over UDP with rollback, or one process checks that the game is deterministic.

mod game;
mod glue;
mod lag;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use clap::Parser;
use game::{Game, Input, PLAYERS, Player};
use ggrs::{DesyncDetection, Frame, GgrsError, GgrsEvent, GgrsRequest, PlayerType, SessionBuilder};
use glue::{Netcode, serve};
use rift::prelude::*;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
enum Mode {
    /// Rolls back and replays 7 frames on every frame, and compares the checksums
    SyncTest {
        /// How many frames to play
        #[arg(long, default_value_t = 1_000)]
        frames: Frame,
        /// Adds a system that reads state from outside the world, to see it caught
        #[arg(long)]
        plant_desync: bool,
    },
    /// Plays one side against another process
    Play(Match),
}

#[derive(clap::Args)]
struct Match {
    /// Which player this is: 0 or 1
    #[arg(long, value_parser = clap::value_parser!(u8).range(0..2))]
    player: u8,
    /// The UDP port to listen on
    #[arg(long)]
    port: u16,
    /// The other process, such as 127.0.0.1:7001
    #[arg(long)]
    peer: SocketAddr,
    /// How many frames to play
    #[arg(long, default_value_t = 300)]
    frames: Frame,
    /// Milliseconds to hold each packet back
    #[arg(long, default_value_t = 50)]
    lag: u64,
}

/// A bot changes its course every five frames.
fn bot(player: usize, frame: Frame) -> Input {
    let mut rng = Rng::new(frame as u64 / 5 * 2 + player as u64);
    Input(rng.range(-1..=1), rng.range(-1..=1))
}

system! {
    /// A desync: no restore can take back a static.
    Cheat(mut Player) {
        when { time.tick == 500 }
        run { (player) ->
            static BONUS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
            player.coins += BONUS.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        }
    }
}

fn sync_test(frames: Frame, plant_desync: bool) -> Result {
    let mut session = SessionBuilder::<Netcode>::new().with_check_distance(7).start_synctest_session()?;
    let mut world = World::new();
    for frame in 0..frames {
        (0..PLAYERS).try_for_each(|player| session.add_local_input(player, bot(player, frame)))?;
        for request in session.advance_frame()? {
            if plant_desync && matches!(request, GgrsRequest::AdvanceFrame { .. }) {
                Cheat::run_once(&mut world)?;
            }
            serve(&mut world, request)?;
        }
    }
    let coins: Vec<u32> = world.query::<&Player>().map(|player| player.coins).collect();
    println!("{frames} frames in sync, coins {coins:?}");
    Ok(())
}

fn play(options: &Match) -> Result {
    let (local, lag) = (usize::from(options.player), Duration::from_millis(options.lag));
    let mut session = SessionBuilder::<Netcode>::new()
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        .add_player(PlayerType::Local, local)?
        .add_player(PlayerType::Remote(options.peer), 1 - local)?
        .start_p2p_session(lag::LaggySocket::bind(options.port, lag)?)?;
    let (mut world, mut rollbacks, mut checksum) = (World::new(), 0, None);
    let began = Instant::now();

    // The last frame's checksum is final once its inputs are confirmed, and the rollback for them is done.
    let mut is_over = false;
    while !is_over {
        std::thread::sleep(Game::TICK);
        session.poll_remote_clients();
        for event in session.events() {
            match event {
                GgrsEvent::DesyncDetected { frame, .. } => return Err(format!("desync at frame {frame}").into()),
                GgrsEvent::Disconnected { addr } => return Err(format!("{addr} has gone").into()),
                _ => {}
            }
        }
        is_over = session.confirmed_frame() >= options.frames;
        session.add_local_input(local, bot(local, session.current_frame()))?;
        let requests = match session.advance_frame() {
            Err(GgrsError::NotSynchronized) if began.elapsed().as_secs() >= 30 => {
                return Err(format!("nobody answers at {}; start the other player there", options.peer).into());
            }
            Err(GgrsError::NotSynchronized | GgrsError::PredictionThreshold) => continue,
            requests => requests?,
        };
        for request in requests {
            match request {
                GgrsRequest::LoadGameState { .. } => rollbacks += 1,
                GgrsRequest::SaveGameState { frame, .. } if frame == options.frames => {
                    checksum = Some(world.checksum()?)
                }
                _ => {}
            }
            serve(&mut world, request)?;
        }
    }
    // The other side may still be waiting for the last inputs.
    let ended = Instant::now();
    while ended.elapsed() < lag + Duration::from_millis(500) {
        std::thread::sleep(Game::TICK);
        session.poll_remote_clients();
    }
    println!("rollbacks {rollbacks}\nchecksum {:016x}", checksum.ok_or("`--frames` cannot be negative")?);
    Ok(())
}

fn main() -> std::process::ExitCode {
    let result = match Mode::parse() {
        Mode::SyncTest { frames, plant_desync } => sync_test(frames, plant_desync),
        Mode::Play(options) => play(&options),
    };
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(std::process::ExitCode::FAILURE, |()| std::process::ExitCode::SUCCESS)
}
