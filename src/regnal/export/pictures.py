"""The pictures that a page links to. Only those inside the campaign's folder are exported."""

import base64
import mimetypes
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote
from zlib import crc32

from markdown_it.token import Token

from regnal.export.maps.drawing import map_png, map_svg
from regnal.export.published.blocks import Block, text_token, words_of
from regnal.storage.folder import Folder, folded, slug
from regnal.text.obsidian import PICTURE_SUFFIXES, caption_and_width

_REMOTE = re.compile(r"(https?:|mailto:|//)", re.IGNORECASE)


class Pictures:
    """Collects pictures. `address` makes a link from a file name; with None, they are embedded."""

    def __init__(
        self,
        folder: Folder,
        warnings: list[str],
        address: Callable[[str], str] | None,
        *,
        remote: bool,
    ) -> None:
        self.carried: dict[str, bytes] = {}
        self._root = folder.path.resolve()
        self._exports = folder.exports.resolve()
        self._warnings = warnings
        self.address = address
        self.map_suffix = ".png"  # few blogs take an SVG
        self._may_load_remote = remote

    def files_in(self, folder: str) -> dict[str, bytes]:
        return {f"{folder}/{name}": data for name, data in self.carried.items()}

    def relink(self, blocks: list[Block]) -> list[Block]:
        for inline in (inline for block in blocks for inline in block.inlines):
            inline.children = self._relinked(inline.children or [])
        return blocks

    def _relinked(self, tokens: list[Token]) -> list[Token]:
        kept, in_link, dropping = [], False, False
        for token in tokens:
            if token.type == "link_open":
                # A link to one of the player's own notes would lead nowhere once published.
                in_link, dropping = True, not _REMOTE.match(str(token.attrs["href"]))
            if token.type == "image":
                kept += self._picture(token, in_link=in_link and not dropping)
            elif not (dropping and token.type.startswith("link_")):
                kept.append(token)
            if token.type == "link_close":
                in_link = dropping = False
        return kept

    def _picture(self, image: Token, *, in_link: bool) -> list[Token]:
        source = str(image.attrs["src"])
        if hexmap := image.meta.get("hexmap"):
            data = map_png(hexmap) if self.map_suffix == ".png" else map_svg(hexmap).encode()
            image.attrs["src"] = self._carry(Path(source + self.map_suffix), data)
            return [image]
        image.content, width = caption_and_width(words_of(image.children or []))
        if width:
            image.attrs["width"] = width
        image.children = [text_token(image.content)]
        if source.startswith("data:") or (_REMOTE.match(source) and self._may_load_remote):
            return [image]
        if _REMOTE.match(source):
            words = text_token(image.content or source)
            opening = Token("link_open", "a", 1, attrs={"href": source})
            return [words] if in_link else [opening, words, Token("link_close", "a", -1)]
        path = self._find(unquote(source.partition("#")[0]))
        if path is None:
            self._warnings.append(
                f"The picture {unquote(source)} is not in the campaign's folder, so it is left out."
            )
            return [text_token(image.content)]
        image.attrs["src"] = self._carry(path, path.read_bytes())
        return [image]

    def _find(self, source: str) -> Path | None:
        # Obsidian links to a picture by its name alone, wherever it lies.
        for path in (self._root / source, self._by_name.get(folded(source.removeprefix("./")))):
            with suppress(OSError, ValueError, RuntimeError):
                real = path.resolve() if path else self._root
                inside = real.is_relative_to(self._root) and real.is_file()
                if inside and real.suffix.lower() in PICTURE_SUFFIXES:
                    return real
        return None

    @cached_property
    def _by_name(self) -> dict[str, Path]:
        """Each file by its name, and by its path within the campaign."""
        every = sorted(self._root.rglob("*"), reverse=True)
        paths = [path for path in every if self._exports not in path.parents]
        by_path = {folded(path.relative_to(self._root).as_posix()): path for path in paths}
        return {folded(path.name): path for path in paths} | by_path

    def _carry(self, path: Path, data: bytes) -> str:
        if self.address is None:
            kind = mimetypes.guess_type(path)[0] or f"image/{path.suffix[1:]}"
            return f"data:{kind};base64,{base64.b64encode(data).decode()}"
        name = slug(path.stem) + path.suffix.lower()
        if self.carried.get(name, data) != data:
            name = f"{crc32(data):08x}-{name}"
        self.carried[name] = data
        return self.address(name)
