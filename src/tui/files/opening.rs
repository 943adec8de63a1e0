//! Leaving the module for another.

use super::lanes::LOAD;
use super::saving::{leave_module, typed_path};
use crate::toolchain::{self, display_name};
use crate::tui::context::{Context, Request};
use crate::tui::layers::Prompt;
use crate::tui::options::Options;

/// Opens the module or the log at `path`, which is asked for if it is empty. The present one stays until that has been read.
pub fn open(cx: &mut Context, path: &str) {
    if path.is_empty() {
        let folder = cx.options.path().and_then(|path| path.parent()).map(|folder| folder.join(""));
        return cx.open(Prompt::new("Open", folder.unwrap_or_default().display().to_string(), open_typed));
    }
    open_typed(cx, path.into());
}

fn open_typed(cx: &mut Context, path: String) {
    let Some(path) = typed_path(&path) else { return cx.fail("Name a regular file to open") };
    leave_module(cx, "Open", move |cx| {
        let options = Options { file: Some(path.clone()), no_watch: cx.options.no_watch, ..Options::default() };
        let (label, llvm) = (format!("reading {}", display_name(&path)), cx.config.llvm.clone());
        let read = move |_: &_| {
            toolchain::fit_pages_to(&path);
            Ok(toolchain::open(&path, &llvm)?.into())
        };
        cx.spawn(LOAD, label, read, |cx, file| cx.requests.push_back(Request::Open(Box::new((options, file)))));
    });
}
