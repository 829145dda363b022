"""The ARPA text format, in which KenLM and SRILM exchange back-off models."""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import BinaryIO, NamedTuple

import numpy as np

from markovtext import limits
from markovtext.errors import InputError
from markovtext.ngram import table
from markovtext.ngram.counts import tree_of_rows
from markovtext.ngram.methods import IMPORTED
from markovtext.ngram.model import BackoffModel, Settings
from markovtext.ngram.smoothing import link_suffixes
from markovtext.ngram.vocabulary import FIRST_WORD, MARKERS, START, UNKNOWN
from markovtext.runtime import files
from markovtext.runtime.arrays import Floats, log
from markovtext.runtime.files import FilePath
from markovtext.text import characters

_ZERO = -99.0  # how the format writes log10(0)
_NO_UNKNOWN = 1e-100  # what KenLM gives <unk> in a file that lacks it
_LIKE_A_MARKER = re.compile(r"\\*(?:<s>|</s>|<unk>|<UNK>)")  # such a word gets one more backslash
_GZIP = b"\x1f\x8b"
_LINES = 1 << 16  # written at a time


def check_destination(path: FilePath) -> None:
    """Raise unless an ARPA file can be written at `path` with no harm to anything else."""
    import zlib

    def is_arpa(file: BinaryIO) -> bool:
        head = file.read(1 << 16)
        try:
            head = zlib.decompressobj(31).decompress(head, 4096) if head[:2] == _GZIP else head
        except zlib.error:
            return False
        return head.lstrip().startswith(b"\\data\\")

    files.check_destination(path, "an ARPA file", is_arpa)


def write(model: BackoffModel, path: FilePath) -> None:
    """Write the model, with gzip if the name ends in .gz."""
    import gzip

    check_destination(path)
    with files.replacing(path) as out:
        if str(path).endswith(".gz"):
            with gzip.GzipFile("", "wb", 3, out, mtime=0) as packed:
                packed.writelines(map(str.encode, _text(model)))
        else:
            out.writelines(map(str.encode, _text(model)))


def _text(model: BackoffModel) -> Iterator[str]:
    tree, vocabulary, levels = model.table, model.vocabulary, model.levels
    words = (vocabulary.shown(word).replace(" ", "▁") for word in vocabulary.words[FIRST_WORD:])
    escaped = ["\\" + word if _LIKE_A_MARKER.fullmatch(word) else word for word in words]
    names = np.array(MARKERS + escaped, object)
    yield "\\data\\\n"
    for order, (begin, end) in enumerate(pairwise(levels[1:]), 1):
        yield f"ngram {order}={end - begin}\n"
    for order, (begin, end) in enumerate(pairwise(levels[1:]), 1):
        yield f"\n\\{order}-grams:\n"
        for start in range(begin, end, _LINES):
            nodes = np.arange(start, min(start + _LINES, end), dtype=np.int32)
            columns = [_log10(tree.probability[nodes]), *names[model.rows(nodes, order).T]]
            form = "%.7g\t" + " ".join(["%s"] * order)
            if end < levels[-1] or order < model.settings.order:
                columns.append(_log10(tree.backoff[nodes]))
                form += "\t%.7g"
            rows = zip(*(column.tolist() for column in columns), strict=True)
            yield "".join(map((form + "\n").__mod__, rows))
    yield "\n\\end\\\n"


def _log10(values: Floats) -> Floats:
    return np.where(values > 0, log(values.astype(np.float64)) / np.log(10), _ZERO)


class _Section(NamedTuple):
    """The n-grams of one order."""

    logs: array[float]
    tokens: array[int]  # end to end, each as its place among the 1-grams
    backoffs: array[float]


