//! The machine outliner's groups.

use crate::common::{llvm, packet_for};
use crate::driver::Driver;

const AARCH64: &str = "aarch64-unknown-linux-gnu";

#[test]
fn groups_show_with_their_instructions_and_lead_to_their_places() {
    let Some(_) = llvm("llc-22") else { return };
    let mut explorer = Driver::open(packet_for(AARCH64));
    explorer.keys("gm").shows("[3 Candidates]").shows("by default, to the module's 4 minsize functions");
    explorer.is_at("✓ outlined").shows("OUTLINED_FUNCTION_0").shows("packet.c:");
    explorer.keys("tt").lacks("✓ outlined").keys("/add<enter><esc>").is_at("missed").shows("24 bytes as it is");
    explorer
        .shows("add     w1, w8, #5")
        .keys("l<enter>")
        .shows("[1 Explore]")
        .shows("put_time")
        .is_at("call void @flush");
}

#[test]
fn the_run_follows_the_module_and_says_when_it_is_not_the_default() {
    let Some(_) = llvm("llc-22") else { return };
    let mut explorer = Driver::open(packet_for(AARCH64));
    explorer.keys("gme").shows("Not the default. This is what -enable-machine-outliner would do").keys("e");
    explorer
        .save_outside(packet_for("x86_64-unknown-linux-gnu"))
        .shows("off by default on this target")
        .shows("llc counts every instruction as one");
    explorer.save_outside(packet_for("wasm32")).shows("no machine outliner for this target");
}

#[test]
#[cfg(unix)]
fn instructions_are_not_guessed_when_llc_cannot_resume() {
    let Some(llc) = llvm("llc-22") else { return };
    let (folder, config) = crate::tools::llvm_folder();
    let refusing =
        format!("case \"$*\" in *'-x mir'*) echo 'cannot parse' >&2; exit 1;; esac; exec '{}' \"$@\"", llc.0.display());
    crate::common::script(&folder.path().join("llc"), &refusing);
    let mut explorer = Driver::with(packet_for(AARCH64), config, |_| {});
    explorer.keys("gm").shows("OUTLINED_FUNCTION_0").keys("G").shows("are not known").shows("cannot parse");
    explorer.shows("function unknown");
}
