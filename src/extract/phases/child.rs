//! The phases that make the new function.

use rustc_hash::FxHashMap;

use super::{comdat, profile, scopes};
use crate::analysis::stated_alignment;
use crate::analysis::{Cfg, Dominators, call_has_attr};
use crate::extract::done::{Departure, Done};
use crate::extract::extraction::{Extraction, Passing};
use crate::extract::glue;
use crate::ir::{
    Attachment, Attachments, Attrs, Block, ConstKind, Field, Function, Inst, InstData, Linkage, Name, Node, Op, Origin,
    Param, ParamData, Position, Type, TypeKind, Value,
};
use crate::legality::{child_attributes, is_swift_error};
use crate::syntax::Document;

pub(super) fn declare(extraction: &mut Extraction, document: &Document) -> Done {
    if extraction.settings.keeps_profile {
        profile::measure(extraction, document);
    }
    if extraction.settings.may_part_scopes {
        scopes::drop_parted(extraction, document);
    }
    extraction.child.header.comdat = comdat::needed(extraction, document);
    extraction.departures.extend(extraction.child.header.comdat.map(|_| Departure::Comdat));
    let (pool, aggregate) = (&document.pool, extraction.aggregate());
    let resumes = |inst: Inst| extraction.parent[inst].op == Op::Resume;
    let never_returns = extraction.exits.is_empty() && !extraction.region.insts(&extraction.parent).any(resumes);
    let returned = extraction.exit_code(0).map_or(Type::VOID, |code| pool[code].ty);
    let Extraction { parent, region, child, inputs, outputs, departures, settings, .. } = extraction;

    let mut attrs = child_attributes(pool, &parent.header);
    if region.insts(parent).any(|inst| call_has_attr(document, &parent[inst], "convergent")) {
        attrs.insert(0, pool.keyword_attr("convergent"));
        departures.push(Departure::Convergent);
    }
    if pool.has_attr(parent.header.attrs, "strictfp") {
        departures.push(Departure::StrictFp);
    }
    attrs.splice(0..0, never_returns.then(|| pool.keyword_attr("noreturn")));
    // A collector walks the stack by the map at each call, so a frame needs one even if it holds no managed pointer.
    let collects = |inst: Inst| {
        let is_collectors = |name: &str| name.starts_with("gc") || name.starts_with("experimental.gc.");
        parent[inst].op.call().is_some() && parent[inst].intrinsic(pool).is_none_or(is_collectors)
    };
    let header = &mut child.header;
    (header.linkage, header.ret, header.attrs) = (Linkage::Internal, returned, pool.attrs_of(attrs));
    (header.space, header.personality) = (parent.header.space, parent.header.personality);
    (header.section, header.partition) =
        (parent.header.section.filter(|_| settings.keeps_section), parent.header.partition);
    match &settings.cold {
        Some(cold) => {
            departures.extend(header.section.and(cold.section).map(|_| Departure::Section));
            header.section = header.section.or(cold.section).or(parent.header.section);
            let added = pool[cold.attrs].iter().filter(|attr| !pool[header.attrs].contains(attr));
            header.attrs = pool.attrs_of(added.chain(&pool[header.attrs]).copied());
            header.attachments = cold.entry_count.map_or(Attachments::NONE, |it| profile::entry_count_of(document, it));
        }
        None => departures.extend(header.section.map(|_| Departure::Section)),
    }
    header.gc = parent.header.gc.filter(|_| region.insts(parent).any(collects));
    header.origin = parent[region.header].origin.derived();
    departures.extend(header.gc.map(|_| Departure::Collector));

    if let Some(aggregate) = aggregate {
        child.add_param(ParamData::plain(glue::slot_type(document, aggregate)));
        return Done::Declared;
    }
    for &input in inputs.iter() {
        let swift_error = is_swift_error(parent, input).then(|| pool.attrs_of([pool.keyword_attr("swifterror")]));
        let attrs = swift_error.unwrap_or(Attrs::NONE);
        child.add_param(ParamData { ty: parent.type_of(input), attrs, name: parent.name_of(input) });
    }
    for &output in outputs.iter() {
        let name = parent.derived_name(output, ".out");
        child.add_param(ParamData { name, ..ParamData::plain(glue::slot_type(document, parent[output].ty)) });
    }
    Done::Declared
}

