//! Code extraction: blocks leave their function, the *parent*, for a new one, the *child*.
//!
//! A [`Plan`] is a selection that was found eligible. Applying it runs the phases.
//!
//! ```
//! use irx_tui::extract::{Passing, Plan, Selection};
//! use irx_tui::{syntax::Document, trace::Trace};
//!
//! let text = "define i32 @f(i32 %n, ptr %p) {
//! entry:
//!   br label %work
//! work:
//!   %twice = add i32 %n, %n
//!   br label %done
//! done:
//!   ret i32 %twice
//! }";
//! let mut document = Document::open(text.into());
//! let f = document.definition_named("f")?;
//! let work = document.block_named(document.function(f).unwrap(), "work")?;
//! let plan = Plan::new(&document, f, Selection::Blocks(vec![work]), Passing::Pointers)?;
//! let extracted = plan.apply(&mut document, &mut Trace::off());
//! irx_tui::trace::check(&document)?;
//! assert_eq!(extracted.interface.signature, "void @f.work(i32 %n, ptr %twice.out)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod batch;
mod cold;
mod debug;
mod done;
mod eligibility;
mod extraction;
pub(crate) mod glue;
mod interface;
mod narration;
mod parent;
mod phases;
mod plan;
mod refusal;
mod region;
pub(crate) mod suggest;
mod together;

pub(crate) use batch::{Batch, Parent};
pub(crate) use cold::{Cold, Siblings};
pub(crate) use debug::new_subprogram;
pub use extraction::Passing;
pub(crate) use extraction::{CallSite, Extraction, Settings, Slots};
pub use interface::Interface;
pub(crate) use narration::PHASES;

pub use plan::{Extracted, Plan, Selection};
pub use refusal::Refusal;
pub(crate) use region::Region;
pub(crate) use suggest::{dominated_by, mend, mend_within, region_around};
pub(crate) use together::extract_all;

pub use crate::legality::Reason;
