//! Reading a file of remarks, on all threads.

use std::ops::Range;

use memchr::memmem;
use rayon::prelude::*;

use super::parser::{Mistake, parse};
use super::remark::Remark;

/// A thread parses about this many bytes at a time.
const BATCH: usize = 256 << 10;

/// How each remark starts and ends. YAML allows neither within a document.
const START: &[u8] = b"\n---";
const END: &[u8] = b"\n...";

/// What a file holds.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct RemarkFile {
    /// In the order in which the passes made them.
    pub remarks: Vec<Remark>,
    /// The file ends within a remark, as when the compiler crashed or is still writing. That one is left out.
    pub is_cut_short: bool,
}

/// Why a file gives no remarks.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub enum ReadError {
    /// It is in LLVM's binary format.
    #[error(
        "these remarks are in LLVM's bitstream format; convert them with `llvm-remarkutil bitstream2yaml`, \
         or compile with `-fsave-optimization-record=yaml`"
    )]
    Bitstream,
    /// It is not YAML, or not remarks.
    #[error("{0}")]
    Mistake(Mistake),
}

/// Reads what `-fsave-optimization-record`, `-pass-remarks-output` and their like write.
pub fn read(bytes: &[u8]) -> Result<RemarkFile, ReadError> {
    if bytes.starts_with(b"RMRK") {
        return Err(ReadError::Bitstream);
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let whole = whole_remarks(bytes);
    let parsed: Vec<_> = batches(whole)
        .into_par_iter()
        .map(|batch| (batch.start, parse(&String::from_utf8_lossy(&whole[batch]))))
        .collect();

    let mut remarks = Vec::new();
    for (start, batch) in parsed {
        let lines_before = || memchr::memchr_iter(b'\n', &whole[..start]).count();
        remarks.extend(batch.map_err(|it| ReadError::Mistake(Mistake { line: lines_before() + it.line, ..it }))?);
    }
    Ok(RemarkFile { remarks, is_cut_short: whole.len() < bytes.len() })
}

/// `bytes` without a last remark that lacks its end. Where none has one, as YAML allows, all count as whole.
fn whole_remarks(bytes: &[u8]) -> &[u8] {
    let Some(end) = memmem::rfind(bytes, END).map(|at| at + END.len()) else { return bytes };
    let rest = &bytes[end..];
    if rest.trim_ascii_start().starts_with(b"-") {
        &bytes[..end + memmem::rfind(rest, START).unwrap_or(0)]
    } else {
        bytes
    }
}

/// Ranges of whole remarks that together cover `bytes`.
fn batches(bytes: &[u8]) -> Vec<Range<usize>> {
    let end_of_batch = |start: usize| {
        let later = bytes.get(start + BATCH..).and_then(|rest| memmem::find(rest, b"\n--- "));
        later.map_or(bytes.len(), |at| start + BATCH + at + 1)
    };
    let next = |last: &Range<usize>| (last.end < bytes.len()).then(|| last.end..end_of_batch(last.end));
    std::iter::successors(Some(0..end_of_batch(0)), next).collect()
}
