//! A growing tree that finds ancestors in logarithmic time, however deep it is.

/// Vertices are numbered as they are added, from [`Tree::ROOT`].
#[derive(Clone, Debug)]
pub(super) struct Tree(Vec<Vertex>);

#[derive(Clone, Copy, Debug, Default)]
struct Vertex {
    parent: usize,
    /// An ancestor, so chosen that the lengths of the jumps form a skew-binary number.
    jump: usize,
    depth: u32,
}

impl Default for Tree {
    fn default() -> Self {
        Self(vec![Vertex::default()])
    }
}

impl Tree {
    pub const ROOT: usize = 0;

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add_below(&mut self, parent: usize) -> usize {
        let above = self.0[parent];
        let (once, twice) = (self.0[above.jump], self.0[self.0[above.jump].jump]);
        let jump = if above.depth - once.depth == once.depth - twice.depth { once.jump } else { parent };
        self.0.push(Vertex { parent, jump, depth: above.depth + 1 });
        self.0.len() - 1
    }

    pub fn parent(&self, vertex: usize) -> usize {
        self.0[vertex].parent
    }

    /// The child of `ancestor` on the way down to `vertex`.
    pub fn child_towards(&self, ancestor: usize, vertex: usize) -> usize {
        self.at_depth(vertex, self.0[ancestor].depth + 1)
    }

    /// The lowest vertex that is above, or is, both.
    pub fn common(&self, first: usize, second: usize) -> usize {
        let (mut first, mut second) =
            (self.at_depth(first, self.0[second].depth), self.at_depth(second, self.0[first].depth));
        while first != second {
            let (left, right) = (self.0[first], self.0[second]);
            (first, second) =
                if left.jump == right.jump { (left.parent, right.parent) } else { (left.jump, right.jump) };
        }
        first
    }

    fn at_depth(&self, mut vertex: usize, depth: u32) -> usize {
        while self.0[vertex].depth > depth {
            let Vertex { parent, jump, .. } = self.0[vertex];
            vertex = if self.0[jump].depth >= depth { jump } else { parent };
        }
        vertex
    }
}
