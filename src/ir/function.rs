//! A function's body, and the questions that it answers.

use std::ops::Index;
use std::sync::{Arc, OnceLock};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashSet;

use super::order::{Ends, Links, filled};
use super::uses::Uses;
use super::{Block, ConstKind, Header, Inst, InstData, Name, Origin, Param, ParamData, Pool, Symbol, Type, Value};

/// What a block is, apart from its instructions.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct BlockData {
    pub name: Name,
    /// In the file, this is the label, or an empty span before the first instruction.
    pub origin: Origin,
    pub(super) insts: Ends<Inst>,
    pub(super) placed: bool,
}

/// A function. One without blocks is a declaration.
///
/// Ids are never reused, and what is removed can still be read. In a function that was just parsed, the ids of
/// blocks and of instructions rise in layout order, from 0 and without gaps.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its `define` line.
    pub header: Header,
    pub(super) pool: Arc<Pool>,
    pub(super) blocks: PrimaryMap<Block, BlockData>,
    pub(super) insts: PrimaryMap<Inst, InstData>,
    pub(super) layout: Ends<Block>,
    pub(super) block_links: Links<Block>,
    pub(super) inst_links: Links<Inst>,
    pub(super) homes: SecondaryMap<Inst, PackedOption<Block>>,
    pub(super) uses: OnceLock<Uses>,
    pub(super) names: Option<Names>,
}

impl Function {
    /// A function without blocks.
    pub fn new(pool: Arc<Pool>, header: Header) -> Self {
        Self::with_capacity(pool, header, 0)
    }

    pub(crate) fn with_capacity(pool: Arc<Pool>, header: Header, insts: usize) -> Self {
        Self {
            header,
            pool,
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::with_capacity(insts),
            layout: Ends::default(),
            block_links: Links::with_capacity(0),
            inst_links: Links::with_capacity(insts),
            homes: filled(insts),
            uses: OnceLock::new(),
            names: None,
        }
    }

    /// A copy with room for this many more instructions, so that the first edit does not copy it all again.
    pub(crate) fn clone_with_room(&self, room: usize) -> Self {
        let mut insts = Vec::with_capacity(self.insts.len() + room);
        insts.extend_from_slice(self.insts.values().as_slice());
        let Self { header, pool, blocks, layout, block_links, inst_links, homes, uses, names, .. } = self;
        Self {
            header: header.clone(),
            pool: pool.clone(),
            blocks: blocks.clone(),
            insts: insts.into(),
            layout: *layout,
            block_links: block_links.clone(),
            inst_links: inst_links.clone(),
            homes: homes.clone(),
            uses: uses.clone(),
            names: names.clone(),
        }
    }

    /// The pool that its types, constants and names are in.
    pub fn pool(&self) -> &Arc<Pool> {
        &self.pool
    }

    /// How many block ids there are, removed ones included: the size of a table by block.
    pub fn block_capacity(&self) -> usize {
        self.blocks.len()
    }

    /// How many instruction ids there are, removed ones and debug records included.
    pub fn inst_capacity(&self) -> usize {
        self.insts.len()
    }

    /// The parameters.
    pub fn params(&self) -> impl ExactSizeIterator<Item = Param> + Clone + use<> {
        (0..self.header.params.len()).map(Param::new)
    }

    /// The first block.
    pub fn entry(&self) -> Option<Block> {
        self.layout.first.expand()
    }

