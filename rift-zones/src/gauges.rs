//! What a zone offers through the `metrics` crate.

use metrics::gauge;

use crate::ledger::Ledger;

pub fn record(ledger: &Ledger, is_bus_up: bool) {
    let zone = [("zone", ledger.name.clone())];
    gauge!("rift_in_transit", &zone).set(ledger.in_transit() as f64);
    gauge!("rift_outbox_bytes", &zone).set(ledger.links.values().map(|link| link.outbox.bytes()).sum::<u64>() as f64);
    gauge!("rift_stranded_parcels", &zone).set(ledger.stranded.0.len() as f64);
    gauge!("rift_bus_up", &zone).set(f64::from(is_bus_up));
}
