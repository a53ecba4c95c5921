"""The feed's id, which must outlast any change of address (RFC 4287, 4.2.6)."""

from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from regnal.export.writing import read_ledger
from regnal.storage.disk import replace_whole
from regnal.storage.folder import Folder

_ATOM = "{http://www.w3.org/2005/Atom}"


def feed_id(folder: Folder, root: Path, campaign: str, base_url: str) -> str:
    """Returns the address under which the feed was first exported, and remembers it.

    Releases before 1.2 remembered none, so a feed that one of them wrote is asked first.
    """
    kept = folder.data / "feed-id"
    with suppress(OSError, ValueError):
        if id := kept.read_text(encoding="utf-8-sig").strip():
            return id
    id = _given_out(folder, root, campaign) or base_url
    with suppress(OSError):  # then the feed itself is asked next time
        replace_whole(kept, f"{id}\n".encode())
    return id


def _given_out(folder: Folder, root: Path, campaign: str) -> str:
    here = root / "feed.xml"
    others = [Path(path) for path in reversed(read_ledger(folder)) if path.endswith("feed.xml")]
    for path in (here, *others):
        with suppress(OSError, ElementTree.ParseError):
            feed = ElementTree.parse(path)
            if feed.findtext(f"{_ATOM}title") == campaign:
                return feed.findtext(f"{_ATOM}id", "")
    return ""
