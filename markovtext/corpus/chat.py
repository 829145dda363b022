"""Chat exports: the messages, without the sender and the time of each."""

import re
from itertools import product

from markovtext.corpus.sources import Source

_TIME = r"(?:\d{4}[-/年])?\d\d?[-/月]\d\d?日?,? [上下午AP M]*\d\d?:\d\d"
_NAME = r"([^\n:：]{1,40}?)"
_ACCOUNT = r"TIME (.{0,60}(?:\(\d+\)|<\S+>)) *$"  # a name with its number or address, as in QQ
_FORMS = (
    _ACCOUNT,
    r"\[TIME] NAME[:：] ?",
    r"NAME \(TIME\)[:：]? ?",
    "TIME +NAME *$",
    r"NAME:?\s+TIME *$",
)
_NO_MESSAGE = (
    r"(?m)^(?:={9,}$|消息(?:记录（|分组:|对象:).*)|\[(?:图片|表情|语音|视频|文件|动画表情)]"
)


def is_chat(head: list[str]) -> bool:
    """In a log, a diary or a list of headlines, what stands by each time is the text: it does not
    keep coming again as a name does, or has no other text after it."""
    if not re.search(r":\d\d", text := "\n".join(head)):
        return False
    form, sender, names = _senders(text)
    messages = list(filter(None, re.sub(sender, "", text).split("\n")))
    are_names = form == _ACCOUNT or len(set(names)) <= 0.7 * len(names)
    return are_names and len(head) / 10 < len(names) <= 1.2 * len(messages)


def text_of(source: Source) -> str:
    """A line for each line of a message."""
    _, sender, names = _senders("\n".join(source.head()))
    if not names:
        raise source.error("no line has a sender with a date and a time, as a chat export does")
    source.note("read as a chat, without its senders and times; --input-format text keeps them")
    text = re.sub(sender, "", "\n".join(filter(str.strip, source.lines())))
    return "\n".join(filter(None, re.sub(_NO_MESSAGE, "", text).split("\n")))


def _senders(text: str) -> tuple[str, str, list[str]]:
    """The strictest form that fits most senders, since a message may name a time too; its pattern;
    and the names that it finds."""
    found = []
    for time, form in product((_TIME + r":\d\d", _TIME), _FORMS):
        sender = "(?m)^" + form.replace("TIME", time).replace("NAME", _NAME)
        found.append((form, sender, re.findall(sender, text)))
    return next(one for one in found if len(one[2]) >= 0.7 * max(len(n) for *_, n in found))
