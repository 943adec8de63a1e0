//! The estimate on each target, against what `llc` makes.

use irx_tui::outline::Options;
use irx_tui::trace::Trace;

use crate::{common, survey_with};

const TRIPLES: [&str; 6] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "thumbv6m-none-eabi",
    "thumbv7m-none-eabi",
    "riscv32-unknown-elf",
    "wasm32-unknown-unknown",
];

/// `count` functions that have these parameters, and do what `code` gives for their number.
fn module(triple: &str, count: usize, code: impl Fn(usize) -> String) -> String {
    let features = if triple.starts_with("riscv") { "\"target-features\"=\"+c,+m\"" } else { "" };
    let function =
        |n| format!("define i32 @f{n}(ptr %p, i32 %a, i32 %b) minsize nounwind {features} {{\n{}\n}}\n", code(n));
    format!("target triple = \"{triple}\"\ndeclare i32 @note(ptr, i32)\n")
        + &String::from_iter((0..count).map(function))
}

/// The bytes that the policy claims to save, and its result.
fn outline(text: &str) -> (i64, Vec<u8>) {
    let survey = survey_with(text, &Options::default());
    let claimed = survey.winners().iter().filter_map(|winner| winner.gain()).sum();
    (claimed, survey.outline(&mut Trace::off()).unwrap().to_bytes())
}

fn compiled_size(text: &[u8]) -> Option<i64> {
    let (llc, size) = (common::llvm("llc-22")?, common::llvm("llvm-size-22")?);
    let listing = size.output(&["-A", "-"], llc.run(&["-filetype=obj"], text).stdout);
    let code = listing.lines().filter(|line| line.starts_with(".text") || line.starts_with("CODE"));
    Some(code.map(|line| line.split_whitespace().nth(1).unwrap().parse::<i64>().unwrap()).sum())
}

#[test]
fn each_target_saves_about_what_it_claims() {
    let code = |n: usize| {
        format!(
            "%w = call i32 @note(ptr %p, i32 {n})
            %q = getelementptr i8, ptr %p, i32 8\n %v = load i32, ptr %q\n %c = icmp ult i32 %v, %w
            br i1 %c, label %grow, label %done
            grow:\n %d = mul i32 %v, %a\n %e = add i32 %d, 1000\n %r = call i32 @note(ptr %q, i32 %e)\n store i32 %r, ptr %q
            %s = call i32 @note(ptr %p, i32 %r)\n store i32 %s, ptr %p\n br label %done
            done:\n %t = load volatile i{}, ptr %p\n ret i32 {n}",
            8 * (n + 1)
        )
    };
    for triple in TRIPLES {
        let text = module(triple, 8, code);
        let (claimed, result) = outline(&text);
        assert!(claimed > 0, "{triple}");
        let Some((before, after)) = compiled_size(text.as_bytes()).zip(compiled_size(&result)) else { continue };
        assert!((claimed / 3..claimed * 3).contains(&(before - after)), "{triple}: {claimed}, {before} to {after}");
    }
}

#[test]
fn a_few_rotations_are_smaller_than_a_call() {
    let round = |n: usize| {
        format!(
            "%s{n} = add i32 %v{n}, %a\n %t{n} = add i32 %s{n}, %w{n}\n %r{n} = call i32 @llvm.fshl.i32(i32 %t{n}, i32 %t{n}, i32 5)
            %v{0} = add i32 %r{n}, %b\n %w{0} = call i32 @llvm.fshl.i32(i32 %w{n}, i32 %w{n}, i32 10)\n store volatile i{1} 0, ptr %p\n",
            n + 1,
            n + 1
        )
    };
    let rounds = String::from_iter((0..24).map(round));
    let code = |_| format!("%v0 = load i32, ptr %p\n %w0 = load volatile i32, ptr %p\n {rounds} ret i32 %v24");
    assert_eq!(outline(&module(TRIPLES[0], 1, code)).0, 0);
}

#[test]
fn a_call_costs_more_among_very_many_phis() {
    let claimed = |phis: usize| {
        let state = |n: usize| {
            let value = |k: usize| format!("%x{k}.{n} = phi i32 [ %a, %entry ], [ %b, %s{n} ]\n");
            format!(
                "s{n}:\n {} %v{n} = load i32, ptr %p\n %m{n} = mul i32 %v{n}, 1000\n %o{n} = xor i32 %m{n}, 70000
                %d{n} = add i32 %o{n}, 90000\n %e{n} = mul i32 %d{n}, 3000\n store i32 %e{n}, ptr %p
                %f{n} = call i32 @note(ptr %p, i32 4000)\n %g{n} = call i32 @note(ptr %p, i32 5000)
                store volatile i{} 0, ptr %p\n br label %s{n}\n",
                String::from_iter((0..phis).map(value)) + &format!("store volatile i{} 0, ptr %p\n", n + 100),
                n + 1
            )
        };
        let cases = String::from_iter((1..12).map(|n| format!("i32 {n}, label %s{n} ")));
        let code =
            |_| format!("entry:\n switch i32 %a, label %s0 [ {cases} ]\n{}", String::from_iter((0..12).map(state)));
        outline(&module(TRIPLES[0], 1, code)).0
    };
    assert!(claimed(4) > 0 && claimed(50) == 0, "{} and {}", claimed(4), claimed(50));
}

#[test]
fn identical_functions_are_left_to_a_linker_that_folds_them() {
    let text = module(TRIPLES[0], 6, |_| {
        String::from_iter((0..8).map(|n| format!("call i32 @note(ptr %p, i32 {n})\n"))) + "ret i32 0"
    });
    assert!(outline(&text).0 > 0);
    assert!(survey_with(&text, &Options { icf: true, ..Options::default() }).winners().is_empty());
}
