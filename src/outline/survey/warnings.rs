//! What a user should know of a survey as a whole, as it may not be what they meant.

use rustc_hash::FxHashSet;

use super::groups::Survey;
use crate::wording::counted;

impl Survey {
    /// Why it has done less, or more, than its options suggest.
    pub(crate) fn warnings(&self) -> Vec<String> {
        [self.optnone_warning(), self.unknown_files_warning(), self.unused_choices_warning()]
            .into_iter()
            .flatten()
            .collect()
    }

    fn optnone_warning(&self) -> Option<String> {
        let document = &self.document;
        let mut headers = document.definitions().filter_map(|global| document.header(global)).peekable();
        let is_all_optnone = headers.peek().is_some() && headers.all(|it| document.pool.has_attr(it.attrs, "optnone"));
        is_all_optnone.then(|| "every function is `optnone`, as at -O0, and so stays as it is; compile with -Oz".into())
    }

    fn unknown_files_warning(&self) -> Option<String> {
        let count = self.excluded.functions_of_unknown_file;
        (count > 0).then(|| {
            format!(
                "left {} alone that may be from an excluded file; compile with -gline-tables-only, so that the files are known",
                counted(count, "function")
            )
        })
    }

    fn unused_choices_warning(&self) -> Option<String> {
        let mut unused = FxHashSet::from_iter(self.options.choices.groups.iter().map(|choice| choice.group));
        if !unused.is_empty() {
            self.keys(self.findings.iter()).for_each(|key| _ = unused.remove(&key));
        }
        (!unused.is_empty()).then(|| {
            format!(
                "this module lacks {} that you have forced or excluded; if the code has changed, choose again",
                counted(unused.len(), "group")
            )
        })
    }
}
