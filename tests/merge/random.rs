//! Random functions of any shape, each beside a changed copy of itself.

use proptest::prelude::*;

use crate::common::random_function::{config, function};
use crate::{common, run};

/// `@f`, a copy `@g` with other edges and operands here and there, and a `@main` that calls both.
fn modules() -> impl Strategy<Value = String> {
    (2..10_usize).prop_flat_map(|count| {
        let targets = move || prop::collection::vec(1..count, 0..4);
        let blocks = prop::collection::vec((targets(), prop::option::weighted(0.25, targets())), count);
        let picks = prop::collection::vec((0..60_usize, prop::option::weighted(0.2, 0..60_usize)), 31);
        (blocks, picks, any::<bool>()).prop_map(|(blocks, picks, is_local)| {
            let first = function(&firsts(&blocks), &firsts(&picks));
            let second = function(&seconds(&blocks), &seconds(&picks));
            let copy = second[second.find("define i32 @f").unwrap()..].replace("@f", "@g");
            let text = first.replace("%b = call i32 @f", "%b = call i32 @g") + &copy;
            let linkage = if is_local { "internal " } else { "" };
            ["f", "g"].iter().fold(text, |text, name| {
                text.replace(
                    &format!("define i32 @{name}(i32 %n)"),
                    &format!("define {linkage}i32 @{name}(i32 %n) minsize"),
                )
            })
        })
    })
}

fn firsts<T: Clone>(both: &[(T, Option<T>)]) -> Vec<T> {
    both.iter().map(|(first, _)| first.clone()).collect()
}

fn seconds<T: Clone>(both: &[(T, Option<T>)]) -> Vec<T> {
    both.iter().map(|(first, second)| second.as_ref().unwrap_or(first).clone()).collect()
}

#[test]
fn the_merge_is_proved_and_prints_the_same() {
    let (lli, merges) = (common::llvm("lli-22"), std::cell::Cell::new(0));
    proptest!(config(100), |(text in modules())| {
        let result = run("merge", &text, &["--no-cost"]).out;
        merges.set(merges.get() + usize::from(result != text));
        if let Some(lli) = &lli {
            prop_assert_eq!(lli.output(&[], result), lli.output(&[], &text));
        }
    });
    assert!(merges.get() > 30, "only {} merges", merges.get());
}
