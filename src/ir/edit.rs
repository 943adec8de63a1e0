//! The editing primitives. Each costs as much as what it touches, whatever the function's size.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::function::Names;
use super::order::Ends;
use super::{
    Block, BlockData, Function, Inst, InstData, Name, Origin, Param, ParamData, Symbol, Use, Value, escape, unescape,
};

/// LLVM cuts a local's name at this many bytes, and refuses a file that has a longer one.
const LONGEST_NAME: usize = 1024;

/// A place in a block. Debug records count as entries, so `Before` is below the records above an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Position {
    Before(Inst),
    After(Inst),
    Start(Block),
    End(Block),
}

impl Function {
    /// Adds a parameter. Like everything that is added, it gets a number after its name if the name is taken.
    pub fn add_param(&mut self, mut data: ParamData) -> Param {
        data.name = self.claim(data.name);
        self.header.params.push(data);
        Param::new(self.header.params.len() - 1)
    }

    /// Adds an empty block before `next`, or last.
    pub fn add_block(&mut self, name: Name, origin: Origin, next: Option<Block>) -> Block {
        let name = self.claim(name);
        self.add_block_unchecked(name, origin, next)
    }

    pub(crate) fn add_block_unchecked(&mut self, name: Name, origin: Origin, next: Option<Block>) -> Block {
        let block = self.blocks.push(BlockData { name, origin, insts: Ends::default(), placed: true });
        self.block_links.insert(&mut self.layout, block, next);
        block
    }

    /// Moves `block` before `next`, or last.
    pub fn move_block(&mut self, block: Block, next: Option<Block>) {
        self.block_links.remove(&mut self.layout, block);
        self.block_links.insert(&mut self.layout, block, next);
    }

    /// Removes a block with its instructions. Their names are free again.
    pub fn remove_block(&mut self, block: Block) {
        while let Some(inst) = self[block].insts.first.expand() {
            self.remove(inst);
        }
        self.release(self[block].name);
        self.block_links.remove(&mut self.layout, block);
        self.blocks[block].placed = false;
    }

    /// Adds an instruction.
    pub fn insert(&mut self, position: Position, mut data: InstData) -> Inst {
        data.name = self.claim(data.name);
        self.insert_unchecked(position, data)
    }

    #[inline]
    pub(crate) fn insert_unchecked(&mut self, position: Position, data: InstData) -> Inst {
        let inst = self.insts.push(data);
        self.link(inst, position);
        if let Some(uses) = self.uses.get_mut() {
            uses.note_all(inst, &self.insts[inst].operands, &[]);
        }
        inst
    }

    /// Moves an instruction, which keeps its id.
    pub fn move_to(&mut self, inst: Inst, position: Position) {
        self.unlink(inst);
        self.link(inst, position);
    }

    /// Removes an instruction. Its name is free again, and its users are left as they are.
    pub fn remove(&mut self, inst: Inst) {
        self.release(self[inst].name);
        self.unlink(inst);
    }

    /// Changes anything about an instruction but its name.
    pub fn edit<R>(&mut self, inst: Inst, change: impl FnOnce(&mut InstData) -> R) -> R {
        let data = &mut self.insts[inst];
        let Some(uses) = self.uses.get_mut() else { return change(data) };
        let before = data.operands.clone();
        let result = change(data);
        uses.note_all(inst, &data.operands, &before);
        result
    }

    /// Changes one operand.
    pub fn set_operand(&mut self, place: Use, value: impl Into<Value>) {
        let value = value.into();
        self.insts[place.inst].operands[place.index as usize] = value;
        if let Some(uses) = self.uses.get_mut() {
            uses.note(value, place);
        }
    }

    /// Makes each use of `old` whose instruction is `chosen`, debug records included, a use of `new`.
    pub fn replace_uses(&mut self, old: impl Into<Value>, new: impl Into<Value>, chosen: impl Fn(&Self, Inst) -> bool) {
        let (old, new) = (old.into(), new.into());
        let (moved, kept): (SmallVec<[_; 4]>, SmallVec<_>) =
            self.uses(old).into_iter().partition(|place| chosen(self, place.inst));
        // A block that is split many times would otherwise have its outdated uses skipped each time.
        if let Some(uses) = self.uses.get_mut().filter(|_| moved.len() > kept.len()) {
            uses.reset(old, &kept);
        }
        moved.into_iter().for_each(|place| self.set_operand(place, new));
    }

