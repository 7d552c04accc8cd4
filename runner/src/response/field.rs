use std::borrow::Cow;
use std::cell::OnceCell;

use headcount_fields::syntax::{Member, Members, StructuredType};
use headcount_store::{Cell, Irregular};

use super::memo::FunctionId;
use super::slot::Slot;
use super::structured::{self, Parsed, Syntax};

/// All that one response has under one name.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    slot: &'a Slot,
    code: u16,
}

impl<'a> Field<'a> {
    #[inline]
    pub(crate) fn new(slot: &'a Slot, code: u16) -> Self {
        Self { slot, code }
    }

    pub(super) fn place(self) -> (&'a Slot, u16) {
        (self.slot, self.code)
    }

    /// The name, in lower case. A stranger's need not be a valid one.
    #[inline]
    pub fn name(self) -> &'a [u8] {
        &self.slot.name
    }

    /// Whether the field is there, even with an empty value.
    #[inline]
    pub fn is_present(self) -> bool {
        self.code != 0
    }

    /// The combined value: the lines joined by `, `. Those of `set-cookie` cannot be combined, and
    /// are joined by newlines.
    #[inline]
    pub fn raw(self) -> Option<&'a [u8]> {
        match self.is_plain() {
            true => self.stored(),
            false => self.combined(),
        }
    }

    /// Whether the value is stored just as it reads, as most are.
    #[inline]
    fn is_plain(self) -> bool {
        self.irregular().is_none()
    }

    #[inline]
    fn irregular(self) -> Option<Irregular> {
        *self.slot.irregular.get(usize::from(self.code))?
    }

    fn combined(self) -> Option<&'a [u8]> {
        let joined = |field: Field<'_>| field.stored().map(|cell| Cell(cell).combined().to_vec());
        match self.slot.form.value(self.stored()?) {
            Cow::Borrowed(value) => Some(value),
            Cow::Owned(_) => self.cached(joined).as_deref(),
        }
    }

    /// The combined value, if it is UTF-8.
    pub fn text(self) -> Option<&'a str> {
        str::from_utf8(self.raw()?).ok()
    }

    /// The combined value, if it is an integer.
    pub fn number(self) -> Option<i64> {
        self.text()?.parse().ok()
    }

    /// The value of each line, in order.
    #[inline]
    pub fn lines(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        let (mut rest, is_plain) = (self.stored().map(Cell), self.is_plain());
        std::iter::from_fn(move || match is_plain {
            true => rest.take().map(|cell| cell.0),
            false => Cell::take_line(&mut rest).map(|(line, _)| line),
        })
    }

    /// Whether the source cut the value short.
    #[inline]
    pub fn is_truncated(self) -> bool {
        self.irregular() == Some(Irregular::Truncated)
    }

    /// The members as an HTTP recipient reads a list (RFC 9110 §5.6.1): split at commas outside
    /// quotes, with repeats, and without empty ones. A value that was cut short has none.
    pub fn members(self) -> impl Iterator<Item = Member<'a>> + Clone {
        self.members_with_empty()
            .filter(|member| !member.text().is_empty())
    }

    /// Like [`members`](Self::members), with the empty ones.
    pub fn members_with_empty(self) -> impl Iterator<Item = Member<'a>> + Clone {
        let whole = self.raw().filter(|_| !self.is_truncated());
        whole
            .into_iter()
            .flat_map(|value| Members::new(value, b','))
    }

    /// How the field parses as a Structured Field, if that is known.
    #[inline]
    pub fn structured_type(self) -> Option<StructuredType> {
        self.slot.structured
    }

    /// Whether the combined value is a valid Structured Field (RFC 9651). This is much faster than
    /// [`parsed`](Self::parsed). The field must have a [type](Self::structured_type).
    pub fn syntax(self) -> Syntax {
        structured::syntax(self.parsable())
    }

    /// The combined value as a Structured Field. The field must have a
    /// [type](Self::structured_type).
    pub fn parsed(self) -> &'a Parsed {
        self.cached(|field| structured::parse(field.parsable()))
    }

    /// The result of `work` on this field, which is called only once for each distinct value.
    ///
    /// A closure that captures anything is called every time.
    #[inline]
    pub fn cached<T: 'static, F: Fn(Field<'_>) -> T>(self, work: F) -> &'a T {
        let Some(function) = FunctionId::of::<F, fn(Field<'_>) -> T>(&work) else {
            let result = self.slot.uncached.push_get(Box::new(work(self)));
            return result.downcast_ref().expect("it was just stored");
        };
        let cells = self.slot.shared_memos.cells(function, self.slot.range());
        cells[usize::from(self.code)].get_or_init(|| work(self))
    }

    #[inline]
    pub(crate) fn memo<T: 'static>(self, function: FunctionId) -> &'a OnceCell<T> {
        &self.slot.memos.cells(function, self.slot.range())[usize::from(self.code)]
    }

    /// Like [`memo`](Self::memo), for all the values together.
    #[inline]
    pub(crate) fn name_memo<T: 'static>(self, function: FunctionId) -> &'a OnceCell<T> {
        &self.slot.memos.cells(function, 1)[0]
    }

    /// The value and its type, or why it is not to be parsed.
    fn parsable(self) -> Result<(&'a [u8], StructuredType), Syntax> {
        let Some(structured) = self.slot.structured else {
            self.misused("parsed", "whose type it did not give with `Fields::typed`");
            return Err(Syntax::Absent);
        };
        match self.raw() {
            None => Err(Syntax::Absent),
            Some(_) if self.is_truncated() => Err(Syntax::Truncated),
            Some([]) => Err(Syntax::Empty),
            Some(value) => Ok((value, structured)),
        }
    }

    #[inline]
    fn stored(self) -> Option<&'a [u8]> {
        let Some(values) = &self.slot.values else {
            self.misused("read the value of", "of which it asked only for presence");
            return None;
        };
        self.is_present().then(|| values.get(self.code))
    }

    #[cold]
    fn misused(self, verb: &str, why: &str) {
        let name = self.name().escape_ascii();
        self.slot
            .misuse
            .record(|| format!("{verb} `{name}`, {why}"));
    }
}
