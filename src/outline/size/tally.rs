//! The items behind the estimates, for fitting their sizes to what a compiler makes.

use std::collections::BTreeMap;

use super::model::Model;
use super::selection::GroupSelection;
use crate::analysis::is_hint;
use crate::cost::Lowering;

use crate::similar::Window;
use crate::targets::Item;

/// How often each item occurs, by its name.
type Counts = BTreeMap<&'static str, i32>;

/// What the `size` policy expects of each function, in items.
#[derive(Default, Debug)]
pub struct Tally {
    /// Each function of the module as it is.
    pub functions: BTreeMap<String, Counts>,
    /// What outlining adds to a function, less what it takes away. A shared function is all added.
    pub changes: BTreeMap<String, Counts>,
}

fn add(counts: &mut Counts, items: impl IntoIterator<Item = (Item, i32)>) {
    items.into_iter().for_each(|(item, count)| *counts.entry(item.into()).or_default() += count);
}

impl GroupSelection<'_> {
    pub fn tally(&self) -> Tally {
        let Model { context, costs, .. } = self.model;
        let (pool, mut tally) = (&context.document.pool, Tally::default());
        let name = |window: Window| pool.spelling(window.function().header.name).into_owned();
        let mut items = vec![Vec::new(); context.sequence.tokens().len()];
        for body in context.sequence.bodies() {
            let lowering = Lowering::new(context.document, costs, body);
            let counts = tally.functions.entry(name(body.window(0..1))).or_default();
            for (&inst, items) in body.insts().iter().zip(&mut items[body.start as usize..]) {
                if !is_hint(pool, &body.function, &body.function[inst]) {
                    lowering.items_of(inst, &mut |item| items.push(item));
                    add(counts, items.iter().map(|&item| (item, 1)));
                }
            }
            add(counts, lowering.function_items());
        }
        for (winner, shared_name) in self.winners.iter().zip(self.names()) {
            let group = &self.groups[winner.group];
            let code = |member, count| {
                items[self.region(winner.group, member).range()].iter().flatten().map(move |&item| (item, count))
            };
            let shared = tally.changes.entry(shared_name).or_default();
            add(shared, code(&winner.members[0], 1).chain(self.model.function_items(&group.shape, &group.function)));
            for member in &winner.members {
                let host = tally.changes.entry(name(self.model.window(member.start, group.shape.len))).or_default();
                add(host, code(member, -1));
                self.model.itemise(group, member.start, |item, count| add(host, [(item, count)]));
            }
        }
        tally
    }
}
