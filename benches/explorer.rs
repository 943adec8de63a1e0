//! Key to frame, and save to frame, in a module's largest function.
//!
//! `cargo bench --bench explorer -- MODULE` times that module; without one, a generated interpreter of 2,400 blocks.
//! It needs `llc` and `opt`. Remarks are timed too if `NAME.opt.yaml` lies beside the module.
//! `-- LOG FUNCTION` times the steps through that function in a log of passes.
//! A frame counts from the key until the jobs that its result needs have ended, the screen is drawn, and the bytes
//! for the terminal are made. The run fails if a figure misses its limit.

use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use crossterm::event::{Event as TerminalEvent, KeyCode};
use irx_tui::internals::tui::{Config, Event, Options, Session};
use irx_tui::syntax::Document;
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::{Terminal, TerminalOptions, Viewport};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SCREEN: Rect = Rect::new(0, 0, 200, 60);
const KEY_LIMIT: Duration = Duration::from_millis(8);
const SAVE_LIMIT: Duration = Duration::from_millis(200);

struct Bench {
    session: Session,
    terminal: Terminal<CrosstermBackend<io::Sink>>,
}

impl Bench {
    fn open(options: Options) -> Self {
        let viewport = TerminalOptions { viewport: Viewport::Fixed(SCREEN) };
        let terminal = Terminal::with_options(CrosstermBackend::new(io::sink()), viewport).unwrap();
        Self { session: Session::new(options, Config::default()).unwrap(), terminal }
    }

    /// Draws a frame, and says whether it shows `text`.
    fn frame(&mut self, text: Option<&str>) -> bool {
        let frame = self.terminal.draw(|frame| _ = self.session.draw(frame.buffer_mut())).unwrap();
        text.is_some_and(|text| {
            frame.buffer.content.iter().map(|cell| cell.symbol()).collect::<String>().contains(text)
        })
    }

    fn next_event(&mut self) {
        let event = self.session.receive(Some(Duration::from_secs(60))).expect("the explorer answers");
        self.session.handle(event);
    }

    /// Types keys that are not timed, which must lead to a screen that shows `text`.
    fn prepare(&mut self, keys: &str, text: &str) {
        self.session.type_keys(keys);
        assert!(self.frame(Some(text)), "{keys} does not lead to {text}");
    }

    /// The time from a key to its frame, and to the frame after all that it started.
    fn press(&mut self, key: char) -> [Duration; 2] {
        let start = Instant::now();
        self.session.handle(Event::Input(TerminalEvent::Key(KeyCode::Char(key).into())));
        while self.session.is_catching_up() {
            self.next_event();
        }
        self.frame(None);
        let first = start.elapsed();
        if self.session.is_idle() {
            return [first; 2];
        }
        self.session.settle();
        self.frame(None);
        [first, start.elapsed()]
    }

    fn time(&mut self, name: &str, keys: &str, repeats: usize) -> bool {
        let (mut first, mut settled): (Vec<_>, Vec<_>) =
            keys.repeat(repeats).chars().map(|key| <(_, _)>::from(self.press(key))).unzip();
        let [median, worst] = [50, 99].map(|rank| percentile(&mut first, rank));
        println!("{name:22} {median:>10.2?} {worst:>10.2?} {:>12.2?}", percentile(&mut settled, 99));
        worst < KEY_LIMIT
    }
}

fn percentile(times: &mut [Duration], rank: usize) -> Duration {
    times.sort();
    times[(times.len() * rank).div_ceil(100) - 1]
}

fn interpreter() -> Vec<u8> {
    let cases: String = (0..600).map(|case| format!("    i32 {case}, label %op{case}\n")).collect();
    let mut text =
        "define void @run(ptr %state) {\nentry:\n  br label %next\nnext:\n  %op = load i32, ptr %state\n".to_owned();
    write!(text, "  switch i32 %op, label %done [\n{cases}  ]\n").unwrap();
    for n in 0..600 {
        write!(
            text,
            "op{n}:\n  %p{n} = getelementptr i32, ptr %state, i32 {n}\n  %v{n} = load i32, ptr %p{n}\n  br label %test{n}\n\
             test{n}:\n  %i{n} = phi i32 [ 0, %op{n} ], [ %j{n}, %body{n} ]\n  %c{n} = icmp ult i32 %i{n}, %v{n}\n  \
             br i1 %c{n}, label %body{n}, label %end{n}\nbody{n}:\n  %j{n} = add i32 %i{n}, 1\n  br label %test{n}\n\
             end{n}:\n  store i32 %i{n}, ptr %state\n  br label %next\n"
        )
        .unwrap();
    }
    (text + "done:\n  ret void\n}\n").into()
}

