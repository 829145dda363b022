"""serve."""

import json
import os
import secrets
import signal
import socket
import sys
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import click

from markovtext.cli import options
from markovtext.cli.output import note, progress_bar
from markovtext.corpus.sources import Loading
from markovtext.errors import InputError

if TYPE_CHECKING:
    from fastapi import FastAPI

_SETTINGS = "_MARKOVTEXT_SERVE"  # how the workers, which are new processes, learn them
_CONNECTIONS = 512  # more get 503


@click.command()
@options.model
@options.path("--tagger", "TAGGER", "[default: general with -m general, or else builtin]")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="Any but this machine's own wants a token.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, metavar="N")
@options.count("--workers", most=256, default=1, help="Processes, each with its own models.")
@options.block
@options.user_dict
@options.path(
    "--corpus", "FILE", "Offer collocations and examples from this, or from builtin.", multiple=True
)
@click.option(
    "--allow-origin", metavar="URL", multiple=True, help="A site whose pages may call the service."
)
@click.option(
    "--allow-host", metavar="NAME", multiple=True, help="A further Host name, as a proxy sends."
)
@options.reads_files
def serve(
    host: str,
    port: int,
    workers: int,
    allow_origin: tuple[str, ...],
    allow_host: tuple[str, ...],
    loading: Loading,
    **settings: Any,
) -> None:
    """An HTTP service for the commands, and a page to try them on.

    The token is MARKOVTEXT_TOKEN, or else made and printed at the start.

    \b
    Example:
      markovtext serve -m general --corpus builtin
    """
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise InputError("serve needs FastAPI and uvicorn: install markovtext's `serve` extra")
    import uvicorn

    from markovtext.service.guard import is_loopback, origin_of

    if not all(origins := list(map(origin_of, allow_origin))):
        raise click.UsageError("--allow-origin takes a site's address, such as https://example.com")
    try:  # fail before the models are loaded, and not after
        with socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ) as probe:
            port = probe.getsockname()[1]
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    token = os.environ.get("MARKOVTEXT_TOKEN", "")
    if not (token or is_loopback(host)):
        note(f"the bearer token is {(token := secrets.token_urlsafe(24))}")
    own_names = ["localhost", "127.0.0.1", "::1", host, *map(str.lower, allow_host)]
    hosts = own_names if is_loopback(host) else []
    settings["tagger"] = settings["tagger"] or (
        "general" if settings["model"] == "general" else "builtin"
    )
    how = {name: value for name, value in loading.keywords().items() if name != "notify"}
    os.environ[_SETTINGS] = json.dumps([settings, how, [hosts, origins, token]])
    for name, load in (settings["model"], options.ngrams), (settings["tagger"], options.tagger):
        load(name, once=True)  # with a progress bar, if it has to be made
    app = application()  # with workers too: it finds mistakes, and fills the cache of compiled code
    note(f"serving on http://{f'[{host}]' if ':' in host else host}:{port}/")
    signal.set_wakeup_fd(-1)  # Ctrl-C, too, lets the requests under way finish
    signal.signal(signal.SIGTERM, lambda *_: None)  # uvicorn passes it on when it has finished
    if workers > 1:
        app = f"{__name__}:application"  # type: ignore[assignment]
    uvicorn.run(
        app,
        factory=workers > 1,
        host=host,
        port=port,
        workers=workers,
        access_log=False,
        log_level="error",
        server_header=False,
        limit_concurrency=_CONNECTIONS,
        timeout_graceful_shutdown=30,
        timeout_worker_healthcheck=120,
    )


def application() -> "FastAPI":
    """The service, as `serve` was asked for it."""
    from markovtext.analysis.corpus import Corpus, numbered
    from markovtext.corpus.loading import read_placed
    from markovtext.models.tagger.model import Tagger
    from markovtext.runtime.kernels import brief_work_interpreted
    from markovtext.service.app import Offer, create
    from markovtext.service.guard import Access

    settings, how, access = json.loads(os.environ[_SETTINGS])
    loading = Loading(notify=note, **how)
    settings = options.opened(settings, loading)
    sys.setswitchinterval(0.0005)  # a slow request's thread soon lets a quick one by
    with brief_work_interpreted(0), progress_bar() as progress:
        corpus = None
        if paths := settings.pop("corpus"):
            passages = numbered(None) if paths == ["builtin"] else read_placed(paths, loading)
            tagger = partial(Tagger.resolve, settings["tagger"])
            corpus = Corpus(passages, tagger, settings["user_dict"], None, progress)
        progress("getting ready", None)
        return create(Offer(corpus=corpus, **settings), Access(*access), note)
