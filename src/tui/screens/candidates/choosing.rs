//! Forcing and excluding, and keeping that in `irx.toml`.

use anyhow::Result;

use super::state::{Candidates, Pane};
use crate::analysis::{Sources, file_name};
use crate::ir::unescaped_text;
use crate::outline::{Choice, Choices, Exclusion, ExclusionKind, GroupChoice};
use crate::syntax::{abbreviate, demangle};
use crate::toolchain::ChoicesFile;
use crate::tui::context::Context;
use crate::tui::layers::Menu;
use crate::wording::capitalised;

/// How many cells a name has in a message or a menu, and a group's title in the file.
const WIDEST_NAME: usize = 40;
const WIDEST_COMMENT: usize = 90;

impl Candidates {
    /// Reads the choices as their file has them now. After a mistake in it, the last good ones stay.
    pub(super) fn read_choices(&mut self, cx: &mut Context) {
        let Some(file) = cx.options.choices_file().filter(|_| cx.module.is_some() && !cx.has_unkept_choices) else {
            return;
        };
        let outcome = file.read().map(|choices| {
            if choices != self.options.choices && choices.count() > 0 {
                cx.say(format!("Following {}: {}", file.name(), choices.summary()));
            }
            self.options.choices = choices;
        });
        let outcome = Some(outcome.map_err(|error| format!("{error:#}")));
        if let Some(Err(error)) = outcome.as_ref().filter(|_| outcome != self.choices_read) {
            cx.fail(error);
        }
        self.choices_read = outcome;
    }

    /// Forces or excludes the member if its pane has the focus, and else the group; or takes that back.
    pub(super) fn choose_for_group(&mut self, cx: &mut Context, choice: Choice) {
        let (Some((survey, finding, _)), Some(results)) = (self.chosen(), &self.results) else { return };
        let member = survey.member_keys(finding).into_iter().nth(self.members.at);
        let chosen = GroupChoice {
            group: survey.key(finding),
            member: member.filter(|_| self.panes.focus == Pane::Members),
            choice,
        };
        let origin = self.list.group().and_then(|group| results.origins[group].get());
        let description =
            format!("{}{}", origin.map_or(String::new(), |it| it.title(WIDEST_COMMENT) + ": "), finding.extent());
        let mut choices = self.options.choices.clone();
        choices.toggle(chosen.group, chosen.member.clone(), choice);
        let done = match (choices.get(chosen.group, chosen.member.as_ref()), choice) {
            (None, _) => "took that back",
            (_, Choice::Force) => "forced",
            (_, Choice::Exclude) => "excluded",
        };
        self.keep(cx, done, choices, |file| file.toggle_group(&chosen, &description));
    }

    /// Offers to exclude the member's function, source file or section, or to take that back.
    pub(super) fn exclude_around(&mut self, cx: &mut Context) {
        let Some((survey, _, member)) = self.chosen() else { return };
        let (document, header) = (survey.document(), &survey.window(member.candidate).function().header);
        let source = header.subprogram.and_then(|subprogram| Sources::new(document).place(subprogram));
        let file = source.map(|place| place.file.to_path_buf()).or(document.source_file_name().map(Into::into));
        let patterns = [
            ('f', ExclusionKind::Function, Some(demangle(&document.pool.spelling(header.name)))),
            ('s', ExclusionKind::File, file.map(|file| file_name(&file))),
            ('e', ExclusionKind::Section, header.section.map(|section| unescaped_text(&document.pool[section]))),
        ];
        let offer = |menu: Menu, (key, kind, pattern): (char, ExclusionKind, Option<String>)| {
            let Some(pattern) = pattern else { return menu };
            let (name, exclusion) = (abbreviate(&pattern, WIDEST_NAME), Exclusion { kind, pattern });
            let verb =
                if self.options.choices.exclusions.contains(&exclusion) { "No longer exclude" } else { "Exclude" };
            menu.choice(key, format!("{verb} the {kind} {name}"), |cx| {
                cx.send(|this: &mut Self, cx| this.toggle_exclusion(cx, exclusion))
            })
        };
        cx.open(patterns.into_iter().fold(Menu::new("Take no code from"), offer));
    }

    fn toggle_exclusion(&mut self, cx: &mut Context, exclusion: Exclusion) {
        let mut choices = self.options.choices.clone();
        let was_there = choices.exclusions.extract_if(.., |other| *other == exclusion).count() > 0;
        choices.exclusions.extend((!was_there).then(|| exclusion.clone()));
        self.keep(cx, if was_there { "took that back" } else { "excluded" }, choices, |file| {
            file.toggle_exclusion(&exclusion)
        });
    }

    /// Has `edit` make the change in the file. Where there is none to write, the `choices` hold until the explorer ends.
    fn keep(
        &mut self,
        cx: &mut Context,
        done: &str,
        choices: Choices,
        edit: impl FnOnce(&ChoicesFile) -> Result<Choices>,
    ) {
        if let Some(Err(mistake)) = &self.choices_read {
            return cx.fail(mistake);
        }
        let file = cx.options.choices_file().filter(|_| !cx.has_unkept_choices);
        let said = match file.map(|file| edit(&file).map(|kept| (file.name(), kept))) {
            Some(Ok((name, kept))) => {
                self.options.choices = kept;
                format!("{}, in {name}", capitalised(done))
            }
            unkept => {
                (cx.has_unkept_choices, self.options.choices) =
                    (choices.count() > 0, Choices { file: None, ..choices });
                let why = unkept.and_then(Result::err).map(|error| format!(": {error:#}"));
                format!("{}, only until you quit{}", capitalised(done), why.unwrap_or_default())
            }
        };
        cx.say(&said);
        self.last_choice = Some(said + "; ");
        // The group's fate is about to change, and the cursor is to follow it.
        self.list.verdict = None;
    }
}
