//! Decides what becomes of responses that are given twice. A source is counted once if one input
//! holds all of it. Any other overlap is refused, since it cannot be counted correctly.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Fingerprint, Metadata, Sampler, Source};

/// What to do with a source, or with all the sources of an input. Inputs are known by the numbers
/// that the caller gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Count it: no other input has its responses.
    New,
    /// Leave it out: the input with this number holds all of it.
    HeldBy(usize),
    /// It shares some responses with the input with this number, and may have others.
    Overlaps(usize),
}

impl Verdict {
    /// The verdict on two things together.
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::New, Self::New) | (Self::HeldBy(_), Self::HeldBy(_)) => self,
            (Self::HeldBy(input) | Self::Overlaps(input), _)
            | (Self::New, Self::HeldBy(input) | Self::Overlaps(input)) => Self::Overlaps(input),
        }
    }
}

/// The cause to give for refusing an input. It holds the name of the other input.
#[derive(Debug, thiserror::Error)]
#[error(
    "some of its responses seem to be in {0} too, and would be counted twice; leave one of the two \
     out, or give the whole source that both came from"
)]
pub struct Overlap(pub String);

/// The sources that are counted so far.
#[derive(Default)]
pub struct SourceSet {
    entries: Vec<Entry>,
    /// Indexes into `entries`.
    by_digest: HashMap<[u8; 16], usize>,
    by_opening: BTreeMap<Vec<u64>, usize>,
    /// By whether release 0.1.0 made the entry, and by each of its [`clues`].
    by_clue: HashMap<(bool, u64), usize>,
}

struct Entry {
    fingerprint: Fingerprint,
    is_whole: bool,
    input: usize,
}

impl SourceSet {
    /// Judges a source of the input with this number, and adds it to the set if it is new.
    pub fn add(&mut self, input: usize, source: &Source) -> Verdict {
        let verdict = self.judge(source);
        if verdict == Verdict::New {
            self.insert(input, source);
        }
        verdict
    }

    /// Whether a capture that is still being read has begun as one in the set does. If so, it will
    /// not turn out to be new.
    pub fn has_start_of(&self, fingerprint: &Fingerprint) -> bool {
        self.find(fingerprint).is_some()
    }

    fn judge(&self, source: &Source) -> Verdict {
        let verdicts = source.fingerprints.iter().map(|own| match self.find(own) {
            None => clues(&source.name, own)
                .find_map(|clue| self.by_clue.get(&(!own.is_version_1, clue)))
                .map_or(Verdict::New, |&index| {
                    Verdict::Overlaps(self.entries[index].input)
                }),
            Some(other) if other.is_whole && own.is_within(&other.fingerprint) => {
                Verdict::HeldBy(other.input)
            }
            Some(other) => Verdict::Overlaps(other.input),
        });
        verdicts.reduce(Verdict::and).unwrap_or(Verdict::New)
    }

    fn insert(&mut self, input: usize, source: &Source) {
        for fingerprint in &source.fingerprints {
            let index = self.entries.len();
            if let Some(digest) = fingerprint.digest {
                self.by_digest.entry(digest).or_insert(index);
            }
            let opening = fingerprint.opening.clone();
            self.by_opening.entry(opening).or_insert(index);
            for clue in clues(&source.name, fingerprint) {
                self.by_clue
                    .entry((fingerprint.is_version_1, clue))
                    .or_insert(index);
            }
            self.entries.push(Entry {
                fingerprint: fingerprint.clone(),
                is_whole: source.is_whole,
                input,
            });
        }
    }

    /// An entry that begins as this capture does.
    fn find(&self, own: &Fingerprint) -> Option<&Entry> {
        if let Some(&index) = own.digest.and_then(|digest| self.by_digest.get(&digest)) {
            return Some(&self.entries[index]);
        }
        let opening = &own.opening;
        let prefixes = (1..=opening.len()).map(|length| &opening[..length]);
        let shorter = prefixes.filter_map(|prefix| self.by_opening.get(prefix));
        // An opening that continues this one sorts right after it.
        let longer = self.by_opening.range(opening.to_vec()..).take(2);
        let candidates = shorter.chain(longer.map(|(_, index)| index));
        candidates
            .map(|&index| &self.entries[index])
            .find(|other| own.opens(&other.fingerprint) || other.fingerprint.opens(own))
    }
}

/// Hashes that a capture shares with what release 0.1.0 made of it. That release kept entries
/// which are now skipped, so today's first record is among its first ones. Where those are not at
/// hand, as for an export, only the name and the number of responses are left to go by.
fn clues<'a>(name: &str, fingerprint: &'a Fingerprint) -> impl Iterator<Item = u64> + use<'a> {
    let opening = &fingerprint.opening;
    let Fingerprint {
        records,
        is_version_1,
        ..
    } = fingerprint;
    let named =
        (!is_version_1 || opening.is_empty()).then(|| xxh3_64_with_seed(name.as_bytes(), *records));
    let first = opening
        .iter()
        .take(if *is_version_1 { opening.len() } else { 1 });
    first.copied().chain(named)
}

