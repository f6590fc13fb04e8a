//! What each kind of work costs, in units of some tens of nanoseconds. `cargo xtask laws loads` shows how well they follow time.

/// Carrying a body through a tick, and reporting it.
pub const BODY: u32 = 10;
/// Searching the trees, and each box that is found there.
pub const SEARCH: u32 = 16;
pub const BOX: u32 = 1;
pub const NEW_PAIR: u32 = 16;
/// Making a body, changing what it is, or putting it somewhere else.
pub const EDIT: u32 = 24;
/// Stopping a body and starting it again, and what each of its pairs adds to that.
pub const TURN: u32 = 8;
pub const PAIR_TURN: u32 = 4;
/// Finding a piece, and colliding two.
pub const PIECE: u32 = 2;
pub const COLLISION: u32 = 10;
/// Beyond that: making a contact, following a path to it, and the way out of an overlap between curved pieces.
pub const CONTACT: u32 = 6;
pub const SWEEP: u32 = 20;
pub const PENETRATION: u32 = 120;
pub const TOUCH_EVENT: u32 = 4;
/// A manifold, once in a tick and in each sub-step. A joint counts as several.
pub const MANIFOLD: u32 = 4;
pub const MANIFOLD_SUBSTEP: u32 = 1;
/// A piece that a character takes note of, and measuring its gap to one.
pub const SOLID: u32 = 10;
pub const GAP: u32 = 3;
