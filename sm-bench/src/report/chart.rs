//! Horizontal bar charts with error bars, as SVG.

use super::{
    printable::printable,
    value::{Tone, Unit},
};
use crate::{error::Result, measure::stats::Summary};
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

const WIDTH: u32 = 900;
const BAR_PITCH: u32 = 24;
/// The heights above and below the bars.
const MARGINS: (u32, u32) = (52, 56);
const INK: RGBColor = RGBColor(0x1f, 0x23, 0x28);
const GRID: RGBColor = RGBColor(0xe4, 0xe8, 0xec);

pub(crate) struct Chart {
    pub(crate) title: String,
    /// What the axis measures, and what the error bars and marks mean.
    pub(crate) axis: String,
    pub(crate) unit: Unit,
    /// Where to draw a line across all bars.
    pub(crate) threshold: Option<f64>,
    pub(crate) bars: Vec<Bar>,
    /// A warning under the title, or nothing.
    pub(crate) caveat: String,
}

pub(crate) struct Bar {
    label: String,
    value: f64,
    error: (f64, f64),
    tone: Tone,
    remark: String,
}

impl Bar {
    pub(crate) fn exact(label: impl ToString, value: f64) -> Self {
        let label = label.to_string();
        Self {
            label,
            value,
            error: (value, value),
            tone: Tone::Neutral,
            remark: String::new(),
        }
    }

    /// The median, with the quartiles as its error bar.
    pub(crate) fn median(label: impl ToString, summary: &Summary) -> Self {
        let error = (summary.lower_quartile, summary.upper_quartile);
        Self {
            error,
            ..Self::exact(label, summary.median)
        }
    }

    /// The mean, with one standard deviation either way as its error bar.
    pub(crate) fn mean(label: impl ToString, summary: &Summary) -> Self {
        let spread = summary.deviation.max(0.0);
        let error = ((summary.mean - spread).max(0.0), summary.mean + spread);
        Self {
            error,
            ..Self::exact(label, summary.mean)
        }
    }

    pub(crate) fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    /// Adds words after the figure at the bar's end.
    pub(crate) fn remark(self, remark: impl ToString) -> Self {
        Self {
            remark: remark.to_string(),
            ..self
        }
    }

    fn colour(&self) -> RGBColor {
        match self.tone {
            Tone::Neutral => RGBColor(0x7a, 0xa6, 0xd6),
            Tone::Muted => RGBColor(0xc4, 0xca, 0xd1),
            Tone::Good => RGBColor(0x5f, 0xb8, 0x7a),
            Tone::Middling => RGBColor(0xe8, 0xc1, 0x4f),
            Tone::Bad => RGBColor(0xe5, 0x7a, 0x6e),
        }
    }
}

impl Chart {
    pub(crate) fn new(title: impl ToString, axis: impl ToString, unit: Unit) -> Self {
        let (title, axis) = (title.to_string(), axis.to_string());
        Self {
            title,
            axis,
            unit,
            threshold: None,
            bars: Vec::new(),
            caveat: String::new(),
        }
    }

    /// A complete SVG document. plotters escapes the markup in its text.
    pub(crate) fn to_svg(&self) -> Result<String> {
        let finite = |bar: &&Bar| bar.value.is_finite() && bar.error.1.is_finite();
        let bars: Vec<_> = self.bars.iter().filter(finite).rev().collect();
        let count = bars.len().max(1) as u32;
        let height = MARGINS.0 + count * BAR_PITCH + MARGINS.1;
        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        self.draw(&canvas, &bars)?;
        canvas.present()?;
        drop(canvas);
        Ok(svg)
    }

    /// Draws `bars` from the bottom up.
    fn draw(
        &self,
        canvas: &DrawingArea<SVGBackend<'_>, plotters::coord::Shift>,
        bars: &[&Bar],
    ) -> Result<()> {
        let font = |size: u32, side| {
            ("sans-serif", size)
                .into_text_style(canvas)
                .color(&INK)
                .pos(Pos::new(side, VPos::Center))
        };
        let longest = bars
            .iter()
            .map(|bar| bar.label.chars().count())
            .max()
            .unwrap_or(0);
        let reach = bars.iter().map(|bar| bar.error.1).chain(self.threshold);
        let right = reach.fold(1e-12, f64::max) * 1.04;
        let top = bars.len().max(1) as f64;

        canvas.fill(&WHITE)?;
        canvas.draw_text(&printable(&self.title), &font(19, HPos::Left), (12, 20))?;
        canvas.draw_text(&printable(&self.caveat), &font(14, HPos::Left), (12, 40))?;
        let mut plot = ChartBuilder::on(canvas)
            .margin_top(MARGINS.0)
            .margin_left(24 + 7 * longest as u32)
            .margin_right(170)
            .x_label_area_size(MARGINS.1 - 8)
            .margin_bottom(8)
            .build_cartesian_2d(0.0..right, 0.0..top)?;
        plot.configure_mesh()
            .disable_y_mesh()
            .x_labels(7)
            .x_max_light_lines(0)
            .bold_line_style(GRID)
            .x_label_formatter(&|&x| {
                if x == 0.0 {
                    "0".into()
                } else {
                    self.unit.format(x)
                }
            })
            .label_style(("sans-serif", 14, &INK))
            .x_desc(printable(&self.axis))
            .draw()?;

        let area = plot.plotting_area();
        let middles = || (0..).map(|row| f64::from(row) + 0.5).zip(bars);
        for (y, bar) in middles() {
            area.draw(&Rectangle::new(
                [(0.0, y - 0.36), (bar.value, y + 0.36)],
                bar.colour().filled(),
            ))?;
        }
        if let Some(x) = self.threshold {
            area.draw(&PathElement::new([(x, 0.0), (x, top)], INK.mix(0.6)))?;
        }
        for (y, bar) in middles() {
            let (low, high) = bar.error;
            if low < high {
                area.draw(&ErrorBar::new_horizontal(y, low, bar.value, high, INK, 7))?;
            }
            let label = Text::new(printable(&bar.label), (-8, 0), font(15, HPos::Right));
            area.draw(&(EmptyElement::at((0.0, y)) + label))?;
            let figure = format!("{} {}", self.unit.format(bar.value), printable(&bar.remark));
            let figure = Text::new(figure, (8, 0), font(15, HPos::Left));
            let end = high.max(self.threshold.unwrap_or(0.0));
            area.draw(&(EmptyElement::at((end, y)) + figure))?;
        }
        Ok(())
    }
}
