//! Replication as a program uses it.

mod exchange;
mod realm;
