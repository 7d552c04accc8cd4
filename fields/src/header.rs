//! The description of one header.

use crate::fault::JOINER;
use crate::syntax::{DATE_LENGTH, HttpDate, StructuredType, digits, members};
use crate::{Fault, Faults, Finding, Part, Parts, Severity};

/// No real value comes near this, and judging a longer one could take a great deal of memory.
pub const LONGEST_JUDGED: usize = 256 << 10;

/// How a header's lines go together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It may have only one line and one value. Each line is checked alone.
    Singleton {
        /// Raised when it has several lines that are all the same.
        repeated: &'static Finding,
        /// Raised when its lines differ, or one line has several values.
        several_values: &'static Finding,
    },
    /// Its lines are joined by commas, and checked as one value.
    List,
    /// It may have several lines, which cannot be joined. Each line is checked alone.
    Lines,
}

/// What a header's value stands for in arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// A whole number.
    Number,
    /// An HTTP date.
    Date,
}

/// All that is known about one header.
#[derive(Debug)]
pub struct Header {
    /// In lower case.
    pub name: &'static str,
    /// How its lines go together.
    pub form: Form,
    /// Its type as a Structured Field, by its own specification or the Retrofit draft.
    pub structured: Option<StructuredType>,
    /// Whether its value is a number or a date.
    pub quantity: Option<Quantity>,
    /// Whether `members(F)` means anything.
    pub has_members: bool,
    /// The finding that the header's mere presence is, if it is no longer to be sent.
    pub retired: Option<&'static Finding>,
    pub(crate) check: fn(&[u8], &mut Faults),
    pub(crate) findings: &'static [&'static Finding],
    split: Option<fn(&[u8], &mut Parts<'_>)>,
}

/// A [`Form::Singleton`] header, from its name in lower case and as it is usually written.
macro_rules! singleton {
    ($name:literal, $written:literal) => {{
        let repeated = &$crate::Finding {
            id: concat!($name, "/repeated"),
            severity: $crate::Severity::Mistake,
            title: concat!($written, " sent more than once"),
            sentence: "The field may have only one line, and a recipient that joins the lines \
                gets an invalid value.",
            reference: $crate::Reference::Rfc(9110, "5.3"),
        };
        let several_values = &$crate::Finding {
            id: concat!($name, "/several-values"),
            severity: $crate::Severity::Mistake,
            title: concat!($written, " with several values"),
            sentence: "The field holds one value, so a recipient may use the first, the last, or \
                neither.",
            reference: $crate::Reference::Rfc(9110, "5.3"),
        };
        let form = $crate::Form::Singleton {
            repeated,
            several_values,
        };
        $crate::Header::new($name, form)
    }};
}

/// Describing a header.
impl Header {
    /// How a header that is not known is read: as a list whose members may have parameters.
    pub const ANY_LIST: Self = Self::list("").with_members(crate::syntax::list_parts);

    pub(crate) const fn new(name: &'static str, form: Form) -> Self {
        Self {
            name,
            form,
            structured: None,
            quantity: None,
            has_members: false,
            retired: None,
            check: |_, _| {},
            findings: &[],
            split: None,
        }
    }

    pub(crate) const fn list(name: &'static str) -> Self {
        Self::new(name, Form::List)
    }

