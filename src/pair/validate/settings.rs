//! What holds for a whole module: its target, its assembly, its comdats and its named metadata.

use std::collections::{BTreeMap, BTreeSet};

use super::outcome::{Cause, Discrepancy};
use crate::analysis::module_flags;
use crate::ir::Field;
use crate::pair::comparer::{Comparer, all_pairs};
use crate::syntax::Document;

/// Named metadata that has no bearing on the code, or is compared on its own.
const IGNORED_NODES: [&str; 3] = ["llvm.dbg.cu", "llvm.ident", "llvm.module.flags"];

/// The module flags that belong to debug info, or only describe the code.
const IGNORED_FLAGS: [&str; 5] =
    ["CG Profile", "CodeView", "Debug Info Version", "Dwarf Version", "debug-info-assignment-tracking"];

/// The parts of a triple that stand for an empty one.
const BLANK_IN_TRIPLE: [&str; 4] = ["", "none", "pc", "unknown"];

/// The starts of the parts of a data layout that LLVM adds or widens as it reads the text of an earlier release.
const UPGRADED_IN_LAYOUT: [&str; 9] = ["Fn32", "G1", "f80:", "i128:", "n", "p27", "p7:", "p8:", "p9:"];

/// Checks that the settings of both modules agree. If not, nothing is known of what that does to the functions.
pub(super) fn compare(same: &Comparer) -> Result<(), Discrepancy> {
    let (before, after) = (same.pair.before(), same.pair.after());
    let (old, new) = (Settings::of(before), Settings::of(after));
    let same_lists = |old: &Lists, new: &Lists| {
        old.keys().eq(new.keys())
            && old.values().zip(new.values()).all(|(old, new)| all_pairs(old, new, |old, new| same.fields(old, new)))
    };
    let aspects = [
        (triple_parts(before).eq(triple_parts(after)), "target"),
        // `opt` writes the layout of the target where a file has none.
        (old.layout.zip(new.layout).is_none_or(|(old, new)| old == new), "data layout"),
        (old.assembly == new.assembly, "module-level assembly"),
        (old.comdats.iter().all(|(name, kind)| new.comdats.get(name).is_none_or(|it| it == kind)), "comdats"),
        (same_lists(&old.flags, &new.flags), "module flags"),
        (same_lists(&old.nodes, &new.nodes), "named metadata"),
    ];
    match aspects.into_iter().find(|&(is_same, _)| !is_same) {
        Some((_, aspect)) => Err(Discrepancy::new(Cause::Unmatched, format!("the modules differ in their {aspect}"))),
        None => Ok(()),
    }
}

fn triple_parts(document: &Document) -> impl Iterator<Item = &str> {
    document.triple.split('-').filter(|part| !BLANK_IN_TRIPLE.contains(part))
}

type Lists<'a> = BTreeMap<String, Vec<Field<'a>>>;

#[derive(Default)]
struct Settings<'a> {
    layout: Option<BTreeSet<&'a [u8]>>,
    assembly: Vec<&'a [u8]>,
    /// The selection kind of each.
    comdats: BTreeMap<&'a [u8], &'a [u8]>,
    flags: Lists<'a>,
    nodes: Lists<'a>,
}

impl<'a> Settings<'a> {
    fn of(document: &'a Document) -> Self {
        let mut settings = Self::default();
        for text in document.other_items().map(|span| document.text()[span.range()].trim_ascii()) {
            let string = text.split(|&byte| byte == b'"').nth(1).unwrap_or_default();
            let mut words =
                text.split(|byte| byte.is_ascii_whitespace() || *byte == b'=').filter(|word| !word.is_empty());
            match (words.next(), words.next(), words.next()) {
                (Some(b"module"), ..) => settings.assembly.push(string),
                (Some(b"target"), Some(b"datalayout"), _) if !string.is_empty() => {
                    let is_upgraded = |part: &[u8]| UPGRADED_IN_LAYOUT.iter().any(|it| part.starts_with(it.as_bytes()));
                    settings.layout =
                        Some(string.split(|&byte| byte == b'-').filter(|part| !is_upgraded(part)).collect());
                }
                (Some(name), Some(b"comdat"), Some(kind)) => _ = settings.comdats.insert(name, kind),
                _ => {}
            }
        }
        let flags = module_flags(document).filter(|flag| !IGNORED_FLAGS.contains(&&*flag.name));
        settings.flags = flags.map(|flag| (flag.name.into(), vec![flag.value])).collect();
        for (name, node) in document.named_nodes().filter(|(name, _)| !IGNORED_NODES.contains(name)) {
            settings.nodes.entry(name.into()).or_default().extend(node.fields.into_iter().map(|(_, field)| field));
        }
        settings
    }
}
