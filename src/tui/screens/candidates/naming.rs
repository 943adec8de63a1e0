//! Working out the origins of the groups that are not outlined, as they come into view.

use super::order::{Order, SortColumn};
use super::state::Candidates;
use crate::tui::context::Context;
use crate::tui::jobs::Lane;

const ORIGINS: Lane = Lane::new("origins of groups").outlasting_revision();
/// How many rows on either side of the cursor may be in view.
const NEAR: usize = 100;

impl Candidates {
    pub(super) fn refresh_origins(&mut self, cx: &mut Context) {
        let (Some(results), true) = (self.results.clone(), cx.shows::<Self>() && !cx.jobs.is_busy(ORIGINS)) else {
            return;
        };
        let rows = self.list.rows().iter().skip(self.list.cursor.at.saturating_sub(NEAR)).take(2 * NEAR);
        let groups: Vec<_> =
            rows.map(|row| row.group).filter(|&group| results.origins[group].get().is_none()).collect();
        if !groups.is_empty() {
            let find = move |_: &_| {
                results.find_origins(&groups);
                Ok(())
            };
            cx.spawn(ORIGINS, "", find, |_, ()| {});
        }
    }

    /// Sorts by a column, or the other way round if that is the column already.
    pub(super) fn sort_by(&mut self, cx: &mut Context, column: SortColumn) {
        let Some(results) = self.results.clone() else { return };
        let order = Order { column, is_reversed: self.list.order == Order { column, is_reversed: false } };
        let unnamed: Vec<_> = self.list.heads(&results).filter(|_| column == SortColumn::Origin).collect();
        let prepare = move |_: &_| {
            results.find_origins(&unnamed);
            Ok(())
        };
        cx.spawn_for(Lane::QUERY, "sorting", prepare, move |this: &mut Self, _, ()| {
            this.list.order = order;
            this.relist(None);
        });
    }
}
