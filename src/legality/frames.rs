//! How much stack sharing may cost.

/// A frame may grow by this many bytes, or by this part of itself if that is more.
const SLACK: u64 = 64;
const SLACK_DIVISOR: u64 = 4;

/// The most bytes that a stack frame of this size may grow to.
pub(crate) fn frame_limit(bytes: u64) -> u64 {
    bytes.saturating_add(SLACK.max(bytes / SLACK_DIVISOR))
}
