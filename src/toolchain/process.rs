//! Running other programs: they can be cancelled, and none outlives us.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use super::excerpt::excerpt;
use crate::ir::printable;
use crate::remarks::ReadError;

/// One of LLVM's tools.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Tool {
    Llc,
    Opt,
    LlvmAs,
    LlvmDis,
    LlvmExtract,
    LlvmLink,
}

/// How often a running program is looked at.
const POLL: Duration = Duration::from_millis(4);

/// Stops the work that was given a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops the work.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the work should stop.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// A program with its arguments. It displays as a command that a shell reads back.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Invocation {
    program: OsString,
    arguments: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
}

/// What a program left behind.
#[derive(Clone, Debug)]
pub struct Finished {
    /// How it ended.
    pub status: ExitStatus,
    /// Its standard output.
    pub output: Vec<u8>,
    /// Its standard error, safe to show, and without the middle if it is very long.
    pub messages: String,
}

/// What a program writes to its standard output.
enum Stdout {
    Result,
    Messages,
    File(File),
}

/// Why a program gave no result.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum RunError {
    #[error(
        "{0} was not found; install LLVM (`apt install llvm`, `brew install llvm`) and put its `bin` folder on PATH"
    )]
    MissingTool(Tool),
    #[error("{tool} of LLVM {release}, the compiler's release, was not found; install it with {advice}")]
    MissingRelease { tool: Tool, release: u32, advice: String },
    #[error("{tool} is not in {folder}, the folder that is configured for LLVM")]
    NotInFolder { tool: Tool, folder: String },
    #[error("`{command}` has no pass `{pass}`; install LLVM 22 (`apt install llvm-22`), which has it")]
    MissingPass { command: String, pass: &'static str },
    #[error("`{command}` could not run: {error}")]
    Io { command: String, error: io::Error },
    #[error("`{command}` failed ({status})\n{}", messages.trim_end())]
    Failed { command: String, status: ExitStatus, messages: String },
    #[error("`{command}` wrote an object file that is not ELF, Mach-O or COFF, so it cannot be measured")]
    UnknownObject { command: String },
    #[error("`{command}` wrote remarks that cannot be read: {error}")]
    BadRemarks { command: String, error: ReadError },
    #[error("cancelled")]
    Cancelled,
}

impl Invocation {
    /// A program without arguments.
    pub fn new(program: impl Into<OsString>) -> Self {
        Self { program: program.into(), arguments: Vec::new(), variables: Vec::new() }
    }

    /// A command line that the user wrote, for the system's shell to read.
    pub fn shell(line: &str) -> Self {
        if cfg!(windows) { Self::new("cmd").with(["/C", line]) } else { Self::new("/bin/sh").with(["-c", line]) }
    }

    /// The same with these further arguments.
    pub fn with(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// The same with one more variable in its environment.
    pub fn with_variable(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Runs it with `input` on standard input, to its end or until it is cancelled.
    pub fn run(&self, input: &[u8], cancel: &Cancel) -> Result<Finished, RunError> {
        self.run_with(input, Stdout::Result, cancel)
    }

    /// Like [`run`](Self::run), for a program such as a build, whose standard output is among its messages.
    pub fn run_for_messages(&self, cancel: &Cancel) -> Result<Finished, RunError> {
        self.run_with(&[], Stdout::Messages, cancel)
    }

    /// Like [`run`](Self::run), with its standard output in a file, which can be read while it runs.
    pub fn run_into(&self, path: &Path, cancel: &Cancel) -> Result<Finished, RunError> {
        self.run_with(&[], Stdout::File(File::create(path).map_err(|error| self.could_not_run(error))?), cancel)
    }

    /// Runs it with all that it prints in a file, unabridged.
    pub fn run_for_all_output(&self, path: &Path) -> Result<ExitStatus, RunError> {
        let run = |file: File| self.command().stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).status();
        File::create(path).and_then(run).map_err(|error| self.could_not_run(error))
    }

    /// Runs it with our own standard streams, as if the user had.
    pub fn run_in_place(&self) -> Result<ExitStatus, RunError> {
        self.command().status().map_err(|error| self.could_not_run(error))
    }

    /// Like [`run`](Self::run), for a program that must succeed. Gives its standard output.
    pub fn output(&self, input: &[u8], cancel: &Cancel) -> Result<Vec<u8>, RunError> {
        Ok(self.succeed(input, cancel)?.output)
    }

    /// The same, with its messages.
    pub fn succeed(&self, input: &[u8], cancel: &Cancel) -> Result<Finished, RunError> {
        match self.run(input, cancel)? {
            finished if finished.status.success() => Ok(finished),
            Finished { status, messages, .. } => Err(RunError::Failed { command: self.to_string(), status, messages }),
        }
    }

    /// The error for a failure to start it.
    pub fn could_not_run(&self, error: io::Error) -> RunError {
        RunError::Io { command: self.to_string(), error }
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).envs(self.variables.iter().cloned());
        command
    }

