//! Picking one case of a switch, to read it alone.

use std::cmp::Reverse;

use super::blocks::callees;
use super::state::{Explore, FocusKind};
use crate::analysis::Sources;
use crate::graph::{Case, blocks_of_case, cases_of};
use crate::ir::{Block, Function};
use crate::origins::SourceTexts;
use crate::toolchain::source_texts;
use crate::tui::context::{Context, on};
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker};
use crate::tui::look::{Rich, Role};
use crate::workspace::Sheet;

/// How many lines above its code the label of a case is looked for.
const FARTHEST_LABEL: u32 = 60;

/// A case, as the user has picked it.
#[derive(Clone)]
struct PickedCase {
    title: String,
    switch: Block,
    target: Block,
}

impl Explore {
    /// Offers the cases of the cursor's switch, or else of all switches, the largest first.
    pub(super) fn pick_case(&mut self, cx: &mut Context) {
        let (Some(sheet), cursor) = (self.sheet.clone(), self.block()) else { return };
        let texts = source_texts(cx.options.file.as_deref());
        let list = move |_: &_| Ok(items(&sheet, cursor, &texts));
        cx.spawn(Lane::QUERY, "listing the cases", list, |cx, items| match items.is_empty() {
            true => cx.say("This function has no switch"),
            false => cx.open(Picker::new("Cases", items, on(Self::focus_on_case))),
        });
    }

    fn focus_on_case(&mut self, cx: &mut Context, PickedCase { title, switch, target }: PickedCase) {
        let Some(cfg) = self.sheet.as_ref().and_then(|sheet| sheet.cfg.as_ref()) else { return };
        let blocks = blocks_of_case(cfg, switch, target);
        self.note_jump();
        self.focus_on(cx, title, blocks, target, FocusKind::Case);
    }
}

fn items(sheet: &Sheet, cursor: Option<Block>, texts: &SourceTexts) -> Vec<Item<PickedCase>> {
    let Some(function) = &sheet.function else { return Vec::new() };
    let mut switches: Vec<_> = sheet.blocks().map(|block| (block, cases_of(function, block))).collect();
    switches.retain(|(_, cases)| !cases.is_empty());
    if switches.iter().any(|(block, _)| Some(*block) == cursor) {
        switches.retain(|(block, _)| Some(*block) == cursor);
    }
    switches.sort_by_key(|(_, cases)| Reverse(cases.len()));
    let mut sources = Sources::new(&sheet.document);
    let mut item = |switch: Block, Case { target, label, numbers }: &Case| {
        let labels = source_labels(function, switch, *target, &mut sources, texts).join(" ");
        let (callees, target_name) = (callees(sheet, *target).join(", "), sheet.listing.label(*target));
        let head = if label.starts_with("default") { label.clone() } else { format!("case {label}") };
        let about = if labels.is_empty() { Rich::default().dim(&callees) } else { Rich::new(Role::Source, &labels) };
        let numbers = numbers.iter().map(i128::to_string).collect::<Vec<_>>().join(" ");
        let key = format!("{numbers} {} {head} {callees}", labels.replace(':', " "));
        let first_label = labels.split([' ', ':']).find(|word| !matches!(*word, "" | "case" | "default"));
        let title = first_label.map_or(head.clone(), |name| format!("{head} ({name})"));
        let detail = format!("{} → {target_name}", sheet.listing.label(switch));
        Item::new(Rich::from(format!("{head:16} ")).then(about), detail, PickedCase { title, switch, target: *target })
            .found_by(key)
    };
    let cases = switches.iter().flat_map(|(switch, cases)| cases.iter().map(move |case| (*switch, case)));
    cases.map(|(switch, case)| item(switch, case)).collect()
}

/// The `case` labels in the source that stand nearest above the code of `target`, below the `switch`.
fn source_labels(
    function: &Function,
    switch: Block,
    target: Block,
    sources: &mut Sources,
    texts: &SourceTexts,
) -> Vec<String> {
    let mut find = || {
        let head = sources.frames(function[function.terminator(switch)?].location?).into_iter().next()?;
        // A block may be empty but for its branch, or hold code that was hoisted from above.
        let locations = function.insts(target).filter_map(|inst| function[inst].location);
        let frames = locations.flat_map(|location| sources.frames(location));
        let own = frames
            .filter(|it| it.call == head.call && it.place.file == head.place.file && it.place.line > head.place.line);
        let (line, text) = (own.map(|frame| frame.place.line).min()?, texts.get(&head.place.file)?);
        let above = (line.saturating_sub(FARTHEST_LABEL).max(head.place.line + 1)..=line).rev();
        let lines = above.filter_map(|number| text.line(number)).map(str::trim).filter(|line| !line.starts_with('#'));
        let label = |line: &str| {
            let is_label = line.starts_with("default") || line.split([' ', '(']).next()?.ends_with("case");
            Some(line.split(['{', '/']).next()?.trim_end().to_owned()).filter(|_| is_label)
        };
        Some(lines.map(label).skip_while(Option::is_none).map_while(|label| label).collect::<Vec<_>>())
    };
    find().unwrap_or_default().into_iter().rev().collect()
}
