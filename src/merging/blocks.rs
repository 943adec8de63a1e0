//! The blocks of a merged function, with its instructions in place. Their operands are filled in afterwards.
//!
//! Each function has an open block that its next instruction goes to. While the two match, that is the same block. At a
//! gap it ends in a branch on the flag, and at the next match both ways join again.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::alignment::{Alignment, Row};
use super::listing::{Listing, SIDES, Token, marked_local};
use super::locals::{Locals, size_of};
use super::merged::Merged;
use super::signature::Signature;
use crate::analysis::with_alignment;
use crate::ir::{Block, Function, Header, Inst, InstData, Name, Op, Origin, Position, Type, Use, Value};
use crate::outline::rewrite::weaken_to_all;
use crate::syntax::Document;

struct Builder<'a> {
    document: &'a Document,
    listings: [&'a Listing<'a>; 2],
    locals: &'a Locals,
    flag: Value,
    merged: Merged,
    /// For each block of each function: the block that starts with its label.
    labels: [SecondaryMap<Block, Option<Block>>; 2],
    /// There is none after a terminator.
    open: [Option<Block>; 2],
}

pub fn build(
    document: &Document,
    header: Header,
    listings: [&Listing; 2],
    signature: &Signature,
    alignment: &Alignment,
    locals: &Locals,
) -> Merged {
    let mut function = Function::new(document.pool.clone(), header);
    signature.merged.iter().for_each(|&param| _ = function.add_param(param));
    let (sources, copies, origins, labels, open) = Default::default();
    let merged = Merged { function, sources, copies, origins };
    let mut builder = Builder { document, listings, locals, flag: signature.flag().into(), merged, labels, open };
    alignment.rows.iter().for_each(|&row| builder.declare_label(row));
    builder.allocas();
    alignment.rows.iter().for_each(|&row| builder.row(row));
    super::lifetimes::end_at_forks(&mut builder.merged);
    builder.skip_empty_blocks();
    builder.merged
}

