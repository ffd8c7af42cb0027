//! Line charts, whose colours come from the style sheet.

use maud::{Markup, html};

use crate::text::{number, px};

const LEFT: f64 = 44.0;
const BOTTOM: f64 = 24.0;
const TOP: f64 = 20.0;
const RIGHT: f64 = 16.0;

pub struct Chart {
    pub size: (f64, f64),
    /// The ends of each axis.
    pub x: (f64, f64),
    pub y: (f64, f64),
}

/// One point of a line, within a band that may have no height.
#[derive(Clone, Copy)]
pub struct Sample {
    pub x: f64,
    pub y: f64,
    pub band: (f64, f64),
}

impl Sample {
    pub fn new(x: impl Into<f64>, y: f64) -> Self {
        Self { x: x.into(), y, band: (y, y) }
    }
}

/// The least and the greatest of the values, kept apart.
pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let ends = values.filter(|value| value.is_finite()).map(|value| (value, value));
    match ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0)) {
        (low, high) if high - low > high.abs() * 1e-6 => (low, high),
        (low, _) => (low, low + (low.abs() / 10.0).max(1.0)),
    }
}

/// The range widened to round numbers.
pub fn rounded_out((low, high): (f64, f64)) -> (f64, f64) {
    let step = step(high - low, 5.0);
    ((low / step).floor() * step, (high / step).ceil() * step)
}

fn step(span: f64, most: f64) -> f64 {
    let steps = (-12..120).flat_map(|power| [1.0, 2.0, 5.0].map(|lead| lead * 10_f64.powi(power)));
    steps.into_iter().find(|step| span / step <= most + 1e-9).unwrap_or(span)
}

fn ticks((low, high): (f64, f64), step: f64) -> impl Iterator<Item = f64> {
    let first = (low / step - 1e-9).ceil();
    let ticks = (0..24).map(move |index| (first + f64::from(index)) * step);
    ticks.take_while(move |&tick| tick <= high + step * 1e-9)
}

fn share(value: f64, (low, high): (f64, f64)) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

impl Chart {
    pub fn across(&self, x: f64) -> f64 {
        px(LEFT + share(x, self.x) * (self.size.0 - LEFT - RIGHT))
    }

    pub fn down(&self, y: f64) -> f64 {
        px(self.size.1 - BOTTOM - share(y, self.y) * (self.size.1 - BOTTOM - TOP))
    }

    /// The axes, around the marks. The horizontal one counts.
    pub fn draw(&self, description: &str, label: fn(f64) -> String, marks: &Markup) -> Markup {
        let (width, height) = self.size;
        let columns = step(self.x.1 - self.x.0, (width / 70.0).min(12.0)).max(1.0);
        let rows = step(self.y.1 - self.y.0, (height / 42.0).max(2.0));
        html! {
            svg.chart viewBox={"0 0 " (width) " " (height)} role="img" aria-label=(description) {
                @for tick in ticks(self.y, rows) {
                    line.grid x1=(LEFT) x2=(width - RIGHT) y1=(self.down(tick))
                        y2=(self.down(tick)) {}
                    text x=(LEFT - 8.0) y=(self.down(tick)) dy="4" text-anchor="end" {
                        (label(tick))
                    }
                }
                @for tick in ticks(self.x, columns) {
                    text x=(self.across(tick)) y=(height - 6.0) text-anchor="middle" {
                        (number(tick))
                    }
                }
                (marks)
            }
        }
    }

    pub fn line(&self, class: &str, samples: &[Sample]) -> Markup {
        let highs = samples.iter().map(|sample| (sample.x, sample.band.1));
        let lows = samples.iter().rev().map(|sample| (sample.x, sample.band.0));
        html! {
            g class={"series " (class)} {
                @if samples.iter().any(|sample| sample.band.0 < sample.band.1) {
                    polygon points=(self.points(highs.chain(lows))) {}
                }
                polyline points=(self.points(samples.iter().map(|sample| (sample.x, sample.y)))) {}
                @if let [only] = samples {
                    circle cx=(self.across(only.x)) cy=(self.down(only.y)) r="4" {}
                }
            }
        }
    }

    /// An upright rule, with a few words at its top.
    pub fn moment(&self, x: f64, words: &str) -> Markup {
        let (x, is_late) = (self.across(x), share(x, self.x) > 0.6);
        html! {
            line.moment x1=(x) x2=(x) y1="4" y2=(self.size.1 - BOTTOM) {}
            text x=(x) y="12" dx=(if is_late { -5 } else { 5 })
                text-anchor=[is_late.then_some("end")] { (words) }
        }
    }

    fn points(&self, points: impl Iterator<Item = (f64, f64)>) -> String {
        let points = points.map(|(x, y)| format!("{},{}", self.across(x), self.down(y)));
        points.collect::<Vec<_>>().join(" ")
    }
}
