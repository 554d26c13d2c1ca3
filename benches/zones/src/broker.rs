//! A `nats-server` on a free port of the loopback address, for as long as the benchmark runs.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::Result;

pub struct Broker {
    pub address: String,
    process: Child,
    _storage: TempDir,
}

impl Broker {
    pub fn start() -> Result<Self> {
        let (address, storage) = (TcpListener::bind("127.0.0.1:0")?.local_addr()?, tempfile::tempdir()?);
        let mut command = Command::new("nats-server");
        command.args(["-js", "-a", "127.0.0.1", "-p", &address.port().to_string(), "-sd"]).arg(storage.path());
        let process =
            command.stderr(Stdio::null()).spawn().map_err(|cause| format!("cannot start nats-server: {cause}"))?;
        let mut broker = Self { address: address.to_string(), process, _storage: storage };
        while TcpStream::connect(address).is_err() {
            broker.process.try_wait()?.map_or(Ok(()), |status| Err(format!("nats-server has ended with {status}")))?;
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(broker)
    }
}

impl Drop for Broker {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
