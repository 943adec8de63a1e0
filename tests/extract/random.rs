//! Random regions of random functions, with loops, several exits, repeated switch edges and unreachable blocks.

use irx_tui::extract::{Passing, Reason};
use proptest::prelude::*;

use crate::attempt;
use crate::common::{
    self,
    random_function::{code_of, config, function},
};

/// The blocks that `wanted` allows and that only `header` leads to.
fn region(successors: &[Vec<usize>], header: usize, wanted: &[bool]) -> String {
    let mut region: Vec<_> =
        std::iter::once(header).chain((1..successors.len()).filter(|&it| it != header && wanted[it])).collect();
    let is_entered = |region: &[usize], block| {
        (0..successors.len()).any(|from| !region.contains(&from) && successors[from].contains(&block))
    };
    while let Some(index) = (1..region.len()).find(|&index| is_entered(&region, region[index])) {
        region.remove(index);
    }
    region.iter().map(|block| format!("b{block}")).collect::<Vec<_>>().join(",")
}

fn cases() -> impl Strategy<Value = (String, String)> {
    (2..9_usize).prop_flat_map(|count| {
        let successors = prop::collection::vec(prop::collection::vec(1..count, 0..5), count);
        let wanted = prop::collection::vec(prop::bool::weighted(0.8), count);
        (successors, prop::collection::vec(0..60_usize, 31), 0..count, wanted).prop_map(
            |(successors, picks, header, wanted)| (function(&successors, &picks), region(&successors, header, &wanted)),
        )
    })
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn every_phase_verifies_and_the_checker_agrees((text, blocks) in cases(), aggregate: bool) {
        if let Err(refusal) = attempt(&text, &blocks, if aggregate { Passing::Aggregate } else { Passing::Pointers }) {
            prop_assert_eq!(refusal.reason, Reason::DeadCode);
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn the_text_is_llvms_and_the_program_prints_the_same((text, blocks) in cases()) {
        let (Some(opt), Some(lli)) = (common::llvm("opt-22"), common::llvm("lli-22")) else { return Ok(()) };
        let Ok(ours) = attempt(&text, &blocks, Passing::Pointers) else { return Ok(()) };
        prop_assert_eq!(lli.output(&[], ours.text()), lli.output(&[], &text));

        let list = tempfile::NamedTempFile::new().unwrap();
        let listed = ours.steps[0].state[1].entries.iter().map(|block| &block.text[1..]).collect::<Vec<_>>();
        std::fs::write(&list, format!("f {}\n", listed.join(";"))).unwrap();
        let flag = format!("-extract-blocks-file={}", list.path().display());
        let theirs = opt.run(&["-S", "-passes=extract-blocks", &flag], &text);
        if theirs.status.success() {
            prop_assert_eq!(code_of(&opt, ours.text()), code_of(&opt, &theirs.stdout));
        }
    }
}
