//! Grows all repeats at once, cell by cell, and splits each group where its members part.
//!
//! Where constants differ, both ways are followed: a smaller group for each constant, and the whole group with a new
//! parameter. A running estimate of each member's gain picks the best length of each group, and ends hopeless ones.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::prices::{BYTE, Item, Prices};
use super::strip::{Cell, Kind, Marks, Strip};
use crate::outline::input::{Cancelled, Explained, Progress};
use crate::parallel::largest_first;

/// Every tail of a repeat is a repeat, so following all to their ends would be quadratic. A tail is followed for this
/// many cells, or for the second number if it starts a block, where a longer region may well have had to stop.
const LONGEST_TAILS: (u32, u32) = (32, 1024);

/// A member that would lose more than this is given up: few recover, and following them all takes long. It
/// leaves room for a long region that names several addresses before it has earned anything.
const DEFICIT: i32 = 32 * BYTE;

/// Beyond two arguments on the stack, a group may take one more for each this much of its code, up to the second number.
const EXTRA_INPUTS: (i32, i32) = (8 * BYTE, 12);

/// How many parameters a group may take where it could have been split instead. Each multiplies the groups.
const MOST_FORKS: usize = 2;

/// The most blocks that a group may have branched to and not yet taken in.
const MOST_EXITS: i32 = 1024;

/// A group that may pay.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) struct Lead {
    /// The estimate. Only one that is positive competes; the others are there to be explained.
    pub gain: i32,
    /// How many cells each member has.
    pub len: u32,
    /// Each member's first cell, in ascending order, and what it would gain by itself.
    pub members: Vec<(u32, i32)>,
}

#[derive(Clone, Copy)]
struct Member {
    start: u32,
    /// What a call in its place would save.
    gain: i32,
    /// The length that it needs to take in every branch to its inner blocks, and every use of what it cannot return.
    needs: u32,
    /// What it loses if the region has no call of its own.
    intrusion: i16,
    /// What its function saves if the region takes all its calls, and so its frame.
    frame: i16,
    is_barred: bool,
    has_tail_call: bool,
}

/// What the members of a group have in common so far.
#[derive(Clone, Default)]
struct Shape {
    len: u32,
    instructions: u32,
    /// The price of the shared function's instructions.
    body: i32,
    inputs: usize,
    exits: i32,
    /// The cells of the last call, from its head to its last operand.
    call: Option<(u32, u32)>,
    /// The head of the call before that.
    earlier_call: Option<u32>,
    /// How many values have outlived a call.
    saved: u8,
    /// The cells at which the group could have been split by its constants instead.
    forks: SmallVec<[u32; 4]>,
    /// The best gain of a single member in any lead that this group has grown from.
    best_each: i32,
}

pub(super) fn leads(
    strip: &Strip,
    prices: &Prices,
    explained: Explained,
    progress: &Progress,
) -> Result<Vec<Lead>, Cancelled> {
    let opening = strip.cells.iter().enumerate().filter(|(_, cell)| cell.marks.contains(Marks::OPENS));
    // A label has no token, so it goes by that of its first phi.
    let token =
        |start: usize, cell: &Cell| if cell.kind == Kind::Label { strip.cells[start + 1].key } else { cell.key };
    let mut buckets = Vec::<Vec<u32>>::new();
    for (start, cell) in opening {
        let token = token(start, cell) as usize;
        buckets.resize_with(buckets.len().max(token + 1), Vec::new);
        buckets[token].push(start as u32);
    }
    buckets.retain(|bucket| bucket.len() > 1);
    progress.begin("growing repeats", buckets.iter().map(Vec::len).sum())?;
    let grow = |bucket: &Vec<u32>| {
        let mut walk = Walk {
            strip,
            prices,
            explained,
            arena: Vec::new(),
            open: Vec::new(),
            keyed: Vec::new(),
            leads: Vec::new(),
        };
        walk.run(bucket);
        progress.advance(bucket.len()).map(|()| walk.leads)
    };
    let leads: Vec<Vec<Lead>> = largest_first(&buckets, |bucket| bucket.len()).map(grow).collect::<Result<_, _>>()?;
    Ok(leads.into_iter().flatten().collect())
}

struct Walk<'a> {
    strip: &'a Strip,
    prices: &'a Prices,
    explained: Explained,
    /// The members of all open groups, end to end.
    arena: Vec<Member>,
    /// The groups that wait, each with the index of its first member. They have taken in the cells up to their length.
    open: Vec<(usize, Shape)>,
    keyed: Vec<(u64, Member)>,
    leads: Vec<Lead>,
}

