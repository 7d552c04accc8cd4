"""Compares each Almanac command of the cookbook with its query in figures.sql.

    compare.py HEADCOUNT CAPTURES FIGURES.tsv

It writes to the current folder. Both sides start from the records that `export` writes. Captures
have no rank, client or CDN, so those are made up from each page and origin.
"""

import json
import math
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

HERE = Path(__file__).parent
PERCENTILES = {
    "min": 0,
    "p10": 10,
    "p25": 25,
    "p50": 50,
    "p75": 75,
    "p90": 90,
    "p99": 99,
    "max": 100,
}
NEEDS_REQUEST_HEADERS = "If-None-Match answered with 304"


def headcount(*args):
    return subprocess.run([sys.argv[1], *args, "-q"], check=True, stdout=subprocess.PIPE).stdout


def prepare(db):
    headcount("export", sys.argv[2], "captures.parquet")
    table = pq.read_table("captures.parquet")
    made_up = {
        "rank": "(10 ** (3 + hash(page) % 4))::BIGINT",
        "client": "['desktop', 'mobile'][1 + (hash(page) // 4 % 2)::INT]",
        "cdn": "['Akamai', 'Fastly', NULL][1 + (hash(origin) % 3)::INT]",
    }
    for name, sql in made_up.items():
        at = table.schema.get_field_index(name)
        values = [value for (value,) in db.sql(f"SELECT {sql} FROM 'captures.parquet'").fetchall()]
        table = table.set_column(at, table.schema.field(at), [values])
    [(key, provenance)] = pq.read_metadata("captures.parquet").metadata.items()
    provenance = json.loads(provenance)
    provenance["facts"] += [f":{name}" for name in made_up]
    pq.write_table(table.replace_schema_metadata({key: json.dumps(provenance)}), "june.parquet")
    headcount("convert", "june.parquet", "june.gz")
    db.sql("CREATE TABLE responses AS SELECT row_number() OVER () AS id, * FROM 'june.parquet'")


def ours(command):
    args = shlex.split(command)[1:]
    report = json.loads(headcount(*args, "--format=json", "--limit=0"))
    rows = {}
    for table in report["tables"]:
        group = table["group"] if isinstance(table["group"], list) else [table["group"]]
        group = tuple(group) if "--by" in args else ()
        for row in (row for row in table["rows"] if row["responses"]):
            if table["id"] == "stats":
                rows[group] = [row["sum"], *(row["percentiles"][name] for name in PERCENTILES)]
            elif args[0] != "stats":
                counts = [row[name] for name in ("responses", "origins", "pages")]
                rows[group, row["key"]] = counts + ([row["sum"]] if "sum" in row else [])
    return rows


def theirs(db, sql):
    columns = len(db.sql(sql).columns)
    if columns == 2:
        numbers = defaultdict(list)
        for group, number in db.sql(f"FROM ({sql}) _(g, n) WHERE n NOT NULL ORDER BY n").fetchall():
            numbers[tuple(group)].append(number)
        return {
            group: [sum(n), *(n[max(-(-len(n) * p // 100), 1) - 1] for p in PERCENTILES.values())]
            for group, n in numbers.items()
        }
    names, total = ("g, k, id, n", ", sum(n)") if columns == 4 else ("g, k, id", "")
    counted = db.sql(
        f"""SELECT g, k, count(DISTINCT id), count(DISTINCT origin), count(DISTINCT page) {total}
            FROM ({sql}) _({names}) JOIN r USING (id) WHERE k NOT NULL GROUP BY g, k"""
    )
    return {(tuple(group), key): counts for group, key, *counts in counted.fetchall()}


def agree(a, b):
    # Only means have fractions, and headcount keeps twelve places of each.
    return (
        a
        and b
        and all(math.isclose(x, y, rel_tol=0, abs_tol=1e-9) for x, y in zip(a, b, strict=True))
    )


def main():
    cookbook = (HERE / "../../docs/cookbook.md").read_text()
    commands = dict(re.findall(r"^# (.*)\n(headcount .*june\.gz.*)", cookbook, re.MULTILINE))
    setup, *named = re.split(
        r"^-- # (.*)\n", (HERE / "figures.sql").read_text(), flags=re.MULTILINE
    )
    queries = dict(zip(named[::2], named[1::2], strict=True))
    figures = {line.split("\t")[0] for line in Path(sys.argv[3]).read_text().splitlines()[1:]}
    assert commands.keys() == queries.keys()
    assert {name.split(": ")[0] for name in commands} == figures - {NEEDS_REQUEST_HEADERS}

    db = duckdb.connect()
    prepare(db)
    db.execute(setup)
    faults = []
    for name, command in commands.items():
        own, other = ours(command), theirs(db, queries[name].strip().removesuffix(";"))
        faults += [] if other else [f"{name}: no row to compare"]
        for key in own.keys() | other.keys():
            if not agree(own.get(key), other.get(key)):
                faults.append(f"{name}: {key}: headcount {own.get(key)}, DuckDB {other.get(key)}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
