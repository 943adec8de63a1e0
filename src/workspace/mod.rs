//! What a user is working on: marks, history, reloads and exports.

mod place;

pub use place::{Excerpt, Place, PlaceError};
