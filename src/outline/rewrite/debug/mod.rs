//! Debug info for code that has several places in the source, such that no debugger shows a wrong one.
//!
//! An instruction's location is a stack of frames: its line, then each call that it was inlined at. The shared function
//! keeps the inner frames that all members agree on. It hangs them from a line in a file that does not exist, whose
//! name says that the code is shared, and lists the members' lines where those differ. The call of the shared function
//! gives the outer frames:
//!
//! ```text
//! #0  checksum at crc.h:14                                            the same in all members
//! #1  outlined_ir_func_… at <shared: rx line 11, tx line 22 of net.c>:1
//! #2  tx at net.c:18                                                  where the region began
//! ```
//!
//! Line 0 would be the usual way to say "no one line", but gdb then shows the line of whatever code lies before.

mod frames;
mod nodes;

pub use self::frames::SharedFrames;
pub use self::nodes::Locations;
