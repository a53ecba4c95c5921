"""The home: `journals/` and `tables/`."""

import re
import unicodedata
from pathlib import Path
from zlib import crc32

from regnal.storage.folder import Folder
from regnal.text.private import public
from regnal.text.words import comparable

RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]|conin\$|conout\$")
_LATIN = re.compile(r"[\0-\u036f\u1e00-\u1eff‘’]+")
_LONGEST_SLUG = 120  # in bytes


class Home:
    def __init__(self, chosen: Path | None = None) -> None:
        self.path = (chosen or _default()).expanduser().absolute()
        self.journals = self.path / "journals"
        self.tables = self.path / "tables"

    def folders(self) -> list[Folder]:
        paths = sorted(self.journals.iterdir()) if self.journals.is_dir() else []
        folders = (Folder(path) for path in paths if not path.name.startswith("."))
        return [folder for folder in folders if folder.last_session()]

    def folder_for(self, name: str) -> Folder:
        return Folder(self.journals / slug(name))


def _default() -> Path:
    if Path("journals").is_dir():
        return Path()
    from platformdirs import user_documents_path

    return user_documents_path() / "Regnal"


def slug(name: str) -> str:
    """A file name in the name's own script. Only letters, marks and digits get through."""
    name = public(name)
    # Only a Latin letter is still itself without its accent: й is not и.
    letters = _LATIN.sub(lambda run: comparable(run[0]), unicodedata.normalize("NFKC", name))
    letters = letters.lower().replace("'", "")
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in letters)
    text = "-".join(words.split()).encode()[:_LONGEST_SLUG].decode(errors="ignore").strip("-")
    if not text or RESERVED_ON_WINDOWS.fullmatch(text):
        return f"{text or 'campaign'}-{crc32(name.encode()):08x}"
    return text