/// What members must agree on at one cell. For an operand, a register from outside has 0, and a constant its number.
#[inline]
fn key(cell: &Cell, depth: u32) -> u64 {
    let is_entered = cell.kind == Kind::Label && depth > 0 && cell.first > depth;
    match cell.kind {
        _ if is_entered => u64::MAX,
        Kind::Wall => u64::MAX,
        _ => u64::from(if cell.back <= depth { cell.back } else { 0 }) << 32 | u64::from(cell.key),
    }
}

impl Walk<'_> {
    fn run(&mut self, starts: &[u32]) {
        let member = |&start: &u32| {
            let pressure = self.strip.pressures[self.strip.positions[start as usize] as usize];
            let is_leaf = pressure.above.or(pressure.below).is_none();
            let exposed = i32::from(pressure.exposed.saturating_sub(1).min(16)) * self.prices[Item::Exposed];
            let exposed = if self.prices.may_spare { exposed.min(2 * BYTE) } else { exposed };
            let intrusion = self.prices[Item::Intrusion] + exposed + i32::from(is_leaf) * self.prices[Item::LostLeaf];
            let saved = pressure.below.filter(|_| pressure.above.is_none()).map(|live| live.min(self.prices.preserved));
            let frame =
                saved.map_or(0, |saved| self.prices[Item::LostLeaf] + i32::from(saved) * self.prices[Item::Saved]);
            let gain = -self.prices[Item::NewCall] - self.prices.margins.0;
            Member {
                start,
                gain,
                needs: 0,
                intrusion: intrusion as i16,
                frame: frame as i16,
                is_barred: false,
                has_tail_call: false,
            }
        };
        self.arena.extend(starts.iter().map(member));
        self.open.push((0, Shape::default()));
        let mut members = Vec::new();
        while let Some((first, shape)) = self.open.pop() {
            members.clear();
            members.extend(self.arena.drain(first..));
            self.follow(&mut members, shape);
        }
    }

    /// Grows one group until its members part, and keeps its best length.
    fn follow(&mut self, members: &mut Vec<Member>, mut shape: Shape) {
        let cells = &self.strip.cells;
        let (mut best, mut longest) = (None::<Lead>, None);
        let parts = loop {
            let depth = shape.len;
            if depth > 0 && cells[(members[0].start + depth - 1) as usize].marks.contains(Marks::ENDS) {
                let gain = self.estimate(members, &shape);
                if gain > best.as_ref().map_or(0, |best| best.gain) {
                    let lead =
                        best.get_or_insert_with(|| Lead { gain, len: 0, members: Vec::with_capacity(members.len()) });
                    (lead.gain, lead.len) = (gain, depth);
                    lead.members.clear();
                    lead.members.extend(self.whole(members, &shape));
                }
                if self.explained == Explained::All
                    && shape.instructions > 1
                    && self.whole(members, &shape).nth(1).is_some()
                {
                    longest =
                        Some(Lead { gain: gain.min(0), len: depth, members: self.whole(members, &shape).collect() });
                }
                members.retain(|member| member.gain > -DEFICIT);
            }
            if depth >= 32 && depth.is_power_of_two() {
                self.thin(members, depth);
            }
            let most_inputs = self.prices.arguments + 2 + (shape.body / EXTRA_INPUTS.0).min(EXTRA_INPUTS.1) as usize;
            if members.len() < 2 || shape.inputs > most_inputs || shape.exits > MOST_EXITS {
                break false;
            }
            let key_of = |member: &Member| key(&cells[(member.start + depth) as usize], depth);
            let common = key_of(&members[0]);
            if common == u64::MAX || members[1..].iter().any(|member| key_of(member) != common) {
                break true;
            }
            self.take(members, &mut shape, common == 0);
        };
        let each =
            |lead: &Lead| lead.members.iter().map(|member| member.1.max(0)).sum::<i32>() / lead.members.len() as i32;
        if let Some(lead) = best.take().filter(|lead| each(lead) > shape.best_each) {
            shape.best_each = each(&lead);
            self.leads.push(lead);
        } else if let Some(lead) =
            longest.filter(|lead| shape.best_each == 0 && !self.is_tail(lead.members.iter().map(|it| it.0)))
        {
            self.leads.push(lead);
        }
        if parts {
            self.split(members, &shape);
        }
    }

    /// The members that have one way in and may end at this length, each with its gain.
    fn whole<'m>(&'m self, members: &'m [Member], shape: &'m Shape) -> impl Iterator<Item = (u32, i32)> {
        let takes_last_call = |member: &Member| {
            let last = self.strip.positions[(member.start + shape.len - 1) as usize];
            self.strip.pressures[last as usize + 1].below.is_none()
        };
        let may_be_tail_called = move || {
            let ends_in_branch = self.strip.cells[(members[0].start + shape.len - 1) as usize].kind == Kind::Target;
            shape.exits <= i32::from(ends_in_branch) && shape.inputs <= self.prices.arguments
        };
        let gain = move |member: &Member| match shape.call {
            _ if member.is_barred || member.has_tail_call && !may_be_tail_called() => 0,
            Some(_) if member.frame > 0 && takes_last_call(member) => member.gain + i32::from(member.frame),
            Some(_) => member.gain,
            None => member.gain - i32::from(member.intrusion),
        };
        let may_end =
            |member: &Member| self.strip.cells[(member.start + shape.len - 1) as usize].marks.contains(Marks::CLOSES);
        members
            .iter()
            .filter(move |member| member.needs <= shape.len && may_end(member))
            .map(move |member| (member.start, gain(member)))
    }

    fn estimate(&self, members: &[Member], shape: &Shape) -> i32 {
        let prices = self.prices;
        let dispatch = (shape.exits - 1).max(0) * prices[Item::Dispatch];
        let gains = self.whole(members, shape).map(|(_, gain)| gain - dispatch).filter(|&gain| gain > 0);
        let (count, gains) = gains.fold((0, 0_i32), |(count, sum), gain| (count + 1, sum.saturating_add(gain)));
        let goes_on = shape.call.is_some_and(|(_, end)| end + 2 < shape.len) || shape.saved > 0;
        let function = prices[Item::Function]
            + i32::from(goes_on) * prices[Item::Frame]
            + i32::from(shape.saved.min(prices.preserved)) * prices[Item::SharedSaved];
        if count < 2 { 0 } else { gains - shape.body - function }
    }

    /// Drops members that overlap the one before, which keeps periodic code from being quadratic, and ends long tails.
    fn thin(&self, members: &mut Vec<Member>, depth: u32) {
        let mut free = 0;
        members.retain(|member| {
            member.start >= free && {
                free = member.start + depth;
                true
            }
        });
        let Some(start) = members.first().map(|member| member.start as usize) else { return };
        let starts_block =
            self.strip.cells[start.saturating_sub(1)..=start].iter().any(|cell| cell.kind == Kind::Label);
        let longest = if starts_block { LONGEST_TAILS.1 } else { LONGEST_TAILS.0 };
        if depth >= longest && self.is_tail(members.iter().map(|member| member.start)) {
            members.clear();
        }
    }

    /// Whether the same instruction stands before all members.
    fn is_tail(&self, starts: impl Iterator<Item = u32>) -> bool {
        let before = |start: u32| {
            let cell =
                self.strip.cells[..start as usize].iter().rfind(|cell| cell.is_head() || cell.kind == Kind::Wall);
            cell.filter(|cell| cell.is_head()).map(|cell| cell.key)
        };
        let mut tokens = starts.map(before);
        tokens.next().flatten().is_some_and(|first| tokens.all(|token| token == Some(first)))
    }

    /// Takes in the next cell. If `is_open`, it mentions nothing that the group has seen or agrees on.
    #[inline]
    fn take(&self, members: &mut [Member], shape: &mut Shape, is_open: bool) {
        let (cells, prices, depth) = (&self.strip.cells, self.prices, shape.len);
        let ours = &cells[(members[0].start + depth) as usize];
        let each = members.iter_mut().map(|member| (&cells[(member.start + depth) as usize], member));
        match ours.kind {
            Kind::Head | Kind::CallHead => {
                for (cell, member) in each {
                    let is_output = cell.last > 0 || cell.first > depth;
                    member.gain += i32::from(cell.price)
                        - i32::from(is_output && cell.marks.contains(Marks::VALUE)) * prices[cell.toll];
                    member.is_barred |= cell.marks.contains(Marks::BARRED);
                    member.has_tail_call |= cell.marks.contains(Marks::TAIL_CALL);
                    if cell.marks.contains(Marks::INNER) {
                        member.needs =
                            member.needs.max(if cell.first > depth { u32::MAX } else { depth + cell.last + 1 });
                    }
                }
                (shape.body, shape.instructions) = (shape.body + i32::from(ours.price), shape.instructions + 1);
                if ours.kind == Kind::CallHead {
                    shape.earlier_call = shape.call.map(|(head, _)| head);
                    shape.call = Some((depth, depth));
                }
            }
            Kind::Operand => {
                for (cell, member) in each {
                    if is_open {
                        member.gain -= prices[cell.toll];
                        member.needs = if cell.marks.contains(Marks::INNER) { u32::MAX } else { member.needs };
                    } else if cell.last == 0 && cell.first <= depth && cell.key == 0 {
                        // The last use of a value that is defined inside: it is no output after all.
                        let definition = &cells[(member.start + depth - cell.first) as usize];
                        member.gain += i32::from(definition.is_head()) * prices[definition.toll];
                    }
                }
                shape.inputs += usize::from(is_open);
                let is_argument = shape.call.is_some_and(|(_, end)| end + 1 == depth);
                let passed = if is_argument { shape.earlier_call } else { shape.call.map(|(head, _)| head) };
                let is_old = |head: u32| is_open || ours.key == 0 && depth - ours.back < head;
                shape.saved = shape.saved.saturating_add(passed.is_some_and(is_old).into());
                shape.call = shape.call.map(|(head, end)| (head, end + u32::from(is_argument)));
            }
            Kind::Target => shape.exits += i32::from(is_open),
            Kind::Label => {
                each.for_each(|(cell, member)| member.needs = member.needs.max(depth + cell.last + 1));
                shape.exits -= i32::from(!is_open);
            }
            Kind::Edge | Kind::Wall => {}
        }
        shape.len += 1;
    }

    /// Opens a group for each key at the next cell, and one in which constants become a parameter.
    fn split(&mut self, members: &[Member], shape: &Shape) {
        let (cells, depth) = (&self.strip.cells, shape.len);
        let mut keyed = std::mem::take(&mut self.keyed);
        keyed.clear();
        let with_key = |member: &Member| (key(&cells[(member.start + depth) as usize], depth), *member);
        keyed.extend(members.iter().map(with_key).filter(|&(key, _)| key != u64::MAX));
        let is_outer = |key: u64| key >> 32 == 0;
        let is_operand = keyed.first().is_some_and(|(_, it)| cells[(it.start + depth) as usize].kind == Kind::Operand);
        let first = self.arena.len();
        if is_operand {
            self.arena.extend(keyed.iter().filter(|&&(key, _)| is_outer(key)).map(|&(_, member)| member));
        }
        keyed.sort_unstable_by_key(|&(key, member)| (key, member.start));
        let classes = || keyed.chunk_by(|a, b| a.0 == b.0);
        let outer = || classes().take_while(|class| is_operand && is_outer(class[0].0));
        let is_fork = outer().any(|class| class.len() > 1 && class[0].0 != 0);
        let lifts = outer().nth(1).is_some() && (!is_fork || shape.forks.len() < MOST_FORKS);
        if lifts {
            let mut lifted = shape.clone();
            lifted.forks.extend(is_fork.then_some(depth));
            self.open_group(first, lifted, true);
        } else {
            self.arena.truncate(first);
        }
        for class in classes().filter(|class| class.len() > 1 && !(lifts && class[0].0 == 0)) {
            let first = self.arena.len();
            self.arena.extend(class.iter().map(|&(_, member)| member));
            self.open_group(first, shape.clone(), class[0].0 == 0);
        }
        self.keyed = keyed;
    }

    /// Opens the group from `first` on in the arena, unless it agrees on a constant that it has lifted: then the same
    /// group has grown from that constant too.
    fn open_group(&mut self, first: usize, mut shape: Shape, is_open: bool) {
        let mut arena = std::mem::take(&mut self.arena);
        let members = &mut arena[first..];
        let agrees = |&depth: &u32| {
            let constant = |member: &Member| self.strip.cells[(member.start + depth) as usize].key;
            constant(&members[0]) != 0 && members[1..].iter().all(|member| constant(member) == constant(&members[0]))
        };
        if shape.forks.iter().any(agrees) {
            arena.truncate(first);
        } else {
            self.take(members, &mut shape, is_open);
            self.open.push((first, shape));
        }
        self.arena = arena;
    }
}
