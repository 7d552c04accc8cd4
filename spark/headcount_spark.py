"""Runs a headcount command over many shards on Spark, with the result of a single run.

    spark-submit headcount_spark.py --binary headcount --output s3a://bucket/june.html \\
        s3a://bucket/june/ -- report cache-control --by :type

After `--` comes the command without its files: `report`, `top`, `count`, `stats` or `convert` with
their options, or the options of your own analysis binary.
"""

from __future__ import annotations

import argparse
import functools
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway
from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext, SparkFiles

NO_RESPONSE = ": no HTTP response found"


class Failure(Exception):
    """An error that is shown to the user as one line."""


@dataclass(frozen=True, order=True)
class Input:
    """A file, and the name that the binary is given for it: its own, or that of the folder that it
    was found in. Only in a folder does the binary pass over a file that is no capture."""

    uri: str
    given_as: str


class Storage:
    """Hadoop's file systems, through a JVM."""

    def __init__(self, jvm: Any, settings: Any) -> None:
        self.hadoop, self.settings = jvm.org.apache.hadoop.fs, settings

    def locate(self, uri: str) -> tuple[Any, Any]:
        path = self.hadoop.Path(uri)
        system = path.getFileSystem(self.settings)
        # The raw one leaves no .crc file beside each output.
        system = system.getRaw() if system.getUri().getScheme() == "file" else system
        return system, system.makeQualified(path)

    def exists(self, uri: str) -> bool:
        system, path = self.locate(uri)
        return bool(system.exists(path))

    def delete(self, uri: str) -> None:
        system, path = self.locate(uri)
        system.delete(path, True)

    def copy(self, source: str, target: str) -> None:
        try:
            self.hadoop.FileUtil.copy(
                *self.locate(source), *self.locate(target), False, self.settings
            )
        except Py4JJavaError as error:
            raise Failure(f"{source}: cannot copy: {error.java_exception.toString()}") from None

    def rename(self, source: str, target: str) -> None:
        system, path = self.locate(target)
        system.mkdirs(path.getParent())
        if system.exists(path) or not system.rename(self.hadoop.Path(source), path):
            raise Failure(f"{source}: cannot rename to {target}")

    def files(self, pattern: str) -> list[Input]:
        """The files that a name, a folder or a glob stands for, in name order."""
        system, path = self.locate(pattern)

        def walk(status: Any) -> Iterator[str]:
            uri, name = status.getPath().toString(), status.getPath().getName()
            if uri != path.toString() and name.startswith("."):
                print(f"Skipped {uri}: a hidden file.", file=sys.stderr)
            elif status.isDirectory():
                for child in system.listStatus(status.getPath()):
                    yield from walk(child)
            else:
                yield uri

        matches = [system.getFileStatus(path)] if system.exists(path) else system.globStatus(path)
        files = sorted(
            Input(uri, match.getPath().toString()) for match in matches or [] for uri in walk(match)
        )
        if not files:
            raise Failure(f"{pattern}: no file is there")
        return files


def megabytes(wanted: int, share: float) -> int:
    """`wanted`, or `share` of the worker's address space if that is less. Spark limits that space
    under `spark.executor.pyspark.memory`, and each process that the worker starts has the same."""
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return wanted if limit == resource.RLIM_INFINITY else min(wanted, int(limit * share) >> 20)


@functools.cache
def executor_storage(settings_xml: str, driver_classpath: str) -> Storage:
    """Python tasks cannot call their executor's JVM, and Spark's own readers give them a binary
    file only whole and in memory. So each Python worker keeps a small JVM that copies files."""
    shipped, home = SparkFiles.getRootDirectory(), os.environ.get("SPARK_HOME", ".")
    classpath = [os.environ.get("CLASSPATH"), f"{home}/jars/*", f"{shipped}/*", driver_classpath]
    # By default a JVM reserves 1 GB of address space for classes and 240 MB for code, and glibc
    # 64 MB for each thread. `putenv` leaves out `os.environ`, which the binary is given.
    sizes = ["-XX:CompressedClassSpaceSize=32m", "-XX:ReservedCodeCacheSize=32m"]
    os.putenv("MALLOC_ARENA_MAX", "1")
    try:
        port, token = launch_gateway(
            jarpath=shipped,
            classpath=os.pathsep.join(filter(None, classpath)),
            javaopts=[f"-Xmx{megabytes(512, 1 / 4)}m", *sizes, "-XX:+UseSerialGC"],
            java_path=None,  # JAVA_HOME, or else the PATH
            redirect_stderr=sys.stderr,
            die_on_exit=True,
            enable_auth=True,
        )
    except ValueError:
        # The JVM printed an error in place of its port.
        raise Failure(
            "the JVM that copies files did not start; if spark.executor.pyspark.memory is set, "
            "allow 512 MB for each of an executor's cores"
        ) from None
    jvm = JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token)).jvm
    settings = jvm.org.apache.hadoop.conf.Configuration(False)
    settings.addResource(jvm.java.io.ByteArrayInputStream(settings_xml.encode()))
    return Storage(jvm, settings)


