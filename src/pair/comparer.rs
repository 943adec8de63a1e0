//! Whether a type, a constant, an attribute or a metadata node of one module means the same as one of the other.
//!
//! Equal ids are not enough: `%struct.a`, `@.str.3` and `!7` may each stand for something else in the two files. So all
//! of them are compared by structure. That structure may be cyclic, as in a table that holds its own address. So while
//! one question is answered, each question that it raises is assumed to hold and is put on a list. If all on the list
//! then hold, the assumptions were right; if one fails, so does the first.

use std::cell::RefCell;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::{Pair, is_literal};
use crate::analysis::Cfg;
use crate::ir::Attachments;
use crate::ir::Header;
use crate::ir::{
    Attachment, Attr, AttrValue, Attrs, CallData, CastOp, Const, ConstKind, Field, Md, Name, Node, Op, Pool, Type,
    TypeKind, UnnamedAddr, Variable,
};
use crate::parallel::PerThread;
use crate::syntax::{Document, Global};

/// Attachments that only serve debuggers.
const DEBUG_ATTACHMENTS: [&str; 3] = ["DIAssignID", "heapallocsite", "srcloc"];

/// Attachments whose distinct nodes have an identity, which ties instructions to one another.
const SCOPE_ATTACHMENTS: [&str; 3] = ["alias.scope", "noalias", "llvm.access.group"];

/// Attributes of earlier releases, with the keyword and the value that LLVM now reads them as.
const RESPELLED: [[&str; 3]; 4] = [
    ["nocapture", "captures", "none"],
    ["readnone", "memory", "none"],
    ["readonly", "memory", "read"],
    ["writeonly", "memory", "write"],
];

/// Decides whether a function of the later module may stand for another function of the earlier.
pub(super) type Substitution<'a> = &'a (dyn Fn(&Comparer, Global, Global) -> bool + Sync);

/// Whether something of the earlier module, and something of the later, mean the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Types(Type, Type),
    Nodes(Md, Md),
    Literals(Global, Global),
    Functions(Global, Global),
}

/// What is known about a pair. Threads share it.
pub(super) struct Correspondence<'a> {
    pair: &'a Pair,
    substitution: Option<Substitution<'a>>,
    /// Whether each type has one meaning in both modules, so that equal ids settle it.
    types_agree: bool,
    answers: PerThread<FxHashMap<Question, bool>>,
    jump_targets: OnceLock<[FxHashMap<BlockAddress, usize>; 2]>,
}

#[derive(PartialEq, Eq, Hash)]
struct BlockAddress {
    function: Name,
    block: Name,
}

/// Compares the parts of one function, or of one variable. Each method takes the earlier first.
pub(super) struct Comparer<'a> {
    pub pair: &'a Pair,
    pub pool: &'a Pool,
    known: &'a Correspondence<'a>,
    /// Present while another question is being answered.
    assumed: Option<&'a RefCell<Assumptions>>,
    /// The earlier scope that each later one stands for.
    scopes: RefCell<FxHashMap<Md, Scope>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Scope {
    copy: u32,
    node: Md,
}

struct Assumptions {
    first: Question,
    all: FxHashSet<Question>,
    unchecked: Vec<Question>,
}

impl<'a> Correspondence<'a> {
    /// Without a `substitution`, a function only stands for the function of its name.
    pub fn new(pair: &'a Pair, substitution: Option<Substitution<'a>>) -> Self {
        let (before, after) = (pair.before(), pair.after());
        let has_same_body = |(name, body)| after.named_types.get(name).is_none_or(|other| other == body);
        let (types_agree, answers) = match pair.shares_ids() {
            true => (true, PerThread::single()),
            false => (before.named_types.iter().all(has_same_body), PerThread::for_all_threads()),
        };
        Self { pair, substitution, types_agree, answers, jump_targets: OnceLock::new() }
    }

    pub fn comparer(&'a self) -> Comparer<'a> {
        let (pair, scopes) = (self.pair, RefCell::default());
        Comparer { pair, pool: &pair.before().pool, known: self, assumed: None, scopes }
    }
}

impl Comparer<'_> {
    /// A comparer for another attempt, which has forgotten the scopes that this one matched.
    pub fn afresh(&self) -> Self {
        Self { scopes: RefCell::default(), ..*self }
    }

