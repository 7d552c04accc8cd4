//! Tables as constants, so that the compiler checks what is counted into them.

use headcount_fields::{Finding, Reference, Severity};

use crate::table::{RowNote, Table};

/// A [`Table`] as a constant. Give it to [`Tally::count`](crate::Tally::count) in place of an id,
/// and list [`table`](Self::table) in [`Analyse::tables`](crate::Analyse::tables).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TableDef {
    id: &'static str,
    title: &'static str,
    about: Option<&'static str>,
    population: Option<&'static str>,
    needs: &'static [&'static str],
    needs_other_headers: bool,
    needs_repeats: bool,
    rows: &'static [RowDef],
    other_rows: Option<RowDef>,
    evidence: &'static [&'static str],
    keys_name_fields: bool,
    top_origins: bool,
    bins: &'static [&'static str],
    unit: Option<&'static str>,
    meanings: &'static [(&'static str, &'static str)],
}

impl TableDef {
    /// `id` is what JSON shows, and what `explain` is given.
    pub const fn new(id: &'static str, title: &'static str) -> Self {
        Self {
            id,
            title,
            about: None,
            population: None,
            needs: &[],
            needs_other_headers: false,
            needs_repeats: false,
            rows: &[],
            other_rows: None,
            evidence: &[],
            keys_name_fields: false,
            top_origins: false,
            bins: &[],
            unit: None,
            meanings: &[],
        }
    }

    /// See [`Table::about`].
    pub const fn about(mut self, text: &'static str) -> Self {
        self.about = Some(text);
        self
    }

    /// See [`Table::of`].
    pub const fn of(mut self, population: &'static str) -> Self {
        self.population = Some(population);
        self
    }

    /// See [`Table::needs`]. Give all the fields in one call.
    pub const fn needs(mut self, fields: &'static [&'static str]) -> Self {
        self.needs = fields;
        self
    }

    /// See [`Table::needs_other_headers`].
    pub const fn needs_other_headers(mut self) -> Self {
        self.needs_other_headers = true;
        self
    }

    /// See [`Table::needs_repeats`].
    pub const fn needs_repeats(mut self) -> Self {
        self.needs_repeats = true;
        self
    }

    /// See [`Table::top_origins`].
    pub const fn top_origins(mut self) -> Self {
        self.top_origins = true;
        self
    }

    /// See [`Table::histogram`].
    pub const fn histogram(mut self, bins: &'static [&'static str]) -> Self {
        self.bins = bins;
        self
    }

    /// See [`Table::unit`].
    pub const fn unit(mut self, unit: &'static str) -> Self {
        self.unit = Some(unit);
        self
    }

    /// Keys, each with its [meaning](Table::meaning).
    pub const fn meanings(mut self, meanings: &'static [(&'static str, &'static str)]) -> Self {
        self.meanings = meanings;
        self
    }

    /// The rows that have a finding or an explanation. The table may have others.
    pub const fn rows(mut self, rows: &'static [RowDef]) -> Self {
        self.rows = rows;
        self
    }

    /// The finding for each row that is not among [`rows`](Self::rows).
    pub const fn every_row(mut self, finding: &'static Finding) -> Self {
        self.other_rows = Some(RowDef::finding(finding));
        self
    }

    /// The fields whose values `explain` shows for a row.
    pub const fn evidence(mut self, fields: &'static [&'static str]) -> Self {
        self.evidence = fields;
        self
    }

    /// Each key is a field's name, alone or before a colon, and `explain` shows that field first.
    pub const fn keys_name_fields(mut self) -> Self {
        self.keys_name_fields = true;
        self
    }

    /// The id.
    pub const fn id(&self) -> &'static str {
        self.id
    }

    /// The key of the row that has this finding, if the table lists it.
    #[inline]
    pub fn key_of(&self, finding: &Finding) -> Option<&'static str> {
        let has_finding = |row: &&RowDef| row.id == finding.id;
        self.rows.iter().find(has_finding).map(RowDef::key)
    }

    /// The table, for [`Analyse::tables`](crate::Analyse::tables).
    pub fn table(&self) -> Table {
        let mut table = Table {
            about: self.about.map(Into::into),
            population: self.population.map(Into::into),
            rows: self.rows.iter().map(RowDef::note).collect(),
            other_rows: self.other_rows.map(|row| row.note().finding),
            evidence: owned(self.evidence),
            keys_name_fields: self.keys_name_fields,
            top_origins: self.top_origins,
            bins: owned(self.bins),
            unit: self.unit.map(Into::into),
            meanings: self
                .meanings
                .iter()
                .map(|&(key, words)| (key.into(), words.into()))
                .collect(),
            ..Table::new(self.id, self.title)
        };
        if self.needs_other_headers {
            table = table.needs_other_headers();
        }
        if self.needs_repeats {
            table = table.needs_repeats();
        }
        table.needs(self.needs)
    }
}

impl Table {
    /// The row `key` has this finding. It is for rows that are not known until the program runs.
    pub fn with_finding(mut self, key: &str, finding: &'static Finding) -> Self {
        let mut note = RowDef::finding(finding).note();
        note.key = key.into();
        self.rows.push(note);
        self
    }
}

/// Within an analysis, a table is known by its id.
impl PartialEq for TableDef {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl AsRef<str> for TableDef {
    #[inline]
    fn as_ref(&self) -> &str {
        self.id
    }
}

/// What one row of a [`TableDef`] means.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct RowDef {
    key: Option<&'static str>,
    id: &'static str,
    title: &'static str,
    severity: Severity,
    sentence: &'static str,
    reference: Reference,
    evidence: &'static [&'static str],
}

impl RowDef {
    /// The row that [`Tally::count_finding`](crate::Tally::count_finding) counts `finding` in. Its
    /// key is the part of the finding's id after the slash.
    pub const fn finding(finding: &'static Finding) -> Self {
        Self {
            key: None,
            id: finding.id,
            title: finding.title,
            severity: finding.severity,
            sentence: finding.sentence,
            reference: finding.reference,
            evidence: &[],
        }
    }

    /// Like [`finding`](Self::finding), under another key.
    pub const fn keyed(key: &'static str, finding: &'static Finding) -> Self {
        Self {
            key: Some(key),
            ..Self::finding(finding)
        }
    }

    /// Says what the row `key` means, where that is no fault.
    pub const fn info(key: &'static str, sentence: &'static str, reference: Reference) -> Self {
        Self {
            key: Some(key),
            id: "",
            title: "",
            severity: Severity::Info,
            sentence,
            reference,
            evidence: &[],
        }
    }

    /// The fields whose values `explain` shows for this row, in place of the table's.
    pub const fn evidence(mut self, fields: &'static [&'static str]) -> Self {
        self.evidence = fields;
        self
    }

    fn key(&self) -> &'static str {
        let fault = || self.id.split_once('/').map_or(self.id, |(_, fault)| fault);
        self.key.unwrap_or_else(fault)
    }

    fn note(&self) -> RowNote {
        RowNote {
            key: self.key().into(),
            finding: headcount_report::Finding {
                id: self.id.into(),
                title: self.title.into(),
                severity: self.severity,
                sentence: self.sentence.into(),
                reference: self.reference.into(),
            },
            evidence: owned(self.evidence),
        }
    }
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}
