//! Files, the watcher and other programs.

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use irx_tui::internals::toolchain::{
    Foreign, Llvm, LoadProblem, SaveProblem, Stamp, Stored, Watcher, load, read_source, save, save_unless_changed,
};
use tempfile::{TempDir, tempdir};

const MODULE: &str = "define void @f() {\n  ret void\n}\n";

/// Long enough for a slow machine. Only a failing test waits for all of it.
const PATIENCE: Duration = Duration::from_secs(10);
const SILENCE: Duration = Duration::from_millis(250);

fn file_with(content: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("my module.ll");
    fs::write(&path, content).unwrap();
    (folder, path)
}

fn write(path: &Path, text: &str) {
    save(path, |out| out.write_all(text.as_bytes())).unwrap();
}

fn content(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

mod loading {
    use super::*;

    fn problem(content: impl AsRef<[u8]>) -> Option<Foreign> {
        match load(&file_with(content).1, &Llvm::default()).map_err(|error| error.problem) {
            Ok(_) => None,
            Err(LoadProblem::Foreign(foreign)) => Some(foreign),
            Err(other) => panic!("{other}"),
        }
    }

    #[test]
    fn what_is_not_ir_is_named() {
        let dump = |pass| format!("; *** IR Dump After {pass} on f ***\n{MODULE}");
        assert_eq!(problem(" \n"), Some(Foreign::Empty));
        assert_eq!(problem(b"\x7fELF\x02\x01"), Some(Foreign::Object));
        assert_eq!(problem(b"\x89PNG\0\0\0"), Some(Foreign::Binary));
        assert_eq!(problem("/* a ring\n@author me */\n#include <stdio.h>\n"), Some(Foreign::C));
        assert_eq!(problem("use std::io;\nfn main() {}\n"), Some(Foreign::Rust));
        assert_eq!(problem(format!("--- |\n  {MODULE}...\n")), Some(Foreign::Mir));
        assert_eq!(problem("\t.text\nf:\n\tretq\n"), Some(Foreign::Assembly));
        assert_eq!(problem(dump("SROAPass") + &dump("GVNPass")), Some(Foreign::DumpLog));
        assert_eq!(problem(format!("\x1b[32m{MODULE}\x1b[0m")), Some(Foreign::Coloured));
        assert_eq!(problem(dump("SROAPass")), None);
        assert_eq!(problem(dump("SROAPass") + &dump("SROAPass").replace("@f", "@g")), None);
    }

    #[test]
    fn utf16_is_decoded() {
        let units = || "\u{feff}".encode_utf16().chain(MODULE.encode_utf16());
        for bytes in
            [units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), units().flat_map(u16::to_be_bytes).collect()]
        {
            let loaded = load(&file_with(bytes).1, &Llvm::default()).unwrap();
            assert_eq!((&loaded.text[..], loaded.stored), (MODULE.as_bytes(), Stored::Utf16));
        }
    }

    #[test]
    fn bitcode_needs_llvm_dis() {
        let Some(assembler) = common::llvm("llvm-as-22") else { return };
        let (folder, path) = file_with(assembler.run(&[], MODULE).stdout);
        let loaded = load(&path, &Llvm::default()).unwrap();
        assert!(String::from_utf8(loaded.text).unwrap().contains(MODULE) && loaded.stored == Stored::Bitcode);
        let error = load(&path, &Llvm { folder: Some(folder.path().into()) }).unwrap_err().to_string();
        assert!(error.contains("is bitcode, and llvm-dis is not in"), "{error}");
    }

    #[test]
    #[cfg(unix)]
    fn files_of_one_length_and_one_moment_are_different_versions() {
        let ((_one, first), (_other, second)) = (file_with("1"), file_with("2"));
        fs::File::open(&second).unwrap().set_modified(first.metadata().unwrap().modified().unwrap()).unwrap();
        assert_ne!(Stamp::at(&first), Stamp::at(&second));
    }

    #[test]
    fn a_file_beyond_the_limit_is_refused_unread() {
        let (_folder, path) = file_with(MODULE);
        fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_len(irx_tui::internals::toolchain::LARGEST_FILE + 1)
            .unwrap();
        assert!(matches!(load(&path, &Llvm::default()).unwrap_err().problem, LoadProblem::TooLarge));
    }

    #[test]
    fn a_source_file_is_found_beside_a_moved_module_and_is_safe_to_show() {
        let (folder, module) = file_with(MODULE);
        fs::create_dir(folder.path().join("src")).unwrap();
        fs::write(folder.path().join("src/ring.c"), b"int a;\r\n// \x1b[2J \xff\n").unwrap();
        let source = read_source(Path::new("/no/such/build/src/ring.c"), Some(&module)).unwrap();
        assert_eq!(source.lines, ["int a;", "// \u{fffd}[2J \u{fffd}"]);
        assert!(matches!(
            read_source(Path::new("/no/such.c"), Some(&module)).unwrap_err().problem,
            LoadProblem::Missing
        ));
    }

    #[test]
    #[cfg(unix)]
    fn a_source_path_that_is_a_pipe_is_not_opened() {
        let folder = tempdir().unwrap();
        let pipe = folder.path().join("pipe.c");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        assert!(matches!(read_source(&pipe, None).unwrap_err().problem, LoadProblem::NotRegular));
    }
}

