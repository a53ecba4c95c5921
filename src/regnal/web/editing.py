"""`/edit` in the browser."""

import codecs
from hashlib import sha256
from pathlib import Path

from regnal.journal import page
from regnal.storage.disk import replace_whole, writing
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.passage_ids import without_ids
from regnal.text.refusal import Refusal
from regnal.text.words import counted


def opened(path: Path) -> dict[str, str]:
    """The text, and a digest of the file that it came from."""
    digest = sha256(path.read_bytes()).hexdigest()  # first, so that it is never the newer
    return {"text": page.read_page(path), "digest": digest}


def doubt(path: Path, text: str) -> str:
    """A warning, if saving the text would take most of the page away."""
    before, after = (
        len(FRONT_MATTER.sub("", without_ids(each)).split())
        for each in (page.read_page(path), text)
    )
    lost = f"Saving removes {before - after} of this page's {counted(before, 'word')}."
    return f"{lost} Undo cannot bring them back." if after < before / 2 else ""


def save(path: Path, text: str, digest: str) -> None:
    """Keeps the file's own line ends and byte order mark."""
    before = path.read_bytes()
    if page.read_page(path) == text:  # saved already, and only the reply was lost
        return
    if sha256(before).hexdigest() != digest:
        raise Refusal(
            "The page has changed since you began this edit, so it is not overwritten. "
            "Copy what you want to keep, discard the edit, and begin again."
        )
    text = text.replace("\n", "\r\n") if b"\r\n" in before else text
    mark = codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b""
    with writing(path.parent):
        replace_whole(path, mark + text.replace("\0", "").encode())
