//! The rules that a region must meet. They also guard what the checker cannot see: frames and the ABI.

use rustc_hash::FxHashSet;

use super::{Passing, Reason, Region};
use crate::analysis::{Funclet, Funclets, Site, call_has_attr};
use crate::ir::{
    Block, Const, ConstKind, Function, Header, Inst, InstData, Linkage, Module, Op, Pool, Storage, Tail, Type,
    TypeKind, Value,
};
use crate::syntax::{Document, Global, GlobalKind};

/// The codes of an `i16`, less the one that LLVM's verifier needs for a switch's default.
const MOST_EXITS: usize = u16::MAX as usize - 1;

/// Each address in an aggregate spells out its type, so the text grows with the square of this.
const MOST_FIELDS: usize = 2048;

/// The intrinsics that belong to the function that they stand in, by the start of their names.
const ROOTED: &[(&str, Reason)] = &[
    ("va_start", Reason::VaStart),
    ("eh.typeid.for", Reason::TypeId),
    ("experimental.deoptimize", Reason::Deoptimize),
    ("eh.sjlj.", Reason::ReturnsTwice),
    ("coro.", Reason::Coroutine),
    ("addressofreturnaddress", Reason::OwnFrame),
    ("call.preallocated.", Reason::OwnFrame),
    ("eh.dwarf.cfa", Reason::OwnFrame),
    ("eh.return", Reason::OwnFrame),
    ("eh.unwind.init", Reason::OwnFrame),
    ("experimental.convergence.entry", Reason::OwnFrame),
    ("frameaddress", Reason::OwnFrame),
    ("gcroot", Reason::OwnFrame),
    ("get.dynamic.area.offset", Reason::OwnFrame),
    ("localaddress", Reason::OwnFrame),
    ("localescape", Reason::OwnFrame),
    ("returnaddress", Reason::OwnFrame),
    ("sponentry", Reason::OwnFrame),
    ("stackaddress", Reason::OwnFrame),
    ("stackprotector", Reason::OwnFrame),
    ("swift.async.context.addr", Reason::OwnFrame),
    ("x86.seh.", Reason::OwnFrame),
];

type Judgement = Result<(), (Reason, Site)>;

fn require(holds: bool, reason: Reason, site: Site) -> Judgement {
    if holds { Ok(()) } else { Err((reason, site)) }
}

/// What keeps an instruction in its function, whatever is extracted with it.
pub fn obstacle(document: &Document, data: &InstData) -> Option<Reason> {
    let pool = &document.pool;
    let call = match data.op {
        Op::Alloca { .. } => return Some(Reason::Alloca),
        Op::IndirectBr => return Some(Reason::IndirectBranch),
        op => &pool[op.call()?],
    };
    if let Some(name) = data.intrinsic(pool) {
        return ROOTED.iter().find(|(start, _)| name.starts_with(start)).map(|&(_, reason)| reason);
    }
    let is_in_frame = |&attrs: &_| pool.has_attr(attrs, "inalloca") || pool.has_attr(attrs, "preallocated");
    match call.tail {
        Some(Tail::Must) => Some(Reason::MustTail),
        Some(Tail::May) if call.has_tail_convention(pool) => Some(Reason::MustTail),
        _ if call_has_attr(document, data, "returns_twice") => Some(Reason::ReturnsTwice),
        _ => call.arg_attrs.iter().any(is_in_frame).then_some(Reason::OwnFrame),
    }
}

/// Whether a value of this type can be an input or an output.
#[inline]
pub fn can_cross(module: &Module, ty: Type) -> bool {
    match ty {
        Type::PTR | Type::I32 | Type::I64 => true,
        Type::TOKEN => false,
        _ => !matches!(module.pool[ty], TypeKind::Target(spelling) if &module.pool[spelling] == "x86_amx"),
    }
}

/// Whether a function changes the state of Arm's matrix extension on entry, which a part of it must not do again.
pub(crate) fn sets_up_sme(pool: &Pool, header: &Header) -> bool {
    let keys = ["aarch64_new_za", "aarch64_new_zt0", "aarch64_pstate_sm_body"];
    keys.iter().any(|key| pool.string_attr(header.attrs, key).is_some())
}

/// Whether `value` is the slot of a Swift error.
pub(crate) fn is_swift_error(function: &Function, value: Value) -> bool {
    match value {
        Value::Param(param) => function.pool().has_attr(function[param].attrs, "swifterror"),
        Value::Inst(inst) => matches!(function[inst].op, Op::Alloca { swifterror: true, .. }),
        _ => false,
    }
}

