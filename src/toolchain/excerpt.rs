//! What a program says, kept in bounded memory however much that is.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use crate::ir::printable;
use crate::wording::counted;

/// So many lines are kept from the start, which has the first error, and as many from the end, which has the last word.
const LINES_KEPT: usize = 2_500;

/// A line is cut after this many bytes.
const LONGEST_LINE: usize = 2_000;

/// Reads `pipe` to its end, and gives its first and last lines, safe to show.
pub(super) fn excerpt(pipe: impl Read) -> String {
    let mut pipe = BufReader::new(pipe);
    let (mut head, mut tail, mut left_out) = (Vec::new(), VecDeque::new(), 0);
    while let Some(line) = read_line(&mut pipe) {
        if head.len() < LINES_KEPT {
            head.push(line);
            continue;
        }
        tail.push_back(line);
        if tail.len() > LINES_KEPT {
            tail.pop_front();
            left_out += 1;
        }
    }
    let gap = (left_out > 0).then(|| format!("[{} left out]", counted(left_out, "line")).into_bytes());
    let lines = head.into_iter().chain(gap).chain(tail);
    lines.map(|line| printable(line.trim_ascii_end()).into_owned() + "\n").collect()
}

fn read_line(pipe: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    pipe.take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line).ok()?;
    if line.len() > LONGEST_LINE && !line.ends_with(b"\n") {
        pipe.skip_until(b'\n').ok()?;
        line.splice(LONGEST_LINE.., *b" [cut]");
    }
    (!line.is_empty()).then_some(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_middle_of_a_flood_is_left_out() {
        let numbers = |range: std::ops::Range<usize>| range.map(|number| format!("{number}\n")).collect::<String>();
        assert_eq!(excerpt(numbers(0..5_000).as_bytes()), numbers(0..5_000));
        let expected = numbers(0..2_500) + "[4000 lines left out]\n" + &numbers(6_500..9_000);
        assert_eq!(excerpt(numbers(0..9_000).as_bytes()), expected);
    }

    #[test]
    fn a_long_line_is_cut_and_the_next_is_whole() {
        let longest = "x".repeat(LONGEST_LINE);
        let said = format!("{longest}\n{longest}{longest}\nlast");
        assert_eq!(excerpt(said.as_bytes()), format!("{longest}\n{longest} [cut]\nlast\n"));
    }
}
