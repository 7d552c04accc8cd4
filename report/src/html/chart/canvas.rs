//! An SVG image that grows downwards as it is drawn.

use maud::{Markup, PreEscaped, html};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
pub(super) const COLOURS: [&str; 6] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
];
/// The height of a line of text.
pub(super) const LINE: f64 = 16.0;
const FONT: f64 = 12.0;
const TITLE_FONT: f64 = 16.0;
/// SVG cannot wrap or measure text. This is a character's width in a broad font, in ems.
const CHARACTER: f64 = 0.6;
const PADDING: f64 = 8.0;

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    Quiet,
    Strong,
}

pub(super) struct Canvas {
    pub width: f64,
    /// The top of the space that is still free.
    pub y: f64,
    title: String,
    shapes: String,
}

pub(super) fn text_width(text: &str) -> f64 {
    text.width() as f64 * FONT * CHARACTER
}

/// `text` in lines of at most `width`.
pub(super) fn wrap(text: &str, width: f64) -> Vec<String> {
    let columns = (width / (FONT * CHARACTER)).max(1.0) as usize;
    textwrap::wrap(text, columns)
        .into_iter()
        .map(String::from)
        .collect()
}

/// `text`, with an ellipsis in place of what does not fit in `width`.
pub(super) fn clip(text: &str, width: f64) -> String {
    if text_width(text) <= width + 0.01 {
        return text.into();
    }
    let mut room = width / (FONT * CHARACTER) - 1.0;
    let fitting = text.chars().take_while(|c| {
        room -= c.width().unwrap_or(0) as f64;
        room >= 0.0
    });
    fitting.chain(['…']).collect()
}

/// The step of an axis with about `steps` steps over `span`: 1, 2 or 5 times a power of ten.
pub(super) fn round_step(span: f64, steps: f64) -> f64 {
    let rough = span / steps;
    let power = 10_f64.powf(rough.log10().floor());
    let round = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|factor| factor * power >= rough);
    round.unwrap_or(10.0) * power
}

/// A coordinate, to a tenth of a pixel.
fn short(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Canvas {
    pub fn new(width: f64, title: &str) -> Self {
        let mut canvas = Self {
            width: width - 2.0 * PADDING,
            y: 0.0,
            title: title.into(),
            shapes: String::new(),
        };
        // Bold letters are about a tenth broader.
        for line in wrap(title, canvas.width * FONT / TITLE_FONT / 1.1) {
            canvas.y += TITLE_FONT + 5.0;
            canvas.add(html! { text y=(canvas.y - 5.0) font-size=(TITLE_FONT) font-weight="bold" { (line) } });
        }
        canvas
    }

    pub fn add(&mut self, shape: Markup) {
        self.shapes += &shape.0;
    }

    /// Quiet text across the image, with a gap below it.
    pub fn paragraph(&mut self, text: &str) {
        for line in wrap(text, self.width) {
            self.text(0.0, self.y + LINE / 2.0, Anchor::Start, Tone::Quiet, &line);
            self.y += LINE;
        }
        self.y += 10.0;
    }

    /// `y` is the middle of the line.
    pub fn text(&mut self, x: f64, y: f64, anchor: Anchor, tone: Tone, text: &str) {
        let anchor = match anchor {
            Anchor::Start => None,
            Anchor::Middle => Some("middle"),
            Anchor::End => Some("end"),
        };
        let opacity = (tone == Tone::Quiet).then_some(0.7);
        let weight = (tone == Tone::Strong).then_some("bold");
        let (x, y) = (short(x), short(y + FONT * 0.35));
        self.add(html! { text x=(x) y=(y) text-anchor=[anchor] opacity=[opacity] font-weight=[weight] { (text) } });
    }

    pub fn rectangle(&mut self, (x, y): (f64, f64), (width, height): (f64, f64), colour: &str) {
        self.add(html! { rect x=(short(x)) y=(short(y)) width=(short(width)) height=(short(height)) fill=(colour) {} });
    }

    /// An axis or a grid line.
    pub fn rule(&mut self, from: (f64, f64), to: (f64, f64), opacity: f64) {
        let [x1, y1, x2, y2] = [from.0, from.1, to.0, to.1].map(short);
        self.add(html! { line x1=(x1) y1=(y1) x2=(x2) y2=(y2) stroke="currentColor" opacity=(opacity) {} });
    }

    /// A line through `points`.
    pub fn polyline(&mut self, points: &[(f64, f64)], colour: &str) {
        let points = points
            .iter()
            .map(|&(x, y)| format!("{},{}", short(x), short(y)));
        let points = Vec::from_iter(points).join(" ");
        self.add(
            html! { polyline points=(points) fill="none" stroke=(colour) stroke-width="2" {} },
        );
    }

    /// The marker of a series. Each has its own shape too, for pages printed in grey.
    pub fn marker(&mut self, (x, y): (f64, f64), series: usize) {
        const OUTLINES: [&str; 6] = [
            "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
            "m-3.5-3.5h7v7h-7z",
            "m0-5l5 9h-10z",
            "m0-5l5 5l-5 5l-5-5z",
            "m0 5l5-9h-10z",
            "m-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
        ];
        let outline = format!("M{} {}{}", short(x), short(y), OUTLINES[series]);
        self.add(html! { path d=(outline) fill=(COLOURS[series]) {} });
    }

    pub fn finish(mut self, class: &str, source: &str) -> Markup {
        self.y += 10.0;
        self.paragraph(source);
        let (width, height) = (self.width + 2.0 * PADDING, (self.y + PADDING).ceil());
        html! {
            svg class=(class) xmlns="http://www.w3.org/2000/svg" role="img" aria-label=(self.title)
                width=(width) height=(height) viewBox=(format!("-{PADDING} -{PADDING} {width} {height}"))
                font-family="system-ui, sans-serif" font-size=(FONT) fill="currentColor" {
                // Only `add` writes these, from markup that is already escaped.
                (PreEscaped(self.shapes))
            }
        }
    }
}