/// Judges inputs whose sources are all known in advance, each as a whole. Their order decides only
/// which of two equal inputs is counted: the first, unless release 0.1.0 made it.
pub fn find_duplicates(inputs: &[&Metadata]) -> Vec<Verdict> {
    let mut order = Vec::from_iter(0..inputs.len());
    order.sort_by_cached_key(|&input| {
        let whole = inputs[input]
            .sources
            .iter()
            .filter(|source| source.is_whole);
        let whole = whole.flat_map(|source| &source.fingerprints);
        let responses: u128 = whole.clone().map(|it| u128::from(it.records)).sum();
        (Reverse(responses), whole.clone().any(|it| it.is_version_1))
    });
    let (mut set, mut verdicts) = (SourceSet::default(), vec![Verdict::New; inputs.len()]);
    for input in order {
        let own = inputs[input]
            .sources
            .iter()
            .map(|source| set.add(input, source));
        verdicts[input] = own.reduce(Verdict::and).unwrap_or(Verdict::New);
    }
    let mut sampler = Sampler::default();
    for input in (0..inputs.len()).filter(|&input| verdicts[input] == Verdict::New) {
        sampler.add_sample(input, &inputs[input].sample);
    }
    if let Some([earlier, later]) = sampler.overlap() {
        verdicts[later] = Verdict::Overlaps(earlier);
    }
    verdicts
}

#[cfg(test)]
mod tests {
    use super::Verdict::{HeldBy, New, Overlaps};
    use super::*;
    use crate::{Batch, Fingerprinter};

    /// A source with a record for each letter. A trailing `+` means that it was not read to its end.
    fn source(letters: &str) -> Source {
        let is_whole = !letters.ends_with('+');
        let mut fingerprinter = Fingerprinter::default();
        for letter in letters.trim_end_matches('+').bytes() {
            let mut batch = Batch::default();
            let url = [&b"https://a.example/"[..], &[letter]].concat();
            let mut record = batch.start(&url, Some(200)).unwrap();
            record.header(b"date", b"today");
            record.finish().unwrap();
            fingerprinter.update(&batch);
        }
        let fingerprint = fingerprinter.finish(is_whole);
        Source {
            records: fingerprint.records,
            is_whole,
            fingerprints: vec![fingerprint],
            ..Source::default()
        }
    }

    #[test]
    fn a_file_of_release_0_1_0_is_noticed_though_its_records_differ() {
        for (old, has_opening, name, expected) in [
            ("xabc", true, "b", true),
            ("axbc", true, "b", true),
            ("xyz", true, "a", false),
            ("abc", false, "a", true),
            ("abc", false, "b", false),
            ("wxyz", false, "a", false),
        ] {
            let (mut old, mut new) = (source(old), source("abc"));
            (old.name, new.name) = (name.into(), "a".into());
            let fingerprint = &mut old.fingerprints[0];
            (fingerprint.is_version_1, fingerprint.digest) = (true, Some([0; 16]));
            fingerprint.opening.retain(|_| has_opening);
            for [first, second] in [[&old, &new], [&new, &old]] {
                let mut set = SourceSet::default();
                set.add(0, first);
                assert_eq!(set.add(1, second) == Overlaps(0), expected, "{old:?}");
            }
        }
    }

    #[test]
    fn verdicts() {
        for (inputs, expected) in [
            (["ab", "ab"], [New, HeldBy(0)]),
            (["ab", "ac"], [New, New]),
            (["abcdefg1", "abcdefg2"], [New, New]),
            (["abcdefgh1", "abcdefgh2"], [New, Overlaps(0)]),
            (["abcdefgh", "abcdefghi"], [Overlaps(1), New]),
            (["ab", "abc"], [Overlaps(1), New]),
            (["a+", "abcdefghi"], [HeldBy(1), New]),
            (["abcdefghij+", "abcdefghi"], [Overlaps(1), New]),
            (["a+", "ab+"], [New, Overlaps(0)]),
            (["ab+", "a+"], [New, Overlaps(0)]),
            (["ab+", "ac"], [New, New]),
            (["cd", "ab cd"], [HeldBy(1), New]),
            (["ab cd", "cd ef"], [New, Overlaps(0)]),
            (["ab ab", "cd"], [Overlaps(0), New]),
        ] {
            let [first, second] = inputs.map(|input| Metadata {
                sources: Vec::from_iter(input.split(' ').map(source)),
                ..Metadata::default()
            });
            let verdicts = find_duplicates(&[&first, &second]);
            assert_eq!(verdicts, expected, "{inputs:?}");
        }
    }
}
