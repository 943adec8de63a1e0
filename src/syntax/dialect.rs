//! Telling a file's dialect from its text.

use memchr::memchr;

use super::lexer::{Lexer, find_tokens};
use crate::ir::{Dialect, Markers, Newline, Pointers};

pub(super) fn detect(text: &[u8]) -> Dialect {
    // A file that mixes the two spellings is only read by releases that ignore pointees.
    let pointers = if find_tokens(text, b"ptr").any(|token| token.span.range().len() == 3) {
        Pointers::Opaque
    } else if find_tokens(text, b"*").next().is_some() {
        Pointers::Typed
    } else {
        Pointers::Unstated
    };
    let takes_pointer_first = find_tokens(text, b"@llvm.lifetime.").next().is_some_and(|name| {
        let mut lexer = Lexer::new(text, name.end());
        lexer.next();
        lexer.slice(lexer.peek()) == b"ptr"
    });
    let ends_with_return = memchr(b'\n', text).is_some_and(|end| text[..end].ends_with(b"\r"));
    Dialect {
        pointers,
        markers: if takes_pointer_first { Markers::Bare } else { Markers::Sized },
        newline: if ends_with_return { Newline::CrLf } else { Newline::Lf },
    }
}
