//! Characters, vehicles and controllers, through the public API.

mod air;
mod awareness;
mod climbing;
mod controllers;
mod driving;
mod ground;
mod lips;
mod moving_things;
mod pushes;
mod rescue;
mod shells;
mod site;
mod traction;
mod vehicle_responses;
mod wander;
