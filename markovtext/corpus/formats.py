"""Telling a file's format from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from markovtext.corpus import counted
from markovtext.corpus.chat import is_chat
from markovtext.corpus.containers import PACKED
from markovtext.corpus.fields import is_prose, looks_like_name, wordiness
from markovtext.corpus.sources import Source
from markovtext.corpus.tagged import cells_of, columns_of, is_heading, titled_columns

_BY_SUFFIX = (
    dict.fromkeys(("json", "jsonl", "ndjson"), "json")
    | dict.fromkeys(("html", "htm", "xhtml", "shtml", "xml", "rss", "atom"), "markup")
    | dict.fromkeys(("srt", "vtt", "ass", "ssa"), "subtitles")
    | dict.fromkeys(("md", "markdown"), "markdown")
)
_JSON = re.compile(
    r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*(?:,\s*"|\]\s*(?:\[|$))'
)
_MARKUP = re.compile(
    r"\s*<(?:\?xml|!doctype|!--|html|(?!s>|unk>)([^\W\d]\w*)[\s>].*</\1>)", re.I | re.S
)
_CONLLU = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){7}")
_TAG = r"""(?:[A-Za-z][A-Za-z0-9$+*|:_.\-]{0,19}|[-.,:;$#`'"()]{1,2}|-[A-Z]{3}-)"""
_ANY_TAG = re.compile(rf"{_TAG}|\w{{1,3}}[词詞名点點号號]")
_TOKENS = {
    "word/tag": re.compile(
        rf"(?!\w+://|.*\d[a-zA-Z]+/)(.{{1,40}})/({_ANY_TAG.pattern})(?:\]/?\w*)*"
    ),
    "word_tag": re.compile(rf"(.{{1,40}}?)_({_TAG})"),
    "word(tag)": re.compile(rf"(.{{1,40}})\(({_TAG})\)(?:\[\S+])?"),
}


def format_of(source: Source, expect_tags: bool | None) -> str:
    """One of `FORMATS`. `expect_tags` is True if the file should be tagged, which settles doubts,
    False if it cannot be, and None if it may be."""
    loading = source.loading
    if named := loading.input_format or PACKED.get(source.suffix):
        return named
    if loading.as_lines:
        return "text"
    head = source.head()
    start = "\n".join(head[:60])
    if not head:
        return "text"
    if start.lstrip().startswith("<") and "<doc>" in start and "<content" in start:
        return "sogou"
    if start.startswith("<doc id="):
        return "wiki"
    if by_suffix := _BY_SUFFIX.get(source.suffix) or (_JSON.match(start) and "json"):
        return by_suffix
    if not (loading.field or source.suffix in ("csv", "tsv")) and is_chat(head):
        return "chat"
    if loading.weighs and (counted_as := _counted_format(source, head)):
        return counted_as
    found = None
    if expect_tags is not False and source.suffix != "csv":
        found = tagged_format(head, bool(expect_tags) and not loading.field)
    if found and (found == "columns" or not loading.field):
        return found
    if _MARKUP.match(start):
        return "markup"
    if source.suffix in ("csv", "tsv") or _is_table(head, bool(loading.field)):
        return "table"
    return "text"


def _counted_format(source: Source, head: list[str]) -> str | None:
    """The format of texts with counts, if these are such. They may be too short for prose."""
    asked, names = source.loading.weight_field, re.split("[,;\t]", head[0].replace('"', ""))
    is_delimited = source.suffix in ("csv", "tsv") or "\t" in head[0]
    if not is_delimited and counted.is_list(source):
        return "counts"
    if not asked and tagged_format(head, False):
        return None
    has_title = len(names) > 1 and any(map(counted.names_counts, names))
    has_column = is_delimited and counted.has_count_column(head)
    return "table" if has_title or has_column or (asked and len(names) > 1) else None


def tagged_format(head: list[str], expected: bool) -> str | None:
    """Which of `TAGGED` these first lines are in, if any."""
    body = [line for line in head if not (line.startswith("#") or is_heading(line))]
    if not body or _CONLLU.match(body[0]):
        return "conllu" if body or "".join(head).startswith(("# sent_id", "# text")) else None
    header = next((line for line in body[:5] if "\t" in line and titled_columns(line)), "")
    if header and not any(map(looks_like_name, header.split())):
        return "columns"
    tokens = [token for line in body for token in line.split()[:200]]
    for name, pattern in _TOKENS.items():
        found = [match.groups() for match in map(pattern.fullmatch, tokens) if match]
        if len(found) >= 0.6 * len(tokens):
            words, tags = zip(*found, strict=True)  # a headline that ends in _Sina is no word
            if expected or (_are_short(words) and len(set(tags)) > (len(tokens) == len(body))):
                return name
    rows = list(map(cells_of, body))
    word, tag = columns_of(rows)
    width = Counter(map(len, rows)).most_common(1)[0][0]
    pairs = [(row[word], row[tag]) for row in rows if tag < len(row) <= max(tag + 2, width)]
    if len(pairs) >= 0.6 * len(rows) and width <= tag + 6:
        words, tags = zip(*pairs, strict=True)
        named = sum(bool(_ANY_TAG.fullmatch(tag.strip())) for tag in tags) >= 0.9 * len(tags)
        tabbed = sum("\t" in line.strip() for line in body) >= len(pairs)
        upper = sum(map(str.isupper, tags)) > len(tags) / 3 * (width > tag + 2)
        unlike_words = upper or not all(map(str.isascii, words))
        likely = expected and (tabbed or (named and width <= tag + 2))
        if _are_short(words) and ((named and unlike_words) or likely):
            return "columns"
    if expected and sum("/" in token[1:-1] for token in tokens) >= 0.5 * len(tokens):
        return "word/tag"
    return None


def is_cut(head: list[str]) -> bool:
    """Whether lines are Chinese words with spaces between."""
    words = [word for line in head for word in line.split()[:200]]
    chinese = [word for word in words if max(word) >= "\u3400"]
    short = sum(len(word) <= 4 for word in chinese)
    is_chinese = 3 * len(chinese) > len(words)
    return len(words) >= 2 * len(head) and is_chinese and short > 0.85 * len(chinese)


def _are_short(words: Sequence[str]) -> bool:
    return median(len(word) / (3 if word.isascii() else 1) for word in words) <= 3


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
