//! Which instructions the machine outliner's remarks are about.
//!
//! A remark gives a length and the debug location at which each occurrence starts. That does not tell the instructions:
//! many share a location, and without debug info there is none. So `llc` is stopped before the outliner, and its machine
//! IR is numbered and handed back twice:
//!
//! 1. With each instruction's number as its debug location, for the outliner alone. Its remarks now say exactly where
//!    each occurrence starts.
//! 2. With each instruction between two labels, for the passes after the outliner. That gives its assembly.
//!
//! An occurrence is then the assembly of as many instructions as the remark says, from its start on.
//!
//! Machine IR does not hold all that the back end knows, so the resumed outliner may decide otherwise than the real one.
//! Its missed groups are used only for a function in which they are exactly the real ones. An outlined group is used only
//! if it has the callers and the instructions of a real one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::assembly::{AsmFunction, AsmLine};
use super::groups::{MachineGroup, Occurrence, Untold, sorted_functions};
use super::links::Origin;
use super::mir::{Emitted, Mir, MirInstruction};
use crate::remarks::Remark;

/// The outliner never counts this towards a length.
const KILL: &str = "KILL";

/// Whether it counts these depends on the target and the release. None of them becomes an instruction.
const UNCERTAIN: [&str; 2] = ["IMPLICIT_DEF", "CFI_INSTRUCTION"];

/// The opcodes that it may have skipped.
const SKIPPED: [&[&str]; 4] =
    [&[KILL], &[KILL, UNCERTAIN[0]], &[KILL, UNCERTAIN[1]], &[KILL, UNCERTAIN[0], UNCERTAIN[1]]];

/// Gives the real run's groups their places, and the missed ones their instructions. `remarks` and `assembly` are those
/// of the two runs on `mir`.
pub fn locate(groups: &mut [MachineGroup], mir: &Mir, remarks: &[Remark], assembly: &[AsmFunction]) {
    let (outlined, missed): (Vec<_>, Vec<_>) =
        resumed_groups(mir, remarks, assembly).into_iter().partition(MachineGroup::is_outlined);
    adopt_outlined(groups.iter_mut().filter(|group| group.is_outlined()), &outlined);
    adopt_missed(groups.iter_mut().filter(|group| !group.is_outlined()), missed);
}

/// The groups of the resumed outliner, each with its places and the instructions that stand there.
fn resumed_groups(mir: &Mir, remarks: &[Remark], assembly: &[AsmFunction]) -> Vec<MachineGroup> {
    let emitted = mir.emitted(assembly);
    let name = |(instruction, emitted): (&MirInstruction, &Option<Emitted>)| {
        Some((instruction.function, emitted.as_ref()?.function.name.clone()))
    };
    let names: FxHashMap<_, _> = mir.instructions.iter().zip(&emitted).filter_map(name).collect();
    let lines = |numbers: &[usize]| {
        Vec::from_iter(numbers.iter().flat_map(|&number| &emitted[number]).flat_map(|it| it.lines.iter().copied()))
    };
    let located = |group: MachineGroup| {
        let start = |occurrence| start_of(occurrence).filter(|&start| start < emitted.len());
        let starts = group.occurrences.iter().map(start).collect::<Option<Vec<_>>>()?;
        let sequences = sequences(mir, &starts, group.length).ok_or(Untold::Ambiguous);
        let place = |index: usize| {
            let numbers = sequences.as_ref().map_or(&starts[index..=index], |sequences| &sequences[index]);
            Some(Occurrence::of(names.get(&mir.instructions[starts[index]].function)?, lines(numbers).into_iter()))
        };
        let occurrences = (0..starts.len()).map(place).collect::<Option<_>>()?;
        let is_whole = |numbers: &Vec<usize>| numbers.iter().all(|&number| emitted[number].is_some());
        let whole = sequences.and_then(|sequences| sequences.into_iter().find(is_whole).ok_or(Untold::Replaced));
        let instructions = whole.map(|numbers| lines(&numbers).into_iter().cloned().collect());
        Some(MachineGroup { occurrences, instructions, ..group })
    };
    remarks.iter().filter_map(MachineGroup::of).filter_map(located).collect()
}

fn adopt_outlined<'a>(groups: impl Iterator<Item = &'a mut MachineGroup>, resumed: &[MachineGroup]) {
    let mut alike = FxHashMap::<_, Vec<_>>::default();
    for group in resumed {
        alike.entry((group.gain(), group.length, sorted_functions(&group.occurrences))).or_default().push(group);
    }
    for group in groups {
        // A call at the end may have become a jump.
        let is_same = |other: &&&MachineGroup| match (&other.instructions, &group.instructions) {
            (Ok(taken), Ok(body)) => is_part_of(&taken[..taken.len().saturating_sub(1)], body),
            _ => false,
        };
        let others = alike.get(&(group.gain(), group.length, group.callers.clone())).into_iter().flatten();
        if let [same] = Vec::from_iter(others.filter(is_same))[..] {
            group.occurrences.clone_from(&same.occurrences);
        }
    }
}