def read(lines: Iterable[str], name: str, tokenizer: str) -> BackoffModel:
    """The model in an ARPA file. A folding tokenizer has the file's words folded too."""
    tokens, sections = _sections(lines, name)
    spaces = "".join(
        sorted(c for c in set("".join(tokens)) if characters.kind_of(c) == characters.SPACE)
    )
    meant = _meanings(tokens, tokenizer != "space", spaces)
    words = sorted({word for word in meant if isinstance(word, str) and word})
    index = {word: i for i, word in enumerate(words, FIRST_WORD)}
    ids = np.array([index.get(w, -1) if isinstance(w, str) else w for w in meant], np.int32)
    rows = [ids[np.asarray(one.tokens)].reshape(-1, n) for n, one in enumerate(sections, 1)]
    usable = [(grams >= 0).all(axis=1) for grams in rows]
    # The tree also has the prefixes of longer n-grams, which SRILM's pruning may leave out.
    counts, nodes = tree_of_rows(words, [g[kept] for g, kept in zip(rows, usable, strict=True)])
    tree, levels = counts.tree, counts.levels

    probability, backoff = np.full(levels[-1], np.nan), np.ones(levels[-1])
    for node, kept, section in zip(nodes, usable, sections, strict=True):
        probability[node] = 10 ** np.asarray(section.logs)[kept]
        backoff[node] = 10 ** np.asarray(section.backoffs)[kept]
    markers = probability[: 1 + FIRST_WORD]
    markers[np.isnan(markers)] = _NO_UNKNOWN
    probability[[0, 1 + START]] = 0
    suffix, backoff = link_suffixes(counts)[: levels[-2]], backoff[: levels[-2]]
    for begin, end in pairwise(levels[2:]):  # a prefix that was left out backs off
        if len(missing := begin + np.flatnonzero(np.isnan(probability[begin:end]))):
            parents = table.parents(tree.first, missing)
            so_far = table.with_peaks(tree.word, tree.first, suffix, backoff, probability.view())
            shorter, _ = table.step(so_far, suffix[parents], tree.word[missing])
            probability[missing] = backoff[parents] * shorter
    settings = Settings(len(rows), IMPORTED, 1, tokenizer, [], word_spaces=spaces)
    finished = table.with_peaks(tree.word, tree.first, suffix, backoff, probability)
    return BackoffModel.of(settings, counts, finished)


def _meanings(tokens: list[str], fold: bool, spaces: str) -> list[str | int]:
    """Each word of the file as the tokenizer would give it, or the id of the marker that it is.
    Of words that come out the same, the first stands and the others become "", to be dropped."""
    lines = characters.composed("\n".join(tokens))
    seen = characters.normalise(lines, fold, solid=spaces).text.split("\n")
    markers = {marker: i for i, marker in enumerate(MARKERS)} | {"<UNK>": UNKNOWN}
    taken = {word for token, word in zip(tokens, seen, strict=True) if token == word}
    meant: list[str | int] = []
    for token, word in zip(tokens, seen, strict=True):
        usable = token == word or word not in taken
        taken.add(word)
        unescaped = word[1:] if _LIKE_A_MARKER.fullmatch(word[1:]) else word
        meant.append(markers.get(token, unescaped * usable))
    return meant


def _sections(lines: Iterable[str], name: str) -> tuple[list[str], list[_Section]]:
    """The file's words, and its n-grams of each order."""
    numbered = enumerate(lines, 1)
    heading = next((line for _, line in numbered if line.strip() in ("\\data\\", "iARPA")), "")
    if "iARPA" in heading:
        raise InputError(f"{name} is IRSTLM's iARPA: convert it with `compile-lm --text=yes`")
    if not heading:
        raise InputError(f"{name} is not an ARPA file: it has no \\data\\ line")
    sizes: list[int] = []
    sections: list[_Section] = []
    places = {marker: i for i, marker in enumerate(MARKERS)}
    order, ended = 0, False
    for number, line in numbered:
        fields = line.replace("\t", " ").split(" ")  # other white space may be part of a word
        if "" in fields and not (fields := list(filter(None, fields))):
            continue
        try:
            if fields[0][0] == "\\":
                if ended := fields[0] == "\\end\\":
                    break
                if fields[0] != f"\\{(order := order + 1)}-grams:":
                    raise ValueError
                limits.within(f"the order of {name}", max(order, len(sizes)), limits.ORDER)
                sections.append(_Section(array("d"), array("i"), array("d")))
                logs, tokens, backoffs = sections[-1]
            elif not order:
                sizes.append(int(line.partition("=")[2]))
            else:
                extra = len(fields) - order - 1
                logs.append(chance := float(fields[0]))
                backoffs.append(weight := float(fields[-1]) if extra else 0.0)
                if not (0 <= extra <= 1 and chance < 1e-4 and weight < 300):
                    raise ValueError
                if order == 1:
                    places.setdefault(fields[1], len(places))
                for token in fields[1 : order + 1]:
                    tokens.append(places[token])
        except InputError:
            raise
        except KeyError as error:
            raise InputError(f"{name}: the word {error} is missing from the 1-grams") from None
        except ValueError:
            raise InputError(f"{name}, line {number}: not a line of ARPA: {line[:60]!r}") from None
    found = [len(section.logs) for section in sections]
    if not ended or found != sizes or not any(found[:1]):
        raise InputError(
            f"{name} is cut short or damaged: it lists {sizes} n-grams and has {found}"
        )
    return list(places), sections