    #[inline]
    pub fn types(&self, old: Type, new: Type) -> bool {
        old == new && self.known.types_agree || self.ask(Question::Types(old, new))
    }

    #[inline]
    pub fn constants(&self, old: Const, new: Const) -> bool {
        old == new && self.pair.shares_ids() || self.constants_by_structure(old, new)
    }

    /// Like [`constants`](Self::constants), where the address is only called, so that its identity does not matter.
    pub fn callees(&self, old: Const, new: Const) -> bool {
        let names = || self.pool.global_name(old).zip(self.pool.global_name(new));
        self.constants(old, new) || names().is_some_and(|(old, new)| self.substitutes(old, new))
    }

    pub fn optional_constants(&self, old: Option<Const>, new: Option<Const>) -> bool {
        all_pairs(old.as_slice(), new.as_slice(), |&old, &new| self.constants(old, new))
    }

    pub fn nodes(&self, old: Md, new: Md) -> bool {
        old == new && self.pair.shares_ids() || self.ask(Question::Nodes(old, new))
    }

    pub fn fields(&self, old: &Field, new: &Field) -> bool {
        match (old, new) {
            (&Field::Md(old), &Field::Md(new)) => self.nodes(old, new),
            (&Field::Const(old), &Field::Const(new)) => self.constants(old, new),
            _ => old == new,
        }
    }

    pub fn attributes(&self, old: Attr, new: Attr) -> bool {
        match (old, new) {
            (Attr::Keyword(key, AttrValue::Type(old)), Attr::Keyword(other, AttrValue::Type(new))) => {
                key == other && self.types(old, new)
            }
            (Attr::MissingGroup(_), Attr::MissingGroup(_)) if self.pair.are_dumps => true,
            _ => old == new || self.is_respelled(old, new) || self.is_respelled(new, old),
        }
    }

    #[inline]
    fn is_respelled(&self, former: Attr, current: Attr) -> bool {
        let (Attr::Keyword(former, AttrValue::None), Attr::Keyword(key, AttrValue::Other(value))) = (former, current)
        else {
            return false;
        };
        RESPELLED.contains(&[&self.pool[former], &self.pool[key], &self.pool[value]])
    }

    /// Whether two lists have the same attributes, in any order.
    pub fn attribute_lists(&self, old: Attrs, new: Attrs) -> bool {
        old == new && self.known.types_agree || self.lost(old, new).chain(self.gained(old, new)).next().is_none()
    }

    /// The attributes that only `old` has.
    pub fn lost(&self, old: Attrs, new: Attrs) -> impl Iterator<Item = Attr> {
        let stays = move |attr: Attr| self.pool[new].iter().any(|&other| self.attributes(attr, other));
        self.pool[old].iter().copied().filter(move |&attr| !stays(attr))
    }

    /// The attributes that only `new` has.
    pub fn gained(&self, old: Attrs, new: Attrs) -> impl Iterator<Item = Attr> {
        let was_there = move |attr: Attr| self.pool[old].iter().any(|&other| self.attributes(other, attr));
        self.pool[new].iter().copied().filter(move |&attr| !was_there(attr))
    }

    /// Whether an attachment only serves debuggers.
    pub fn is_debug_info(&self, attachment: &Attachment) -> bool {
        DEBUG_ATTACHMENTS.contains(&&self.pool[attachment.kind])
    }

    pub fn attachments(&self, old: &Attachment, new: &Attachment) -> bool {
        self.attachments_in(0, old, new)
    }

    /// The same for one of several inlined copies of a function, each of which needs scopes of its own.
    pub fn attachments_in(&self, copy: u32, old: &Attachment, new: &Attachment) -> bool {
        let names_scopes =
            || !self.pair.shares_ids() && !self.pair.are_dumps && SCOPE_ATTACHMENTS.contains(&&self.pool[old.kind]);
        old.kind == new.kind
            && self.nodes(old.node, new.node)
            && (!names_scopes() || self.scopes(copy, old.node, new.node))
    }

    /// Whether two lists have the same attachments, debug info aside.
    pub fn attachment_lists(&self, old: Attachments, new: Attachments) -> bool {
        let listed = |list: Attachments| self.pool[list].iter().filter(|it| !self.is_debug_info(it));
        listed(old).count() == listed(new).count()
            && listed(old).all(|old| listed(new).any(|new| self.attachments(old, new)))
    }

