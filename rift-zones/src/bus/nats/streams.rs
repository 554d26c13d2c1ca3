//! What a bus keeps in JetStream: who has each name, and the frames that wait for each zone.

use std::time::Duration;

use async_nats::jetstream::Context;
use async_nats::jetstream::consumer::pull;
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::{self, LastRawMessageErrorKind, RetentionPolicy};

use super::NatsOptions;
use crate::identity::Identity;

pub type Result<T> = std::result::Result<T, async_nats::Error>;

// These bound what a zone that is away costs the broker. Its senders repeat whatever is dropped.
const KEPT_FRAMES: i64 = 4096;
const KEPT_FOR: Duration = Duration::from_secs(3600);

pub struct Streams<'a> {
    pub jetstream: &'a Context,
    pub options: &'a NatsOptions,
}

impl Streams<'_> {
    pub fn mail_subject(&self, zone: &str) -> String {
        self.subject("mail", zone)
    }

    fn subject(&self, kind: &str, zone: &str) -> String {
        format!("{}.{kind}.{zone}", self.options.namespace)
    }

    async fn stream(&self, kind: &str, limits: stream::Config) -> Result<stream::Stream> {
        let (name, subjects) = (format!("{}-{kind}", self.options.namespace), vec![self.subject(kind, "*")]);
        let config = stream::Config { name, subjects, num_replicas: self.options.replicas, ..limits };
        Ok(self.jetstream.get_or_create_stream(config).await?)
    }

    /// Returns whether the name is this journal's now. Of two that claim it at once, the broker lets one fail.
    pub async fn claim(&self, zone: &str, identity: Identity) -> Result<bool> {
        let names = self.stream("names", stream::Config { max_messages_per_subject: 1, ..Default::default() }).await?;
        let subject = self.subject("names", zone);
        let last_sequence = match names.get_last_raw_message_by_subject(&subject).await {
            Ok(claim) => match postcard::from_bytes::<Identity>(&claim.payload) {
                Ok(holder) if holder != identity && identity.may_follow(holder) => claim.sequence,
                holder => return Ok(holder == Ok(identity)),
            },
            Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => 0,
            Err(error) => return Err(error.into()),
        };
        let claim = PublishMessage::build().payload(postcard::to_allocvec(&identity).unwrap_or_default().into());
        self.jetstream.send_publish(subject, claim.expected_last_subject_sequence(last_sequence)).await?.await?;
        Ok(true)
    }

    /// The frames for a zone, from the oldest that it has not acknowledged.
    pub async fn frames_for(&self, zone: &str) -> Result<pull::Stream> {
        let limits = stream::Config {
            retention: RetentionPolicy::WorkQueue,
            max_messages_per_subject: KEPT_FRAMES,
            max_age: KEPT_FOR,
            ..Default::default()
        };
        let mail = self.stream("mail", limits).await?;
        // An old consumer would hold back what it gave to a process that has died. And after a crash of the broker it can be
        // ahead of its stream, and pass over new frames. It is no error if there is none.
        _ = mail.delete_consumer(zone).await;
        let config = pull::Config {
            durable_name: Some(zone.to_owned()),
            filter_subject: self.mail_subject(zone),
            max_ack_pending: KEPT_FRAMES,
            memory_storage: true,
            ..Default::default()
        };
        let consumer = mail.create_consumer(config).await?;
        Ok(consumer.stream().heartbeat(Duration::from_secs(5)).expires(Duration::from_secs(30)).messages().await?)
    }
}
