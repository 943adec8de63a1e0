//! Any bytes open, verify, print and draw without a panic, and what is valid stays valid when it is printed.

#![no_main]

mod mutate;

use irx_tui::analysis::{verify_module};
use irx_tui::internals::analysis::{Sources};
use irx_tui::graph::{Boxes, Drawing, Options, View};
use irx_tui::syntax::{Document};
use irx_tui::internals::syntax::{Numbering, Printer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let document = Document::open(bytes.to_vec());
    assert_eq!(document.to_bytes(), bytes);
    let faults = verify_module(&document);
    for fault in faults.iter().take(2) {
        assert!(!fault.render(&document, "input.ll", false).contains('\x1b'));
    }
    let view = [View::Flow, View::Flow, View::Listing, View::Dominators, View::Loops][bytes.len() % 5];
    let mut sources = Sources::new(&document);
    for global in document.definitions() {
        let by_tokens = document.parse(global).function.map(|function| format!("{function:?}"));
        assert_eq!(document.function(global).ok().map(|function| format!("{function:?}")), by_tokens);
        let Ok(function) = document.function(global) else { continue };
        let picture =
            Drawing::new(&document, function, &Options { view, boxes: Boxes::Detailed, ..Options::default() });
        assert!(!picture.text().contains('\x1b'));
        function.all_insts().filter_map(|inst| function[inst].location).for_each(|md| drop(sources.chain(md)));
        let printed = Printer::new(&document, function, Numbering::Compact).function();
        document.slice(&[global]);
        if faults.is_empty() {
            let again = document.parse_text(&printed);
            assert!(again.errors.is_empty(), "{:?}\n{}", again.errors, String::from_utf8_lossy(&printed));
        }
    }
});
