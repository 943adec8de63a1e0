//! IR as text: the lazy document, its parser and its printer.
