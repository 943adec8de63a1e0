//! Why two ranges of instructions do not match.

use std::collections::BTreeSet;

use super::body::{Body, Window};
use super::matcher::{Clash, Matcher};
use super::token::{Feature, Illegal, Key, Tokens};
use crate::ir::{Op, Value};
use crate::syntax::{Document, Numbering, Printer};
use crate::wording::listed;

/// The first place where two windows part.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Mismatch {
    /// How many instructions match before it, hints aside.
    pub offset: usize,
    /// The rule that is broken there.
    pub difference: Difference,
    /// The same as a clause about the two windows, shown side by side.
    pub explanation: String,
}

/// A rule of matching that two instructions break. A `side` is 0 for the first window and 1 for the second.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Difference {
    /// This side has no instructions left.
    Ends { side: usize },
    /// This side's instruction matches nothing.
    Illegal { side: usize, why: Illegal },
    /// The sides are alike throughout, but this is the first of some instructions that match nothing.
    Cut(Illegal),
    /// The tokens differ, first in these features.
    Token([Option<Feature>; 2]),
    /// The second window has these two operands the other way round.
    Swapped([Value; 2]),
    /// This side's `value` has to face `now`, but its partner is `before`.
    Partner { side: usize, value: Value, before: Value, now: Value },
}

/// The first mismatch of two windows of any lengths, if there is one. Instructions that match nothing but are alike
/// count only if nothing else differs.
pub fn first_mismatch(document: &Document, windows: [Window; 2], policy: &dyn Tokens) -> Option<Mismatch> {
    let bodies =
        windows.map(|it| Body::of_insts(it.body.global, it.body.function.clone(), it.compared(policy), policy));
    let lens = bodies.each_ref().map(|body| body.insts().len());
    let windows = [0, 1].map(|side| bodies[side].window(0..lens[side]));
    let shorter = usize::from(lens[1] < lens[0]);
    let in_tokens = (0..lens[shorter])
        .find_map(|offset| Some((offset, token_difference(windows, offset, policy)?)))
        .or((lens[0] != lens[1]).then_some((lens[shorter], Difference::Ends { side: shorter })));
    let alike = in_tokens.map_or(lens[0], |(offset, _)| offset);
    let in_flow = || flow_mismatch(windows.map(|window| Window { end: alike, ..window }));
    let cut = || cuts(windows[0], policy).next().map(|(offset, why)| (offset, Difference::Cut(why)));
    let (offset, difference) = (alike > 0).then(in_flow).flatten().or(in_tokens).or_else(cut)?;
    Some(Mismatch { offset, difference, explanation: difference.explain(document, windows, offset, policy) })
}

fn key(window: Window, offset: usize, policy: &dyn Tokens) -> Result<Key, Illegal> {
    let mut key = Key::new();
    policy.describe(window.function(), window.data(offset), &mut key).map(|()| key)
}

/// What stands in for the key of an instruction that has none.
fn shape(window: Window, offset: usize) -> Key {
    let data = window.data(offset);
    let operands = data.operands.iter().map(|&operand| Feature::Operand(window.function().type_of(operand)));
    [Feature::Result(data.ty)].into_iter().chain(operands).chain([Feature::Operation(data.op)]).collect()
}

/// The offsets of the instructions that match nothing.
fn cuts(window: Window, policy: &dyn Tokens) -> impl Iterator<Item = (usize, Illegal)> {
    (0..window.insts().len()).filter_map(move |offset| Some((offset, key(window, offset, policy).err()?)))
}

fn token_difference(windows: [Window; 2], offset: usize, policy: &dyn Tokens) -> Option<Difference> {
    let keys = match windows.map(|window| key(window, offset, policy)) {
        [Ok(left), Ok(right)] => [left, right],
        [Err(_), Err(_)] => windows.map(|window| shape(window, offset)),
        [Err(why), _] => return Some(Difference::Illegal { side: 0, why }),
        [_, Err(why)] => return Some(Difference::Illegal { side: 1, why }),
    };
    let features =
        (0..keys[0].len().max(keys[1].len())).map(|index| keys.each_ref().map(|key| key.get(index).copied()));
    features.into_iter().find(|[left, right]| left != right).map(Difference::Token)
}

