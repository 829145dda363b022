"""The ARPA text format, in which KenLM and SRILM exchange back-off models."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from markovtext import files, limits
from markovtext.arrays import Floats, group, log
from markovtext.errors import InputError
from markovtext.files import FilePath
from markovtext.ngram import table
from markovtext.ngram.counts import tree_of
from markovtext.ngram.estimate import IMPORTED, Estimate, Settings
from markovtext.ngram.smoothing import link_suffixes
from markovtext.ngram.vocabulary import FIRST_WORD, MARKERS, START, UNKNOWN
from markovtext.text import characters
from markovtext.text.hashing import spans_of

_ZERO = -99.0  # how the format writes log10(0)
_NO_UNKNOWN = 1e-100  # what KenLM gives <unk> in a file that lacks it
_LIKE_A_MARKER = re.compile(r"\\*(?:<s>|</s>|<unk>)")  # such a word gets one more backslash
_GZIP = b"\x1f\x8b"
_LINES = 1 << 16  # written at a time


def check_destination(path: FilePath) -> None:
    """Raise unless an ARPA file can be written at `path` with no harm to anything else."""
    import zlib

    def is_arpa(head: bytes) -> bool:
        try:
            head = zlib.decompressobj(31).decompress(head, 4096) if head[:2] == _GZIP else head
        except zlib.error:
            return False
        return head.lstrip().startswith(b"\\data\\")

    files.check_destination(path, "an ARPA file", is_arpa)


def write(model: Estimate, path: FilePath) -> None:
    """Write the model, with gzip if the name ends in .gz."""
    import gzip

    check_destination(path)
    with files.replacing(path) as out:
        if str(path).endswith(".gz"):
            with gzip.GzipFile("", "wb", 3, out, mtime=0) as packed:
                packed.writelines(map(str.encode, _text(model)))
        else:
            out.writelines(map(str.encode, _text(model)))


def _text(model: Estimate) -> Iterator[str]:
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
            nodes = ancestors = np.arange(start, min(start + _LINES, end), dtype=np.int32)
            columns, form = [_log10(tree.probability[nodes])], "%.7g\t" + " ".join(["%s"] * order)
            for _ in range(order):
                columns.insert(1, names[tree.word[ancestors]])
                ancestors = (tree.first.searchsorted(ancestors, "right") - 1).astype(np.int32)
            if end < levels[-1] or order < model.settings.order:
                columns.append(_log10(tree.backoff[nodes]))
                form += "\t%.7g"
            rows = zip(*(column.tolist() for column in columns), strict=True)
            yield "".join(map((form + "\n").__mod__, rows))
    yield "\n\\end\\\n"


def _log10(values: Floats) -> Floats:
    return np.where(values > 0, log(values.astype(np.float64)) / np.log(10), _ZERO)


def read(lines: Iterable[str], name: str, tokenizer: str) -> Estimate:
    """The model in an ARPA file. A folding tokenizer has the file's words folded too."""
    sections = _sections(lines, name)
    spelled = _spellings(sections[0][1], fold=tokenizer != "space")
    words = sorted({word for word in spelled.values() if isinstance(word, str) and word})
    index: dict[str | int, int] = {word: i for i, word in enumerate(words, FIRST_WORD)}
    ids = {
        raw: index.get(word, -1) if isinstance(word, str) else word for raw, word in spelled.items()
    }
    try:
        grams = [
            np.fromiter(map(ids.__getitem__, tokens), np.int64).reshape(-1, order)
            for order, (_, tokens, _) in enumerate(sections, 1)
        ]
    except KeyError as error:
        raise InputError(f"{name}: the word {error} is missing from the 1-grams") from None
    usable = [(rows >= 0).all(axis=1) for rows in grams]
    grams = [rows[kept] for rows, kept in zip(grams, usable, strict=True)]

    # Each level also gets the prefixes of longer n-grams, which SRILM's pruning may leave out.
    size = FIRST_WORD + len(words)
    bits = size.bit_length()
    keys, nodes = [np.arange(size)], [rows[:, 0] for rows in grams]
    for n in range(1, len(grams)):
        parts = [node << bits | rows[:, n] for node, rows in zip(nodes[n:], grams[n:], strict=True)]
        distinct, inverse, _ = group(np.concatenate(parts))
        keys.append(distinct)
        nodes[n:] = np.split(inverse, np.cumsum([len(part) for part in parts[:-1]]))
    counts = tree_of(spans_of(words), keys, bits, [np.zeros(len(level)) for level in keys])
    tree, levels = counts.tree, counts.levels

    probability, backoff = np.full(levels[-1], np.nan), np.ones(levels[-1])
    for begin, node, kept, (logs, _, backoffs) in zip(
        levels[1:], nodes, usable, sections, strict=False
    ):
        probability[begin + node] = 10 ** np.array(logs)[kept]
        backoff[begin + node] = 10 ** np.array(backoffs)[kept]
    markers = probability[: 1 + FIRST_WORD]
    markers[np.isnan(markers)] = _NO_UNKNOWN
    probability[[0, 1 + START]] = 0
    suffix, backoff = link_suffixes(counts)[: levels[-2]], backoff[: levels[-2]]
    for begin, end in pairwise(levels[2:]):  # a prefix that was left out backs off
        missing = begin + np.flatnonzero(np.isnan(probability[begin:end]))
        parents = tree.first.searchsorted(missing, "right") - 1
        so_far = table.table_of(tree.word, tree.first, suffix, backoff, probability.view())
        shorter, _ = table.step(so_far, suffix[parents], tree.word[missing])
        probability[missing] = backoff[parents] * shorter
    settings = Settings(len(grams), IMPORTED, 1, tokenizer, [])
    finished = table.table_of(tree.word, tree.first, suffix, backoff, probability)
    return Estimate.of(settings, counts, finished)


