//! The last pass over a frame: nothing but plain text leaves for the terminal.

use ratatui::buffer::Buffer;

use crate::ir::printable;

/// The characters that the terminal shows.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Glyphs {
    #[default]
    Unicode,
    Ascii,
}

/// Replaces what the terminal would obey or could not show.
pub fn finish_frame(buffer: &mut Buffer, glyphs: Glyphs) {
    for cell in buffer.content.iter_mut().filter(|cell| !matches!(cell.symbol().as_bytes(), [b' '..=b'~'])) {
        let symbol = cell.symbol();
        if glyphs == Glyphs::Ascii {
            cell.set_char(symbol.chars().next().map_or(' ', ascii));
        } else if symbol == "\t" || printable(symbol.as_bytes()) != symbol {
            cell.set_char('\u{fffd}');
        }
    }
}

fn ascii(character: char) -> char {
    match character {
        '─' | '╴' | '╶' | '–' | '—' | '−' => '-',
        '│' | '╵' | '╷' | '▏' | '▎' => '|',
        '━' | '═' => '=',
        '┃' | '║' | '█' | '▌' | '▐' | '■' => '#',
        '╌' | '┄' | '┈' | '╍' | '┅' | '·' | '░' => '.',
        '╎' | '┆' | '┊' | '╏' | '┇' | '▒' => ':',
        '\u{2500}'..='\u{257f}' => '+',
        '▼' | '▾' | '↓' | '▽' => 'v',
        '▲' | '▴' | '↑' | '△' => '^',
        '◀' | '◂' | '←' | '◁' | '‹' => '<',
        '▶' | '▸' | '→' | '▷' | '›' | '↳' => '>',
        '●' | '•' | '◆' | '\u{2800}'..='\u{28ff}' => '*',
        '○' | '◇' | '◌' => 'o',
        '↺' | '↻' | '⟲' => '@',
        '✓' => '+',
        '✗' | '×' => 'x',
        '≠' => '!',
        '…' => '~',
        ' '..='~' => character,
        _ => '?',
    }
}
