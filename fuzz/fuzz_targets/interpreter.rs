//! Runs integer code, as an oracle that shares nothing with the validator.
//!
//! It gives up on all that it does not know, on undefined values, and on long runs. Flags such as `nsw` are ignored: that
//! picks one of the values that poison may stand for.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use irx_tui::internals::ir::{ConstKind, Op, Predicate, Type};
use irx_tui::ir::{Block, Function, Inst};
use irx_tui::syntax::{Document, Global};

const MOST_STEPS: usize = 2000;
const DEEPEST_CALL: usize = 16;

/// What a run shows to the outside.
#[derive(PartialEq, Debug)]
pub struct Behaviour {
    /// The arguments of each call of a declared function, hashed together with its name.
    calls: Vec<u64>,
    result: Datum,
}

#[derive(Clone, Copy, PartialEq, Hash, Debug)]
enum Datum {
    /// Nothing may be computed from it.
    Unknown,
    Void,
    Int(Int),
    /// The address of the stack slot with this index.
    Slot(usize),
}

/// An integer of up to 64 bits, extended with its sign.
#[derive(Clone, Copy, PartialEq, Hash, Debug)]
struct Int {
    signed: i64,
    bits: u32,
}

struct Machine<'a> {
    document: &'a Document,
    seed: u64,
    steps: usize,
    slots: Vec<Datum>,
    calls: Vec<u64>,
}

struct Frame<'a> {
    function: &'a Function,
    arguments: &'a [Datum],
    results: HashMap<Inst, Datum>,
}

/// Calls a function with arguments that `seed` picks.
pub fn run(document: &Document, global: Global, seed: u64) -> Option<Behaviour> {
    let function = document.function(global).ok()?;
    let argument = |(index, ty)| arbitrary(function, ty, (seed, index));
    let arguments = Vec::from_iter(function.header.params.iter().map(|param| param.ty).enumerate().map(argument));
    let mut machine = Machine { document, seed, steps: 0, slots: Vec::new(), calls: Vec::new() };
    let result = machine.enter(function, &arguments, 0).filter(|result| matches!(result, Datum::Void | Datum::Int(_)))?;
    Some(Behaviour { calls: machine.calls, result })
}

impl Machine<'_> {
    fn enter(&mut self, function: &Function, arguments: &[Datum], depth: usize) -> Option<Datum> {
        let mut frame = Frame { function, arguments, results: HashMap::new() };
        let mut block = function.entry().filter(|_| depth < DEEPEST_CALL)?;
        loop {
            let last = function.terminator(block)?;
            for inst in function.insts(block).filter(|&inst| inst != last && function[inst].op != Op::Phi) {
                let result = self.execute(&frame, inst, depth)?;
                frame.results.insert(inst, result);
            }
            self.steps += function.insts(block).count();
            if function[last].op == Op::Ret {
                return Some(frame.operands(last).first().copied().unwrap_or(Datum::Void));
            }
            let next = frame.successor(last).filter(|_| self.steps < MOST_STEPS)?;
            let incoming = |phi: Inst| {
                let edge = function[phi].incoming().position(|(_, from)| from == block)?;
                Some((phi, frame.operands(phi)[2 * edge]))
            };
            let phis: Vec<_> = function.phis(next).map(incoming).collect::<Option<_>>()?;
            frame.results.extend(phis);
            block = next;
        }
    }

    fn execute(&mut self, frame: &Frame, inst: Inst, depth: usize) -> Option<Datum> {
        use Datum::{Int as I, Slot};
        let (data, operands) = (&frame.function[inst], frame.operands(inst));
        let bits = int_bits(frame.function, data.ty);
        Some(match (data.op, &operands[..]) {
            (Op::Binary(_), &[I(left), I(right)]) => I(Int::new(binary(data.op.keyword(), left, right)?, bits?)),
            (Op::ICmp(predicate), &[I(left), I(right)]) => I(Int::new(compare(predicate, left, right)?.into(), 1)),
            (Op::Cast(_), &[I(int)]) if data.op.keyword() == "zext" => I(Int::new(int.unsigned() as i64, bits?)),
            (Op::Cast(_), &[I(int)]) => I(Int::new(int.signed, bits?)),
            (Op::Select, &[I(condition), _, _]) => operands[if condition.signed != 0 { 1 } else { 2 }],
            (Op::Alloca { .. }, []) => {
                self.slots.push(Datum::Unknown);
                Slot(self.slots.len() - 1)
            }
            (Op::Store(_), &[value, Slot(slot)]) => {
                self.slots[slot] = value;
                Datum::Void
            }
            (Op::Load(_), &[Slot(slot)]) => match self.slots[slot] {
                I(int) if Some(int.bits) == bits => I(int),
                _ => Datum::Unknown,
            },
            (Op::Call(_), [arguments @ .., _callee]) => self.call(frame.function, inst, arguments, depth)?,
            _ => return None,
        })
    }

    fn call(&mut self, caller: &Function, call: Inst, arguments: &[Datum], depth: usize) -> Option<Datum> {
        let (document, data) = (self.document, &caller[call]);
        let callee = document.lookup(data.callee_name(&document.pool)?)?;
        let header = document.header(callee)?;
        if let Some(intrinsic) = data.intrinsic(&document.pool) {
            let &[.., Datum::Slot(slot)] = arguments else { return None };
            self.slots[slot] = Datum::Unknown;
            return intrinsic.contains("lifetime.").then_some(Datum::Void);
        }
        let passed = data.arguments(&document.pool).iter().map(|&argument| caller.type_of(argument));
        if header.ret != data.ty || !passed.eq(header.params.iter().map(|param| param.ty)) {
            return None;
        }
        if document.definitions().any(|global| global == callee) {
            return self.enter(document.function(callee).ok()?, arguments, depth + 1);
        }
        arguments.iter().all(|argument| matches!(argument, Datum::Int(_))).then_some(())?;
        self.calls.push(hash((document.pool.spelling(header.name), arguments)));
        Some(arbitrary(caller, data.ty, (self.seed, &self.calls)))
    }
}

