"""Telling a file's format from its first lines."""

import re
from collections import Counter
from statistics import median

from markovtext.corpus.fields import is_prose, looks_like_name, wordiness
from markovtext.corpus.sources import Reading, Source
from markovtext.corpus.tagged import columns_of

TAGGED = ("word/tag", "word_tag", "columns", "conllu")

_JSON = re.compile(
    r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*(?:,\s*"|\]\s*(?:\[|$))'
)
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html)", re.IGNORECASE)
_CONLLU = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){7}")
_TAG = r"""(?:[A-Za-z][A-Za-z0-9$+*|:\-]{0,15}|[-.,:;$#`'"()]{1,2}|-[A-Z]{3}-)"""
_ANY_TAG = re.compile(rf"{_TAG}|\w{{1,3}}[词詞名点點号號]")
_TOKENS = {
    "word/tag": re.compile(rf"(?!\w+://).{{1,40}}/(?:{_ANY_TAG.pattern})(?:\]/?\w*)?"),
    "word_tag": re.compile(rf".{{1,40}}_{_TAG}"),
}


def format_of(source: Source, reading: Reading, expect_tags: bool | None) -> str:
    """One of `FORMATS`. `expect_tags` is True if the file should be tagged, which settles doubts,
    False if it cannot be, and None if it may be."""
    if reading.input_format:
        return reading.input_format
    head = source.head()
    start = "\n".join(head[:20])
    if not head:
        return "text"
    if start.lstrip().startswith("<") and "<doc>" in start and "<content" in start:
        return "sogou"
    if source.suffix in ("json", "jsonl", "ndjson") or _JSON.match(start):
        return "json"
    if _MARKUP.match(start):
        return "markup"
    may_have_tags = expect_tags is not False and not reading.field and source.suffix != "csv"
    if may_have_tags and (found := tagged_format(head, bool(expect_tags))):
        return found
    if source.suffix in ("csv", "tsv") or _is_table(head, bool(reading.field)):
        return "table"
    return "text"


def tagged_format(head: list[str], expected: bool) -> str | None:
    """Which of `TAGGED` these first lines are in, if any."""
    body = [line for line in head if not line.startswith("#")]
    if not body or _CONLLU.match(body[0]):
        return "conllu" if body or "".join(head).startswith(("# sent_id", "# text")) else None
    tokens = [token for line in body for token in line.split()[:200]]
    for name, pattern in _TOKENS.items():
        if sum(map(bool, map(pattern.fullmatch, tokens))) >= 0.6 * len(tokens):
            return name
    rows = [line.strip().split("\t") if "\t" in line.strip() else line.split() for line in body]
    word, tag = columns_of(rows)
    pairs = [(row[word], row[tag]) for row in rows if tag < len(row) <= tag + 2]
    if len(pairs) >= 0.6 * len(rows):
        words, tags = zip(*pairs, strict=True)
        short = median(len(word) / (3 if word.isascii() else 1) for word in words) <= 3
        named = sum(bool(_ANY_TAG.fullmatch(tag.strip())) for tag in tags) >= 0.9 * len(tags)
        tabbed = sum("\t" in line.strip() for line in body) >= len(pairs)
        unlike_words = any(map(str.isupper, tags)) or not all(map(str.isascii, words))
        if short and ((named and unlike_words) or (expected and (tabbed or named))):
            return "columns"
    if expected and sum("/" in token[1:-1] for token in tokens) >= 0.5 * len(tokens):
        return "word/tag"
    return None


def _is_table(head: list[str], has_field: bool) -> bool:
    """Whether a file that is not named as a table is one: a column of text beside others."""
    rows = [line.strip().split("\t") for line in head]
    ((width, times),) = Counter(map(len, rows)).most_common(1)
    if width > 1 and times >= 0.6 * len(rows):
        columns = zip(*(row for row in rows if len(row) == width), strict=True)
        wordy = any(is_prose(cells) or wordiness(cells) >= 4 for cells in columns)
        return has_field or (wordy and times > 1)
    for line in head[:3]:
        names = re.split("[,;]", line.replace('"', ""))
        if len(names) > 1 and (has_field or any(map(looks_like_name, names))):
            return has_field or all(re.fullmatch(r"\w{0,20}", name.strip()) for name in names)
    return False


def is_word_table(source: Source, expected: bool) -> bool:
    """Whether a table has a word and its tag in each row."""
    rows = [re.sub(r'"?[,;\t]"?(?=[^,;\t]+$)', "\t", line).strip('"') for line in source.head()]
    return tagged_format(rows, expected) == "columns"
