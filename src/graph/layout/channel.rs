//! The rows between two layers, where edges run sideways.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Edges that may touch, since they share a source or a target. They get one horizontal track.
#[derive(Default)]
pub struct Net {
    /// The columns in which it reaches up to the layer above, and down to the layer below.
    pub tops: SmallVec<[i32; 2]>,
    pub bottoms: SmallVec<[i32; 2]>,
    /// The column of a lane that it joins in passing.
    pub through: Option<i32>,
    pub track: i32,
    /// Where two nets would each have to be above the other, one takes a second track, by way of an odd column.
    pub detour: Option<Detour>,
}

#[derive(Clone, Copy)]
pub struct Detour {
    pub track: i32,
    pub x: i32,
}

impl Net {
    fn span(&self) -> (i32, i32) {
        span(self.tops.iter().chain(&self.bottoms).chain(&self.through))
    }

    /// The higher a net should be to avoid crossings, the less this is.
    fn rank(&self) -> (u8, i32) {
        let (left, right) = self.span();
        let (first, last) = span(&self.tops);
        let goal = self.bottoms.first().copied().or(self.through);
        match goal {
            _ if self.bottoms.len() > 1 => (2, left - right),
            None => (0, right - left),
            Some(goal) if goal >= last => (1, -first),
            Some(goal) if goal <= first => (1, last),
            Some(_) => (3, right - left),
        }
    }
}

fn span<'a>(columns: impl IntoIterator<Item = &'a i32>) -> (i32, i32) {
    columns.into_iter().fold((i32::MAX, i32::MIN), |(left, right), &x| (left.min(x), right.max(x)))
}

/// Gives each net a track, and returns how many there are.
pub fn assign_tracks(nets: &mut [Net]) -> i32 {
    let bent: Vec<_> = (0..nets.len()).filter(|&net| nets[net].span().0 < nets[net].span().1).collect();
    if bent.is_empty() {
        return 0;
    }
    // A net that comes down in some column must turn off before another goes on down in it.
    let top_owners: FxHashMap<_, _> =
        bent.iter().flat_map(|&net| nets[net].tops.iter().map(move |&x| (x, net))).collect();
    let (mut below, mut waiting) = (vec![Vec::new(); nets.len()], vec![0; nets.len()]);
    for &net in &bent {
        for &above in nets[net].bottoms.iter().filter_map(|x| top_owners.get(x)).filter(|&&above| above != net) {
            below[above].push(net);
            waiting[net] += 1;
        }
    }
    let mut ready: BinaryHeap<_> =
        bent.iter().filter(|&&net| waiting[net] == 0).map(|&net| Reverse((nets[net].rank(), net))).collect();
    let (mut skyline, mut unvisited) = (Skyline::default(), bent.iter());
    loop {
        let id = if let Some(Reverse((_, id))) = ready.pop() {
            let net = &mut nets[id];
            net.track = skyline.stack(match &net.detour {
                Some(detour) => span(net.bottoms.iter().chain([&detour.x])),
                None => net.span(),
            });
            id
        } else if let Some(&id) = unvisited.find(|&&net| waiting[net] > 0 && !below[net].is_empty()) {
            let x = nets[id].bottoms[0] + 1;
            nets[id].detour = Some(Detour { track: skyline.stack(span(nets[id].tops.iter().chain([&x]))), x });
            id
        } else {
            return skyline.height;
        };
        for net in std::mem::take(&mut below[id]) {
            waiting[net] -= 1;
            if waiting[net] == 0 {
                ready.push(Reverse((nets[net].rank(), net)));
            }
        }
    }
}

/// How many tracks are taken, from each column on.
#[derive(Default)]
struct Skyline {
    steps: BTreeMap<i32, i32>,
    height: i32,
}

impl Skyline {
    /// Takes the first track that is below all others in these columns.
    fn stack(&mut self, (left, right): (i32, i32)) -> i32 {
        let at = |x| self.steps.range(..=x).next_back().map_or(0, |(_, &taken)| taken);
        let (mut track, beyond) = (at(left), at(right + 1));
        while let Some((&x, &taken)) = self.steps.range(left..=right).next() {
            track = track.max(taken);
            self.steps.remove(&x);
        }
        self.steps.extend([(left, track + 1), (right + 1, beyond)]);
        self.height = self.height.max(track + 1);
        track
    }
}
