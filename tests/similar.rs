//! What matches, what does not, and why.

mod common;

use std::collections::BTreeSet;

use irx_tui::internals::similar::{Matcher, Numbers, Window, first_mismatch};
use irx_tui::similar::{LlvmTokens, Matching, Sequence, groups};
use irx_tui::syntax::Document;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A module with one function for each body. `;` separates instructions.
fn module(bodies: &[&str]) -> String {
    let function = |(index, body): (usize, &&str)| {
        let body = body.replace(';', "\n");
        format!("define void @f{index}(i32 %a, i32 %b, i32 %c, ptr %p, i1 %q) {{\nentry:\n{body}\nret void\n}}\n")
    };
    bodies.iter().enumerate().map(function).collect::<String>() + "declare void @g(i32)\ndeclare void @h(i32)\n"
}

/// Runs `judge` on the two functions, less their returns.
fn with_pair<T>(bodies: [&str; 2], judge: impl FnOnce(&Document, &LlvmTokens, [Window; 2]) -> T) -> T {
    let document = Document::open(module(&bodies).into());
    let tokens = LlvmTokens::new(&document, Matching::default());
    let sequence = Sequence::new(&document, &tokens);
    judge(
        &document,
        &tokens,
        [0, 1].map(|index| &sequence.bodies()[index]).map(|it| it.window(0..it.insts().len() - 1)),
    )
}

fn mismatch(left: &str, right: &str) -> Option<(usize, String)> {
    with_pair([left, right], |document, tokens, windows| {
        first_mismatch(document, windows, tokens).map(|mismatch| (mismatch.offset, mismatch.explanation))
    })
}

#[test]
fn operands_may_be_mirrored_commuted_or_constant() {
    for (left, right) in [
        ("%x = icmp sgt i32 %a, %b; %y = sub i32 %a, 1", "%x = icmp slt i32 %b, %a; %y = sub i32 %a, 1"),
        ("%x = add nsw i32 %a, %b; %y = sub i32 %x, %a", "%x = add i32 %b, %a; %y = sub i32 %x, %a"),
        ("%x = sub i32 %a, 1; call void @g(i32 %x)", "%x = sub i32 7, %b; call void @h(i32 %x)"),
        ("%x = load i32, ptr %p", "%x = load i32, ptr %p, align 4"),
    ] {
        assert_eq!(mismatch(left, right), None, "{left} against {right}");
    }
}

#[test]
fn a_mismatch_names_its_place_and_its_rule() {
    for (left, right, offset, words) in [
        ("%x = sub i32 %a, 1", "%x = mul i32 %a, 1", 0, "`sub` is not `mul`"),
        ("%x = sub i32 %a, 1", "%x = sub i64 2, 1", 0, "the result's type: i32 against i64"),
        ("%x = icmp eq i32 %a, 1", "%x = icmp ne i32 %a, 1", 0, "the predicate"),
        ("%x = load i32, ptr %p, align 1", "%x = load i32, ptr %p", 0, "the alignment"),
        ("%x = alloca i32", "%x = add i32 %a, 1", 0, "`alloca` on the left is never matched"),
        ("%x = alloca i32", "%x = alloca i32", 0, "between their `alloca` instructions"),
        ("call void @g(i32 1)", "call void @g(i32 noundef 1)", 0, "attributes: none against noundef"),
        ("call void @g(i32 1); call void @g(i32 2)", "call void @g(i32 1)", 1, "on the right ends here"),
        (
            "%x = sub i32 %a, 1; %y = sub i32 %x, 1",
            "%x = sub i32 %a, 1; %y = sub i32 %x, 2",
            1,
            "the constant 1 is used twice on the left, but on the right it is first 1 and then 2",
        ),
        (
            "%x = sub i32 %a, 1; %y = sub i32 %x, 2",
            "%x = sub i32 %a, 1; %y = sub i32 %b, 2",
            1,
            "on the right, this uses %b instead of %x",
        ),
        (
            "%x = sub i32 %a, 1; %y = sub i32 %x, %a",
            "%x = sub i32 %a, 1; %y = sub i32 %a, %x",
            1,
            "on the right, the operands %a and %x are swapped",
        ),
        (
            "br i1 %q, label %l, label %m; l:; br label %m; m:",
            "br i1 %q, label %m, label %l; l:; br label %m; m:",
            0,
            "on the right, the blocks %m and %l are swapped",
        ),
    ] {
        let (found_at, text) = mismatch(left, right).expect(words);
        assert!(found_at == offset && text.contains(words), "{text} at {found_at}, not {words} at {offset}");
    }
}

#[test]
fn partners_share_a_canonical_number() {
    let bodies = ["%x = add i32 %a, %b; %y = icmp sgt i32 %x, %a", "%x = add i32 %c, 5; %y = icmp slt i32 5, %x"];
    with_pair(bodies, |_, _, [left, right]| {
        let alignment = Matcher::default().align(left, right).unwrap();
        assert_eq!(alignment.swapped, [0, 1]);
        let numbers = Numbers::canonical(left, right, &alignment);
        assert_eq!(right.function().int_of(numbers.values[0]), Some(5));
        assert_eq!(numbers.values.len(), Numbers::local(left).values.len());
    });
}

