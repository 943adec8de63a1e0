//! What a user is working on: places, marks, history and reloads.

mod bookmark;
mod catalog;
mod changes;
mod coverage;
mod draft;
mod history;
mod kept_blocks;
mod listing;
mod marks;
pub mod names;
mod opt_pair;
mod place;
pub mod references;
mod region;
pub mod remarks;
mod sheet;
mod skeleton;
mod source_map;

pub use bookmark::Bookmark;
pub use catalog::{Catalog, title};
pub use changes::changed_globals;
pub use coverage::{Cover, Coverage, Start};
pub use draft::Draft;
pub use history::History;
pub use kept_blocks::KeptBlocks;
pub use listing::{Listing, ListingRow, RowKind};
pub use marks::{KeptMarks, Marks};
pub use opt_pair::opt_pair;
pub use place::{Excerpt, Place, PlaceError};
pub use region::MarkedRegion;
pub use sheet::Sheet;
pub use source_map::SourceMap;