pub(super) fn judge(
    document: &Document,
    (global, function): (Global, &Function),
    region: &Region,
    passing: Passing,
) -> Judgement {
    let header = Site::Block(region.header);
    require(!document.pool.has_attr(function.header.attrs, "naked"), Reason::Naked, header)?;
    require(!sets_up_sme(&document.pool, &function.header), Reason::SetsUpSme, header)?;
    require(function.header.linkage != Linkage::AvailableExternally, Reason::AvailableExternally, header)?;
    require(function.pad(region.header).is_none(), Reason::HeaderIsPad, header)?;
    require(Funclets::of(function).at(region.header) != Funclet::Several, Reason::SeveralFunclets, header)?;
    let taken: FxHashSet<_> = document.address_taken(global).iter().collect();
    for &block in &region.blocks {
        if let Some(from) = region.way_in(function, block).filter(|_| block != region.header) {
            return Err((Reason::SecondEntry, Site::Edge(from, block)));
        }
        require(!taken.contains(&function[block].name), Reason::AddressTaken, Site::Block(block))?;
    }
    let mut rules = Rules {
        document,
        function,
        region,
        passing,
        seen: FxHashSet::default(),
        swift_error: None,
        crossing: FxHashSet::default(),
    };
    for inst in region.insts(function) {
        obstacle(document, &function[inst]).map_or(Ok(()), |reason| Err((reason, Site::Inst(inst))))?;
        rules.unwinding(inst)?;
        rules.stack_pointer(inst)?;
        rules.variable_arguments(inst)?;
        rules.operands(inst)?;
        rules.result(inst)?;
    }
    rules.selectors()?;
    rules.filters()?;
    rules.convergence()?;
    if let Some([resume, pad]) = region.parted_resume(function) {
        return Err((Reason::PartedResume, Site::Inst(if region.holds(function, pad) { pad } else { resume })));
    }
    let exits = region.exits(function);
    rules.severed_header()?;
    exits.iter().try_for_each(|&exit| rules.severed_exit(exit))?;
    require(passing == Passing::Pointers || rules.crossing.len() <= MOST_FIELDS, Reason::TooManyFields, header)?;
    let returns = region.insts(function).filter(|&inst| function[inst].op == Op::Ret).count();
    require(exits.len() + returns <= MOST_EXITS, Reason::TooManyExits, header)
}

struct Rules<'a> {
    document: &'a Document,
    function: &'a Function,
    region: &'a Region,
    passing: Passing,
    /// The constants that are known to hold no block address.
    seen: FxHashSet<Const>,
    swift_error: Option<Value>,
    /// The inputs and the outputs.
    crossing: FxHashSet<Value>,
}

