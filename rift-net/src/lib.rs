//! Replication of a world of the Rift ECS to its clients.
