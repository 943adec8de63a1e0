//! "Why not?" for the place at the cursor, or for that and a pinned one.

use super::columns::printer;
use super::results::Results;
use super::state::Candidates;
use super::wording::{badge, place, warnings};
use crate::ir::Inst;
use crate::outline::{Comparison, Survey};
use crate::similar::Candidate;
use crate::syntax::Detail;
use crate::syntax::Global;
use crate::tui::context::Context;
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::{CodeRow, Report};
use crate::tui::look::{Rich, Role};
use crate::tui::screens::explore::{Explore, Grain, Passage};
use crate::wording::counted;
use crate::workspace::names::{readable, readable_line};
use crate::workspace::{ComparedLine, Excerpt, LocalNames, Marks, Place, title};

/// How many groups a report lists, how many members of each, and how many rows it has above a mismatch.
const MOST_GROUPS: usize = 20;
const MOST_MEMBERS: usize = 6;
const ROWS_ABOVE: usize = 8;
const WIDEST_ORIGIN: usize = 100;

impl Candidates {
    /// Hands `then` the chosen member on the Candidates screen, and else the code that the Explore screen points at.
    fn with_passage(&mut self, cx: &mut Context, grain: Grain, then: fn(&mut Self, &mut Context, Option<Passage>)) {
        if !cx.shows::<Self>() {
            return cx.send(move |explore: &mut Explore, cx| {
                let passage = explore.passage(grain);
                cx.send(move |this, cx| then(this, cx, passage));
            });
        }
        let passage = self.current(cx).and(self.chosen()).map(|(survey, _, member)| {
            let excerpt = Excerpt::of(survey.window(member.candidate));
            Passage {
                excerpts: vec![excerpt],
                name: format!("the member in {}", title(survey.document(), excerpt.global)),
            }
        });
        then(self, cx, passage);
    }

    /// Pins the place in view, or unpins it.
    pub(super) fn pin(&mut self, cx: &mut Context) {
        self.with_passage(cx, Grain::Block, |this, cx, place| {
            let Some(place) = place else { return cx.fail("There is no code here to pin") };
            if this.pinned.take(&cx.revision()).as_ref() == Some(&place) {
                return cx.say("Unpinned");
            }
            cx.send(|explore: &mut Explore, cx| explore.set_marks(cx, Marks::default()));
            cx.say(format!("Pinned {}. {} compares it with another place", place.name, cx.key(Action::Why)));
            this.pinned.set(cx.revision(), place);
        });
    }

    /// Explains the place in view, or compares it with the pinned one, which is then unpinned.
    pub(super) fn why_here(&mut self, cx: &mut Context) {
        let grain = if self.pinned.get(&cx.revision()).is_some() { Grain::Block } else { Grain::Line };
        self.with_passage(cx, grain, |this, cx, place| {
            let Some(place) = place else { return cx.fail("There is no code here to ask about") };
            let is_another = this.pinned.get(&cx.revision()) != Some(&place);
            let pinned = is_another.then(|| this.pinned.take(&cx.revision())).flatten();
            this.answer(cx, move |_| Ok(pinned.into_iter().chain([place]).map(|passage| passage.excerpts).collect()));
        });
    }

    /// The same for one or two places that were typed.
    pub(super) fn why_at(&mut self, cx: &mut Context, text: &str) {
        // A demangled name may hold spaces.
        let Some(words) = shlex::split(text) else { return cx.fail("A quote is not closed") };
        match words.iter().map(|word| word.parse()).collect::<Result<Vec<Place>, _>>() {
            Ok(places) if places.len() > 2 => cx.fail("Name one place, or two to compare"),
            Ok(places) => {
                self.answer(cx, move |survey| places.iter().map(|it| Ok(it.resolve(survey.document())?)).collect())
            }
            Err(error) => cx.fail(error.to_string()),
        }
    }

    fn answer(
        &mut self,
        cx: &mut Context,
        places: impl FnOnce(&Survey) -> anyhow::Result<Vec<Vec<Excerpt>>> + Send + 'static,
    ) {
        let detail = cx.viewing.detail;
        self.with_results(cx, move |_, cx, results| {
            let explain = move |_: &_| {
                let survey = &results.survey;
                let locate = |excerpts: Vec<Excerpt>| {
                    excerpts.iter().filter_map(|it| it.in_sequence(survey.sequence())).collect()
                };
                let places: Vec<Vec<Candidate>> = places(survey)?.into_iter().map(locate).collect();
                anyhow::ensure!(!places.iter().any(Vec::is_empty), "This function does not parse");
                let (report, best) = match places.as_slice() {
                    [left, right] => {
                        let second = right.iter().find(|&&range| range != left[0]).unwrap_or(&right[0]);
                        two_places(&results, [left[0], *second], detail)
                    }
                    places => one_place(&results, &places.concat()),
                };
                let is_asked = |member: Candidate| places.last().into_iter().flatten().any(|it| it.overlaps(member));
                let member = |group: usize| survey.findings()[group].candidates().position(is_asked);
                Ok((report, best.and_then(|group| Some((group, member(group)?)))))
            };
            cx.spawn_for(Lane::QUERY, "comparing", explain, |this: &mut Self, cx, (report, best)| {
                if let Some((group, member)) = best.filter(|_| !cx.shows::<Self>() && this.current(cx).is_some()) {
                    this.choose(group, member);
                }
                cx.open(report);
            });
        });
    }
}

