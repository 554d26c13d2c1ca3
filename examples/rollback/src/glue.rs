//! All that it takes to put a Rift world under ggrs.

use std::net::SocketAddr;

use ggrs::{GgrsRequest, PredictRepeatLast};
use rift::prelude::*;

use crate::game::{Game, Input, Inputs};

pub struct Netcode;

impl ggrs::Config for Netcode {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot;
    type Address = SocketAddr;
}

pub fn serve(world: &mut World, request: GgrsRequest<Netcode>) -> rift::Result<()> {
    match request {
        GgrsRequest::SaveGameState { cell, frame } => {
            cell.save(frame, Some(world.snapshot()?), Some(world.checksum()?.into()));
            Ok(())
        }
        GgrsRequest::LoadGameState { cell, .. } => world.restore(&cell.data().expect("ggrs loads only what it saved")),
        GgrsRequest::AdvanceFrame { inputs } => {
            world.insert_resource(Inputs(inputs.into_iter().map(|(input, _)| input).collect()));
            Game::tick(world)
        }
    }
}