    /// Whether two operations are the same in every detail.
    #[inline]
    pub fn operations(&self, old: Op, new: Op) -> bool {
        if old == new && self.pair.shares_ids() {
            return true;
        }
        match (old, new) {
            (Op::GetElementPtr { source: old }, Op::GetElementPtr { source: new }) => self.layouts(old, new),
            (Op::Alloca { allocated, .. }, Op::Alloca { allocated: other, align, inalloca, swifterror }) => {
                old == Op::Alloca { allocated, align, inalloca, swifterror } && self.layouts(allocated, other)
            }
            (Op::Call(old), Op::Call(new))
            | (Op::Invoke(old), Op::Invoke(new))
            | (Op::CallBr(old), Op::CallBr(new)) => {
                old == new && self.known.types_agree || self.calls(&self.pool[old], &self.pool[new])
            }
            _ => old == new,
        }
    }

    /// Whether two types are the same, and take the same room under the two data layouts.
    pub fn layouts(&self, old: Type, new: Type) -> bool {
        let (before, after) = (self.pair.before(), self.pair.after());
        self.types(old, new) && before.size_of(old) == after.size_of(new)
    }

    pub fn variables(&self, old: &Variable, new: &Variable) -> bool {
        let plain = |it: &Variable| (it.kind, it.linkage, it.thread_local, it.unnamed_addr, it.space, it.align);
        plain(old) == plain(new)
            && (&old.qualifiers, old.section, old.comdat) == (&new.qualifiers, new.section, new.comdat)
            && (&old.clauses, old.attrs) == (&new.clauses, new.attrs)
            && self.attachment_lists(old.attachments, new.attachments)
            && self.types(old.value_type, new.value_type)
            && self.optional_constants(old.value, new.value)
    }

    fn calls(&self, old: &CallData, new: &CallData) -> bool {
        (old.tail, old.convention, &old.bundles) == (new.tail, new.convention, &new.bundles)
            && self.types(old.function_type, new.function_type)
            && self.attribute_lists(old.ret_attrs, new.ret_attrs)
            && self.attribute_lists(old.fn_attrs, new.fn_attrs)
            && all_pairs(&old.arg_attrs, &new.arg_attrs, |&old, &new| self.attribute_lists(old, new))
    }

    fn constants_by_structure(&self, old: Const, new: Const) -> bool {
        use ConstKind::*;
        if !self.types(self.pool[old].ty, self.pool[new].ty) {
            return false;
        }
        let (old, new) = (without_casts(self.pool, old), without_casts(self.pool, new));
        let kinds = (&self.pool[old].kind, &self.pool[new].kind);
        let same_parts = || all_pairs(kinds.0.parts(), kinds.1.parts(), |&old, &new| self.constants(old, new));
        let zero_like = |part: Const| self.pool.zero(self.pool[part].ty);
        match kinds {
            (&Global(old), &Global(new)) => self.addresses(old, new),
            (Float(old), Float(new)) => old.bits == new.bits,
            (&BlockAddress { function, block }, &BlockAddress { function: other, block: new }) => {
                let [before, after] = self.jump_targets();
                let at = |block| self::BlockAddress { function, block };
                function == other && before.get(&at(block)) == after.get(&at(new))
            }
            (Expression { op, flags, in_range, .. }, Expression { op: other, flags: new, in_range: range, .. }) => {
                (flags, in_range) == (new, range) && self.operations(*op, *other) && same_parts()
            }
            // LLVM prints a list of equal parts in short.
            (Aggregate(parts), &Splat(lane)) => parts.iter().all(|&part| self.constants(part, lane)),
            (&Splat(lane), Aggregate(parts)) => parts.iter().all(|&part| self.constants(lane, part)),
            (Aggregate(parts) | Packed(parts), Zero) => parts.iter().all(|&it| self.constants(it, zero_like(it))),
            (Zero, Aggregate(parts) | Packed(parts)) => parts.iter().all(|&it| self.constants(zero_like(it), it)),
            (old, new) if old.parts().is_empty() => old == new,
            (old, new) => std::mem::discriminant(old) == std::mem::discriminant(new) && same_parts(),
        }
    }