@dataclass(frozen=True)
class Task:
    """One run of the binary. The output comes before the inputs, except for `convert`."""

    command: list[str]
    inputs: list[Input]
    output: str
    may_be_empty: bool = False


@dataclass(frozen=True)
class Worker:
    binary: str
    threads: str
    memory: str | None
    settings_xml: str
    driver_classpath: str
    work: str

    def run(self, task: Task) -> bool:
        """Writes the task's output, unless its inputs hold no response."""
        storage = executor_storage(self.settings_xml, self.driver_classpath)
        # Spark empties its local folders, even after a task that was killed.
        local = os.environ["SPARK_LOCAL_DIRS"].split(",")[0]
        with tempfile.TemporaryDirectory(dir=os.path.abspath(local)) as scratch:
            uris = [file.uri for file in task.inputs]
            for uri in uris:
                storage.copy(uri, f"file:{scratch}/copy")
                # A URI is a relative path too, so reports and errors give a shard's real name.
                os.renames(f"{scratch}/copy", f"{scratch}/{uri}")
            result = f"{scratch}/result{Path(task.output).suffix}"
            given = dict.fromkeys(file.given_as for file in task.inputs)
            files = [*given, result] if is_convert(task.command) else [result, *given]
            # The binary's own default is half of what is available, which tasks would each take.
            memory = self.memory or f"{megabytes(1000, 1 / 2)}MB"
            resources = ["--quiet", f"--threads={self.threads}", f"--memory={memory}"]
            done = subprocess.run(
                [os.path.abspath(SparkFiles.get(self.binary)), *task.command, *files, *resources],
                cwd=scratch,
                env={**os.environ, "TMPDIR": scratch},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
            )
            message = " ".join(done.stderr.splitlines()).removeprefix("error: ")
            if done.returncode and task.may_be_empty and NO_RESPONSE in message:
                return False
            if done.returncode:
                message = message or f"the binary ended with status {done.returncode}"
                is_named = any(uri in message for uri in uris)
                raise Failure(message if is_named else f"{uris[0]}: {message}")
            # An output takes its name only when whole, so any attempt's will do.
            attempt = f"{self.work}/attempts/{uuid.uuid4()}"
            storage.copy(f"file:{result}", attempt)
            if not storage.exists(task.output):
                storage.rename(attempt, task.output)
        return True


def named(uris: list[str]) -> list[Input]:
    return [Input(uri, uri) for uri in uris]


def is_convert(command: list[str]) -> bool:
    return command[:1] == ["convert"]


def cancel_tasks(spark: SparkContext) -> None:
    """Waits up to a minute for them to end, since one that ran on could write its output after the
    job has deleted its folder."""
    spark.cancelAllJobs()
    executors, deadline = spark._jsc.sc().statusTracker().getExecutorInfos, time.monotonic() + 60
    while any(one.numRunningTasks() for one in executors()) and time.monotonic() < deadline:
        time.sleep(0.1)


