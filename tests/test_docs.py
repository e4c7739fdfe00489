"""The manual's examples run, and print what it shows. `make docs` checks the links within the manual."""

import ast
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import clusterwidgets as cw

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
GUIDE = sorted((DOCS / "guide").glob("*.md"))
# The API's examples are docstrings, which test_api.py runs.
PAGES = [ROOT / "README.md", *sorted(page for page in DOCS.rglob("*.md") if page.name != "api.md")]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
COMMAND = [sys.executable, "-m", "clusterwidgets"]


def examples(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def run_cell(code, names):
    """What a notebook would display."""
    *statements, last = ast.parse(code).body
    if not isinstance(last, ast.Expr):
        return exec(code, names)
    exec(compile(ast.Module(statements, []), "<manual>", "exec"), names)
    return repr(eval(compile(ast.Expression(last.value), "<manual>", "eval"), names))


def run_command(program, *words):
    if program == "make":
        subprocess.run(["make", "--dry-run", *words], cwd=ROOT, check=True, capture_output=True)
        return
    assert program == "clusterwidgets"
    if words[:1] in (("run",), ("predict",)):
        subprocess.run([*COMMAND, *words], check=True)
        assert all(Path(words[at + 1]).stat().st_size for at, word in enumerate(words) if word == "--out")
        return
    with subprocess.Popen([*COMMAND, *words, "--no-browser", "--port=0"], stdout=subprocess.PIPE) as server:
        address = server.stdout.readline()
        server.terminate()
    assert b"http://127.0.0.1" in address


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    runpy.run_path(str(DOCS / "example_files.py"))["write_all"](folder)
    cw.explore(cw.read_table(folder / "customers.csv"), k=3).save(folder / "segments.cw")
    return folder


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: str(page.relative_to(ROOT)))
def test_every_example_runs(page, files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")])))
    shared = examples(DOCS / "reference" / "index.md") if page.parent.name == "reference" else []
    names = {}
    for language, code, shown in shared + examples(page):
        if language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                run_command(*shlex.split(line, comments=True))
        else:
            displayed = run_cell(code, names)
            assert not shown or displayed.split() == shown.split(), displayed


def test_the_guide_is_short_and_each_page_opens_with_a_picture_and_an_example():
    texts = [page.read_text(encoding="utf-8") for page in GUIDE]
    assert 0 < sum(len(text.replace("|", " ").split()) for text in texts) < 12_000
    for page, text in zip(GUIDE, texts, strict=True):
        assert re.search(r"^!\[.*\n\n```", text.split("\n## ")[0], re.MULTILINE), page.name


def test_the_api_reference_is_current():
    builder = runpy.run_path(str(DOCS / "build_api.py"))
    assert builder["PAGE"].read_text(encoding="utf-8") == builder["page"](), "run docs/build_api.py"


@pytest.mark.parametrize("page", ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"])
def test_links_from_outside_the_manual_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#\s]+)", (ROOT / page).read_text(encoding="utf-8"))
    assert targets
    assert [target for target in targets if not (ROOT / target).exists()] == []
