//! Keeping ticks within their work budget.
//!
//! A *load* is the bodies of one group in one island. While there is too little work to go round, the loads of accounts
//! that ask for more than their share run only in turn. Work that a tick leaves unused is saved, up to a limit, so a
//! load that is larger than one tick's budget still gets its turn. A load that is held is static to all others.
//!
//! An *assembly*, the bodies that joints tie together, always waits whole. A part of one would be pinned to the rest at
//! many points, and torn by joints that cannot all hold.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Fate, Graph};
use super::tolls::Tolls;
use super::turns::Turns;
use super::{Islands, activate, deactivate};
use crate::Result;
use crate::error::ensure;
use crate::lasting::lasting;
use crate::math::Aabb;
use crate::physics::Notice;
use crate::physics::bodies::{Activity, Bodies, BodySim};
use crate::physics::contacts::Contacts;
use crate::physics::joints::Joints;
use crate::physics::price;
use crate::physics::scene::Role;
use crate::physics::tick::{Outbox, Tick};
use crate::physics::work::{Account, Meter, Shares};

/// A tick may use its own budget and what has been saved, up to this many budgets in all.
const MOST_BUDGETS: i64 = 4;
/// A load whose solving alone would take more than this many budgets is run in parts.
const LARGEST_LOAD_BUDGETS: u64 = 2;
/// The most that a load which cannot be parted may be quoted at. One that is buried costs half as much again as its quote.
const BEARABLE_BUDGETS: [u64; 2] = [6, 4];
/// The accounts that run in every tick may take this many quarters of the budget, so that the rest have some.
const FREE_QUARTERS: u64 = 3;
/// What waits is slight if it is no more than this part of the budget.
const SLIGHT_PART: u64 = 64;
/// An account that is held again within this many ticks is not reported again.
const QUIET_TICKS: u64 = 550;

#[derive(Debug, Default)]
pub(crate) struct Budget {
    /// The work that may yet be done. It is below zero after a tick that did too much.
    credit: i64,
    /// That of the bodies which the last tick left running.
    running_work: u64,
    throttled: u32,
    turns: Turns,
    pub tolls: Tolls,
    loads: Vec<Load>,
    /// Each of the loads' bodies: its load and its assembly, and its place.
    members: Vec<([u32; 2], u32)>,
    /// By assembly: the highest of its bodies' groups, whose load it is in.
    groups: Vec<u32>,
    /// The bodies that are yet to be let go in a turn.
    due: Vec<u32>,
    by_key: FxHashMap<(u32, u32), u32>,
    shares: Shares,
    /// The places of the bodies that stay where they are in this tick.
    stayers: Vec<u32>,
    /// The bodies to hold as this tick ends, each with the id of its turn.
    to_hold: Vec<(u32, u64)>,
}

lasting!(Budget { credit running_work throttled turns tolls } { loads members groups due by_key shares stayers to_hold });

#[derive(Clone, Copy, Debug)]
struct Load {
    account: Account,
    /// Where its bodies are among the members.
    range: [usize; 2],
    solver_work: u64,
    work: u64,
    /// The part of both that goes on the characters in its island, which are solved only for its sake.
    proxy_work: u64,
}

fn turn_work(contacts: &Contacts, body: u32) -> u64 {
    u64::from(price::TURN + contacts.pairs.count_of(body) * price::PAIR_TURN)
}

impl Islands {
    /// Builds the islands, of the loads that there is work left for.
    pub fn admit(
        &mut self,
        tick: &Tick<'_>,
        bodies: &Bodies,
        joints: &Joints,
        contacts: &mut Contacts,
        meter: &mut Meter,
        outbox: &mut Outbox,
    ) {
        let Self { graph, budget, .. } = self;
        budget.stayers.clear();
        graph.build(tick, bodies, joints, contacts, &[]);
        graph.take_charges(bodies, meter);
        if meter.total + graph.quote(&contacts.pairs) > meter.limit
            || !meter.deferred.is_empty()
            || !meter.unpaired.is_empty()
        {
            budget.put_off(tick, graph, bodies, contacts, meter, outbox);
        }
        let mut known = 0;
        while known < budget.stayers.len() {
            let stayers = &budget.stayers[std::mem::replace(&mut known, budget.stayers.len())..];
            stayers.iter().for_each(|&place| contacts.pause(bodies, bodies.all()[place as usize].body));
            graph.build(tick, bodies, joints, contacts, &budget.stayers);
            graph.take_charges(bodies, meter);
            meter.total += contacts.found.edges.len() as u64 * u64::from(price::BOX);
            meter.total += graph.members.len() as u64 * u64::from(price::REGROUPING);
            // What is left of a large island may ask for more sub-steps than the whole did.
            graph.quote(&contacts.pairs);
            if graph.solving() > MOST_BUDGETS as u64 * meter.budget {
                budget.put_off(tick, graph, bodies, contacts, meter, outbox);
            }
        }
        if budget.throttled > 0 || !budget.stayers.is_empty() {
            let visited = contacts.relieve_of_held(bodies, |body| graph.yields(bodies.place(body)));
            meter.total += u64::from(visited * price::RELIEF);
        }
    }

