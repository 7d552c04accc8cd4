"""The manual's page as a notebook, and what a report does to the page that shows it."""

import html
import os
import re
import shutil
import subprocess
from pathlib import Path

import headcount
import nbclient
import nbformat
from helpers import ROOT, capture


def execute(sources: list[str]) -> list[list[dict]]:
    """The outputs of each cell."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbclient.NotebookClient(notebook, kernel_name="python3", timeout=300).execute()
    return [cell.outputs for cell in notebook.cells]


def test_the_manual_runs_as_a_notebook(server):
    shutil.copytree(ROOT / "samples", "samples")
    page = (ROOT / "docs/python.md").read_text().replace("https://example.com/", server.url)
    cells = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    outputs = [output for cell in execute(cells) for output in cell]
    drawn = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert any(each.startswith("<iframe") and "s-maxage" in each for each in drawn)
    assert not [output for output in outputs if "Warning" in output.get("text", "")]
    assert "immutable by type" in Path("immutable.html").read_text()


def test_a_notebook_shows_progress_and_an_analysis_prints_in_its_cell():
    capture(b"age: 1")
    [outputs] = execute(
        [
            "import time, headcount\n"
            "class Slow(headcount.Analyse):\n"
            "    interesting = ['age']\n"
            "    def analyse(self, response, tally):\n"
            "        print(response); time.sleep(0.6)\n"
            "report = headcount.open('site.warc').report(Slow)"
        ]
    )
    printed = "".join(output["text"] for output in outputs)
    assert "<Response age: 1>" in printed and "Counting [" in printed


def test_a_notebook_shows_only_the_first_rows_of_a_long_table():
    table = headcount.open(capture(*(b"via: v%03d" % n for n in range(150)))).top("via", limit=0)
    for shown in [table._repr_html_(), repr(table), table["via"]._repr_html_()]:
        assert "v099" in shown and "v100" not in shown
    assert "v149" in str(table) and len(table["via"]) == 150


def browse(page: str) -> str:
    """The title that the page has given itself once it is loaded."""
    Path("page.html").write_text(page)
    options = "--headless --disable-gpu --no-first-run --disable-background-networking --dump-dom"
    line = ["chromium", *options.split(), "--disable-component-update", "--user-data-dir=profile"]
    line += ["--no-sandbox"] * (os.geteuid() == 0) + [Path("page.html").resolve().as_uri()]
    dom = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    return html.unescape(re.search("<title>(.*?)</title>", dom)[1])


def test_a_report_leaves_the_notebook_alone(crawl):
    hostile = b"via: \"></iframe><style>h1{color:red}</style><script>top.hit=1</script>&amp;'"
    strange = headcount.open(capture(hostile)).top("via")._repr_html_()
    # Only without its sandbox can a frame be looked into.
    unboxed = re.sub(' sandbox="[^"]*"', "", crawl.report("cache-control")._repr_html_(), count=1)
    probe = """<title></title><h1>Mine</h1><script>
        const look = () => ["h1", "body"].map((tag) => {
          const style = getComputedStyle(document.querySelector(tag));
          return [style.color, style.font, style.margin, style.backgroundColor];
        }).join();
        const before = look();
        onload = () => {
          const [boxed, open] = document.querySelectorAll("iframe");
          const inside = open.contentDocument;
          document.title = [
            look() === before, window.hit === undefined, boxed.contentDocument === null,
            inside.querySelector("#contents a").href.split("#")[0],
            inside.querySelector("th [role=button]") !== null,
          ].join(" ");
        };
        </script>"""
    assert browse(probe + strange + unboxed) == "true true true about:srcdoc true"
