"""The job on real Spark, with two executor processes on loopback. `spark/test` runs these."""

import gzip
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import headcount_spark
import pyspark
import pytest
from py4j.protocol import Py4JJavaError

HERE = Path(__file__).resolve().parent
BINARY = Path(os.environ["HEADCOUNT"]).resolve()
AS_JSON = ["--format", "json", "--limit", "0"]
ENVIRONMENT = {
    "SPARK_HOME": str(Path(pyspark.__file__).parent),
    "SPARK_LOCAL_IP": "127.0.0.1",
    "PYSPARK_PYTHON": sys.executable,
    # Short-lived JVMs on few cores spend most of their time compiling.
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}
SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.log.level": "WARN",
}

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
    settings = SETTINGS | {
        "spark.executor.memory": "512m",
        "spark.cores.max": 2,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.task.maxFailures": attempts,
        "spark.local.dir": folder / "local",
    }
    command = [home / "bin/spark-submit", "--master", "local-cluster[2,1,512]", *options]
    command += [f"--conf={name}={value}" for name, value in settings.items()]
    command += [HERE / "headcount_spark.py", "--binary", binary, *args]
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )


@pytest.fixture(scope="module")
def spark():
    """One Spark for many small jobs, since starting it takes longer than they do."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        with pyspark.SparkContext(
            "local[1]", conf=pyspark.SparkConf().setAll(SETTINGS.items())
        ) as context:
            yield context


def run(spark, output, shards, command):
    words = [f"--binary={BINARY}", f"--output={output}", *map(str, shards), "--", *command]
    headcount_spark.run_job(spark, headcount_spark.parse(words))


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
    executors, commands = zip(*map(str.split, (notes / "runs").open()))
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


# Spark divides the limit among an executor's cores. With four, each has 512 MB of 2 GB.
@pytest.mark.parametrize("limit", ["2g", "512m"])
def test_tasks_run_under_a_limit_on_the_memory_of_python(tmp_path, shards, limit):
    options = [f"--conf=spark.executor.pyspark.memory={limit}", "--master=local[1]"]
    command = ["report", "cache-control"]
    args = ["--output=out", "shards/2.csv.gz", "--", *command, *AS_JSON]
    succeeds(submit(tmp_path, *args, options=options))
    report = json.loads((tmp_path / "out").read_text())
    assert report == renamed(alone(*command, shards / "2.csv.gz"), "file:")


def test_a_limit_that_is_too_low_is_named(tmp_path, shards):
    options = ["--conf=spark.executor.pyspark.memory=300m", "--master=local[1]"]
    job = submit(tmp_path, "--output=out", "shards/2*", "--", "top", "server", options=options)
    [error] = errors(job)
    assert "spark.executor.pyspark.memory" in error


@pytest.mark.parametrize(
    "question",
    [
        "top server --where 'etag and (age or not vary)' --where ':status=200 or :status=304'",
        "top cache-control.max-age --by :type --by :status --sort origins --wide",
        "top :mime --weight :bytes --where 'server~(?i)^apache'",
        "count 'cache-control or expires' 'etag and not last-modified' --by :type --",
        "count etag",
        "stats 'date - last-modified' --by :status --cumulative",
        "stats 'sum(not cache-control)' --per page",
    ],
)
def test_a_question_has_the_answer_of_one_run(spark, tmp_path, shards, question):
    command = shlex.split(question)
    run(spark, tmp_path / "out", [shards], [*command, *AS_JSON])
    report = json.loads((tmp_path / "out").read_text())
    assert report["tables"][0]["rows"]
    assert report == renamed(alone(*command, shards), "file:")


def test_page_is_answered_only_if_no_page_is_split(spark, tmp_path, shards):
    command = ["top", "server", "--where", "page(:status=404) and :type=script"]
    with pytest.raises(Py4JJavaError, match="some pages lie in several"):
        run(spark, tmp_path / "out", [shards], command)

    crawls = sorted((HERE.parent / "samples").glob("*.csv.gz"))
    run(spark, tmp_path / "out", crawls, [*command, *AS_JSON])
    report = json.loads((tmp_path / "out").read_text())
    assert report["tables"][0]["rows"]
    assert report == renamed(alone(*command, *crawls), "file:")


def test_a_filtered_conversion_holds_the_same_records(spark, tmp_path, shards):
    # Some shards have no such response.
    command = ["convert", "--where", ":status=404 and :type=image"]
    run(spark, tmp_path / "out", [shards], command)
    subprocess.run([BINARY, *command, shards, tmp_path / "one.gz"], check=True)
    many, one = (subprocess.check_output([BINARY, "cat", tmp_path / n]) for n in ["out", "one.gz"])
    assert many == one and 0 < len(one.splitlines()) < 5


@pytest.mark.parametrize(
    "output, second, expected",
    [
        ("out", "missing.gz", "missing.gz: no file"),
        ("out", "2.csv.gz", "2.csv.gz: the shard is given twice"),
        ("2.csv.gz", "3.csv.gz", "2.csv.gz: exists"),
    ],
)
def test_a_mistake_is_refused_before_any_task(spark, shards, output, second, expected):
    with pytest.raises(headcount_spark.Failure, match=expected):
        run(spark, shards / output, [shards / "2.csv.gz", shards / second], ["top", "server"])


@pytest.mark.parametrize(
    "command, expected",
    [("top server --first 10", "--first"), ("convert --where=PAGE(etag)", "page()")],
)
def test_what_each_shard_would_get_wrong_is_refused(capsys, command, expected):
    with pytest.raises(SystemExit):
        headcount_spark.parse([f"--binary={BINARY}", "--output=out", "in", "--", *command.split()])
    assert f"error: {expected}" in capsys.readouterr().err
