//! `realm bots`: many real clients in one process, to put a server under load.

mod bot;
mod tally;

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use bot::Bot;
use clap::value_parser;
use tally::Tally;

use crate::credentials::{Credentials, ask_for_secret};
use crate::player::Player;
use crate::remote::Remote;
use crate::{Result, open_files};

/// The pause after every bot has had a turn.
const PAUSE: Duration = Duration::from_millis(10);

#[derive(clap::Args, Clone)]
#[command(after_help = "The bots share one secret. It is asked for, unless REALM_SECRET holds it.")]
pub struct Options {
    /// How many bots play
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    count: u32,
    /// How long they play once all have logged in
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u64).range(1..))]
    seconds: u64,
    /// What their names begin with. A number follows it
    #[arg(long, default_value = "bot")]
    prefix: String,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(options: &Options) -> Result<()> {
    open_files::allow(options.count)?;
    let arrivals = log_in(options.clone(), ask_for_secret()?);

    // Those that are in must play while the others log in, or their news would pile up.
    let (mut bots, began) = (Vec::new(), Instant::now());
    while bots.len() < options.count as usize {
        for bot in arrivals.try_iter() {
            bots.push(bot?);
        }
        play_round(&mut bots, &mut Tally::default())?;
    }
    writeln!(io::stdout(), "{} bots logged in within {:.1?}", bots.len(), began.elapsed())?;

    let tally = measure(&mut bots, Duration::from_secs(options.seconds))?;
    Ok(writeln!(io::stdout(), "{tally}")?)
}

/// Logs the bots in on another thread. One at a time is enough, since the server's hashing sets the pace.
fn log_in(options: Options, secret: String) -> Receiver<Result<Bot>> {
    let (arrive, arrivals) = mpsc::channel();
    let log_in_one = move |number: u32| -> Result<Bot> {
        let name = format!("{}{number}", options.prefix);
        let player = Player::log_in(&options.remote, &Credentials::new(&name, &secret)?);
        let player = player.map_err(|cause| format!("`{name}` cannot log in: {cause}"))?;
        Ok(Bot::new(name, player, number.into()))
    };
    thread::spawn(move || (0..options.count).try_for_each(|number| arrive.send(log_in_one(number)).ok()));
    arrivals
}

fn measure(bots: &mut [Bot], length: Duration) -> Result<Tally> {
    let (mut tally, began) = (Tally { bots: bots.len(), ..Tally::default() }, Instant::now());
    let (received_before, sent_before) = bytes_received_and_sent(bots);
    while began.elapsed() < length {
        play_round(bots, &mut tally)?;
    }
    let (received, sent) = bytes_received_and_sent(bots);
    Ok(Tally {
        lasted: began.elapsed(),
        bytes_received: received - received_before,
        bytes_sent: sent - sent_before,
        mirrored: bots.iter().map(|bot| bot.player.sight().0.len()).sum(),
        ..tally
    })
}

/// A bot that is dropped ends the run, so that no report stands for fewer clients than it names.
fn play_round(bots: &mut [Bot], tally: &mut Tally) -> Result<()> {
    for bot in bots {
        bot.play(tally).map_err(|cause| format!("`{}` has lost its connection: {cause}", bot.name))?;
    }
    thread::sleep(PAUSE);
    Ok(())
}

fn bytes_received_and_sent(bots: &[Bot]) -> (u64, u64) {
    let traffic = bots.iter().map(|bot| bot.player.traffic());
    traffic.fold((0, 0), |(received, sent), one| (received + one.bytes_received, sent + one.bytes_sent))
}
