//! Random functions, with cold calls, dead ends and weights strewn over them.

use proptest::prelude::*;

use crate::common::random_function::{code_of, config, function};
use crate::{common, run};

const WEIGHTS: &str = r#"
!0 = !{!"branch_weights", i32 1, i32 999}
!1 = !{!"branch_weights", i32 999, i32 1}
"#;

/// One die is thrown for each line of `@f`.
fn with_cold_code(text: &str, dice: &[u8]) -> String {
    let (harness, function) = text.split_at(text.find("define i32 @f").unwrap());
    let line = |(line, die): (&str, &u8)| match die {
        0 if line.contains("call i32 @see") => format!("{line} cold\n"),
        1..=3 if line.contains("call i32 @see") => format!("{line}\n{}", "  call i32 @see(i32 0)\n".repeat(5)),
        0 | 1 if line.contains("br i1") => format!("{line}, !prof !{die}\n"),
        0 if line.contains("ret i32") => "  call void @exit(i32 0)\n  unreachable\n".into(),
        _ => format!("{line}\n"),
    };
    [harness, &function.lines().zip(dice.iter().cycle()).map(line).collect::<String>(), WEIGHTS].concat()
}

fn modules() -> impl Strategy<Value = String> {
    (3..14_usize).prop_flat_map(|count| {
        // Most edges lead forwards and not far, so that most blocks are reachable.
        let target = move |from: usize| prop_oneof![5 => (1..4_usize).prop_map(move |step| from + step), 1 => 1..count];
        let targets = |from| prop::collection::vec(target(from), 1..4);
        let successors = Vec::from_iter((0..count).map(targets));
        (successors, prop::collection::vec(0..60_usize, 31), prop::collection::vec(0..5_u8, 67)).prop_map(
            move |(mut successors, picks, dice)| {
                successors.iter_mut().for_each(|targets| targets.retain(|&to| to < count));
                // With a way out of the entry, and few blocks without predecessors, fewer functions are cold as a whole.
                successors[0].push(count);
                successors.push(Vec::new());
                for block in (1..count).filter(|block| block % 7 != 0) {
                    if !successors.iter().flatten().any(|&to| to == block) && successors[block - 1].len() < 4 {
                        successors[block - 1].push(block);
                    }
                }
                with_cold_code(&function(&successors, &picks), &dice)
            },
        )
    })
}

proptest! {
    #![proptest_config(config(80))]

    #[test]
    fn the_text_is_llvms(text in modules(), threshold in prop::sample::select(&[-1, 1, 2])) {
        let Some(opt) = common::llvm("opt-22") else { return Ok(()) };
        let ours = run("split", &text, &[&format!("--threshold={threshold}"), "--split-joins"]).out;
        let theirs = opt.run(&["-S", "-passes=hotcoldsplit", &format!("-hotcoldsplit-threshold={threshold}")], &text);
        if theirs.status.success() {
            prop_assert_eq!(code_of(&opt, ours), code_of(&opt, theirs.stdout));
        }
    }
}

proptest! {
    #![proptest_config(config(20))]

    #[test]
    fn the_program_prints_the_same_and_every_block_has_an_answer(text in modules()) {
        for block in 0..3 {
            let answer = run("why", &text, &[&format!("@f:b{block}"), "--policy=split"]).out;
            prop_assert!(answer.contains("@f is") || answer.contains("in @f is"), "{}", answer);
        }
        let Some(lli) = common::llvm("lli-22") else { return Ok(()) };
        prop_assert_eq!(lli.output(&[], run("split", &text, &["--threshold=0"]).out), lli.output(&[], &text));
    }
}
