//! The Candidates screen: the groups of similar code, and what the outliner makes of them.

mod columns;
mod draw;
mod list;
mod marks;
mod search;
mod why;

use std::sync::Arc;

use strum::VariantArray;

use self::columns::Columns;
use self::list::List;
use self::search::Results;
use super::app::{App, Screen};
use super::explore::Passage;
use super::input::Action;
use super::jobs::Lane;
use super::layers::{Deed, Input, Menu, Prompt};
use super::steps::{Subject, Walk};
use super::widgets::{Cursor, Panes, TextPane};
use crate::outline::{Choice, DryRunError, Finding, Member, Options, Policy, Survey, Verdict};
use crate::trace::{Trace, counted};
use crate::workspace::{Excerpt, Marks};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
enum Pane {
    #[default]
    Groups,
    Members,
    Code,
    Reason,
    Cost,
}

/// The state of the screen.
#[derive(Default)]
pub struct Candidates {
    options: Options,
    /// The last search's results, which stay in view while the next one runs.
    results: Option<Arc<Results>>,
    /// Whether they stand for the module and the options as they are now.
    is_current: bool,
    /// What waits for the search.
    waiting: Option<Deed>,
    list: List,
    members: Cursor,
    columns: Option<Columns>,
    code: Cursor,
    /// How many cells of each column are scrolled out of view.
    left: usize,
    reason: TextPane,
    cost: TextPane,
    panes: Panes<Pane>,
    /// The place that the next "why" is compared with.
    pinned: Option<Passage>,
}

impl Candidates {
    fn current(&self) -> Option<&Arc<Results>> {
        self.results.as_ref().filter(|_| self.is_current)
    }

    /// The group at the cursor, and its member at the cursor.
    fn chosen(&self) -> Option<(&Arc<Survey>, &Finding, Member)> {
        let survey = &self.results.as_ref()?.survey;
        let finding = &survey.findings()[self.list.group()?];
        Some((survey, finding, *finding.members.get(self.members.at).unwrap_or(&finding.members[0])))
    }
}

impl App {
    pub(super) fn show_candidates(&mut self) {
        self.show(Screen::Candidates);
        self.with_survey(|app, _| app.relist(app.candidates.list.group()));
    }

    /// The group at the cursor, unless the module has changed since it was found.
    pub(super) fn group_in_view(&self) -> Option<(Arc<Survey>, usize)> {
        Some((self.candidates.current()?.survey.clone(), self.candidates.list.group()?))
    }

    /// Carries out an action if it means something here, and says whether it does.
    pub(super) fn candidates_act(&mut self, action: Action) -> bool {
        let state = &mut self.candidates;
        match action {
            Action::NextPane | Action::PreviousPane => {
                state.panes.cycle(&[Pane::Groups, Pane::Members, Pane::Code, Pane::Reason, Pane::Cost], action);
            }
            Action::Left if state.panes.focus == Pane::Code => state.left = state.left.saturating_sub(8),
            Action::Right if state.panes.focus == Pane::Code => state.left += 8,
            Action::Left => return self.move_in_candidates(Pane::Members, Action::Up),
            Action::Right => return self.move_in_candidates(Pane::Members, Action::Down),
            Action::Tails => {
                let head = state.list.toggle_tails();
                self.relist(head);
            }
            Action::FilterFate => self.pick_verdict(),
            Action::FilterFunction => {
                state.list.in_function = !state.list.in_function;
                self.relist(self.candidates.list.group());
            }
            Action::Search => self.open(Prompt::new("/", "", |app, text| {
                app.search = text.into();
                app.act(Action::NextMatch);
            })),
            Action::NextMatch | Action::PreviousMatch => self.find_group(action),
            Action::Force => self.with_survey(|app, _| app.override_group(Choice::Force)),
            Action::Exclude => self.with_survey(|app, _| app.override_group(Choice::Exclude)),
            Action::Follow | Action::NextPhase => self.with_survey(|app, _| app.step_through_group()),
            Action::ShowMember => self.with_survey(|app, _| app.show_member()),
            Action::Accept => self.with_survey(|app, _| app.accept_group()),
            Action::AcceptAll => self.with_survey(App::accept_all),
            Action::Copy => {
                let place = state.chosen().map(|(survey, _, member)| survey.whereabouts(member.candidate));
                place
                    .and_then(|place| place.line_range())
                    .into_iter()
                    .for_each(|it| self.copy(it, "the member's lines"));
            }
            _ => return self.move_in_candidates(self.candidates.panes.focus, action),
        }
        true
    }

    fn move_in_candidates(&mut self, pane: Pane, action: Action) -> bool {
        let state = &mut self.candidates;
        let members = state.chosen().map_or(0, |(_, finding, _)| finding.members.len());
        let moved = match pane {
            Pane::Groups => state.list.cursor.step(action, state.list.rows().len()),
            Pane::Members => state.members.step(action, members),
            Pane::Code => state.code.step(action, state.columns.as_ref().map_or(0, Columns::height)),
            Pane::Reason => state.reason.step(action),
            Pane::Cost => state.cost.step(action),
        };
        self.show_group();
        moved
    }

    /// Takes a click, a drag or a notch of the wheel.
    pub(super) fn candidates_pointer(&mut self, input: Input) {
        let state = &mut self.candidates;
        match input {
            Input::Wheel(point, action) if let Some(pane) = state.panes.at(point) => {
                self.move_in_candidates(pane, action);
            }
            Input::Click(point) if let Some(pane) = state.panes.at(point) => {
                let members = state.chosen().map_or(0, |(_, finding, _)| finding.members.len());
                state.panes.focus = pane;
                state.list.cursor.click(point, state.list.rows().len());
                state.members.click(point, members);
                state.code.click(point, state.columns.as_ref().map_or(0, Columns::height));
                self.show_group();
            }
            _ => {}
        }
    }

