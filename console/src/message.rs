use std::fmt::Display;
use std::io::{self, Write};

use crate::progress::clear_progress;

/// Writes a line to standard error, in place of the progress bar. It may quote file names and
/// strangers' text, so control characters are escaped.
pub fn tell(message: impl Display) {
    clear_progress();
    let line = escape_controls(&message.to_string()) + "\n";
    // If standard error is closed, there is nobody to tell.
    let _ = io::stderr().write_all(line.as_bytes());
}

fn escape_controls(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if character.is_control() {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[test]
fn a_message_cannot_move_the_cursor() {
    assert_eq!(
        escape_controls("é\x1b[2J\r\n\u{9b}"),
        r"é\u{1b}[2J\r\n\u{9b}"
    );
}
