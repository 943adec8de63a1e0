//! Finding each `blockaddress` in a text, since renumbering a function must rewrite those too.

use super::lexer::{self, Kind, Lexer, find_tokens};
use crate::ir::{Name, Pool, Span};

pub(super) struct BlockAddress {
    pub function: Name,
    pub block: Name,
    /// The block's name, with its `%`.
    pub span: Span,
}

pub(super) fn find_all<'a>(text: &'a [u8], pool: &'a Pool) -> impl Iterator<Item = BlockAddress> + 'a {
    find_tokens(text, b"blockaddress").filter_map(|word| {
        let mut lexer = Lexer::new(text, word.end());
        let [_, function, _, block] = std::array::from_fn(|_| lexer.next());
        let name = |token| lexer::name(pool, &lexer.slice(token)[1..]);
        (function.kind == Kind::Global && block.kind == Kind::Local).then(|| BlockAddress {
            function: name(function),
            block: name(block),
            span: block.span,
        })
    })
}
