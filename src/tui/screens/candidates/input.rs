//! What the Candidates screen makes of each action and of the mouse.

use std::sync::Arc;

use ratatui::layout::Rect;
use strum::VariantArray;

use super::columns::{Columns, Page};
use super::list::has_verdict;
use super::measuring::measure_all;
use super::order::{Order, SortColumn};
use super::results::Results;
use super::search::SURVEY;
use super::state::{Candidates, Pane};
use super::wording::reason;
use crate::outline::{Choice, Policy, Verdict};
use crate::tui::context::{Context, Pass, ScreenId};
use crate::tui::derived::ByAddress;
use crate::tui::files;
use crate::tui::input::{Action, Input, Scope};
use crate::tui::jobs::Lane;
use crate::tui::layers::Menu;
use crate::tui::look::Canvas;
use crate::tui::screen::Screen;
use crate::tui::screens::explore::Explore;
use crate::tui::screens::steps::{Arrival, Steps};
use crate::tui::subject::Subject;
use crate::tui::tools::Export;
use crate::wording::counted;
use crate::workspace::{Marks, SavedScreen, SavedSession, Start};

/// The code of the group at the cursor, which is that of the survey whatever the revision.
const COLUMNS: Lane = Lane::new("columns").outlasting_revision();

impl Screen for Candidates {
    fn tab(&self, _: &Context) -> Option<(&'static str, Action)> {
        Some(("Candidates", Action::Candidates))
    }

    fn scope(&self) -> Scope {
        Scope::Candidates
    }

    fn act(&mut self, cx: &mut Context, action: Action) -> bool {
        match action {
            Action::NextPane | Action::PreviousPane => {
                self.panes.cycle(&[Pane::Groups, Pane::Members, Pane::Code, Pane::Reason, Pane::Cost], action);
            }
            Action::Left if self.panes.focus == Pane::Code => self.left = self.left.saturating_sub(8),
            Action::Right if self.panes.focus == Pane::Code => self.left += 8,
            Action::Left => return self.move_in(Pane::Members, Action::Up),
            Action::Right => return self.move_in(Pane::Members, Action::Down),
            Action::Tails => {
                let head = self.list.toggle_fold();
                self.relist(head);
            }
            Action::Sort => self.pick_order(cx),
            Action::FilterFate => self.pick_verdict(cx),
            Action::FilterFunction => {
                self.list.function = self.list.function.is_none().then(|| cx.viewing.function.clone());
                self.relist(self.list.group());
            }
            Action::NextMatch | Action::PreviousMatch => self.find_group(cx, action),
            Action::Force => self.with_results(cx, |this, cx, _| this.choose_for_group(cx, Choice::Force)),
            Action::Exclude => self.with_results(cx, |this, cx, _| this.choose_for_group(cx, Choice::Exclude)),
            Action::ExcludeAround => self.with_results(cx, |this, cx, _| this.exclude_around(cx)),
            Action::Follow | Action::NextPhase => {
                self.with_results(cx, |this, cx, _| this.step_through_group(cx, None))
            }
            Action::ShowMember => self.with_results(cx, |this, cx, _| this.show_member(cx)),
            Action::Accept => self.with_results(cx, |this, cx, _| {
                this.subject(cx).into_iter().for_each(|subject| files::accept(cx, subject))
            }),
            Action::AcceptAll => self.with_results(cx, |_, cx, results| accept_all(cx, &results)),
            Action::Copy => {
                let place = self.chosen().map(|(survey, _, member)| survey.whereabouts(member.candidate));
                place.and_then(|place| place.line_range()).into_iter().for_each(|it| cx.copy(it, "the member's lines"));
            }
            _ => return self.move_in(self.panes.focus, action),
        }
        true
    }

    fn act_anywhere(&mut self, cx: &mut Context, action: Action, argument: &str) -> bool {
        match action {
            Action::Candidates => {
                cx.show(ScreenId::of::<Self>());
                self.with_results(cx, |_, _, _| {});
            }
            Action::Policy => self.next_policy(cx),
            Action::Why if argument.is_empty() => self.why_here(cx),
            Action::Why => self.why_at(cx, argument),
            Action::Blame => self.blame(cx),
            Action::Pin => self.pin(cx),
            Action::MeasureAll => self.with_results(cx, |_, cx, results| measure_all(cx, results)),
            Action::NextCandidate | Action::PreviousCandidate => {
                self.with_results(cx, move |_, cx, results| go_to_candidate(cx, results, action));
            }
            _ => return false,
        }
        true
    }

