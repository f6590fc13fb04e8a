//! Characters, vehicles and controllers, through the public API.

mod air;
mod controllers;
mod driving;
mod ground;
mod lips;
mod moving_things;
mod rescue;
mod site;
mod vehicle_responses;
mod wander;