/// Steps to the last pass and back, as diffs and as graphs.
fn walk(log: String, function: String) -> bool {
    let start = Instant::now();
    let mut bench = Bench::open(Options { file: Some(log.into()), function: Some(function), ..Options::default() });
    while !bench.frame(Some("of the log")) {
        bench.next_event();
    }
    println!("first frame {:.2?}", start.elapsed());
    bench.session.settle();
    println!("all read and verified {:.2?}", start.elapsed());
    let mut count = 0;
    while !bench.frame(Some("No later pass")) {
        bench.session.type_keys("]");
        count += 1;
    }
    let keys = "[".repeat(count - 1) + &"]".repeat(count - 1);
    let diffs = bench.time("step, as diffs", &keys, 2);
    bench.prepare("t", "before ");
    diffs & bench.time("step, as graphs", &keys, 2)
}

fn main() -> ExitCode {
    let mut arguments = env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let module = arguments.next();
    if let Some((log, function)) = module.clone().zip(arguments.next()) {
        return if walk(log, function) { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let remarks = module.as_ref().map(|path| Path::new(path).with_extension("opt.yaml")).filter(|path| path.exists());
    let text = module.map_or_else(interpreter, |path| fs::read(path).expect("the module can be read"));
    let document = Document::open(text.clone());
    let largest = document.definitions().max_by_key(|&global| document.span(global).range().len()).expect("a function");
    let (name, span) = (document.pool.spelling(document.name(largest)).into_owned(), document.span(largest).range());
    println!("@{name} in {:.1} MB, on {}x{} cells", text.len() as f64 / 1e6, SCREEN.width, SCREEN.height);

    let folder = tempfile::tempdir().unwrap();
    let (file, draft) = (folder.path().join("module.ll"), folder.path().join("draft"));
    fs::write(&file, &text).unwrap();
    let options = Options { file: Some(file.clone()), function: Some(name.clone()), ..Options::default() };
    let start = Instant::now();
    let mut bench = Bench::open(options);
    while !bench.frame(Some("▼")) {
        bench.next_event();
    }
    println!(
        "first frame {:>21.2?}\n\n{:22} {:>10} {:>10} {:>12}",
        start.elapsed(),
        "key to frame",
        "median",
        "p99",
        "settled p99"
    );
    bench.session.settle();

    let mut holds = bench.time("moving in the graph", "jjljjhjk", 100);
    bench.prepare("gg<tab>", "▸ IR");
    holds &= bench.time("moving in the IR", "jjjl}}jk", 100);
    if let Some(path) = remarks {
        let start = Instant::now();
        bench.prepare(&format!(":remarks<space>{}<enter>", path.display()), "lists them");
        println!("{:22} {:>10.2?}", "opening the remarks", start.elapsed());
        holds &= bench.time("next remark", ">>>j<", 100);
        bench.prepare("gR", "Remarks of");
        holds &= bench.time("filtering remarks", "e -x", 10);
        bench.prepare(&format!("<esc>:function<space>{name}<enter>gg"), "define");
    }
    bench.prepare("<backtab>gg", "▼");
    bench.session.type_keys("o");
    holds &= bench.time("the overview", "jjjk", 50);
    bench.session.type_keys("oC<down><enter>");
    holds &= bench.time("moving in a case", "jjljkhkk", 50);
    bench.prepare("Z", "around");
    holds &= bench.time("a neighbourhood", "jjjjkkkk", 25);
    bench.prepare("Z3", "Groups");
    holds &= bench.time("groups", "jjjl", 100);
    bench.prepare("go", "Repeated bytes");
    holds &= bench.time("origins", "jjjk", 50);
    bench.prepare("3pp", "Cold regions");
    holds &= bench.time("cold regions", "jjjk", 50);
    bench.prepare("p1ga", "bytes of code");
    holds &= bench.time("assembly", "jjjk", 50);
    bench.prepare("<esc>:opt<space>instcombine<enter>", "Largest change");
    holds &= bench.time("a diff", "}}jJ", 50);
    bench.prepare("<esc>1gg<tab>", "▸ IR");
    holds &= bench.time("marking", " } }X}", 100);
    // Not every region that is offered is eligible as it is.
    bench.prepare("r<down><enter>=]", "verifier");
    holds &= bench.time("stepping", &("]".repeat(12) + &"[".repeat(12)), 20);
    bench.prepare("<esc>e<end>", "Editing");
    holds &= bench.time("typing", " ; a note", 30);
    bench.prepare("<ctrl-q>dXgg", "define");

    let mut saves = Vec::new();
    let body = span.start + text[span].iter().position(|&byte| byte == b'\n').expect("a body") + 1;
    let label = text[body..].split(|&byte| byte == b'\n').next().filter(|line| !line.starts_with(b" "));
    let at = body + label.map_or(0, |line| line.len() + 1);
    for round in 0..10 {
        let sign = format!("%saved.{round} =");
        fs::write(&draft, [&text[..at], format!("  {sign} add i32 0, 0\n").as_bytes(), &text[at..]].concat()).unwrap();
        let start = Instant::now();
        fs::rename(&draft, &file).unwrap();
        while !bench.frame(Some(&sign)) {
            bench.next_event();
        }
        saves.push(start.elapsed());
        bench.session.settle();
    }
    let [median, worst] = [50, 99].map(|rank| percentile(&mut saves, rank));
    println!("\n{:22} {median:>10.2?} {worst:>10.2?}", "save to frame");
    if holds && worst < SAVE_LIMIT { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