    fn input(&mut self, _: &mut Context, input: Input) {
        match input {
            Input::Wheel(point, action) if let Some(pane) = self.panes.at(point) => {
                self.move_in(pane, action);
            }
            Input::Click(point) if let Some(pane) = self.panes.at(point) => {
                let members = self.chosen().map_or(0, |(_, finding, _)| finding.members.len());
                self.panes.focus = pane;
                self.list.cursor.click(point, self.list.rows().len());
                self.members.click(point, members);
                self.code.click(point, self.columns.as_ref().map_or(0, Columns::height));
            }
            _ => {}
        }
    }

    fn refresh(&mut self, cx: &mut Context) {
        if cx.shows::<Self>() {
            cx.viewing.turn_to(Pass::Outliner);
        }
        if self.choices_read.is_none() {
            self.read_choices(cx);
        }
        self.refresh_results(cx);
        if cx.shows::<Self>() && self.list.function.as_ref().is_some_and(|symbol| *symbol != cx.viewing.function) {
            self.list.function = Some(cx.viewing.function.clone());
            self.relist(self.list.group());
        }
        self.refresh_columns(cx);
        self.refresh_origins(cx);
    }

    fn file_changed(&mut self, cx: &mut Context) {
        self.read_choices(cx);
    }

    fn remember(&self, cx: &Context, saved: &mut SavedSession, is_in_view: bool) {
        (saved.policy, saved.is_splitting) = (self.options.policy, cx.viewing.pass == Pass::Splitter);
        if is_in_view {
            (saved.screen, saved.group) =
                (SavedScreen::Candidates, self.chosen().map(|(survey, it, _)| survey.key(it)));
        }
    }

    fn resume(&mut self, cx: &mut Context, saved: &SavedSession) {
        self.options.policy = saved.policy;
        cx.viewing.turn_to(if saved.is_splitting { Pass::Splitter } else { Pass::Outliner });
        if saved.screen != SavedScreen::Candidates {
            return;
        }
        cx.act(Action::Candidates);
        let (Some(key), phase) = (saved.group, saved.phase.clone()) else { return };
        cx.send(move |this: &mut Self, cx| {
            this.with_results(cx, move |this, cx, results| {
                let Some(group) = results.survey.with_key(key) else { return };
                this.relist(Some(group));
                if phase.is_some() && cx.shows::<Self>() {
                    this.step_through_group(cx, phase);
                }
            })
        });
    }

    fn draw(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        // Measurements arrive while a job runs, between updates.
        let count = self.results.as_ref().map_or(0, |results| results.measured_count());
        if std::mem::replace(&mut self.measured_count, count) != count && self.list.order.column == SortColumn::Measured
        {
            self.relist(self.list.group().filter(|_| self.list.cursor.at > 0));
        }
        self.draw_panes(cx, canvas, area);
    }

    fn hints(&self, _: &Context) -> Vec<Action> {
        use Action::*;
        vec![
            Follow,
            ShowMember,
            Origins,
            Policy,
            Sort,
            FilterFate,
            Force,
            Exclude,
            MeasureAll,
            AcceptAll,
            Blame,
            Tails,
            FilterFunction,
            NextPane,
            Back,
        ]
    }

    fn subject(&self, cx: &Context) -> Result<Subject, String> {
        let (results, group) = self.current(cx).zip(self.list.group()).ok_or("Choose a group first")?;
        Ok(results.subject(group))
    }

    fn exports(&self, cx: &Context) -> Vec<Export> {
        Vec::from_iter(self.bug_report(cx))
    }
}

impl Candidates {
    fn move_in(&mut self, pane: Pane, action: Action) -> bool {
        let members = self.chosen().map_or(0, |(_, finding, _)| finding.members.len());
        match pane {
            Pane::Groups => self.list.cursor.step(action, self.list.rows().len()),
            Pane::Members => self.members.step(action, members),
            Pane::Code => self.code.step(action, self.columns.as_ref().map_or(0, Columns::height)),
            Pane::Reason => self.reason.step(action),
            Pane::Cost => self.cost.step(action),
        }
    }

    /// Has the code of the group at the cursor printed, unless it is.
    fn refresh_columns(&mut self, cx: &mut Context) {
        self.follow_cursor();
        let (Some(results), Some(group)) = (&self.results, self.list.group()) else {
            return (self.columns, self.printed) = Default::default();
        };
        let survey = results.survey.clone();
        let page = Page::around(&survey, group, self.members.at, cx.viewing.detail);
        if self.printed.rekey((ByAddress(survey.clone()), page.clone())) {
            let show = |this: &mut Self, _: &mut Context, columns| this.columns = Some(columns);
            cx.spawn_for(COLUMNS, "", move |_| Ok(Columns::of(&survey, page)), show);
        }
    }

