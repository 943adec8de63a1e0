//! Drawing a control-flow graph on a character grid.
