//! Reading the files of remarks, and placing their remarks in each revision of the module.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::remark_state::Remarks;
use super::state::Explore;
use crate::remarks::RemarkFile;
use crate::toolchain::{RemarkFiles, RemarksError, display_name};
use crate::tui::context::{Context, on};
use crate::tui::derived::ByAddress;
use crate::tui::event::Effect;
use crate::tui::files;
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::Prompt;
use crate::tui::look::{Rich, Role};
use crate::wording::counted;
use crate::workspace::remarks::{RemarkList, Selection};

const READING: Lane = Lane::new("reading remarks").outlasting_revision();
const PLACING: Lane = Lane::new("placing remarks");

/// A compiler writes a module and its remarks within this time.
const SAME_BUILD: Duration = Duration::from_secs(60);

/// Files of remarks that have been read.
struct LoadedRemarks {
    versions: RemarkFiles,
    file: RemarkFile,
}

/// Whether remarks are on their way.
pub fn is_reading_remarks(cx: &Context) -> bool {
    cx.jobs.is_busy(READING) || cx.jobs.is_busy(PLACING)
}

pub fn ask_for_remarks(cx: &mut Context) {
    let open = |explore: &mut Explore, cx: &mut Context, path: String| explore.open_remarks(cx, &path);
    cx.open(Prompt::new("No remarks are open (-fsave-optimization-record writes some). File:", "", on(open)));
}

impl Explore {
    /// Opens the remarks at a path that the user has typed. Those that are open stay until these have been read.
    pub(super) fn open_remarks(&mut self, cx: &mut Context, path: &str) {
        if path.trim().is_empty() {
            return;
        }
        let paths = vec![files::with_home(path)];
        let work = move |_: &_| {
            let versions = RemarkFiles::at(&paths)?;
            Ok((LoadedRemarks { file: versions.read()?, versions }, paths))
        };
        cx.spawn_for(Lane::QUERY, "reading the remarks", work, |this: &mut Self, cx, (read, paths)| {
            cx.jobs.cancel(READING);
            cx.options.remarks = paths;
            files::watch(cx);
            (this.remarks.is_announced, this.remarks.of_opt) = (false, None);
            this.remarks.adopt(read);
        });
    }

    /// Reads the files again, unless they are the versions that have been read.
    pub(super) fn check_remark_files(&mut self, cx: &mut Context) {
        let paths = cx.options.remark_paths();
        let is_there = !cx.options.remarks.is_empty() || paths.iter().any(|path| path.exists());
        if !is_there || cx.module.is_none() {
            return;
        }
        let known = self.remarks.versions.clone();
        let read = move || {
            let versions = RemarkFiles::at(&paths)?;
            if Some(&versions) == known.as_ref() {
                return Ok(None);
            }
            Ok(Some(LoadedRemarks { file: versions.read()?, versions }))
        };
        cx.spawn_for(READING, "reading the remarks", move |_| Ok(read()), Self::remark_files_checked);
    }

    fn remark_files_checked(&mut self, cx: &mut Context, outcome: Result<Option<LoadedRemarks>, RemarksError>) {
        let is_first = !std::mem::replace(&mut self.remarks.has_tried, true);
        match outcome {
            Ok(read) => read.into_iter().for_each(|read| self.remarks.adopt(read)),
            Err(error) if is_first && !cx.options.remarks.is_empty() && cx.options.build.is_none() => {
                cx.effects.push(Effect::Abort(error.to_string()));
            }
            Err(error) if self.remarks.versions.is_some() => cx.fail(format!("{error}; the earlier remarks stay")),
            Err(error) => cx.fail(error.to_string()),
        }
    }

    /// Places the remarks anew if they or the module have changed.
    pub(super) fn refresh_remarks(&mut self, cx: &mut Context) {
        let Some(document) = cx.document() else { return };
        let (read, revision) = (self.remarks.read.clone(), cx.revision());
        if self.remarks.versions.is_some() && self.remarks.placed.rekey((revision, ByAddress(read.clone()))) {
            let (document, query) = (document.clone(), self.remarks.query.clone());
            let work = move |_: &_| Ok(Selection::new(Arc::new(RemarkList::new(&document, &read)), query));
            cx.spawn_for(PLACING, "placing the remarks", work, Self::remarks_placed);
        }
        if self.remarks.checked.rekey(revision) {
            (self.remarks.of_files, self.remarks.of_opt, self.remarks.picked) = (None, None, None);
            self.check_remark_files(cx);
        }
    }

    fn remarks_placed(&mut self, cx: &mut Context, selection: Selection) {
        if !std::mem::replace(&mut self.remarks.is_announced, true) {
            cx.say(announcement(cx, &selection.list, self.remarks.is_cut_short));
        }
        (self.remarks.of_files, self.remarks.picked) = (Some(Arc::new(selection)), None);
        if std::mem::take(&mut self.remarks.is_list_wanted) && cx.layers.is_empty() {
            cx.act(Action::Remarks);
        }
    }
}

impl Remarks {
    fn adopt(&mut self, LoadedRemarks { versions, file }: LoadedRemarks) {
        self.is_announced &= !file.is_cut_short;
        (self.versions, self.is_cut_short, self.has_tried) = (Some(versions), file.is_cut_short, true);
        self.read = file.remarks.into_iter().map(Arc::new).collect();
    }
}

/// What the files of remarks are called.
pub fn remark_files_name(cx: &Context) -> String {
    match &cx.options.remark_paths()[..] {
        [path] => display_name(path.file_name().map_or(path, Path::new)),
        paths => counted(paths.len(), "file"),
    }
}

fn announcement(cx: &Context, list: &RemarkList, is_cut_short: bool) -> Rich {
    let (lists, next) = (cx.key(Action::Remarks), cx.key(Action::NextRemark));
    let warnings = [
        is_cut_short.then(|| "The last one is cut short, and left out.".into()),
        is_older_than_module(cx).then(|| "They are older than the module.".into()),
        Some(list.count_without_place())
            .filter(|&count| count > 0)
            .map(|count| format!("The module has no code of {count} of them.")),
    ];
    let text = Rich::from(format!("{} in {}.", counted(list.count(), "remark"), remark_files_name(cx)));
    let text = warnings.into_iter().flatten().fold(text, |text, it: String| text.text(" ").with(Role::Warning, it));
    text.dim(if list.count() > 0 { format!(" {lists} lists them, {next} goes to the next") } else { String::new() })
}

/// Whether the remarks that were found beside the module are left over from an earlier build.
fn is_older_than_module(cx: &Context) -> bool {
    let modified = |path: &PathBuf| path.metadata().ok()?.modified().ok();
    let gap =
        || modified(cx.options.file.as_ref()?)?.duration_since(modified(cx.options.remark_paths().first()?)?).ok();
    cx.options.remarks.is_empty() && gap().is_some_and(|gap| gap > SAME_BUILD)
}
