//! Fates in words.

use super::groups::Survey;

use crate::ir::{Inst, Value, printable};
use crate::outline::findings::{Fate, Finding, Member};
use crate::outline::input::{ExcludedBy, Exclusion};
use crate::similar::Candidate;
use crate::wording::{Tense, effect};

impl Survey {
    /// A group in one line: "7 instructions in 3 places: outlined, saves 5 instructions".
    pub fn headline(&self, finding: &Finding) -> String {
        let tense = if finding.turn.is_some() { Tense::Present } else { Tense::Conditional };
        let gain = finding.gain().map(|gain| format!(", {}", self.effect(gain, tense))).unwrap_or_default();
        format!("{}: {}{gain}", finding.extent(), finding.verdict())
    }

    /// A gain in the policy's unit, as in "saves 5 bytes" or "adds 2 bytes".
    pub fn effect(&self, gain: i64, tense: Tense) -> String {
        effect(gain, self.options.policy.unit(), tense)
    }

    /// Why `member` of `finding` ended as it did, as a clause.
    pub fn explain(&self, finding: &Finding, member: Member) -> String {
        let window = self.window(member.candidate);
        let function = window.function();
        let name = |value: Value| match value {
            Value::Const(constant) => self.document.constant_text(constant),
            _ => function.local_text(value),
        };
        let at = |inst: Inst| {
            let data = &function[inst];
            let line = data.origin.span().map(|span| {
                let line = self.document.line_of(span.start);
                match self.with_sources(|sources| sources.own_place(function, [inst].into_iter())) {
                    Some(source) => format!(" at {source} (IR line {line})"),
                    None => format!(" at line {line}"),
                }
            });
            let callee = data.callee_name(&self.document.pool).map(|name| self.document.name_text("@", name));
            let what = callee.map_or_else(|| format!("`{}`", data.op.keyword()), |callee| format!("call of {callee}"));
            format!("the {what}{}", line.unwrap_or_default())
        };
        let loss = || self.effect(finding.gain().unwrap_or(0), Tense::Conditional);
        match member.fate {
            Fate::Outlined => self.outlined_as(finding).map_or("outlined".into(), |name| format!("outlined as {name}")),
            Fate::Excluded => match self.excluded.within(member.candidate) {
                Some(ExcludedBy::UnknownFile) => {
                    "it may be from a file that you excluded, as it has no debug info".into()
                }
                Some(ExcludedBy::Exclusion(index)) => {
                    let Exclusion { kind, pattern } = &self.options.choices.exclusions[index];
                    format!("you excluded the {kind} {}", printable(pattern.as_bytes()))
                }
                None => "you excluded this code".into(),
            },
            Fate::CallAndBranch => "it is only a call and a branch, which is just what would replace it".into(),
            Fate::AddressTaken(block) => format!("the address of its block {} is taken", name(block.into())),
            Fate::Host(barrier) => format!("its function {}", barrier.predicate()),
            Fate::BrokenHost => "its function is not valid IR; `irx-tui check` shows why".into(),
            Fate::Overlap(rival) => format!("it overlaps another member of its group, at {}", self.whereabouts(rival)),
            Fate::Instruction(inst, why) => format!("it holds {}, {why}", at(inst)),
            Fate::Illegal(inst, reason) => format!("{} {reason}", at(inst)),
            Fate::Alone => "no other member of its group is left to share a function with".into(),
            Fate::PhiEdges { phi, from } if window.touches(from) => format!(
                "{} has two edges from outside; the edge from {} is one of them, because the region ends before that block's branch",
                at(phi),
                name(from.into())
            ),
            Fate::PhiEdges { phi, from } => {
                format!("{} has a second edge from outside, from {}", at(phi), name(from.into()))
            }
            Fate::AmongPhis(phi) => format!("it would separate {} from the other phis of its block", at(phi)),
            Fate::SideEntry { from, to } => {
                format!(
                    "{} branches into its middle, at {}, and a function has only one entry",
                    name(from.into()),
                    name(to.into())
                )
            }
            Fate::OwnsAlloca(inst) => {
                format!("no other code uses {}, so extraction would move that into the new function", at(inst))
            }
            Fate::ExitPhi { phi, value } => {
                format!("after it, {} takes {}, a value that the region itself never uses", at(phi), name(value))
            }
            Fate::Hot(block) => format!(
                "its block {} is likely to be hot, where a call costs too much time (see --slowdown)",
                name(block.into())
            ),
            Fate::Costly => "a call in its place, with its arguments and results, would be about as large".into(),
            Fate::OtherOutputs => {
                "its results, with those of the other members, do not fit into the return registers".into()
            }
            Fate::FailedCheck => "the group's result failed its check, so it was dropped".into(),
            Fate::Measured => "compiled, it turned out to save nothing".into(),
            Fate::Outranked => "other groups were chosen first, and saved at least as much with this code".into(),
            Fate::Unprofitable => format!("outlining the group {}", loss()),
            Fate::Taken(rival) => self.explain_taken(rival),
            Fate::NoLongerPays => format!("other members have dropped out, and outlining the rest {}", loss()),
            Fate::Unsound { hazard, at: inst, unlike } => {
                let subject = inst.map_or_else(|| "its function".into(), at);
                match unlike {
                    Some(other) => {
                        format!("{subject} differs from that of {}; {}", self.whereabouts(other), hazard.warning())
                    }
                    None => format!("{subject} cannot move; {}", hazard.warning()),
                }
            }
        }
    }

    fn explain_taken(&self, rival: Candidate) -> String {
        let winner = self.outlined_at(rival.start).map(|group| &self.findings[group]);
        let name = winner.and_then(|winner| self.outlined_as(winner)).unwrap_or_else(|| "another group".into());
        let gain = winner.and_then(Finding::gain).map(|gain| format!(", which {}", self.effect(gain, Tense::Present)));
        let lines = self.whereabouts(rival).lines_in_words().unwrap_or("code".into());
        format!("it overlaps {lines}, outlined earlier as {name}{}", gain.unwrap_or_default())
    }
}