def _spellings(tokens: list[str], fold: bool) -> dict[str, str | int]:
    """Each word of the file as the tokenizer would give it, or the id of the marker that it is.
    Of words that come out the same, the first stands and the others become "", to be dropped."""
    seen = characters.plain("\n".join(map(characters.composed, tokens)), fold).text.split("\n")
    if len(seen) != len(tokens):
        raise InputError("a word of the ARPA file holds a line separator")
    markers = {marker: i for i, marker in enumerate(MARKERS)} | {"<UNK>": UNKNOWN}
    spelled: dict[str, str | int] = dict(markers)
    taken = {word for token, word in zip(tokens, seen, strict=True) if token == word}
    for token, word in zip(tokens, seen, strict=True):
        if token not in markers:
            usable = " " not in word and (token == word or word not in taken)
            taken.add(word)
            spelled[token] = (word[1:] if _LIKE_A_MARKER.fullmatch(word[1:]) else word) * usable
    return spelled


def _sections(lines: Iterable[str], name: str) -> list[tuple[list[float], list[str], list[float]]]:
    """For each order: the log probabilities, the words end to end, and the log back-offs."""
    numbered = enumerate(lines, 1)
    if not any(line.strip() == "\\data\\" for _, line in numbered):
        raise InputError(f"{name} is not an ARPA file: it has no \\data\\ line")
    sizes: list[int] = []
    sections: list[tuple[list[float], list[str], list[float]]] = []
    order, ended = 0, False
    for number, line in numbered:
        fields = line.replace("\t", " ").split(" ")  # other white space may be part of a word
        if "" in fields and not (fields := list(filter(None, fields))):
            continue
        try:
            if fields[0] == "\\end\\":
                ended = True
                break
            if fields[0] == f"\\{order + 1}-grams:":
                order += 1
                limits.within(f"the order of {name}", max(order, len(sizes)), limits.ORDER)
                sections.append(([], [], []))
                logs, words, backoffs = sections[-1]
            elif not order:
                sizes.append(int(line.partition("=")[2]))
            else:
                (backoff,) = fields[order + 1 :] or ["0"]
                logs.append(float(fields[0]))
                backoffs.append(float(backoff))
                if len(fields) <= order or not (logs[-1] < 1e-4 and backoffs[-1] < 300):
                    raise ValueError
                words += fields[1 : order + 1]
        except InputError:
            raise
        except ValueError:
            raise InputError(f"{name}, line {number}: not a line of ARPA: {line[:60]!r}") from None
    found = [len(logs) for logs, _, _ in sections]
    if not ended or found != sizes or not any(found[:1]):
        raise InputError(
            f"{name} is cut short or damaged: it lists {sizes} n-grams and has {found}"
        )
    return sections
