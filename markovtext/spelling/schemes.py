"""Which keys spell a syllable: in full pinyin, or in double pinyin (双拼), where it takes two.

The first of the two is the initial, with v, i and u for zh, ch and sh. The second is the final.
"""

import re

from markovtext import limits
from markovtext.spelling.syllables import has_vowel

FULL = "full"
# The finals of each key. Those of one letter have their own key, unless they are listed.
_LAYOUTS = {
    "xiaohe": "q:iu w:ei r:uan t:ue,ve y:un o:uo p:ie s:ong,iong d:ai f:en g:eng h:ang j:an "
    "k:ing,uai l:iang,uang z:ou x:ia,ua c:ao v:ui b:in n:iao m:ian",
    "ziranma": "q:iu w:ia,ua r:uan t:ue,ve y:ing,uai o:uo p:un s:ong,iong d:iang,uang f:en g:eng "
    "h:ang j:an k:ao l:ai z:ei x:ie c:iao v:ui b:ou n:in m:ian",
    "microsoft": "q:iu w:ia,ua r:uan,er t:ue,ve y:uai,v o:uo p:un s:ong,iong d:iang,uang f:en "
    "g:eng h:ang j:an k:ao l:ai ;:ing z:ei x:ie c:iao v:ui,ue,ve b:ou n:in m:ian",
}
SCHEMES = [FULL, *_LAYOUTS]
_INITIAL_KEYS = {"zh": "v", "ch": "i", "sh": "u"}
_PARTS = re.compile("([zcs]h|[^aeiouv]?)(.*)")
_FINALS = {
    scheme: [(entry[0], entry[2:].split(",")) for entry in layout.split()]
    for scheme, layout in _LAYOUTS.items()
}


def initial_and_final(syllable: str) -> tuple[str, str]:
    """zhong as zh and ong. The initial may be empty."""
    initial, final = _PARTS.findall(syllable)[0]
    return initial, final


def keys_of(syllable: str, scheme: str) -> list[str]:
    """The ways to type a syllable, the usual one first. In double pinyin, ng and hm have none."""
    limits.one_of("scheme", scheme, SCHEMES)
    initial, final = initial_and_final(syllable)
    finals = [final]
    if initial in ("j", "q", "x", "y") and final.startswith("u"):  # Their u is ü.
        finals.append("v" + final[1:])
    elif final == "ve":
        finals.append("ue")
    if scheme == FULL:
        return [initial + one for one in finals]
    seconds = [key for one in finals for key in _final_keys(one, scheme)] * has_vowel(syllable)
    if initial:
        return list(dict.fromkeys(initial_key(initial, scheme) + key for key in seconds))
    # With no initial, the first letter stands in for one. Microsoft has o for that.
    keys = [syllable] * (len(syllable) == 2 and scheme != "microsoft")
    firsts = "o" * (scheme == "microsoft") + syllable[0]
    return list(dict.fromkeys([*keys, *(first + key for first in firsts for key in seconds)]))


def initial_key(initial: str, scheme: str) -> str:
    """How an initial is typed."""
    return initial if scheme == FULL else _INITIAL_KEYS.get(initial, initial)


def _final_keys(final: str, scheme: str) -> list[str]:
    listed = [key for key, finals in _FINALS[scheme] if final in finals]
    return listed or [final] * (len(final) == 1)
