//! The items behind the estimates, for fitting their prices to what a compiler makes.

use std::collections::BTreeMap;

use super::appraisal::union;
use super::auction::Auction;
use super::items::Itemiser;
use super::liveness::Liveness;
use super::prices::Item;
use super::tokens::is_hint;
use crate::outline::merge::NAME;
use crate::similar::Window;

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

impl Auction<'_> {
    pub(super) fn tally(&self) -> Tally {
        let (search, prices) = (self.appraiser.search, self.appraiser.prices);
        let (pool, mut tally) = (&search.document.pool, Tally::default());
        let name = |window: Window| pool.spelling(window.function().header.name).into_owned();
        let mut items = vec![Vec::new(); search.sequence.tokens().len()];
        for body in search.sequence.bodies() {
            let liveness = Liveness::new(body);
            let itemiser = Itemiser::new(search.document, &body.function, &liveness);
            let counts = tally.functions.entry(name(body.window(0..1))).or_default();
            for (&inst, items) in body.insts().iter().zip(&mut items[body.start as usize..]) {
                if !is_hint(pool, &body.function, &body.function[inst]) {
                    itemiser.itemise(inst, &mut |item| items.push(item));
                    add(counts, items.iter().map(|&item| (item, 1)));
                }
            }
            let most = self.appraiser.strip.pressures[body.start as usize].below.map(|most| most.min(prices.preserved));
            add(
                counts,
                [
                    (Item::Function, 1),
                    (Item::Frame, most.is_some().into()),
                    (Item::SharedSaved, most.unwrap_or(0).into()),
                ],
            );
        }
        for (turn, (lead, bid)) in self.winners.iter().enumerate() {
            let held = |start, count| {
                items[self.candidate(*lead, start).range()].iter().flatten().map(move |&item| (item, count))
            };
            let (first, shared) = (bid.sites[0].start, tally.changes.entry(format!("{NAME}{turn}")).or_default());
            add(shared, held(first, 1).chain(self.appraiser.function(&bid.outline, first, &union(&bid.sites))));
            for site in &bid.sites {
                let host = name(search.sequence.window(self.candidate(*lead, site.start)));
                add(tally.changes.entry(host).or_default(), held(site.start, -1).chain(site.items.iter().copied()));
            }
        }
        tally
    }
}
