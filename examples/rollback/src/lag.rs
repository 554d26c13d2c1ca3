use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use ggrs::{Message, NonBlockingSocket, UdpNonBlockingSocket};

/// A UDP socket that sends late, so that two players on one machine have to roll back.
pub struct LaggySocket {
    socket: UdpNonBlockingSocket,
    lag: Duration,
    held: VecDeque<(Instant, Message, SocketAddr)>,
}

impl LaggySocket {
    pub fn bind(port: u16, lag: Duration) -> std::io::Result<Self> {
        Ok(Self { socket: UdpNonBlockingSocket::bind_to_port(port)?, lag, held: VecDeque::new() })
    }
}

impl NonBlockingSocket<SocketAddr> for LaggySocket {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        self.held.push_back((Instant::now() + self.lag, message.clone(), *address));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        while let Some((_, message, address)) = self.held.pop_front_if(|(due, ..)| *due <= Instant::now()) {
            self.socket.send_to(&message, &address);
        }
        self.socket.receive_all_messages()
    }
}
