//! IR as text: the lazy document, its parser and its printer.
//!
//! ```
//! use irx_tui::syntax::Document;
//!
//! let text = "define i32 @twice(i32 %n) {\n  %r = add i32 %n, %n\n  ret i32 %r\n}\n";
//! let document = Document::open(text.into());
//! let twice = document.lookup(document.pool.name("twice")).unwrap();
//! assert_eq!(document.function(twice).unwrap().all_insts().count(), 2);
//! assert_eq!(document.to_bytes(), text.as_bytes());
//! ```

mod block_address;
mod demangle;
mod diagnostic;
mod dialect;
mod document;
mod edits;
mod float;
mod index;
mod lexer;
mod lines;
mod lookup;
mod mentions;
mod overlay;
pub(crate) mod parser;
pub(crate) mod printer;
mod render;
mod scoping;
mod slice;
mod source_name;
mod write;

pub(crate) use demangle::{demangle, demangle_with_parameters};
pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::likely_meant;
pub use document::Document;
pub(crate) use document::Parsed;
pub use index::Global;
pub(crate) use index::GlobalKind;
pub(crate) use lookup::NotFound;
pub(crate) use parser::DEEPEST_NESTING;
pub(crate) use printer::{Detail, Numbering, Printer};
pub(crate) use scoping::ScopingKind;
pub(crate) use source_name::{abbreviate, bare_name, outermost_scope, unqualified, without_arguments};
