//! The summary of a profile, which says what counts as cold in this program.

use crate::analysis::module_flags;
use crate::ir::{Field, Md};
use crate::split::options::ColdCount;
use crate::syntax::Document;

/// What the module's flags say of its profile.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct ProfileSummary {
    /// Whether there is a `ProfileSummary`. Counts then take the place of branch weights.
    pub counts_blocks: bool,
    /// The greatest count that is cold, if the module has a summary with a row for the cutoff.
    pub cold_count: Option<u64>,
}

impl ProfileSummary {
    pub fn of(document: &Document, wanted: ColdCount) -> Self {
        let flag = |name| module_flags(document).find(|flag| flag.name == name)?.value.md();
        let plain = flag("ProfileSummary");
        let cold_count = flag("CSProfileSummary").or(plain).and_then(|summary| match wanted {
            ColdCount::Fixed(count) => Some(count),
            ColdCount::Cutoff(cutoff) => least_count(document, summary, cutoff),
        });
        Self { counts_blocks: plain.is_some(), cold_count }
    }
}

/// The second number of the first row `!{cutoff, least count, blocks}` that reaches `cutoff`.
fn least_count(document: &Document, summary: Md, cutoff: u32) -> Option<u64> {
    let members = |md: Md| document.node(md).into_iter().flat_map(|node| node.fields).map(|(_, field)| field);
    let is_detailed = |&entry: &Md| members(entry).next() == Some(Field::String("DetailedSummary".into()));
    let rows = members(members(summary).filter_map(|field| field.md()).find(is_detailed)?).nth(1)?.md()?;
    let number = |field| if let Field::Const(constant) = field { document.pool.uniform_int(constant) } else { None };
    members(rows).find_map(|row| {
        let mut numbers = members(row.md()?).map(number);
        let (reach, count) = (numbers.next()??, numbers.next()??);
        (reach >= cutoff.into()).then_some(count as u64)
    })
}
