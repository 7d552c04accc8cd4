use crate::{Field, Fields, Response, Tally};

pub(crate) type CountResponse<'a> = dyn Fn(&Response<'_>, &mut Tally) + Sync + 'a;
pub(crate) type CountValue<'a> = dyn Fn(Field<'_>, &mut Tally) + Sync + 'a;
pub(crate) type CountName<'a> = dyn Fn(&[u8], &mut Tally) + Sync + 'a;
/// Takes a header's name, and passes on what to call for its values, unless it is of no interest.
type ForName<'a> = dyn Fn(&[u8], &mut dyn FnMut(&CountValue<'_>)) + Sync + 'a;

/// Some of an analysis's counting, which reads few fields and so needs few calls. See
/// [`Analyse::parts`](crate::Analyse::parts).
pub struct Part<'a> {
    pub(crate) fields: Fields,
    pub(crate) work: Work<'a>,
}

pub(crate) enum Work<'a> {
    Responses {
        count: Box<CountResponse<'a>>,
        only: Option<Only<'a>>,
    },
    /// The part's only field.
    Field(Box<CountValue<'a>>),
    Headers {
        for_name: Box<ForName<'a>>,
        count_name: Option<Box<CountName<'a>>>,
    },
}

/// Which responses a part counts.
pub(crate) enum Only<'a> {
    With(String),
    If(Fields, Box<dyn Fn(&Response<'_>) -> bool + Sync + 'a>),
}

impl<'a> Part<'a> {
    /// Calls `count` once for each distinct combination of these fields.
    pub fn new(fields: Fields, count: impl Fn(&Response<'_>, &mut Tally) + Sync + 'a) -> Self {
        let (count, only) = (Box::new(count), None);
        let work = Work::Responses { count, only };
        Self { fields, work }
    }

    /// Calls `count` once for each distinct value of one field, and for its absence. Like that of
    /// [`each_header`](Self::each_header), it may also get values that no selected response has.
    pub fn of_field(name: &str, count: impl Fn(Field<'_>, &mut Tally) + Sync + 'a) -> Self {
        Self {
            fields: Fields::from([name]),
            work: Work::Field(Box::new(count)),
        }
    }

    /// Judges every header on its own, which is much faster than [`Fields::all`]. `for_name` gets
    /// a name in lower case. It gives what to call for each distinct value of that header, or `None`
    /// to pass over it.
    pub fn each_header<F>(for_name: impl Fn(&[u8]) -> Option<F> + Sync + 'a) -> Self
    where
        F: Fn(Field<'_>, &mut Tally) + Sync + 'a,
    {
        let pass_on = move |name: &[u8], take: &mut dyn FnMut(&CountValue<'_>)| {
            for_name(name).inspect(|count| take(count));
        };
        Self {
            fields: Fields::all(),
            work: Work::Headers {
                for_name: Box::new(pass_on),
                count_name: None,
            },
        }
    }

    /// Makes an [`each_header`](Self::each_header) part also count what depends on the name alone,
    /// for the responses whose value was not cut short. This is quicker than counting it with every
    /// value.
    #[must_use]
    pub fn and_each_name(mut self, count: impl Fn(&[u8], &mut Tally) + Sync + 'a) -> Self {
        if let Work::Headers { count_name, .. } = &mut self.work {
            *count_name = Some(Box::new(count));
        }
        self
    }

    /// Makes a [`new`](Self::new) part pass over the responses without this field.
    #[must_use]
    pub fn only_with(self, name: &str) -> Self {
        self.only(Only::With(name.to_ascii_lowercase()))
    }

    /// Makes a [`new`](Self::new) part pass over the responses that fail a test, which is made once
    /// for each distinct combination of `fields`.
    #[must_use]
    pub fn only_if(self, fields: Fields, test: impl Fn(&Response<'_>) -> bool + Sync + 'a) -> Self {
        self.only(Only::If(fields, Box::new(test)))
    }

    fn only(mut self, test: Only<'a>) -> Self {
        if let Work::Responses { only, .. } = &mut self.work {
            *only = Some(test);
        }
        self
    }

    /// Adds all that the part reads to `fields`.
    pub(crate) fn add_to(&self, fields: Fields) -> Fields {
        let fields = fields.union(&self.fields);
        match &self.work {
            Work::Responses {
                only: Some(Only::If(tested, _)),
                ..
            } => fields.union(tested),
            Work::Responses {
                only: Some(Only::With(name)),
                ..
            } if !self.fields.has(name) => fields.presence([name]),
            _ => fields,
        }
    }
}
