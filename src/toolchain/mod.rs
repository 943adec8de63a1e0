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
mod paths;
mod pipeline;
mod process;
mod remark_files;
mod save;
mod source;
mod watch;

pub use audit::Audit;
pub use compare::BothResults;
pub use content::Foreign;
pub use editor::edit;
pub use llvm::Llvm;
pub use load::{LARGEST_FILE, LoadError, LoadProblem, Loaded, Stamp, Stored, load};
pub use measure::{Change, Llc, Sizes};
pub use overwrite::{Content, FileUse, refuse_overwrites};
pub(crate) use pages::{fit_pages_to, use_small_pages};
pub use paths::{display_name, is_standard_stream};
pub use pipeline::{Pipeline, PipelineRun};
pub use process::{Cancel, Finished, Invocation, RunError, Tool, quote};
pub use remark_files::{RemarkFiles, RemarksError, names_remarks, remarks_beside};
pub use save::{SaveError, SaveProblem, save, save_unless_changed};
pub use source::{SourceFile, read_source};
pub use watch::Watcher;
