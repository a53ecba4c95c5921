"""Telling the two JSON forms apart."""

import json
from collections.abc import Iterator

from regnal.chance.table import Table
from regnal.tables import datasworn, foundry
from regnal.tables.building import Fault
from regnal.text.refusal import Refusal


def read(text: str, _stem: str) -> Iterator[Table | Refusal]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise Fault(error.lineno, f"this is not valid JSON ({error.msg}).") from None
    except ValueError as error:
        raise Fault(0, f"this is not valid JSON ({error}).") from None
    if isinstance(document, dict) and "datasworn_version" in document:
        yield from datasworn.read(document)
        return
    for each in document if isinstance(document, list) else [document]:
        if not isinstance(each, dict) or "results" not in each:
            raise Refusal("this JSON is neither Datasworn nor a Foundry VTT roll table.")
        yield foundry.read(each)