    /// Pays for the tick, and chooses the loads that must wait after it.
    pub(super) fn settle(
        &mut self,
        tick: &Tick<'_>,
        bodies: &Bodies,
        contacts: &Contacts,
        meter: &Meter,
        outbox: &mut Outbox,
    ) {
        let Self { graph, budget, .. } = self;
        if meter.budget == 0 {
            return;
        }
        (budget.credit, budget.running_work) = (budget.credit - meter.total as i64, meter.total);
        let affords_another = meter.total <= meter.budget + budget.credit.max(0) as u64;
        if budget.throttled == 0 && budget.stayers.is_empty() && affords_another {
            return;
        }
        graph.take_charges(bodies, meter);
        budget.list_loads(graph, bodies);
        budget.loads.retain(|load| {
            graph.islands[graph.members[budget.members[load.range[0]].1 as usize].island as usize].fate == Fate::Run
        });
        budget.shares.clear();
        budget.loads.iter().for_each(|load| budget.shares.add(load.account, load.work));
        budget.turns.demands().for_each(|(account, work)| budget.shares.add(account, work));
        let (level, mut last) = (budget.shares.share_out(meter.budget * FREE_QUARTERS / 4, &meter.favour), (None, 0));
        budget.running_work = 0;
        // An account's cheapest loads go on within half of its share.
        budget.loads.sort_unstable_by_key(|load| (load.account, load.work, load.range));
        for index in 0..budget.loads.len() {
            let load = budget.loads[index];
            last = (Some(load.account), load.work + if last.0 == Some(load.account) { last.1 } else { 0 });
            if budget.shares.is_over(load.account) && last.1 > level / 2 {
                budget.queue(tick, bodies, contacts, load, outbox);
            } else {
                budget.running_work += load.work;
            }
        }
    }
}

impl Budget {
    /// How many bodies are being held.
    pub fn throttled(&self) -> u32 {
        self.throttled
    }

    /// Takes a step's tolls out of what has been saved, before its ticks can spend that too. A surge of them also takes
    /// the budgets of all its ticks but one. A steady flow must not, or no large load would ever get its turn.
    pub fn pay_tolls(&mut self, budget: u32, ticks: u32) {
        let Tolls { total, last_total, .. } = self.tolls;
        let from_savings = total.min(self.credit.max(0) as u64);
        let surge = total.saturating_sub(last_total.max(from_savings));
        self.credit -= (from_savings + surge.min(u64::from(budget) * u64::from(ticks - 1))) as i64;
        self.tolls.settled = total;
    }

    /// Returns all of a step's tolls as it ends. Those that were not paid before its ticks come out of what is left.
    pub fn collect_tolls(&mut self, ticks: u32) -> u64 {
        let late = self.tolls.total - std::mem::take(&mut self.tolls.settled);
        self.credit -= late.min(self.credit.max(0) as u64) as i64;
        self.tolls.collect(ticks)
    }

    /// Starts a tick, and lets go the loads whose turn has come.
    pub fn begin(
        &mut self,
        tick: &Tick<'_>,
        bodies: &mut Bodies,
        joints: &Joints,
        contacts: &mut Contacts,
        meter: &mut Meter,
    ) {
        let budget = i64::from(tick.settings.work_budget);
        let full = MOST_BUDGETS * budget;
        self.credit = if budget == 0 { 0 } else { (self.credit + budget).min(full) };
        meter.begin(budget as u64, self.credit.max(0) as u64);
        let running_work = (std::mem::take(&mut self.running_work) as i64).min(budget);
        let (mut planned, mut turns) = (running_work, std::mem::take(&mut self.turns));
        turns.forget_before(tick.clock.ticks.saturating_sub(QUIET_TICKS));
        // One that has next to nothing waiting does not wait for the debts of the others.
        let least = turns.demands().min_by_key(|&(_, work)| work);
        let slight = least.filter(|&(_, work)| work <= meter.budget / SLIGHT_PART).map(|(account, _)| account);
        while let Some(account) = slight.filter(|&account| turns.is_waiting(account)).or_else(|| turns.next()) {
            let (turn, mut members) = turns.front(account);
            let is_held = |bodies: &Bodies, body| {
                bodies.get(body).is_some_and(|sim| sim.activity == Activity::Throttled { turn: turn.id })
            };
            if members.any(|body| is_held(bodies, body)) {
                // One that must run into debt waits until all that can be has been saved.
                planned += (turn.work as i64).min(full - running_work);
                if budget != 0 && planned > self.credit && Some(account) != slight {
                    break;
                }
            }
            drop(members);
            for body in turns.pop(account) {
                self.due.extend(is_held(bodies, body).then_some(body));
                // What it is joined to may have been given another turn.
                while let Some(body) = self.due.pop() {
                    if bodies.get(body).is_some_and(BodySim::is_throttled) {
                        meter.total += turn_work(contacts, body);
                        self.release(bodies, contacts, body);
                        self.due.extend(joints.partners(body));
                    }
                }
            }
        }
        meter.favour.behind.extend(turns.demands().map(|(account, _)| account));
        meter.favour.work = meter.budget * FREE_QUARTERS / 4 / 2;
        self.turns = turns;
    }

