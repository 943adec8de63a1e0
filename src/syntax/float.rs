//! Floating-point literals, in the notation of LLVM 23 and in the one before it.
//!
//! | `float`        | Up to LLVM 22        | LLVM 23                       |
//! |----------------|----------------------|-------------------------------|
//! | One and a half | `1.500000e+00`       | `1.500000e+00`, `0x1.8p+0`    |
//! | One tenth      | `0x3FB99999A0000000` | `1.000000e-01`, `f0x3DCCCCCD` |
//! | Infinity       | `0x7FF0000000000000` | `+inf`                        |
//!
//! The older notation has no rounding: it gives a `double` that must fit the type exactly, or the bits after a letter
//! that names the format. LLVM 23 still reads it.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use crate::ir::{FloatKind, FloatLiteral, Notation};

/// Calls a function that is generic over the format. A `ppc_fp128` is taken for the first of its two doubles.
macro_rules! in_format {
    ($kind:expr, $function:ident($argument:expr)) => {
        match $kind {
            FloatKind::Half => $function::<Half>($argument),
            FloatKind::Bfloat => $function::<BFloat>($argument),
            FloatKind::Float => $function::<Single>($argument),
            FloatKind::Double | FloatKind::PpcFp128 => $function::<Double>($argument),
            FloatKind::X86Fp80 => $function::<X87DoubleExtended>($argument),
            FloatKind::Fp128 => $function::<Quad>($argument),
        }
    };
}

/// The number that every release reads `text` as, if they all read it.
pub(super) fn read_llvm22(text: &str, kind: FloatKind) -> Option<FloatLiteral> {
    let bits = match text.strip_prefix("0x") {
        Some(tagged) if tagged.starts_with(['H', 'R', 'K', 'L', 'M']) => tagged_bits(tagged, kind)?,
        Some(digits) => from_double(f64::from_bits(u64::from_str_radix(digits, 16).ok()?), kind)?,
        None => {
            let value: f64 = text.parse().ok().filter(|_| text.contains('.'))?;
            let bits = from_double(value, kind)?;
            // Only LLVM 23 prints these formats as decimals.
            if kind.bits() == 16 && short_decimal(value).is_some() {
                return Some(FloatLiteral { bits, notation: Notation::Llvm23 });
            }
            bits
        }
    };
    Some(FloatLiteral { bits, notation: Notation::Llvm22 })
}

/// The number that `text` is in the notation that came with LLVM 23.
pub(super) fn read_llvm23(text: &str, kind: FloatKind) -> Option<FloatLiteral> {
    let bits = match text.strip_prefix("f0x") {
        Some(digits) => hexadecimal(digits).filter(|_| digits.len() == hex_digits(kind))?,
        None => value_bits(text, kind)?,
    };
    // What both notations print alike is one constant.
    let is_common = as_double(bits, kind).and_then(short_decimal).is_some();
    Some(FloatLiteral { bits, notation: if is_common { Notation::Llvm22 } else { Notation::Llvm23 } })
}

/// A number as LLVM prints it.
pub(super) fn text(FloatLiteral { bits, notation }: FloatLiteral, kind: FloatKind) -> String {
    let digits = hex_digits(kind);
    match (notation, as_double(bits, kind), kind) {
        (Notation::Llvm23, ..) => {
            let short = in_format!(kind, approximate(bits));
            if value_bits(&short, kind) == Some(bits) { short } else { format!("f0x{bits:0digits$X}") }
        }
        (_, Some(value), _) => short_decimal(value).unwrap_or_else(|| format!("0x{:X}", value.to_bits())),
        (.., FloatKind::Half) => format!("0xH{bits:04X}"),
        (.., FloatKind::Bfloat) => format!("0xR{bits:04X}"),
        (.., FloatKind::X86Fp80) => format!("0xK{bits:020X}"),
        (.., FloatKind::Fp128) => format!("0xL{:032X}", bits.rotate_left(64)),
        _ => format!("0xM{:032X}", bits.rotate_left(64)),
    }
}

fn hex_digits(kind: FloatKind) -> usize {
    kind.bits() as usize / 4
}

fn hexadecimal(digits: &str) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok()
}

