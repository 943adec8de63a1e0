//! Files, watching, and LLVM's own tools.
