//! `irx-tui why`.

use std::io::{self, Write};

use anyhow::bail;

use super::files::{Input, Output, Usage, left_out, say};
use super::mismatch::{self, MOST_SHOWN};
use super::origins::WIDEST_TITLE;
use super::outline::{AnyPolicy, DecidingArgs, locate};
use super::{merge, roll, split};
use crate::merging::Merging;
use crate::origins::{SourceTexts, origin_of};
use crate::outline::{Explained, Finding, Options, Survey};
use crate::rolling::Rolling;
use crate::similar::Candidate;
use crate::toolchain::source_texts;
use crate::wording::counted;
use crate::workspace::Place;
use crate::workspace::names::readable;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// @function, @function:block, lines of the IR (120-134) or a source line (ring.c:60)
    place: Place,
    /// Another place, to compare the first with
    #[arg(value_name = "PLACE")]
    other: Option<Place>,
    /// Leave out no group, member or line
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    deciding: DecidingArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let policy = args.deciding.policy()?;
    match policy {
        AnyPolicy::Split if args.other.is_some() => {
            bail!(Usage("--policy split matches nothing, so it takes one place".into()))
        }
        AnyPolicy::Merge | AnyPolicy::Roll if args.other.is_some() => {
            bail!(Usage("--policy merge and --policy roll answer for a function, so they take one place".into()))
        }
        _ => {}
    }
    let outputs = [args.output.of("the answer")];
    let most = if args.all { usize::MAX } else { MOST_SHOWN };
    if policy == AnyPolicy::Merge {
        let (_, merging) = args.deciding.sharing.plan(
            &args.input,
            &outputs,
            Options { explained: Explained::Winners, ..Options::default() },
            Merging::new,
        )?;
        return args.output.write(merge::answer(merging, &args.place, most)?);
    } else if policy == AnyPolicy::Roll {
        let (_, rolling) = args.deciding.sharing.plan(&args.input, &outputs, Options::default(), Rolling::new)?;
        return args.output.write(roll::answer(rolling, &args.place, most)?);
    } else if policy == AnyPolicy::Split {
        let splitting = args.deciding.splitting.plan(&args.input.open(&outputs)?)?;
        return args.output.write(split::answer(splitting, &args.place, most.saturating_mul(2))?);
    }
    let (_, survey) = args.deciding.survey(&args.input, &outputs, Explained::All)?;
    let ranges = locate(survey, &args.place)?;
    let answer = Answer { survey, texts: source_texts(Some(&args.input.file)), most };
    let Some(other) = &args.other else { return args.output.write(|out| answer.one_place(&args.place, &ranges, out)) };
    let others = locate(survey, other)?;
    let second = others.iter().copied().find(|&range| range != ranges[0]).unwrap_or(others[0]);
    for (place, count, taken) in [(&args.place, ranges.len(), ranges[0]), (other, others.len(), second)] {
        if count > 1 {
            say(format_args!("note: {place} is in {count} places; taking {}", survey.whereabouts(taken)));
        }
    }
    args.output.write(|out| answer.two_places([ranges[0], second], out))
}

struct Answer<'a> {
    survey: &'a Survey,
    texts: SourceTexts,
    most: usize,
}

impl Answer<'_> {
    fn one_place(&self, place: &Place, ranges: &[Candidate], out: &mut dyn Write) -> io::Result<()> {
        let groups = self.survey.groups_at(ranges);
        writeln!(out, "{}", readable(&self.survey.outcome_at(&place.to_string(), ranges, &groups)))?;
        self.groups(&groups, ranges, out)
    }

    fn two_places(&self, sides: [Candidate; 2], out: &mut dyn Write) -> io::Result<()> {
        let comparison = self.survey.compare(sides);
        let heads = sides.map(|side| readable(&self.survey.whereabouts(side).to_string()));
        writeln!(out, "{}", readable(&self.survey.outcome_of(&comparison)))?;
        mismatch::write(self.survey, &comparison, heads, self.most, out)?;
        if !comparison.shared.is_empty() {
            writeln!(out, "\n{} with a member in each:", counted(comparison.shared.len(), "group"))?;
        }
        self.groups(&comparison.shared, &sides, out)
    }

    fn groups(&self, groups: &[usize], ranges: &[Candidate], out: &mut dyn Write) -> io::Result<()> {
        groups.iter().take(self.most).try_for_each(|&group| self.group(&self.survey.findings()[group], ranges, out))?;
        left_out(groups.len().saturating_sub(self.most), "\n", out)
    }

    fn group(&self, finding: &Finding, ranges: &[Candidate], out: &mut dyn Write) -> io::Result<()> {
        let survey = self.survey;
        let origin = origin_of(survey, finding, &self.texts).title(WIDEST_TITLE);
        writeln!(out, "\n{}\n  Origin: {origin}", survey.headline(finding))?;
        let is_asked = |candidate: Candidate| ranges.iter().any(|&range| range.overlaps(candidate));
        let mut members = finding.members.clone();
        members.sort_by_key(|member| !is_asked(member.candidate));
        for &member in members.iter().take(self.most) {
            let sign = if is_asked(member.candidate) { '>' } else { ' ' };
            let fate = format!("{}: {}", survey.whereabouts(member.candidate), survey.explain(finding, member));
            writeln!(out, "{sign} {}", readable(&fate))?;
        }
        left_out(members.len().saturating_sub(self.most), "  ", out)?;
        for item in finding.cost.iter().flat_map(|cost| &cost.items) {
            writeln!(out, "  {:+7}  {}", item.gain, item.what)?;
        }
        finding.hazards.iter().try_for_each(|hazard| writeln!(out, "  note: {}", hazard.warning()))
    }
}
