//! Picking a block: any of the function's, or one at the other end of an edge.

use rustc_hash::FxHashSet;

use super::state::Explore;
use crate::ir::{Block, Function, Op, TypeKind, Value};
use crate::syntax::demangle;
use crate::tui::context::{Context, on};
use crate::tui::layers::{Item, Picker};
use crate::tui::look::Rich;
use crate::wording::counted;
use crate::workspace::Sheet;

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
        let switch = function.terminator(block).map(|inst| &function[inst]).filter(|data| data.op == Op::Switch);
        let is_fork =
            successors.len() == 2 && function.terminator(block).is_some_and(|inst| function[inst].op == Op::Br);
        let prefix = |index: usize| match switch {
            Some(_) if index == 0 => "default → ".into(),
            Some(switch) => format!("case {} → ", case(&sheet, function, switch.operands[2 * index])),
            None if is_fork => ["true → ", "false → "][index].into(),
            None => "→ ".into(),
        };
        let out = successors.iter().enumerate().map(|(index, &to)| item(&sheet, &prefix(index), to));
        let mut seen = FxHashSet::default();
        let into =
            cfg.predecessors(block).iter().filter(|&&from| seen.insert(from)).map(|&from| item(&sheet, "← ", from));
        offer_blocks(cx, format!("Edges of {}", listing.label(block)), out.chain(into).collect());
    }
}

fn offer_blocks(cx: &mut Context, heading: String, items: Vec<Item<Block>>) {
    let go = |explore: &mut Explore, _: &mut Context, block| {
        explore.note_jump();
        explore.go_to_block(block);
    };
    cx.open(Picker::new(heading, items, on(go)));
}

/// A case's number. LLVM spells it with a sign, where the source often has none.
fn case(sheet: &Sheet, function: &Function, value: Value) -> String {
    match (function.int_of(value), &sheet.document.pool[function.type_of(value)]) {
        (Some(number @ ..0), &TypeKind::Int(bits @ 2..=64)) => format!("{} or {number}", number + (1 << bits)),
        _ => value.constant().map(|constant| sheet.document.constant_text(constant)).unwrap_or_default(),
    }
}

/// A block with what it calls, since a number says nothing of it.
fn item(sheet: &Sheet, prefix: &str, block: Block) -> Item<Block> {
    let rows = sheet.listing.rows_of_block(block);
    let insts = sheet.function.iter().flat_map(|function| function.insts(block).map(|inst| &function[inst]));
    let callees =
        insts.filter_map(|inst| inst.callee_name(&sheet.document.pool)).map(|name| sheet.document.pool.stem(name));
    let callees: Vec<_> = callees.filter(|name| !name.starts_with("llvm.")).take(MOST_NAMED).map(demangle).collect();
    let name = format!("{prefix}{}", sheet.listing.label(block));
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
            Some(format!("{arrow} {}", blocks.map(|&it| sheet.listing.label(it)).collect::<Vec<_>>().join(", ")))
        }
        count => Some(format!("{arrow} {count} edges")),
    };
    let cfg = sheet.cfg.as_ref()?;
    let sides: Vec<_> =
        [side("←", cfg.predecessors(block)), side("→", cfg.successors(block))].into_iter().flatten().collect();
    (!sides.is_empty()).then(|| sides.join("  "))
}
