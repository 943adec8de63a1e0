//! Modules of functions that are nearly alike.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::{POLICIES, assert_same_behaviour, outlined};

/// Any numbers spell a function; a few changed numbers spell a near copy.
pub type Gene = [u8; 4];

/// Writes a function that has no undefined behaviour and always ends.
#[derive(Default)]
struct Builder {
    text: String,
    /// The registers that may be used here.
    values: Vec<String>,
    block: String,
    /// The edges to the last block.
    exits: Vec<String>,
}

impl Builder {
    fn value(&self, pick: u8) -> String {
        let recent = self.values.iter().rev().cycle().nth(usize::from(pick / 4 % 4));
        if pick.is_multiple_of(4) { (pick / 4 % 4 + 1).to_string() } else { recent.unwrap().clone() }
    }

    fn add(&mut self, n: usize, [kind, left, right, detail]: Gene) {
        let (a, b, from) = (self.value(left), self.value(right), self.block.clone());
        let [x, y] = if detail & 16 == 0 { [&a, &b] } else { [&b, &a] };
        let test = format!("%c{n} = icmp {} i32 {x}, {y}", if detail & 16 == 0 { "ult" } else { "ugt" });
        let code = match kind % 12 {
            0..=2 => format!("%v{n} = {} i32 {x}, {y}", ["add", "xor", "mul"][usize::from(kind % 12)]),
            3 => format!("%v{n} = sub i32 {a}, {b}"),
            4 => format!(
                "%t{n} = and i32 {a}, 255\n%v{n} = add {} i32 %t{n}, 3",
                ["", "nsw", "nuw"][usize::from(detail % 3)]
            ),
            5 => format!("{test}\n%v{n} = select i1 %c{n}, i32 {a}, i32 9"),
            6 => format!("%v{n} = load i32, ptr @cell{}\nstore i32 {a}, ptr @cell0", detail % 2),
            7 => format!("%v{n} = call i32 @note{}(i32 {a})", detail % 2),
            8 => {
                self.block = format!("join{n}");
                let edges = [format!("[ {b}, %{from} ]"), format!("[ %t{n}, %then{n} ]")];
                let first = usize::from(detail & 32 != 0);
                format!(
                    "{test}\nbr i1 %c{n}, label %then{n}, label %join{n}\nthen{n}:\n%t{n} = call i32 @note0(i32 {a})\n\
                     br label %join{n}\njoin{n}:\n%v{n} = phi i32 {}, {}",
                    edges[first],
                    edges[1 - first]
                )
            }
            9 => {
                self.block = format!("after{n}");
                format!(
                    "br label %loop{n}\nloop{n}:\n%i{n} = phi i32 [ 0, %{from} ], [ %j{n}, %loop{n} ]\n\
                     %s{n} = phi i32 [ {a}, %{from} ], [ %v{n}, %loop{n} ]\n%v{n} = mul i32 %s{n}, {b}\n\
                     %j{n} = add i32 %i{n}, 1\n%c{n} = icmp {} i32 %j{n}, 5\n\
                     br i1 %c{n}, label %loop{n}, label %after{n}\nafter{n}:",
                    if detail & 16 == 0 { "ult" } else { "ne" }
                )
            }
            _ => {
                self.block = format!("on{n}");
                self.exits.push(format!("[ {}, %{from} ]", self.value(detail)));
                format!("{test}\nbr i1 %c{n}, label %last, label %on{n}\non{n}:\n%v{n} = xor i32 {a}, 77")
            }
        };
        writeln!(self.text, "{code}").unwrap();
        self.values.push(format!("%v{n}"));
    }

    fn function(number: usize, genes: &[Gene]) -> String {
        let mut builder = Self { values: vec!["%a".into(), "%b".into()], block: "entry".into(), ..Self::default() };
        genes.iter().enumerate().for_each(|(n, &gene)| builder.add(n, gene));
        builder.exits.push(format!("[ {}, %{} ]", builder.value(1), builder.block));
        let (text, exits) = (builder.text, builder.exits.join(", "));
        format!(
            "define i32 @f{number}(i32 %a, i32 %b) {{\nentry:\n{text}br label %last\nlast:\n%r = phi i32 {exits}\nret i32 %r\n}}\n"
        )
    }
}

const SUPPORT: &str = r#"@cell0 = global i32 3
@cell1 = global i32 8
@format = constant [4 x i8] c"%d \00"
declare i32 @printf(ptr, ...)
define i32 @note0(i32 %n) noinline optnone {
  %count = call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret i32 %count
}
define i32 @note1(i32 %n) noinline optnone {
  ret i32 %n
}
"#;

fn modules() -> impl Strategy<Value = String> {
    let changes = prop::collection::vec((any::<prop::sample::Index>(), 0..4_usize, any::<u8>()), 0..4);
    (prop::collection::vec(any::<Gene>(), 2..14), prop::collection::vec(changes, 2..6)).prop_map(|(genes, copies)| {
        let (mut text, mut calls) = (SUPPORT.to_owned(), String::new());
        for (number, changes) in copies.iter().enumerate() {
            let mut genes = genes.clone();
            changes.iter().for_each(|(gene, field, value)| gene.get_mut(&mut genes)[*field] = *value);
            text += &Builder::function(number, &genes);
            for (a, b) in [(0, 0), (2, 900), (900, 2), (-7, 41)] {
                let result = format!("%r{number}.{a}");
                writeln!(calls, "{result} = call i32 @f{number}(i32 {a}, i32 {b})\ncall i32 @note0(i32 {result})")
                    .unwrap();
            }
        }
        format!("{text}define i32 @main() noinline optnone {{\n{calls}ret i32 0\n}}\n")
    })
}

pub fn config() -> ProptestConfig {
    let seeded = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    // `PROPTEST_RNG_SEED` and `PROPTEST_CASES` make a longer hunt of it.
    if seeded.rng_seed == RngSeed::Random { ProptestConfig { rng_seed: RngSeed::Fixed(1), ..seeded } } else { seeded }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_checker_agrees_and_the_result_is_the_same_on_one_thread(module in modules()) {
        let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        for policy in POLICIES {
            prop_assert_eq!(outlined(&module, policy), alone.install(|| outlined(&module, policy)));
        }
    }
}

#[test]
fn results_run_as_their_inputs_do() {
    let (mut runner, mut changed) = (TestRunner::new(config()), 0);
    let count = config().cases as usize / 16;
    for _ in 0..count {
        let module = modules().new_tree(&mut runner).unwrap().current();
        let results = POLICIES.map(|policy| outlined(&module, policy));
        changed += results.iter().filter(|&result| *result != module).count();
        assert_same_behaviour(&module, &results);
    }
    assert!(changed > count, "only {changed} results differ from their inputs");
}
