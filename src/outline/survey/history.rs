//! The record that the `size` policy keeps of one group, in words.

use super::groups::Survey;
use crate::outline::findings::Finding;
use crate::outline::size::history::{Contest, GroupHistory, GrowthStage, Rival, SelectionEvent, StageEnd, StageStart};
use crate::similar::Candidate;
use crate::trace::{Entry, StateRow};
use crate::wording::{Tense, counted};

impl Survey {
    /// How `finding` grew: a note, and a row for each stage.
    pub(super) fn growth(&self, finding: &Finding, history: &GroupHistory) -> (String, Vec<StateRow>) {
        let row = |stage: &GrowthStage| {
            let keyword = self.window(stage.at).data(0).op.keyword();
            let origin = match stage.origin {
                StageStart::SameOperation => format!("have this `{keyword}`"),
                StageStart::SameDataFlow => format!("use the same values in this `{keyword}`"),
                StageStart::SameConstant => format!("have the same constant in this `{keyword}`"),
                StageStart::LiftedConstant => format!("still match if a constant of this `{keyword}` is passed in"),
            };
            let gain = stage.gain.map(|gain| format!(", which at best {}", self.effect(gain, Tense::Conditional)));
            let text = format!("{origin}, up to instruction {}{}", stage.instructions, gain.unwrap_or_default());
            StateRow::new(counted(stage.places, "place"), [self.entry_at(stage.at, text)])
        };
        let (Some(first), Some(last)) = (history.stages.first(), history.stages.last()) else {
            return Default::default();
        };
        let ending = match last.ending {
            StageEnd::Split => "they differ, or meet code that cannot be shared",
            StageEnd::TooFew => "fewer than two could still save bytes",
            StageEnd::TooWide => "they need too many parameters or exits",
            StageEnd::Suffix => "the search stops, since they are only the end of a longer repeat",
        };
        let splits = match history.stages.len() - 1 {
            0 => String::new(),
            count => format!(", and places that differed were set aside ({})", counted(count, "time")),
        };
        let note = format!(
            "{} start with the same `{}`. The match was extended operand by operand{splits}. \
             At instruction {} {ending}. {} {}.",
            counted(first.places, "place"),
            self.window(first.at).data(0).op.keyword(),
            last.instructions,
            if last.gain.is_some() {
                "The length that saves most is kept:"
            } else {
                "No length saves bytes; the longest is"
            },
            finding.extent(),
        );
        (note, history.stages.iter().map(row).collect())
    }

    /// Which other groups wanted its code, and how that ended: a note, and a row for each event.
    pub(super) fn selection(&self, history: &GroupHistory) -> (String, Vec<StateRow>) {
        let (mut rows, mut displaced, mut contests) = (Vec::new(), 0, &[][..]);
        let mut outcome = "So it is not outlined.".to_owned();
        for event in &history.events {
            match *event {
                SelectionEvent::Proposed { regions, gain, contests: ref met } => {
                    let text = match regions {
                        0 => "nothing: what is left saves less than a function costs".into(),
                        _ => format!("{}, which {}", counted(regions, "region"), self.effect(gain, Tense::Conditional)),
                    };
                    rows.push(StateRow::new(if rows.is_empty() { "asks for" } else { "asks again for" }, [text]));
                    rows.extend(met.iter().take(StateRow::MOST_REGIONS).map(|contest| self.contest(contest)));
                    rows.extend(StateRow::other_regions(met.len()));
                    contests = met;
                }
                SelectionEvent::Accepted { regions } => {
                    rows.push(StateRow::new("gets", [counted(regions, "region")]));
                    outcome = "With the regions that it keeps, it no longer saves bytes.".into();
                }
                SelectionEvent::Displaced { region, saving, by } => {
                    displaced += 1;
                    let (place, saving) = (self.whereabouts(region), self.effect(saving, Tense::Conditional));
                    let text = format!("{place}, where it {saving}, to {}", self.name_of(by));
                    let row = StateRow::new("loses", [self.entry_at(region, text)]);
                    rows.extend((displaced <= StateRow::MOST_REGIONS).then_some(row));
                }
                SelectionEvent::Confirmed { regions, gain } => {
                    let (regions, gain) = (counted(regions, "region"), self.effect(gain, Tense::Present));
                    outcome = format!("It is outlined with {regions}, and {gain}.");
                    rows.push(StateRow::new("keeps", [regions]));
                }
            }
        }
        let turn = match history.rank {
            _ if history.is_forced => "It is forced, so it goes first.".into(),
            Some(rank) => {
                format!(
                    "Groups choose their code in the order of their gain, and this is number {} of {}.",
                    rank + 1,
                    history.competitors
                )
            }
            None => return ("It saves no bytes even with all its places, so it gets none of them.".into(), rows),
        };
        let rivals = match (contests.len(), contests.iter().filter(|contest| contest.is_won).count()) {
            (0, _) => "No earlier group had taken any of its code.".into(),
            (held, 0) => format!("Earlier groups had taken code in {held} of its places, and they save more with it."),
            (held, won) => {
                format!(
                    "Earlier groups had taken code in {held} of its places; it takes over {won} of those, where it saves more."
                )
            }
        };
        let later = match displaced {
            0 => String::new(),
            _ => format!(" Later groups took {}, where they save more.", counted(displaced, "region")),
        };
        (format!("{turn} {rivals}{later} {outcome}"), rows)
    }

    fn contest(&self, &Contest { region, holder, saving, loss, is_won }: &Contest) -> StateRow {
        let (place, saving) = (self.whereabouts(region), self.effect(saving, Tense::Conditional));
        let loss = loss.map_or("is forced".into(), |loss| format!("would lose {}", self.options.policy.amount(loss)));
        let text = format!("{place}, where it {saving} and {} {loss}", self.name_of(holder));
        StateRow::new(if is_won { "takes" } else { "leaves" }, [self.entry_at(region, text)])
    }

    fn name_of(&self, Rival { id, instructions, places }: Rival) -> String {
        let name = self.winners().iter().find(|winner| winner.id == id).and_then(|winner| self.outlined_as(winner));
        name.unwrap_or_else(|| {
            format!("a group of {} in {places} places", counted(instructions as usize, "instruction"))
        })
    }

    /// An entry that points to the first instruction of `region`.
    pub(super) fn entry_at(&self, region: Candidate, text: String) -> Entry {
        let window = self.window(region);
        Entry { text, subject: Some((window.body.global, window.first().into())) }
    }
}
