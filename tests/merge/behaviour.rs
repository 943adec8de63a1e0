//! Compiled programs, which run as before.

use std::process::Command;

use crate::{common, function, merged};

/// Templates whose instances have clean-ups, catch, and differ in a few places.
const THROWING: &str = r#"
extern "C" int printf(const char *, ...);
#define APART __attribute__((noinline))
struct Guard { int id; APART ~Guard() { printf("~%d ", id); } };
APART void check(int n) { printf("%d ", n); if (n % 5 == 0) throw n; if (n % 7 == 0) throw 0.5; }
template <int K> APART int work(int n) {
  Guard outer{n};
  try {
    check(n + 1);
    Guard inner{n * K};
    if (K == 2) check(n * 3);
    check(n + K);
    printf("done %d %d\n", n, K);
  } catch (...) { printf("caught %d\n", n); if (n % 3) throw; return K; }
  return n;
}
int main() {
  for (int n = 0; n < 40; n++) try { printf("= %d\n", n & 1 ? work<2>(n) : work<3>(n)); } catch (double) { printf("far\n"); } catch (int) {}
}"#;

/// Without its tail calls, this overflows the stack.
const RECURSING: &str = r#"
int printf(const char *, ...);
volatile unsigned state[8];
#define STEP(name, next, k) __attribute__((noinline)) unsigned name(unsigned n) { \
  state[0] = state[1] * 3 + n; state[2] = state[3] ^ state[0]; state[4] = state[5] * k + state[2]; \
  state[1] = state[6] | state[4]; state[3] = state[7] - state[1]; return n ? next(n - 1) : state[3]; }
unsigned odd(unsigned);
STEP(even, odd, 11) STEP(odd, even, 13)
int main(void) { printf("%u\n", even(5000000)); }"#;

/// Merges what clang makes of `source`, and demands that it prints the same. None if that cannot be run here.
fn merged_and_run(name: &str, source: &str, flags: &[&str]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let before = std::fs::read_to_string(common::compiled(folder.path(), name, source, flags)?).unwrap();
    let after = merged(&before, &[]);
    let (clang, binary) = (common::llvm("clang++-22")?, folder.path().join("program"));
    let output = |text: &str| {
        clang.output(&["-Oz", "-Xclang", "-disable-llvm-passes", "-xir", "-", "-o", binary.to_str().unwrap()], text);
        let done = Command::new(&binary).output().unwrap();
        assert!(done.status.success(), "{done:?}\n{text}");
        String::from_utf8(done.stdout).unwrap()
    };
    if cfg!(all(target_arch = "x86_64", target_os = "linux")) {
        assert_eq!(output(&after), output(&before));
    }
    Some(after)
}

#[test]
fn invokes_and_their_clean_ups_are_shared() {
    let Some(module) = merged_and_run("throwing.cpp", THROWING, &["-Oz"]) else { return };
    let code = function(&module, "merged_ir_func_");
    assert!(code.contains("personality") && code.contains("invoke") && code.contains("resume"), "{code}");
    assert_eq!(module.matches("invoke void @__cxa_rethrow").count(), 1, "{module}");
}

#[test]
fn debug_info_stays_valid_and_keeps_the_lines_that_both_have() {
    let Some(module) = merged_and_run("throwing.cpp", THROWING, &["-Oz", "-g"]) else { return };
    let code = function(&module, "merged_ir_func_");
    let location =
        code.lines().find(|line| line.contains("invoke void @_Z5checki")).map(|line| &code[code.find(line).unwrap()..]);
    let id = location.unwrap().split_once("!dbg ").unwrap().1.lines().next().unwrap();
    assert!(module.contains(&format!("\n{id} = !DILocation(line: 9,")), "{id}\n{module}");
}

#[test]
fn tail_calls_remain_tail_calls() {
    merged_and_run("recursing.c", RECURSING, &["-Oz"]);
}

/// Each function has buffers that are never alive together, in places where the other has none.
const BUFFERS: &str = r#"
int printf(const char *, ...);
__attribute__((noinline)) void fill(char *buffer, int n) { buffer[0] = n; printf("%d ", n); }
#define COMMON(k) printf("%d %d %d\n", n, k, n * k); printf("%s %d\n", "common", k);
#define OWN(k) { char buffer[200]; fill(buffer, k); COMMON(k) fill(buffer, n); }
__attribute__((noinline)) void first(int n) { OWN(1) COMMON(2) OWN(3) COMMON(4) OWN(5) COMMON(6) OWN(7) }
__attribute__((noinline)) void second(int n) { COMMON(1) COMMON(2) COMMON(3) COMMON(4) COMMON(5) COMMON(6) OWN(7) }
int main(void) { first(1); second(2); }"#;

#[test]
fn locals_that_shared_their_memory_still_do() {
    let Some(module) = merged_and_run("buffers.c", BUFFERS, &["-Oz"]) else { return };
    let Some(llc) = common::llvm("llc-22") else { return };
    let assembly = llc.output(&[], module);
    let frame = assembly.split_once("\nmerged_ir_func_").unwrap().1.split_once("subq\t$").unwrap().1;
    assert!(frame.split_once(',').unwrap().0.parse::<u32>().unwrap() < 250, "{assembly}");
}
