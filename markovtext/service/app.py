"""The endpoints. Each answers as its command does with --json."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware

from markovtext import __version__, limits
from markovtext.analysis.corpus import Corpus
from markovtext.associate.fill import has_blank
from markovtext.errors import MarkovTextError, Notify, ignore
from markovtext.hmm import storage
from markovtext.hmm.model import HMM
from markovtext.models.analysis import collocations
from markovtext.models.ngram.model import NgramModel
from markovtext.models.tagger.model import Tagger
from markovtext.output import answers
from markovtext.output.answers import Json
from markovtext.service import requests as ask
from markovtext.service import responses
from markovtext.service.guard import Access, Guard, reply
from markovtext.service.models import Served
from markovtext.tagger.formats import as_answer
from markovtext.text.blocklist import Blocklist
from markovtext.text.dictionary import entries_of
from markovtext.text.wordlist import WordList

_THREADS = 4
WAITING = 32  # requests that are given to the threads at once; more get 503
_SHORT = 120  # characters: a plain request this short takes less time than handing it to a thread
_PLAIN = {"text", "k", "punctuation", "no_complete"}
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


class Offer(NamedTuple):
    """What the operator serves."""

    model: str = "builtin"
    tagger: str = "builtin"
    block: frozenset[str] = frozenset()
    user_dict: WordList | None = None
    corpus: Corpus | None = None


class Endpoints:
    """From each request to its answer."""

    def __init__(self, offer: Offer, notify: Notify) -> None:
        self._offer, self._block = offer, Blocklist(offer.block)
        self.ngrams = Served(offer.model, self._ready_ngrams, notify)
        self.tagger = Served(offer.tagger, self._ready_tagger, notify)
        example = ask.Trace(text="walk", **HMM.load(storage.example("weather")).fields())
        self.hmm(example)
        if offer.corpus:
            self.collocations(
                ask.Collocations(text=offer.corpus.words[0], min_count=1, examples=1, tag="n")
            )

    def suggest(self, asked: ask.Suggest) -> Json:
        """The likeliest next words."""
        return answers.listed(
            "suggest", asked.text, self.ngrams.model.suggest(**self._options(asked))
        )

    def fill(self, asked: ask.Fill) -> Json:
        """The best word for each _ in the text."""
        found = self.ngrams.model.fill(**self._options(asked)) if has_blank(asked.text) else []
        return answers.listed("fill", asked.text, found)

    def generate(self, asked: ask.Generate) -> Json:
        """A sentence that goes on from the text."""
        made = [one._asdict() for one in self.ngrams.model.generate_words(**self._options(asked))]
        return made[0] | ({"results": made} if asked.n > 1 else {})

    def score(self, asked: ask.Score) -> Json:
        """The probability and the perplexity of the text."""
        model = self.ngrams.model
        words = model.score(asked.text, trace=True) if asked.trace else None
        return answers.scored(asked.text, model.score(asked.text), words)

    def pinyin(self, asked: ask.Pinyin) -> Json:
        """The characters that pinyin spells."""
        model, options = self.ngrams.model, self._options(asked)
        first = options.pop("first_words")
        answer = answers.listed("pinyin", asked.text, model.pinyin(**options))
        if first:
            words = model.pinyin_first_words(**options)
            answer["first_words"] = [{"word": word, "rest": rest} for word, rest in words]
        return answer

    def tag(self, asked: ask.Tag) -> Json:
        """The words of the text and their parts of speech."""
        tagger, options = self.tagger.model, self._options(asked)
        form, explain, n_best = (options.pop(name) for name in ("format", "explain", "n_best"))
        answer = as_answer(tagger.tag(n_best=n_best, **options), explain)
        if form:
            answer["written"] = tagger.tag(format=form, explain=explain, **options)
        return answer

    def cut(self, asked: ask.Cut) -> Json:
        """The words of the text."""
        return answers.listed("cut", asked.text, self.tagger.model.cut(**self._options(asked)))

    def entities(self, asked: ask.Cut) -> Json:
        """The people, places and organisations in the text."""
        return answers.listed(
            "entities", asked.text, self.tagger.model.entities(**self._options(asked))
        )

    def collocations(self, asked: ask.Collocations) -> Json:
        """The words that go with a word in the corpus."""
        options = dict(vars(asked))
        found = collocations(options.pop("text"), self._offer.corpus, **options)
        shown = [
            one._replace(examples=[e for e in one.examples if not self._block.blocks(e)])
            for one in found
            if not self._block.blocks(one.word)
        ]
        answer = answers.collocated(asked.text, shown)
        for source in (source for row in answer["collocations"] for source in row["sources"]):
            source["file"] = Path(source["file"]).name  # the folders are the operator's business
        return answer

    def hmm(self, asked: ask.Trace) -> Json:
        """The tables α, δ and ψ of a small HMM, and its best path."""
        fields = dict(vars(asked))
        text, model = fields.pop("text"), HMM(**fields)
        limits.within("the number of observations", len(model.names_of(text)), ask.STEPS)
        trace = model.trace(text)
        path = [] if trace.gamma is None else model.viterbi(text).states
        return {"symbols": trace.symbols, "path": path} | trace.data("αδψ")

    def _options(self, asked: BaseModel) -> dict[str, Any]:
        """A request's lists add to the operator's, and cannot lift them."""
        options = dict(vars(asked))
        if "block" in options:
            words = options["block"]
            options["block"] = Blocklist(words, besides=self._block) if words else self._block
        if "user_dict" in options:
            own, entries = self._offer.user_dict, options["user_dict"]
            options["user_dict"] = (
                WordList({**(own or {}), **entries_of(entries)}) if entries else own
            )
            if entries and own:
                options["user_dict"].pronunciations = own.pronunciations
        return options

    def _ready_ngrams(self, name: str) -> NgramModel:
        model = NgramModel.resolve(name)
        model.warm_up()
        model.pinyin("ni", user_dict=self._offer.user_dict)
        return model

    def _ready_tagger(self, name: str) -> Tagger:
        tagger = Tagger.resolve(name)
        tagger.warm_up()
        tagger.tag("好", user_dict=self._offer.user_dict)
        return tagger


def create(offer: Offer, access: Access, notify: Notify = ignore) -> FastAPI:
    """The service, with its models ready."""
    endpoints, threads = Endpoints(offer, notify), ThreadPoolExecutor(_THREADS)
    room = threading.Semaphore(WAITING)

    @asynccontextmanager
    async def following_files(_: FastAPI) -> AsyncIterator[None]:
        stop = threading.Event()
        for served in endpoints.ngrams, endpoints.tagger:
            threading.Thread(target=served.follow, args=(stop,), daemon=True).start()
        yield
        stop.set()

    app = FastAPI(
        title="markovtext",
        version=__version__,
        lifespan=following_files,
        docs_url=None,
        redoc_url=None,
    )
    errors: Any = {status: {"model": responses.Error} for status in (400, 401, 403, 413, 422, 503)}

    def post(
        answer: Callable[[Any], Json], described: type[BaseModel] | None, is_quick: bool = False
    ) -> None:
        async def endpoint(asked: Any) -> Response:
            if is_quick and len(asked.text) <= _SHORT and asked.model_fields_set <= _PLAIN:
                return reply(answer(asked))
            if not room.acquire(blocking=False):
                return reply({"error": "the service is busy: try again"}, 503, {"Retry-After": "1"})
            work = threads.submit(lambda: reply(answer(asked)))
            work.add_done_callback(lambda _: room.release())
            return await asyncio.wrap_future(work)

        endpoint.__annotations__["asked"] = answer.__annotations__["asked"]
        name = answer.__name__
        app.post(
            f"/v1/{name}",
            name=name,
            operation_id=name,
            description=answer.__doc__,
            response_model=described,
            responses=errors,
        )(endpoint)

    post(endpoints.suggest, responses.Suggested, is_quick=True)
    post(endpoints.pinyin, responses.Converted)
    post(endpoints.fill, responses.Filled)
    post(endpoints.generate, responses.Generated)
    post(endpoints.score, responses.Scored, is_quick=True)
    post(endpoints.tag, responses.Tagged, is_quick=True)
    post(endpoints.cut, responses.Sentence, is_quick=True)
    post(endpoints.entities, responses.Found, is_quick=True)
    post(endpoints.hmm, None)
    if offer.corpus:
        post(endpoints.collocations, None)

    @app.get("/health")
    async def health() -> Response:
        """Answers once all is loaded and compiled."""
        problems = [one.problem for one in (endpoints.ngrams, endpoints.tagger) if one.problem]
        facts = {"version": __version__, "collocations": bool(offer.corpus), "problems": problems}
        return reply({"status": "ok"} | facts)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        causes = (
            f"{'.'.join(map(str, one['loc'][1:3])) or 'the body'}: {one['msg']}"
            for one in error.errors()[:3]
        )
        return reply({"error": "; ".join(causes)}, 422)

    @app.exception_handler(MarkovTextError)
    async def refused(_: Request, error: MarkovTextError) -> Response:
        return reply({"error": str(error)}, 422)

    @app.exception_handler(HTTPException)
    async def failed(_: Request, error: HTTPException) -> Response:
        return reply({"error": error.detail}, error.status_code, dict(error.headers or {}))

    _add_page(app)
    app.add_middleware(Guard, access=access)
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_methods=["GET", "POST"],
            allow_headers=["authorization"],
        )
    return app


def _add_page(app: FastAPI) -> None:
    def add(path: str, content: bytes, media_type: str) -> None:
        async def page(_: Request) -> Response:
            return Response(content, headers=_PAGE_HEADERS, media_type=media_type)

        app.add_route(path, page, include_in_schema=False)

    for file in Path(__file__).with_name("page").iterdir():
        add("/" + file.name.removesuffix("index.html"), file.read_bytes(), _TYPES[file.suffix])
    examples = {name: HMM.load(storage.example(name)).fields() for name in storage.EXAMPLES}
    add("/examples.json", answers.as_json(examples).encode(), "application/json")
