//! The line that opens a dump, in the spellings of both pass managers and of LLVM 14 to 22.

use memchr::memmem;

use super::text::digits;
use crate::ir::printable;

/// What every banner has, but that of `-print-on-crash`.
pub const MARK: &[u8] = b"*** IR ";

/// What a banner says.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Banner<'a> {
    pub moment: Moment,
    pub pass: &'a [u8],
    pub unit: Unit<'a>,
}

/// When a dump was taken, or why there is none.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Moment {
    Start,
    Before,
    After,
    /// `-print-changed` prints nothing, since the pass changed nothing.
    Unchanged,
    /// It prints nothing, since the pass deleted the loop or changed the call graph that it ran on.
    Invalidated,
    /// The pass only runs other passes, or the user's filter leaves it out.
    Ignored,
}

/// What a pass ran on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Unit<'a> {
    Module,
    /// Functions that call each other, with `, ` between their names.
    CallGraph(&'a [u8]),
    Function(&'a [u8]),
    /// With the name of its function, which earlier releases leave out.
    Loop(Option<&'a [u8]>),
    /// The legacy pass manager does not say.
    Unstated,
}

impl<'a> Banner<'a> {
    /// The banner in a line, and where it ends. The legacy pass manager may go on with the dump in the same line.
    pub fn parse(line: &'a [u8]) -> Option<(Self, usize)> {
        let before = line.iter().position(|byte| !b";# \xef\xbb\xbf".contains(byte))?;
        let rest = line[before..].strip_prefix(b"*** ")?;
        let length = memmem::find(rest, b" ***")?;
        let (words, after) = (&rest[..length], &rest[length + " ***".len()..]);
        let mut banner = Self::of_words(words)?;
        let between = |start: &[u8]| after.trim_ascii_end().strip_prefix(start)?.strip_suffix(b")");
        if let Some(function) = between(b" (function: ") {
            banner.unit = Unit::Function(function);
        } else if between(b" (loop: ").is_some() {
            banner.unit = Unit::Loop(None);
        }
        let goes_on = after.starts_with(b";") || after.starts_with(b"de");
        Some((banner, if goes_on { line.len() - after.len() } else { line.len() }))
    }

    fn of_words(words: &'a [u8]) -> Option<Self> {
        let between = |start: &str, end: &str| words.strip_prefix(start.as_bytes())?.strip_suffix(end.as_bytes());
        let forms = [
            ("IR Dump At Start", "", Moment::Start),
            ("IR Dump Before ", "", Moment::Before),
            ("IR Dump After ", " omitted because no change", Moment::Unchanged),
            ("IR Dump After ", " filtered out", Moment::Ignored),
            ("IR Dump After ", " (invalidated)", Moment::After),
            ("IR Dump After ", "", Moment::After),
            ("IR Deleted After ", "", Moment::Invalidated),
            ("IR Pass ", " invalidated", Moment::Invalidated),
            ("IR Pass ", " ignored", Moment::Ignored),
            ("Dump of IR Before Last Pass ", " Started", Moment::Before),
            ("Dump of Module IR Before Last Pass ", " Started", Moment::Before),
        ];
        let (subject, moment) =
            forms.into_iter().find_map(|(start, end, moment)| Some((between(start, end)?, moment)))?;
        let (pass, unit) = split_unit(subject);
        let only_runs_others = pass.starts_with(b"PassManager<") || pass.ends_with(b"PassAdaptor");
        let moment = if moment == Moment::Invalidated && only_runs_others { Moment::Ignored } else { moment };
        Some(Self { moment, pass: without_number(pass), unit })
    }

    /// The name of the pass, safe to show.
    pub fn pass_name(&self) -> String {
        printable(self.pass).into_owned()
    }
}

/// A legacy pass has a description, which may have the word "on" itself, and then its option in brackets.
fn split_unit(subject: &[u8]) -> (&[u8], Unit<'_>) {
    let is_whole_name = |name: &[u8]| {
        !name.contains(&b' ') || name.ends_with(b")") || name.ends_with(b">") || memmem::find(name, b"::").is_some()
    };
    let Some(at) = memmem::find_iter(subject, b" on ").find(|&at| is_whole_name(&subject[..at])) else {
        return (subject, Unit::Unstated);
    };
    let unit = match &subject[at + " on ".len()..] {
        b"[module]" => Unit::Module,
        [b'(', names @ .., b')'] => Unit::CallGraph(names),
        name if name.starts_with(b"loop %") => {
            Unit::Loop(memmem::find(name, b" in function ").map(|at| &name[at + " in function ".len()..]))
        }
        name if name.starts_with(b"Loop at depth ") || name.starts_with(b"Parallel Loop at depth ") => Unit::Loop(None),
        name => Unit::Function(name),
    };
    (&subject[..at], unit)
}

/// `-print-after-pass-number` writes `12-GVNPass`.
fn without_number(pass: &[u8]) -> &[u8] {
    pass[digits(pass)..].strip_prefix(b"-").unwrap_or(pass)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_its_pass_and_its_unit() {
        use Moment::*;
        let loop_of_14 = "*** IR Dump After LICMPass on Loop at depth 1 containing: %3<header>,%7<latch> ***";
        let analysis = "; *** IR Dump Before RequireAnalysisPass<llvm::AA, llvm::Module> on [module] ***\r\n";
        for (line, moment, pass, unit) in [
            ("; *** IR Dump After GVNPass on a on b ***\n", After, "GVNPass", Unit::Function(b"a on b")),
            ("; *** IR Dump After 12-GVNPass on  ***", After, "GVNPass", Unit::Function(b"")),
            ("*** IR Dump After InlinerPass on (f, g) ***", After, "InlinerPass", Unit::CallGraph(b"f, g")),
            (loop_of_14, After, "LICMPass", Unit::Loop(None)),
            ("; *** IR Dump After P on loop %l in function f (invalidated) ***", After, "P", Unit::Loop(Some(b"f"))),
            (analysis, Before, "RequireAnalysisPass<llvm::AA, llvm::Module>", Unit::Module),
            ("# *** IR Dump After Fix loads on A53 (a53) ***:", After, "Fix loads on A53 (a53)", Unit::Unstated),
            (
                "*** IR Dump After A B (c) on f omitted because no change ***",
                Unchanged,
                "A B (c)",
                Unit::Function(b"f"),
            ),
            ("*** IR Dump After A B (c) *** (function: f)\n", After, "A B (c)", Unit::Function(b"f")),
            ("*** IR Pass LoopDeletionPass invalidated ***", Invalidated, "LoopDeletionPass", Unit::Unstated),
            ("*** IR Pass PassManager<Loop> invalidated ***", Ignored, "PassManager<Loop>", Unit::Unstated),
        ] {
            let expected = Banner { moment, pass: pass.as_bytes(), unit };
            assert_eq!(Banner::parse(line.as_bytes()), Some((expected, line.len())), "{line}");
        }
    }

    #[test]
    fn a_string_that_quotes_a_banner_is_none() {
        assert_eq!(Banner::parse(br#"@s = constant [9 x i8] c"*** IR Dump After X ***""#), None);
    }
}
