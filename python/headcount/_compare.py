"""Questions that are put to several inputs."""

import os
from collections.abc import Iterable, Mapping
from functools import partial

from _headcount import native

from ._analysis import Analyses, question
from ._arguments import DEFAULT_LIMIT, Measure, Paths, Per, Words, shape
from ._dataset import Dataset, opened
from ._errors import UsageError
from ._results import Report


def diff(
    analysis: Analyses,
    old: Dataset | Paths,
    new: Dataset | Paths,
    *,
    same_origins: bool = False,
    where: Words = None,
    by: Words = None,
    limit: int | None = DEFAULT_LIMIT,
    sort: Measure = "responses",
    table: Words = None,
    members: bool = False,
    per: Per | None = None,
    weight: str | None = None,
    out_of: str | None = None,
    cumulative: bool = False,
    wide: bool = False,
) -> Report:
    """Compares each row's share in two inputs, each of which is a dataset or what `open` takes.

    The analysis is as for `Dataset.report`, or "top:EXPRESSION", "count:CONDITION" or
    "stats:EXPRESSION". `same_origins` compares only the origins that both have. The other keywords
    are those of a dataset's questions.
    """
    asked = question(analysis, per, members)
    options = shape(where, limit, sort, by, table, cumulative, wide, weight, out_of, same_origins)
    earlier, later = opened(old), opened(new)
    ask = partial(earlier._dataset.diff, later._dataset)
    return Report(ask, asked, options, earlier._inputs + later._inputs, earlier._progress)


def trend(
    analysis: Analyses,
    inputs: Iterable[Dataset | Paths] | Mapping[str, Dataset | Paths],
    *,
    same_origins: bool = False,
    where: Words = None,
    by: Words = None,
    limit: int | None = DEFAULT_LIMIT,
    sort: Measure = "responses",
    table: Words = None,
    members: bool = False,
    per: Per | None = None,
    weight: str | None = None,
    out_of: str | None = None,
    cumulative: bool = False,
    wide: bool = False,
) -> Report:
    """Follows each row's share through two or more inputs, oldest first.

    The inputs are a list, in which each is named after its file, or a dict by name. The rest is as
    for `diff`.
    """
    asked = question(analysis, per, members)
    options = shape(where, limit, sort, by, table, cumulative, wide, weight, out_of, same_origins)
    if isinstance(inputs, Mapping):
        datasets, names = list(map(opened, inputs.values())), list(map(str, inputs))
    elif isinstance(inputs, str | bytes | os.PathLike | Dataset):
        datasets, names = [], []
    else:
        datasets = list(map(opened, inputs))
        names = native.short_names([dataset._inputs[0] for dataset in datasets])
    if not datasets:
        raise UsageError("a trend needs a list of at least two inputs")
    points = [(name, each._dataset) for name, each in zip(names, datasets, strict=True)]
    read = [path for dataset in datasets for path in dataset._inputs]
    return Report(
        partial(native.Dataset.trend, points), asked, options, read, datasets[0]._progress
    )
