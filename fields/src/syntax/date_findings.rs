//! The findings of a header whose value is a date.

use super::{DateFormat, HttpDate, digits, is_negative};

/// What is wrong with a date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DateFault {
    ObsoleteFormat,
    WrongWeekday,
    WrongCase,
    Empty,
    Number,
    WrongZone,
    Invalid,
}

/// The length of `Sun, 06 Nov 1994 08:49:37 GMT`.
pub(crate) const DATE_LENGTH: usize = 29;

/// The fault, and the part of the value that has it.
#[inline]
pub(crate) fn date_fault(value: &[u8]) -> Option<(DateFault, &[u8])> {
    if let Some(date) = HttpDate::parse(value) {
        return match date.format {
            DateFormat::ImfFixdate if date.has_right_weekday => None,
            DateFormat::ImfFixdate => Some((DateFault::WrongWeekday, &value[..3])),
            _ => Some((DateFault::ObsoleteFormat, value)),
        };
    }
    let (before_zone, zone) = value.split_at(value.len().min(DATE_LENGTH - "GMT".len()));
    Some(if value.is_empty() {
        (DateFault::Empty, value)
    } else if digits(value).is_some() || is_negative(value) {
        (DateFault::Number, value)
    } else if HttpDate::parse_in_any_case(value).is_some() {
        (DateFault::WrongCase, value)
    } else if HttpDate::parse(&[before_zone.trim_ascii_end(), b" GMT"].concat()).is_some() {
        (DateFault::WrongZone, zone)
    } else {
        (DateFault::Invalid, value)
    })
}

/// Declares a date header's findings, and `check_date`, which raises them. It takes the header's
/// names, the severity of a bare number, and what follows from an invalid date, with its reference.
macro_rules! date_findings {
    ($name:literal, $written:literal, $of_number:ident, $so:literal, $reference:expr) => {
        findings! {
            Warning OBSOLETE_FORMAT = concat!($name, "/obsolete-format"), rfc(9110, "5.6.7"),
                concat!($written, " in an obsolete date format"),
                "A recipient must accept this format, but a sender must not write it.";
            Warning WRONG_WEEKDAY = concat!($name, "/wrong-weekday"), rfc(9110, "5.6.7"),
                concat!($written, " with the wrong weekday"),
                "The weekday is not that of the date, which strict recipients refuse.";
            Warning WRONG_CASE = concat!($name, "/wrong-case"), rfc(9110, "5.6.7"),
                concat!($written, " in the wrong letter case"),
                "Dates are case-sensitive, so only lenient recipients, such as caches, read this one.";
            Mistake EMPTY = concat!($name, "/empty"), $reference,
                concat!("Empty ", $written),
                concat!("The value is empty, so ", $so, ".");
            $of_number NUMBER = concat!($name, "/number"), $reference,
                concat!($written, " with a number in place of a date"),
                concat!("A number is not a date, so ", $so, ".");
            Mistake WRONG_ZONE = concat!($name, "/wrong-zone"), $reference,
                concat!($written, " that does not end in GMT"),
                concat!("The date does not end in GMT, so ", $so, ".");
            Mistake INVALID = concat!($name, "/invalid"), $reference,
                concat!($written, " that is not an HTTP date"),
                concat!("The value is in none of HTTP's date formats, so ", $so, ".");
        }

        fn check_date(value: &[u8], faults: &mut Faults) {
            if let Some((fault, part)) = date_fault(value) {
                let finding = match fault {
                    DateFault::ObsoleteFormat => OBSOLETE_FORMAT,
                    DateFault::WrongWeekday => WRONG_WEEKDAY,
                    DateFault::WrongCase => WRONG_CASE,
                    DateFault::Empty => EMPTY,
                    DateFault::Number => NUMBER,
                    DateFault::WrongZone => WRONG_ZONE,
                    DateFault::Invalid => INVALID,
                };
                faults.raise(finding, part);
            }
        }

        #[test]
        fn cases() {
            let several_values = named(concat!($name, "/several-values"));
            let twice = "Sun, 06 Nov 1994 08:49:37 GMT, Sun, 06 Nov 1994 08:49:37 GMT";
            assert_cases(
                &HEADER,
                &[
                    ("Sun, 06 Nov 1994 08:49:37 GMT", &[]),
                    ("Sunday, 06-Nov-94 08:49:37 GMT", &[OBSOLETE_FORMAT]),
                    ("Mon, 06 Nov 1994 08:49:37 GMT", &[WRONG_WEEKDAY]),
                    ("Sun, 06 NOV 1994 08:49:37 GMT", &[WRONG_CASE]),
                    ("", &[EMPTY]),
                    ("-1", &[NUMBER]),
                    ("Sun, 06 Nov 1994 08:49:37 +0000", &[WRONG_ZONE]),
                    ("1994-11-06T08:49:37Z", &[INVALID]),
                    (twice, &[several_values]),
                ],
            );
        }
    };
}
