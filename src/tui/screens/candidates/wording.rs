//! How the screen and its reports put a member's place and fate.

use std::collections::BTreeSet;

use crate::outline::{Finding, Member, Survey, Verdict};
use crate::similar::Candidate;
use crate::tui::look::{Rich, Role, severity_sign};
use crate::workspace::names::{capitalised, readable};

/// Why a member ended as it did, as a sentence.
pub fn reason(survey: &Survey, finding: &Finding, member: Member) -> String {
    capitalised(&readable(&survey.explain(finding, member))) + "."
}

/// Where a candidate lies.
pub fn place(survey: &Survey, candidate: Candidate) -> String {
    readable(&survey.whereabouts(candidate).to_string())
}

/// A verdict as a sign and a word, so that it does not rest on colour.
pub fn badge(verdict: Verdict) -> Rich {
    let (sign, role) = sign(verdict);
    Rich::new(role, format!("{sign} {:<13}", verdict.to_string()))
}

pub fn sign(verdict: Verdict) -> (char, Role) {
    match verdict {
        Verdict::Outlined => ('✓', Role::Good),
        Verdict::Unsound => ('!', Role::Error),
        Verdict::Excluded => ('−', Role::Warning),
        Verdict::Refused => ('✗', Role::Warning),
        Verdict::Unprofitable | Verdict::Overlapped | Verdict::Alone => ('·', Role::Dim),
    }
}

/// A sentence on each thing that LLVM gets wrong in a group, the gravest first.
pub fn warnings(finding: &Finding) -> impl Iterator<Item = Rich> {
    let hazards = BTreeSet::from_iter(finding.hazards.iter().copied());
    hazards.into_iter().map(|hazard| severity_sign(hazard.severity()).text(format!(" {}.", hazard.warning())))
}
