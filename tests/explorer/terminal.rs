//! The real binary in a pseudo-terminal.

use std::fs;
use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::driver::SAMPLE;

/// How long the terminal may stay silent before a test gives up.
const PATIENCE: Duration = Duration::from_secs(60);

fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

/// A shell script to run in `folder`, in which `$IRX` is the binary and `sample.ll` the sample.
fn command(script: &str, folder: &TempDir) -> CommandBuilder {
    fs::write(folder.path().join("sample.ll"), SAMPLE).unwrap();
    let mut command = CommandBuilder::new("/bin/sh");
    command.args(["-c", script]);
    command.cwd(folder.path());
    command.env("IRX", env!("CARGO_BIN_EXE_irx-tui"));
    command.env("XDG_CONFIG_HOME", folder.path());
    command.env("XDG_STATE_HOME", folder.path());
    command.env_remove("VISUAL");
    command
}

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    raw: Vec<u8>,
    folder: TempDir,
}

impl Terminal {
    fn run(script: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let pair = native_pty_system().openpty(PtySize { rows: 30, cols: 130, ..PtySize::default() }).unwrap();
        let child = pair.slave.spawn_command(command(script, &folder)).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                _ = sender.send(bytes[..count].to_vec());
            }
        });
        let (keyboard, parser) = (pair.master.take_writer().unwrap(), vt100::Parser::new(cells(30), cells(130), 0));
        Self { master: pair.master, child, keyboard, output, parser, raw: Vec::new(), folder }
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        while !holds(self) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("it stayed at:\n{}", self.parser.screen().contents())
            };
            self.parser.process(&bytes);
            self.raw.extend(bytes);
        }
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        self.until(|terminal| terminal.parser.screen().contents().contains(text))
    }

    #[track_caller]
    fn is_restored(&mut self) -> &mut Self {
        self.until(|terminal| {
            let screen = terminal.parser.screen();
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        })
    }

    fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap(), signal).unwrap();
        self
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

