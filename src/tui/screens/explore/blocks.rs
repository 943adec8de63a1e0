//! Picking a block: any of the function's, or one at the other end of an edge.

use rustc_hash::FxHashSet;

use super::state::Explore;
use crate::graph::{Case, cases_of};
use crate::ir::{Block, Op};
use crate::remarks::short_name;
use crate::tui::context::{Context, on};
use crate::tui::layers::{Item, Picker};
use crate::tui::look::Rich;
use crate::wording::counted;
use crate::workspace::Sheet;
use crate::workspace::names::readable;

/// How many neighbours the border of the graph names on either side.
const MOST_NAMED: usize = 3;

impl Explore {
    pub(super) fn pick_block(&mut self, cx: &mut Context) {
        let Some(sheet) = self.sheet.clone() else { return };
        offer_blocks(cx, "Blocks".into(), sheet.blocks().map(|block| item(&sheet, "", block)).collect());
    }

    pub(super) fn pick_edge(&mut self, cx: &mut Context) {
        let Some((sheet, block)) = self.sheet.clone().zip(self.block()) else { return };
        let Some((function, cfg)) = sheet.function.as_ref().zip(sheet.cfg.as_ref()) else { return };
        let (successors, listing) = (cfg.successors(block), &sheet.listing);
        let is_fork =
            successors.len() == 2 && function.terminator(block).is_some_and(|inst| function[inst].op == Op::Br);
        let branch = |(index, &to): (usize, &Block)| {
            item(&sheet, if is_fork { ["true → ", "false → "][index] } else { "→ " }, to)
        };
        let case = |Case { target, label, numbers }| {
            let prefix = format!("{}{label} → ", if label.starts_with("default") { "" } else { "case " });
            let numbers: String = numbers.iter().map(|number: &i128| format!(" {number}")).collect();
            item(&sheet, &prefix, target).also_found_by(&numbers)
        };
        let out: Vec<_> = match cases_of(function, block) {
            cases if cases.is_empty() => successors.iter().enumerate().map(branch).collect(),
            cases => cases.into_iter().map(case).collect(),
        };
        let mut seen = FxHashSet::default();
        let into =
            cfg.predecessors(block).iter().filter(|&&from| seen.insert(from)).map(|&from| item(&sheet, "← ", from));
        offer_blocks(cx, format!("Edges of {}", listing.label(block)), out.into_iter().chain(into).collect());
    }
}

fn offer_blocks(cx: &mut Context, heading: String, items: Vec<Item<Block>>) {
    let go = |explore: &mut Explore, _: &mut Context, block| {
        explore.note_jump();
        explore.go_to_block(block);
    };
    cx.open(Picker::new(heading, items, on(go)));
}

/// The first few functions that a block calls.
pub fn callees(sheet: &Sheet, block: Block) -> Vec<String> {
    let (pool, insts) =
        (&sheet.document.pool, sheet.function.iter().flat_map(|it| it.insts(block).map(|inst| &it[inst])));
    let symbols = insts.filter_map(|inst| inst.callee_name(pool)).map(|name| pool.stem(name));
    symbols.filter(|name| !name.starts_with("llvm.")).take(MOST_NAMED).map(short_name).collect()
}

/// A block with what it calls, since a number says nothing of it.
fn item(sheet: &Sheet, prefix: &str, block: Block) -> Item<Block> {
    let rows = sheet.listing.rows_of_block(block);
    let callees = callees(sheet, block);
    let name = format!("{prefix}{}", readable(sheet.listing.label(block)));
    let item =
        Item::new(Rich::from(format!("{name:24} ")).dim(callees.join(", ")), counted(rows.len() - 1, "line"), block);
    item.found_by([name].into_iter().chain(callees).collect::<Vec<_>>().join(" "))
}

/// The blocks that lead to `block` and those that it leads to, which in a large graph are often out of view.
pub fn neighbours(sheet: &Sheet, block: Block) -> Option<String> {
    let side = |arrow: &str, blocks: &[Block]| match blocks.len() {
        0 => None,
        1..=MOST_NAMED => {
            let blocks = blocks.iter().enumerate().filter(|&(index, it)| !blocks[..index].contains(it)).map(|it| it.1);
            Some(format!(
                "{arrow} {}",
                blocks.map(|&it| readable(sheet.listing.label(it))).collect::<Vec<_>>().join(", ")
            ))
        }
        count => Some(format!("{arrow} {count} edges")),
    };
    let cfg = sheet.cfg.as_ref()?;
    let sides: Vec<_> =
        [side("←", cfg.predecessors(block)), side("→", cfg.successors(block))].into_iter().flatten().collect();
    (!sides.is_empty()).then(|| sides.join("  "))
}
