//! Which functions and variables a reload has changed.

use super::catalog::title;
use crate::ir::Linkage;
use crate::pair::diff::Change;
use crate::pair::{Changed, Pair};
use crate::syntax::{Document, GlobalKind};

/// A phrase, with the symbol of the function that it is about, if the module has that.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Notice {
    pub text: String,
    pub function: Option<String>,
}

impl From<String> for Notice {
    fn from(text: String) -> Self {
        Self { text, function: None }
    }
}

/// A phrase for each function or variable that is changed, new or gone. Declarations and private variables are left
/// out, since the compiler adds and renames them as their users need.
pub fn changed_globals(old: &Document, new: &Document) -> Vec<Notice> {
    let pair = Pair::new(old.clone(), new.clone());
    let latest = |changed: &Changed| (pair.document(changed.latest().0), changed.latest().1);
    let is_function = |changed: &Changed| latest(changed).0.kind(latest(changed).1) == GlobalKind::Definition;
    let is_told = |changed: &Changed| {
        let variable = latest(changed).0.variable(latest(changed).1);
        is_function(changed) || variable.is_some_and(|it| it.value.is_some() && it.linkage != Linkage::Private)
    };
    let mut changes: Vec<_> = pair.changes().into_iter().filter(is_told).collect();
    changes.sort_by_key(|changed| (changed.after.is_none(), !is_function(changed)));
    let phrase = |changed: &Changed| {
        let title = title(latest(changed).0, latest(changed).1);
        let function =
            changed.after.filter(|_| is_function(changed)).map(|global| new.pool.spelling(new.name(global)).into());
        let text = match changed.kind() {
            Change::Added => format!("{title} is new"),
            Change::Removed => format!("{title} is gone"),
            Change::Edited | Change::Moved => format!("{title} changed"),
        };
        Notice { text, function }
    };
    changes.iter().map(phrase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn phrases(old: &Document, new: &Document) -> Vec<String> {
        changed_globals(old, new).into_iter().map(|notice| notice.text).collect()
    }

    #[test]
    fn only_code_counts_as_a_change() {
        let module = |functions: &[(&str, &str)]| {
            let text = functions.iter().map(|(name, body)| format!("define i32 @{name}() {{\n{body}\n}}\n"));
            Document::open(text.collect::<String>().into())
        };
        let old = module(&[("same", "ret i32 1, !dbg !4"), ("other", "ret i32 1"), ("old", "ret i32 1")]);
        let new = module(&[("new", "ret i32 1"), ("same", "; why\n  ret i32 1, !dbg !15"), ("other", "ret i32 2")]);
        assert_eq!(phrases(&old, &new), ["new is new", "other changed", "old is gone"]);
    }

    #[test]
    fn a_string_goes_by_its_content() {
        let module = |functions: &[(&str, &str)]| {
            let text = functions.iter().enumerate().map(|(n, (name, string))| {
                format!("@.str.{n} = private unnamed_addr constant [1 x i8] c\"{string}\"\ndefine ptr @{name}() {{\nret ptr @.str.{n}\n}}\n")
            });
            Document::open(text.collect::<String>().into())
        };
        let old = module(&[("f", "a"), ("g", "b")]);
        assert_eq!(phrases(&old, &module(&[("new", "c"), ("f", "a"), ("g", "b")])), ["new is new"]);
        assert_eq!(phrases(&old, &module(&[("f", "a"), ("g", "c")])), ["g changed"]);
    }

    #[test]
    fn attributes_tables_and_variables_count() {
        let module = |number: u32, attribute: &str, letter: char, count: u32| {
            let text = format!(
                "@s{number} = private unnamed_addr constant [1 x i8] c\"{letter}\"\n@table = private unnamed_addr constant ptr @s{number}
                @count = global i32 {count}\ndefine void @f() #{number} {{\nret void\n}}
                define ptr @g() {{\nret ptr @table\n}}\nattributes #{number} = {{ {attribute} }}"
            );
            Document::open(text.into())
        };
        let old = module(0, "cold", 'a', 1);
        assert_eq!(phrases(&old, &module(7, "cold", 'a', 1)), [""; 0]);
        assert_eq!(phrases(&old, &module(0, "hot", 'b', 2)), ["f changed", "g changed", "count changed"]);
    }
}
