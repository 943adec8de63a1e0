//! The remarks in the gutters and at the cursor, and the ways to get to one.

use std::sync::Arc;

use super::preview::PaneText;
use super::remark_files::{ask_for_remarks, is_reading_remarks, remark_files_name};
use super::state::{Explore, Pane};
use crate::remarks::Remark;
use crate::tui::context::{Context, on};
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::{PickedRemark, RemarkPicker};
use crate::tui::look::{Paragraph, Rich, Role, remark_sign, remark_text};
use crate::wording::counted;
use crate::workspace::remarks::{RemarkId, RemarkList, RemarkSite, Selection};
use crate::workspace::{RowKind, Sheet};

const OPT_REMARKS: Lane = Lane::new("placing opt's remarks").holding_input();

/// How many remarks are spelled out below the panes.
const MOST_SHOWN: usize = 40;

const BEING_READ: &str = "The remarks are being read…";

/// The sign of the first remark, or a blank.
pub fn first_sign(selection: &Selection, ids: impl IntoIterator<Item = RemarkId>) -> Rich {
    ids.into_iter().next().map_or(" ".into(), |id| remark_sign(selection.list[id].remark.kind))
}

/// The remarks of a row of the IR. Those on the whole function stand at its first.
pub fn remarks_of_row(selection: &Selection, sheet: &Sheet, row: usize) -> impl Iterator<Item = RemarkId> {
    let inst = sheet.listing.rows().get(row).and_then(|row| row.inst());
    let is_first_row = inst.map_or(row == 0, |inst| sheet.listing.row_of_inst(inst) == Some(row));
    selection.at(RemarkSite { global: sheet.global, inst }).take_while(move |_| is_first_row)
}

impl Explore {
    /// The remarks to show. The ids of a draft are not those that they were placed by.
    pub(super) fn shown_remarks(&self) -> Option<Arc<Selection>> {
        self.remarks.shown().filter(|_| self.editor.is_none()).cloned()
    }

    /// The remarks of the source line, the block or the row that the cursor is on. The one that was picked is first.
    fn remarks_at_cursor(&self, selection: &Selection) -> Vec<RemarkId> {
        let Some(sheet) = &self.sheet else { return Vec::new() };
        let (listing, row) = (&sheet.listing, self.code.row());
        let is_label = listing.rows().get(row).is_some_and(|row| row.kind == RowKind::Label);
        let rows = self.block().filter(|_| is_label).map_or(row..row + 1, |block| listing.rows_of_block(block));
        let mut ids: Vec<_> = match self.source.file.as_ref().filter(|_| self.panes.focus == Pane::Source) {
            Some(file) => selection.on_line(file, self.source.cursor.at as u32 + 1).collect(),
            None => rows.flat_map(|row| remarks_of_row(selection, sheet, row)).collect(),
        };
        ids.sort_by_key(|&id| Some(id) != self.remarks.picked);
        ids
    }

    /// The remarks at the cursor, if any are open.
    pub(super) fn describe_remarks(&self, cx: &Context) -> Option<PaneText> {
        let selection = self.shown_remarks().filter(|selection| selection.list.count() > 0)?;
        let ids = self.remarks_at_cursor(&selection);
        let mut title = Rich::from(if ids.is_empty() { "Remarks".into() } else { counted(ids.len(), "remark") });
        if self.remarks.of_opt.is_some() {
            title = title.text(" of opt");
        }
        if !selection.query.trim().is_empty() {
            title = title.dim(format!(" · only {} · {} shows all", selection.query.trim(), cx.key(Action::Back)));
        }
        let mut paragraphs: Vec<_> =
            ids.iter().take(MOST_SHOWN).map(|&id| remark_text(&selection.list[id]).hanging(2)).collect();
        if ids.is_empty() {
            let key = |action| Rich::new(Role::Accent, cx.key(action));
            let advice = Rich::default().dim("None here. ").then(key(Action::NextRemark)).dim(" goes to the next, ");
            let advice = advice.then(key(Action::Remarks)).dim(" lists them, and ").then(key(Action::Mark));
            paragraphs.push(Paragraph::new(advice.dim(" marks a block to extract.")));
        } else if ids.len() > MOST_SHOWN {
            let rest = format!("and {} more; {} lists them", ids.len() - MOST_SHOWN, cx.key(Action::Remarks));
            paragraphs.push(Paragraph::new(Rich::default().dim(rest)));
        }
        Some(PaneText { title, paragraphs })
    }

