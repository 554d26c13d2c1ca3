//! `600ms`, `59.94hz`, or a constant `Duration`.

use syn::parse::{Parse, ParseStream};
use syn::{Expr, Lit};

const NANOS_PER_SECOND: u128 = 1_000_000_000;

pub enum Tick {
    Nanoseconds(u64),
    Constant(Box<Expr>),
}

impl Parse for Tick {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let expr: Expr = input.parse()?;
        let mut bare = &expr;
        while let Expr::Group(group) = bare {
            bare = &group.expr;
        }
        let length = match bare {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Int(number) => nanoseconds(number.base10_digits(), number.suffix()),
                Lit::Float(number) => nanoseconds(number.base10_digits(), number.suffix()),
                _ => Err(NEEDS_UNIT),
            },
            Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Neg(_)) => Err(OUT_OF_RANGE),
            _ => return Ok(Self::Constant(Box::new(expr))),
        };
        length.map(Self::Nanoseconds).map_err(|message| syn::Error::new_spanned(&expr, message))
    }
}

const NEEDS_UNIT: &str =
    "a tick is a number joined to `hz`, `s`, `ms`, `us` or `ns`, as in `600ms`, or a const `Duration`";
const OUT_OF_RANGE: &str = "a tick must last at least a nanosecond, and less than 500 years";

/// In whole numbers, so that `0.1s` is exact. It rounds down, so that a second holds all the ticks of `60hz`.
fn nanoseconds(digits: &str, unit: &str) -> Result<u64, &'static str> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let scaled: u128 = format!("{whole}{fraction}").parse().map_err(|_| NEEDS_UNIT)?;
    let scale = 10u128.checked_pow(fraction.len() as u32).ok_or(OUT_OF_RANGE)?;
    let (unit, over, under) = match unit.to_lowercase().as_str() {
        "hz" => (NANOS_PER_SECOND, scale, scaled),
        "s" => (NANOS_PER_SECOND, scaled, scale),
        "ms" => (1_000_000, scaled, scale),
        "us" | "µs" | "μs" => (1_000, scaled, scale),
        "ns" => (1, scaled, scale),
        _ => return Err(NEEDS_UNIT),
    };
    let length = unit.checked_mul(over).and_then(|product| product.checked_div(under));
    length.and_then(|length| u64::try_from(length).ok()).filter(|&length| length > 0).ok_or(OUT_OF_RANGE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_exact() {
        let lengths = [("600", "ms"), ("0.1", "s"), ("60", "hz"), ("59.94", "Hz"), ("0.5", "hz"), ("250", "us")];
        let expected = [600_000_000, 100_000_000, 16_666_666, 16_683_350, 2_000_000_000, 250_000];
        assert_eq!(lengths.map(|(digits, unit)| nanoseconds(digits, unit)), expected.map(Ok));
    }

    #[test]
    fn impossible_lengths_are_refused() {
        for (digits, unit) in [("0", "ms"), ("0", "hz"), ("0.5", "ns"), ("99999999999999999999", "s")] {
            assert_eq!(nanoseconds(digits, unit), Err(OUT_OF_RANGE));
        }
        assert_eq!(nanoseconds("600", ""), Err(NEEDS_UNIT));
    }
}
