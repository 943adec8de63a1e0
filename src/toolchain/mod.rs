//! Loading, saving, watching, and running LLVM's tools: all that touches a file or a process.

mod audit;
mod compare;
mod content;
mod editor;
mod excerpt;
mod llvm;
mod load;
mod measure;
mod overwrite;
mod pages;
mod process;
mod save;
mod source;
mod watch;

pub use audit::Audit;
pub use compare::{BothResults, OptRun};
pub use content::Foreign;
pub use editor::edit;
pub use llvm::{Llvm, Tool};
pub use load::{LARGEST_FILE, LoadError, LoadProblem, Loaded, Stamp, Stored, display_name, load};
pub use measure::{Change, Llc, Sizes};
pub use overwrite::{Content, FileUse, Overwrite, refuse_overwrites};
pub(crate) use pages::{fit_pages_to, use_small_pages};
pub use process::{Cancel, Finished, Invocation, RunError, quote};
pub use save::{SaveError, SaveProblem, save, save_unless_changed};
pub use source::{SourceFile, read_source};
pub use watch::{WatchError, Watcher};

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &std::path::Path) -> bool {
    path.as_os_str() == "-"
}