    fn addresses(&self, old: Name, new: Name) -> bool {
        let (before, after) = (self.pair.before(), self.pair.after());
        if let Some((old, new)) = intrinsic_words(self.pool, old).zip(intrinsic_words(self.pool, new)) {
            return old.eq(new);
        }
        let (Some(was), Some(is)) = (before.lookup(old), after.lookup(new)) else {
            return old == new && before.lookup(old).is_none();
        };
        // An address may be replaced if nothing compares it, and the other one passes the same checks and masks.
        let may_be_replaced = || {
            before.header(was).zip(after.header(is)).is_some_and(|(old, new)| {
                let has_no_identity = match old.unnamed_addr {
                    Some(UnnamedAddr::InModule) => old.linkage.is_local(),
                    stated => stated.is_some(),
                };
                let type_id = |header: &Header| self.pool.attachment(header.attachments, "kcfi_type");
                has_no_identity
                    && old.align <= new.align
                    && all_pairs(type_id(old).as_slice(), type_id(new).as_slice(), |&old, &new| self.nodes(old, new))
            })
        };
        match (is_literal(before, was), is_literal(after, is)) {
            (true, true) => self.ask(Question::Literals(was, is)),
            (false, false) => old == new || may_be_replaced() && self.substitutes(old, new),
            _ => false,
        }
    }

    /// Whether the function `new` does what `old` did.
    fn substitutes(&self, old: Name, new: Name) -> bool {
        let final_body = |document: &Document, name| document.lookup(name).filter(|&it| document.has_final_body(it));
        let may_be_merged = self.known.substitution.is_some() && !self.pair.shares_ids();
        let bodies = || final_body(self.pair.before(), old).zip(final_body(self.pair.after(), new));
        may_be_merged && bodies().is_some_and(|(old, new)| self.ask(Question::Functions(old, new)))
    }

    /// Whether each scope in the list `new` always stands for the same one in `old`.
    fn scopes(&self, copy: u32, old: Md, new: Md) -> bool {
        let members = |document: &Document, list: Md| match document.node(list) {
            Some(node) if !node.distinct => node.fields.iter().filter_map(|field| field.1.md()).collect(),
            _ => vec![list],
        };
        let mut scopes = self.scopes.borrow_mut();
        let mut pairs = members(self.pair.before(), old).into_iter().zip(members(self.pair.after(), new));
        pairs.all(|(old, new)| *scopes.entry(new).or_insert(Scope { copy, node: old }) == Scope { copy, node: old })
    }

    fn jump_targets(&self) -> &[FxHashMap<BlockAddress, usize>; 2] {
        self.known.jump_targets.get_or_init(|| [self.pair.before(), self.pair.after()].map(jump_targets))
    }

    fn ask(&self, question: Question) -> bool {
        let known = self.known.answers.get().get(&question).copied();
        // Comparing two functions takes turns that depend on the answers, so it gets true ones where it can.
        let is_about_code = |question| matches!(question, Question::Functions(..) | Question::Literals(..));
        let assumed = self.assumed.filter(|it| is_about_code(question) || !is_about_code(it.borrow().first));
        match (known, assumed) {
            (Some(true), _) => true,
            (_, Some(assumed)) => assumed.borrow_mut().add(question),
            (Some(false), None) => false,
            (None, None) => self.settle(question),
        }
    }

    fn settle(&self, first: Question) -> bool {
        let assumed = RefCell::new(Assumptions { first, all: FxHashSet::default(), unchecked: Vec::new() });
        assumed.borrow_mut().add(first);
        let mut unchecked = std::iter::from_fn(|| assumed.borrow_mut().unchecked.pop());
        let holds = unchecked.all(|question| Comparer { assumed: Some(&assumed), ..self.afresh() }.answer(question));
        let settled = if holds { assumed.into_inner().all } else { FxHashSet::from_iter([first]) };
        self.known.answers.get().extend(settled.into_iter().map(|question| (question, holds)));
        holds
    }

    fn answer(&self, question: Question) -> bool {
        let (before, after) = (self.pair.before(), self.pair.after());
        match question {
            Question::Types(old, new) => self.type_kinds(before.structure(old), after.structure(new)),
            Question::Nodes(old, new) => match (before.node(old), after.node(new)) {
                (Some(old), Some(new)) => self.node_contents(&old, &new),
                (old_node, new_node) => old_node.is_none() && new_node.is_none() && (old == new || self.pair.are_dumps),
            },
            Question::Literals(old, new) => {
                before.variable(old).zip(after.variable(new)).is_some_and(|(old, new)| self.variables(old, new))
            }
            Question::Functions(old, new) => self.known.substitution.is_some_and(|holds| holds(self, old, new)),
        }
    }

