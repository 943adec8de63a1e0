//! Gives each item its `x`.
//!
//! Items that stand exactly below one another move as one column. The main spine is fixed first, then the columns
//! that hang from it, and so on, each as near to its wish as leaves room for all that is not yet fixed. A spine
//! follows the heaviest child, so there are only logarithmically many such rounds. Lanes come last.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;

use super::items::{ItemId, Items, Stands};
use crate::graph::model::Graph;

/// Beyond any real `x`, and safe to add distances to.
const UNBOUNDED: i32 = i32::MAX / 4;

#[derive(Default)]
struct Column {
    anchor: Option<Anchor>,
    round: u32,
    left: Vec<Neighbour>,
    right: Vec<Neighbour>,
}

/// Where a column wants to be, relative to another.
#[derive(Clone, Copy)]
struct Anchor {
    column: usize,
    offset: i32,
}

struct Neighbour {
    column: usize,
    least_distance: i32,
}

pub fn place(graph: &Graph, items: &mut Items) {
    let (mut columns, column_of) = gather(items);
    separate(items, &column_of, &mut columns);
    let order = left_to_right(&columns);
    let mut xs = fix_in_rounds(&columns, &order);
    centre_meetings(graph, items, &column_of, &columns, &order, &mut xs);
    items.all.iter_mut().for_each(|(id, item)| item.x = xs[column_of[id]]);
}

fn gather(items: &Items) -> (Vec<Column>, SecondaryMap<ItemId, usize>) {
    let (mut columns, mut column_of) = (Vec::<Column>::new(), SecondaryMap::with_capacity(items.all.len()));
    for (id, item) in &items.all {
        let anchor = match item.stands {
            Stands::Below(above) => {
                column_of[id] = column_of[above];
                continue;
            }
            Stands::Near(other, offset) | Stands::Aside(other, offset) => {
                Some(Anchor { column: column_of[other], offset })
            }
            Stands::Anywhere => (!columns.is_empty()).then_some(Anchor { column: 0, offset: 0 }),
        };
        column_of[id] = columns.len();
        let round = anchor.map_or(0, |anchor| columns[anchor.column].round + 1);
        columns.push(Column { anchor, round, ..Column::default() });
    }
    let last = columns.iter().map(|column| column.round + 1).max().unwrap_or(0);
    for (id, _) in items.all.iter().filter(|(_, item)| matches!(item.stands, Stands::Aside(..))) {
        columns[column_of[id]].round = last;
    }
    (columns, column_of)
}

/// Sweeps down the layers and keeps each new item clear of its two neighbours.
/// Items that become neighbours later were held apart by what was between them.
fn separate(items: &Items, column_of: &SecondaryMap<ItemId, usize>, columns: &mut [Column]) {
    let order = items.left_to_right();
    let item = |rank: usize| &items.all[order[rank]];
    let (mut starting, mut ending): (Vec<_>, Vec<_>) = ((0..order.len()).collect(), (0..order.len()).collect());
    starting.sort_by_key(|&rank| item(rank).top);
    ending.sort_by_key(|&rank| item(rank).bottom);
    let (mut present, mut ending) = (BTreeSet::new(), ending.into_iter().peekable());
    let mut keep_apart = |left: usize, right: usize| {
        let least_distance = item(left).right + item(right).left;
        let (left, right) = (column_of[order[left]], column_of[order[right]]);
        columns[left].right.push(Neighbour { column: right, least_distance });
        columns[right].left.push(Neighbour { column: left, least_distance });
    };
    for new in starting.chunk_by(|&first, &second| item(first).top == item(second).top) {
        let layer = item(new[0]).top;
        while let Some(ended) = ending.next_if(|&rank| item(rank).bottom < layer) {
            present.remove(&ended);
        }
        present.extend(new);
        for &rank in new {
            if let Some(&left) = present.range(..rank).next_back() {
                keep_apart(left, rank);
            }
            if let Some(&right) = present.range(rank + 1..).next().filter(|&&right| item(right).top < layer) {
                keep_apart(rank, right);
            }
        }
    }
}

/// The columns, each after those to its left. Columns are paths of one ordered tree, so they never cross.
fn left_to_right(columns: &[Column]) -> Vec<usize> {
    let mut waiting: Vec<_> = columns.iter().map(|column| column.left.len()).collect();
    let mut order: Vec<_> = (0..columns.len()).filter(|&column| waiting[column] == 0).collect();
    let mut done = 0;
    while let Some(&column) = order.get(done) {
        done += 1;
        for &Neighbour { column: right, .. } in &columns[column].right {
            waiting[right] -= 1;
            if waiting[right] == 0 {
                order.push(right);
            }
        }
    }
    debug_assert_eq!(order.len(), columns.len());
    order
}

impl Column {
    fn least(&self, xs: &[i32]) -> i32 {
        self.left.iter().map(|left| xs[left.column] + left.least_distance).max().unwrap_or(-UNBOUNDED)
    }

    fn most(&self, xs: &[i32]) -> i32 {
        self.right.iter().map(|right| xs[right.column] - right.least_distance).min().unwrap_or(UNBOUNDED)
    }

    fn wish(&self, xs: &[i32]) -> i32 {
        self.anchor.map_or(0, |anchor| xs[anchor.column] + anchor.offset)
    }
}

fn fix_in_rounds(columns: &[Column], order: &[usize]) -> Vec<i32> {
    // For a column that is not yet fixed, these are the bounds that the fixed ones set.
    let (mut least, mut most) = (vec![0; columns.len()], vec![0; columns.len()]);
    for round in 1..=columns.iter().map(|column| column.round).max().unwrap_or(0) {
        let open = || order.iter().map(|&id| (id, &columns[id])).filter(|(_, column)| column.round >= round);
        open().rev().for_each(|(id, column)| most[id] = column.most(&most));
        for (id, column) in open() {
            least[id] = column.least(&least);
            if column.round == round {
                least[id] = column.wish(&least).max(least[id]).min(most[id]);
                most[id] = least[id];
            }
        }
    }
    least
}

/// Slides each column that starts where edges meet towards the middle of those edges, as far as there is room.
fn centre_meetings(
    graph: &Graph,
    items: &Items,
    column_of: &SecondaryMap<ItemId, usize>,
    columns: &[Column],
    order: &[usize],
    xs: &mut [i32],
) {
    let mut sources = vec![Vec::new(); columns.len()];
    for (id, edge) in &graph.edges {
        let (source, target) = (items.lanes[id].unwrap_or(items.boxes[edge.from]), items.boxes[edge.to]);
        if items.all[source].bottom + 1 == items.all[target].top && matches!(items.all[target].stands, Stands::Near(..))
        {
            sources[column_of[target]].push(column_of[source]);
        }
    }
    for &id in order.iter().chain(order.iter().rev()).filter(|&&id| columns[id].anchor.is_some()) {
        let above = || sources[id].iter().map(|&source| xs[source]);
        let middle = above().min().zip(above().max()).map(|(left, right)| ((left + right) / 2) & !1);
        xs[id] = middle.unwrap_or_else(|| columns[id].wish(xs)).max(columns[id].least(xs)).min(columns[id].most(xs));
    }
}
