//! LLVM's convention: outputs are stored through pointers, and a selector picks the set that a caller needs.

use cranelift_entity::EntityRef;

use super::shared::{Argument, SharedFunction};
use crate::analysis::{Cfg, Dominators};
use crate::extract::glue;
use crate::ir::{Block, Function, Inst, InstData, Op, Origin, Param, ParamData, Pointers, Position, Type, Value};
use crate::syntax::Document;

/// The values that one member needs, each with the pointer that it goes through.
type Scheme = Vec<(Inst, Param)>;

pub(super) fn store_outputs(shared: &mut SharedFunction, document: &Document, fewest_pointers: usize, selector: bool) {
    let (pool, first_pointer) = (&document.pool, shared.function.header.params.len());
    let schemes: Vec<_> =
        (0..shared.parts.len()).map(|member| assign_pointers(shared, document, member, first_pointer)).collect();
    let spare = glue::slot_type(document, Type::I8);
    while document.dialect.pointers == Pointers::Opaque
        && shared.function.header.params.len() < first_pointer + fewest_pointers
    {
        shared.add_param(ParamData::plain(spare), pool.zero(spare));
    }
    let dominators = Dominators::of(&Cfg::of(&shared.function));
    let stores = |function: &Function, scheme: &Scheme, stub: Block| -> Vec<InstData> {
        let is_defined = |&&(inst, _): &&(Inst, Param)| {
            let home = function.block_of(inst);
            dominators.dominates(home, stub) && dominators.is_reachable(home) == dominators.is_reachable(stub)
        };
        let store = |&(inst, pointer): &(Inst, Param)| glue::store(document, function[inst].ty, inst, pointer);
        scheme.iter().filter(is_defined).map(store).collect()
    };
    let mut stubs = shared.parts[0].stubs.clone();
    if !selector && schemes.iter().all(|scheme| *scheme == schemes[0]) {
        for stub in stubs {
            let ret = shared.function.terminator(stub).expect("a stub returns");
            for store in stores(&shared.function, &schemes[0], stub) {
                shared.function.insert(Position::Before(ret), store);
            }
        }
        return;
    }

    let selector = shared.add_param(ParamData::plain(Type::I32), pool.int(Type::I32, -1));
    // Blocks are numbered by the exit's code, and `false` comes before `true`.
    if stubs.len() == 2 {
        stubs.reverse();
    }
    let function = &mut shared.function;
    let mut numbers = rustc_hash::FxHashMap::default();
    let mut placed = rustc_hash::FxHashSet::default();
    let mut cases = vec![Vec::new(); stubs.len()];
    for (member, scheme) in schemes.iter().enumerate().filter(|(_, scheme)| !scheme.is_empty()) {
        let next = numbers.len();
        let number = *numbers.entry(scheme).or_insert(next);
        let code = pool.int(Type::I32, number as i128);
        shared.recipes[member].arguments[selector.index()] = Argument::Constant(code);
        for (rank, &stub) in stubs.iter().enumerate().filter(|_| number == next) {
            let stores = stores(function, scheme, stub);
            if !stores.is_empty() {
                let block = function.add_block(pool.name(&format!("output_block_{member}_{rank}")), Origin::New, None);
                stores.into_iter().for_each(|store| _ = function.insert(Position::End(block), store));
                cases[rank].push((code, block));
            }
        }
        // In LLVM's layout, a block of phis follows the output blocks of the member that first needs it.
        for home in scheme.iter().map(|&(inst, _)| function.block_of(inst)).collect::<Vec<_>>() {
            if home.index() >= shared.parts[0].child.block_capacity() && placed.insert(home) {
                function.move_block(home, None);
            }
        }
    }
    for (rank, (stub, cases)) in stubs.into_iter().zip(cases).enumerate() {
        let last = function.add_block(pool.name(&format!("final_block_{rank}")), Origin::New, None);
        function.move_to(function.terminator(stub).expect("a stub returns"), Position::End(last));
        cases.iter().for_each(|&(_, block)| _ = function.insert(Position::End(block), InstData::jump(last)));
        let cases = cases.into_iter().flat_map(|(code, block)| [Value::from(code), block.into()]);
        let operands = [selector.into(), last.into()].into_iter().chain(cases);
        function.insert(Position::End(stub), InstData::new(Op::Switch, Type::VOID, operands));
    }
}

/// Gives each output of a member the first pointer of its type that is still free, or a new one.
fn assign_pointers(shared: &mut SharedFunction, document: &Document, member: usize, first_pointer: usize) -> Scheme {
    let part = shared.parts[member];
    let inputs = part.child.header.params.len() - part.outputs.len();
    let mut scheme = Scheme::new();
    for index in 0..part.outputs.len() {
        let (result, function) = (shared.results[member][index], &shared.function);
        let ty = glue::slot_type(document, function[result].ty);
        let is_free = |param: &Param| {
            function[*param].ty == ty
                && matches!(shared.recipes[member].arguments[param.index()], Argument::Constant(_))
        };
        let free = function.params().skip(first_pointer).find(is_free);
        let pointer = free.unwrap_or_else(|| shared.add_param(ParamData::plain(ty), document.pool.zero(ty)));
        shared.recipes[member].arguments[pointer.index()] = Argument::Passed(inputs + index);
        scheme.push((result, pointer));
    }
    scheme
}
