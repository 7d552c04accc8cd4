//! Work that is done once for each distinct value.

use headcount_runner::{Analyse, Field, Fields, Response, Tally, try_out};

/// Counts in a table whose name its closures have to capture.
struct Lengths {
    table: String,
    factor: usize,
}

fn first_byte(field: Field<'_>, tally: &mut Tally) {
    tally.count("first", &field.raw().unwrap()[..1]);
}

fn whole(field: Field<'_>, tally: &mut Tally) {
    tally.count("whole", field.raw());
}

impl Analyse for Lengths {
    fn interesting(&self) -> Fields {
        Fields::from(["server", "etag"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let server = response.field("server");
        tally.per_value(server, |field, tally| {
            let length = field.cached(|field| field.raw().unwrap().len() * self.factor);
            tally.count(&self.table, *length);
        });
        // These have one type, so only their addresses tell them apart.
        let pointers: [fn(Field<'_>, &mut Tally); 2] = [first_byte, whole];
        for pointer in pointers {
            tally.per_value(server, pointer);
        }
        let tag = response.field("etag").number().unwrap();
        tally.per_value(server, |_, tally| _ = tally.count("by value", tag));
        tally.per_case(server, (), |_, (), tally| _ = tally.count("by case", tag));
        tally.per_name(server, (), |_, (), tally| _ = tally.count("by name", tag));
        tally.count("cached", *server.cached(|_| tag));
        for case in ["a", "b"] {
            tally.per_case(server, case, |_, case, tally| {
                _ = tally.count("cases", case)
            });
        }
    }
}

#[test]
fn it_takes_closures_and_function_pointers() {
    let analysis = Lengths {
        table: "lengths".into(),
        factor: 10,
    };
    // The tags differ, so the second `nginx` is counted from what was kept of the first.
    let responses = [("nginx", "1"), ("nginx", "2"), ("nix", "3")];
    let responses = responses.map(|(server, tag)| [("server", server), ("etag", tag)]);
    let report = try_out(&analysis, &responses.each_ref().map(|it| &it[..])).unwrap();
    for (table, expected) in [
        ("lengths", &["50×2", "30×1"][..]),
        ("by value", &["1×1", "2×1", "3×1"]),
        ("by case", &["1×1", "2×1", "3×1"]),
        ("by name", &["1×1", "2×1", "3×1"]),
        ("cached", &["1×1", "2×1", "3×1"]),
        ("first", &["n×3"]),
        ("whole", &["nginx×2", "nix×1"]),
        ("cases", &["a×3", "b×3"]),
    ] {
        let rows = report[table].rows.iter();
        let rows = rows.map(|row| format!("{}×{}", row.key, row.counts.responses));
        assert_eq!(Vec::from_iter(rows), expected, "{table}");
    }
}
