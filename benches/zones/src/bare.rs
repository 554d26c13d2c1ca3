//! The yardstick: JetStream alone, which stores each message in a file and acknowledges it. Nobody reads the messages.

use std::time::Instant;

use async_nats::jetstream::{self, stream};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt};

use crate::Result;
use crate::measure::SPAN;

/// Messages a second, with so many awaiting their acknowledgement at once.
pub fn rate(address: &str, name: &str, payload: &[u8], at_once: usize) -> Result<f64> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (jetstream, payload) =
            (jetstream::new(async_nats::connect(address).await?), Bytes::copy_from_slice(payload));
        jetstream.create_stream(stream::Config { name: name.into(), ..Default::default() }).await?;
        let began = Instant::now();
        let publish = || async { jetstream.publish(name.to_owned(), payload.clone()).await?.await };
        let publications = std::iter::repeat_with(publish).take_while(|_| began.elapsed() < SPAN);
        let acknowledged = futures_util::stream::iter(publications).buffer_unordered(at_once);
        let count = acknowledged.try_fold(0, |count, _| async move { Ok(count + 1) }).await?;
        let rate = f64::from(count) / began.elapsed().as_secs_f64();
        jetstream.delete_stream(name).await?;
        Ok(rate)
    })
}