#[test]
fn it_draws_resizes_reloads_and_quits() {
    let mut terminal = Terminal::run(
        r#"before=$(stty -g); "$IRX" sample.ll; echo "status $? $([ "$before" = "$(stty -g)" ] && echo sane)""#,
    );
    terminal.shows("▼").shows("Functions");
    terminal.parser.screen_mut().set_size(cells(24), cells(80));
    terminal.master.resize(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
    terminal.until(|terminal| terminal.parser.screen().rows(0, 80).last().is_some_and(|row| row.contains("? help")));
    let (file, draft) = (terminal.folder.path().join("sample.ll"), terminal.folder.path().join("draft"));
    fs::write(&file, SAMPLE.replace("outer", "in.place")).unwrap();
    terminal.shows("in.place:");
    fs::write(&draft, SAMPLE.replace("outer", "renamed")).unwrap();
    fs::rename(draft, file).unwrap();
    terminal.shows("renamed:").keys("q").shows("status 0 sane").is_restored();
}

#[test]
fn a_second_file_in_yaml_is_remarks_and_is_watched() {
    let mut terminal = Terminal::run(": > r.yaml; $IRX sample.ll r.yaml");
    terminal.shows("0 remarks in r.yaml");
    let remark = "--- !Missed\nPass: licm\nName: Stuck\nFunction: scan\n...\n";
    fs::write(terminal.folder.path().join("r.yaml"), remark).unwrap();
    terminal.shows("✗ define").keys(">").shows("licm Stuck");
}

#[test]
fn without_a_file_the_demo_opens() {
    Terminal::run(r#"exec "$IRX""#).shows("demo.ll").shows("▼");
}

#[test]
fn keys_work_while_the_module_comes_from_a_pipe() {
    let mut terminal = Terminal::run(r#"cat sample.ll | "$IRX" -"#);
    terminal.shows("<stdin>").keys("fclamp\r").shows("%flip = icmp").keys("y");
    // "begin:\n" in base 64.
    terminal.until(|terminal| String::from_utf8_lossy(&terminal.raw).contains("\x1b]52;c;YmVnaW46Cg=="));
}

#[test]
fn a_log_shows_while_it_is_still_being_written() {
    let dump = |pass: &str| {
        format!(r"printf '; *** IR Dump After {pass} on f ***\ndefine i8 @f() {{\n  ret i8 {}\n}}\n'", pass.len())
    };
    let (first, wait) = (dump("A") + "; " + &dump("BB"), "until [ -e more ]; do sleep 0.05; done");
    let mut terminal = Terminal::run(&format!(r#"({first}; {wait}; {}) | "$IRX" -"#, dump("CCC")));
    terminal.shows("so far").keys("]").shows("ret i8 2");
    std::fs::write(terminal.folder.path().join("more"), "").unwrap();
    terminal.shows("CCC").keys("]").shows("ret i8 3");
}

#[test]
fn a_signal_restores_the_terminal() {
    Terminal::run(r#"exec "$IRX" sample.ll"#).shows("▼").signal(Signal::TERM).is_restored();
}

#[test]
fn ctrl_c_stops_a_tool_behind_a_report() {
    let script =
        r#"printf '#!/bin/sh\nsleep 60' > llc-22; chmod +x llc-22; PATH="$PWD:$PATH" "$IRX" sample.ll --mark inner"#;
    Terminal::run(script)
        .shows("eligible")
        .keys("m")
        .shows("cancels")
        .keys("?")
        .shows("Keys")
        .keys("\x03")
        .shows("Cancelled");
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_it_is_resumed() {
    let mut terminal = Terminal::run(r#"set -m; "$IRX" sample.ll; echo suspended; read _; fg"#);
    terminal
        .shows("▼")
        .keys("\x1a")
        .shows("suspended")
        .is_restored()
        .keys("\r")
        .shows("▼")
        .keys("?")
        .shows("Marking a region");
}

#[test]
fn the_outside_editor_gets_the_terminal_and_its_change_shows() {
    let script = r#"printf '#!/bin/sh\necho "editing $*"; read name; sed -i.old "s/outer/$name/" sample.ll' > edit; chmod +x edit
        EDITOR=./edit exec "$IRX" sample.ll"#;
    Terminal::run(script).shows("▼").keys("E").shows("editing +6").keys("typed\r").shows("typed:");
}

#[test]
fn no_color_is_obeyed() {
    let mut terminal = Terminal::run(r#"NO_COLOR=1 COLORTERM=truecolor exec "$IRX" sample.ll"#);
    let raw = String::from_utf8_lossy(&terminal.shows("▼").raw).into_owned();
    assert!(!raw.contains("38;") && !raw.contains("48;"));
}

#[test]
fn a_missing_file_is_an_error() {
    Terminal::run(r#""$IRX" absent.ll; echo "status $?""#)
        .shows("status 1")
        .shows("absent.ll does not exist")
        .is_restored();
}

/// Runs `script`, edits the sample, and closes the terminal right after the `last_keys`. Gives what was rescued.
fn rescued_from_hangup(script: &str, last_keys: &str) -> String {
    let folder = TempDir::new().unwrap();
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut child = pair.slave.spawn_command(command(script, &folder)).unwrap();
    let (mut screen, mut keyboard) = (pair.master.try_clone_reader().unwrap(), pair.master.take_writer().unwrap());
    let (mut parser, mut bytes) = (vt100::Parser::new(cells(24), cells(80), 0), [0; 4096]);
    let steps = [("▼", "fclamp\r/ret i32 0\re"), ("ctrl-s", "\x1b[F7"), ("ret i32 07", "\x1b"), ("q quit", last_keys)];
    for (awaited, keys) in steps {
        while !parser.screen().contents().contains(awaited) {
            let count = screen.read(&mut bytes).unwrap();
            assert!(count > 0, "it ended at:\n{}", parser.screen().contents());
            parser.process(&bytes[..count]);
        }
        keyboard.write_all(keys.as_bytes()).unwrap();
    }
    drop((screen, keyboard, pair));
    let (mut killer, (sender, ended)) = (child.clone_killer(), mpsc::channel());
    std::thread::spawn(move || sender.send(child.wait().unwrap()));
    let status = ended.recv_timeout(PATIENCE).inspect_err(|_| _ = killer.kill()).expect("the explorer ends");
    assert_eq!(status.exit_code(), 1);
    let mut files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    fs::read_to_string(files.find(|path| path.to_string_lossy().contains("sample.unsaved-")).unwrap()).unwrap()
}

#[test]
fn closing_the_terminal_rescues_the_edits() {
    let edited = SAMPLE.replace("ret i32 0", "ret i32 07");
    assert_eq!(rescued_from_hangup(r#"exec "$IRX" sample.ll"#, &"jk".repeat(300)), edited);
    // This shell outlives the terminal, so no signal comes.
    assert_eq!(rescued_from_hangup(r#"trap '' HUP; "$IRX" sample.ll; exit"#, ""), edited);
}

#[test]
fn a_build_that_never_stops_talking_can_be_cancelled() {
    let mut terminal = Terminal::run(r#"exec "$IRX" sample.ll --build 'yes flood'"#);
    terminal.shows("Waiting for the build").keys("\x03").shows("The build was cancelled").shows("▼");
    terminal.keys("q").is_restored();
}

#[test]
fn a_cancelled_first_build_can_be_run_again() {
    let build = "[ -e begun ] && cp sample.ll made.ll || { touch begun; sleep 600; }";
    let mut terminal = Terminal::run(&format!(r#"exec "$IRX" made.ll --build '{build}'"#));
    terminal.until(|terminal| terminal.folder.path().join("begun").exists()).keys("\x03");
    terminal.shows("R runs it again").shows("made.ll does not exist").keys("R").shows("▼");
    assert!(!terminal.parser.screen().contents().contains("cancelled"));
}