    fn run_with(&self, input: &[u8], stdout: Stdout, cancel: &Cancel) -> Result<Finished, RunError> {
        self.supervise(input, stdout, cancel).map_err(|error| self.could_not_run(error))?.ok_or(RunError::Cancelled)
    }

    fn supervise(&self, input: &[u8], stdout: Stdout, cancel: &Cancel) -> io::Result<Option<Finished>> {
        let mut command = self.command();
        let (tether, (messages, stderr)) = (Tether::tie(&mut command)?, io::pipe()?);
        let stdout = match stdout {
            Stdout::Result => Stdio::piped(),
            Stdout::Messages => stderr.try_clone()?.into(),
            Stdout::File(file) => file.into(),
        };
        let mut child = command.stdin(Stdio::piped()).stdout(stdout).stderr(stderr).spawn()?;
        // It holds the writing end of the pipe, which must close for the reading to end.
        drop(command);
        let (stdin, stdout) = (child.stdin.take(), child.stdout.take());
        // A program may end without reading its input.
        thread::scope(|scope| {
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            let (output, messages) = (scope.spawn(|| drain(stdout)), scope.spawn(|| excerpt(messages)));
            let status = wait(&mut child, cancel);
            // What the program left running would hold its pipes open.
            drop(tether);
            let (output, messages) = (output.join().unwrap_or_default(), messages.join().unwrap_or_default());
            Ok(status?.map(|status| Finished { status, output, messages }))
        })
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = Path::new(&self.program).file_name().unwrap_or_default();
        let found_by_name = which::which(name).is_ok_and(|found| found == self.program);
        formatter.write_str(&quote(if found_by_name { name } else { &self.program }))?;
        self.arguments.iter().try_for_each(|argument| write!(formatter, " {}", quote(argument)))
    }
}

/// One word as a POSIX shell reads it back. It is also safe to show.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    let bytes = word.as_ref().as_encoded_bytes();
    let text = printable(bytes);
    if !text.is_empty() && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_=+,./:@%".contains(byte)) {
        text.into_owned()
    } else if text.as_bytes() == bytes {
        shlex::try_quote(&text).expect("printable text has no NUL").into_owned()
    } else {
        format!("$'{}'", bytes.escape_ascii())
    }
}

/// Does two things that each wait for a program. Not on rayon's threads, which would sit idle while others wait for them.
pub fn concurrently<A: Send, B>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let (one, other) = (scope.spawn(one), other());
        (one.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), other)
    })
}

fn drain(pipe: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
    bytes
}

fn wait(child: &mut Child, cancel: &Cancel) -> io::Result<Option<ExitStatus>> {
    while !cancel.is_cancelled() {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(POLL);
    }
    child.kill()?;
    child.wait().map(|_| None)
}

/// A shell that leads a program's process group, and kills the group when a pipe from us closes. The system closes
/// that pipe however we end, so this holds even where we are killed.
struct Tether(Option<Child>);

impl Tether {
    #[cfg(unix)]
    fn tie(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let mut shell = Invocation::shell("read _; kill -s KILL 0").command();
        let leader =
            shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(leader.id().cast_signed());
        Ok(Self(Some(leader)))
    }

    #[cfg(not(unix))]
    fn tie(_: &mut Command) -> io::Result<Self> {
        Ok(Self(None))
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        _ = self.0.as_mut().map(Child::wait);
    }
}