fn flow_mismatch<'a>([left, right]: [Window<'a>; 2]) -> Option<(usize, Difference)> {
    let mut matcher = Matcher::default();
    matcher.begin(left, right);
    // With all that the windows define paired first, a wrong use is blamed, and not the definition after it.
    for offset in 0..left.insts().len() {
        let [ours, theirs] =
            [left, right].map(|window| window.mentions(offset)[window.data(offset).operands.len()].value);
        matcher.unite(ours, theirs).and(matcher.unite(left.block_id(offset), right.block_id(offset))).ok();
    }
    (0..left.insts().len()).find_map(|offset| {
        let Clash { left: ours, right: theirs } = matcher.step(left, right, offset).err()?;
        let operands = |window: Window<'a>| window.mentions(offset).iter().map(|mention| mention.value);
        // Two values can pair if they have done so, or are both still free.
        let can_pair = |ours, theirs| match matcher.partner(0, ours) {
            Some(partner) => partner == theirs,
            None => matcher.partner(1, theirs).is_none(),
        };
        let mut pairs = operands(left).zip(operands(right)).take(left.data(offset).operands.len());
        if let Some((_, other)) = pairs.find(|&(our, their)| can_pair(ours, their) && can_pair(our, theirs)) {
            return Some((offset, Difference::Swapped([theirs, other].map(|id| right.body.value(id)))));
        }
        let (side, value, now) = if matcher.partner(0, ours).is_some() { (0, ours, theirs) } else { (1, theirs, ours) };
        let (this, other) = ([left, right][side].body, [right, left][side].body);
        let before = other.value(matcher.partner(side, value)?);
        let difference = Difference::Partner { side, value: this.value(value), before, now: other.value(now) };
        Some((offset, difference))
    })
}

const SIDES: [&str; 2] = ["on the left", "on the right"];

impl Difference {
    fn explain(self, document: &Document, windows: [Window; 2], offset: usize, policy: &dyn Tokens) -> String {
        let keyword = |side: usize| windows[side].data(offset).op.keyword();
        let text = |window: Window, value| Printer::new(document, window.function(), Numbering::AsInFile).value(value);
        match self {
            Difference::Ends { side } => format!("the code {} ends here", SIDES[side]),
            Difference::Illegal { side, why } => {
                format!("the `{}` {} is never matched, because {why}", keyword(side), SIDES[side])
            }
            Difference::Cut(why) => {
                let kinds: BTreeSet<_> =
                    cuts(windows[0], policy).map(|(at, _)| windows[0].data(at).op.keyword()).collect();
                let kinds = listed(kinds.into_iter().map(|kind| format!("`{kind}`")));
                format!(
                    "only the code between their {kinds} instructions can be shared. This `{}` stays, because {why}",
                    keyword(0)
                )
            }
            Difference::Token(_) if keyword(0) != keyword(1) => format!("`{}` is not `{}`", keyword(0), keyword(1)),
            Difference::Token(features) => {
                explain_features(document, features, windows.map(|window| window.data(offset).operands.len()))
            }
            Difference::Partner { side, value, before, now } => {
                let (this, other) = (windows[side], windows[1 - side]);
                let (here, there) = (SIDES[side], SIDES[1 - side]);
                let (name, expected, found) = (text(this, value), text(other, before), text(other, now));
                if value.block().map_or(this.offset_of(value).is_some(), |block| this.touches(block)) {
                    let alias = if name == expected { String::new() } else { format!(", which is {name} {here}") };
                    format!("{there}, this uses {found} instead of {expected}{alias}")
                } else {
                    let kind = if value.constant().is_some() { "the constant " } else { "" };
                    format!("{kind}{name} is used twice {here}, but {there} it is first {expected} and then {found}")
                }
            }
            Difference::Swapped([first, second]) => {
                let what = match windows[1].data(offset).op {
                    _ if first.block().is_some() => "blocks",
                    Op::Call(_) => "arguments",
                    _ => "operands",
                };
                format!(
                    "on the right, the {what} {} and {} are swapped",
                    text(windows[1], first),
                    text(windows[1], second)
                )
            }
        }
    }
}

fn explain_features(document: &Document, features: [Option<Feature>; 2], operands: [usize; 2]) -> String {
    if operands[0] != operands[1] {
        return format!("one has {} operands and the other {}", operands[0], operands[1]);
    }
    let subject = match features {
        [Some(Feature::Operation(left)), Some(Feature::Operation(right))] => match (left, right) {
            (Op::ICmp(_) | Op::FCmp(_), _) => "the predicate",
            (Op::GetElementPtr { .. }, _) => "the type that is indexed",
            (Op::Alloca { .. }, _) => "what is allocated",
            (Op::ExtractValue(_) | Op::InsertValue(_), _) => "the indices",
            (Op::Load(left), Op::Load(right)) | (Op::Store(left), Op::Store(right)) if left.align != right.align => {
                "the alignment"
            }
            (Op::Load(_) | Op::Store(_) | Op::Fence(_), _) => "being volatile or atomic",
            _ => "the details of the operation",
        },
        [_, Some(callee @ Feature::Callee(_))] => callee.subject(),
        _ => features[0].or(features[1]).map_or("their form", Feature::subject),
    };
    let same_kind = features[0].map(Feature::subject) == features[1].map(Feature::subject);
    match features.map(|feature| feature?.text(document)) {
        [Some(left), Some(right)] if same_kind => format!("they differ in {subject}: {left} against {right}"),
        _ => format!("they differ in {subject}"),
    }
}
