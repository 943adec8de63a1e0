//! Files as users bring them, and faults on the way out.

mod common;

use std::fs;
use std::io::Read;
use std::process::{Command, Output, Stdio};

use common::irx;
use irx_tui::internals::syntax::DEEPEST_NESTING;

fn twin(name: &str) -> String {
    format!(
        "define i32 @{name}(i32 %n, ptr %p) {{
entry:
  br label %work
work:
  %a = mul i32 %n, 3
  store i32 %a, ptr %p
  %b = xor i32 %a, %n
  br label %done
done:
  ret i32 %b
}}
"
    )
}

fn clean() -> String {
    twin("f") + &twin("g")
}

const EXTRACT: &[&str] = &["extract", "-", "--function=f", "--blocks=work"];
const OUTLINE: &[&str] = &["outline", "-", "--no-cost"];

#[track_caller]
fn result(done: Output) -> Vec<u8> {
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    done.stdout
}

#[track_caller]
fn error(done: Output) -> String {
    assert_eq!(done.status.code(), Some(1));
    String::from_utf8(done.stderr).unwrap()
}

fn holds(text: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(text, part).is_some()
}

#[test]
fn the_form_of_a_file_does_not_change_the_answer() {
    let clean = clean();
    let forms: [(&str, Vec<u8>); 7] = [
        ("CRLF", clean.replace('\n', "\r\n").into()),
        ("BOM", format!("\u{feff}{clean}").into()),
        ("UTF-16", format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("tabs", clean.replace(' ', "\t").into()),
        ("free spacing", clean.replace(',', "  ,\n").replace('(', " ( ").into()),
        ("one line", clean.replace('\n', " ").into()),
        ("no final newline", clean.trim_end().into()),
    ];
    let squeezed =
        |text: Vec<u8>| String::from_utf8(text).unwrap().replace(|c: char| c.is_whitespace() || c == '\u{feff}', "");
    for command in [EXTRACT, OUTLINE, &["cfg", "-", "--function=f", "--detailed"]] {
        let expected = squeezed(result(irx(command, &clean)));
        for (form, text) in &forms {
            assert_eq!(squeezed(result(irx(command, text))), expected, "{form}");
        }
    }
}

#[test]
fn crlf_is_kept() {
    for command in [EXTRACT, OUTLINE] {
        let with_lf = String::from_utf8(result(irx(command, clean()))).unwrap();
        assert_eq!(result(irx(command, clean().replace('\n', "\r\n"))), with_lf.replace('\n', "\r\n").as_bytes());
    }
}

#[test]
fn bytes_that_are_not_utf8_are_kept() {
    let (variable, comment) = (&b"@s = constant [2 x i8] c\"\xff\xfe\"\n"[..], &b" ; gr\xf6\xdfe"[..]);
    let clean = clean();
    let (before, after) = clean.split_at(clean.find("\n  store").unwrap());
    let output = result(irx(EXTRACT, [variable, before.as_bytes(), comment, after.as_bytes()].concat()));
    assert!(holds(&output, variable) && holds(&output, comment));
}

#[test]
fn wide_names_work_on_the_command_line() {
    let module = twin("\"関数 1\"").replace("%work", "%\"作業\"").replace("work:", "\"作業\":");
    let done = irx(&["extract", "-", "--function", "関数 1", "--blocks", "作業"], module);
    assert!(String::from_utf8_lossy(&done.stderr).contains("@\"関数 1.作業\""), "{done:?}");
}

#[test]
fn a_function_pasted_from_a_dump_opens() {
    let dump = "; *** IR Dump After GVNPass on f ***\n; Function Attrs: nounwind\n\
        define void @f(ptr %p) #0 !dbg !7 {\n  %q = getelementptr %struct.s, ptr %p, i64 1, !dbg !9\n  \
        call void @g(ptr %q) #3\n  ret void\n}\n";
    assert!(holds(&result(irx(&["cfg", "-", "--function=f", "--detailed"], dump)), b"call void @g(ptr %q)"));
    assert!(error(irx(&["check", "-"], dump)).contains("@g is not defined"));
}

#[test]
fn escape_sequences_never_reach_the_terminal() {
    let name = "\"\x1b]0;x\x07\u{9b}2J\"";
    let valid = (twin(name) + &twin("f")).replace("%a", &format!("%{name}")).replace("%n, 3", "%n, 3 ; \x1b[2J");
    let broken = valid.replace("%n, 3", "%m, 3");
    let commands: [&[&str]; 8] = [
        &["check", "-"],
        &["cfg", "-", "--function=f", "--detailed"],
        &["cfg", "-", "--function=\x1b[2J"],
        &["check", "\x1b[2J.ll"],
        &["similar", "-"],
        &["why", "-", "@f"],
        &[EXTRACT, &["--trace"]].concat(),
        &[OUTLINE, &["--trace"]].concat(),
    ];
    for (command, module) in commands.iter().flat_map(|command| [(command, &valid), (command, &broken)]) {
        let done = irx(command, module);
        let shown = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        assert!(!shown.is_empty() && !shown.contains(['\x1b', '\x07', '\u{9b}']), "{command:?}: {shown:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_module_keeps_its_escape_sequences_except_on_a_terminal() {
    let (file, module) = (tempfile::NamedTempFile::new().unwrap(), clean() + "; \x1b[2J end\n");
    assert!(holds(&result(irx(EXTRACT, &module)), b"; \x1b[2J end"));
    fs::write(&file, module).unwrap();
    let terminal = portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
    let mut command = portable_pty::CommandBuilder::new(env!("CARGO_BIN_EXE_irx-tui"));
    command.args(["extract", file.path().to_str().unwrap(), "--function=f", "--blocks=work"]);
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let mut shown = String::new();
    terminal.master.try_clone_reader().unwrap().read_to_string(&mut shown).unwrap();
    assert!(child.wait().unwrap().success() && shown.contains("; \u{fffd}[2J end"), "{shown:?}");
}

#[test]
fn nesting_has_a_limit() {
    let array = |depth: usize| format!("@g = external global {}i8{}\n", "[1 x ".repeat(depth), "]".repeat(depth));
    let sum = |depth: usize| format!("@g = global i64 {}1{}\n", "add (i64 ".repeat(depth), ", i64 1)".repeat(depth));
    let pointer = |depth: usize| format!("@g = external global i8{}\n", "*".repeat(depth));
    for nested in [array, sum, pointer] {
        result(irx(&["check", "-"], nested(DEEPEST_NESTING as usize - 2)));
        assert!(error(irx(&["check", "-"], nested(100_000))).contains("nested more than"));
    }
}

#[test]
fn the_output_may_be_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my module.ll");
    fs::write(&path, clean()).unwrap();
    let name = path.to_str().unwrap();
    error(irx(&["extract", name, "--function=f", "--blocks=entry,done", "-o", name], ""));
    assert_eq!(fs::read_to_string(&path).unwrap(), clean());
    result(irx(&["extract", name, "--function=f", "--blocks=work", "-o", name], ""));
    assert_eq!(fs::read(&path).unwrap(), result(irx(EXTRACT, clean())));
}

/// A limit on the size of files stands in for a full disk: it makes a write fail, or with its signal, kills the writer.
#[test]
#[cfg(unix)]
fn a_write_that_fails_or_is_killed_loses_nothing() {
    let module = clean() + &"; padding\n".repeat(10_000);
    for (trap, is_killed) in [("trap '' XFSZ;", false), ("", true)] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("m.ll"), &module).unwrap();
        let script = format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" extract m.ll -f f -b work -o m.ll");
        let done = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_irx-tui")])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert_eq!(fs::read_to_string(folder.path().join("m.ll")).unwrap(), module);
        assert_eq!(done.status.code().is_none(), is_killed);
        assert!(is_killed || error(done).contains("cannot write m.ll"));
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, clean()).unwrap();
    for command in [EXTRACT, OUTLINE, &["cfg", "-", "--function=f"], &["similar", "-"], &["why", "-", "@f"]] {
        // The reader is gone before the command starts.
        let (_, writer) = std::io::pipe().unwrap();
        let mut process = Command::new(env!("CARGO_BIN_EXE_irx-tui"));
        let done =
            process.args(command).stdin(file.reopen().unwrap()).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        let said = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.success() && !said.contains("error") && !said.contains("panic"), "{command:?}: {said}");
    }
}

#[test]
#[cfg(unix)]
fn a_tool_ends_with_us_even_if_we_are_killed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("m.bc"), b"BC\xc0\xde").unwrap();
    assert!(Command::new("mkfifo").arg("alive").current_dir(&folder).status().unwrap().success());
    common::script(&folder.path().join("llvm-dis-22"), "exec 3>alive; sleep 30; echo outlived >&3");
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    let mut process = Command::new(env!("CARGO_BIN_EXE_irx-tui"));
    let mut process = process.args(["check", "m.bc"]).env("PATH", path).current_dir(&folder).spawn().unwrap();
    // This waits for the tool to start, and the read for its end.
    let alive = fs::File::open(folder.path().join("alive")).unwrap();
    process.kill().unwrap();
    process.wait().unwrap();
    assert_eq!(std::io::read_to_string(alive).unwrap(), "");
}
