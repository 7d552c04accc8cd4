"""The job on real Spark, with two executor processes on loopback. `spark/test` runs these."""

import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pyspark
import pytest

HERE = Path(__file__).resolve().parent
BINARY = Path(os.environ["HEADCOUNT"]).resolve()
AS_JSON = ["--format", "json", "--limit", "0"]

# Stands in for the binary. It notes each run, and once each kills its own Python worker and its
# own executor, and then dies with part of a shard's partial written.
SABOTEUR = """#!{python}
import os, signal, subprocess, sys

def parent(pid):
    return int(open(f"/proc/{{pid}}/stat").read().rsplit(")", 1)[1].split()[1])

worker = os.getppid()
executor = parent(parent(worker))
assert "CoarseGrainedExecutorBackend" in open(f"/proc/{{executor}}/cmdline").read()
with open("{notes}/runs", "a") as runs:
    print(executor, sys.argv[1], file=runs)
status = subprocess.call(["{binary}", *sys.argv[1:]])
copied = [name for _, _, names in os.walk(".") for name in names]
for shard, victim in [("1.csv.gz", worker), ("3.csv.gz", executor)]:
    if shard in copied and not os.path.exists(f"{notes}/{{shard}}"):
        open(f"{notes}/{{shard}}", "x").close()
        os.truncate(sys.argv[sys.argv.index("--partial") + 1], 100)
        os.kill(victim, signal.SIGKILL)
        os.kill(os.getpid(), signal.SIGKILL)
sys.exit(status)
"""


@pytest.fixture
def shards(tmp_path):
    """The sample's rows dealt out in turn, so that the shards share origins and pages."""
    sample = (HERE.parent / "samples/requests.csv.gz").read_bytes()
    # A newline after a backslash is part of a value.
    rows = re.findall(rb"(?s).*?[^\\]\n", gzip.decompress(sample))
    folder = tmp_path / "shards"
    (folder / "deeper").mkdir(parents=True)
    names = ["0 [é]%20*.csv.gz", "1.csv.gz", "2.csv.gz", "3.csv.gz", "deeper/1.csv.gz"]
    for number, name in enumerate(names):
        (folder / name).write_bytes(gzip.compress(b"".join(rows[number :: len(names)])))
    return folder


def submit(folder, *args, binary=BINARY, attempts=1, options=()):
    home = Path(pyspark.__file__).parent
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.log.level": "WARN",
        "spark.executor.memory": "512m",
        "spark.cores.max": 2,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.task.maxFailures": attempts,
        "spark.local.dir": folder / "local",
    }
    environment = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
        # Short-lived JVMs on few cores spend most of their time compiling.
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    command = [home / "bin/spark-submit", "--master", "local-cluster[2,1,512]", *options]
    command += [f"--conf={name}={value}" for name, value in settings.items()]
    command += [HERE / "headcount_spark.py", "--binary", binary, *args]
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )


def succeeds(job):
    assert job.returncode == 0, job.stdout


def errors(job):
    assert job.returncode == 1, job.stdout
    return [line for line in job.stdout.splitlines() if line.startswith("error: ")]


def alone(*args):
    return json.loads(subprocess.check_output([BINARY, *args, *AS_JSON]))


def renamed(report, prefix):
    inputs = [{**one, "path": prefix + one["path"]} for one in report["inputs"]]
    return {**report, "inputs": inputs}


def names(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != "local")


def test_a_tree_of_merges_equals_one_run_though_tasks_are_killed(tmp_path, shards):
    notes, saboteur = tmp_path / "notes", tmp_path / "saboteur"
    notes.mkdir()
    saboteur.write_text(SABOTEUR.format(python=sys.executable, binary=BINARY, notes=notes))
    saboteur.chmod(0o755)
    command = ["report", "cache-control", "--by", ":type", "--where", ":status=200"]
    args = ["--fan-in=2", "--output=out.json", shards.as_uri(), "--", *command, "--limit", "0"]
    succeeds(submit(tmp_path, *args, binary=saboteur, attempts=4))

    report = json.loads((tmp_path / "out.json").read_text())
    assert report == renamed(alone(*command, shards), "file:")
    assert names(tmp_path) == ["notes", "out.json", "saboteur", "shards"]
    assert names(notes) == ["1.csv.gz", "3.csv.gz", "runs"]
    executors, commands = zip(*map(str.split, (notes / "runs").open()), strict=True)
    assert len(set(executors)) >= 2
    assert commands.count("report") >= 5 + 2
    assert commands.count("merge") >= 3 + 2 + 1


def test_an_own_binary_reads_header_files_and_empty_shards(tmp_path, shards):
    own = BINARY.with_name("cache_control")
    subprocess.run([BINARY, "convert", shards / "2.csv.gz", shards / "2.gz"], check=True)
    (shards / "2.csv.gz").unlink()
    (shards / "empty").touch()
    (shards / "deeper/README.md").write_text("# June\n")
    (shards / "deeper/_SUCCESS").touch()
    (tmp_path / "list").write_text(
        "shards/[0-2]*\n\nshards/3.csv.gz\nshards/deeper\nshards/empty\n"
    )
    succeeds(submit(tmp_path, "--output=out", "@list", "--", *AS_JSON, binary=own))
    report = json.loads((tmp_path / "out").read_text())
    assert report == renamed(alone("report", "cache-control", *sorted(shards.iterdir())), "file:")


def test_converted_shards_hold_the_same_records(tmp_path, shards):
    (shards / "empty").touch()
    succeeds(submit(tmp_path, "--output=out", "shards", "--", "convert", "-o"))
    subprocess.run([BINARY, "convert", "-o", shards, tmp_path / "one.gz"], check=True)
    many, one = (subprocess.check_output([BINARY, "cat", tmp_path / n]) for n in ["out", "one.gz"])
    assert many == one
    assert len(names(tmp_path / "out")) == 5
    assert names(tmp_path) == ["one.gz", "out", "shards"]


@pytest.mark.parametrize("fault", ["cut short", "counted twice"])
def test_a_damaged_or_overlapping_shard_fails_the_job_by_name(tmp_path, shards, fault):
    bad = shards / "2.csv.gz"
    if fault == "cut short":
        bad.write_bytes(bad.read_bytes()[:-100])
    else:
        bad.write_bytes((shards / "3.csv.gz").read_bytes() + bad.read_bytes())
    [error] = errors(submit(tmp_path, "--output=out", "shards/[23]*", "--", "top", "server"))
    assert "2.csv.gz" in error and fault in error
    assert names(tmp_path) == ["shards"]


@pytest.mark.parametrize(
    "args, expected",
    [
        (["--output=out", "shards", "shards/missing.gz"], "shards/missing.gz: no file"),
        (["--output=out", "shards", "shards/2.csv.gz"], "2.csv.gz: the shard is given twice"),
        (["--output=shards/2.csv.gz", "shards"], "shards/2.csv.gz: exists"),
    ],
)
def test_a_mistake_is_refused_before_any_task(tmp_path, shards, args, expected):
    job = submit(tmp_path, *args, "--", "top", "server", options=["--master", "local[1]"])
    [error] = errors(job)
    assert expected in error