    /// `findings` are all that `check` can raise.
    pub(crate) const fn checked_by(
        mut self,
        check: fn(&[u8], &mut Faults),
        findings: &'static [&'static Finding],
    ) -> Self {
        (self.check, self.findings) = (check, findings);
        self
    }

    pub(crate) const fn structured(mut self, structured: StructuredType) -> Self {
        self.structured = Some(structured);
        self
    }

    pub(crate) const fn quantity(mut self, quantity: Quantity) -> Self {
        self.quantity = Some(quantity);
        self
    }

    /// The first of `findings` is that the header is sent at all.
    pub(crate) const fn retired(mut self, findings: &'static [&'static Finding]) -> Self {
        (self.retired, self.findings) = (Some(findings[0]), findings);
        self
    }

    /// The header has parts, and some of them are members.
    pub(crate) const fn with_members(mut self, split: fn(&[u8], &mut Parts<'_>)) -> Self {
        self.has_members = true;
        self.with_parts(split)
    }

    /// The header has parts, but no members.
    pub(crate) const fn with_parts(mut self, split: fn(&[u8], &mut Parts<'_>)) -> Self {
        self.split = Some(split);
        self
    }
}

/// Reading a header. `lines` are the values of its lines in one response, none of them cut short.
impl Header {
    /// The name as it is usually written, such as `ETag`, which its findings' titles give. If
    /// none does, each word gets a capital.
    pub fn written(&self) -> String {
        let words = self
            .findings()
            .flat_map(|finding| finding.title.split([' ', ',', ':']));
        let mut names = words.filter(|word| word.eq_ignore_ascii_case(self.name));
        let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
        match names.next() {
            Some(name) => name.into(),
            None => self.name.split_inclusive('-').map(capitalised).collect(),
        }
    }

    /// Every finding that [`check`](Self::check) can raise.
    pub fn findings(&self) -> impl Iterator<Item = &'static Finding> + use<> {
        let of_form = match self.form {
            Form::Singleton {
                repeated,
                several_values,
            } => Some([repeated, several_values]),
            Form::List | Form::Lines => None,
        };
        let own = self.findings.iter().copied();
        own.chain(of_form.into_iter().flatten())
    }

    /// The field's faults, with the first place of each.
    pub fn check<'a>(&self, lines: impl IntoIterator<Item = &'a [u8]>) -> Vec<Fault> {
        let mut faults = Faults::default();
        let mut first: Option<&[u8]> = None;
        let (mut offset, mut repeat, mut differs) = (0, None, false);
        match self.form {
            Form::List => combined(lines, |value| {
                faults.look_at(value, 0);
                self.check_line(value, &mut faults);
            }),
            Form::Singleton { .. } | Form::Lines => {
                for line in lines {
                    faults.look_at(line, offset);
                    self.check_line(line, &mut faults);
                    if let Some(first) = first.filter(|_| !differs) {
                        (repeat, differs) = (Some((line, offset)), line != first);
                    }
                    first.get_or_insert(line);
                    offset += line.len() + JOINER.len();
                }
            }
        }
        if let Some((line, offset)) = repeat
            && let Form::Singleton {
                repeated,
                several_values,
            } = self.form
        {
            faults.look_at(line, offset);
            faults.raise(if differs { several_values } else { repeated }, line);
        }
        faults.raised
    }

    fn check_line(&self, line: &[u8], faults: &mut Faults) {
        if line.len() > LONGEST_JUDGED {
            return;
        }
        let before = faults.raised.len();
        (self.check)(line, faults);
        // A header with one finding for any repeat has a grammar that judges commas itself.
        if let Form::Singleton {
            repeated,
            several_values,
        } = self.form
            && has_mistake(&faults.raised[before..])
            && repeated != several_values
            && self.is_several_values(line)
        {
            faults.raised.truncate(before);
            faults.raise(several_values, line);
        }
    }

    /// Whether a singleton's invalid line is a list of valid values.
    fn is_several_values(&self, line: &[u8]) -> bool {
        let is_valid = |value: &[u8]| !has_mistake(&Faults::of(value, self.check));
        let mut values = members(line).map(|member| member.text());
        match line.split_at_checked(DATE_LENGTH) {
            // A date has a comma of its own.
            Some((date, [b',', ..])) if HttpDate::parse(date).is_some() => is_valid(date),
            _ => values.clone().nth(1).is_some() && values.all(is_valid),
        }
    }

    /// Whether the header has any parts.
    pub fn has_parts(&self) -> bool {
        self.split.is_some()
    }

    /// Gives `visit` each part in order, with repeats.
    pub fn parts<'a>(
        &self,
        lines: impl IntoIterator<Item = &'a [u8]>,
        mut visit: impl FnMut(Part<'_>),
    ) {
        let Some(split) = self.split else { return };
        let read = |value: &[u8]| {
            if value.len() <= LONGEST_JUDGED {
                split(value, &mut Parts(&mut visit));
            }
        };
        match self.form {
            Form::List => combined(lines, read),
            Form::Singleton { .. } | Form::Lines => lines.into_iter().for_each(read),
        }
    }

    /// The value as a number, if the header has a [`Quantity`]. A date is its Unix time.
    pub fn number(&self, value: &[u8]) -> Option<i64> {
        match self.quantity? {
            Quantity::Number => digits(value)?.try_into().ok(),
            Quantity::Date => Some(HttpDate::parse_in_any_case(value)?.seconds),
        }
    }
}

fn has_mistake(faults: &[Fault]) -> bool {
    faults
        .iter()
        .any(|fault| fault.finding.severity == Severity::Mistake)
}

/// Gives `read` the lines as one value, which is a copy only if there are several.
fn combined<'a>(lines: impl IntoIterator<Item = &'a [u8]>, read: impl FnOnce(&[u8])) {
    let mut lines = lines.into_iter().peekable();
    match (lines.next(), lines.peek()) {
        (None, _) => {}
        (Some(only), None) => read(only),
        (Some(first), Some(_)) => {
            read(&Vec::from_iter([first].into_iter().chain(lines)).join(JOINER));
        }
    }
}
