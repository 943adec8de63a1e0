//! Any bytes give remarks or a mistake. Remarks are placed in a module without a panic, and read back as they are written.
//!
//! An input is the remarks, which a line `; ModuleID` and the rest of their module may follow.

#![no_main]

mod mutate;

use irx_tui::internals::remarks::Placer;
use irx_tui::remarks::read;
use irx_tui::syntax::Document;

const MODULE: &[u8] = b"; ModuleID";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let start = bytes.windows(MODULE.len()).position(|window| window == MODULE);
    let (yaml, module) = bytes.split_at(start.unwrap_or(bytes.len()));
    let Ok(file) = read(yaml) else { return };

    let mut written = Vec::new();
    file.remarks.iter().for_each(|remark| remark.write(&mut written).unwrap());
    assert!(written.iter().all(|&byte| matches!(byte, b'\n' | b' '..=b'~')));
    let again = read(&written).unwrap();
    assert!(!again.is_cut_short);
    assert_eq!(again.remarks, file.remarks);

    let document = Document::open(module.to_vec());
    let placer = Placer::new(&document);
    for remark in &file.remarks {
        remark.message();
        if let Some(placement) = placer.place(remark)
            && let Some(inst) = placement.inst
        {
            assert!(document.function(placement.global).unwrap().contains(inst));
        }
    }
});
