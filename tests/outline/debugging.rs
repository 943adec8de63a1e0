//! What a debugger shows of a crash in shared code.

use std::process::Command;

use crate::common::{self, has_in_order};

/// What gdb and `llvm-symbolizer` make of a crash.
struct Crash {
    backtrace: String,
    symbolized: String,
}

/// Outlines `source`, which must crash in shared code when it runs.
fn crash(name: &str, source: &str) -> Option<Crash> {
    let [Some(clang), Some(gdb), Some(symbolizer)] = ["clang-22", "gdb", "llvm-symbolizer-22"].map(common::llvm) else {
        return None;
    };
    let folder = tempfile::tempdir().unwrap();
    let module = common::compiled(folder.path(), name, source, &["-O2", "-g"])?;
    let outlined = common::irx(&["outline", "--no-cost", module.to_str().unwrap()], "").stdout;
    let program = folder.path().join("program").display().to_string();
    clang.output(&["-O2", "-no-pie", "-xir", "-", "-o", &program], outlined);
    let commands = ["-ex", "run", "-ex", "echo STACK\\n", "-ex", "bt", "-ex", "p/x $pc"];
    let said = Command::new(gdb.0)
        .args(["-batch", "-nx", "-iex", "set debuginfod enabled off"])
        .args(commands)
        .arg(&program)
        .output()
        .unwrap()
        .stdout;
    let said = String::from_utf8(said).unwrap();
    let (backtrace, address) = said.split_once("STACK").unwrap().1.split_once("$1 = ").unwrap();
    let symbolized = symbolizer.output(&["--obj", &program, address.trim()], "");
    Some(Crash { backtrace: backtrace.into(), symbolized })
}

#[test]
fn copied_code_lists_each_members_line() {
    let source = "volatile int sink; int *volatile nowhere;
        __attribute__((noinline)) void rx(int *p, int n) {
          sink = n * 3 + 1;
          sink = *p ^ n;
          __asm__ volatile(\"nop\");
        }
        __attribute__((noinline)) void tx(int *p, int n) {
          sink = n * 3 + 1;
          sink = *p ^ n;
          __asm__ volatile(\"nop; nop\");
        }
        int main(int n, char **v) { rx(&n, n); tx(nowhere, n); return 0; }";
    let Some(Crash { backtrace, symbolized }) = crash("net.c", source) else { return };
    let lines = "<shared: rx line 4, tx line 9 of net.c>";
    has_in_order(&backtrace, &["#0", "outlined_ir_func_", lines, "#1", " tx ", "net.c:8", "#2", " main ", "net.c:12"]);
    has_in_order(&symbolized, &["outlined_ir_func_", lines]);
}

#[test]
fn inlined_code_keeps_its_function_and_line() {
    let source = "volatile int sink; int *volatile nowhere;
        static inline void mix(int *p, int n) {
          sink = n * 3 + 1;
          sink = *p ^ n;
        }
        __attribute__((noinline)) void rx(int *p, int n) { mix(p, n); __asm__ volatile(\"nop\"); }
        __attribute__((noinline)) void tx(int *p, int n) { mix(p, n); __asm__ volatile(\"nop; nop\"); }
        int main(int n, char **v) { rx(&n, n); tx(nowhere, n); return 0; }";
    let Some(Crash { backtrace, symbolized }) = crash("net.c", source) else { return };
    has_in_order(
        &backtrace,
        &["#0", "mix ", "net.c:4", "#1", "<shared code>", "#2", " tx ", "net.c:7", "#3", " main "],
    );
    has_in_order(&symbolized, &["mix\n", "net.c:4:", "outlined_ir_func_", "<shared code>"]);
}

#[test]
fn instances_of_a_template_keep_its_line_without_naming_a_type() {
    let source = "volatile int sink; unsigned *volatile nowhere;
        template <class T> __attribute__((noinline)) void mix(T *p, int n) {
          sink = n * 3 + 1;
          sink = *p ^ n;
          __asm__ volatile(\"\" :: \"i\"(T(-1) < 0));
        }
        int main(int n, char **v) { mix(&n, n); mix(nowhere, n); return 0; }";
    let Some(Crash { backtrace, symbolized }) = crash("mix.cpp", source) else { return };
    has_in_order(
        &backtrace,
        &["#0", "mix ()", "mix.cpp:4", "#1", "<shared code>", "#2", "mix<unsigned int>", "mix.cpp:3"],
    );
    has_in_order(&symbolized, &["mix\n", "mix.cpp:4:"]);
}
