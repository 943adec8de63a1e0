//! Strongly connected components.

use rustc_hash::FxHashSet;

use crate::ir::Block;

/// The components of two or more blocks among `order`, which is a reverse postorder.
///
/// This is the second pass of Kosaraju's algorithm: in that order, what leads to a block and is not yet taken is its
/// component.
pub fn cycles<'a>(order: &[Block], predecessors: impl Fn(Block) -> &'a [Block]) -> Vec<Vec<Block>> {
    let (mut left, mut found) = (order.iter().copied().collect::<FxHashSet<_>>(), Vec::new());
    for &first in order {
        let (mut component, mut done) = (Vec::from_iter(left.take(&first)), 0);
        while let Some(&block) = component.get(done) {
            component.extend(predecessors(block).iter().filter(|from| left.remove(from)));
            done += 1;
        }
        found.extend((component.len() > 1).then_some(component));
    }
    found
}
