//! The `size` policy: the groups that save the most bytes.
//!
//! The module is laid out as a [`strip`] of cells, each with its price. [`search`] grows every repeat cell by cell and
//! keeps its best lengths, [`appraisal`] costs a group exactly, and [`auction`] settles who gets contested code.

mod appraisal;
mod auction;
mod findings;
mod heat;
mod items;
mod layer;
mod liveness;
mod prices;
mod search;
mod strip;
mod tally;
mod tokens;

use self::appraisal::Appraiser;
use self::auction::Auction;
use self::prices::Prices;
use self::strip::Strip;
pub use self::tally::Tally;
pub(super) use self::tokens::SizeTokens;
use crate::outline::findings::Finding;
use crate::outline::input::{Cancelled, Context, Costs};

pub(super) fn decide(search: Context) -> Result<Vec<Finding>, Cancelled> {
    with_auction(search, |auction| auction.findings())
}

pub(super) fn tally(search: Context) -> Result<Tally, Cancelled> {
    with_auction(search, |auction| auction.tally())
}

fn with_auction<T>(search: Context, read: impl FnOnce(&Auction) -> T) -> Result<T, Cancelled> {
    let prices = match search.options.costs {
        Costs::Counted => Prices::for_target(search.rules),
        Costs::Ignored => Prices::of_coverage(),
    };
    let strip = Strip::new(search, &prices);
    let leads = search::leads(&strip, &prices, search.options.explained, search.progress)?;
    Ok(read(&auction::run(Appraiser { search, strip: &strip, prices: &prices }, leads)?))
}
