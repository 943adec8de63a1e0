//! From the events of a YAML parser to remarks.
//!
//! The events are read directly, since no tree could hold them: an argument may have the key `DebugLoc` twice, once
//! for its text and once for its place.

use std::borrow::Cow;
use std::str::FromStr;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use saphyr_parser::{Event, Marker, ScalarStyle, StrInput};
use strum::VariantNames;

use super::remark::{Arg, DebugLoc, Kind, Remark};

/// With all of its characters escaped, such a key still fits the 1,024 that YAML allows.
const LONGEST_KEY: usize = 100;

/// A fault in a file of remarks.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct Mistake {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// What is wrong.
    pub message: String,
}

type Parsed<T> = Result<T, Mistake>;

/// The remarks in `text`, which holds whole YAML documents.
pub(super) fn parse(text: &str) -> Parsed<Vec<Remark>> {
    let events = saphyr_parser::Parser::new_from_str(text);
    let mut parser = Parser { events, at: Marker::default(), strings: FxHashSet::default() };
    let mut remarks = Vec::new();
    loop {
        match parser.next()? {
            Event::StreamEnd => return Ok(remarks),
            Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
            Event::MappingStart(_, Some(tag)) => remarks.push(parser.remark(&tag.suffix)?),
            _ => return Err(parser.mistake("expected a remark, which starts with a line such as `--- !Missed`")),
        }
    }
}

struct Parser<'a> {
    events: saphyr_parser::Parser<'a, StrInput<'a>>,
    /// Where the last event starts.
    at: Marker,
    /// Most strings come many times, and are kept once.
    strings: FxHashSet<Arc<str>>,
}

impl<'a> Parser<'a> {
    fn remark(&mut self, tag: &str) -> Parsed<Remark> {
        let start = self.at;
        let unknown = |_| format!("`!{tag}` is no kind of remark; the kinds are {}", Kind::VARIANTS.join(", "));
        let kind = tag.parse().map_err(|error| self.mistake(unknown(error)))?;
        let (mut pass, mut name, mut function) = (None, None, None);
        let (mut location, mut hotness, mut args) = (None, None, Vec::new());
        while let Some(key) = self.key()? {
            match &*key {
                "Pass" => pass = Some(self.pass()?),
                "Name" => name = Some(self.string()?),
                "Function" => function = Some(self.string()?),
                "Hotness" => hotness = Some(self.number()?),
                "Args" => args = self.args()?,
                "DebugLoc" => match self.next()? {
                    Event::MappingStart(..) => location = Some(self.location()?),
                    _ => return Err(self.mistake("expected a place, such as `{ File: a.c, Line: 1, Column: 2 }`")),
                },
                _ => return Err(self.mistake(format!("a remark has no field `{key}`"))),
            }
        }
        let required =
            |field: Option<_>, key| field.ok_or_else(|| mistake(start, format!("this remark lacks `{key}`")));
        let (pass, name, function) =
            (required(pass, "Pass")?, required(name, "Name")?, required(function, "Function")?);
        Ok(Remark { kind, pass, name, location, function, hotness, args })
    }

    fn pass(&mut self) -> Parsed<Arc<str>> {
        match self.next()? {
            Event::Scalar(text, ScalarStyle::Plain, ..) if text.parse::<u32>().is_ok() => Err(self.mistake(
                "the strings of these remarks are in an object file; ask for the format `yaml`, not `yaml-strtab`",
            )),
            Event::Scalar(text, ..) => Ok(self.intern(&text)),
            _ => Err(self.mistake("expected the name of a pass")),
        }
    }

    fn args(&mut self) -> Parsed<Vec<Arg>> {
        if !matches!(self.next()?, Event::SequenceStart(..)) {
            return Err(self.mistake("expected a list of arguments"));
        }
        let mut args = Vec::new();
        loop {
            match self.next()? {
                Event::MappingStart(..) => args.push(self.arg()?),
                Event::SequenceEnd => break,
                _ => return Err(self.mistake("expected an argument, such as `- String: text`")),
            }
        }
        args.shrink_to_fit();
        Ok(args)
    }

    fn arg(&mut self) -> Parsed<Arg> {
        let start = self.at;
        let (mut text, mut location) = (None, None);
        while let Some(key) = self.key()? {
            match self.next()? {
                _ if key.len() > LONGEST_KEY => return Err(self.mistake("the key of an argument is a short word")),
                Event::MappingStart(..) if key == "DebugLoc" => location = Some(self.location()?),
                Event::Scalar(value, ..) if text.is_none() => text = Some((self.intern(&key), self.intern(&value))),
                _ => return Err(self.mistake("an argument has one text, and at most a `DebugLoc` besides")),
            }
        }
        let (key, value) = text.ok_or_else(|| mistake(start, "this argument has no text"))?;
        Ok(Arg { key, value, location })
    }

    fn location(&mut self) -> Parsed<DebugLoc> {
        let start = self.at;
        let (mut file, mut line, mut column) = (None, None, None);
        while let Some(key) = self.key()? {
            match &*key {
                "File" => file = Some(self.string()?),
                "Line" => line = Some(self.number()?),
                "Column" => column = Some(self.number()?),
                _ => return Err(self.mistake(format!("a `DebugLoc` has no field `{key}`"))),
            }
        }
        match (file, line, column) {
            (Some(file), Some(line), Some(column)) => Ok(DebugLoc { file, line, column }),
            _ => Err(mistake(start, "a `DebugLoc` needs `File`, `Line` and `Column`")),
        }
    }

    /// The next key of the mapping that is being read, or `None` at its end.
    fn key(&mut self) -> Parsed<Option<Cow<'a, str>>> {
        match self.next()? {
            Event::Scalar(key, ..) => Ok(Some(key)),
            Event::MappingEnd => Ok(None),
            _ => Err(self.mistake("expected the name of a field")),
        }
    }

    fn string(&mut self) -> Parsed<Arc<str>> {
        match self.next()? {
            Event::Scalar(text, ..) => Ok(self.intern(&text)),
            _ => Err(self.mistake("expected a string")),
        }
    }

    fn number<T: FromStr>(&mut self) -> Parsed<T> {
        let number = if let Event::Scalar(text, ..) = self.next()? { text.parse().ok() } else { None };
        number.ok_or_else(|| self.mistake("expected a number"))
    }

    fn next(&mut self) -> Parsed<Event<'a>> {
        let next = self.events.next().ok_or_else(|| self.mistake("the file ends too early"))?;
        let (event, span) = next.map_err(|error| mistake(*error.marker(), error.info()))?;
        self.at = span.start;
        Ok(event)
    }

    fn intern(&mut self, text: &str) -> Arc<str> {
        self.strings.get(text).cloned().unwrap_or_else(|| {
            let shared = Arc::<str>::from(text);
            self.strings.insert(shared.clone());
            shared
        })
    }

    fn mistake(&self, message: impl Into<String>) -> Mistake {
        mistake(self.at, message)
    }
}

fn mistake(at: Marker, message: impl Into<String>) -> Mistake {
    Mistake { line: at.line(), column: at.col() + 1, message: message.into() }
}
