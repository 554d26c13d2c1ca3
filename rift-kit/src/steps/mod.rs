//! Pure functions from one state to the next, each with a component and a system that applies it.

mod easing;
mod follow;
mod motion;
mod oscillation;
mod spring;
mod state_machine;
mod tween;
mod velocity;

pub use easing::{Curve, Easing};
pub use follow::{Follow, FollowSystem, follow_step};
pub use motion::{Motion, PlacementSystem};
pub use oscillation::{Offset, Oscillation, OscillationSystem, oscillation_step};
pub use spring::{Spring, SpringSystem, spring_step};
pub use state_machine::{FsmState, FsmStep, StateMachine, StateMachineSystem, StateTimedOut, fsm_send, fsm_step};
pub use tween::{Tween, TweenDirection, TweenState, TweenSystem, tween_lerp, tween_step};
pub use velocity::{Kinematics, VelocitySystem, velocity_step};
