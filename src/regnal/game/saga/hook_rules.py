"""What `hooks.toml` holds, and the checks on a player's own."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from regnal.chance.table import Content
from regnal.game.saga.casting import checked_roles, placeholders
from regnal.text.validation import DataError, must_be_among, must_name_only


class HookRule(Struct):
    subject: str  # the role that it is chiefly about
    texts: Annotated[list[str], Meta(min_length=1)]
    kind: Literal["news", "rumour", "job", "threat"] = "news"
    cast: dict[str, str] = {}
    weight: float = 1
    then: list[str] = []  # the hooks that may follow if it is left alone


def hook_rules(content: Content) -> dict[str, HookRule]:
    return content.data("hooks", dict[str, HookRule], check=_check)


def _check(every: dict[str, HookRule], _content: Content) -> None:
    for name, rule in every.items():
        roles = checked_roles(name, rule.cast, "person")
        if "secret" in roles.values():
            raise DataError(f"{name}.cast", "a hook is published, so it cannot be about a secret.")
        subjects = [role for role, kind in roles.items() if kind not in ("fact", "action")]
        must_be_among(f"{name}.subject", rule.subject, subjects, "a role that has a name")
        for text in rule.texts:
            must_name_only(
                f"{name}.texts", text, dict.fromkeys([*placeholders(roles), "hero", "turn"])
            )
        for sequel in rule.then:
            must_be_among(f"{name}.then", sequel.lower(), every, "a hook")
