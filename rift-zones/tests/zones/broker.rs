//! A `nats-server` of the test's own, on a free port of the loopback address and in a temporary folder.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::*;

pub struct Broker {
    pub folder: TempDir,
    port: u16,
    process: Option<Killed>,
}

/// A process that is killed with SIGKILL when this is dropped.
pub struct Killed(pub Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Broker {
    /// It is not running yet.
    pub fn new() -> Self {
        // The system lends ports from 32768 up to connections, which could take this one while the broker is down.
        static NEXT: std::sync::atomic::AtomicU16 = std::sync::atomic::AtomicU16::new(0);
        let first = 20_000 + (std::process::id() % 500) as u16 * 20;
        let mut ports = std::iter::repeat_with(|| first + NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed));
        let port = ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap();
        let broker = Self { folder: tempfile::tempdir().unwrap(), port, process: None };
        broker.configure("");
        broker
    }

    /// For the next start.
    pub fn configure(&self, settings: &str) {
        fs::write(self.folder.path().join("settings"), format!("host: 127.0.0.1\n{settings}\n")).unwrap();
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn start(&mut self) {
        self.start_with(&["-js", "-sd", "storage"]);
    }

    pub fn start_with(&mut self, arguments: &[&str]) {
        self.kill();
        let mut command = Command::new("nats-server");
        command.args(["-c", "settings", "-p", &self.port.to_string()]).args(arguments).current_dir(self.folder.path());
        self.process = Some(Killed(command.stderr(Stdio::null()).spawn().expect("`nats-server` must be on the PATH")));
        wait_until("the broker listens", || TcpStream::connect(self.address()).is_ok());
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn wipe(&mut self) {
        self.kill();
        fs::remove_dir_all(self.folder.path().join("storage")).unwrap();
    }
}

/// The limit is only there so that a test which hangs ends.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
