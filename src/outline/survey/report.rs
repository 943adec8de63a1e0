//! A survey as data.

use serde::Serialize;

use super::groups::Survey;
use crate::outline::findings::{CostItem, Fate, Finding, Member};
use crate::outline::input::Policy;
use crate::similar::Whereabouts;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    policy: Policy,
    unit: &'static str,
    totals: OutlinedTotals,
    groups: Vec<GroupReport<'a>>,
}

/// What all winners come to.
#[derive(Clone, Copy, Default, Serialize, serde::Deserialize)]
pub(crate) struct OutlinedTotals {
    pub functions: usize,
    pub regions: usize,
    /// By the estimates.
    pub gain: i64,
}

#[derive(Serialize)]
struct GroupReport<'a> {
    instructions: u32,
    verdict: String,
    function: Option<String>,
    gain: Option<i64>,
    cost: &'a [CostItem],
    unlike_llvm: Vec<String>,
    members: Vec<MemberReport>,
}

#[derive(Serialize)]
struct MemberReport {
    #[serde(flatten)]
    whereabouts: Whereabouts,
    fate: &'static str,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rival: Option<Whereabouts>,
}

impl Survey {
    /// Every group with its cost, and every member with its fate.
    pub fn report(&self) -> impl Serialize + '_ {
        let policy = self.options.policy;
        let groups = self.findings.iter().map(|it| self.group_report(it)).collect();
        Report { version: 1, policy, unit: policy.unit(), totals: self.totals(), groups }
    }

    pub(crate) fn totals(&self) -> OutlinedTotals {
        let winners = self.winners();
        OutlinedTotals {
            functions: winners.len(),
            regions: winners.iter().map(|finding| finding.with_fate(Fate::Outlined).count()).sum(),
            gain: winners.iter().filter_map(Finding::gain).sum(),
        }
    }

    fn group_report<'a>(&self, finding: &'a Finding) -> GroupReport<'a> {
        let member_report = |&member: &Member| {
            let function = self.window(member.candidate).function();
            let span = member.fate.site().map(|site| site.diagnostic(function, "").span);
            MemberReport {
                whereabouts: self.whereabouts(member.candidate),
                fate: member.fate.rule(),
                reason: self.explain(finding, member),
                at_line: span.map(|span| self.document.line_of(span.start)),
                rival: member.fate.rival().map(|rival| self.whereabouts(rival)),
            }
        };
        GroupReport {
            instructions: finding.length(),
            verdict: finding.verdict().to_string(),
            function: self.outlined_as(finding),
            gain: finding.gain(),
            cost: finding.cost.as_ref().map_or(&[], |cost| &cost.items),
            unlike_llvm: finding.hazards.iter().map(|hazard| hazard.warning()).collect(),
            members: finding.members.iter().map(member_report).collect(),
        }
    }
}
