//! Finding where the pieces of two shapes touch, or will before the tick is out.
//!
//! A fast piece is advanced along its path to where it strikes, and the contact found there is handed to the solver as
//! a gap that may close. It is stopped by what lies on that path, and no time is lost.

use std::ops::ControlFlow;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::cartwheel::stop_cartwheel;
use super::context::{PairContext, Side};
use super::manifolds::{Contact, ManifoldBuilder};
use super::misses::Prospect;
use super::pairs::{Hook, Pair};
use super::round::{advance_arms, align_arms};
use super::shove::raise_to_arms;
use super::touches::{self, TouchState};
use crate::collision::{AxisCache, Convex, Piece, collide, count_steps};
use crate::math::{Aabb, Frame};
use crate::physics::bodies::Leaves;
use crate::physics::price;
use crate::physics::scene::Role;
use crate::physics::solver::{MAX_POINTS, ManifoldPoint};

/// Pieces count as touching within this share of their margin.
pub(crate) const TOUCH_SHARE: f32 = 0.25;
/// A gap under this share of the margin is too small to matter. What passes by more is a miss.
const GRAZE_SHARE: f32 = 0.025;
/// How many remembered pairs of pieces are searched for the next one.
const LOOKAHEAD: usize = 12;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct PieceMemory {
    ids: [u32; 2],
    axis: AxisCache,
    /// The two cannot touch before the bodies' odometers add up to this.
    clear_until: f64,
}

/// What has been done for a pair towards a tick that was then put off. It holds while neither body moves.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pause {
    pub odometers: f64,
    /// None if the pair is ready.
    pub progress: Option<Progress>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// How many of the first body's pieces are done, and how many of the second's for the next one.
    done: [u32; 2],
    contacts: Vec<Contact>,
    longest_reuse: f32,
}

impl Progress {
    /// The work of finding the place again.
    pub fn work_to_resume(&self) -> u64 {
        u64::from(price::PIECE) * (u64::from(self.done[0]) + u64::from(self.done[1]))
    }
}

#[derive(Debug, Default)]
pub(super) struct Collector {
    /// What the pieces that last met cost beyond a plain collision.
    extra_work: u32,
    builder: ManifoldBuilder,
    remembered: Vec<PieceMemory>,
    /// How far the pair may move before what was found of it is stale.
    longest_reuse: f32,
}

impl Side<'_> {
    /// The whole shape as one piece, if it is convex.
    #[inline(always)]
    fn as_piece(&self, context: &PairContext<'_>) -> Option<Piece<'_>> {
        let convex = self.collider.as_convex()?;
        Some(Piece::new(convex, self.frame(context)))
    }

    #[inline]
    fn leaves(&self) -> Option<&Leaves> {
        self.sim?.leaves.as_deref()
    }

    #[inline]
    fn aabb(&self, context: &PairContext<'_>) -> Aabb {
        let of_leaves = |leaves: &Leaves| leaves.bounds().moved((self.center() - context.origin).as_vec3());
        self.leaves().map_or_else(|| self.collider.shape.filled_aabb_in(&self.frame(context)), of_leaves)
    }

    #[inline(always)]
    fn frame(&self, context: &PairContext<'_>) -> Frame {
        Frame { rotation: self.rotation(), translation: (self.pose.position - context.origin).as_vec3() }
    }
}

impl Collector {
    /// Renews a pair's manifolds and touches. Returns how far it may move before they are stale, and the work done.
    ///
    /// If that would be more than `allowance`, the pair is left with a pause instead.
    #[inline]
    pub fn update(&mut self, context: &PairContext<'_>, pair: &mut Pair, allowance: u32) -> (Option<f32>, u32) {
        let [a, b] = &context.sides;
        let (mut clearance, mut work) = (0.0, price::COLLISION);
        self.builder.clear();
        self.longest_reuse = context.longest_reuse;
        if pair.hook == Hook::Refused {
            pair.pause = None;
        } else if let (Some(a), Some(b)) = (&a.as_piece(context), &b.as_piece(context)) {
            let meeting;
            (clearance, meeting) = self.meet(context, a, b, &mut pair.axis);
            work += meeting;
        } else {
            let mut done = [0; 2];
            self.remembered.clear();
            match pair.pause.take().and_then(|pause| pause.progress) {
                Some(progress) => {
                    work += progress.work_to_resume() as u32;
                    Progress { done, contacts: self.builder.contacts, longest_reuse: self.longest_reuse } = progress;
                }
                None => self.remembered.append(&mut pair.pieces),
            }
            let mut left = i64::from(allowance);
            let flow = self.meet_all_pieces(context, &mut pair.pieces, &mut done, &mut left);
            work = work.saturating_add((i64::from(allowance) - left).try_into().unwrap_or(u32::MAX));
            if flow.is_break() {
                let contacts = std::mem::take(&mut self.builder.contacts);
                let progress = Some(Progress { done, contacts, longest_reuse: self.longest_reuse });
                pair.pause = Some(Pause { odometers: context.odometers, progress });
                return (None, work);
            }
        }
        if !(self.builder.contacts.is_empty() && pair.manifolds.is_empty() && pair.touch_state == TouchState::None) {
            work = work.saturating_add(self.builder.build(context, &mut pair.manifolds));
            touches::renew(pair, context, &self.builder.contacts);
        }
        (Some(clearance.max(self.longest_reuse)), work)
    }