/// The bits in `H3C00` and its kin. The wide formats come as two numbers, of which the second may be short.
fn tagged_bits(tagged: &str, kind: FloatKind) -> Option<u128> {
    let (tag, digits) = tagged.split_at(1);
    let word =
        |digits: &str| if digits.is_empty() { Some(0) } else { hexadecimal(digits).filter(|_| digits.len() <= 16) };
    let (high, low) = match (tag, kind) {
        ("H", FloatKind::Half) | ("R", FloatKind::Bfloat) => return hexadecimal(digits).filter(|bits| bits >> 16 == 0),
        ("K", FloatKind::X86Fp80) => digits.split_at_checked(4).unwrap_or((digits, "")),
        ("L", FloatKind::Fp128) | ("M", FloatKind::PpcFp128) => {
            digits.split_at_checked(16).map_or((digits, ""), |(low, high)| (high, low))
        }
        _ => return None,
    };
    Some(word(high)? << 64 | word(low)?)
}

/// The bits of `value` in the format `kind`, if it fits exactly.
fn from_double(value: f64, kind: FloatKind) -> Option<u128> {
    fn narrow<F: FloatConvert<Double>>(bits: u128) -> Option<u128>
    where
        Double: FloatConvert<F>,
    {
        Some(convert::<Double, F>(bits)).filter(|&narrow| convert::<F, Double>(narrow) == bits)
    }
    let bits = value.to_bits().into();
    match kind {
        FloatKind::Half => narrow::<Half>(bits),
        FloatKind::Bfloat => narrow::<BFloat>(bits),
        FloatKind::Float => narrow::<Single>(bits),
        FloatKind::Double => Some(bits),
        FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => None,
    }
}

/// The `double` that stands for a number, in the two formats that LLVM 22 prints as one.
fn as_double(bits: u128, kind: FloatKind) -> Option<f64> {
    let bits = match kind {
        FloatKind::Float => convert::<Single, Double>(bits),
        FloatKind::Double => bits,
        _ => return None,
    };
    Some(f64::from_bits(bits as u64))
}

/// Unlike the arithmetic conversion, this leaves a signalling NaN signalling.
fn convert<From: FloatConvert<To>, To: Float>(bits: u128) -> u128 {
    let value = From::from_bits(bits);
    let converted = value.convert(&mut false).value.to_bits();
    if value.is_signaling() { converted & !quiet_bit::<To>() } else { converted }
}

/// The bit that makes a NaN quiet. Those below it are the payload.
fn quiet_bit<F: Float>() -> u128 {
    1 << (F::PRECISION - 2)
}

/// Six digits, if they give exactly this `double`.
fn short_decimal(value: f64) -> Option<String> {
    let short = format!("{value:.5e}");
    let (digits, exponent) = short.split_once('e').filter(|_| short.parse() == Ok(value))?;
    Some(format!("{digits}0e{:+03}", exponent.parse::<i32>().ok()?))
}

/// The bits of a decimal, a hexadecimal fraction, an infinity or a NaN, unless it is out of range.
fn value_bits(text: &str, kind: FloatKind) -> Option<u128> {
    let bits = in_format!(kind, rounded(text))?;
    // Only an ordinary number has a second double, and the library panics on some of the others.
    let first = Double::from_bits(bits);
    if kind == FloatKind::PpcFp128 && first.is_normal() {
        return (!first.is_largest()).then(|| rounded::<DoubleDouble>(text))?;
    }
    Some(bits)
}

fn rounded<F: Float>(text: &str) -> Option<u128> {
    let text = text.trim_start_matches('+').replace("qnan", "nan");
    let read = F::from_str_r(&text, Round::NearestTiesToEven).ok()?;
    let vanishes = read.status.contains(Status::UNDERFLOW) && read.value.is_zero();
    (!vanishes && !read.status.contains(Status::OVERFLOW)).then(|| read.value.to_bits())
}

/// Six digits, or a name.
fn approximate<F: Float>(bits: u128) -> String {
    let value = F::from_bits(bits);
    let sign = if value.is_negative() { '-' } else { '+' };
    match bits & (quiet_bit::<F>() - 1) {
        _ if value.is_finite() => format!("{value:#padding$.6}", padding = 0),
        _ if value.is_infinite() => format!("{sign}inf"),
        payload if value.is_signaling() => format!("{sign}snan(0x{payload:X})"),
        0 => format!("{sign}qnan"),
        payload => format!("{sign}nan(0x{payload:X})"),
    }
}
