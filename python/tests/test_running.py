"""The GIL, progress, Ctrl-C, threads and processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import headcount
import pyarrow
import pytest
from helpers import COMMAND, SAMPLE, command, counts, interrupt_soon, script, shards


def test_a_scan_releases_the_gil(endless):
    # Only a thread of this interpreter can write that many records.
    assert headcount.open(endless, first=5000).count("age").totals.responses == 5000


@pytest.mark.parametrize(
    "call",
    [
        lambda path: headcount.open(path).top("age"),
        lambda path: headcount.open(path).select("age"),
        lambda path: headcount.convert(path, "out.gz"),
        headcount.check,
    ],
)
def test_ctrl_c_stops_a_call_and_leaves_no_file(call, endless):
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        call(endless)
    assert os.listdir() == [endless.name]


def test_ctrl_c_stops_an_analysis_that_never_returns(crawl):
    class Stuck(headcount.Analyse):
        def analyse(self, response, tally):
            while True:
                pass

    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        crawl.report(Stuck)
    assert len(crawl.count("etag")["count"]) == 1


def test_ctrl_c_within_an_arrow_stream_is_a_keyboard_interrupt():
    steps = []

    def progress(step, done, total):
        steps.append(step)
        signal.raise_signal(signal.SIGINT)

    rows = headcount.open(shards(2, b"age: 1"), progress=progress).select("age")
    with pytest.raises(KeyboardInterrupt):
        try:
            pyarrow.table(rows)
        finally:
            time.sleep(0.1)
    assert steps == ["Reading"]


def test_a_function_is_told_of_progress():
    told = []
    headcount.convert(SAMPLE, "out.gz", progress=lambda *figures: told.append(figures))
    size = SAMPLE.stat().st_size
    assert told[-1] == ("Reading", size, size)


@pytest.mark.parametrize(
    ("is_terminal", "progress", "is_drawn"),
    [(True, True, True), (True, False, False), (False, True, False)],
)
def test_a_bar_is_drawn_on_a_terminal_and_then_wiped(
    is_terminal, progress, is_drawn, capsys, monkeypatch
):
    class Slow(headcount.Analyse):
        def analyse(self, response, tally):
            time.sleep(0.6)

    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    headcount.open(SAMPLE, progress=progress).report(Slow)
    drawn = capsys.readouterr().err
    assert ("\rCounting [" in drawn and drawn.endswith(" \r")) if is_drawn else drawn == ""


def test_threads_share_a_dataset_and_fail_alone():
    crawl = headcount.open(SAMPLE)

    class Failing(headcount.Analyse):
        def analyse(self, response, tally):
            raise LookupError

    names = ["server", "etag", ":type", "vary"] * 3
    with ThreadPoolExecutor(6) as pool:
        failures = [pool.submit(crawl.report, Failing) for _ in range(3)]
        answers = list(pool.map(lambda name: counts(crawl.top(name)[name]), names))
    assert answers == [counts(headcount.open(SAMPLE).top(name)[name]) for name in names]
    assert all(isinstance(each.exception(), LookupError) for each in failures)


def servers(dataset):
    return counts(dataset.top("server")["server"])


def test_a_dataset_can_be_sent_to_another_process(crawl):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(servers, [crawl]) == servers(crawl)


def test_a_forked_process_can_ask_but_cannot_carry_on_a_scan():
    done = script(
        """
import os, sys, headcount
crawl = headcount.open(sys.argv[1:])
rows = iter(crawl.select("age"))
next(rows)
if os.fork() == 0:
    print(crawl.count("age").totals.responses)
    try:
        list(rows)
    except RuntimeError as error:
        print(error)
    del rows
    sys.exit()
print(os.wait()[1], len(list(rows)))
""",
        *shards(20, b"age: 1"),
    )
    refusal = "this scan began before the process was forked; start another"
    assert done.stdout.splitlines() == ["20", refusal, "0 19"], done.stderr


def test_an_abandoned_scan_ends_its_threads_and_does_not_hold_up_the_exit():
    done = script(
        """
import os, sys, time, headcount
rows = headcount.open(sys.argv[1:], threads=2).select("age")
rows.head(1)
while len(os.listdir("/proc/self/task")) > 1:
    time.sleep(0.01)
unfinished = iter(rows)
next(unfinished)
""",
        *shards(20, b"age: 1"),
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_the_command_has_its_statuses_and_loads_only_the_extension(monkeypatch):
    assert command("--version").stdout == f"headcount {headcount.__version__}\n"
    assert "Usage: headcount top" in command("top", "--help").stdout
    lines = [["top", "age", "missing"], ["tpo"], ["check", SAMPLE]]
    assert [command(*words).returncode for words in lines] == [1, 2, 3]
    odd = Path(os.fsdecode(b"\xff.gz"))
    assert command("convert", SAMPLE, odd).returncode == 0 and odd.exists()
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = {line.split("|")[-1].strip() for line in command("-V").stderr.splitlines()}
    assert "_headcount.native" in imported and "headcount" not in imported


def test_the_command_stops_at_ctrl_c(endless):
    with subprocess.Popen(
        [COMMAND, "convert", endless, "out.gz"], stderr=subprocess.PIPE
    ) as running:
        while len(os.listdir()) < 2 and running.poll() is None:
            time.sleep(0.01)
        running.send_signal(signal.SIGINT)
        assert (running.wait(), running.stderr.read()) == (130, b"")
    assert os.listdir() == [endless.name]
