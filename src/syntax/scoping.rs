//! Following debug info to its scopes without parsing it. Each instruction has a location, so parsing them all a second
//! time would take as long as reading the code.

use memchr::{memchr, memchr3};

use super::Document;
use super::lexer::decimal;
use crate::ir::Md;

/// What a metadata node is, and where it belongs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Scoping {
    pub kind: ScopingKind,
    pub scope: Option<Md>,
    pub inlined_at: Option<Md>,
}

/// The kinds of node that tie code to its source.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum ScopingKind {
    Location,
    Subprogram,
    LexicalBlock,
    Variable,
    Label,
    Other,
}

impl Document {
    /// The scoping of a numbered node of the file, unless the node is laid out in an unusual way.
    pub fn scoping(&self, md: Md) -> Option<Scoping> {
        let Md::Node(number) = md else { return None };
        let text = &self.text()[self.node_span(number)?.range()][1..];
        let text = &text[text.iter().position(|&byte| byte == b'!')? + 1..];
        let kind = match () {
            () if text.starts_with(b"DILocation") => ScopingKind::Location,
            () if text.starts_with(b"DILocalVariable") => ScopingKind::Variable,
            () if text.starts_with(b"DILexicalBlock") => ScopingKind::LexicalBlock,
            () if text.starts_with(b"DISubprogram") => ScopingKind::Subprogram,
            () if text.starts_with(b"DILabel") => ScopingKind::Label,
            () => ScopingKind::Other,
        };
        let (mut scoping, mut rest) = (Scoping { kind, scope: None, inlined_at: None }, text);
        if matches!(kind, ScopingKind::Subprogram | ScopingKind::Other) {
            return Some(scoping);
        }
        loop {
            let (before, found) = rest.split_at(memchr3(b'!', b'"', b')', rest)?);
            rest = &found[1..];
            match found[0] {
                b')' => return Some(scoping),
                b'"' => rest = &rest[memchr(b'"', rest)? + 1..],
                _ => {
                    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
                    let node = Some(Md::Node(decimal(&rest[..digits])?.try_into().ok()?));
                    match before.trim_ascii_end().strip_suffix(b":")? {
                        label if label.ends_with(b"scope") => scoping.scope = node,
                        label if label.ends_with(b"inlinedAt") => scoping.inlined_at = node,
                        _ => {}
                    }
                    if rest.get(digits) == Some(&b')') || kind != ScopingKind::Location && scoping.scope.is_some() {
                        return Some(scoping);
                    }
                }
            }
        }
    }
}
