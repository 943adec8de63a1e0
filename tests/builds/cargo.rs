//! `irx-tui cargo`.

use crate::Project;
use crate::common::has_in_order;

const MANIFEST: &str =
    "[package]\nname = \"app\"\nedition = \"2024\"\n[workspace]\n[profile.release]\nopt-level = \"z\"\n";

const SOURCE: &str = "use std::hint::black_box;
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    #[inline(never)]
    fn mix<const K: u64>(n: u64, state: &[AtomicU64; 4]) -> u64 {
        state[0].store(state[1].load(Relaxed) * 3 + n, Relaxed);
        state[2].store(state[3].load(Relaxed) ^ state[0].load(Relaxed) >> 2, Relaxed);
        state[1].store(state[2].load(Relaxed) * 5 + state[0].load(Relaxed), Relaxed);
        state[3].store(state[1].load(Relaxed) | state[2].load(Relaxed) >> 3, Relaxed);
        state[3].load(Relaxed) % 1000 + K
    }
    fn main() {
        let state = Default::default();
        let all = [mix::<1>, mix::<2>, mix::<3>, mix::<4>, mix::<5>, mix::<6>, mix::<7>, mix::<8>];
        println!(\"{}\", black_box(all).iter().fold(1, |n, mix| mix(n, &state)));
    }";

#[test]
fn a_crate_is_outlined_and_cargo_still_knows_when_to_build() {
    let Some(project) = Project::new() else { return };
    project.write("Cargo.toml", MANIFEST);
    project.write("src/main.rs", SOURCE);
    let build = |launcher: &str| {
        let done =
            project.run(&format!("{launcher} build --offline --release --target-dir target; target/release/app"));
        (done.said.contains("Compiling"), project.is_outlined("target/release/app"), done)
    };
    let (_, true, ours) = build("irx cargo") else { panic!("nothing was outlined") };
    has_in_order(&ours.said, &["irx-tui: app: ", " saved (", "add `lto = true`"]);
    assert_eq!(project.run("find target -name '*rcgu*' -o -name 'rustc?*' -type d").printed, "");
    assert!(matches!(build("irx cargo"), (false, true, again) if again.said.contains(" saved (")));

    assert!(matches!(build("cargo"), (true, false, plain) if plain.printed == ours.printed));
    assert!(matches!(build("irx cargo"), (false, true, _)));

    project.write("src/main.rs", &SOURCE.replace("fold(1", "fold(2"));
    assert!(matches!(build("irx cargo"), (true, true, changed) if changed.printed != ours.printed));
    assert!(matches!(build("irx cargo --exclude-function '*'"), (true, false, _)));

    let over = project.attempt("irx cargo --budget 1KiB --report r.json build --offline --release --target-dir target");
    assert!(over.status != Some(0) && over.said.contains("over its budget of 1024"), "{}", over.said);
    assert!(project.read("r.json").contains("\"within_budget\": false"));
}
