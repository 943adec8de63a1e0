//! Programs around one function of any shape: with loops, several exits, repeated switch edges and unreachable blocks.

use std::fmt::Write;

use irx_tui::internals::analysis::{Cfg, Dominators};
use irx_tui::ir::Block;
use irx_tui::syntax::Document;
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

use super::Tool;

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
pub fn function(successors: &[Vec<usize>], picks: &[usize]) -> String {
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
    let document = Document::open(text(&|_| Vec::new()).into());
    let f = document.definition_named("f").unwrap();
    let dominators = Dominators::of(&Cfg::of(document.function(f).unwrap()));
    let above = |block: usize| std::iter::successors(Some(Block::from_u32(block as u32)), |&it| dominators.parent(it));
    text(&|block| above(block).skip(1).map(|block| block.as_u32() as usize).collect())
}

/// This many cases, the same on each run.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() }
}

/// The lines of a module as `opt` prints it, without comments and declarations.
pub fn code_of(opt: &Tool, text: impl AsRef<[u8]>) -> Vec<String> {
    let text = opt.output(&["-S"], text);
    let code = text.lines().map(|line| line.split(';').next().unwrap().trim_end());
    code.filter(|line| !line.is_empty() && !line.starts_with("declare")).map(Into::into).collect()
}
