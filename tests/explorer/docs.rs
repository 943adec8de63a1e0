//! The parts of the docs that the program makes. `UPDATE_DOCS=1 cargo test --test explorer docs` writes them anew.
//!
//! A page drives an explorer through comments, each on a line of its own:
//!
//! | Comment | Effect |
//! |---|---|
//! | `<!-- open FILE WIDTHxHEIGHT -->` | Opens a copy of a file |
//! | `<!-- pair FILE WIDTHxHEIGHT -->` | Opens two copies of it as a pair |
//! | `<!-- keys KEYS -->` | Types keys |
//! | `<!-- save OLD => NEW -->` | Saves the file from outside, with a text replaced |
//! | `<!-- capture -->` | Fills the fenced block below it with the screen |
//! | `<!-- capture TOOL -->` | The same, unless that tool of LLVM is missing |

use std::path::Path;
use std::{env, fs};

use irx_tui::internals::tui::Keymap;

use crate::common::llvm;
use crate::driver::Driver;
use crate::pair::pair;

fn in_project(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn keep_current(page: &str, generate: impl FnOnce(&str) -> String) {
    let old = fs::read_to_string(in_project(page)).unwrap();
    let new = generate(&old);
    if env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(in_project(page), new).unwrap();
    }
    let difference = similar::TextDiff::from_lines(&old, &new).unified_diff().to_string();
    assert!(old == new, "{page} is out of date; UPDATE_DOCS=1 writes it anew\n{difference}");
}

fn with_captures(page: &str) -> String {
    let (mut lines, mut text, mut explorer) = (page.lines(), String::new(), None);
    while let Some(line) = lines.next() {
        text += &format!("{line}\n");
        let Some(comment) = line.strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->")) else { continue };
        match (comment.split_once(' ').unwrap_or((comment, "")), &mut explorer) {
            ((how @ ("open" | "pair"), rest), _) => {
                let (file, (width, height)) =
                    rest.split_once(' ').map(|(file, size)| (file, size.split_once('x').unwrap())).unwrap();
                let text = || fs::read_to_string(in_project(file)).unwrap();
                let driver = if how == "open" { Driver::copy_of(&in_project(file)) } else { pair(&text(), &text()) };
                explorer.insert(driver).resize(width.parse().unwrap(), height.parse().unwrap());
            }
            (("keys", keys), Some(explorer)) => _ = explorer.keys(keys),
            (("save", change), Some(explorer)) => {
                let ((old, new), module) =
                    (change.split_once(" => ").unwrap(), fs::read_to_string(&explorer.file).unwrap());
                assert!(module.contains(old), "the module has no {old}");
                explorer.save_outside(module.replace(old, new));
            }
            (("capture", tool), Some(_)) if !tool.is_empty() && llvm(tool).is_none() => {}
            (("capture", _), Some(explorer)) => {
                lines.find(|line| *line == "```").expect("a fenced block follows");
                text += &format!("```text\n{}```\n", explorer.screen());
            }
            (("keys" | "save" | "capture", _), None) => panic!("no file is open at {line}"),
            _ => {}
        }
    }
    text
}

#[test]
fn the_key_reference_is_the_action_table() {
    keep_current("docs/keys.md", |page| {
        format!("{}{}", &page[..page.find("\n## Marking").unwrap()], Keymap::default().reference())
    });
}

#[test]
fn the_captures_show_todays_screens() {
    let files = ["", "docs"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(in_project(folder)).unwrap())
        .map(|file| file.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.for_each(|page| keep_current(page.to_str().unwrap(), with_captures));
}
