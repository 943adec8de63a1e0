//! Where lld has put each input section of an ELF binary, by its map:
//!
//! ```text
//!      VMA      LMA     Size Align Out     In      Symbol
//! 20000000  8000000       5c     4 .ramcode
//! 20000000  8000000       5c     4         app.lto.o:(.text.flash_erase)
//! ```

use std::collections::{BTreeMap, BTreeSet};

/// How the sections of functions start, the longer names first.
const CODE_PREFIXES: [&str; 7] =
    [".text.unlikely.", ".text.startup.", ".text.unknown.", ".text.exit.", ".text.hot.", ".text.", ".ltext."];

/// The sections whose parts run in the order in which they were linked.
const ORDERED: [&str; 7] = [".preinit_array", ".init_array", ".fini_array", ".ctors", ".dtors", ".init", ".fini"];

/// How far an input section is indented under its output section.
const INDENT: usize = 8;

#[derive(Default)]
pub struct LinkMap {
    /// For each section of the code generator's, the output sections that have one of its name.
    generated: BTreeMap<String, BTreeSet<String>>,
    /// The other files' constructors and destructors, in order.
    pub constructors: Vec<String>,
}

impl LinkMap {
    /// None if it is not lld's. `is_generated` tells the object files that were made from bitcode.
    pub fn parse(text: &str, is_generated: impl Fn(&str) -> bool) -> Option<Self> {
        let (mut lines, mut map, mut output) = (text.lines(), Self::default(), "");
        let column = lines.next()?.find("Align Out ")? + "Align ".len();
        for entry in lines.filter_map(|line| line.get(column..)) {
            let input = entry.trim_start().strip_suffix(')').and_then(|input| input.rsplit_once(":("));
            match (entry.len() - entry.trim_start().len(), input) {
                (0, _) => output = entry,
                (INDENT, Some((file, section))) if is_generated(file) => {
                    let section = section.split("+0x").next().unwrap_or(section);
                    map.generated.entry(section.into()).or_default().insert(output.into());
                }
                (INDENT, Some((_, section)))
                    if ORDERED.iter().any(|it| section.split('.').nth(1) == Some(&it[1..])) =>
                {
                    map.constructors.push(entry.trim_start().into());
                }
                _ => {}
            }
        }
        Some(map)
    }

    /// The output sections of a function. It has none if it was dropped, folded, or given a section by its source.
    pub fn sections_of(&self, symbol: &str) -> Option<&BTreeSet<String>> {
        let names =
            CODE_PREFIXES.iter().flat_map(|prefix| [format!("{prefix}{symbol}"), format!("{prefix}.L{symbol}")]);
        names.into_iter().find_map(|name| self.generated.get(&name))
    }

    /// The output sections that most functions are in.
    pub fn usual_sections(&self) -> Option<&BTreeSet<String>> {
        let mut counts = BTreeMap::<_, usize>::new();
        let code = self.generated.iter().filter(|(name, _)| CODE_PREFIXES.iter().any(|it| name.starts_with(it)));
        code.for_each(|(_, outputs)| *counts.entry(outputs).or_default() += 1);
        counts.into_iter().max_by_key(|&(_, count)| count).map(|(outputs, _)| outputs)
    }

    /// A section that both maps have, but in different places.
    pub fn moved_since(&self, earlier: &Self) -> Option<&str> {
        let has_moved =
            |(name, outputs): &(&String, _)| earlier.generated.get(*name).is_some_and(|old| old != *outputs);
        self.generated.iter().find(has_moved).map(|(name, _)| name.as_str())
    }
}
