//! One remark, with the fields that LLVM gives it.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Component, Path};
use std::sync::Arc;

use super::symbols::with_short_names;
use crate::ir::{Md, Name, unescaped_text};
use crate::syntax::Document;

/// What a pass says about one place. All its text is as the file has it: not safe to show as it is.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Remark {
    /// The tag of its YAML document.
    pub kind: Kind,
    /// The pass, such as `inline`.
    pub pass: Arc<str>,
    /// What happened, such as `TooCostly`.
    pub name: Arc<str>,
    /// Where in the source. Without debug info there is none.
    pub location: Option<DebugLoc>,
    /// The symbol of the function that held the code at the time, without quotes or escapes.
    pub function: Arc<str>,
    /// How often the code ran, if the compiler had a profile.
    pub hotness: Option<u64>,
    /// The pieces of the message.
    pub args: Vec<Arg>,
}

/// The kinds of remarks, named as their tags are, the gravest first.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Debug,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
pub enum Kind {
    /// An optimization that the source asked for, as with a pragma, was not done.
    Failure,
    /// An optimization was not done.
    Missed,
    /// An optimization was done.
    Passed,
    /// A finding, often the reason for a missed optimization.
    Analysis,
    /// A loop was not vectorized, since that would reorder floating-point operations.
    AnalysisFPCommute,
    /// A loop was not vectorized, since its pointers may alias.
    AnalysisAliasing,
}

/// A piece of a remark's message.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Arg {
    /// What the piece is, such as `Callee` or `Cost`. Mere words have the key `String`.
    pub key: Arc<str>,
    /// Its text.
    pub value: Arc<str>,
    /// Where in the source the thing is that it names.
    pub location: Option<DebugLoc>,
}

/// A place in the source. It does not tell where the code was inlined.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct DebugLoc {
    /// The file as the compiler was given it, which may be relative to where the compiler ran.
    pub file: Arc<str>,
    /// From 1, or 0 for code that has no one line.
    pub line: u32,
    /// From 1, or 0 for a whole function.
    pub column: u32,
}

impl Kind {
    /// The same, where all analyses are one kind.
    pub fn family(self) -> Self {
        if matches!(self, Self::AnalysisFPCommute | Self::AnalysisAliasing) { Self::Analysis } else { self }
    }
}

impl Remark {
    /// The first argument with this key.
    pub fn arg(&self, key: &str) -> Option<&Arg> {
        self.args.iter().find(|arg| &*arg.key == key)
    }

    /// The arguments as one line, with the symbols of C++ and Rust demangled.
    pub fn message(&self) -> String {
        let text: String = self.args.iter().map(|arg| &*arg.value).collect();
        with_short_names(&text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// How [`Remark::function`] spells the function that has this name in `document`.
    pub fn symbol(document: &Document, name: Name) -> String {
        match name {
            Name::Number(number) => number.to_string(),
            name => unescaped_text(document.pool.stem(name)),
        }
    }
}

impl Arg {
    /// An argument without a place.
    pub fn new(key: &str, value: impl ToString) -> Self {
        Self { key: key.into(), value: value.to_string().into(), location: None }
    }

    /// Mere words.
    pub fn string(value: impl ToString) -> Self {
        Self::new("String", value)
    }
}

impl DebugLoc {
    /// What LLVM writes for the `!dbg` of an instruction or of a function.
    pub fn of(document: &Document, dbg: Md) -> Option<Self> {
        let node = document.node(dbg)?;
        let file = node.md("file").or_else(|| document.node(node.md("scope")?)?.md("file"))?;
        let number = |label| node.int(label).and_then(|number| u32::try_from(number).ok()).unwrap_or(0);
        let file = unescaped_text(document.node(file)?.string("filename")?).into();
        Some(Self { file, line: number("line"), column: number("column") })
    }

    /// Whether this may lie in the file at `path`. Only the ends can be compared, since a remark does not say where the
    /// compiler ran.
    pub fn is_in(&self, path: &Path) -> bool {
        let mut own = Path::new(&*self.file).components();
        while matches!(own.clone().next(), Some(Component::CurDir | Component::ParentDir)) {
            own.next();
        }
        path.ends_with(own)
    }

    /// The file without its folders.
    pub fn file_name(&self) -> &OsStr {
        Path::new(&*self.file).file_name().unwrap_or_default()
    }
}

impl fmt::Display for DebugLoc {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}
