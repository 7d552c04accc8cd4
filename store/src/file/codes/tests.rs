use std::collections::BTreeSet;

use super::*;

/// Some records, their codes as a writer numbers them, and the number of distinct values.
fn column(random: &mut fastrand::Rng, records: usize) -> (Vec<u16>, Vec<u16>, usize) {
    let mut one_of = |choices: &[usize]| choices[random.usize(..choices.len())];
    let (present, values) = (one_of(&[1, 30, 97, 100, 100]), one_of(&[1, 9, 3000]));
    let (changes, is_usual) = (one_of(&[1, 50, 100]), one_of(&[0, 90]));
    let (mut seen, mut listed, mut ids) = (crate::Dictionary::default(), Vec::new(), Vec::new());
    let mut value = 0;
    for record in 0..records as u16 {
        if random.usize(..100) < changes {
            value = random.usize(..values) * usize::from(random.usize(..100) >= is_usual);
        }
        if random.usize(..100) < present {
            listed.push(record);
            ids.push(seen.intern(&value.to_le_bytes()) as u16);
        }
    }
    let mut code_of = vec![0; seen.len()];
    for (id, code) in commonest_first(&ids, seen.len()).into_iter().zip(1..) {
        code_of[usize::from(id)] = code;
    }
    let codes = ids.iter().map(|&id| code_of[usize::from(id)]).collect();
    (listed, codes, seen.len())
}

#[test]
fn every_layout_gives_its_codes_back_and_survives_damage() {
    let (mut random, mut layouts) = (fastrand::Rng::with_seed(1), BTreeSet::new());
    for round in 0..300 {
        let records = random.usize(1..3000);
        let (listed, codes, distinct) = column(&mut random, records);
        let encode = [encode_wide, encode_narrow][usize::from(round % 5 > 0)];
        let mut bytes = encode(&listed, &codes, records);
        layouts.insert(bytes[0]);

        let mut expected = vec![0; records];
        for (&record, &code) in listed.iter().zip(&codes) {
            expected[usize::from(record)] = code;
        }
        let read = Codes::decode(&bytes, records, distinct).unwrap();
        assert_eq!(read.into_dense(records), expected);
        let presence = Codes::presence(&bytes, records, distinct).unwrap();
        assert!(expected.iter().map(|&code| code.min(1)).eq(presence));

        for _ in 0..5 {
            let end = bytes.len().min(1 << random.usize(1..14));
            bytes[random.usize(..end)] = random.u8(..);
            if let Ok(read) = Codes::decode(&bytes, records, distinct) {
                let read = read.into_dense(records);
                assert_eq!(read.len(), records);
                assert!(read.iter().all(|&code| usize::from(code) <= distinct));
            }
        }
    }
    assert_eq!(layouts, BTreeSet::from_iter(WIDE..=EXCEPTIONS));
}