def run_job(spark: SparkContext, args: argparse.Namespace) -> None:
    jvm: Any = spark._jvm
    storage = Storage(jvm, spark._jsc.hadoopConfiguration())
    shards = [shard for pattern in args.shards for shard in storage.files(pattern)]
    ordered = sorted(shard.uri for shard in shards)
    for first, second in zip(ordered, ordered[1:]):
        if first == second:
            raise Failure(f"{first}: the shard is given twice")
    output = storage.locate(args.output)[1]
    if storage.exists(args.output):
        raise Failure(f"{args.output}: exists; choose another name, or delete it")
    work = f"{output.getParent().toString().rstrip('/')}/.headcount-{uuid.uuid4().hex}"
    result = f"{work}/result/{output.getName()}"

    spark.addFile(os.path.abspath(args.binary))
    spark.addPyFile(__file__)
    settings = jvm.java.io.StringWriter()
    storage.settings.writeXml(settings)
    worker = Worker(
        binary=Path(args.binary).name,
        threads=args.threads or spark.getConf().get("spark.task.cpus", "1"),
        memory=args.memory,
        settings_xml=settings.toString(),
        driver_classpath=jvm.System.getProperty("java.class.path"),
        work=work,
    )

    def run(tasks: list[Task]) -> list[bool]:
        return spark.parallelize(tasks, len(tasks)).map(worker.run).collect()

    def over_shards(command: list[str], outputs: list[str]) -> list[str]:
        tasks = [Task(command, [one], to, True) for one, to in zip(shards, outputs)]
        outcomes = list(zip(tasks, run(tasks)))
        written = [task for task, has_output in outcomes if has_output]
        if empty := [task.inputs[0] for task, has_output in outcomes if not has_output]:
            # Read beside a shard that has responses, they are accounted for as in a single run.
            host = written[-1] if written else Task(command, [], outputs[0])
            storage.delete(host.output)
            run([Task(command, host.inputs + empty, host.output)])
        return [task.output for task in written]

    try:
        if is_convert(args.command):
            stems = (Path(shard.uri).name.split(".")[0] for shard in shards)
            names = (f"{n:06}-{stem}.gz" for n, stem in enumerate(stems))
            over_shards(args.command, [f"{result}/{name}" for name in names])
        else:
            names = (f"{work}/{n:06}.partial" for n in range(len(shards)))
            partials = over_shards([*args.command, "--partial"], list(names))
            while len(partials) > args.fan_in:
                groups = [
                    partials[n : n + args.fan_in] for n in range(0, len(partials), args.fan_in)
                ]
                partials = [f"{work}/{uuid.uuid4().hex}.partial" for _ in groups]
                pairs = zip(groups, partials)
                run([Task(["merge", "--partial"], named(group), to) for group, to in pairs])
            drawing = [*option("format", args.format), *option("limit", args.limit)]
            drawing += option("sort", args.sort) + ["--wide"] * args.wide
            run([Task(["merge", *drawing, "--output"], named(partials), result)])
        storage.rename(result, args.output)
    finally:
        cancel_tasks(spark)
        storage.delete(work)
    print(f"Wrote {args.output} from {len(shards):,} shards.", file=sys.stderr)


def option(name: str, value: object) -> list[str]:
    return [] if value is None else [f"--{name}={value}"]


def parse(words: list[str]) -> argparse.Namespace:
    job = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        fromfile_prefix_chars="@",
    )
    job.add_argument("shards", nargs="+", help="files, folders or globs; @LIST has one a line")
    job.add_argument("--binary", required=True, help="headcount, or your own analysis binary")
    job.add_argument("--output", required=True, help="the report, or the folder for `convert`")
    job.add_argument("--fan-in", type=int, default=16, help="partials merged by one task (16)")
    # These options of the command are for the merges, or for every task.
    command = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    command.add_argument("--format", type=str.lower, choices="text json csv markdown html".split())
    command.add_argument("--limit", type=int)
    command.add_argument("--sort")
    command.add_argument("--wide", action="store_true")
    command.add_argument("--memory")
    command.add_argument("--threads")
    command.add_argument("--first")
    command.add_argument("-q", "--quiet", action="store_true")
    split = words.index("--") if "--" in words else len(words)
    # `count` may have its own `--`, behind which argparse would see no options.
    typed = [word for word in words[split:] if word != "--"]
    args, rest = command.parse_known_args(typed, job.parse_args(words[:split]))
    args.command, args.shards = rest, [shard for shard in args.shards if shard]
    if rest[:1] == ["count"]:
        # This tells its conditions from the files.
        args.command = [*rest, "--"]
    if args.first is not None:
        job.error("--first would read the start of every shard; run a preview on one machine")
    # In a report, `merge` notices a page that lies in several shards. Here nothing would.
    if is_convert(rest) and any(re.search(r"(?i)\bpage\s*\(", word) for word in rest):
        job.error("page() needs all of a page's shards at once; convert without it")
    if args.fan_in < 2:
        job.error("--fan-in must be 2 or more")
    if not os.path.isfile(args.binary):
        job.error(f"{args.binary}: no such file")
    return args


def main() -> None:
    args = parse(sys.argv[1:])
    with SparkContext(conf=SparkConf().setIfMissing("spark.app.name", "headcount")) as spark:
        try:
            run_job(spark, args)
        except Failure as failure:
            sys.exit(f"error: {failure}")
        except Py4JJavaError as error:
            # A task's failure comes back as text, inside a Java stack trace.
            failed = re.search(rf"^{__name__}\.Failure: (.*)", str(error), re.MULTILINE)
            sys.exit(f"error: {failed[1] if failed else error.java_exception.toString()}")


if __name__ == "__main__":
    # Under its module name, tasks refer to this code instead of each carrying a copy, and so a
    # Python worker keeps its JVM from one task to the next.
    import headcount_spark

    headcount_spark.main()
