"""The closed set of effects, and how one is written in a data file."""

from collections.abc import Mapping

from msgspec import Struct

from regnal.text.slips import Slip, must_be_among
from regnal.text.words import quoted, whole_number

SUBJECT = "faction/person/place"
# What follows each verb. `text` stands after a colon, and `text?` may be left out.
VERBS: Mapping[str, tuple[str, ...]] = {
    "take": ("faction", "place"),
    "cede": ("place", "faction"),
    "abandon": ("place",),
    "fortify": ("place", "text?"),
    "strength": (SUBJECT, "text"),
    "weakness": (SUBJECT, "text?"),
    "fact": (SUBJECT, "text"),
    "strike": ("fact",),
    "advance": ("project",),
    "finish": ("project",),
    "expose": ("faction", "faction"),
    "reveal": ("secret",),
    "hush": ("faction", "secret"),
    "tokens": ("faction", "number"),
    "closer": ("faction", "faction"),
    "colder": ("faction", "faction"),
    "truce": ("faction", "faction", "number"),
    "tribute": ("faction", "faction", "number"),
    "offend": ("faction", "faction"),
    "ally": ("faction", "faction"),
    "war": ("faction", "faction"),
    "peace": ("faction", "faction"),
    "free": ("person",),
    "wound": ("person",),
    "heal": ("person",),
    "exile": ("person",),
    "capture": ("faction", "person"),
    "kill": ("faction", "person"),
    "die": ("person",),
    "join": ("person", "faction"),
    "appoint": ("person", "text"),
    "tie": ("person", "person", "text"),
    "bennie": ("person",),
    "achieve": ("faction",),
}
# A reroll must be able to take back what a move has done.
OF_MOVES = (
    *("take", "abandon", "fortify", "strength", "weakness", "fact", "strike", "advance"),
    *("expose", "tokens", "closer", "colder", "truce", "tribute"),
)


class Effect(Struct, frozen=True, omit_defaults=True):
    verb: str
    args: tuple[int, ...]  # ids, and perhaps a number
    text: str = ""


def bound(line: str, cast: Mapping[str, int]) -> Effect:
    """Returns the effect of a line such as `weakness us: an empty purse`, for this cast."""
    words, _, text = line.partition(":")
    verb, *roles = words.lower().split()
    return Effect(verb, tuple(cast[r] if r in cast else int(r) for r in roles), text.strip())


def check_effect(
    key: str, line: str, roles: Mapping[str, str], verbs: tuple[str, ...] = ()
) -> None:
    """Raises a Slip unless the line fits its verb. `roles` gives the kind of each."""
    words, _, text = line.partition(":")
    verb, *given = words.lower().split() or [""]
    must_be_among(key, verb, verbs or VERBS, "an effect that can stand here")
    wanted = [kind for kind in VERBS[verb] if not kind.startswith("text")]
    takes_text = len(wanted) < len(VERBS[verb])
    needs_text = "text" in VERBS[verb] and not text.strip()
    if len(given) != len(wanted) or needs_text or (text and not takes_text):
        usage = " ".join([verb, *(kind.upper() for kind in wanted)])
        raise Slip(key, f"{quoted(line)} must read: {usage}{': WORDS' if takes_text else ''}.")
    for role, kind in zip(given, wanted, strict=True):
        if kind == "number":
            if not 0 < abs(whole_number(role) or 0) < 10 or role[0] not in "+-123456789":
                raise Slip(key, f"{quoted(line)} needs a number from 1 to 9 in place of {role}.")
            continue
        must_be_among(key, role, roles, "a role")
        if not set(roles[role].split("/")) <= set(kind.split("/")):
            raise Slip(key, f"{quoted(line)} needs a {kind}, and {role} is a {roles[role]}.")