    fn type_kinds(&self, old: &TypeKind, new: &TypeKind) -> bool {
        use TypeKind::*;
        let lists = |old: &[Type], new: &[Type]| all_pairs(old, new, |&old, &new| self.types(old, new));
        match (old, new) {
            (Pointer { space, .. }, Pointer { space: other, .. }) => space == other,
            (&Array { len, element }, &Array { len: other, element: new }) => len == other && self.types(element, new),
            (&Vector { len, element, scalable }, &Vector { len: other, element: new, scalable: also }) => {
                (len, scalable) == (other, also) && self.types(element, new)
            }
            (Struct { fields, packed }, Struct { fields: new, packed: also }) => packed == also && lists(fields, new),
            (Function { ret, params, variadic }, Function { ret: result, params: new, variadic: also }) => {
                variadic == also && self.types(*ret, *result) && lists(params, new)
            }
            _ => old == new,
        }
    }

    /// Debug info is no part of the comparison, such as the locations in the description of a loop.
    fn node_contents(&self, old: &Node, new: &Node) -> bool {
        fn fields<'n>(document: &Document, node: &'n Node) -> Vec<&'n Field<'n>> {
            let is_debug_info = |field: &Field| field.md().and_then(|md| document.node(md)).is_some_and(is_special);
            node.fields.iter().map(|field| &field.1).filter(|field| !(node.distinct && is_debug_info(field))).collect()
        }
        fn is_special(node: Node) -> bool {
            !node.kind.is_empty()
        }
        (old.distinct, old.kind) == (new.distinct, new.kind)
            && (!old.kind.is_empty()
                || all_pairs(&fields(self.pair.before(), old), &fields(self.pair.after(), new), |old, new| {
                    self.fields(old, new)
                }))
    }
}

impl Assumptions {
    /// Takes `question` to hold for now.
    fn add(&mut self, question: Question) -> bool {
        if self.all.insert(question) {
            self.unchecked.push(question);
        }
        true
    }
}

/// Whether two lists are of one length, and `same` holds at each position.
pub(super) fn all_pairs<A, B>(old: &[A], new: &[B], mut same: impl FnMut(&A, &B) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same(old, new))
}

/// The parts of the name of an intrinsic, without those for pointer types, which the releases of LLVM spell differently.
fn intrinsic_words(pool: &Pool, name: Name) -> Option<impl Iterator<Item = &str>> {
    let is_pointer =
        |word: &str| word.strip_prefix('p').is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
    Some(pool.stem(name).strip_prefix("llvm.")?.split('.').take_while(move |word| !is_pointer(word)))
}

/// The address that a constant only respells. LLVM folds such casts and offsets of zero as it reads.
fn without_casts(pool: &Pool, constant: Const) -> Const {
    let is_pointer = |constant: Const| pool.address_space(pool[constant].ty).is_some();
    match &pool[constant].kind {
        ConstKind::Expression {
            op: Op::Cast(CastOp::BitCast) | Op::GetElementPtr { .. },
            in_range: None,
            operands,
            ..
        } if is_pointer(constant) && operands[1..].iter().all(|&index| pool.uniform_int(index) == Some(0)) => {
            without_casts(pool, operands[0])
        }
        _ => constant,
    }
}

/// The position of each block among the targets of its function's `indirectbr`s. Unlike its name or its number, that
/// stays the same when code moves or blocks change places.
fn jump_targets(document: &Document) -> FxHashMap<BlockAddress, usize> {
    let mut positions = FxHashMap::default();
    let with_addresses = document.definitions().filter(|&global| !document.address_taken(global).is_empty());
    for function in with_addresses.filter_map(|global| document.function(global).ok()) {
        let cfg = Cfg::of(function);
        let terminators =
            cfg.reverse_postorder().iter().filter_map(|&block| function.terminator(block)).collect::<Vec<_>>();
        let jumps = terminators.into_iter().map(|inst| &function[inst]).filter(|data| data.op == Op::IndirectBr);
        for (position, block) in jumps.flat_map(|jump| jump.targets()).enumerate() {
            let address = BlockAddress { function: function.header.name, block: function[block].name };
            positions.entry(address).or_insert(position);
        }
    }
    positions
}