    /// Lets a body go, if it is throttled.
    pub fn release(&mut self, bodies: &mut Bodies, contacts: &mut Contacts, body: u32) {
        if bodies.get(body).is_some_and(|sim| sim.is_throttled()) {
            self.throttled -= 1;
            activate(bodies, contacts, body);
        }
    }

    /// Ends a tick, by stopping the bodies that are to wait.
    pub(super) fn hold(
        &mut self,
        tick: &Tick<'_>,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        meter: &Meter,
        outbox: &mut Outbox,
    ) {
        meter.unpaired.iter().for_each(|&body| bodies[body].forget_fat_box());
        for (body, turn) in self.to_hold.drain(..) {
            deactivate(tick.scene, bodies, contacts, body, Activity::Throttled { turn });
            if bodies[body].fat == Aabb::EMPTY {
                // It looks afresh when it is let go. Until then, others need not pay for where it would have gone.
                contacts.broad.tree.update(body, bodies[body].aabb(&tick.scene[body]));
            }
            outbox.stopped.push(body);
            self.throttled += 1;
        }
    }

    /// Of the bodies that the solver would move.
    fn list_loads(&mut self, graph: &Graph, bodies: &Bodies) {
        let Self { loads, members, groups, by_key, .. } = self;
        loads.clear();
        members.clear();
        by_key.clear();
        groups.clear();
        groups.resize(graph.members.len(), 0);
        for (member, sim) in graph.members.iter().zip(bodies.awake()) {
            groups[member.assembly as usize] = groups[member.assembly as usize].max(sim.group);
        }
        for ((place, member), sim) in (0..).zip(&graph.members).zip(bodies.awake()) {
            if sim.role == Role::Dynamic && member.yields {
                let index = *by_key.entry((member.island, groups[member.assembly as usize])).or_insert_with(|| {
                    let work = graph.islands[member.island as usize].proxy_work;
                    let account = Account::of(sim);
                    loads.push(Load { account, range: [0; 2], solver_work: work, work, proxy_work: work });
                    loads.len() as u32 - 1
                });
                let load = &mut loads[index as usize];
                load.account = load.account.max(Account::of(sim));
                load.solver_work += member.quote();
                (load.work, load.range[1]) = (load.work + u64::from(member.work()), load.range[1] + 1);
                members.push(([index, member.assembly], place));
            }
        }
        members.sort_unstable();
        let mut end = 0;
        for load in loads {
            (load.range, end) = ([end, end + load.range[1]], end + load.range[1]);
        }
    }

