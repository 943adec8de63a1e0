//! Mutations by lines and words. Unlike those by bytes, they often leave a module valid.

use std::hash::{DefaultHasher, Hash, Hasher};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut hasher = DefaultHasher::new();
    let pick = |count: usize| {
        seed.hash(&mut hasher);
        hasher.finish() as usize % count.max(1)
    };
    match str::from_utf8(&data[..size]).ok().and_then(|text| mutate(text, pick)).filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});

fn mutate(text: &str, mut pick: impl FnMut(usize) -> usize) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').map(String::from).collect();
    let here = pick(lines.len());
    let line = lines.get(here)?.clone();
    let near = (here + pick(21)).saturating_sub(10).min(lines.len() - 1);
    let fresh = format!("n{}", pick(1000));
    match pick(12) {
        0 => drop(lines.remove(here)),
        1 => lines.swap(here, near),
        2 => lines.insert(near, line.replacen('%', &format!("%{fresh}"), usize::from(line.contains(" = ")))),
        3 => lines.insert(here, format!("  br label %{fresh}\n{fresh}:\n")),
        4 => {
            let start = lines[..=here].iter().rposition(|line| line.starts_with("define"))?;
            let end = start + lines[start..].iter().position(|line| line.starts_with('}'))?;
            lines.push(lines[start..=end].concat().replacen('@', &format!("@{fresh}"), 1));
        }
        5..=8 => {
            let words = |line: &str| {
                line.split([' ', ',', '(', ')', '\n'])
                    .filter(|word| !word.is_empty())
                    .map(String::from)
                    .collect::<Vec<_>>()
            };
            let (old, new) = (words(&line), words(&lines[near]));
            let old = old.get(pick(old.len()))?;
            let is_alike = |word: &&String| word.starts_with(char::is_lowercase) == old.starts_with(char::is_lowercase);
            let new: Vec<_> = new.iter().filter(is_alike).collect();
            let at = line.rfind(old.as_str())?;
            lines[here].replace_range(at..at + old.len(), new.get(pick(new.len()))?);
        }
        _ => return None,
    }
    Some(lines.concat())
}
