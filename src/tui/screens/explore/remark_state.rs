//! The state of the remarks that are open beside the module.

use std::sync::Arc;

use crate::remarks::Remark;
use crate::toolchain::RemarkFiles;
use crate::tui::context::RevisionId;
use crate::tui::derived::{ByAddress, Derived};
use crate::workspace::remarks::{RemarkId, Selection};

#[derive(Default)]
pub struct Remarks {
    /// The revision in which the files were last looked at. A build may write both the module and them.
    pub checked: Derived<RevisionId>,
    /// Whether they have been looked at before, so that an error is no longer one of the command line.
    pub has_tried: bool,
    /// The files that `read` is from.
    pub versions: Option<RemarkFiles>,
    pub read: Arc<[Arc<Remark>]>,
    pub is_cut_short: bool,
    /// Whether the user has been told of them. A reload has more important things to say.
    pub is_announced: bool,
    /// What `of_files` was last asked for.
    pub placed: Derived<(RevisionId, ByAddress<[Arc<Remark>]>)>,
    pub of_files: Option<Arc<Selection>>,
    /// The remarks of a run of `opt`, which show in place of those until the module changes.
    pub of_opt: Option<Arc<Selection>>,
    /// The filter of the files' remarks, which outlasts a reload.
    pub query: String,
    /// The remark that was last picked from the list.
    pub picked: Option<RemarkId>,
    /// Whether the list was asked for before the remarks were there.
    pub is_list_wanted: bool,
}

impl Remarks {
    /// Those that show.
    pub fn shown(&self) -> Option<&Arc<Selection>> {
        self.of_opt.as_ref().or(self.of_files.as_ref())
    }

    /// Takes another selection of those that show.
    pub fn select(&mut self, selection: Arc<Selection>) {
        if let Some(of_opt) = &mut self.of_opt {
            return *of_opt = selection;
        }
        // The files may have been read again while the user chose.
        if self.of_files.as_ref().is_none_or(|newest| !Arc::ptr_eq(&newest.list, &selection.list)) {
            self.placed = Derived::default();
        }
        (self.query, self.of_files) = (selection.query.clone(), Some(selection));
    }
}
