//! Noticing that files have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use notify_debouncer_mini::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, DebouncedEventBatch, DebouncedEventKind, Debouncer, new_debouncer};

use super::save::link_chain;

/// How long a file must rest before its change is reported. An editor's save is several events.
const QUIET: Duration = Duration::from_millis(20);

/// Watches until it is dropped.
#[derive(Debug)]
pub struct Watcher {
    stop: Sender<Option<DebounceEventResult>>,
}

/// Why nothing can be watched.
#[derive(Debug, thiserror::Error)]
#[error("cannot watch for changes: {0}")]
pub struct WatchError(notify::Error);

impl Watcher {
    /// Calls `changed`, on a thread of its own, after each burst of changes to these files or within these folders.
    ///
    /// A path may be saved by a rename, be a link, or be deleted with its folder and made again. Within a folder,
    /// hidden files and editors' backups do not count, nor do the `ignored` paths that lie inside it.
    pub fn new(
        paths: &[PathBuf],
        ignored: &[PathBuf],
        mut changed: impl FnMut() + Send + 'static,
    ) -> Result<Self, WatchError> {
        let (stop, batches) = mpsc::channel();
        let sender = stop.clone();
        let debouncer = new_debouncer(QUIET, move |batch| _ = sender.send(Some(batch))).map_err(WatchError)?;
        let holds_watched = |folder: &PathBuf| paths.iter().flat_map(|it| aliases(it)).any(|it| it.starts_with(folder));
        let ignored = ignored.iter().flat_map(|path| aliases(path)).filter(|path| !holds_watched(path)).collect();
        let mut lookout = Lookout { debouncer, paths: paths.to_vec(), ignored, targets: vec![], posts: [].into() };
        lookout.take_posts().map_err(WatchError)?;
        std::thread::spawn(move || {
            for batch in batches.into_iter().map_while(|batch| batch) {
                if lookout.notices(batch) {
                    changed();
                }
            }
        });
        Ok(Self { stop })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.stop.send(None);
    }
}

struct Lookout {
    debouncer: Debouncer<RecommendedWatcher>,
    paths: Vec<PathBuf>,
    ignored: Vec<PathBuf>,
    /// The paths under the names that events have.
    targets: Vec<PathBuf>,
    /// The folders that are being watched.
    posts: BTreeSet<PathBuf>,
}

impl Lookout {
    /// Whether `batch` tells of a change that counts.
    fn notices(&mut self, batch: DebounceEventResult) -> bool {
        let (moved, changed) = match batch {
            Ok(DebouncedEventBatch::Events(events)) => {
                let mut paths = events.iter().filter(|event| event.kind == DebouncedEventKind::Any).map(|e| &e.path);
                let moved = paths.clone().any(|path| self.targets.iter().any(|target| target.starts_with(path)));
                (moved, moved || paths.any(|path| self.counts_inside_folder(path)))
            }
            // Events were lost.
            _ => (true, true),
        };
        if moved {
            // A folder may go while it is being watched; the one above it reports that, and this runs again.
            _ = self.take_posts();
        }
        changed
    }

    fn counts_inside_folder(&self, path: &Path) -> bool {
        let is_noise = |name: &std::ffi::OsStr| matches!(name.as_encoded_bytes(), [b'.' | b'#', ..] | [.., b'~']);
        let mut insides = self.targets.iter().filter_map(|target| path.strip_prefix(target).ok());
        insides.any(|inside| !inside.iter().any(is_noise)) && !self.ignored.iter().any(|other| path.starts_with(other))
    }

    /// Watches anew. Nothing tells of a folder that is made meanwhile, so this looks again until it finds none.
    fn take_posts(&mut self) -> notify::Result<()> {
        let mut wanted = self.survey();
        loop {
            let outcome = self.watch(wanted);
            wanted = self.survey();
            if wanted == self.posts {
                return outcome;
            }
        }
    }

    /// The two nearest folders above each target, and each target that is a folder. A watch dies with its folder,
    /// so the upper one is there to see the lower one go and come back.
    fn survey(&mut self) -> BTreeSet<PathBuf> {
        self.targets = self.paths.iter().flat_map(|path| aliases(path)).collect();
        let above = self.targets.iter().flat_map(|it| it.ancestors().skip(1).filter(|folder| folder.is_dir()).take(2));
        above.chain(self.trees()).map(Path::to_owned).collect()
    }

    fn trees(&self) -> impl Iterator<Item = &Path> {
        self.targets.iter().map(PathBuf::as_path).filter(|target| target.is_dir() && !target.is_symlink())
    }

    fn watch(&mut self, posts: BTreeSet<PathBuf>) -> notify::Result<()> {
        for old in std::mem::replace(&mut self.posts, posts) {
            _ = self.debouncer.watcher().unwatch(&old);
        }
        let mut outcome = Ok(());
        for post in &self.posts {
            let in_tree = self.trees().any(|tree| post.starts_with(tree));
            let mode = if in_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            let watched = self.debouncer.watcher().watch(post, mode);
            // The upper folder may be one that we cannot list.
            if in_tree || self.targets.iter().any(|target| target.parent() == Some(post)) {
                outcome = outcome.and(watched);
            }
        }
        outcome
    }
}

/// `path` and what it links to, each with the links among its folders resolved.
fn aliases(path: &Path) -> impl Iterator<Item = PathBuf> {
    link_chain(path).filter_map(|path| {
        let path = std::path::absolute(path).ok()?;
        let mut folders = path.ancestors().skip(usize::from(path.file_name().is_some()));
        folders.find_map(|folder| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?)))
    })
}
