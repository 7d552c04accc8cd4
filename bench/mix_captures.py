#!/usr/bin/env python3
"""Makes many unlike pages out of a few HAR captures, as templates for a synthetic crawl.

A crawl that is made from 80 captures repeats the same sequences of responses, which compress and
decode unusually well. Each page here has a sample of one capture's own responses, with a mix of
headers of its own, and samples of the third parties of several others.

bench/mix_captures.py captures/ mixed/ --pages 2500
"""

import argparse
import gzip
import json
import random
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Entry = dict[str, Any]
NUMBER = re.compile(r"\d+")
# Sites differ in these, even where they run the same software.
VARIED = {"server", "cache-control", "content-security-policy", "strict-transport-security"}


def site(entry: Entry) -> list[str]:
    return urlsplit(str(entry["request"]["url"])).netloc.split(".")[-2:]


def read(path: Path) -> list[Entry]:
    raw = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    entries = json.loads(raw)["log"]["entries"]
    answered = [e for e in entries if e["response"].get("headers") and site(e) != [""]]
    return [{"request": {"url": e["request"]["url"]}, "response": e["response"]} for e in answered]


def page(rng: random.Random, captures: list[list[Entry]]) -> list[Entry]:
    def sample(entries: list[Entry], most: int) -> list[Entry]:
        return rng.sample(entries, min(len(entries), rng.randint(most // 4, most)))

    base = rng.choice(captures)
    lent = rng.choice(rng.choice(captures))["response"]["headers"]
    known = {h["name"].lower() for entry in base for h in entry["response"]["headers"]}
    extra = [h for h in lent if h["name"].lower() not in known and rng.random() < 0.6]
    extra += [{"name": f"x-app-{rng.randrange(3000)}", "value": "1"}] * (rng.random() < 0.3)
    shift = rng.randrange(1, 50) * (rng.random() < 0.3)

    def vary(header: dict[str, str]) -> dict[str, str]:
        if header["name"].lower() not in VARIED:
            return header
        value = NUMBER.sub(lambda number: str(int(number[0]) + shift), header["value"], count=1)
        return {"name": header["name"], "value": value}

    own = [base[0], *sample([e for e in base[1:] if site(e) == site(base[0])], 80)]
    entries = []
    for entry in own:
        headers = [*map(vary, entry["response"]["headers"]), *extra]
        entries.append({**entry, "response": {**entry["response"], "headers": headers}})
    for other in rng.sample(captures, 6):
        entries += sample([e for e in other if site(e) != site(other[0])], 24)
    return entries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("captures", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=2500)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    captures = [c for c in map(read, sorted(args.captures.glob("*.har*"))) if len(c) >= 10]
    rng = random.Random(args.seed)
    args.folder.mkdir(parents=True)
    for number in range(args.pages):
        log = {"log": {"entries": page(rng, captures)}}
        (args.folder / f"{number:05}.har").write_text(json.dumps(log))


if __name__ == "__main__":
    main()
