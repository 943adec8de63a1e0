//! The list of remarks, which typing filters.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::field::Field;
use super::picker::list_move;
use crate::graph::{Charset, shorten};
use crate::tui::context::{Context, Layer, Reply};
use crate::tui::input::Input;
use crate::tui::jobs::Lane;
use crate::tui::look::{Canvas, Rich, Role, centred, remark_sign, remark_text};
use crate::tui::widgets::{Cursor, ListRow, TextPane};
use crate::workspace::remarks::{ListedRemark, RemarkId, Selection};

const FILTER: Lane = Lane::new("remark filter").holding_input().outlasting_revision();

/// How many rows the chosen remark has below the list.
const DETAIL_ROWS: u16 = 4;

/// The most cells that the name of a pass takes in the list.
const WIDEST_PASS: usize = 16;

/// The narrowest list that has a column for the source line.
const WIDE: u16 = 110;

/// A remark that the user has picked, with the filter that led to it.
pub struct PickedRemark {
    pub selection: Arc<Selection>,
    pub id: RemarkId,
}

type Listener = Box<dyn FnOnce(&mut Context, PickedRemark)>;

/// Picks one remark.
pub struct RemarkPicker {
    title: String,
    /// Filtering runs aside, and leaves its result here.
    selection: Rc<RefCell<Arc<Selection>>>,
    field: Field,
    cursor: Cursor,
    on_pick: Option<Listener>,
}

impl RemarkPicker {
    /// A list with the filter of `selection`, and the cursor at `start` if that is in it.
    pub fn new(
        title: impl Into<String>,
        selection: Arc<Selection>,
        start: Option<RemarkId>,
        on_pick: impl FnOnce(&mut Context, PickedRemark) + 'static,
    ) -> Self {
        let (field, mut cursor) = (Field::new(selection.query.clone()), Cursor::default());
        cursor.at = start.and_then(|id| selection.ids.binary_search(&id).ok()).unwrap_or(0);
        let selection = Rc::new(RefCell::new(selection));
        Self { title: title.into(), selection, field, cursor, on_pick: Some(Box::new(on_pick)) }
    }

    fn selection(&self) -> Arc<Selection> {
        self.selection.borrow().clone()
    }

    fn filter(&mut self, cx: &mut Context) {
        let (list, query, result) = (self.selection().list.clone(), self.field.text().into(), self.selection.clone());
        self.cursor = Cursor::default();
        let work = move |_: &_| Ok(Arc::new(Selection::new(list, query)));
        cx.spawn(FILTER, "filtering", work, move |_, selection| *result.borrow_mut() = selection);
    }

    fn pick(&mut self, cx: &mut Context, index: usize) -> Reply {
        let selection = self.selection();
        let Some(&id) = selection.ids.get(index) else { return Reply::Stay };
        if let Some(on_pick) = self.on_pick.take() {
            on_pick(cx, PickedRemark { selection, id });
        }
        Reply::Close
    }
}

impl Layer for RemarkPicker {
    fn input(&mut self, cx: &mut Context, input: Input) -> Reply {
        match input {
            Input::Key(key) if key.code == KeyCode::Enter => return self.pick(cx, self.cursor.at),
            Input::Click(point) => return self.cursor.row_at(point).map_or(Reply::Stay, |index| self.pick(cx, index)),
            _ if let Some(action) = list_move(&input) => _ = self.cursor.step(action, self.selection().ids.len()),
            input => {
                if self.field.input(input) {
                    self.filter(cx);
                }
            }
        }
        Reply::Stay
    }

    fn lists_places(&self) -> bool {
        true
    }

    fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        use Constraint::{Fill, Length};
        let selection = self.selection();
        let Selection { list, ids, passes, .. } = &*selection;
        let height = (list.count() + usize::from(DETAIL_ROWS) + 6).min(area.height.saturating_sub(2).into());
        let inside = canvas.popup(centred(area, area.width.saturating_sub(2).min(200).into(), height), &self.title);
        let [query, counts, above, rows, below, detail] =
            Layout::vertical([Length(1), Length(1), Length(1), Fill(1), Length(1), Length(DETAIL_ROWS)]).areas(inside);
        let rest = canvas.line(query, &Rich::new(Role::Accent, " › "));
        self.field.draw(canvas, rest);
        if self.field.text().is_empty() {
            canvas.line(rest, &Rich::default().dim(" filter: TEXT  -TEXT  kind:missed  pass:inline,licm  fn:NAME"));
        }
        canvas.line(counts, &tally(&selection));
        for rule in [above, below] {
            canvas.line(rule, &Rich::new(Role::Border, "─".repeat(rule.width.into())));
        }
        let pass_width = passes.iter().map(|(pass, _)| pass.len()).max().unwrap_or(0).min(WIDEST_PASS);
        self.cursor.draw(canvas, rows, ids.len(), true, |index| row(&list[ids[index]], pass_width, rows.width));
        match ids.get(self.cursor.at).map(|&id| &list[id]) {
            Some(listed) => {
                let text = remark_text(listed).dim(format!(" · {}", listed.remark.name));
                TextPane::default().show(canvas, detail, &[text.hanging(2)]);
            }
            None => {
                _ = canvas.line(rows.inner(Margin::new(1, 0)), &Rich::default().dim("No remark passes this filter."))
            }
        }
        canvas.footnote(inside, Rich::default().dim(format!("{} of {}", ids.len(), list.count())));
    }
}

/// How many remarks each kind and each pass has.
fn tally(selection: &Selection) -> Rich {
    let kinds = selection.kinds.iter().map(|(&kind, count)| {
        Rich::from(" ").then(remark_sign(kind)).text(format!(" {count} {} ", kind.to_string().to_lowercase()))
    });
    let passes = selection.passes.iter().map(|(pass, count)| Rich::default().dim(format!(" {pass} {count} ")));
    kinds.chain(passes).fold(Rich::default(), Rich::then)
}

/// A remark without a place is faint.
fn row(listed: &ListedRemark, pass_width: usize, width: u16) -> ListRow {
    let column = |text: &str, width: usize| format!(" {:width$} ", shorten(text, width, Charset::Unicode));
    let role = if listed.site().is_some() { Role::Text } else { Role::Dim };
    let mut left = remark_sign(listed.remark.kind)
        .with(Role::Strong, column(&listed.remark.pass, pass_width))
        .with(role, column(&listed.function, usize::from(width / 6)));
    if width >= WIDE {
        left = left.dim(column(&listed.line().unwrap_or_default(), usize::from(width / 10)));
    }
    let hotness = listed.remark.hotness.map(|hotness| format!("{hotness} ")).unwrap_or_default();
    ListRow { left: left.with(role, format!(" {}", listed.message)), right: Rich::default().dim(hotness) }
}