fn is_part_of(part: &[AsmLine], body: &[AsmLine]) -> bool {
    let mut rest = body.iter();
    part.iter().all(|line| rest.any(|other| other.text == line.text))
}

/// Groups with equal figures cannot be told apart in the real remarks, so which stands for which does not matter.
fn adopt_missed<'a>(groups: impl Iterator<Item = &'a mut MachineGroup>, resumed: Vec<MachineGroup>) {
    #[derive(Default)]
    struct InFunction<'a> {
        real: Vec<&'a mut MachineGroup>,
        resumed: Vec<MachineGroup>,
    }
    let function = |group: &MachineGroup| group.occurrences[0].function.clone();
    let mut functions = BTreeMap::<_, InFunction>::new();
    groups.for_each(|group| functions.entry(function(group)).or_default().real.push(group));
    resumed.into_iter().for_each(|group| functions.entry(function(&group)).or_default().resumed.push(group));
    for InFunction { mut real, mut resumed } in functions.into_values() {
        real.sort_by_key(|group| figures(group));
        resumed.sort_by_key(figures);
        if real.iter().map(|group| figures(group)).eq(resumed.iter().map(figures)) {
            real.into_iter().zip(resumed).for_each(|(real, resumed)| *real = resumed);
        }
    }
}

/// What a remark says of a group, apart from its places.
fn figures(group: &MachineGroup) -> impl Ord + use<> {
    (group.decision.clone(), group.length, group.occurrences.len())
}

/// The number in an occurrence's debug location.
fn start_of(occurrence: &Occurrence) -> Option<usize> {
    let Some(Origin::Location(location)) = &occurrence.origin else { return None };
    Some(location[0].line as usize - 1)
}

/// The numbers of the instructions of each occurrence. A way of counting can be right if each occurrence stays in its
/// block, and all have the same opcodes. The ways that can be right have to agree.
fn sequences(mir: &Mir, starts: &[usize], length: usize) -> Option<Vec<Vec<usize>>> {
    let opcode = |&number: &usize| mir.instructions[number].opcode;
    let read = |skipped: &[&str]| {
        let from = |&start: &usize| {
            let is_in_block = |&number: &usize| mir.instructions[number].block == mir.instructions[start].block;
            let block = (start..mir.instructions.len()).take_while(is_in_block);
            Vec::from_iter(block.filter(|number| !skipped.contains(&opcode(number))).take(length))
        };
        let mut sequences = Vec::from_iter(starts.iter().map(from));
        let is_like_first =
            |it: &Vec<usize>| it.len() == length && it.iter().map(opcode).eq(sequences[0].iter().map(opcode));
        sequences.iter().all(is_like_first).then_some(())?;
        sequences.iter_mut().for_each(|sequence| sequence.retain(|number| !UNCERTAIN.contains(&opcode(number))));
        Some(sequences)
    };
    let mut readings = SKIPPED.into_iter().filter_map(read);
    readings.next().filter(|first| readings.all(|other| other == *first))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::Decision;

    fn read(blocks: [&str; 2], length: usize) -> Option<Vec<Vec<usize>>> {
        let [first, second] = blocks.map(|block| block.replace(' ', "\n    "));
        let text = format!("body: |\n  bb.0:\n    {first}\n  bb.1:\n    {second}\n");
        sequences(&Mir::parse(&text), &[0, blocks[0].split(' ').count()], length)
    }

    #[test]
    fn a_length_is_counted_in_the_only_way_that_fits() {
        assert_eq!(read(["A KILL B C", "A B D"], 2), Some(vec![vec![0, 2], vec![4, 5]]));
        assert_eq!(read(["A IMPLICIT_DEF B", "A B"], 2), Some(vec![vec![0, 2], vec![3, 4]]));
        assert_eq!(read(["A CFI_INSTRUCTION RET"; 2], 3), Some(vec![vec![0, 2], vec![3, 5]]));
    }

    #[test]
    fn instructions_are_not_told_where_two_ways_fit_or_none() {
        assert_eq!(read(["A IMPLICIT_DEF B C"; 2], 3), None);
        assert_eq!(read(["A B", "A C"], 2), None);
    }

    fn missed(function: &str, length: usize, instructions: Result<Vec<AsmLine>, Untold>) -> MachineGroup {
        let decision = Decision::Missed { outlining_cost: 9, not_outlining_cost: 8 };
        let occurrences = vec![Occurrence { function: Some(function.into()), origin: None }];
        MachineGroup { decision, length, occurrences, instructions, callers: Vec::new() }
    }

    #[test]
    fn a_function_in_which_the_resumed_outliner_differs_gets_no_instructions() {
        let mut real =
            [("f", 2), ("g", 2), ("f", 3), ("g", 3)].map(|it| missed(it.0, it.1, Err(Untold::NotReproduced)));
        let resumed = [("f", 3), ("f", 2), ("g", 2), ("g", 4)].map(|it| missed(it.0, it.1, Ok(Vec::new())));
        adopt_missed(real.iter_mut(), resumed.into());
        assert_eq!(real.map(|group| group.instructions.is_ok()), [true, false, true, false]);
    }
}
