//! A folder for the files of one link.

use std::io;
use std::path::{Path, PathBuf};

/// It is removed when it is dropped, and when a signal ends the process.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("irx-tui-").tempdir()?;
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
            let (mut signals, path) =
                (signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP])?, folder.path().to_owned());
            std::thread::spawn(move || {
                for signal in signals.forever() {
                    _ = std::fs::remove_dir_all(&path);
                    _ = signal_hook::low_level::emulate_default_handler(signal);
                }
            });
        }
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// An empty folder in it.
    pub fn folder(&self, name: impl AsRef<Path>) -> io::Result<PathBuf> {
        let folder = self.path().join(name);
        _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir_all(&folder).map(|()| folder)
    }
}