    /// The blocks, in layout order.
    pub fn blocks(&self) -> impl Iterator<Item = Block> + Clone + '_ {
        self.block_links.starting_at(self.entry())
    }

    /// The block after `block` in the layout.
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.block_links.next(block)
    }

    /// The block before `block` in the layout.
    pub fn previous_block(&self, block: Block) -> Option<Block> {
        self.block_links.previous(block)
    }

    /// The block with this name or number, by a search through all of them.
    pub fn find_block(&self, name: Name) -> Option<Block> {
        self.blocks().find(|&block| self[block].name == name)
    }

    /// Whether `block` is in the layout.
    pub fn contains_block(&self, block: Block) -> bool {
        self.blocks.get(block).is_some_and(|data| data.placed)
    }

    /// Whether `inst` is in a block.
    pub fn contains(&self, inst: Inst) -> bool {
        self.homes[inst].is_some()
    }

    /// The block of `inst`, which must be in one.
    pub fn block_of(&self, inst: Inst) -> Block {
        self.homes[inst].expect("the instruction is in a block")
    }

    /// A block's real instructions.
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> + Clone + '_ {
        self.insts_and_records(block).filter(|&inst| !self[inst].op.is_debug())
    }

    /// A block's instructions and debug records.
    pub fn insts_and_records(&self, block: Block) -> impl Iterator<Item = Inst> + Clone + '_ {
        self.inst_links.starting_at(self[block].insts.first.expand())
    }

    /// The real instructions of all blocks, in layout order.
    pub fn all_insts(&self) -> impl Iterator<Item = Inst> + Clone + '_ {
        self.blocks().flat_map(|block| self.insts(block))
    }

    /// The instruction or debug record after `inst` in its block.
    pub fn next(&self, inst: Inst) -> Option<Inst> {
        self.inst_links.next(inst)
    }

    /// The real instruction after `inst` in its block.
    pub fn next_real(&self, inst: Inst) -> Option<Inst> {
        self.inst_links.starting_at(self.next(inst)).find(|&next| !self[next].op.is_debug())
    }

    /// The instruction or debug record before `inst` in its block.
    pub fn previous(&self, inst: Inst) -> Option<Inst> {
        self.inst_links.previous(inst)
    }

    /// The first of the debug records that stand right above `inst`, or `inst` if there are none.
    pub fn with_records_above(&self, inst: Inst) -> Inst {
        let above = std::iter::successors(self.previous(inst), |&above| self.previous(above));
        above.take_while(|&above| self[above].op.is_debug()).last().unwrap_or(inst)
    }

    /// The phis that a block starts with.
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + Clone + '_ {
        self.insts(block).take_while(|&inst| self[inst].op.is_phi())
    }

    /// A block's first real instruction that is not a phi.
    pub fn first_non_phi(&self, block: Block) -> Option<Inst> {
        self.insts(block).find(|&inst| !self[inst].op.is_phi())
    }

    /// The pad that a block starts with, if it is entered by unwinding.
    pub fn pad(&self, block: Block) -> Option<Inst> {
        self.first_non_phi(block).filter(|&inst| self[inst].op.is_pad())
    }

    /// A block's last instruction, if that is a terminator.
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self[block].insts.last.expand().filter(|&inst| self[inst].op.is_terminator())
    }

    /// The blocks that `block` branches to, once for each edge and in LLVM's order.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone + '_ {
        self.terminator(block).into_iter().flat_map(|inst| self[inst].targets())
    }

    /// The type of an operand.
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Param(param) => self[param].ty,
            Value::Inst(inst) => self[inst].ty,
            Value::Block(_) => Type::LABEL,
            Value::Const(constant) => self.pool[constant].ty,
            Value::Md(_) => Type::METADATA,
        }
    }

    /// The name of a parameter, instruction or block.
    pub fn name_of(&self, value: impl Into<Value>) -> Name {
        match value.into() {
            Value::Param(param) => self[param].name,
            Value::Inst(inst) => self[inst].name,
            Value::Block(block) => self[block].name,
            Value::Const(_) | Value::Md(_) => Name::None,
        }
    }

    /// How a message names a parameter, instruction or block: `%x`, or its number in the file.
    pub fn local_text(&self, value: impl Into<Value>) -> String {
        match self.name_of(value) {
            Name::None => "(unnamed)".into(),
            name => format!("%{}", self.pool.spelling(name)),
        }
    }

    /// Whether `inst` is a `getelementptr` that adds a constant to a pointer, as the address of a field is.
    #[inline]
    pub fn is_field_address(&self, inst: Inst) -> bool {
        let data = &self[inst];
        matches!(data.op, super::Op::GetElementPtr { .. })
            && data.operands[1..].iter().all(|&index| self.int_of(index).is_some())
            && (data.ty == Type::PTR || self.pool.address_space(data.ty).is_some())
    }

    /// Whether `inst` is the address of a field in a parameter or in an `alloca`.
    #[inline]
    pub fn is_invariant_address(&self, inst: Inst) -> bool {
        self.is_field_address(inst)
            && match self[inst].operands[0] {
                Value::Inst(base) => self[base].is_fixed_alloca(),
                base => base.param().is_some(),
            }
    }

    /// The [field address](Self::is_field_address) that `access` loads from or stores to, if it has one.
    #[inline]
    pub fn accessed_field(&self, access: &InstData) -> Option<Inst> {
        access.operands[access.address_index()?].inst().filter(|&address| self.is_field_address(address))
    }

    /// Whether it has no more instructions than a call and a `ret`.
    pub fn is_as_short_as_a_thunk(&self) -> bool {
        self.all_insts().nth(2).is_none()
    }

    /// The `poison` of a type.
    pub fn poison(&self, ty: Type) -> Value {
        self.pool.constant(ty, ConstKind::Poison).into()
    }

    /// The number that `value` is, if it is an integer constant.
    pub fn int_of(&self, value: Value) -> Option<i128> {
        if let ConstKind::Int(number) = self.pool[value.constant()?].kind { Some(number) } else { None }
    }
}

impl Index<Inst> for Function {
    type Output = InstData;
    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;
    #[inline]
    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}

impl Index<Param> for Function {
    type Output = ParamData;
    #[inline]
    fn index(&self, param: Param) -> &ParamData {
        &self.header.params[param.index()]
    }
}

/// The names in use, and the one counter that settles every clash, as in LLVM.
#[derive(Clone, Debug)]
pub(super) struct Names {
    pub(super) taken: FxHashSet<Symbol>,
    pub(super) counter: u32,
}