#[test]
fn two_long_copies_give_every_tail_after_their_difference() {
    let chain = |odd: &str| {
        let link = |n: usize| format!("%v{} = mul i32 %v{n}, {}", n + 1, if n == 9 { odd } else { "%a" });
        let divide = |n: usize| format!("%w{n} = sdiv i{} 1, 1", n + 2);
        format!("%v0 = sub i32 %a, 1;{}", (0..200).map(|n| link(n) + ";" + &divide(n) + ";").collect::<String>())
    };
    let document = Document::open(module(&[&chain("%a"), &chain("%b")]).into());
    let sequence = Sequence::new(&document, &LlvmTokens::new(&document, Matching::default()));
    let lens: Vec<_> = groups(&sequence).iter().map(|group| group.len).collect();
    assert_eq!(lens, (2..=381).rev().collect::<Vec<_>>());
}

#[test]
fn the_formats_list_the_same_group() {
    let text = module(&["%x = sub i32 %a, 1; %y = mul i32 %x, 3; call void @g(i32 %y)"; 2]);
    let printed = |format| {
        String::from_utf8(common::irx(&["similar", "-", "--policy=llvm", "--format", format], &text).stdout).unwrap()
    };
    common::has_in_order(
        &printed("text"),
        &["copies in f0 and f1\n  3 instructions in 2 places", "; holds 1 shorter group\n  @f0:entry, lines 3-5\n"],
    );
    let json: serde_json::Value = serde_json::from_str(&printed("json")).unwrap();
    assert_eq!((&json[0]["members"][1]["lines"][0], &json[1]["tail_of"]), (&10.into(), &0.into()));
    assert_eq!(ranges(&printed("llvm-sim")), [[(1, 3), (5, 7)].into(), [(2, 3), (6, 7)].into()].into());
}

#[test]
fn flags_narrow_what_matches() {
    let count = |bodies: [&str; 2], flags: &[&str]| {
        let arguments = [&["similar", "-", "--policy=llvm", "--format=llvm-sim"], flags].concat();
        ranges(&String::from_utf8(common::irx(&arguments, module(&bodies)).stdout).unwrap()).len()
    };
    for (flag, bodies) in [
        ("--no-branches", ["%x = sub i32 %a, 1; br label %l; l:"; 2]),
        ("--no-indirect-calls", ["%x = sub i32 %a, 1; call void %p()"; 2]),
        ("--no-intrinsics", ["%x = sub i32 %a, 1; call void @llvm.trap()"; 2]),
        ("--calls-by-name", ["%x = sub i32 %a, 1; call void @g(i32 1)", "%x = sub i32 %a, 1; call void @h(i32 1)"]),
    ] {
        assert_eq!((count(bodies, &[]), count(bodies, &[flag])), (1, 0), "{flag}");
    }
}

#[test]
fn a_function_that_does_not_parse_is_an_error() {
    let done = common::irx(&["similar", "-"], module(&["%x = frob i32 %a"]));
    assert_eq!(done.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&done.stderr).contains(":3:"));
}

fn ranges(json: &str) -> BTreeSet<BTreeSet<(u64, u64)>> {
    let groups: serde_json::Map<_, _> = serde_json::from_str(json).unwrap();
    let range = |member: &serde_json::Value| (member["start"].as_u64().unwrap(), member["end"].as_u64().unwrap());
    groups.values().map(|group| group.as_array().unwrap().iter().map(range).collect()).collect()
}

/// Whether it is an `add`, and its two operands among three parameters and the earlier results.
type Step = (bool, usize, usize);

fn steps(len: usize) -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec((prop::bool::weighted(0.8), 0..5_usize, 0..5_usize), len)
}

fn operands(index: usize, (_, left, right): Step) -> [usize; 2] {
    [left, right].map(|operand| operand % (3 + index))
}

fn body(steps: &[Step]) -> String {
    let name = |value: usize| ["%a", "%b", "%c"].get(value).map_or_else(|| format!("%v{}", value - 3), |&it| it.into());
    let line = |(index, &step): (usize, &Step)| {
        let [left, right] = operands(index, step).map(name);
        format!("%v{index} = {} i32 {left}, {right};", if step.0 { "add" } else { "sub" })
    };
    steps.iter().enumerate().map(line).collect()
}

fn some_renaming_fits(left: &[Step], right: &[Step]) -> bool {
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].iter().any(|renamed| {
        (0..left.len()).all(|index| {
            let [a, b] = operands(index, left[index]).map(|value| renamed.get(value).copied().unwrap_or(value));
            let theirs = operands(index, right[index]);
            theirs == [a, b] || left[index].0 && theirs == [b, a]
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn windows_match_exactly_when_a_renaming_fits(left in steps(3), other in steps(3), keep in 0..64_u8) {
        let mixed = |(index, (ours, other)): (usize, (&Step, &Step))| match keep >> (2 * index) & 3 {
            0 => (ours.0, other.1, other.2),
            1 => (ours.0, ours.2, ours.1),
            _ => *ours,
        };
        let right: Vec<_> = left.iter().zip(&other).enumerate().map(mixed).collect();
        let expected = some_renaming_fits(&left, &right);
        with_pair([&body(&left), &body(&right)], |document, tokens, windows @ [ours, theirs]| {
            assert_eq!(Matcher::default().matches(ours, theirs), expected);
            assert_eq!(first_mismatch(document, windows, tokens).is_none(), expected);
            assert!(!expected || ours.flow() == theirs.flow());
        });
    }
}
