//! What a server reports through the `metrics` crate. `docs/metrics.md` lists the series.

use metrics::{Unit, counter, describe_counter, describe_gauge, gauge};

/// Sums the bytes between two updates, since finding a series costs more than taking a message does.
#[derive(Default)]
pub struct ServerMetrics {
    sent_bytes: u64,
    received_bytes: u64,
}

impl ServerMetrics {
    pub fn count_sent(&mut self, message: &[u8]) {
        self.sent_bytes += message.len() as u64;
    }

    pub fn count_received(&mut self, message: &[u8]) {
        self.received_bytes += message.len() as u64;
    }

    /// Hands the sums to the recorder that this thread has now, and starts them over.
    pub fn report(&mut self, protocol: String, clients: usize) {
        let Self { sent_bytes, received_bytes } = std::mem::take(self);
        let labels = [("protocol", protocol)];
        describe_gauge!("rift_clients", "The connected clients");
        gauge!("rift_clients", &labels).set(clients as f64);
        describe_counter!("rift_sent_bytes_total", Unit::Bytes, "The messages that were taken for clients");
        counter!("rift_sent_bytes_total", &labels).increment(sent_bytes);
        describe_counter!("rift_received_bytes_total", Unit::Bytes, "The messages that came from clients");
        counter!("rift_received_bytes_total", &labels).increment(received_bytes);
    }
}
