//! Numbers as people type them, and as they like to read them.

use std::time::Duration;

pub fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// `value` to four significant digits, or to the nearest whole number if that keeps more.
pub fn rounded(value: f64) -> f64 {
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 12.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value)
}

pub fn positive(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (1e-6..=1e9).contains(number)).ok_or("give a number above 0, up to 1e9")
}
