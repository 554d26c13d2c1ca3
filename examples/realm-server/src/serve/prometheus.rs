//! Serving Rift's metrics for Prometheus, each with its zone's name.

use std::net::SocketAddr;

use metrics::{Counter, Gauge, Histogram, Key, KeyName, Label, Metadata, Recorder, SharedString, Unit};
use metrics_exporter_prometheus::PrometheusBuilder;

use crate::Result;

const BUCKETS_IN_SECONDS: [f64; 9] = [0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 1.2];

pub fn serve(address: SocketAddr) -> Result<()> {
    let exporter = PrometheusBuilder::new().with_http_listener(address).set_buckets(&BUCKETS_IN_SECONDS)?;
    Ok(exporter.install().map_err(|cause| format!("cannot serve metrics at {address}: {cause}"))?)
}

/// Gives the label `zone` to all that this thread reports during `work`.
pub fn for_zone<R>(zone: &'static str, work: impl FnOnce() -> R) -> R {
    metrics::with_recorder(|inner| metrics::with_local_recorder(&Labelled { inner, zone }, work))
}

struct Labelled<'a> {
    inner: &'a dyn Recorder,
    zone: &'static str,
}

impl Labelled<'_> {
    fn label(&self, key: &Key) -> Key {
        let has_zone = key.labels().any(|label| label.key() == "zone");
        if has_zone { key.clone() } else { key.with_extra_labels(vec![Label::new("zone", self.zone)]) }
    }
}

impl Recorder for Labelled<'_> {
    fn describe_counter(&self, name: KeyName, unit: Option<Unit>, description: SharedString) {
        self.inner.describe_counter(name, unit, description);
    }

    fn describe_gauge(&self, name: KeyName, unit: Option<Unit>, description: SharedString) {
        self.inner.describe_gauge(name, unit, description);
    }

    fn describe_histogram(&self, name: KeyName, unit: Option<Unit>, description: SharedString) {
        self.inner.describe_histogram(name, unit, description);
    }

    fn register_counter(&self, key: &Key, metadata: &Metadata<'_>) -> Counter {
        self.inner.register_counter(&self.label(key), metadata)
    }

    fn register_gauge(&self, key: &Key, metadata: &Metadata<'_>) -> Gauge {
        self.inner.register_gauge(&self.label(key), metadata)
    }

    fn register_histogram(&self, key: &Key, metadata: &Metadata<'_>) -> Histogram {
        self.inner.register_histogram(&self.label(key), metadata)
    }
}
