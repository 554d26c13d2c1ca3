//! The flags of `realm serve`, and what they come to for each zone.

use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use clap::value_parser;
use rift::net::websocket::ListenOptions;
use rift::zones::{Bus, NatsOptions, ZoneOptions};

use super::host::Settings;
use crate::game::{Game, Region};
use crate::{Result, page};

/// How many connections may wait to log in.
pub const PENDING_LOGINS: u32 = 512;

/// How long a client has to follow its character.
const TICKET_LIFETIME: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on. 0.0.0.0 lets other machines in
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    pub address: IpAddr,
    /// The port to listen on. 0 picks a free one
    #[arg(long, default_value_t = 4000)]
    pub port: u16,
    /// Serves wss:// with this PEM chain of certificates
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_certificate: Option<PathBuf>,
    /// The PEM private key of the certificate
    #[arg(long, value_name = "FILE", requires = "tls_certificate")]
    tls_key: Option<PathBuf>,
    /// Keeps the world and the accounts, and is gone on from if it exists
    #[arg(long, value_name = "FILE", default_value = "realm.db")]
    journal: PathBuf,
    /// How many creatures live in a new world
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u32).range(..=50_000_000))]
    pub npcs: u32,
    /// Decides every roll of the dice in a new world
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// How many clients may be connected to a zone at once
    #[arg(long, default_value_t = 2500, value_parser = value_parser!(u32).range(1..))]
    pub max_clients: u32,
    /// How many accounts may exist
    #[arg(long, default_value_t = 100_000)]
    max_accounts: usize,
    /// The time from one tick to the next, in milliseconds. A shorter one speeds the game up, as for a test
    #[arg(long, default_value_t = Game::TICK.as_millis() as u32, value_parser = value_parser!(u32).range(1..=2000))]
    tick_ms: u32,
    /// How many ticks lie between two status lines
    #[arg(long, value_name = "TICKS", default_value_t = 50, value_parser = value_parser!(u32).range(1..))]
    pub status_every: u32,

    /// Splits the map into four zones, all in this process. Each adds its number to a port, and its name to the journal's
    #[arg(long, help_heading = "Zones", group = "split")]
    zones: bool,
    /// Runs one of the four zones. Give all four the same --npcs and --seed
    #[arg(long, help_heading = "Zones", value_name = "NAME", group = "split", requires = "nats")]
    zone: Option<Region>,
    /// The NATS server between the zones. REALM_NATS_TOKEN holds its token, if it asks for one
    #[arg(long, help_heading = "Zones", value_name = "URL", requires = "split")]
    nats: Option<String>,
    /// Logs in to NATS with this .creds file
    #[arg(long, help_heading = "Zones", value_name = "FILE", requires = "nats")]
    nats_credentials: Option<PathBuf>,
    /// Requires TLS of NATS, and trusts this PEM certificate
    #[arg(long, help_heading = "Zones", value_name = "FILE", requires = "nats")]
    nats_trust: Option<PathBuf>,
    /// The name by which clients reach this machine when they follow a character here [default: --address]
    #[arg(long, help_heading = "Zones", value_name = "HOST")]
    public_host: Option<String>,
    /// Makes a backup or a damaged journal the zone's own, and ends. Accept the loss first; see docs/running-zones.md
    #[arg(long, help_heading = "Zones", conflicts_with = "zones")]
    pub reinstate: bool,

    /// Opens a console for `rift attach` on the loopback address. RIFT_CONSOLE_TOKEN holds its token
    #[arg(long, help_heading = "Operating", value_name = "PORT")]
    pub console_port: Option<u16>,
    /// Serves metrics for Prometheus
    #[arg(long, help_heading = "Operating", value_name = "PORT", value_parser = value_parser!(u16).range(1..))]
    pub metrics_port: Option<u16>,
    /// The address that the metrics are served on
    #[arg(long, help_heading = "Operating", value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    pub metrics_address: IpAddr,

    #[command(flatten)]
    pub page: page::Options,
}

/// Each zone adds its number, so that four of them with the same flags can share a machine. 0 stays "any free port".
pub fn port_of(region: Region, port: u16) -> Result<u16> {
    let own = if port == 0 { Some(0) } else { port.checked_add(region.number()) };
    Ok(own.ok_or_else(|| format!("port {port} leaves no room for four zones; choose a lower one"))?)
}

impl Options {
    /// The zones that this process runs.
    pub fn regions(&self) -> Vec<Region> {
        if self.zones { Region::QUARTERS.into() } else { vec![self.zone.unwrap_or_default()] }
    }

    pub fn tick_length(&self) -> Duration {
        Duration::from_millis(self.tick_ms.into())
    }

    /// The files of the certificate and of its key.
    pub fn tls(&self) -> Option<(&Path, &Path)> {
        self.tls_certificate.as_deref().zip(self.tls_key.as_deref())
    }

    pub fn scheme(&self) -> &'static str {
        if self.tls().is_some() { "wss" } else { "ws" }
    }

    pub fn bus(&self) -> Result<Bus> {
        let Some(address) = &self.nats else { return Ok(Bus::local()) };
        let mut options = NatsOptions::new().namespace("realm");
        if let Ok(token) = env::var("REALM_NATS_TOKEN") {
            options = options.token(&token);
        }
        options = self.nats_credentials.iter().fold(options, NatsOptions::credentials_file);
        Ok(Bus::nats_with(address, self.nats_trust.iter().fold(options, NatsOptions::root_certificate))?)
    }

    pub fn journal_of(&self, region: Region) -> PathBuf {
        if region == Region::Whole {
            return self.journal.clone();
        }
        let mut name = self.journal.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{}", region.name()));
        self.journal.with_file_name(name).with_added_extension(self.journal.extension().unwrap_or_default())
    }

    pub fn settings_of(&self, region: Region, bus: &Bus) -> Result<Settings> {
        // A zone counts the lifetime in ticks, which --tick-ms makes shorter.
        let ticket_lifetime = TICKET_LIFETIME.mul_f64(Game::TICK.div_duration_f64(self.tick_length()));
        Ok(Settings {
            region,
            journal: self.journal_of(region),
            bus: bus.clone(),
            // A power cut takes about a second from a journal that does not wait, which only other zones could object to.
            zone: ZoneOptions::new().ticket_lifetime(ticket_lifetime).sync_every_tick(region != Region::Whole),
            listen: self.listen_options(region)?,
            origin: self.origin(region)?,
            most_accounts: self.max_accounts,
        })
    }

    fn origin(&self, region: Region) -> Result<String> {
        let host = match (&self.public_host, self.address) {
            (Some(host), _) => host.clone(),
            (None, address) if address.is_unspecified() && region != Region::Whole => {
                return Err(format!("no client can follow a character to {address}; give --public-host").into());
            }
            (None, IpAddr::V6(address)) => format!("[{address}]"),
            (None, address) => address.to_string(),
        };
        Ok(format!("{}://{host}", self.scheme()))
    }

    fn listen_options(&self, region: Region) -> Result<ListenOptions> {
        let read = |path: &Path| fs::read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()));
        let listen = ListenOptions::port(port_of(region, self.port)?)
            .address(self.address)
            .connections(self.max_clients as usize)
            .pending_connections(PENDING_LOGINS as usize)
            // The hasher has one work area, so a crowd at the door takes one core at most.
            .login_threads(1);
        Ok(match self.tls() {
            Some((certificate, key)) => listen.tls(read(certificate)?, read(key)?),
            None => listen,
        })
    }
}
