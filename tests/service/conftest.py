import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace

import httpx2
import pytest
from samples import CORPORA


@contextmanager
def serving(*arguments, **environment):
    """A service on a free port of this machine."""
    command = [sys.executable, "-m", "markovtext", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            url = next(line.split()[-1] for line in process.stderr if "serving on" in line)
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
                until(lambda: client.get("/health").is_success)
                yield SimpleNamespace(url=url, client=client, process=process)
        finally:
            process.terminate()


def until(holds):
    for _ in range(1200):
        try:
            if holds():
                return
        except httpx2.ConnectError:
            pass
        time.sleep(0.05)
    pytest.fail("it never came true")


@pytest.fixture(scope="session")
def tools():
    return SimpleNamespace(serving=serving, until=until)


@pytest.fixture(scope="module")
def service(tmp_path_factory, news, tagger):
    (block := tmp_path_factory.mktemp("service") / "block.json").write_text(json.dumps(["体制"]))
    with serving(
        "--block",
        block,
        "--corpus",
        CORPORA / "news.txt",
        "--allow-origin",
        "https://editor.test/a",
    ) as running:
        running.block = block
        yield running


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("no Chromium on the PATH, so the page's tests are skipped")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