    /// Goes on from `done`, and takes its work from `left` until that runs out.
    fn meet_all_pieces(
        &mut self,
        context: &PairContext<'_>,
        memories: &mut Vec<PieceMemory>,
        done: &mut [u32; 2],
        left: &mut i64,
    ) -> ControlFlow<()> {
        let [a, b] = &context.sides;
        let (origin, margin) = (context.origin, context.margin + context.full_spin_travel());
        let (mut to_skip, mut cursor) = (*done, 0);
        let mut pay = |work: u32| {
            *left -= i64::from(work);
            if *left < 0 && context.settings.work_budget != 0 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let skips = |count: &mut u32| std::mem::replace(count, count.saturating_sub(1)) > 0;

        let whole_b = b.as_piece(context).map(|piece| (piece, piece.aabb()));
        let mut meet_b = |piece_a: Piece<'_>, aabb: Aabb| {
            if skips(&mut to_skip[0]) {
                return ControlFlow::Continue(());
            }
            let mut meet = |piece_b: &Piece<'_>| {
                if skips(&mut to_skip[1]) {
                    return ControlFlow::Continue(());
                }
                let (ids, mut work) = ([piece_a.id, piece_b.id], price::PIECE);
                let mut memory = PieceMemory { ids, clear_until: f64::NEG_INFINITY, ..PieceMemory::default() };
                if let Some(skipped) = self.remembered[cursor..].iter().take(LOOKAHEAD).position(|old| old.ids == ids) {
                    memory = self.remembered[cursor + skipped];
                    cursor += skipped + 1;
                } else {
                    work += price::NEW_PIECE;
                }
                // A plane may stand for many triangles, so what is remembered of one does not hold for it.
                if context.reach >= memory.clear_until || matches!(piece_b.convex, Convex::Plane(_)) {
                    let (clearance, meeting) = self.meet(context, &piece_a, piece_b, &mut memory.axis);
                    (memory.clear_until, work) = (context.odometers + f64::from(clearance), work + meeting);
                }
                memories.push(memory);
                done[1] += 1;
                pay(work)
            };
            let region = aabb.swept(context.motion).grown(margin);
            let search = match (&whole_b, b.leaves()) {
                (Some((whole, aabb)), _) if aabb.overlaps(&region) => meet(whole).map_continue(|()| price::PIECE),
                (Some(_), _) => ControlFlow::Continue(price::PIECE),
                (None, Some(leaves)) => leaves
                    .visit((b.center() - origin).as_vec3(), &region, |piece, _| meet(&piece))
                    .map_continue(|()| price::PIECE),
                (None, None) => {
                    let (shape, visit) = (&b.collider.shape, &mut |piece: Piece<'_>| meet(&piece));
                    let (flow, steps) = count_steps(|| {
                        shape.try_visit_pieces_near(b.pose, origin, &piece_a, context.motion, margin, visit)
                    });
                    flow.map_continue(|()| price::COLLISION + price::STEP * steps)
                }
            }?;
            *done = [done[0] + 1, 0];
            pay(search)
        };
        if let Some(whole) = a.as_piece(context) {
            return meet_b(whole, whole.aabb());
        }
        let region = whole_b.map_or_else(|| b.aabb(context), |(_, aabb)| aabb).swept(-context.motion).grown(margin);
        match a.leaves() {
            Some(leaves) => leaves.visit(Vec3::ZERO, &region, meet_b),
            None => {
                let visit = &mut |piece: Piece<'_>| meet_b(piece, piece.aabb());
                let (flow, steps) = count_steps(|| a.collider.shape.try_visit_pieces(a.pose, origin, &region, visit));
                *left -= i64::from(price::STEP * steps);
                flow
            }
        }
    }