    /// Chooses the loads that stay where they are: those whose contacts are not all known, and those that there is too
    /// little left to solve.
    fn put_off(
        &mut self,
        tick: &Tick<'_>,
        graph: &Graph,
        bodies: &Bodies,
        contacts: &Contacts,
        meter: &mut Meter,
        outbox: &mut Outbox,
    ) {
        self.list_loads(graph, bodies);
        meter.deferred.extend_from_slice(&meter.unpaired);
        meter.deferred.sort_unstable();
        self.shares.clear();
        self.loads.iter().for_each(|load| self.shares.add(load.account, load.work));
        let mut for_the_cheapest = self.shares.share_out(meter.budget / 2, &meter.favour) / 2;
        let shares = &self.shares;
        self.loads.sort_unstable_by_key(|load| (shares.is_over(load.account), load.solver_work, load.range));
        let mut left = meter.limit.saturating_sub(meter.total);
        // Waiting longer would save no more, so one load may run into debt.
        let mut may_overdraw = meter.limit >= (MOST_BUDGETS as u64 - 1) * meter.budget;
        for index in 0..self.loads.len() {
            let mut load = self.loads[index];
            let own = &self.members[load.range[0]..load.range[1]];
            let members = own.iter().map(|&(_, place)| &graph.members[place as usize]);
            let is_ready = !members.clone().any(|member| meter.deferred.binary_search(&member.body).is_ok());
            let wanted = members.clone().filter_map(|member| meter.wanted.get(&member.body));
            let wanted: u64 = if is_ready { 0 } else { wanted.map(|&work| u64::from(work)).sum() };
            let is_modest = !self.shares.is_over(load.account);
            if is_ready && (is_modest || load.solver_work <= left.max(for_the_cheapest)) {
                left = left.saturating_sub(load.solver_work);
                for_the_cheapest = for_the_cheapest.saturating_sub(if is_modest { 0 } else { load.solver_work });
                continue;
            }
            // Parts that lie deep in the rest would be shot out of it, as out of a wall.
            let is_buried = members.clone().any(|member| graph.islands[member.island as usize].is_buried);
            let is_bearable = load.solver_work <= BEARABLE_BUDGETS[usize::from(is_buried)] * meter.budget;
            let is_large = |work: u64| work > LARGEST_LOAD_BUDGETS * meter.budget;
            let mut assemblies = own.chunk_by(|a, b| a.0 == b.0).map(|assembly| {
                (assembly.len(), assembly.iter().map(|&(_, place)| graph.members[place as usize].quote()).sum::<u64>())
            });
            // A large assembly might never fit as a part, so it goes with the rest if that can be borne.
            let is_parted = is_large(load.solver_work)
                && !is_buried
                && assemblies.clone().nth(1).is_some()
                && !(is_bearable && assemblies.clone().any(|(_, quote)| is_large(quote)));
            if is_ready && is_bearable && !is_parted && std::mem::take(&mut may_overdraw) {
                left = 0;
                continue;
            }
            // One that will never fit whole runs as far as it can. It holds an assembly that would not fit by itself.
            left = left.saturating_sub(if is_ready && is_parted { load.proxy_work } else { 0 });
            while is_ready
                && is_parted
                && let Some((count, quote)) = assemblies.next()
                && let Some(rest) = left.checked_sub(quote)
            {
                (load.range[0], load.work, left) = (load.range[0] + count, load.work - (left - rest), rest);
            }
            // What its contacts have cost so far is kept, but more may be to come.
            load.work += if is_ready { 0 } else { load.work + wanted };
            self.stayers.extend(self.members[load.range[0]..load.range[1]].iter().map(|&(_, place)| place));
            self.queue(tick, bodies, contacts, load, outbox);
        }
    }

    /// Gives a load a turn, and reports its costliest body if the account has not lately had to wait.
    fn queue(&mut self, tick: &Tick<'_>, bodies: &Bodies, contacts: &Contacts, load: Load, outbox: &mut Outbox) {
        let sims =
            || self.members[load.range[0]..load.range[1]].iter().map(|&(_, place)| &bodies.all()[place as usize]);
        let turning: u64 = sims().map(|sim| turn_work(contacts, sim.body)).sum();
        // Merely letting it go and holding it again must not take more than a tick can have.
        let turns = turning.div_ceil(MOST_BUDGETS as u64 * u64::from(tick.settings.work_budget)).max(1);
        let (mut rest, mut taken, mut is_news) = (sims().peekable(), 0, false);
        for cut in 1..=turns {
            let (start, before) = (self.to_hold.len(), taken);
            while let Some(sim) = rest.next_if(|_| taken * turns < turning * cut) {
                taken += turn_work(contacts, sim.body);
                self.to_hold.push((sim.body, self.turns.next_id()));
            }
            let bodies = self.to_hold[start..].iter().map(|&(body, _)| body);
            let work = load.work / turns + taken - before;
            is_news |= self.turns.push(load.account, bodies, work, tick.clock.ticks).is_none();
        }
        if is_news {
            let costliest = sims().max_by(|a, b| a.work.total_cmp(&b.work));
            outbox.notices.extend(costliest.map(|sim| Notice::Throttled(tick.scene[sim.body].id)));
        }
    }

    pub(super) fn validate(&self, bodies: &Bodies) -> Result<()> {
        let (waiting, mut throttled): (FxHashSet<_>, _) = (self.turns.all().collect(), 0);
        for sim in bodies.all() {
            if let Activity::Throttled { turn } = sim.activity {
                ensure!(waiting.contains(&(turn, sim.body)), "body {} would be held for ever", sim.body);
                throttled += 1;
            }
        }
        ensure!(throttled == self.throttled, "the throttled bodies are miscounted");
        Ok(())
    }
}
