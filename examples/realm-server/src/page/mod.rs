//! Serves the client for browsers, which `examples/realm-web` builds. It speaks HTTP on a port and a thread of its own.

mod listen;
mod seats;
mod site;
mod tls;

use std::fmt;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};

use site::Site;
use tokio::runtime::{self, Runtime};

use crate::Result;

/// How many connections the page server holds at once. Each takes an open file.
pub const MOST_CONNECTIONS: u32 = 256;

const DEFAULT_PORT: u16 = 4080;

#[derive(clap::Args, Clone)]
#[group(id = "page")]
#[command(next_help_heading = "The page for browsers")]
pub struct Options {
    /// The page's port, at the game's address. 0 picks a free one [default: 4080, or 0 if --port is 0]
    #[arg(long, value_name = "PORT")]
    page_port: Option<u16>,
    /// The folder that the client was built into [default: examples/realm-web/dist]
    #[arg(long, value_name = "FOLDER")]
    page_files: Option<PathBuf>,
    /// Where browsers reach the game, as behind a proxy [default: the game's port on the page's host]
    #[arg(long, value_name = "URL", value_parser = websocket_url)]
    page_game_url: Option<String>,
    /// Serves no page
    #[arg(long, conflicts_with_all = ["page_port", "page_files", "page_game_url"])]
    no_page: bool,
}

/// The game that the page connects to.
pub struct Game<'a> {
    /// Where it listens.
    pub address: SocketAddr,
    /// Whether its port was picked by the system, as the page's then is by default.
    pub has_picked_port: bool,
    /// The PEM files of its certificate and its key. The page uses them too, since it asks for a secret.
    pub tls: Option<(&'a Path, &'a Path)>,
}

/// A running page server, which stops when this is dropped. It prints as a line for the log.
pub struct Page {
    url: String,
    is_built: bool,
    _runtime: Runtime,
}

/// Reads the client's files and starts to serve them. Gives `None` for `--no-page`.
pub fn start(options: &Options, game: &Game<'_>) -> Result<Option<Page>> {
    if options.no_page {
        return Ok(None);
    }
    let tls = game.tls.map(|(certificate, key)| tls::acceptor(certificate, key)).transpose()?;
    let secure = if tls.is_some() { "s" } else { "" };
    // Only the browser knows by which name it has reached this machine, so the page fills in `{host}`.
    let own_url = || format!("ws{secure}://{{host}}:{}", game.address.port());
    let built = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("realm-web").join("dist");
    let folder = options.page_files.as_ref().unwrap_or(&built);
    let site = Site::read(folder, options.page_game_url.clone().unwrap_or_else(own_url))?;

    let port = options.page_port.unwrap_or(if game.has_picked_port { 0 } else { DEFAULT_PORT });
    let address = SocketAddr::new(game.address.ip(), port);
    let listener = TcpListener::bind(address).map_err(|cause| {
        format!("cannot serve the page at {address}: {cause}; choose another --page-port, or give --no-page")
    })?;
    let (url, is_built) = (format!("http{secure}://{}", listener.local_addr()?), site.is_built());

    let runtime = runtime::Builder::new_multi_thread().worker_threads(1).thread_name("page").enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    runtime.spawn(listen::accept_all(listener, tls, site));
    Ok(Some(Page { url, is_built, _runtime: runtime }))
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let note = if self.is_built { "" } else { " (its client is not built; the page says how)" };
        write!(f, "page at {}{note}", self.url)
    }
}

fn websocket_url(url: &str) -> std::result::Result<String, &'static str> {
    let is_valid = url.parse::<hyper::Uri>().is_ok_and(|url| matches!(url.scheme_str(), Some("ws" | "wss")));
    is_valid.then(|| url.to_owned()).ok_or("write ws://host:port, or wss://host:port for TLS")
}
