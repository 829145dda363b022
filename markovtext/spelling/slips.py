"""Slips of the finger on a QWERTY keyboard. A cost is in nats, and was chosen on held-out text."""

from collections.abc import Iterator

SWAPPED, _NEIGHBOUR, _DROPPED, _DOUBLED = -8.0, -8.5, -8.0, -7.0
_ROWS = {"qwertyuiop": 0.0, "asdfghjkl;": 0.25, "zxcvbnm": 0.75}  # and how far each is set in
_PLACES = {
    key: (row, column + indent)
    for row, (keys, indent) in enumerate(_ROWS.items())
    for column, key in enumerate(keys)
}
NEIGHBOURS = {
    key: [
        other
        for other, (other_row, other_column) in _PLACES.items()
        if other != key and abs(other_row - row) <= 1 and abs(other_column - column) <= 1
    ]
    for key, (row, column) in _PLACES.items()
}


def slips(keys: str) -> Iterator[tuple[str, float]]:
    """What one slip may make of some keys, and its cost."""
    for at, key in enumerate(keys):
        before, after = keys[:at], keys[at + 1 :]
        yield before + key + key + after, _DOUBLED
        yield from ((before + other + after, _NEIGHBOUR) for other in NEIGHBOURS[key])
        if before or after:
            yield before + after, _DROPPED
        if after and after[0] != key:
            yield before + after[0] + key + after[1:], SWAPPED
