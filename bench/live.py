"""Times `hammer` and `fetch` beside `curl --parallel`, against nginx on loopback.

    python3 bench/live.py [--runs N] [hammer] [memory] [fetch] [fetch-tls]

It needs nginx, curl, wrk, openssl and GNU time, and Linux, where all of 127.0.0.0/8 is this
machine. nginx has one worker, and shares the machine with the clients.
"""

import argparse
import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import headcount, measure, parse_with_parts, print_heading, print_row

CONCURRENCY = "64"
# Each network of hosts has a TLS port and a certificate of its own.
NETWORKS = [[f"127.1.{network}.{host}" for host in range(1, 101)] for network in range(100)]
BODY = '{"id":7,"name":"an item","tags":["one","two"],"price":12.5}'

NGINX = """
daemon off; master_process off; pid pid;
events {{ worker_connections 4096; }}
http {{
    access_log off; keepalive_requests 10000000; ssl_protocols TLSv1.3;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
    uwsgi_temp_path t; scgi_temp_path t;
    default_type application/json;
    add_header Cache-Control "public, max-age=60";
    {servers}
}}
"""
# One socket can serve many loopback addresses only by listening on all, so others are refused.
SERVER = """
server {{
    listen {listen} backlog=4096; {certificate}
    if ($remote_addr !~ ^127) {{ return 444; }}
    return 200 '{body}';
}}
"""


@dataclass(frozen=True)
class Bench:
    binary: Path
    folder: Path
    plain: int
    secure: Sequence[int]
    runs: int

    def write_list(self, urls: Sequence[str]) -> Path:
        path = self.folder / "urls.txt"
        path.write_text("".join(f"{url}\n" for url in urls))
        return path

    def curl(self, urls: Sequence[str], *options: str) -> list[str | Path]:
        """curl on the same URLs. Bodies go to standard output, which the harness discards."""
        path = self.folder / "curl.txt"
        path.write_text("".join(f'url = "{url}"\n' for url in urls))
        parallel = ["--parallel", "--parallel-immediate", "--parallel-max", CONCURRENCY]
        return ["curl", "--silent", "--fail", "--fail-early", *parallel, *options, "--config", path]

    def items(self, count: int) -> list[str]:
        return [f"http://127.0.0.1:{self.plain}/items/{number}" for number in range(count)]

    def hammer(self, urls: Sequence[str]) -> list[str | Path]:
        return [self.binary, "hammer", "-n", CONCURRENCY, "-i", self.write_list(urls)]


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in sockets]


def make_certificate(folder: Path, name: str, *options: str) -> None:
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
    command = ["openssl", "req", "-x509", *key, *files, "-subj", f"/CN={name}", *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def configure(bench: Bench) -> None:
    make_certificate(bench.folder, "ca")
    issued = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    servers = [SERVER.format(listen=bench.plain, certificate="", body=BODY)]
    for port, hosts in zip(bench.secure, NETWORKS, strict=True):
        names = "subjectAltName=" + ",".join(f"IP:{host}" for host in hosts)
        make_certificate(bench.folder, str(port), *issued, "-addext", names)
        files = f"ssl_certificate {port}.pem; ssl_certificate_key {port}.key;"
        servers.append(SERVER.format(listen=f"{port} ssl", certificate=files, body=BODY))
    (bench.folder / "nginx.conf").write_text(NGINX.format(servers="".join(servers)))


@contextmanager
def nginx(folder: Path) -> Iterator[None]:
    with subprocess.Popen(["nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as server:
        try:
            while not (folder / "pid").exists():
                if server.poll() is not None:
                    raise SystemExit("nginx did not start")
                time.sleep(0.01)
            yield
        finally:
            server.terminate()


def hammer(bench: Bench) -> list[str]:
    urls = bench.items(100_000)
    command = bench.hammer(urls)
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    cell = BODY.replace('"', '""')
    if sorted(output.splitlines()) != sorted(f'{url},"{cell}"' for url in urls):
        raise SystemExit("hammer's output is wrong")
    ours, peer = measure(command, bench.runs), measure(bench.curl(urls), bench.runs)
    print_row(f"`hammer -n {CONCURRENCY}`, {len(urls):,} URLs", ours, peer)
    wrk = ["wrk", "-t1", f"-c{CONCURRENCY}", "-d2s", urls[0]]
    report = subprocess.run(wrk, check=True, capture_output=True, text=True).stdout
    ceiling = float(re.findall(r"Requests/sec:\s*(\S+)", report)[0])
    return [
        f"Requests a second: hammer {len(urls) / ours.seconds:,.0f}, "
        f"curl {len(urls) / peer.seconds:,.0f}, wrk {ceiling:,.0f}."
    ]


def memory(bench: Bench) -> list[str]:
    timing = measure(bench.hammer(bench.items(1_000_000)), 1)
    return [f"hammer on 1,000,000 URLs: {timing.seconds:.1f} s, {timing.peak_mb:.0f} MB."]


def fetch(bench: Bench, scheme: str = "http") -> list[str]:
    ports = bench.secure if scheme == "https" else [bench.plain] * len(NETWORKS)
    networks = zip(ports, NETWORKS, strict=True)
    urls = [f"{scheme}://{host}:{port}/" for port, hosts in networks for host in hosts]
    authority = str(bench.folder / "ca.pem")
    command: list[str | Path] = [bench.binary, "fetch", "--force", "--ca-file", authority]
    command += [bench.write_list(urls), bench.folder / "live.gz"]
    summary = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    if not summary.endswith(f": {len(urls):,} responses from {len(urls):,} URLs\n"):
        raise SystemExit(f"fetch missed some hosts: {summary}")
    curl = bench.curl(urls, "--cacert", authority, "--http1.1", "--include")
    ours, peer = measure(command, bench.runs), measure(curl, bench.runs)
    print_row(f"`fetch`, {len(urls):,} hosts, {scheme}", ours, peer)
    return []


def fetch_tls(bench: Bench) -> list[str]:
    return fetch(bench, "https")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    arguments, jobs = parse_with_parts(parser, hammer, memory, fetch, fetch_tls)
    binary = headcount()
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        plain, *secure = free_ports(1 + len(NETWORKS))
        bench = Bench(binary, Path(folder), plain, secure, arguments.runs)
        configure(bench)
        with nginx(bench.folder):
            print_heading("curl")
            notes = [note for job in jobs for note in job(bench)]
    for note in notes:
        print(f"\n{note}")


if __name__ == "__main__":
    main()
