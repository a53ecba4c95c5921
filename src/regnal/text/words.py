"""Cleaning typed text, and small pieces of English."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from regnal.text.refusal import Refusal

LONGEST_LINE = 100_000
TOO_LONG = f"That line is over {LONGEST_LINE:,} characters; give it in smaller pieces."

_CONTROLS = re.compile(
    r"\x1b\[[0-9;?]{0,40}[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ufeff\ufffe\uffff]"
)
_LINE_ENDS = re.compile(r"\r\n?|[\u2028\u2029]")
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
INVALID_BYTES = re.compile(r"[\ud800-\udfff]")
_ASCII = bytes(range(128))
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_MAYBE_WIDE = re.compile(r"[^\0-\u02ff–—•‘’“”…→−◆●○✓✗♠♥♦♣›]")
# Letters and marks that Unicode does not take apart.
_LOOKALIKES = str.maketrans({**dict(zip("øłđı’‘", "oldi''", strict=True)), "æ": "ae", "œ": "oe"})


def clean(text: str) -> str:
    """Returns the text without anything that could drive a terminal or fail to encode."""
    text = _LINE_ENDS.sub("\n", text).replace("\t", " ")
    return INVALID_BYTES.sub("\ufffd", _CONTROLS.sub("", text))


def without_controls(text: str) -> str:
    """Returns a file's text without control characters, but for its tabs and line ends."""
    return "\r".join(_CONTROLS.sub("", piece) for piece in text.split("\r"))


def one_line(text: str) -> str:
    return " ".join(text.split())


def comparable(text: str) -> str:
    """Returns the text in lower case and without accents, for comparing."""
    # A search compares the whole journal, and a page has few distinct letters outside ASCII.
    data = text.encode(errors="replace")
    for char in set(data.translate(None, _ASCII).decode()):
        data = data.replace(char.encode(), _bare(char))
    return data.lower().decode()


@cache
def _bare(char: str) -> bytes:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", char))
    return bare.casefold().translate(_LOOKALIKES).encode()


def shorten(text: str, length: int = 60) -> str:
    text = one_line(text)
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def sentence(text: str) -> str:
    return f"{text}." if text[-1:].isalnum() else text


def with_full_stop(text: str) -> str:
    """Returns it as `sentence` does, but also puts a full stop after a closing bracket."""
    return f"{text}." if text.endswith(")") else sentence(text)


def quoted(text: str) -> str:
    return f'"{shorten(text)}"'


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def signed(number: int | str) -> str:
    return str(number).replace("-", "−")


def whole_number(text: str) -> int | None:
    text = text.strip().replace("−", "-")
    return int(text) if re.fullmatch(r"[-+]?\d{1,100}", text) else None


def number_between(text: str, low: int, high: int, what: str) -> int:
    number = whole_number(text)
    if number is None or not low <= number <= high:
        allowed = str(low) if low == high else f"a whole number from {low:,} to {high:,}"
        raise Refusal(f"{what} must be {allowed}, not {quoted(text)}.")
    return number


def last_sentences(text: str, length: int) -> str:
    """Returns as many whole sentences from the end as fit, or else the last words of one."""
    if len(text) <= length:
        return text
    tail = text[-length - 2 :]
    start = re.search(r"[.!?…][\"'”’]? +(?=\S)", tail)
    return tail[start.end() :] if start else "…" + tail.split(" ", 1)[-1]


def mid_sentence(name: str) -> str:
    return f"t{name[1:]}" if name.startswith("The ") else name


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def filled(template: str, /, **names: object) -> str:
    """Returns the template with each `{name}` filled in, and a capital where a sentence opens.

    It is not `str.format`, since a player may write the template.
    """

    def name(found: re.Match[str]) -> str:
        text, before = str(names.get(found[1], found[0])), template[: found.start()]
        opens = not before.strip() or before.endswith((". ", "? ", "! ", "“", '. "', ".” "))
        return capital(text) if opens else mid_sentence(text)

    return PLACEHOLDER.sub(name, template)


def clause(template: str, /, **names: object) -> str:
    """Returns the same, for words that will stand within a sentence."""
    return filled(f"_{template}", **names)[1:]


def columns(text: str) -> int:
    """Returns how wide the text is on a terminal."""
    if not _MAYBE_WIDE.search(text):
        return len(text)
    from wcwidth import wcswidth  # which would take a tenth of a launch

    return max(wcswidth(text), 0)
