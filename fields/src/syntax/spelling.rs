//! Finding the word that a sender meant.

/// Looking for what was meant is slow, so a value's later unknown words may be left as unknown.
pub const MOST_WORDS_CHECKED: usize = 100;

/// The known word that `word` is probably a misspelling of. `word` is in lower case and not known.
///
/// Hyphens and underscores are free; beyond them, one slip is allowed, or two in a long word.
pub fn meant<'a>(word: &[u8], known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = Vec::from_iter(letters(word));
    let slips = |candidate: &str| {
        let candidate = letters(candidate.as_bytes());
        let length = candidate.clone().count();
        let allowed = match length {
            ..5 => 0,
            5..12 => 1,
            _ => 2,
        };
        // The distance is slow to work out. One slip leaves all but two letters in place, counting
        // from the two ends.
        let could_be_one_slip = || {
            let is_same = |(a, b): &(&u8, u8)| **a == *b;
            let from_start = word.iter().zip(candidate.clone()).take_while(is_same);
            let from_end = word
                .iter()
                .rev()
                .zip(candidate.clone().rev())
                .take_while(is_same);
            from_start.count() + from_end.count() + 2 >= length
        };
        (word.len().abs_diff(length) <= allowed && (allowed > 1 || could_be_one_slip()))
            .then(|| strsim::generic_damerau_levenshtein(&word, &Vec::from_iter(candidate)))
            .filter(|&slips| slips <= allowed)
    };
    let near = known
        .into_iter()
        .filter_map(|word| Some((slips(word)?, word)));
    near.min_by_key(|&(slips, _)| slips).map(|(_, word)| word)
}

/// Whether `word` is `known` but for hyphens, underscores and at most one slip.
pub fn is_within_one_slip(word: &[u8], known: &str) -> bool {
    let [word, known] = [word, known.as_bytes()].map(|text| Vec::from_iter(letters(text)));
    strsim::generic_damerau_levenshtein(&word, &known) <= 1
}

fn letters(word: &[u8]) -> impl DoubleEndedIterator<Item = u8> + Clone {
    word.iter()
        .copied()
        .filter(|byte| !matches!(byte, b'-' | b'_'))
}

#[cfg(test)]
mod tests {
    use super::meant;

    #[test]
    fn one_slip_is_found_wherever_it_is() {
        for at in 0.."secure".len() {
            let edits: [fn(&mut Vec<u8>, usize); 4] = [
                |word, at| word[at] = b'x',
                |word, at| word.insert(at, b'x'),
                |word, at| _ = word.remove(at),
                |word, at| word.swap(at, at.abs_diff(1)),
            ];
            for edit in edits {
                let mut word = b"secure".to_vec();
                edit(&mut word, at);
                assert_eq!(meant(&word, ["secure"]), Some("secure"), "{word:?}");
            }
        }
        assert_eq!(meant(b"sexxre", ["secure"]), None);
        assert_eq!(meant(b"xecurx", ["secure"]), None);
    }
}