impl Extraction {
    /// The struct of inputs and outputs, if they are passed in one.
    pub(super) fn aggregate(&self) -> Option<Type> {
        let values = self.inputs.iter().copied().chain(self.outputs.iter().map(|&output| output.into()));
        let fields = || values.map(|value| self.parent.type_of(value)).collect::<Vec<_>>();
        let fields = (self.settings.passing == Passing::Aggregate).then(fields).filter(|fields| !fields.is_empty())?;
        Some(self.parent.pool().intern(&TypeKind::Struct { fields, packed: false }))
    }

    /// Copies an instruction to the end of a block of the child, with the parent's operands for now.
    fn copy(&mut self, inst: Inst, block: Block) -> Inst {
        let copy = self.child.insert(Position::End(block), self.parent[inst].clone());
        self.moved.insert(inst.into(), copy.into());
        copy
    }

    /// What `value` is in the child. Only a debug record can name one that is not passed, and it gets poison.
    pub(in crate::extract) fn translated(&self, value: Value) -> Value {
        let poison = || self.parent.poison(self.parent.type_of(value));
        match value {
            Value::Const(_) | Value::Md(_) => value,
            _ => self.moved.get(&value).copied().unwrap_or_else(poison),
        }
    }

    fn translate(&mut self, copy: Inst) {
        let operands = self.child[copy].operands.iter().map(|&operand| self.translated(operand)).collect();
        self.child.edit(copy, |data| data.operands = operands);
    }
}

/// Names are claimed in LLVM's order here, since that decides which of two equal names gets a number.
pub(super) fn move_blocks(extraction: &mut Extraction, document: &Document) -> Done {
    for &exit in &extraction.exits {
        // Until its stub is there, an exit is known in the child by name only.
        let absent = extraction.child.add_block_unchecked(extraction.parent[exit].name, Origin::New, None);
        extraction.child.remove_block(absent);
        extraction.moved.insert(exit.into(), absent.into());
    }
    let origin = extraction.child.header.origin;
    let root = extraction.child.add_block(document.pool.name("newFuncRoot"), origin, None);
    let sunk = extraction.sunk.iter().rev();
    let starts = sunk.clone().flat_map(|sunk| sunk.casts.iter().copied().chain(sunk.start));
    let sunk: Vec<_> = sunk.map(|sunk| sunk.alloca).chain(starts).collect();
    let mut copies: Vec<_> = sunk.iter().map(|&inst| extraction.copy(inst, root)).collect();
    receive_inputs(extraction, document, root);

    for index in 0..extraction.region.blocks.len() {
        let old = extraction.region.blocks[index];
        let new = extraction.child.add_block(Name::None, extraction.parent[old].origin, None);
        let mut next = extraction.parent.insts_and_records(old).next();
        while let Some(inst) = next {
            copies.push(extraction.copy(inst, new));
            next = extraction.parent.next(inst);
        }
        extraction.child.rename(new, extraction.parent[old].name);
        extraction.moved.insert(old.into(), new.into());
    }
    let header = extraction.moved_block(extraction.region.header);
    let from_outside =
        |phi: Inst| extraction.child[phi].incoming().position(|edge| !extraction.region.contains(edge.1));
    let entries: Vec<_> = extraction.child.phis(header).map(|phi| (phi, from_outside(phi))).collect();
    copies.into_iter().for_each(|copy| extraction.translate(copy));

    let Extraction { parent, region, child, .. } = extraction;
    for (phi, entry) in entries {
        child.edit(phi, |data| match entry {
            Some(edge) => data.operands[2 * edge + 1] = root.into(),
            None => data.operands.extend([document.pool.constant(data.ty, ConstKind::Poison).into(), root.into()]),
        });
    }
    let location = region.insts(parent).find_map(|inst| parent[inst].location);
    child.insert(Position::End(root), InstData::jump(header).located(location).derived_from(origin));
    // The call's block takes the header's place, and its name once the region's names are free.
    let place = parent.add_block(Name::None, origin, Some(region.header));
    parent.redirect_edges(region.header, place, |from| !region.contains(from));
    region.blocks.iter().for_each(|&block| parent.remove_block(block));
    sunk.into_iter().for_each(|inst| parent.remove(inst));
    parent.rename(place, document.pool.name("codeRepl"));
    extraction.place = Some(place);
    Done::MovedBlocks
}

