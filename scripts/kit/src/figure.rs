//! A picture on squared paper, with a caption, as SVG.
//!
//! A figure has its own background, so it reads the same on a light page and on a dark one.

use std::fmt;

use svg::node::element::{Circle, Group, Polyline, Rectangle, Text};
use svg::{Document, Node};

/// Text and axes.
pub const INK: &str = "#24292f";
/// Grid lines.
pub const FAINT: &str = "#b6bec8";
/// The thing to look at.
pub const ACCENT: &str = "#c2255c";

const PAPER: &str = "#fbfbf8";
/// In pixels, as are the next three.
const WIDTH: f64 = 560.0;
const MARGIN: f64 = 48.0;
const LINE_HEIGHT: f64 = 19.0;
const FONT_SIZE: f64 = 13.0;
const CAPTION_COLUMNS: usize = 66;

/// Right and down from the top left corner, in squares.
pub type Place = (f64, f64);

/// Print it to get the SVG.
pub struct Figure {
    /// The side of a square, in pixels.
    unit: f64,
    left: f64,
    /// Of all that is there so far, in pixels.
    height: f64,
    shapes: Group,
}

impl Figure {
    /// Blank paper of this many squares across and down.
    pub fn new(columns: f64, rows: f64) -> Self {
        let unit = ((WIDTH - 2.0 * MARGIN) / columns.max(rows))
            .floor()
            .min(72.0);
        let left = (WIDTH - unit * columns) / 2.0;
        Self {
            unit,
            left,
            height: unit * rows + 2.0 * MARGIN,
            shapes: Group::new(),
        }
    }

    /// How far the margin reaches past the paper, in squares.
    pub fn margin(&self) -> f64 {
        0.8 * MARGIN / self.unit
    }

    /// Fills the square whose top left corner is `corner`.
    pub fn shade(&mut self, corner: Place, colour: &str) {
        let (x, y) = self.pixels(corner);
        let square = Rectangle::new()
            .set("width", self.unit)
            .set("height", self.unit);
        self.shapes
            .append(square.set("x", x).set("y", y).set("fill", colour));
    }

    /// A line through `places`, `width` pixels wide.
    pub fn line(&mut self, places: impl IntoIterator<Item = Place>, colour: &str, width: f64) {
        let pixels = places.into_iter().map(|place| self.pixels(place));
        let points: Vec<String> = pixels.map(|(x, y)| format!("{x},{y}")).collect();
        let line = Polyline::new()
            .set("points", points.join(" "))
            .set("fill", "none");
        self.shapes
            .append(line.set("stroke", colour).set("stroke-width", width));
    }

    /// A line with a head at `to`, unless it has no length.
    pub fn arrow(&mut self, from: Place, to: Place, colour: &str) {
        let (backward, length) = ((from.1 - to.1).atan2(from.0 - to.0), 11.0 / self.unit);
        let barb = |turn: f64| {
            (
                to.0 + length * (backward + turn).cos(),
                to.1 + length * (backward + turn).sin(),
            )
        };
        if from != to {
            self.line([from, to, barb(0.45), to, barb(-0.45)], colour, 2.5);
        }
    }

    /// A small disc.
    pub fn dot(&mut self, centre: Place, colour: &str) {
        let (x, y) = self.pixels(centre);
        self.shapes.append(
            Circle::new()
                .set("cx", x)
                .set("cy", y)
                .set("r", 4)
                .set("fill", colour),
        );
    }

    /// A few characters, centred on a place.
    pub fn label(&mut self, centre: Place, text: &str) {
        let (x, y) = self.pixels(centre);
        let size = (self.unit / 3.0).clamp(9.0, FONT_SIZE).round();
        let label = Text::new(text)
            .set("x", x)
            .set("y", y + (size / 3.0).round())
            .set("fill", INK);
        self.shapes
            .append(label.set("font-size", size).set("text-anchor", "middle"));
    }

    /// The lines between `side` × `side` cells from (`column`, `row`) of a grid that is cut in
    /// four again and again. An earlier cut is heavier.
    pub fn cuts(&mut self, column: u64, row: u64, side: u64) {
        let style = |position: u64| match (position | side).trailing_zeros() {
            0 => (FAINT, 0.6),
            1 => (FAINT, 1.6),
            _ => (INK, 1.4),
        };
        for step in 0..=side {
            let (at, end) = (step as f64, side as f64);
            let (colour, width) = style(column + step);
            self.line([(at, 0.0), (at, end)], colour, width);
            let (colour, width) = style(row + step);
            self.line([(0.0, at), (end, at)], colour, width);
        }
    }

    /// Adds a paragraph below the picture.
    pub fn caption(&mut self, text: &str, colour: &str) {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if line.len() + word.len() < CAPTION_COLUMNS => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        for line in lines {
            let text = Text::new(line)
                .set("x", 20)
                .set("y", self.height + FONT_SIZE);
            self.shapes
                .append(text.set("font-size", FONT_SIZE).set("fill", colour));
            self.height += LINE_HEIGHT;
        }
    }

    fn pixels(&self, (x, y): Place) -> (f64, f64) {
        let rounded = |pixels: f64| (pixels * 10.0).round() / 10.0;
        (
            rounded(self.left + x * self.unit),
            rounded(MARGIN + y * self.unit),
        )
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let height = self.height + LINE_HEIGHT;
        let paper = Rectangle::new()
            .set("width", WIDTH)
            .set("height", height)
            .set("rx", 8);
        let document = Document::new()
            .set("viewBox", (0.0, 0.0, WIDTH, height))
            .set("width", WIDTH)
            .set(
                "font-family",
                "ui-monospace, Menlo, DejaVu Sans Mono, monospace",
            )
            .set("stroke-linejoin", "round")
            .set("stroke-linecap", "round");
        document
            .add(paper.set("fill", PAPER))
            .add(self.shapes.clone())
            .fmt(f)
    }
}