impl Frame<'_> {
    fn operands(&self, inst: Inst) -> Vec<Datum> {
        let function = self.function;
        let operands = function[inst].operands.iter().map(|&value| match (value.inst(), value.param()) {
            (Some(inst), _) => self.results.get(&inst).copied(),
            (_, Some(param)) => Some(self.arguments[function.params().position(|other| other == param)?]),
            _ => Some(Datum::Int(Int::new(function.int_of(value)? as i64, int_bits(function, function.type_of(value))?))),
        });
        operands.map(|datum| datum.unwrap_or(Datum::Unknown)).collect()
    }

    fn successor(&self, terminator: Inst) -> Option<Block> {
        let data = &self.function[terminator];
        let index = match (data.op, &self.operands(terminator)[..]) {
            (Op::Br, [_]) => 0,
            (Op::Br, [Datum::Int(condition), ..]) => usize::from(condition.signed == 0),
            (Op::Switch, [condition @ Datum::Int(_), _default, cases @ ..]) => {
                cases.iter().step_by(2).position(|case| case == condition).map_or(0, |case| case + 1)
            }
            _ => return None,
        };
        data.targets().nth(index)
    }
}

impl Int {
    fn new(value: i64, bits: u32) -> Self {
        Self { signed: value << (64 - bits) >> (64 - bits), bits }
    }

    fn unsigned(self) -> u64 {
        self.signed as u64 & u64::MAX >> (64 - self.bits)
    }
}

fn binary(opcode: &str, left: Int, right: Int) -> Option<i64> {
    let shift = || Some(right.unsigned()).filter(|&shift| shift < left.bits.into());
    Some(match opcode {
        "add" => left.signed.wrapping_add(right.signed),
        "sub" => left.signed.wrapping_sub(right.signed),
        "mul" => left.signed.wrapping_mul(right.signed),
        "udiv" => left.unsigned().checked_div(right.unsigned())? as i64,
        "urem" => left.unsigned().checked_rem(right.unsigned())? as i64,
        "and" => left.signed & right.signed,
        "or" => left.signed | right.signed,
        "xor" => left.signed ^ right.signed,
        "shl" => left.signed << shift()?,
        "lshr" => (left.unsigned() >> shift()?) as i64,
        "ashr" => left.signed >> shift()?,
        _ => return None,
    })
}

fn compare(predicate: Predicate, left: Int, right: Int) -> Option<bool> {
    let (signed, unsigned) = (left.signed.cmp(&right.signed), left.unsigned().cmp(&right.unsigned()));
    Some(match predicate {
        Predicate::Eq => signed.is_eq(),
        Predicate::Ne => signed.is_ne(),
        Predicate::Sgt => signed.is_gt(),
        Predicate::Sge => signed.is_ge(),
        Predicate::Slt => signed.is_lt(),
        Predicate::Sle => signed.is_le(),
        Predicate::Ugt => unsigned.is_gt(),
        Predicate::Uge => unsigned.is_ge(),
        Predicate::Ult => unsigned.is_lt(),
        Predicate::Ule => unsigned.is_le(),
        _ => return None,
    })
}

/// A small number, so that comparisons go both ways and loops end.
fn arbitrary(function: &Function, ty: Type, seed: impl Hash) -> Datum {
    int_bits(function, ty).map_or(Datum::Unknown, |bits| Datum::Int(Int::new((hash(seed) % 12) as i64 - 3, bits)))
}

fn int_bits(function: &Function, ty: Type) -> Option<u32> {
    let pool = function.pool();
    let is_int = pool.scalar(ty) == ty && matches!(pool[pool.zero(ty)].kind, ConstKind::Int(_));
    Some(pool.scalar_bits(ty) as u32).filter(|bits| is_int && (1..=64).contains(bits))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
