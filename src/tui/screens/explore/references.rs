//! Definitions, uses, callers and callees.

use rustc_hash::FxHashSet;

use super::jumps::show_item;
use super::state::Explore;
use crate::graph::{Charset, shorten};
use crate::syntax::{Document, Global, GlobalKind};
use crate::tui::context::{Context, on};
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker};
use crate::tui::look::{Rich, Role};
use crate::workspace::references::{self, Mention};
use crate::workspace::{RowKind, names, title};

/// A line of the module as a choice, which leads to its place.
pub fn mention_item(document: &Document, mention: Mention) -> Item<u32> {
    let within = shorten(&title(document, mention.within), 40, Charset::Unicode).to_string();
    Item::new(Rich::new(Role::Strong, within + "  ").code(names::readable_line(&mention.line)), "", mention.offset)
}

impl Explore {
    /// Follows the chosen name, or else the row's likeliest: a global, a branch target, or the first operand.
    pub(super) fn go_to_definition(&mut self, cx: &mut Context) {
        let Some(sheet) = self.sheet.clone() else { return };
        let (code, listing) = (&self.code, &sheet.listing);
        if listing.rows()[code.row()].kind == RowKind::Label {
            return self.list_uses(cx);
        }
        let line = listing.line(code.row());
        let operands = names::in_line(line).filter(|at| !line[at.end..].starts_with(" = "));
        let is_known = |at: &std::ops::Range<usize>| references::definition(listing, &line[at.clone()]).is_some();
        let likeliest = operands.min_by_key(|at| {
            (!line[at.start..].starts_with('@'), !line[..at.start].ends_with("label "), !is_known(at))
        });
        let Some(name) = code.chosen(listing).or(likeliest.map(|at| line[at].to_owned())) else {
            return cx.say("This line names nothing to follow");
        };
        if let Some(row) = references::definition(listing, &name) {
            return self.jump_to_row(row);
        }
        let document = &sheet.document;
        match references::item(document, &name).map(|span| (span, document.global_at(span.start))) {
            Some((_, Some(global))) if document.kind(global) == GlobalKind::Definition => {
                self.jump(cx, global, |_, _| {})
            }
            Some((span, _)) => show_item(cx, span),
            None => cx.fail(format!("{name} is not defined")),
        }
    }

    pub(super) fn list_uses(&mut self, cx: &mut Context) {
        let Some((sheet, name)) = self.sheet.clone().zip(self.value()) else {
            return cx.say("There is no name at the cursor");
        };
        if let Some(global) =
            sheet.document.lookup(sheet.document.pool.name_from_user(&name)).filter(|_| name.starts_with('@'))
        {
            return list_mentions(cx, global, format!("Uses of {name}"), |_| true);
        }
        let listing = &sheet.listing;
        let item = |row: usize| {
            let block = listing.rows()[row].block.map_or("", |block| listing.label(block));
            Item::new(Rich::default().code(listing.shown(row).trim_start()), block, listing.rows()[row].offset)
        };
        offer(cx, format!("Uses of {name}"), references::uses(listing, &name).into_iter().map(item).collect());
    }

    pub(super) fn list_callers(&mut self, cx: &mut Context) {
        if let Some(sheet) = self.sheet.clone() {
            list_mentions(cx, sheet.global, format!("Callers of {}", sheet.title), |mention| mention.is_call);
        }
    }

    pub(super) fn list_callees(&mut self, cx: &mut Context) {
        let Some(sheet) = self.sheet.clone() else { return };
        let (document, mut seen) = (&sheet.document, FxHashSet::default());
        let calls = sheet.function.iter().flat_map(|function| function.all_insts().map(|inst| &function[inst]));
        let callees = calls.filter_map(|call| document.lookup(call.callee_name(&document.pool)?));
        let item = |global| {
            let note = if document.kind(global) == GlobalKind::Definition { "" } else { "declared" };
            Item::new(title(document, global), note, document.span(global).start)
        };
        let items = callees.filter(|&global| seen.insert(global)).map(item).collect();
        offer(cx, format!("Callees of {}", sheet.title), items);
    }
}

fn list_mentions(cx: &mut Context, global: Global, heading: String, wanted: fn(&Mention) -> bool) {
    let Some(document) = cx.document().cloned() else { return };
    let find = move |_: &_| {
        let mentions = references::mentions(&document, global).into_iter().filter(wanted);
        Ok(mentions.map(|mention| mention_item(&document, mention)).collect())
    };
    cx.spawn(Lane::QUERY, "searching the module", find, |cx, items| offer(cx, heading, items));
}

fn offer(cx: &mut Context, heading: String, places: Vec<Item<u32>>) {
    if places.is_empty() {
        cx.say(format!("{heading}: none"));
    } else {
        cx.open(Picker::new(heading, places, on(Explore::go_to_offset)));
    }
}
