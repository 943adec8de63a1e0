//! The results of LLVM's passes, and ours once all names are gone.

use crate::common::{irx, llvm};
use crate::results;

const PROGRAM: &str = r#"
extern "C" int printf(const char *, ...);
[[gnu::cold]] void complain(const char *, int);
struct Guard { ~Guard(); };
void work(int *);

int sum(int *p, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) { int t = p[j]; work(&t); total += t; }
    if (total < 0) { complain("negative", i); complain("total", total); printf("%d %d\n", i, n); total = p[i] * 7; }
  }
  return total;
}

#define TWIN(name) int name(int *p, int k) { \
  int a = p[0] * k + p[1], b = p[2] ^ a; work(p); if (a > b) p[3] = a - b; return a + b + p[4]; }
TWIN(first) TWIN(second) TWIN(third)

void rarely(int *p) { if (!p) return; for (int i = 0; i < 9; i++) { work(p + i); printf("%d %d\n", p[i], i); work(p); } }
int guarded(int *p) { Guard guard; rarely(p); return second(p, 3); }
void plain(int *p, int *q) { rarely(p); rarely(q); }
"#;

fn compiled(level: &str) -> Option<String> {
    let flags = [level, "-fno-inline-functions", "-fno-unroll-loops", "-Xclang", "-disable-O0-optnone", "-g"];
    let text = llvm("clang-22")?.output(&[&flags[..], &["-xc++", "-S", "-emit-llvm", "-", "-o-"]].concat(), PROGRAM);
    Some(text.replace(" noinline ", " "))
}

#[track_caller]
fn assert_proved(before: &str, after: &str, what: &str) {
    let found = results(before, after);
    assert!(!found.is_empty() && found.iter().all(|line| line.ends_with(" equivalent")), "{what}: {found:#?}");
}

#[test]
fn llvm_moves_shares_and_merges_code() {
    let (Some(opt), Some(optimised), Some(unoptimised)) = (llvm("opt-22"), compiled("-O1"), compiled("-O0")) else {
        return;
    };
    let check = |before: &str, pass: &[&str]| {
        assert_proved(before, &opt.output(&[&["-S"], pass].concat(), before), &pass.join(" "));
    };
    for before in [&optimised, &unoptimised] {
        check(before, &["-passes=hotcoldsplit", "-hotcoldsplit-threshold=-1"]);
        check(before, &["-passes=mergefunc"]);
        check(before, &["-passes=mergefunc", "-mergefunc-use-aliases"]);
        check(
            &opt.output(&["-S", "-passes=function(break-crit-edges,loop-simplify)"], before),
            &["-passes=loop-extract"],
        );
    }
    check(&optimised, &["-passes=hotcoldsplit", "-hotcoldsplit-threshold=-1", "-aggregate-extracted-args"]);
    check(&optimised, &["-passes=partial-inliner", "-skip-partial-inlining-cost-analysis"]);
}

#[test]
fn our_results_are_proved_without_their_names() {
    let (Some(opt), Some(assembler)) = (llvm("opt-22"), llvm("llvm-as-22")) else { return };
    for before in ["-O0", "-O1"].into_iter().filter_map(compiled) {
        for policy in ["size", "llvm"] {
            let ours = irx(&["outline", "-", "--no-cost", "--policy", policy], &before).stdout;
            let nameless = opt.output(&["-S", "-discard-value-names"], assembler.run(&[], ours).stdout);
            assert_proved(&before, &nameless, policy);
        }
    }
}

#[test]
fn the_attributes_of_llvm_14_mean_what_llvm_22_reads_them_as() {
    let (Some(opt), Some(clang)) = (llvm("opt-22"), llvm("clang-14")) else { return };
    let before = clang.output(&["-O1", "-xc++", "-S", "-emit-llvm", "-", "-o-"], PROGRAM);
    let found = results(&before, &opt.output(&["-S", "-passes=hotcoldsplit", "-hotcoldsplit-threshold=-1"], &before));
    assert!(
        found.contains(&"@_Z3sumPii equivalent".into()) && !found.iter().any(|it| it.contains(" different")),
        "{found:#?}"
    );
}

/// `mergefunc` takes functions for equal whose type-based alias tags differ. Once the one that is left is inlined, its tag
/// says that a store does not change what it does change.
#[test]
fn merging_functions_with_other_alias_tags_is_a_miscompile() {
    let (Some(opt), Some(lli)) = (llvm("opt-22"), llvm("lli-22")) else { return };
    let functions = [("a", 4), ("b", 5)].map(|(name, tag)| {
        format!(
            "define internal void @set_{name}(ptr %p, i32 %v) {{
               %w = add i32 %v, 1\n store i32 %w, ptr %p, !tbaa !{tag}\n ret void\n}}
             define i32 @{name}(ptr %p, ptr %q) noinline {{
               store i32 {tag}, ptr %q, !tbaa !{tag}\n call void @set_{name}(ptr %p, i32 6)
               %r = load i32, ptr %q, !tbaa !{tag}\n ret i32 %r\n}}\n"
        )
    });
    let before = functions.concat()
        + r#"define i32 @main() {
               %x = alloca i32
               %r = call i32 @b(ptr %x, ptr %x)
               ret i32 %r
             }
             !0 = !{!"root"}
             !1 = !{!"int", !0, i64 0}
             !2 = !{!"A", !1, i64 0}
             !3 = !{!"B", !1, i64 0}
             !4 = !{!2, !1, i64 0}
             !5 = !{!3, !1, i64 0}"#;
    let after = opt.output(&["-S", "-passes=mergefunc"], &before);
    let status = |text: &str| lli.run(&[], opt.output(&["-S", "-O2"], text)).status.code();
    assert_eq!((status(&before), status(&after)), (Some(7), Some(5)), "{after}");
    assert_eq!(
        results(&before, &after),
        ["@b equivalent", "@set_b different: this `store` gains or changes its `!tbaa`"]
    );
}