    fn pick_verdict(&mut self, cx: &mut Context) {
        let Some(results) = &self.results else { return };
        let heads = self.list.heads(results).map(|head| &results.survey.findings()[head]);
        let count = |&verdict| (verdict, heads.clone().filter(|finding| has_verdict(finding, verdict)).count());
        let menu = Menu::of_fates(
            heads.clone().count(),
            Verdict::VARIANTS.iter().map(count),
            |this: &mut Self, _, verdict| {
                this.list.verdict = verdict;
                this.relist(this.list.group());
            },
        );
        let twice = heads.filter(|it| it.verdict() != Verdict::Unsound && has_verdict(it, Verdict::Unsound)).count();
        let note = format!(
            "Unsound also counts {} with another fate, in which LLVM would make a mistake.",
            counted(twice, "group")
        );
        cx.open(if twice > 0 { menu.saying(note) } else { menu });
    }

    fn pick_order(&mut self, cx: &mut Context) {
        let offer = |menu: Menu, &column: &SortColumn| {
            let is_in_use = self.list.order == Order { column, is_reversed: false };
            let (name, how) = (column.to_string(), if is_in_use { "the other way round" } else { column.first() });
            let key = name.chars().next().unwrap_or_default();
            menu.choice(key, format!("{name}, {how}"), move |cx| {
                cx.send(move |this: &mut Self, cx| this.sort_by(cx, column))
            })
        };
        cx.open(SortColumn::VARIANTS.iter().fold(Menu::new("Sort by"), offer));
    }

    fn find_group(&mut self, cx: &mut Context, action: Action) {
        if !self.results.as_ref().is_some_and(|results| self.list.find(results, &cx.viewing.search, action)) {
            cx.fail(format!("No group has a function or an origin named \"{}\"", cx.viewing.search));
        }
    }

    /// Goes from size to llvm, then to split, whose screen takes this one's place, and back to size.
    fn next_policy(&mut self, cx: &mut Context) {
        if cx.viewing.pass == Pass::Splitter || self.options.policy == Policy::Size {
            return self.switch_policy(cx);
        }
        // The llvm policy may only have been on the way here.
        cx.jobs.cancel(SURVEY);
        cx.viewing.turn_to(Pass::Splitter);
        cx.say("Policy: split");
        if cx.shows::<Self>() {
            cx.act(Action::Candidates);
        }
    }

    /// Switches to the outliner's other policy.
    pub(super) fn switch_policy(&mut self, cx: &mut Context) {
        cx.viewing.turn_to(Pass::Outliner);
        let policy = &mut self.options.policy;
        *policy = if *policy == Policy::Size { Policy::Llvm } else { Policy::Size };
        let said = format!("Policy: {policy}");
        cx.say(said);
        self.search(cx);
    }

    fn step_through_group(&mut self, cx: &mut Context, phase: Option<String>) {
        let subject = self.subject(cx);
        cx.send(|steps: &mut Steps, cx| {
            steps.start(cx, ScreenId::of::<Self>(), subject, Arrival { phase, value: None })
        });
    }

    /// Opens the member's function, with the cursor on what decided its fate.
    fn show_member(&mut self, cx: &mut Context) {
        let Some((survey, finding, member)) = self.chosen() else { return };
        let window = survey.window(member.candidate);
        let culprit = member.fate.site().and_then(|site| site.inst(window.function()));
        let (marks, at) = (Marks::Range(window.first(), window.last()), culprit.unwrap_or(window.first()));
        let reason = reason(survey, finding, member);
        let arrive = move |explore: &mut Explore, cx: &mut Context| {
            explore.go_to_inst(at);
            explore.mark_on_arrival(cx, marks);
            cx.say(reason);
        };
        let global = window.body.global;
        cx.send(move |explore: &mut Explore, cx| explore.jump(cx, global, arrive));
    }
}

fn accept_all(cx: &mut Context, results: &Results) {
    match results.survey.winners() {
        [] => cx.fail("No group is outlined, so there is nothing to accept"),
        _ => files::accept(cx, results.winners()),
    }
}

/// Moves the Explore screen to its function's next or previous candidate, and makes that the chosen member.
fn go_to_candidate(cx: &mut Context, results: Arc<Results>, action: Action) {
    cx.send(move |explore: &mut Explore, cx| match explore.go_to_candidate(action) {
        Ok(Start { group, member, .. }) => {
            let finding = &results.survey.findings()[group];
            cx.say(format!("{}. {}", finding.extent(), reason(&results.survey, finding, finding.members[member])));
            cx.send(move |candidates: &mut Candidates, _| candidates.choose(group, member));
        }
        Err(reason) => cx.say(reason),
    });
}
