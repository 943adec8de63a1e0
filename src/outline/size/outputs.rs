//! Which members of a group can share one list of results.
//!
//! Members match in their instructions, but not in which results their functions use afterwards. The shared function
//! returns the union, which must fit into the registers for results.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::counts::GroupShape;
use super::encoding::{Kind, Position, Tags};
use super::estimate::CostedMember;
use super::history::EncodedOperand;
use super::model::Model;
use crate::ir::{Const, Inst, Value};
use crate::legality::names_symbol;
use crate::targets::{Bytes, Registers};

/// One thing that a caller needs back.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Output {
    value: Returned,
    registers: Registers,
    /// Whether it is a phi that names a symbol. Then every member must need it, or the linker could not drop that.
    names_symbol: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Returned {
    /// The result of the instruction at this offset.
    Result(u32),
    /// A phi of an exit, by the hash of its edges from the region.
    Phi(u64),
}

/// What an exit phi takes on one edge, in terms that are equal where members can share the phi.
#[derive(Clone, Copy, Hash)]
enum Incoming {
    Constant(Const),
    /// The result of the instruction with this index.
    Result(usize),
    /// A value from outside, which the operand with this index in the region is the first to use.
    Input(usize),
    /// One that only phis use. It is passed for the first edge that takes it, of this phi out of so many.
    Extra {
        from: usize,
        phi: usize,
        phis: usize,
    },
}

type Outputs = SmallVec<[Output; 4]>;

/// For each of `members`, whether it is served by the list of results that is best for their `gains`.
pub fn served(model: Model, shape: &GroupShape, members: &[CostedMember], gains: &[Bytes]) -> Vec<bool> {
    let joins = if shape.has_joining_edges { joining_edges(model, members[0].start, shape.len) } else { Vec::new() };
    let needs: Vec<_> = members.iter().map(|member| outputs(model, shape, member, &joins)).collect();
    let fits = |outputs: &[Output]| {
        let exit_code = (shape.exits() > 1).then_some(Registers::ONE);
        let registers = outputs.iter().map(|output| output.registers).chain(exit_code);
        registers.clone().count() <= model.costs.most_results
            && registers.sum::<Registers>().fit(model.context.rules.target.results)
    };
    let returned = best_union(&needs, gains, fits);
    let is_served = |(member, needs): (&CostedMember, &Outputs)| {
        needs.iter().all(|output| returned.contains(output))
            && returned.iter().all(|output| !output.names_symbol || needs.contains(output))
            // After a tail call, the shared function can return nothing but its result.
            && (!member.has_tail_call || needs.len() == returned.len())
    };
    members.iter().zip(&needs).map(is_served).collect()
}

/// Adds up the members' `needs` for as long as that `fits`, those that gain most first.
fn best_union(needs: &[Outputs], gains: &[Bytes], fits: impl Fn(&[Output]) -> bool) -> Outputs {
    let mut wanted = Vec::<(&Outputs, Bytes)>::new();
    for (outputs, &gain) in needs.iter().zip(gains).filter(|(outputs, _)| fits(outputs)) {
        match wanted.iter_mut().find(|(known, _)| *known == outputs) {
            Some((_, sum)) => *sum += gain,
            None => wanted.push((outputs, gain)),
        }
    }
    wanted.sort_by_key(|&(_, gain)| Reverse(gain));
    let mut union = Outputs::new();
    for (rank, (outputs, _)) in wanted.into_iter().enumerate() {
        let new = outputs.iter().filter(|output| !union.contains(output));
        let wider: Outputs = union.iter().chain(new).copied().collect();
        if fits(&wider) && (rank == 0 || !wider[union.len()..].iter().any(|output| output.names_symbol)) {
            union = wider;
        }
    }
    union
}

/// For each exit that several edges go to, the offset of the first.
fn joining_edges(model: Model, start: Position, len: u32) -> Vec<u32> {
    // Each block outside, by the offset of the latest edge to it: the offset of the first.
    let mut exits = rustc_hash::FxHashMap::default();
    for (offset, element) in model.encoding.region(start, len) {
        match (element.kind, offset.checked_sub(element.previous)) {
            (Kind::Successor, None) => _ = exits.insert(offset, offset),
            (Kind::Successor, Some(latest)) => _ = exits.remove(&latest).map(|first| exits.insert(offset, first)),
            (Kind::Label, Some(latest)) => _ = exits.remove(&latest),
            _ => {}
        }
    }
    let mut firsts: Vec<_> =
        exits.into_iter().filter(|(latest, first)| latest != first).map(|(_, first)| first).collect();
    firsts.sort_unstable();
    firsts
}