    /// Records the contact of two pieces, if they have one. Returns how far they may move before they do, and the work.
    #[inline(always)]
    fn meet(&mut self, context: &PairContext<'_>, a: &Piece<'_>, b: &Piece<'_>, axis: &mut AxisCache) -> (f32, u32) {
        let (clearance, steps) = count_steps(|| self.find_contact(context, a, b, axis));
        (clearance, price::MEETING + self.extra_work + price::STEP * steps)
    }

    #[inline]
    fn find_contact(&mut self, context: &PairContext<'_>, a: &Piece<'_>, b: &Piece<'_>, axis: &mut AxisCache) -> f32 {
        let (motion, margin) = (context.motion, context.margin + context.spin_travel);
        let travel = motion.length();
        let reach = margin + travel.min(2.0 * context.margin);
        let (mut manifold, mut share) = (collide(a, b, reach, axis), 0.0);
        let (sweep, gap, graze) = (context.sweep(), manifold.least_gap(), GRAZE_SHARE * context.margin);
        let (parting, closing) = ((manifold.normal, gap), sweep.closing(manifold.normal));
        self.extra_work = 0;
        if gap > margin + closing.max(0.0) {
            return gap - TOUCH_SHARE * context.margin;
        }
        let touch = TOUCH_SHARE * context.margin + if sweep.turns.is_some() { 0.0 } else { context.spin_travel };
        self.extra_work = price::CONTACT;
        if gap > touch && closing > gap - touch {
            self.extra_work += price::SWEEP;
            let Some(strike) = sweep.strike([a, b], [touch, reach], manifold, *axis) else {
                self.longest_reuse = self.longest_reuse.min(gap - touch);
                return -f32::INFINITY;
            };
            (manifold, share) = strike;
        }
        // The plane between two edges turns as they move. Kept until they reached it, it would stop a body in mid-air.
        if !manifold.on_face_of_b && gap > graze {
            self.longest_reuse = self.longest_reuse.min(0.5 * gap);
        }
        // A manifold holds one face of a hull, and the next may be nearly level with it.
        if travel < self.longest_reuse {
            let room = a.room_to_roll(manifold.normal).min(b.room_to_roll(-manifold.normal));
            self.longest_reuse = self.longest_reuse.min(room);
        }
        let (mut lead, mut is_early) = (motion * share, share > 0.0);
        if let Some(skid) =
            context.skid.as_ref().filter(|_| !manifold.points().is_empty() && (share == 0.0 || sweep.turns.is_none()))
            && let Some(over) = skid.over(a, b, &manifold, lead, margin)
            && !context.senses([a.child, b.child])
        {
            ((manifold, lead), is_early) = (over, false);
        }

        let normal = manifold.normal;
        let (ahead, limit) = (normal.dot(lead), margin + normal.dot(motion).max(0.0));
        let (mut points, mut count) = ([ManifoldPoint::default(); MAX_POINTS], 0);
        for point in manifold.points().iter().filter(|point| point.separation + ahead <= limit) {
            points[count] = ManifoldPoint { arm: point.position - lead, separation: point.separation + ahead };
            count += 1;
        }
        if count == 0 {
            return -f32::INFINITY;
        }
        let normal = if is_early { context.rewind(share, normal, &mut points[..count]) } else { normal };
        if !manifold.on_face_of_b && (share == 0.0 || !context.turns_fast) {
            align_arms(a, normal, &mut points[..count]);
        }
        let (pieces, on_face) = ([a, b], manifold.on_face_of_b);
        if gap > graze
            && (Prospect { pieces, parting, axis: *axis, normal, lead, points: &points[..count], on_face })
                .is_miss(context, graze)
        {
            self.longest_reuse = 0.0;
            return -f32::INFINITY;
        }
        if share == 0.0 && !context.turns_fast && advance_arms(context, [a, b], normal, &mut points[..count]) {
            self.longest_reuse = 0.0;
        }
        if context.sides[1].collider.role == Role::Character {
            raise_to_arms(b.frame.translation.z, normal, &mut points[..count]);
        }
        if context.sides[1].collider.role == Role::Dynamic && on_face {
            count = stop_cartwheel(context, [a, b], normal, lead, &mut points, count);
        }
        let deeper = |best: ManifoldPoint, &point: &ManifoldPoint| {
            if point.separation < best.separation { point } else { best }
        };
        self.builder.contacts.push(Contact {
            deepest: points[1..count].iter().fold(points[0], deeper),
            normal,
            lead,
            points,
            count,
            pieces: [a.id, b.id],
            children: [a.child, b.child],
            on_face,
            is_round: a.convex.is_round(),
            manifold: None,
        });
        -f32::INFINITY
    }
}