    /// Renames a parameter, instruction or block.
    pub fn rename(&mut self, value: impl Into<Value>, name: Name) {
        let value = value.into();
        self.names();
        self.release(self.name_of(value));
        let name = self.claim(name);
        match value {
            Value::Param(param) => self.header.params[param.index()].name = name,
            Value::Inst(inst) => self.insts[inst].name = name,
            Value::Block(block) => self.blocks[block].name = name,
            Value::Const(_) | Value::Md(_) => {}
        }
    }

    /// The name of `value` with `suffix` after it: `x.reload`, or `.reload` for an unnamed value.
    pub fn derived_name(&self, value: impl Into<Value>, suffix: &str) -> Name {
        self.pool.name(&[self.pool.stem(self.name_of(value)), suffix].concat())
    }

    /// Moves `first` and all below it to a new block, placed next, and ends the old block with a branch to it.
    ///
    /// The branch takes the location of the first real instruction moved, and the successors' phis follow.
    /// Debug records above `first` stay behind: pass [`with_records_above`](Self::with_records_above) to take them.
    pub fn split_block(&mut self, first: Inst, name: Name) -> Block {
        let old = self.block_of(first);
        let new = self.add_block(name, self[first].origin.derived(), self.next_block(old));
        self.move_tail(first, new);
        let location = self.insts(new).next().and_then(|inst| self[inst].location);
        self.insert(Position::End(old), InstData::jump(new).located(location).derived_from(self[first].origin));
        self.rename_incoming(old, new);
        new
    }

    /// Appends `second` to `first`, in place of its terminator: the inverse of a split. `second` must have no phis.
    pub fn join_blocks(&mut self, first: Block, second: Block) {
        if let Some(branch) = self.terminator(first) {
            self.remove(branch);
        }
        if let Some(top) = self[second].insts.first.expand() {
            self.move_tail(top, first);
        }
        self.rename_incoming(second, first);
        self.remove_block(second);
    }

    /// Makes every phi edge that names `old` name `new`.
    pub fn rename_incoming(&mut self, old: Block, new: Block) {
        self.replace_uses(old, new, |function, user| function[user].op.is_phi());
    }

    /// Sends the edges into `old` that come from a `chosen` block to `new`. Phis are left as they are.
    pub fn redirect_edges(&mut self, old: Block, new: Block, chosen: impl Fn(Block) -> bool) {
        self.replace_uses(old, new, |function, user| {
            function[user].op.is_terminator() && chosen(function.block_of(user))
        });
    }

    fn move_tail(&mut self, first: Inst, to: Block) {
        let mut next = Some(first);
        while let Some(inst) = next {
            next = self.next(inst);
            self.move_to(inst, Position::End(to));
        }
    }

    #[inline]
    fn link(&mut self, inst: Inst, position: Position) {
        let (block, next) = match position {
            Position::Before(next) => (self.block_of(next), Some(next)),
            Position::After(previous) => (self.block_of(previous), self.next(previous)),
            Position::Start(block) => (block, self[block].insts.first.expand()),
            Position::End(block) => (block, None),
        };
        self.inst_links.insert(&mut self.blocks[block].insts, inst, next);
        self.homes[inst] = block.into();
    }

    fn unlink(&mut self, inst: Inst) {
        let block = self.block_of(inst);
        self.inst_links.remove(&mut self.blocks[block].insts, inst);
        self.homes[inst] = None.into();
    }

    fn names(&mut self) -> &mut Names {
        let names = self.names.take().unwrap_or_else(|| {
            let locals = self.blocks().map(Value::from).chain(self.all_insts().map(Value::from));
            let symbols = self.params().map(Value::from).chain(locals).filter_map(|value| match self.name_of(value) {
                Name::Text(symbol) => Some(symbol),
                _ => None,
            });
            Names { taken: symbols.collect::<Vec<_>>().into_iter().collect(), counter: 0 }
        });
        self.names.insert(names)
    }

    fn claim(&mut self, name: Name) -> Name {
        let Name::Text(wanted) = name else { return name };
        let mut symbol = if self.pool[wanted].len() > LONGEST_NAME { self.fitted(wanted, "") } else { wanted };
        while !self.names().taken.insert(symbol) {
            self.names().counter += 1;
            let counter = self.names().counter;
            symbol = self.fitted(wanted, &counter.to_string());
        }
        Name::Text(symbol)
    }

    /// `stem`, cut as far as it must be, and then `suffix`.
    fn fitted(&self, stem: Symbol, suffix: &str) -> Symbol {
        let stem = unescape(self.pool[stem].as_bytes());
        self.pool.intern(&*(escape(&stem[..stem.len().min(LONGEST_NAME - suffix.len())]) + suffix))
    }

    fn release(&mut self, name: Name) {
        if let (Some(names), Name::Text(symbol)) = (&mut self.names, name) {
            names.taken.remove(&symbol);
        }
    }
}