/// What the function of `member` needs back. Where several edges join in one exit, the phis that choose between them move into the shared
/// function, and are outputs in place of the values that they take.
fn outputs(model: Model, shape: &GroupShape, member: &CostedMember, joins: &[u32]) -> Outputs {
    if !member.has_outputs && joins.is_empty() {
        return smallvec![];
    }
    let (start, window) = (member.start, model.window(member.start, shape.len));
    let function = window.function();
    // A type that cannot be returned is refused later.
    let registers =
        |inst: Inst| model.context.rules.host(function).registers(function[inst].ty).unwrap_or(Registers::ONE);
    let instructions = model.encoding.instructions_in(start, shape.len);

    let (mut phis, mut moved) = (Outputs::new(), SmallVec::<[Inst; 4]>::new());
    if !joins.is_empty() {
        // Hints may lie between the instructions, so only the offsets of elements are the same in all members.
        let offsets: Vec<_> = instructions.clone().map(|(offset, _)| offset).collect();
        let offset_of = |inst: Inst| {
            let index = window.body.start + window.body.index_of(inst)? as u32;
            // An address that is computed again has the index of its access, and comes before that.
            let nth = offsets.partition_point(|&it| model.encoding.instruction(start + it) <= index).checked_sub(1)?;
            (model.encoding.instruction(start + offsets[nth]) == index).then_some(nth)
        };
        let exit = |&edge: &u32| {
            let branch = offsets[offsets.partition_point(|&offset| offset < edge) - 1];
            let is_successor = |offset: &u32| model.encoding[start + *offset].kind == Kind::Successor;
            let nth = (branch..edge).filter(is_successor).count();
            function[model.inst(window, start + branch)].operands.iter().filter_map(|it| it.block()).nth(nth)
        };
        let phis_of = |edge| {
            let is_inside = |from| function.terminator(from).is_some_and(|it| window.offset_of(it).is_some());
            let chooses = |&phi: &Inst| function[phi].uniform_incoming(is_inside).is_none();
            let all: SmallVec<[Inst; 4]> =
                exit(edge).into_iter().flat_map(|it| function.phis(it)).filter(chooses).collect();
            (0..all.len()).map(move |nth| (edge, all[nth], nth, all.len()))
        };
        let operands = std::cell::LazyCell::new(|| model.operands(start, shape.len));
        let first_use = |value| operands.iter().position(|&it| it == (value, EncodedOperand::New)).map(Incoming::Input);
        let mut outer = rustc_hash::FxHashMap::<Value, Incoming>::default();
        // Any more than these could not be returned anyway.
        for (edge, phi, nth, count) in joins.iter().flat_map(phis_of).take(model.costs.most_results + 1) {
            let inner = |(value, from): (Value, _)| {
                let from = offset_of(function.terminator(from)?)?;
                let extra = Incoming::Extra { from, phi: nth, phis: count };
                let own =
                    value.constant().map(Incoming::Constant).or_else(|| offset_of(value.inst()?).map(Incoming::Result));
                Some((
                    from,
                    own.unwrap_or_else(|| *outer.entry(value).or_insert_with(|| first_use(value).unwrap_or(extra))),
                ))
            };
            // A sum of the edges' hashes would collide for some ids of constants, which race between threads.
            let mut incoming: SmallVec<[_; 8]> = function[phi].incoming().filter_map(inner).collect();
            incoming.sort_unstable_by_key(|&(from, ..)| from);
            let names_symbol =
                incoming.iter().any(|it| matches!(it.1, Incoming::Constant(it) if names_symbol(function.pool(), it)));
            let value = Returned::Phi(FxBuildHasher.hash_one((edge, function[phi].ty, incoming)));
            phis.push(Output { value, registers: registers(phi), names_symbol });
            moved.push(phi);
        }
    }
    let results = instructions.filter(|(offset, element)| element.is_output(*offset, shape.len)).filter_map(
        |(offset, element)| {
            let inst = model.inst(window, start + offset);
            let is_outside = |user: Inst| window.offset_of(user).is_none() && !moved.contains(&user);
            let stays_outside = |user: Inst| {
                is_outside(user) || function.is_field_address(user) && function.users(user).any(is_outside)
            };
            let registers = if element.is(Tags::WIDE) { registers(inst) } else { Registers::ONE };
            (moved.is_empty() || function.users(inst).any(stays_outside)).then_some(Output {
                value: Returned::Result(offset),
                registers,
                names_symbol: false,
            })
        },
    );
    results.chain(phis).collect()
}
