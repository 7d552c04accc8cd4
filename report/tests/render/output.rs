//! Renders a report, and reads the result.

use headcount_report::{Format, Report, Style};

pub const FOR_PEOPLE: [Format; 3] = [Format::Text, Format::Markdown, Format::Html];
pub const FORMATS: [Format; 5] = [
    Format::Text,
    Format::Json,
    Format::Csv,
    Format::Markdown,
    Format::Html,
];

pub fn render(report: &Report, format: Format) -> String {
    render_with(report, format, Style::default())
}

pub fn render_with(report: &Report, format: Format, style: Style) -> String {
    let mut out = Vec::new();
    report.render(format, style, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// What a reader sees, with single spaces and without markup.
pub fn words(report: &Report, format: Format) -> String {
    let mut output = render(report, format).replace(['`', '*', '\\'], "");
    if format == Format::Html {
        let body = output
            .split_once("<body>")
            .unwrap()
            .1
            .split_once("<script>")
            .unwrap()
            .0;
        let texts = body
            .split('<')
            .map(|piece| piece.split_once('>').map_or("", |(_, text)| text));
        output = String::from_iter(texts).replace("&gt;", ">");
    }
    Vec::from_iter(output.split_whitespace()).join(" ")
}

/// The first line of text that starts with `start`, without its bar and with single spaces.
pub fn line_of(text: &str, start: &str) -> String {
    let text = text.replace(|c| ('\u{2580}'..='\u{259f}').contains(&c), "");
    let mut lines = text
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    lines
        .find(|line| line.starts_with(start))
        .unwrap_or_default()
}

pub const WIDE: Style = Style {
    colour: false,
    width: None,
    wide: true,
};