fn receive_inputs(extraction: &mut Extraction, document: &Document, root: Block) {
    let aggregate = extraction.aggregate();
    let Extraction { parent, child, inputs, moved, .. } = extraction;
    for (index, &input) in inputs.iter().enumerate() {
        let Some(aggregate) = aggregate else {
            moved.insert(input, Param::from_u32(index as u32).into());
            continue;
        };
        let address = glue::field(document, aggregate, Param::from_u32(0), index);
        let address = child.insert(Position::End(root), address.named(glue::prefixed(parent, "gep_", input)));
        let mut load = glue::load(document, parent.type_of(input), address);
        if document.pool.address_space(load.ty).is_some() {
            load.attachments = known_alignment(document, parent, input);
        }
        let load = child.insert(Position::End(root), load.named(glue::prefixed(parent, "loadgep_", input)));
        moved.insert(input, load.into());
    }
}

/// The `!align` that keeps what the parent knew about a pointer.
fn known_alignment(document: &Document, function: &Function, pointer: Value) -> Attachments {
    let pool = &document.pool;
    let data = pointer.inst().map(|inst| &function[inst]);
    let fields = vec![("", Field::Const(pool.int(Type::I64, stated_alignment(document, function, pointer).into())))];
    let node = data.and_then(|data| pool.attachment(data.attachments, "align"));
    let node = node.unwrap_or_else(|| document.inline_node(&Node { distinct: false, kind: "", fields }));
    pool.attachments_of([Attachment { kind: pool.intern("align"), node }])
}

pub(super) fn add_stubs(extraction: &mut Extraction, _: &Document) -> Done {
    for index in 0..extraction.exits.len() {
        let exit = extraction.exits[index];
        let (name, origin) = (extraction.parent.derived_name(exit, ".exitStub"), extraction.parent[exit].origin);
        let stub = extraction.child.add_block(name, origin.derived(), None);
        let waiting: Vec<_> = extraction.sunk.iter_mut().filter_map(|sunk| sunk.end.take()).collect();
        for end in waiting {
            let copy = extraction.copy(end, stub);
            extraction.translate(copy);
            extraction.parent.remove(end);
        }
        let ret = InstData::new(Op::Ret, Type::VOID, extraction.exit_code(index).map(Value::from));
        extraction.child.insert(Position::End(stub), ret.derived_from(origin));
        let absent = extraction.moved_block(exit);
        extraction.child.redirect_edges(absent, stub, |_| true);
        extraction.moved.insert(exit.into(), stub.into());
        extraction.stubs.push(stub);
    }
    Done::AddedStubs
}

pub(super) fn store_outputs(extraction: &mut Extraction, document: &Document) -> Done {
    let aggregate = extraction.aggregate();
    let mut last_phis = FxHashMap::default();
    for index in 0..extraction.outputs.len() {
        let output = extraction.moved_inst(extraction.outputs[index]);
        let (child, place) = (&mut extraction.child, extraction.inputs.len() + index);
        let Some(position) = after_definition(child, output, &mut last_phis) else { continue };
        let address: Value = match aggregate {
            Some(aggregate) => {
                let address = glue::field(document, aggregate, Param::from_u32(0), place);
                child.insert(position, address.named(glue::prefixed(child, "gep_", output))).into()
            }
            None => Param::from_u32(place as u32).into(),
        };
        let store = glue::store(document, child[output].ty, output, address).derived_from(child[output].origin);
        extraction.stores.push(child.insert(position, store));
    }
    Done::StoredOutputs
}

/// The first place where the result of `inst` exists. An `invoke` whose result only dead code uses may have none.
/// `last_phis` saves a walk over a block's phis for each of them.
fn after_definition(
    function: &Function,
    inst: Inst,
    last_phis: &mut FxHashMap<Block, Option<Inst>>,
) -> Option<Position> {
    let mut top = |block| {
        let start = last_phis.entry(block).or_insert_with(|| function.phis(block).last());
        let mut below = std::iter::successors(start.or(function.insts(block).next()), |&it| function.next_real(it));
        let first = below.find(|&inst| !function[inst].op.is_phi() && !function[inst].op.is_pad())?;
        Some(function.with_records_above(first))
    };
    let home = function.block_of(inst);
    let next = match function[inst].op {
        Op::Phi => top(home),
        Op::Invoke(_) => {
            let normal = function[inst].targets().next()?;
            let mut others = function.predecessors(normal).filter(|&from| from != home).peekable();
            let dominators = others.peek().map(|_| Dominators::of(&Cfg::of(function)));
            top(normal).filter(|_| dominators.is_none_or(|tree| others.all(|from| tree.dominates(normal, from))))
        }
        _ => function.next_real(inst),
    };
    next.map(Position::Before)
}