    pub(super) fn list_remarks(&mut self, cx: &mut Context) {
        let Some(selection) = self.remarks.shown().cloned() else {
            self.remarks.is_list_wanted = is_reading_remarks(cx);
            return if self.remarks.is_list_wanted { cx.say(BEING_READ) } else { ask_for_remarks(cx) };
        };
        let source = if self.remarks.of_opt.is_some() { "opt".into() } else { remark_files_name(cx) };
        let start = self.remarks_at_cursor(&selection).first().copied().filter(|_| self.panes.focus != Pane::Graph);
        cx.open(RemarkPicker::new(format!("Remarks of {source}"), selection, start, on(Self::remark_picked)));
    }

    fn remark_picked(&mut self, cx: &mut Context, picked: PickedRemark) {
        self.remarks.select(picked.selection.clone());
        self.go_to_remark(cx, picked);
    }

    /// Shows the remarks of a run of `opt` on the module as it is now, and goes to one of them.
    pub fn go_to_remark_of_opt(&mut self, cx: &mut Context, picked: PickedRemark) {
        self.remarks.of_opt = Some(picked.selection.clone());
        self.go_to_remark(cx, picked);
    }

    /// Shows the remarks of the run of `opt` whose result the module now is.
    pub fn adopt_remarks_of_opt(&mut self, cx: &mut Context, remarks: Arc<[Arc<Remark>]>) {
        let Some(document) = cx.document().cloned().filter(|_| !remarks.is_empty()) else { return };
        let work = move |_: &_| Ok(Selection::new(Arc::new(RemarkList::new(&document, &remarks)), String::new()));
        cx.spawn_for(OPT_REMARKS, "placing the remarks", work, |this: &mut Self, _, selection| {
            (this.remarks.of_opt, this.remarks.picked) = (Some(Arc::new(selection)), None);
        });
    }

    fn go_to_remark(&mut self, cx: &mut Context, PickedRemark { selection, id }: PickedRemark) {
        self.remarks.picked = Some(id);
        match selection.list[id].site() {
            Some(site) => self.jump(cx, site.global, move |this, cx| this.arrive_at_remarks(cx, site)),
            None => cx.say(remark_text(&selection.list[id])),
        }
    }

    /// Goes to the next row that has remarks, or the previous one, and on into other functions.
    pub(super) fn next_remark(&mut self, cx: &mut Context, action: Action) {
        let (Some(selection), Some(sheet)) = (self.shown_remarks(), &self.sheet) else {
            return if is_reading_remarks(cx) { cx.say(BEING_READ) } else { ask_for_remarks(cx) };
        };
        let (rows, row) = (sheet.listing.rows(), self.code.row());
        let above = rows.iter().take(row + 1).rev().find_map(|row| row.inst());
        let here = RemarkSite { global: sheet.global, inst: above };
        let is_below = row > 0 && self.inst().is_none();
        let found = match action {
            Action::NextRemark => selection.site_after(here),
            _ if is_below && selection.at(here).next().is_some() => Some(here),
            _ => selection.site_before(here),
        };
        match found {
            Some(site) if site.global == sheet.global => self.arrive_at_remarks(cx, site),
            Some(site) => self.jump(cx, site.global, move |this, cx| this.arrive_at_remarks(cx, site)),
            None => cx.say(format!("No remark has a place in this module; {} lists them", cx.key(Action::Remarks))),
        }
    }

    fn arrive_at_remarks(&mut self, cx: &mut Context, site: RemarkSite) {
        match site.inst {
            Some(inst) => self.go_to_inst(inst),
            None => self.code.go(0),
        }
        (self.panes.focus, self.preview_pane) = (Pane::Code, Default::default());
        // The pane below is taken by the marks.
        if let Some(PaneText { paragraphs, .. }) = self.describe_remarks(cx).filter(|_| !self.marks.is_empty()) {
            cx.say(paragraphs[0].text.clone());
        }
    }

    /// Drops the filter, or else the remarks of `opt` where they hide those of files. Says whether there was either.
    pub(super) fn widen_remarks(&mut self, cx: &mut Context) -> bool {
        let Some(selection) = self.remarks.shown().cloned() else { return false };
        if selection.query.trim().is_empty() {
            return self.remarks.of_files.is_some() && self.remarks.of_opt.take().is_some();
        }
        let work = move |_: &_| Ok(Arc::new(Selection::new(selection.list.clone(), String::new())));
        cx.spawn_for(Lane::QUERY, "filtering", work, |this: &mut Self, cx, selection| {
            this.remarks.select(selection);
            cx.say("All remarks show again");
        });
        true
    }
}