impl Builder<'_> {
    fn entries(&self, row: Row) -> impl Iterator<Item = (usize, &'_ super::listing::Entry)> + Clone + use<'_> {
        SIDES.into_iter().filter_map(move |side| Some((side, &self.listings[side].entries[row[side]?])))
    }

    fn token(&self, row: Row) -> Token {
        self.entries(row).next().map_or(Token::Label, |(_, entry)| entry.token)
    }

    fn blocks(&self, row: Row) -> [Option<Block>; 2] {
        SIDES.map(|side| Some(self.listings[side].entries[row[side]?].block))
    }

    fn add_block(&mut self, name: Name, origins: [Option<Block>; 2]) -> Block {
        let block = self.merged.function.add_block(name, Origin::New, None);
        self.merged.origins[block] = origins;
        block
    }

    fn declare_label(&mut self, row: Row) {
        let Some((side, entry)) =
            self.entries(row).next().filter(|it| matches!(it.1.token, Token::Label | Token::Pad(_)))
        else {
            return;
        };
        let (name, origins) = (kept_name(self.listings[side].function()[entry.block].name), self.blocks(row));
        let block = self.add_block(name, origins);
        SIDES
            .into_iter()
            .filter_map(|side| Some((side, origins[side]?)))
            .for_each(|(side, it)| self.labels[side][it] = Some(block));
    }

    /// Two locals that share their memory take the larger size and the greater alignment.
    fn allocas(&mut self) {
        let (document, listings, locals) = (self.document, self.listings, self.locals);
        let entry = self.merged.function.entry().expect("the entry labels are matched");
        let first = listings[0].allocas.iter().map(|&local| [Some(local), locals.partner(0, local)]);
        let second =
            listings[1].allocas.iter().filter(|&&it| locals.partner(1, it).is_none()).map(|&it| [None, Some(it)]);
        for insts in first.chain(second) {
            let each = || SIDES.into_iter().filter_map(|side| Some((listings[side].function(), insts[side]?)));
            let alignment =
                |(function, inst): (&Function, Inst)| match with_alignment(document, function, &function[inst]) {
                    Op::Alloca { align, .. } => align,
                    _ => None,
                };
            let Some((function, largest)) = each().max_by_key(|&(function, it)| size_of(document, function, it)) else {
                continue;
            };
            let mut data = function[largest].clone();
            if let Op::Alloca { align, .. } = &mut data.op {
                *align = each().filter_map(alignment).max();
            }
            self.insert(Position::End(entry), data, insts);
        }
    }

    fn insert(&mut self, position: Position, mut data: InstData, insts: [Option<Inst>; 2]) -> Inst {
        let twin = insts[0].and(insts[1]).map(|second| &self.listings[1].function()[second]);
        weaken_to_all(self.document, &mut data, twin.into_iter());
        (data.name, data.location) = (kept_name(data.name), None);
        let inst = self.merged.function.insert(position, data);
        self.merged.sources[inst] = insts;
        SIDES
            .into_iter()
            .filter_map(|side| Some((side, insts[side]?)))
            .for_each(|(side, it)| self.merged.copies[side][it] = Some(inst));
        inst
    }

    fn copy(&mut self, position: Position, insts: [Option<Inst>; 2]) -> Option<Inst> {
        let data = SIDES.into_iter().find_map(|side| Some(self.listings[side].function()[insts[side]?].clone()))?;
        Some(self.insert(position, data, insts))
    }

    fn row(&mut self, row: Row) {
        let insts = SIDES.map(|side| self.listings[side].entries[row[side]?].inst);
        let (token, origins) = (self.token(row), self.blocks(row));
        let label =
            SIDES.into_iter().find_map(|side| self.labels[side][origins[side]?]).expect("each block has a label");
        let (block, position) = match token {
            Token::Label | Token::Pad(_) => {
                self.merged.function.move_block(label, None);
                (label, Position::End(label))
            }
            Token::Phi => {
                self.copy(Position::Start(label), insts);
                return;
            }
            _ => {
                let block = self.block_for(row);
                self.markers(row, block);
                (block, Position::End(block))
            }
        };
        let inst = self.copy(position, insts);
        let ends_block = match inst {
            Some(call) if matches!(token, Token::TailCall(_)) => {
                let result = (self.merged.function.header.ret != Type::VOID).then_some(call.into());
                self.merged.function.insert(position, InstData::new(Op::Ret, Type::VOID, result));
                true
            }
            Some(inst) if self.merged.function[inst].op.is_terminator() => {
                self.set_targets(inst, origins);
                true
            }
            _ => false,
        };
        SIDES
            .into_iter()
            .filter(|&side| row[side].is_some())
            .for_each(|side| self.open[side] = Some(block).filter(|_| !ends_block));
    }

    /// The block that exactly the functions of `row` run next.
    fn block_for(&mut self, row: Row) -> Block {
        match (row, self.open) {
            ([Some(_), Some(_)], [Some(first), Some(second)]) if first != second => {
                let join = self.add_block(self.document.pool.name("both"), self.blocks(row));
                [first, second]
                    .into_iter()
                    .for_each(|it| _ = self.merged.function.insert(Position::End(it), InstData::jump(join)));
                self.open = [Some(join); 2];
            }
            ([None, _] | [_, None], [Some(first), Some(second)]) if first == second => {
                let ([ours, theirs], pool) = (self.merged.origins[first], &self.document.pool);
                let ways = [
                    self.add_block(pool.name("first"), [ours, None]),
                    self.add_block(pool.name("second"), [None, theirs]),
                ];
                self.branch_on_flag(first, ways);
                self.open = ways.map(Some);
            }
            _ => {}
        }
        let block = self.open[usize::from(row[0].is_none())].expect("an instruction follows a label");
        // The second function's part of a gap comes after all of the first one's.
        self.merged.function.move_block(block, None);
        block
    }

    fn branch_on_flag(&mut self, block: Block, [first, second]: [Block; 2]) {
        self.merged
            .function
            .insert(Position::End(block), InstData::new(Op::Br, Type::VOID, [self.flag, first.into(), second.into()]));
    }

    /// A marker that only one function has here names a local that the other never uses, so both may run it.
    fn markers(&mut self, row: Row, block: Block) {
        for side in SIDES {
            let (listing, locals) = (self.listings[side], self.locals);
            for &inst in row[side].iter().flat_map(|&entry| &listing.entries[entry].markers) {
                let Some(local) = marked_local(listing.function(), inst).filter(|&it| locals.is_marked(side, it))
                else {
                    continue;
                };
                if side == 1 && row[0].is_some() && locals.partner(side, local).is_some() {
                    continue;
                }
                let (mut data, pool) = (listing.function()[inst].clone().located(None), &self.document.pool);
                let (pointer, copy) =
                    (data.operands.len() - 2, self.merged.copies[side][local].expect("allocas come first"));
                data.operands[pointer] = copy.into();
                // Up to LLVM 21, a marker states the size of its local.
                if pointer > 0 {
                    data.operands[0] =
                        pool.int(Type::I64, size_of(self.document, &self.merged.function, copy).into()).into();
                }
                self.merged.function.insert(Position::End(block), data);
            }
        }
    }

    /// Where the two functions go different ways, the edge leads to a branch on the flag.
    fn set_targets(&mut self, terminator: Inst, origins: [Option<Block>; 2]) {
        let (insts, mut forks) = (self.merged.sources[terminator], FxHashMap::default());
        let operands = self.merged.function[terminator].operands.clone();
        let is_invoke = matches!(self.merged.function[terminator].op, Op::Invoke(_));
        for (nth, index) in (0..operands.len()).filter(|&index| operands[index].block().is_some()).enumerate() {
            let label = |side: usize| {
                self.labels[side][self.listings[side].function()[insts[side]?].operands[index].block()?]
            };
            let target = match SIDES.map(label) {
                [Some(first), Some(second)] if first != second => *forks.entry([first, second]).or_insert_with(|| {
                    let fork = self.add_block(self.document.pool.name("which"), origins);
                    self.branch_on_flag(fork, [first, second]);
                    fork
                }),
                // A phi may need a `select` of the result, which has no place above the `invoke`.
                [Some(both), Some(_)] if is_invoke && nth == 0 => {
                    let normal = self.add_block(self.document.pool.name("returned"), origins);
                    self.merged.function.insert(Position::End(normal), InstData::jump(both));
                    normal
                }
                [first, second] => first.or(second).expect("a block that is branched to has a label"),
            };
            self.merged.function.set_operand(Use { inst: terminator, index: index as u32 }, target);
        }
    }

    /// Lets edges pass over the blocks that only jump, unless a phi must tell those edges apart.
    fn skip_empty_blocks(&mut self) {
        let function = &mut self.merged.function;
        let mut skips = SecondaryMap::<Block, Option<Block>>::new();
        let resolved = |skips: &SecondaryMap<Block, Option<Block>>, block| {
            std::iter::successors(Some(block), |&it| skips[it]).last()
        };
        let blocks: Vec<_> = function.blocks().collect();
        for &block in blocks[1..].iter().rev() {
            let Some(first) = function.insts(block).next().map(|first| &function[first]).filter(|it| it.op == Op::Br)
            else {
                continue;
            };
            let mut targets = first.targets().map(|target| resolved(&skips, target));
            let is_jump = first.operands.len() == 1
                || first.operands[0] == self.flag
                    && self.merged.sources[function.terminator(block).expect("it is the first")] == [None; 2];
            let target =
                targets.next().flatten().filter(|&target| is_jump && targets.all(|other| other == Some(target)));
            skips[block] = target.filter(|&target| target != block && function.phis(target).next().is_none());
        }
        for block in blocks {
            match function.terminator(block).filter(|_| skips[block].is_none()) {
                Some(terminator) => function.edit(terminator, |data| {
                    for operand in data.operands.iter_mut() {
                        *operand =
                            operand.block().and_then(|target| resolved(&skips, target)).map_or(*operand, Value::from);
                    }
                }),
                None => function.remove_block(block),
            }
        }
    }
}

/// Unnamed values are numbered anew.
fn kept_name(name: Name) -> Name {
    if matches!(name, Name::Text(_)) { name } else { Name::None }
}