    /// Applies the filters anew, with the cursor on `group` if that passes them.
    fn relist(&mut self, group: Option<usize>) {
        let (state, function) = (&mut self.candidates, self.explore.sheet.as_ref().map(|sheet| sheet.symbol.as_str()));
        let Some(results) = &state.results else { return };
        let function = function.and_then(|symbol| results.survey.document().definition_named(symbol).ok());
        state.list.rebuild(results, function, group);
        self.show_group();
    }

    /// Has the code of the group at the cursor printed, unless it is.
    pub(super) fn show_group(&mut self) {
        let (state, detail) = (&mut self.candidates, self.detail);
        let (Some(results), Some(group)) = (&state.results, state.list.group()) else { return state.columns = None };
        let (survey, is_new) = (results.survey.clone(), state.list.take_move());
        if is_new {
            let finding = &survey.findings()[group];
            state.members.at = finding.members.iter().position(|&it| it == finding.representative()).unwrap_or(0);
            (state.code, state.left, state.reason, state.cost) = Default::default();
        }
        let page = columns::Page::around(&survey, group, state.members.at, detail);
        if state.columns.as_ref().is_some_and(|columns| columns.shows(&survey, page)) {
            self.jobs.cancel(Lane::Group);
        } else {
            let print = move |_: &_| Ok(Columns::of(survey, page));
            self.spawn(Lane::Group, "", print, |app, columns| app.candidates.columns = Some(columns));
        }
    }

    fn pick_verdict(&mut self) {
        let Some(results) = &self.candidates.results else { return };
        let findings = results.survey.findings();
        let filter = |verdict: Option<Verdict>| {
            move |app: &mut App| {
                app.candidates.list.verdict = verdict;
                app.relist(app.candidates.list.group());
            }
        };
        let all = Menu::new("Fate").choice('0', format!("any ({})", findings.len()), filter(None));
        let menu = ('1'..).zip(Verdict::VARIANTS).fold(all, |menu, (key, &verdict)| {
            let count = findings.iter().filter(|finding| list::has_verdict(finding, verdict)).count();
            menu.choice(key, format!("{verdict} ({count})"), filter(Some(verdict)))
        });
        self.open(menu);
    }

    fn find_group(&mut self, action: Action) {
        let state = &mut self.candidates;
        if state.results.as_ref().is_some_and(|results| state.list.find(&results.survey, &self.search, action)) {
            self.show_group();
        } else {
            self.fail(format!("No group has a member in a function named \"{}\"", self.search));
        }
    }

    /// Forces or excludes the member if its pane has the focus, and else the group; or takes that back.
    fn override_group(&mut self, choice: Choice) {
        let state = &mut self.candidates;
        let Some((survey, finding, _)) = state.chosen() else { return };
        let member = survey.member_keys(finding).into_iter().nth(state.members.at);
        let key = survey.key(finding);
        state.options.choices.toggle(key, member.filter(|_| state.panes.focus == Pane::Members), choice);
        // Its fate is about to change, and the cursor is to follow it.
        state.list.verdict = None;
        self.search_again();
    }

    pub(super) fn switch_policy(&mut self) {
        let policy = &mut self.candidates.options.policy;
        *policy = if *policy == Policy::Size { Policy::Llvm } else { Policy::Size };
        let said = format!("The {policy} policy decides");
        self.say(said);
        self.search_again();
    }

    fn step_through_group(&mut self) {
        let Some((survey, group)) = self.group_in_view() else { return };
        self.step_through(Subject::Group, move |control| {
            let mut trace = Trace::recording();
            let result = match survey.dry_run(group, &search::progress(control), &mut trace) {
                Err(DryRunError::Cancelled(cancelled)) => return Err(cancelled.into()),
                result => result.map_err(|error| error.to_string()),
            };
            let finding = &survey.findings()[group];
            let ranges = finding.regions().map(|region| Excerpt::of(survey.window(region))).collect();
            Ok(Walk { title: title(finding), ranges, steps: trace.into_steps(), result })
        });
    }

    fn accept_group(&mut self) {
        let Some((survey, group)) = self.group_in_view() else { return };
        let label = title(&survey.findings()[group]);
        self.accept(label, move || Ok(survey.dry_run(group, &Default::default(), &mut Trace::off())?));
    }

    fn accept_all(&mut self, survey: Arc<Survey>) {
        match survey.winners().len() {
            0 => self.fail("No group is outlined, so there is nothing to accept"),
            count => self
                .accept(format!("outline {}", counted(count, "group")), move || Ok(survey.outline(&mut Trace::off())?)),
        }
    }

    /// Opens the member's function, with the cursor on what decided its fate.
    fn show_member(&mut self) {
        let Some((survey, finding, member)) = self.candidates.chosen() else { return };
        let window = survey.window(member.candidate);
        let culprit = member.fate.site().and_then(|site| site.inst(window.function()));
        let (marks, at) = (Marks::Range(window.first(), window.last()), culprit.unwrap_or(window.first()));
        let reason = why::reason(survey, finding, member);
        self.jump(window.body.global, move |app| {
            app.explore.go_to_inst(at);
            app.mark_on_arrival(marks);
            app.say(reason);
        });
    }

    /// What is most worth doing now.
    pub(super) fn candidates_hints(&self) -> Vec<Action> {
        use Action::*;
        vec![
            Follow,
            ShowMember,
            Policy,
            FilterFate,
            Force,
            Exclude,
            Measure,
            AcceptAll,
            Tails,
            FilterFunction,
            NextPane,
            Back,
        ]
    }
}

fn title(finding: &Finding) -> String {
    format!("outline a group of {}", counted(finding.length() as usize, "instruction"))
}
