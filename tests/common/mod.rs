//! Running the binary, and LLVM as the oracle.

// Each test binary uses its own part of this.
#![allow(dead_code)]

pub mod random_function;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

/// Runs `irx-tui` with `input` on standard input.
pub fn irx(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    pipe(Command::new(env!("CARGO_BIN_EXE_irx-tui")).args(arguments), input.as_ref())
}

/// What a command prints.
pub struct Printed {
    pub out: String,
    pub notes: String,
}

/// Runs `irx-tui COMMAND - WORDS` on `text`. It must succeed, and drop nothing.
#[track_caller]
pub fn run(command: &str, text: &str, words: &[&str]) -> Printed {
    let done = irx(&[&[command, "-"], words].concat(), text);
    let [out, notes] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(done.status.success() && !notes.contains("please report"), "{notes}\n{text}");
    Printed { out, notes }
}

/// One of LLVM's tools.
pub struct Tool(pub PathBuf);

/// Finds a tool such as `opt-22`. Where it is missing, says that the test is skipped, or fails if `CI` is set.
pub fn llvm(name: &str) -> Option<Tool> {
    let path = which::which(name).ok();
    if path.is_none() {
        assert!(std::env::var_os("CI").is_none(), "{name} is missing");
        // Unlike `eprintln!`, this is not captured.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        _ = writeln!(std::io::stderr(), "skipped {test}: {name} is missing");
    }
    path.map(Tool)
}

impl Tool {
    /// Runs it with `input` on standard input.
    pub fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
        pipe(Command::new(&self.0).args(arguments), input.as_ref())
    }

    /// What it prints. It must succeed, and find no fault in the debug info.
    pub fn output(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> String {
        let done = self.run(arguments, &input);
        let (errors, input) = (String::from_utf8_lossy(&done.stderr), String::from_utf8_lossy(input.as_ref()));
        assert!(done.status.success() && !errors.contains("invalid debug info"), "{errors}\n{input}");
        String::from_utf8_lossy(&done.stdout).into_owned()
    }
}

/// Makes a shell script. Another process writes it: a file that one of our threads has open for writing cannot be run.
pub fn script(path: &std::path::Path, body: &str) {
    let mut writer = Command::new("sh");
    writer.args(["-c", "cat > \"$0\" && chmod +x \"$0\""]).arg(path);
    assert!(pipe(&mut writer, format!("#!/bin/sh\n{body}\n").as_bytes()).status.success());
}

/// Demands that `text` has these pieces, in this order.
#[track_caller]
pub fn has_in_order(text: &str, pieces: &[&str]) {
    pieces
        .iter()
        .fold(text, |rest, piece| rest.split_once(piece).unwrap_or_else(|| panic!("no `{piece}` in\n{text}")).1);
}

fn pipe(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A command may end without reading.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    })
}

/// The tutorial's module, which is `minsize` and has debug info, for another target.
pub fn packet_for(triple: &str) -> String {
    let features = if triple.starts_with("riscv") { "\"target-features\"=\"+c,+m\"" } else { "" };
    let line = |line: &str| match line.split_once("\"target-cpu\"") {
        _ if line.starts_with("target datalayout") => String::new(),
        _ if line.starts_with("target triple") => format!("target triple = \"{triple}\"\n"),
        Some((portable, _)) => format!("{portable}{features} }}\n"),
        None => format!("{line}\n"),
    };
    include_str!("../../examples/packet.ll").lines().map(line).collect()
}

/// Compiles `source`, which is saved as `name` in `folder`, to IR beside it. None if clang is missing.
pub fn compiled(folder: &std::path::Path, name: &str, source: &str, flags: &[&str]) -> Option<PathBuf> {
    let (clang, file) = (llvm("clang-22")?, folder.join(name));
    std::fs::write(&file, source).unwrap();
    let arguments =
        [&["-S", "-emit-llvm", "--target=x86_64-linux-gnu", "-o", "-", file.to_str().unwrap()], flags].concat();
    std::fs::write(file.with_extension("ll"), clang.output(&arguments, "")).unwrap();
    Some(file.with_extension("ll"))
}

/// C++ in which one repeat comes from each kind of origin.
pub const REPEATS: &str = include_str!("repeats.cpp");
