//! How a remark reads, wherever it shows.

use super::rich::Rich;
use super::theme::Role;
use crate::remarks::Kind;
use crate::workspace::remarks::ListedRemark;

/// How many bytes of a message are shown.
const LONGEST: usize = 2_000;

/// The sign of a kind, which needs no colour to be told from the others.
pub fn remark_sign(kind: Kind) -> Rich {
    match kind {
        Kind::Failure => Rich::new(Role::Error, "!"),
        Kind::Missed => Rich::new(Role::Warning, "✗"),
        Kind::Passed => Rich::new(Role::Good, "✓"),
        Kind::Analysis | Kind::AnalysisFPCommute | Kind::AnalysisAliasing => Rich::new(Role::Accent, "i"),
    }
}

/// The sign, the pass and the message, and then all else that is known of a remark.
pub fn remark_text(listed: &ListedRemark) -> Rich {
    let ListedRemark { remark, count, message, .. } = listed;
    let details = [
        listed.line(),
        remark.hotness.map(|hotness| format!("hotness {hotness}")),
        (*count > 1).then(|| format!("{count} times")),
        listed.related_lines(),
        listed.caveat(),
    ];
    let details: String = details.into_iter().flatten().map(|detail| format!(" · {detail}")).collect();
    let message = &message[..message.floor_char_boundary(LONGEST)];
    remark_sign(remark.kind).with(Role::Strong, format!(" {} ", remark.pass)).text(message).dim(details)
}
