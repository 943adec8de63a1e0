//! What the condition of a branch suggests about its outcome.

use crate::analysis::Loops;
use crate::ir::{BinaryOp, Block, Class, ConstKind, Function, Inst, InstData, Op, Predicate, Value};

const LIKELY: [u64; 2] = [20, 12];
const UNLIKELY: [u64; 2] = [12, 20];
/// The odds against a NaN.
const ORDERED: u64 = (1 << 20) - 1;

/// These give zero for equal inputs, which are rare. Other results tell nothing.
const COMPARING_FUNCTIONS: [&str; 6] = ["strcmp", "strncmp", "strcasecmp", "strncasecmp", "memcmp", "bcmp"];

/// How many phis are searched for the constants that reach one comparison.
const MOST_PHIS: usize = 64;

/// The condition of a block's `br`, with the true and the false target.
fn condition(function: &Function, block: Block) -> Option<(&InstData, [Block; 2])> {
    let branch = &function[function.terminator(block)?];
    let (Op::Br, &[condition, yes, no]) = (branch.op, &branch.operands[..]) else { return None };
    Some((&function[condition.inst()?], [yes.block()?, no.block()?]))
}

/// The weights of the true and the false edge: things are seldom equal, null, negative or NaN.
pub fn weights_of_comparison(function: &Function, block: Block) -> Option<[u64; 2]> {
    use Predicate::*;
    let (pool, (comparison, _)) = (function.pool(), condition(function, block)?);
    let &[left, right] = &comparison.operands[..] else { return None };
    let predicate = match comparison.op {
        Op::ICmp(predicate) => predicate,
        Op::FCmp(Ord) => return Some([ORDERED, 1]),
        Op::FCmp(Uno) => return Some([1, ORDERED]),
        Op::FCmp(Ueq) => return Some(UNLIKELY),
        // LLVM asks whether `x == x` always holds. For `oeq` it does not.
        Op::FCmp(Oeq | One | Une) => return Some(LIKELY),
        _ => return None,
    };
    let by_equality = match predicate {
        Eq => Some(UNLIKELY),
        Ne => Some(LIKELY),
        _ => None,
    };
    if pool.class(function.type_of(left)) == Class::Pointer {
        return by_equality;
    }
    let (constant, source) = (function.int_of(right)?, left.inst().map(|inst| &function[inst]));
    let tests_one_bit = |data: &InstData| {
        let is_one_bit = |mask: i128| (mask << (128 - pool.scalar_bits(data.ty).clamp(1, 128))).count_ones() == 1;
        data.op == Op::Binary(BinaryOp::And) && function.int_of(data.operands[1]).is_some_and(is_one_bit)
    };
    let callee = source.filter(|data| matches!(data.op, Op::Call(_))).and_then(|data| data.callee_name(pool));
    match (predicate, constant) {
        _ if source.is_some_and(tests_one_bit) => None,
        _ if callee.is_some_and(|name| COMPARING_FUNCTIONS.contains(&pool.stem(name))) => by_equality,
        (Eq | Ne, 0 | -1) => by_equality,
        (Slt, 0 | 1) => Some(UNLIKELY),
        (Sgt, 0 | -1) => Some(LIKELY),
        _ => None,
    }
}

/// The targets of a branch in a loop that set a constant for which the next trip takes the other edge.
///
/// In `if (++n >= 100) n = 0`, the assignment is one: it cannot run twice in a row.
pub fn self_defeating_targets(function: &Function, loops: &Loops, block: Block) -> Vec<Block> {
    find_self_defeating(function, loops, block).unwrap_or_default()
}

fn find_self_defeating(function: &Function, loops: &Loops, block: Block) -> Option<Vec<Block>> {
    let (this, (comparison, [yes, no])) = (loops.innermost(block)?, condition(function, block)?);
    let (Op::ICmp(predicate), &[left, right]) = (comparison.op, &comparison.operands[..]) else { return None };
    let number = |value: Value| {
        function.int_of(value).or((function.pool()[value.constant()?].kind == ConstKind::Zero).then_some(0))
    };
    let in_loop = |value: Value| value.inst().filter(|&inst| loops.contains(this, function.block_of(inst)));
    let (limit, mut source, mut steps) = (number(right)?, in_loop(left)?, Vec::new());
    while let (Op::Binary(op), &[next, operand]) = (function[source].op, &function[source].operands[..])
        && steps.len() < MOST_PHIS
    {
        steps.push((op, number(operand)?));
        source = in_loop(next)?;
    }
    let outcome = |start: i128| {
        let value = steps.iter().rev().try_fold(start, |value, &(op, operand)| fold(op, value, operand))?;
        holds(predicate, value, limit)
    };
    let is_phi = |inst: &Inst| function[*inst].op.is_phi();
    let (mut phis, mut found) = (vec![Some(source).filter(is_phi)?], Vec::new());
    for index in 0..MOST_PHIS {
        let Some(&phi) = phis.get(index) else { break };
        for (value, from) in function[phi].incoming().filter(|edge| loops.contains(this, edge.1)) {
            phis.extend(value.inst().filter(|inst| is_phi(inst) && phis.len() < MOST_PHIS && !phis.contains(inst)));
            found.extend(number(value).and_then(outcome).map(|it| if it { no } else { yes }).filter(|&it| it == from));
        }
    }
    Some(found)
}

fn fold(op: BinaryOp, left: i128, right: i128) -> Option<i128> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        _ => None,
    }
}

/// Both numbers are sign-extended, which keeps their unsigned order too.
fn holds(predicate: Predicate, left: i128, right: i128) -> Option<bool> {
    use Predicate::*;
    let (signed, unsigned) = (left.cmp(&right), (left as u128).cmp(&(right as u128)));
    Some(match predicate {
        Eq => signed.is_eq(),
        Ne => signed.is_ne(),
        Sgt => signed.is_gt(),
        Sge => signed.is_ge(),
        Slt => signed.is_lt(),
        Sle => signed.is_le(),
        Ugt => unsigned.is_gt(),
        Uge => unsigned.is_ge(),
        Ult => unsigned.is_lt(),
        Ule => unsigned.is_le(),
        _ => return None,
    })
}
