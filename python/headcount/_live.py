"""The calls that make requests."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from _headcount import native

from ._arguments import Options, Path, Paths, Words, path, reading, words
from ._dataset import Dataset, opened
from ._progress import Progress, Watcher
from ._results import Findings


@dataclass(frozen=True)
class Fetched:
    """A header file that was fetched, with its failures by `:error`. It serves as its path."""

    path: str
    urls: int
    responses: int
    failures: dict[str, int]

    def __fspath__(self) -> str:
        return self.path


def fetch(
    urls: Path | Iterable[str],
    output: Path,
    *,
    resume: bool = False,
    force: bool = False,
    sample: int | None = None,
    seed: int = 0,
    concurrency: int = 64,
    per_host: int = 2,
    address_rate: float = 20.0,
    allow_credentials: bool = False,
    keep_secrets: bool = False,
    headers: Mapping[str, str] | None = None,
    timeout: float = 10.0,
    retries: int = 1,
    rate: float | None = None,
    ca_file: Path | None = None,
    insecure: bool = False,
    max_redirects: int = 20,
    http2: bool = True,
    allow_private: bool = False,
    progress: Progress = True,
) -> Fetched:
    """Records the response headers of some URLs in a header file.

    Ctrl-C finishes the requests in hand and writes the file, and `resume` then carries on.

    Args:
        urls: URLs or hosts, or one URL, or the path of a file that lists them.
        output: The header file to write.
        resume: Keep what an earlier run fetched, and fetch the rest.
        force: Start again, replacing an earlier run's header file and journal.
        sample: Fetch only so many URLs, drawn at random. The same `seed` draws the same ones.
        concurrency: How many requests to have in flight, and `per_host` how many to one host.
        address_rate: The most requests per second to one IP address, and `rate` over all hosts.
        allow_credentials: Send an Authorization or Cookie header even to several origins.
        keep_secrets: Keep the values of cookies.
        headers: Headers to send, though never after a redirect to another origin.
        timeout: The seconds allowed for one request.
        retries: Further tries after a transport error, 408, 429, 500, 502, 503 or 504.
        ca_file: Also trust the certificates in this PEM file. `insecure` accepts any.
        max_redirects: How many redirects to follow.
        http2: Whether to offer HTTP/2 to https servers.
        allow_private: Let redirects and listed names lead to private addresses.
        progress: As for `open`.
    """
    job = {
        "urls": path(urls) if isinstance(urls, str | bytes | os.PathLike) else list(urls),
        "output": path(output),
        "resume": resume,
        "force": force,
        "sample": sample,
        "seed": seed,
        "concurrency": concurrency,
        "per_host": per_host,
        "address_rate": address_rate,
        "allow_credentials": allow_credentials,
        "keep_secrets": keep_secrets,
        "requests": requests(
            headers, timeout, retries, rate, ca_file, insecure, max_redirects, http2, allow_private
        ),
    }
    return Fetched(path(output), *native.fetch(job, Watcher(progress)))


def check(
    inputs: Dataset | Path | Iterable[Dataset | Path],
    *,
    where: Words = None,
    ignore: Words = None,
    require: Words = None,
    baseline: Dataset | Paths | None = None,
    allow_credentials: bool = False,
    keep_secrets: bool = False,
    headers: Mapping[str, str] | None = None,
    timeout: float = 10.0,
    retries: int = 1,
    rate: float | None = None,
    ca_file: Path | None = None,
    insecure: bool = False,
    max_redirects: int = 20,
    http2: bool = True,
    allow_private: bool = False,
    progress: Progress = True,
) -> Findings:
    """Says what to fix in the headers of URLs, files or datasets.

    `ignore` leaves out the findings with those ids. `require` makes it a mistake to lack those
    headers. `baseline` leaves out the findings that the same origin had there. The other keywords
    are those of `fetch`.
    """
    listed = [inputs] if isinstance(inputs, str | bytes | os.PathLike | Dataset) else list(inputs)
    datasets = [each for each in listed if isinstance(each, Dataset)]
    named = [path(each) for each in listed if not isinstance(each, Dataset)]
    old = [] if baseline is None else [opened(baseline)]
    job = {
        "inputs": named,
        "datasets": [dataset._dataset for dataset in datasets],
        "baseline": old[0]._dataset if old else None,
        "filters": words(where),
        "ignore": words(ignore),
        "require": words(require),
        "allow_credentials": allow_credentials,
        "reading": reading(keep_secrets=keep_secrets),
        "requests": requests(
            headers, timeout, retries, rate, ca_file, insecure, max_redirects, http2, allow_private
        ),
    }
    read = named + [name for dataset in datasets + old for name in dataset._inputs]
    return Findings(native.check(job, Watcher(progress)), read)


def requests(
    headers: Mapping[str, str] | None,
    timeout: float,
    retries: int,
    rate: float | None,
    ca_file: Path | None,
    insecure: bool,
    max_redirects: int,
    http2: bool,
    allow_private: bool,
) -> Options:
    return {
        "headers": list((headers or {}).items()),
        "timeout": timeout,
        "retries": retries,
        "rate": rate,
        "ca_file": None if ca_file is None else path(ca_file),
        "insecure": insecure,
        "max_redirects": max_redirects,
        "http2": http2,
        "allow_private": allow_private,
    }
