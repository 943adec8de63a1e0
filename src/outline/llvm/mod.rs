//! The `llvm` policy: the choices of LLVM 22's outliner, made without touching the module.

mod draft;
mod hazards;
mod order;
mod planner;
mod region;
mod signature;
pub(super) mod size;
mod tables;
mod unsound;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rayon::prelude::*;

use self::draft::Draft;
use self::planner::Planner;
use crate::outline::findings::{Fate, Finding, Member};
use crate::outline::input::{Context, Costs, Overrides};
use crate::progress::Cancelled;
use crate::similar::{self, Candidate, Group, Matcher};

/// Every tail of a repeat is a group, so planning all would be quadratic. Those longer than this are planned only when
/// their turn may have come, and by then most have lost their code to the longest.
const LONGEST_PLANNED_EARLY: u32 = 400;

/// A group on its way through the two rounds.
struct Contender {
    finding: Finding,
    overrides: Overrides,
    stage: Stage,
}

enum Stage {
    Waiting,
    Drafted(Draft),
    Done,
}

/// The code that is outlined so far, by start.
#[derive(Default)]
struct Taken(BTreeMap<u32, Candidate>);

impl Taken {
    fn rival(&self, candidate: Candidate) -> Option<Fate> {
        let (_, &rival) = self.0.range(..candidate.end()).next_back()?;
        rival.overlaps(candidate).then_some(Fate::Taken(rival))
    }
}

pub(super) fn decide(context: Context) -> Result<Vec<Finding>, Cancelled> {
    let planner = Planner::new(context);
    let mut groups = similar::groups(context.sequence);
    order::sort(context.sequence, &mut groups);
    context.progress.begin("costing groups", groups.len())?;
    let overrides = context.overrides(&groups, Group::members);
    let enter = |matcher: &mut Matcher, (index, group): (usize, &Group)| {
        let overrides = overrides.get(index).cloned().unwrap_or_default();
        context.progress.advance(1).map(|()| planner.enter(matcher, group, overrides))
    };
    let mut contenders: Vec<_> =
        groups.par_iter().enumerate().map_init(Matcher::default, enter).collect::<Result<_, _>>()?;

    let ranked = |index: usize, contender: &Contender| Some((planner.rank(contender)?, Reverse(index)));
    let mut queue: BinaryHeap<_> = contenders.iter().enumerate().filter_map(|(index, it)| ranked(index, it)).collect();
    context.progress.begin("choosing groups", queue.len())?;
    let (mut taken, mut matcher, mut turn) = (Taken::default(), Matcher::default(), 0);
    while let Some((_, Reverse(index))) = queue.pop() {
        context.progress.advance(1)?;
        let contender = &mut contenders[index];
        match std::mem::replace(&mut contender.stage, Stage::Done) {
            Stage::Drafted(mut draft) => {
                if planner.second_round(&mut matcher, contender, &mut draft, &taken) {
                    taken.0.extend(draft.regions.iter().map(|drafted| (drafted.candidate.start, drafted.candidate)));
                    let merge = planner.merge(&mut matcher, &draft);
                    contender.finding.hazards = planner.hazards(&draft, &merge);
                    contender.finding.merge = Some(Box::new(merge));
                    contender.finding.turn = Some(turn);
                    turn += 1;
                }
            }
            _ if contender.finding.candidates().filter(|&member| taken.rival(member).is_none()).count() < 2 => {
                let members = contender.finding.members.iter_mut();
                members.for_each(|member| member.fate = taken.rival(member.candidate).unwrap_or(Fate::Alone));
            }
            _ => {
                planner.first_round(&mut matcher, contender);
                queue.extend(ranked(index, contender));
            }
        }
    }
    Ok(contenders.into_iter().map(|contender| contender.finding).collect())
}

impl Planner<'_> {
    fn enter(&self, matcher: &mut Matcher, group: &Group, overrides: Overrides) -> Contender {
        let members = group.members().map(|candidate| Member { candidate, fate: Fate::Alone }).collect();
        let finding = Finding { members, ..Finding::default() };
        let mut contender = Contender { finding, overrides, stage: Stage::Waiting };
        if group.len <= LONGEST_PLANNED_EARLY {
            self.first_round(matcher, &mut contender);
        }
        contender
    }

    /// Forced groups go first, and then those that gain most. A group that is not planned yet goes by its best case.
    fn rank(&self, contender: &Contender) -> Option<(bool, i64)> {
        let size = |member| i64::from(self.tables(member).size(self.window(member)));
        let gain = match contender.stage {
            Stage::Done => return None,
            _ if self.context.options.costs == Costs::Ignored => 0,
            Stage::Drafted(_) => contender.finding.gain()?,
            Stage::Waiting => {
                let removed: i64 = contender.finding.candidates().map(size).sum();
                removed - removed / contender.finding.members.len() as i64
            }
        };
        Some((contender.overrides.is_forced(), gain))
    }

    fn first_round(&self, matcher: &mut Matcher, contender: &mut Contender) {
        let draft = self.draft(matcher, &mut contender.finding.members, &contender.overrides);
        contender.stage = Stage::Done;
        if let Some(mut draft) = draft
            && self.pays(contender, &mut draft, Fate::Unprofitable)
        {
            contender.stage = Stage::Drafted(draft);
        }
    }

    /// Whether the group is outlined.
    fn second_round(&self, matcher: &mut Matcher, contender: &mut Contender, draft: &mut Draft, taken: &Taken) -> bool {
        let still_pays = |contender: &mut Contender, draft: &mut Draft| {
            draft.regions.len() >= 2 && self.pays(contender, draft, Fate::NoLongerPays)
        };
        draft.drop_where(&mut contender.finding.members, |candidate| taken.rival(candidate));
        if !still_pays(contender, draft) {
            return false;
        }
        self.drop_unsound(matcher, draft, &mut contender.finding.members);
        if !still_pays(contender, draft) {
            return false;
        }
        draft.regions.iter().for_each(|drafted| contender.finding.members[drafted.member].fate = Fate::Outlined);
        true
    }

    /// Costs the group anew. If that rules it out, its regions get the fate `otherwise`.
    fn pays(&self, contender: &mut Contender, draft: &mut Draft, otherwise: Fate) -> bool {
        let gain = contender.finding.cost.insert(self.cost(draft)).gain();
        let pays = gain > 0 || self.context.options.costs == Costs::Ignored || contender.overrides.is_forced();
        if !pays {
            draft.drop_where(&mut contender.finding.members, |_| Some(otherwise));
        }
        pays
    }
}
