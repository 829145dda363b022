"""The examples in the docs are run, and must print what the docs show."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from samples import CORPORA

from markovtext import limits

ROOT = CORPORA.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), CORPORA / "README.md"])
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def _in_a_clone(tmp_path, monkeypatch):
    (tmp_path / "corpora").symlink_to(CORPORA)
    monkeypatch.chdir(tmp_path)


@pages_with("console")
def test_commands_print_what_is_shown(cli, page):
    for line, shown in re.findall(
        r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.M
    ):
        command, _, target = line.partition(" > ")
        program, *arguments = shlex.split(command)
        if program == "echo":
            printed = " ".join(arguments) + "\n"
        else:
            run = cli(*arguments)
            printed = run.err if run.status else run.out
        if target:
            Path(target).write_text(printed, "utf-8")
        else:
            same = doctest.OutputChecker().check_output(shown, printed, LOOSELY)
            assert same, f"{line} printed:\n{printed}"


@pages_with("pycon")
def test_python_prints_what_is_shown(page):
    examples = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(examples, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=LOOSELY).run(test).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]


def test_each_limit_is_stated():
    page = (ROOT / "docs" / "limits.md").read_text("utf-8")
    stated = {int(n.replace(",", "")) for n in re.findall(r"\| (\d[\d,]*) ", page)}
    stated |= {int(n) << 20 for n in re.findall(r"(\d+) MiB", page)}
    assert {value for name, value in vars(limits).items() if name.isupper()} <= stated
