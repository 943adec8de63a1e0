//! Outlining inside builds: `irx-tui link` and `irx-tui cargo`.

#![cfg(unix)]

mod cargo;
#[path = "../common/mod.rs"]
mod common;
mod inputs;
mod merging;
mod results;
mod safety;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

const IRX: &str = env!("CARGO_BIN_EXE_irx-tui");

/// Eight functions that are nearly the same, and `all`, which calls them.
const LIBRARY: &str = "extern volatile unsigned state[16];
    #define MIX(k) __attribute__((noinline)) unsigned mix##k(unsigned n) { \\
      state[0] = state[1] * 3 + n; state[2] = state[3] ^ state[0]; state[4] = state[5] * 5 + state[2]; \\
      state[6] = state[7] | state[4]; state[8] = state[9] * 7 + state[6]; state[10] = state[11] - state[8]; \\
      state[1] = state[12] * 9 + state[10]; state[13] = state[14] & state[1]; \\
      __asm__ volatile(\"\" :: \"i\"(k)); return state[k] + state[1] + k; }
    MIX(1) MIX(2) MIX(3) MIX(4) MIX(5) MIX(6) MIX(7) MIX(8)
    unsigned all(unsigned n) { return mix8(mix7(mix6(mix5(mix4(mix3(mix2(mix1(n)))))))); }\n";

const STATE: &str = "volatile unsigned state[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9};\n";

const MAIN: &str = "int printf(const char *, ...); unsigned all(unsigned);
    int main(int count, char **words) { printf(\"%u\\n\", all(count)); }\n";

/// A folder with those sources, whose path needs quoting.
struct Project {
    _root: tempfile::TempDir,
    folder: PathBuf,
}

/// What a shell command has done.
struct Done {
    status: Option<i32>,
    printed: String,
    said: String,
}

impl Project {
    fn new() -> Option<Self> {
        ["clang-22", "ld.lld-22", "llvm-ar-22"].into_iter().try_for_each(|tool| common::llvm(tool).map(drop))?;
        let root = tempfile::tempdir().unwrap();
        let project = Self { folder: root.path().join("it's \"my\" $proje\u{301}ct"), _root: root };
        fs::create_dir_all(project.folder.join("tmp")).unwrap();
        [("library.c", LIBRARY), ("state.c", STATE), ("main.c", MAIN)]
            .iter()
            .for_each(|(name, text)| project.write(name, text));
        Some(project)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.join(name)).unwrap()).into()
    }

    fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    fn is_outlined(&self, binary: &str) -> bool {
        self.read(binary).contains("outlined_ir_func_")
    }

    /// `irx` is our binary, and `$CC` is clang for small code and lld. No temporary file may be left.
    fn attempt(&self, script: &str) -> Done {
        let script = format!(
            "set -e; irx() {{ \"$IRX\" \"$@\"; }}; CC='clang-22 -Oz -fuse-ld=lld -Qunused-arguments'\n{script}"
        );
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &script]).current_dir(&self.folder).env("IRX", IRX).env("TMPDIR", self.folder.join("tmp"));
        let done = shell.output().unwrap();
        assert_eq!(fs::read_dir(self.folder.join("tmp")).unwrap().count(), 0);
        let [printed, said] = [done.stdout, done.stderr].map(|text| String::from_utf8(text).unwrap());
        Done { status: done.status.code(), printed, said }
    }

    #[track_caller]
    fn run(&self, script: &str) -> Done {
        let done = self.attempt(script);
        assert_eq!(done.status, Some(0), "{}", done.said);
        done
    }

    /// Links with and without us, and demands that the program is outlined and prints the same.
    #[track_caller]
    fn link_both(&self, arguments: &str) {
        let done = self.run(&format!("$CC {arguments} -o plain; irx link -- $CC {arguments} -o ours"));
        assert!(self.is_outlined("ours") && done.said.contains(" saved ("), "{}", done.said);
        assert_eq!(done.printed, "");
        assert_eq!(self.run("./ours").printed, self.run("./plain").printed);
    }
}
