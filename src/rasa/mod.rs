//! Rasa's component names and options, turned into a plan. Only this module knows a component by name.

mod advice;
mod names;
mod plan;

pub use advice::{USE_THE_WHEEL, unused_data};
#[cfg(test)]
pub use names::NAMES;
pub use plan::{PlannedStage, Planner};
