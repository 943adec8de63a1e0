//! The characters that lines are made of.

use crate::graph::{Charset, Direction};

/// A kind of line. Where kinds meet, the later one shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Stroke {
    Solid,
    Dashed,
    Double,
}

/// The line from a cell's middle to one of its sides.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Arm {
    pub stroke: Stroke,
    pub heavy: bool,
}

/// Up, down, left and right, as in [`Direction`].
pub type Arms = [Option<Arm>; 4];

/// By the arms as digits of a number: absent, light or heavy.
const SOLID: &str = " ╶╺╴─╼╸╾━╷┌┍┐┬┮┑┭┯╻┎┏┒┰┲┓┱┳╵└┕┘┴┶┙┵┷│├┝┤┼┾┥┽┿╽┟┢┧╁╆┪╅╈╹┖┗┚┸┺┛┹┻╿┞┡┦╀╄┩╃╇┃┠┣┨╂╊┫╉╋";
/// By the arms as bits.
const DOUBLE: &str = " ═══║╔╗╦║╚╝╩║╠╣╬";

pub fn line(arms: Arms, charset: Charset) -> char {
    let stroke = arms.iter().flatten().map(|arm| arm.stroke).max().unwrap_or(Stroke::Solid);
    let heavy = arms.iter().flatten().any(|arm| arm.heavy);
    let bits = arms.iter().fold(0, |bits, arm| bits * 2 + usize::from(arm.is_some()));
    let (is_vertical, is_horizontal) = (bits & 0b0011 == 0, bits & 0b1100 == 0);
    if charset == Charset::Ascii {
        let (vertical, horizontal) = match stroke {
            Stroke::Solid if heavy => ('#', '#'),
            Stroke::Solid => ('|', '-'),
            Stroke::Dashed => (':', '.'),
            Stroke::Double => ('^', '='),
        };
        return match (is_vertical, is_horizontal) {
            (true, _) => vertical,
            (_, true) => horizontal,
            _ => '+',
        };
    }
    let weights = arms.iter().fold(0, |digits, arm| digits * 3 + arm.map_or(0, |arm| 1 + usize::from(arm.heavy)));
    let nth = |table: &str, index| table.chars().nth(index).unwrap_or(' ');
    match (stroke, nth(SOLID, weights)) {
        (Stroke::Double, _) => nth(DOUBLE, bits),
        (Stroke::Dashed, '│') => '┆',
        (Stroke::Dashed, '┃') => '┇',
        (Stroke::Dashed, '─') => '┄',
        (Stroke::Dashed, '━') => '┅',
        (Stroke::Dashed, corner) => rounded(corner),
        (Stroke::Solid, solid) => solid,
    }
}

pub fn rounded(corner: char) -> char {
    match corner {
        '┌' => '╭',
        '┐' => '╮',
        '└' => '╰',
        '┘' => '╯',
        other => other,
    }
}

pub fn arrowhead(direction: Direction, charset: Charset) -> char {
    let arrows = if charset == Charset::Ascii { ['^', 'v', '<', '>'] } else { ['▲', '▼', '◀', '▶'] };
    arrows[direction as usize]
}

pub fn mark(charset: Charset) -> char {
    if charset == Charset::Ascii { '*' } else { '●' }
}