mod saving {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_file_and_no_litter() {
        let (folder, path) = file_with("old");
        let failed = save(&path, |out| {
            out.write_all(&vec![b'x'; 1 << 20])?;
            assert_eq!(content(&path), "old", "a kill at this point must lose nothing");
            Err(std::io::ErrorKind::StorageFull.into())
        });
        assert!(failed.is_err());
        assert_eq!((content(&path), fs::read_dir(folder.path()).unwrap().count()), ("old".into(), 1));
    }

    #[test]
    fn a_change_on_disk_is_never_overwritten() {
        let (_folder, path) = file_with("old");
        let stamp = save_unless_changed(&path, Stamp::at(&path), |out| out.write_all(b"ours")).unwrap();
        let refused = save_unless_changed(&path, stamp, |out| {
            fs::write(&path, "theirs")?;
            out.write_all(b"ours again")
        });
        assert!(matches!(refused.unwrap_err().problem, SaveProblem::ChangedOnDisk));
        assert_eq!(content(&path), "theirs");
    }

    #[test]
    #[cfg(unix)]
    fn permissions_and_links_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let (folder, path) = file_with("old");
        let (soft, hard) = (folder.path().join("soft"), folder.path().join("hard"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("my module.ll", &soft).unwrap();
        write(&soft, "through the link");
        assert!(soft.is_symlink());
        assert_eq!(
            (content(&path), path.metadata().unwrap().permissions().mode() & 0o777),
            ("through the link".into(), 0o640)
        );
        fs::hard_link(&path, &hard).unwrap();
        write(&path, "short");
        assert_eq!(content(&hard), "short");
    }

    #[test]
    fn a_read_only_file_is_refused() {
        let (_folder, path) = file_with("old");
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert!(save(&path, |out| out.write_all(b"new")).unwrap_err().to_string().ends_with("it is read-only"));
        assert_eq!(content(&path), "old");
    }
}

mod watching {
    use super::*;

    /// Reports what the file holds at each change.
    struct Watched {
        changes: Receiver<Option<String>>,
        _watcher: Watcher,
    }

    impl Watched {
        fn new(path: &Path, ignored: &[PathBuf]) -> Self {
            let ((sender, changes), file) = (channel(), path.to_owned());
            let changed = move || _ = sender.send(fs::read_to_string(&file).ok());
            Self { changes, _watcher: Watcher::new(&[path.to_owned()], ignored, changed).unwrap() }
        }

        /// Waits for a report of this content, and returns how many reports that took.
        #[track_caller]
        fn sees(&self, content: Option<&str>) -> usize {
            let mut reports = std::iter::from_fn(|| self.changes.recv_timeout(PATIENCE).ok());
            reports.position(|seen| seen.as_deref() == content).expect("the change is reported") + 1
        }

        fn is_silent(&self) -> bool {
            self.changes.recv_timeout(SILENCE).is_err()
        }
    }

    #[test]
    fn saves_count_in_place_and_by_rename() {
        let (_folder, path) = file_with("0");
        let watched = Watched::new(&path, &[]);
        for round in ["1", "2"] {
            write(&path, round);
            watched.sees(Some(round));
        }
        fs::write(&path, "3").unwrap();
        watched.sees(Some("3"));
    }

    #[test]
    fn reads_and_neighbours_do_not_count() {
        let (folder, path) = file_with(MODULE);
        let watched = Watched::new(&path, &[]);
        load(&path, &Llvm::default()).unwrap();
        fs::read_dir(folder.path()).unwrap().for_each(drop);
        fs::write(folder.path().join("other.ll"), "other").unwrap();
        assert!(watched.is_silent());
    }

