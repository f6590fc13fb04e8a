//! What each kind of work costs, in units of about 25 ns on the benchmarks' machine. They were fitted by least squares to
//! the frames of `cargo xtask laws loads`, which shows how well they follow time.

/// Carrying a body through a tick, and reporting it.
pub const BODY: u32 = 10;
/// Finding its island a second time.
pub const REGROUPING: u32 = 4;
/// Searching the trees, each box that is found there, and each that might be a new pair.
pub const SEARCH: u32 = 16;
pub const BOX: u32 = 1;
pub const CANDIDATE: u32 = 2;
/// Boxes that are only counted or compared.
pub const BOXES_PER_UNIT: u32 = 6;
/// Those that are sifted, by their bodies' filters or by a few comparisons.
pub const SIFTED_PER_UNIT: u32 = 3;
/// Making a pair, and ending one with its touches.
pub const PAIR: u32 = 6;
pub const PARTING: u32 = 12;
/// Taking the load off a pair's contacts.
pub const RELIEF: u32 = 3;
/// Memory that was never used before, which the system must first map and clear, and memory that is given up.
pub const KILOBYTE: u32 = 12;
pub const FREED_KILOBYTE: u32 = 2;
/// What two pieces that are newly near each other take of it.
pub const NEW_PIECE: u32 = 3;
/// Making or destroying a body or a joint, changing what it is, or putting it somewhere else.
pub const EDIT: u32 = 24;
/// Telling a body of a static one that has changed near it.
pub const SUMMONS: u32 = 3;
/// Stopping a body and starting it again, and what each of its pairs adds to that.
pub const TURN: u32 = 16;
pub const PAIR_TURN: u32 = 5;
/// Finding a piece, readying two shapes for a collision, and meeting two of their pieces.
pub const PIECE: u32 = 2;
pub const COLLISION: u32 = 6;
pub const MEETING: u32 = 4;
/// Beyond that: making a contact, making a manifold, following a path to a contact, and a step of a query.
pub const CONTACT: u32 = 5;
pub const NEW_MANIFOLD: u32 = 8;
pub const SWEEP: u32 = 14;
pub const STEP: u32 = 2;
/// Merging one of a pair's several contacts into a manifold, and the comparisons of normals that one unit pays for.
pub const MERGING: u32 = 2;
pub const TRIES_PER_UNIT: usize = 16;
pub const TOUCH_EVENT: u32 = 2;
/// Touches that are looked over for news.
pub const TOUCHES_PER_UNIT: usize = 2;
/// What the solver spends on a body, a manifold and a bundle of eight, once in a tick.
pub const SOLVED_BODY: u32 = 2;
pub const MANIFOLD: u32 = 2;
pub const BUNDLE: u32 = 28;
/// One unit takes a body through this many sub-steps, or a pass over this many rows of a bundle of contacts.
pub const SUBSTEPS_PER_UNIT: u32 = 2;
pub const CONTACT_ROWS_PER_UNIT: u64 = 4;
/// A line search reads the bodies as well as the contacts, and counts as this many passes.
pub const GAUGE_PASSES: u32 = 2;
/// A joint, and a row of a bundle of them, once in a tick.
pub const JOINT: u32 = 8;
pub const JOINT_ROW: u32 = 16;
/// Such a row in a pass and in a factoring, and the products of that which one unit pays for.
pub const JOINT_PASS: u32 = 2;
pub const JOINT_FACTORING: u32 = 4;
pub const PRODUCTS_PER_UNIT: u64 = 16;
/// A triangle of a floating body, and what being wet adds to that.
pub const FACET: u32 = 2;
pub const WETTING: u32 = 11;
/// A wheel with its search, solving it once it is on the ground, and casting its ray at one body.
pub const WHEEL: u32 = 12;
pub const TYRE: u32 = 20;
pub const RAY: u32 = 4;
/// A body and a piece that a character takes note of, and measuring its gap to one.
pub const OBSTACLE: u32 = 5;
pub const SOLID: u32 = 7;
pub const GAP: u32 = 3;

/// This many bundles take a few megabytes, and stay in the cache.
const CACHED_BUNDLES: u64 = 2048;
/// Each further one counts this many times. That errs high, since other programs slow memory most.
const UNCACHED_TIMES: u64 = 4;

/// What some work on bundles comes to, when there are this many.
pub fn among_bundles(work: u64, bundles: u64) -> u64 {
    work + work * bundles.saturating_sub(CACHED_BUNDLES) * (UNCACHED_TIMES - 1) / bundles.max(1)
}