impl Rules<'_> {
    fn unwinding(&self, inst: Inst) -> Judgement {
        let (data, from) = (&self.function[inst], self.function.block_of(inst));
        let is_handled = |&to: &_| matches!(data.op, Op::CatchSwitch { .. }) || data.unwind_target() == Some(to);
        match data.targets().filter(is_handled).find(|&to| !self.region.contains(to)) {
            Some(to) => Err((Reason::UnwindsOut, Site::Edge(from, to))),
            None => Ok(()),
        }
    }

    /// Whether the function calls an intrinsic whose name starts like this.
    fn calls(&self, start: &str) -> bool {
        let is_it =
            |inst: Inst| self.function[inst].intrinsic(&self.document.pool).is_some_and(|it| it.starts_with(start));
        self.function.all_insts().any(is_it)
    }

    /// A pad's selector often travels through memory, so any type id might be compared with it.
    fn selectors(&self) -> Judgement {
        let Self { function, region, .. } = *self;
        let is_type = |clause: &Value| clause.constant().is_some_and(|it| function.pool()[it].kind != ConstKind::Zero);
        let selects = |&pad: &Inst| {
            matches!(function[pad].op, Op::LandingPad { .. }) && function[pad].operands.iter().any(is_type)
        };
        let pad = region.blocks.iter().filter_map(|&block| function.pad(block)).find(selects);
        pad.map_or(Ok(()), |pad| require(!self.calls("eh.typeid.for"), Reason::Selector, Site::Inst(pad)))
    }

    /// The filter of an `__except` reads escaped locals from the frame of the function that has its pad.
    fn filters(&self) -> Judgement {
        let pad = self.region.insts(self.function).find(|&inst| self.function[inst].op == Op::CatchPad);
        pad.map_or(Ok(()), |pad| require(!self.calls("localescape"), Reason::OwnFrame, Site::Inst(pad)))
    }

    fn convergence(&self) -> Judgement {
        let Self { document, function, region, .. } = *self;
        let call = region.insts(function).find(|&inst| call_has_attr(document, &function[inst], "convergent"));
        call.map_or(Ok(()), |call| {
            require(!self.calls("experimental.convergence."), Reason::Convergence, Site::Inst(call))
        })
    }

    /// These two conventions have a `va_list` of their own.
    fn variable_arguments(&self, inst: Inst) -> Judgement {
        let (pool, data) = (&self.document.pool, &self.function[inst]);
        let is_foreign =
            self.function.header.convention.is_some_and(|it| matches!(&pool[it], "win64cc" | "x86_64_sysvcc"));
        let reads = || data.op == Op::VaArg || data.intrinsic(pool).is_some_and(|name| name.starts_with("va_copy"));
        require(!is_foreign || !reads(), Reason::VaStart, Site::Inst(inst))
    }

    fn stack_pointer(&self, inst: Inst) -> Judgement {
        let Self { function, region, .. } = *self;
        let is = |inst: Inst, name| function[inst].intrinsic(function.pool()).is_some_and(|it| it.starts_with(name));
        let is_inner = |inst, name| is(inst, name) && region.holds(function, inst);
        let is_paired = match function[inst].operands.first() {
            _ if is(inst, "stacksave") => function.users(inst).all(|user| is_inner(user, "stackrestore")),
            Some(saved) if is(inst, "stackrestore") => saved.inst().is_some_and(|saved| is_inner(saved, "stacksave")),
            _ => true,
        };
        require(is_paired, Reason::StackPointer, Site::Inst(inst))
    }

    fn operands(&mut self, inst: Inst) -> Judgement {
        let (function, site) = (self.function, Site::Inst(inst));
        for &operand in &function[inst].operands {
            if let Some(constant) = operand.constant().filter(|_| self.document.has_block_addresses()) {
                require(!holds_block_address(self.document, constant, &mut self.seen), Reason::BlockAddress, site)?;
            }
            if self.region.lacks(function, operand) {
                let site = operand.inst().map_or(site, Site::Inst);
                self.crossing(operand, site)?;
                if is_swift_error(function, operand) {
                    let is_alone = *self.swift_error.get_or_insert(operand) == operand;
                    require(is_alone && self.passing == Passing::Pointers, Reason::SwiftError, site)?;
                }
            }
        }
        Ok(())
    }

    fn result(&mut self, inst: Inst) -> Judgement {
        let (function, site) = (self.function, Site::Inst(inst));
        // Each `ret` stays in the parent.
        if !function.users(inst).any(|user| !self.region.holds(function, user) || function[user].op == Op::Ret) {
            return Ok(());
        }
        self.output(inst)?;
        require(!matches!(function[inst].op, Op::CallBr(_)), Reason::TerminatorOutput, site)?;
        let pad = function.pad(function.block_of(inst));
        require(pad.is_none_or(|pad| !function[pad].op.is_terminator()), Reason::CatchSwitchPhi, site)
    }

    /// With several ways in, the header's phis stay in the parent and become inputs.
    fn severed_header(&mut self) -> Judgement {
        let Self { function, region, .. } = *self;
        let is_severed = |&phi: &Inst| function[phi].incoming().filter(|edge| !region.contains(edge.1)).count() > 1;
        function.phis(region.header).filter(is_severed).try_for_each(|phi| self.crossing(phi.into(), Site::Inst(phi)))
    }

    /// With several ways to an exit, its phis are computed in the region, from values that may come from outside.
    fn severed_exit(&mut self, exit: Block) -> Judgement {
        let Self { function, region, .. } = *self;
        let inner = |phi: Inst| function[phi].incoming().filter(|edge| region.contains(edge.1)).map(|edge| edge.0);
        for phi in function.phis(exit).filter(|&phi| inner(phi).count() > 1) {
            self.output(phi)?;
            self.crossing.extend(inner(phi).filter(|&value| region.lacks(function, value)));
        }
        Ok(())
    }

    fn output(&mut self, inst: Inst) -> Judgement {
        self.crossing(inst.into(), Site::Inst(inst))?;
        let storage = self.document.storage(self.function[inst].ty);
        require(storage != Storage::Impossible, Reason::Unstorable, Site::Inst(inst))?;
        require(!self.is_managed(self.function[inst].ty), Reason::Managed, Site::Inst(inst))
    }

    /// Whether a collector may move what a `ty` points to. It would not mend a copy in a slot.
    fn is_managed(&self, ty: Type) -> bool {
        let pool = &self.document.pool;
        self.function.header.gc.is_some() && pool.address_space(pool.scalar(ty)).is_some_and(|space| space != 0)
    }

    fn crossing(&mut self, value: Value, site: Site) -> Judgement {
        self.crossing.insert(value);
        let ty = self.function.type_of(value);
        let is_pad = value.inst().is_some_and(|inst| self.function[inst].op.is_pad());
        require(can_cross(self.document, ty), if is_pad { Reason::SplitFunclet } else { Reason::CannotCross }, site)?;
        if self.passing == Passing::Aggregate {
            require(self.document.storage(ty) == Storage::Fixed, Reason::Unsized, site)?;
            require(!self.is_managed(ty), Reason::Managed, site)?;
        }
        Ok(())
    }
}

/// Looks through the parts of a constant, and through the initializers of the variables that it names.
/// `seen` holds the constants that are known to hold none.
pub(crate) fn holds_block_address(document: &Document, constant: Const, seen: &mut FxHashSet<Const>) -> bool {
    let mut open = vec![constant];
    while let Some(constant) = open.pop() {
        match &document.pool[constant].kind {
            _ if !seen.insert(constant) => {}
            ConstKind::BlockAddress { .. } => {
                seen.clear();
                return true;
            }
            ConstKind::Global(name) => {
                let global = document.lookup(*name).filter(|&global| document.kind(global) == GlobalKind::Variable);
                open.extend(global.and_then(|global| document.variable(global)?.value));
            }
            kind => open.extend(kind.parts()),
        }
    }
    false
}
