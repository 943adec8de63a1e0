//! Random regions of random functions, with loops, several exits, repeated switch edges and unreachable blocks.

use std::fmt::Write;

use irx_tui::extract::{Passing, Reason};
use irx_tui::internals::analysis::{Cfg, Dominators};
use irx_tui::ir::Block;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{attempt, common, select};

/// Prints each value that it is given, and ends the program when that has gone on long enough.
const HARNESS: &str = r#"
@format = constant [4 x i8] c"%d \00"
@fuel = global i32 60
declare i32 @printf(ptr, ...)
declare void @exit(i32)
define i32 @see(i32 %v) {
entry:
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  %left = atomicrmw sub ptr @fuel, i32 1 monotonic
  %out = icmp eq i32 %left, 0
  br i1 %out, label %stop, label %go
stop:
  call void @exit(i32 0)
  unreachable
go:
  %mixed = mul i32 %left, 1103515245
  %high = lshr i32 %mixed, 16
  ret i32 %high
}
define i32 @main() {
again:
  %a = call i32 @f(i32 1)
  %b = call i32 @f(i32 %a)
  %c = call i32 @f(i32 %b)
  call i32 @see(i32 %c)
  ret i32 0
}
"#;

/// A function with these successors for each block. `picks` choose among the values that an operand may be.
fn function(successors: &[Vec<usize>], picks: &[usize]) -> String {
    let edges = |block| {
        (0..successors.len())
            .flat_map(move |from| successors[from].iter().filter(move |&&to| to == block).map(move |_| from))
    };
    let text = |available: &dyn Fn(usize) -> Vec<usize>| {
        let mut picks = picks.iter().cycle();
        let mut pick = |block: usize, own: bool| {
            let mut values: Vec<_> = available(block).into_iter().map(|above| format!("%v{above}")).collect();
            values.extend(["%n".into(), "7".into()].into_iter().chain(own.then(|| format!("%v{block}"))));
            values.swap_remove(picks.next().unwrap() % values.len())
        };
        let mut text = format!("{HARNESS}define i32 @f(i32 %n) {{\n");
        for (block, targets) in successors.iter().enumerate() {
            writeln!(text, "b{block}:").unwrap();
            let mut operands = [pick(block, false), pick(block, false)];
            for (index, operand) in operands.iter_mut().enumerate().take(block % 3).filter(|_| edges(block).count() > 0)
            {
                let values: Vec<_> = (0..successors.len()).map(|from| pick(from, true)).collect();
                let incoming: Vec<_> = edges(block).map(|from| format!("[ {}, %b{from} ]", values[from])).collect();
                *operand = format!("%p{block}.{index}");
                writeln!(text, "  {operand} = phi i32 {}", incoming.join(", ")).unwrap();
            }
            let [a, b] = operands;
            writeln!(text, "  %v{block} = sub i32 {a}, {b}\n  %r{block} = call i32 @see(i32 %v{block})").unwrap();
            match targets[..] {
                [] => writeln!(text, "  ret i32 {}", pick(block, true)),
                [only] => writeln!(text, "  br label %b{only}"),
                [yes, no] => writeln!(
                    text,
                    "  %c{block} = trunc i32 %r{block} to i1\n  br i1 %c{block}, label %b{yes}, label %b{no}"
                ),
                [default, ref others @ ..] => {
                    let cases: String =
                        (0..).zip(others).map(|(case, to)| format!(" i2 {case}, label %b{to}")).collect();
                    writeln!(
                        text,
                        "  %c{block} = trunc i32 %r{block} to i2\n  switch i2 %c{block}, label %b{default} [{cases} ]"
                    )
                }
            }
            .unwrap();
        }
        text + "}\n"
    };
    let (document, f, _) = select(&text(&|_| Vec::new()), "b0");
    let dominators = Dominators::of(&Cfg::of(document.function(f).unwrap()));
    let above = |block: usize| std::iter::successors(Some(Block::from_u32(block as u32)), |&it| dominators.parent(it));
    text(&|block| above(block).skip(1).map(|block| block.as_u32() as usize).collect())
}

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

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() }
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
        let bare = |text: &[u8]| -> Vec<String> {
            let text = opt.output(&["-S"], text);
            let code = text.lines().map(|line| line.split(';').next().unwrap().trim_end());
            code.filter(|line| !line.is_empty() && !line.starts_with("declare")).map(Into::into).collect()
        };
        if theirs.status.success() {
            prop_assert_eq!(bare(ours.text().as_bytes()), bare(&theirs.stdout));
        }
    }
}
