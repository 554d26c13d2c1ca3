//! The kit, used as a game uses it.

mod contacts;
mod contacts_model;
mod entities;
mod scenes;
mod step_vectors;
mod steps;
mod support;
mod transform_table;
mod transforms;