    #[test]
    fn a_burst_is_reported_after_its_last_save() {
        let (_folder, path) = file_with("start");
        let watched = Watched::new(&path, &[]);
        (0..=300).for_each(|round| write(&path, &round.to_string()));
        assert!(watched.sees(Some("300")) < 100);
    }

    #[test]
    fn the_file_and_its_folders_may_go_and_come_back() {
        let root = tempdir().unwrap();
        let path = root.path().join("build/debug/out/module.ll");
        let make = |text| {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
        };
        make("first");
        let watched = Watched::new(&path, &[]);
        for gone in path.ancestors().take(4) {
            fs::remove_file(gone).or_else(|_| fs::remove_dir_all(gone)).unwrap();
            watched.sees(None);
            make("back");
            watched.sees(Some("back"));
            fs::write(&path, "and changed").unwrap();
            watched.sees(Some("and changed"));
        }
        // Too quickly for the watcher to see it gone.
        fs::remove_dir_all(root.path().join("build")).unwrap();
        make("at once");
        watched.sees(Some("at once"));
        fs::write(&path, "still watched").unwrap();
        watched.sees(Some("still watched"));
    }

    #[test]
    #[cfg(unix)]
    fn a_link_is_followed() {
        let ((_folder, path), elsewhere) = (file_with("old"), tempdir().unwrap());
        let link = elsewhere.path().join("link.ll");
        std::os::unix::fs::symlink(&path, &link).unwrap();
        let watched = Watched::new(&link, &[]);
        write(&path, "new");
        watched.sees(Some("new"));
    }

    #[test]
    fn a_folder_counts_inside_one_that_is_ignored() {
        let root = tempdir().unwrap();
        let sources = root.path().join("src");
        fs::create_dir(&sources).unwrap();
        let watched = Watched::new(&sources, &[root.path().to_owned()]);
        fs::write(sources.join("ring.c"), "int a;").unwrap();
        assert!(watched.changes.recv_timeout(PATIENCE).is_ok());
    }

    #[test]
    fn in_a_folder_only_sources_count() {
        let (folder, output) = file_with("built");
        fs::create_dir(folder.path().join("src")).unwrap();
        let watched = Watched::new(folder.path(), std::slice::from_ref(&output));
        for noise in [output, folder.path().join("src/.ring.c.swp"), folder.path().join("ring.c~")] {
            fs::write(noise, "noise").unwrap();
        }
        assert!(watched.is_silent());
        fs::write(folder.path().join("src/ring.c"), "int a;").unwrap();
        watched.sees(None);
    }
}

#[cfg(unix)]
mod running {
    use irx_tui::internals::toolchain::{Cancel, Invocation, RunError, quote};

    use super::*;

    #[test]
    fn large_input_and_output_do_not_block_each_other() {
        let input = vec![b'x'; 4 << 20];
        assert_eq!(Invocation::new("cat").output(&input, &Cancel::default()).unwrap(), input);
    }

    #[test]
    fn a_failure_gives_the_command_and_safe_messages() {
        let error = Invocation::shell(r"printf 'bad \033[2J' >&2; exit 3").output(&[], &Cancel::default()).unwrap_err();
        let text = error.to_string();
        assert!(text.contains("exit 3") && text.ends_with("bad \u{fffd}[2J"), "{text}");
    }

    /// `run` reads its pipes to their end, so it returns only once all who hold them have died.
    #[test]
    fn cancelling_ends_the_children_of_a_program_too() {
        let (folder, cancel, (sender, outcome)) = (tempdir().unwrap(), Cancel::default(), channel());
        let started = folder.path().join("started");
        let (program, given) =
            (Invocation::shell(&format!("sleep 600 & touch {}; wait", quote(&started))), cancel.clone());
        std::thread::spawn(move || sender.send(program.run(&[], &given)));
        while !started.exists() {
            std::thread::yield_now();
        }
        cancel.cancel();
        assert!(matches!(outcome.recv_timeout(PATIENCE), Ok(Err(RunError::Cancelled))));
    }

    #[test]
    fn a_shell_reads_a_quoted_word_back() {
        for word in ["plain", "", "a b", "it's", "$(true)`true`;*", "\"\\", "größe", "~", "\x1b[2J\n'"] {
            let echo = Invocation::new("bash").with(["-c", &format!("printf %s {}", quote(word))]);
            assert_eq!(echo.output(&[], &Cancel::default()).unwrap(), word.as_bytes());
            assert!(!quote(word).contains(char::is_control));
        }
    }
}