fn one_place(results: &Results, ranges: &[Candidate]) -> (Report, Option<usize>) {
    let survey = &results.survey;
    let mut report = Report::new(format!("Why · {} · {} policy", place(survey, ranges[0]), survey.options().policy));
    let groups = survey.groups_at(ranges);
    report.say(Rich::new(Role::Strong, readable(&survey.outcome_at("this place", ranges, &groups))));
    list_groups(&mut report, results, &groups, ranges);
    (report, groups.first().copied())
}

fn two_places(results: &Results, sides: [Candidate; 2], detail: Detail) -> (Report, Option<usize>) {
    let survey = &results.survey;
    let mut report = Report::new(format!("Two places · {} policy", survey.options().policy));
    let comparison = survey.compare(sides);
    report.say(Rich::new(Role::Strong, readable(&survey.outcome_of(&comparison))));
    add_mismatch(&mut report, survey, &comparison, sides.map(|side| place(survey, side)), detail, link_to_code);
    list_groups(&mut report, results, &comparison.shared, &sides);
    (report, comparison.shared.first().copied())
}

fn link_to_code(report: &mut Report, global: Global, inst: Inst) {
    report.link(move |cx| cx.send(move |explore: &mut Explore, cx| explore.jump_to_code(cx, global, Some(inst))));
}

/// Adds the answer of a comparison, and below the `heads` of the columns its two ranges side by side. `link` is called
/// after each row that differs.
pub fn add_mismatch(
    report: &mut Report,
    survey: &Survey,
    comparison: &Comparison,
    heads: [String; 2],
    detail: Detail,
    link: fn(&mut Report, Global, Inst),
) {
    report.say(readable(&comparison.answer));
    report.gap();
    report.heads(heads.map(|head| Rich::new(Role::Strong, format!("  {head}"))));
    let windows = comparison.sides.map(|side| survey.window(side));
    let printers = windows.map(|window| printer(survey.document(), window, detail));
    let skipped = comparison.mismatch_row().unwrap_or(0).saturating_sub(ROWS_ABOVE);
    if skipped > 0 {
        report.say(Rich::new(Role::Dim, format!("  … {} alike", counted(skipped, "instruction"))));
    }
    let mut blocks = [None; 2];
    for (index, row) in comparison.rows.iter().enumerate().skip(skipped) {
        let labels = [0, 1].map(|side| {
            let block = windows[side].function().block_of(row.insts[side]?);
            (blocks[side].replace(block) != Some(block)).then(|| printers[side].label(block) + ":")
        });
        if labels.iter().any(Option::is_some) {
            let lines = labels.map(|label| ComparedLine::new(&readable_line(&label.unwrap_or_default())));
            report.code(CodeRow { sign: Rich::default(), lines, tint: None });
        }
        let (sign, tint) = match row.is_alike {
            _ if comparison.mismatch_row() == Some(index) => (Rich::new(Role::Error, "✗ "), Some(Role::FaultyLine)),
            false => (Rich::new(Role::Warning, "≠ "), Some(Role::ChangedLine)),
            true => (Rich::from("  "), None),
        };
        let line =
            |side: usize| ComparedLine::new(&row.insts[side].map(|inst| printers[side].inst(inst)).unwrap_or_default());
        let [mut left, mut right] = [0, 1].map(line);
        if row.insts.iter().all(Option::is_some) {
            left.compare(&mut right, LocalNames::Ignored);
        }
        report.code(CodeRow { sign, lines: [left, right], tint });
        let place = [1, 0].into_iter().find_map(|side| Some((windows[side].body.global, row.insts[side]?)));
        place.filter(|_| tint.is_some()).inspect(|&(global, inst)| link(report, global, inst));
    }
}

fn list_groups(report: &mut Report, results: &Results, groups: &[usize], asked: &[Candidate]) {
    let (survey, shown) = (&results.survey, &groups[..groups.len().min(MOST_GROUPS)]);
    results.find_origins(shown);
    let is_asked = |candidate: Candidate| asked.iter().any(|range| range.overlaps(candidate));
    let left_out = |report: &mut Report, count: usize, most: usize, noun| {
        if count > most {
            report.say(Rich::new(Role::Dim, format!("  and {}", counted(count - most, noun))));
        }
    };
    for &group in shown {
        let finding = &survey.findings()[group];
        let mut members = finding.members.clone();
        members.sort_by_key(|member| !is_asked(member.candidate));
        report.heading(survey.headline(finding));
        let first = members[0].candidate;
        report.link(move |cx| {
            cx.send(move |this: &mut Candidates, cx| this.show_group_at(cx, first));
        });
        results.origins[group]
            .get()
            .inspect(|it| report.item(Rich::default().dim("  origin: "), it.title(WIDEST_ORIGIN)));
        for &member in members.iter().take(MOST_MEMBERS) {
            let label = Rich::new(Role::Accent, if is_asked(member.candidate) { "• " } else { "  " })
                .then(badge(member.fate.verdict()));
            report.item(
                label,
                Rich::new(Role::Dim, format!("{}: ", place(survey, member.candidate)))
                    .text(readable(&survey.explain(finding, member))),
            );
            let window = survey.window(member.candidate);
            let culprit = member.fate.site().and_then(|site| site.inst(window.function()));
            link_to_code(report, window.body.global, culprit.unwrap_or(window.first()));
        }
        left_out(report, members.len(), MOST_MEMBERS, "more member");
        warnings(finding).for_each(|warning| report.item("  ".into(), warning));
    }
    left_out(report, groups.len(), MOST_GROUPS, "more group");
}
