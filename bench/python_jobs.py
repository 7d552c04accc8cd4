#!/usr/bin/env python3
"""The jobs that bench/python.py times: python_jobs.py JOB FILE [WORD...]

Each prints its answer, and as the last line of standard error the seconds that it took, from
opening the file. Imports are not timed.
"""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from importlib import import_module
from typing import Any

import headcount

Job = Callable[[], str]


class Immutable(headcount.Analyse):
    interesting = ["cache-control", ":type"]

    def analyse(self, response: headcount.Response, tally: headcount.Tally) -> None:
        if response.parsed("cache-control").has("immutable"):
            tally.count("immutable by type", response.raw(":type"))


def question(file: str, call: str) -> Job:
    code = compile(call, "question", "eval")
    return lambda: str(
        eval(code, {"headcount": headcount, "file": file, "crawl": headcount.open(file)})
    )


def analysis(file: str) -> Job:
    def job() -> str:
        table = headcount.open(file).report(Immutable())["immutable by type"]
        return f"{table}{sum(row['responses'] for row in table)}"

    return job


def loop(file: str) -> Job:
    """The same counts by a loop over the four columns that they need."""
    parquet = import_module("pyarrow.parquet")

    def job() -> str:
        responses: Counter[str] = Counter()
        origins: dict[str, set[str]] = defaultdict(set)
        pages: dict[str, set[str]] = defaultdict(set)
        columns = ["cache-control", "type", "origin", "page"]
        for batch in parquet.ParquetFile(file).iter_batches(columns=columns):
            for value, kind, origin, page in zip(*batch.to_pydict().values(), strict=True):
                if value and "immutable" in [member.strip() for member in value.split(",")]:
                    responses[kind] += 1
                    origins[kind].add(origin)
                    pages[kind].add(page)
        rows = [(kind, n, len(origins[kind]), len(pages[kind])) for kind, n in responses.items()]
        return f"{rows} {responses.total()}"

    return job


def select(file: str, *expressions: str) -> Job:
    import_module("pyarrow")
    return lambda: describe(headcount.open(file).select(*expressions).to_arrow())


def read_table(file: str, *columns: str) -> Job:
    parquet = import_module("pyarrow.parquet")
    import_module("pyarrow.dataset")
    return lambda: describe(parquet.read_table(file, columns=list(columns)))


def read_file(file: str, *columns: str) -> Job:
    parquet = import_module("pyarrow.parquet")
    return lambda: describe(parquet.ParquetFile(file).read(columns))


def describe(table: Any) -> str:
    return str([len(column) - column.null_count for column in table.columns])


def main(name: str, *words: str) -> None:
    jobs: list[Callable[..., Job]] = [question, analysis, loop, select, read_table, read_file]
    job = {each.__name__: each for each in jobs}[name](*words)
    started = time.perf_counter()
    answer = job()
    print(f"{time.perf_counter() - started:.6f}", file=sys.stderr)
    print(answer, end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
