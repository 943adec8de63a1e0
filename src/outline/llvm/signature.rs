//! The plan for a group: LLVM's parameters, in LLVM's order, and whichever it would wrongly leave out.

use super::draft::{Draft, is_passed};
use super::planner::Planner;
use crate::legality::Goal;
use crate::outline::plan::{Convention, Merge, Occurrence, Slot};
use crate::similar::{Matcher, Numbers, Window};

impl Planner<'_> {
    pub(super) fn merge(&self, matcher: &mut Matcher, draft: &Draft) -> Merge {
        let leader = self.window(draft.leader);
        let windows: Vec<_> = draft.regions.iter().map(|drafted| self.window(drafted.candidate)).collect();
        let (first, host) = (windows[0], windows[0].function());
        let mut align = |left, right: Window| matcher.align(left, right).expect("the members of a group match");
        let numbers = Numbers::canonical(leader, first, &align(leader, first));
        let occurrence = |&window: &Window| Occurrence {
            host: window.body.global,
            insts: window.insts().to_vec(),
            alignment: align(first, window),
        };
        let members: Vec<_> = windows.iter().map(occurrence).collect();

        // By canonical number: where the value is used, and whether it has to be a constant somewhere.
        let mut uses = vec![(Vec::new(), false); numbers.values.len()];
        for (offset, &inst) in (0..).zip(first.insts()) {
            let number = |index: usize| numbers.of(host[inst].operands[index]).expect("each operand has a number");
            (0..host[inst].operands.len()).for_each(|it| uses[number(it)].0.push(Slot { offset, operand: it as u32 }));
            self.context.rules.host(host).fixed_operands(&host[inst], |index| uses[number(index)].1 = true);
        }
        let is_input = |number: usize| {
            let (value, (slots, is_fixed)) = (numbers.values[number], &uses[number]);
            let mut values = windows.iter().zip(&members).map(|(it, member)| member.value(it.function(), slots[0]));
            is_passed(first, value)
                && (value.is_register() || draft.varies[number] && !is_fixed || values.any(|other| other != value))
        };
        let parameters = in_llvm_order(leader, is_input).into_iter().map(|number| uses[number].0.clone()).collect();
        let convention = Convention::Memory { pointers: draft.pointers, selector: draft.has_selector() };
        Merge { name: None, members, recomputed: Vec::new(), parameters, convention, goal: Goal::Size }
    }
}

/// The numbers of the inputs in ascending order, but for the leader's registers: those fill their places in the order
/// in which they are written, which a mirrored compare makes another one.
fn in_llvm_order(leader: Window, is_input: impl Fn(usize) -> bool) -> Vec<usize> {
    let numbers = Numbers::local(leader);
    let mut written = written_inputs(leader, &numbers).into_iter();
    let refill = |number: usize| if numbers.values[number].is_register() { written.next() } else { Some(number) };
    (0..numbers.values.len()).filter(|&number| is_input(number)).filter_map(refill).collect()
}

/// The numbers of the registers from outside, in the order in which they are first written.
pub fn written_inputs(window: Window, numbers: &Numbers) -> Vec<usize> {
    let mut seen = vec![false; numbers.values.len()];
    let operands = (0..window.insts().len()).flat_map(|offset| &window.data(offset).operands);
    let inputs = operands.filter(|&&value| value.is_register() && is_passed(window, value));
    inputs
        .filter_map(|&value| numbers.of(value))
        .filter(|&number| !std::mem::replace(&mut seen[number], true))
        .collect()
}
