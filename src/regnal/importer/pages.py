"""Converts a session's note to the text of a page, and copies the pictures that it shows."""

import posixpath
import re
from collections import defaultdict
from filecmp import cmp
from itertools import count
from pathlib import Path, PurePath
from urllib.parse import unquote

from regnal.events import ImportedMechanics, SessionImported
from regnal.importer import iron_vault
from regnal.importer.note import VaultNote, without_notion_id
from regnal.importer.vault import Vault
from regnal.storage.disk import replace_whole, writing
from regnal.storage.folder import slug
from regnal.text import obsidian
from regnal.text.matching import name_key
from regnal.text.private import MARK, as_notes, replace_comments
from regnal.text.words import quoted, shorten

LARGEST_PICTURE = 20_000_000
PICTURES = "pictures"  # the folder, within the campaign's
_TAGS = (
    "a|abbr|article|aside|b|big|blockquote|br|button|caption|center|cite|code|col|dd|del|details|"
    "div|dl|dt|em|figcaption|figure|font|footer|h[1-6]|header|hr|i|ins|kbd|label|li|mark|nav|ol|p|"
    "pre|s|section|small|span|strong|sub|summary|sup|table|tbody|td|tfoot|th|thead|tr|u|ul"
)
_MARKUP = re.compile(
    r"^(?P<margin>[ >]*+(?:[-*+] )?)(?P<fence>`{3,}+|~{3,}+) *(?P<language>[^\s`]*)[^`\n]*\n"
    r"(?P<block>(?s:.*?))(?:^[ >]*+(?P=fence)[`~]* *$|\Z)"
    r"|^[ >]*+(?P<bullet>- )?(?P<property>[\w.-]+)::(?P<value>.*\n?)"
    r"|`(?P<iron_vault>iv-[\w-]+:[^`\n]*)`"
    r"|(?P<plugin>`(?:\$?= ?[^`=\n]|dice(?:-mod|[-+])?:|(?:INPUT|VIEW|BUTTON)\[)[^`\n]*`"
    r"|<%(?:[^<]|<(?!%))*?%>"  # Templater
    r"|\{%[^{]*?%\}|\{\{[<%][^{]*?\}\}|\{:[ .#][^{}\n]*\}"  # Liquid, Hugo and kramdown
    r"|\{ *[.#][a-z][\w .#-]*\}"  # a class or an id
    r"|<(?P<drawn>svg|script|style|canvas|iframe|(?:div|pre)(?=[^<>]*mermaid))\b"
    r"(?s:(?!<(?P=drawn)\b).)*?</(?P=drawn)>"
    r"|\{\{-? *(?:(?:site|page)\.|(?:query|embed|renderer) )[^{}]*\}\}"
    r"|\(\([0-9a-f-]{36}\)\)|^ *:LOGBOOK:(?:\n *CLOCK.*)*\n *:END:\n?)"  # Logseq
    r"|(?P<ticks>`++)[^`\n]+(?P=ticks)"
    r"|\[(?P<rule>[^\[\]\n]*)\]\((?:datasworn|move|oracle_rollable|asset|id):[^()\n]*\)"
    r"|(?P<wiki>!\[\[[^\[\]\n]+\]\])"
    r"|!\[(?P<caption>[^\[\]\n]*)\]\((?P<address>(?:[^()\n]|\([^()\n]*\))*+)\)"
    r"|(?P<img><img\b[^<>]*>)"
    rf"|(?P<html>(?:^[ \t]+)?</?(?i:{_TAGS})(?:/|\s*|\s[^<>]*=[^<>]*|\s+(?:/|open|markdown))>)",
    re.MULTILINE,
)
# Stand-ins for a private passage and for mechanics, by number. Cleaned text holds neither.
_PRIVATE, _MECHANICS = "\1{}\1", "\2{}\2"


class PictureCopies:
    """Gives each picture a name of its own in the campaign's folder."""

    def __init__(self, vault: Vault, campaign: Path) -> None:
        self.sources: dict[str, Path] = {}
        self._vault, self._folder = vault, campaign / PICTURES
        self._by_name: dict[str, list[PurePath]] = defaultdict(list)
        for path in sorted(vault.pictures, key=lambda each: (len(each.parts), each)):
            self._by_name[name_key(without_notion_id(path.name))].append(path)

    def address(self, target: str, note: VaultNote) -> str | None:
        """Returns the copy's address, or warns and returns None if it cannot be copied."""
        found = self._by_name.get(name_key(posixpath.basename(target)), [])
        beside = posixpath.normpath(f"{note.path.parent.as_posix()}/{target}")
        exact = (x for wanted in (beside, target) for x in found if _ends_with(x, wanted))
        path = next(exact, next(iter(found), None))
        source = self._vault.folder / (path or "")
        if path is None or not source.is_file() or source.stat().st_size > LARGEST_PICTURE:
            fault = f"is no file of up to {LARGEST_PICTURE // 10**6} MB in the folder"
        elif self._vault.is_held_back(path):
            fault = "is in a private folder"
        else:
            return f"{PICTURES}/{self._name(source)}"
        self._vault.warn(note.path, f"the picture {quoted(target)} {fault}, so it was left out")
        return None

    def _name(self, source: Path) -> str:
        stem, suffix = slug(without_notion_id(source.stem)), source.suffix.lower()
        names = (f"{stem}-{n}{suffix}" if n > 1 else stem + suffix for n in count(1))
        while True:
            taken = self.sources.get(name := next(names), self._folder / name)
            if not taken.exists() or cmp(taken, source, shallow=False):
                self.sources[name] = source
                return name

    def write(self) -> None:
        for name, source in self.sources.items():
            data = source.read_bytes()
            with writing(self._folder):
                self._folder.mkdir(exist_ok=True)
                replace_whole(self._folder / name, data)


def _ends_with(path: PurePath, wanted: str) -> bool:
    whole = name_key(f"/{without_notion_id(path.as_posix())}")
    return whole.endswith(name_key(f"/{wanted.lstrip('./')}"))


class SessionText:
    """Rewrites one note's plugin code, pictures and private passages for the journal."""

    def __init__(self, note: VaultNote, vault: Vault, pictures: PictureCopies) -> None:
        self._note, self._vault, self._pictures = note, vault, pictures
        self._private: list[str] = []
        self._mechanics: list[list[str]] = []
        self._has_plugin_code = False

    def event(self) -> SessionImported:
        note, path = self._note, self._note.key
        text = replace_comments(note.text, note.private_passages, self._hide)
        # Any `%%` that is left was in code, and must not pair with that of a private note.
        text = _MARKUP.sub(self._rewritten, text).replace(MARK, r"\%\%")
        text = re.sub(rf"\A\s*# {re.escape(note.name)} *(?:\n|\Z)", "", text)
        text = re.sub(r"(?m)^- *\n?\Z", "", text)  # Logseq ends a page with an empty bullet
        paragraphs: list[str] = []
        rolls = []
        for paragraph in text.strip("\n").split("\n\n"):
            words = re.sub("(?m)^(?:\2\\d+\2 *)+\n?| ?\2\\d+\2", "", paragraph)
            if words.strip() or words == paragraph:
                paragraphs += self._with_private(words).split("\n\n")
            for number in re.findall("\2(\\d+)\2", paragraph):
                line, *items = self._mechanics[int(number)]
                rolls.append(ImportedMechanics(len(paragraphs), line, tuple(items)))
        if note.private_passages:
            headings = (re.match(r"#+ (.+)", each.text) for each in note.private_passages)
            titles = ", ".join(shorten(found[1]) for found in headings if found)
            self._vault.kept_private.append(f"{path} ({titles})" if titles else path)
        if self._has_plugin_code:
            self._vault.left["Code for other programs, in"].append(path)
        return SessionImported("\n\n".join(paragraphs), path=path, rolls=tuple(rolls))

    def _hide(self, passage: str) -> str:
        self._private.append(as_notes(self._with_private(passage)))
        return _PRIVATE.format(len(self._private) - 1)

    def _with_private(self, text: str) -> str:
        return re.sub("\1(\\d+)\1", lambda found: self._private[int(found[1])], text)

    def _mechanics_mark(self, lines: list[str]) -> str:
        self._mechanics.append([re.sub("\1\\d+\1|%%", "", line) for line in lines])
        return _MECHANICS.format(len(self._mechanics) - 1)

    def _drop_plugin_code(self) -> str:
        self._has_plugin_code = True
        return ""

    def _rewritten(self, found: re.Match[str]) -> str:
        vocabulary = self._vault.vocabulary
        if found["fence"]:
            return self._code_block(found)
        if found["property"]:
            if found["property"].lower() in vocabulary.plugins.properties:
                return found[0].partition("-")[0] + "-\n" if found["bullet"] else ""
            key = found[0].removesuffix(found["value"])
            return key + _MARKUP.sub(self._rewritten, f"\0{found['value']}")[1:]  # as in mid-line
        if found["iron_vault"]:
            line = iron_vault.inline(found["iron_vault"], vocabulary.mechanics)
            return self._mechanics_mark([line])
        if found["plugin"]:
            return self._drop_plugin_code()
        if found["html"]:
            return " " if re.search(r"<br|</(?:t[dh]|li|d[dt]|h\d|p)>", found[0]) else ""
        if found["rule"]:
            return found["rule"]
        if found["wiki"]:
            return self._embed(found[0])
        if found["img"]:
            given = dict(re.findall(r"""(\w+)=["']?((?<=["'])[^"']*|[^\s"'>]+)""", found[0]))
            size = f"|{given['width']}" if given.get("width", "").isdigit() else ""
            return self._picture(given.get("alt", "") + size, given.get("src", ""))
        if found["address"]:
            return self._picture(found["caption"], found["address"])
        return found[0]

    def _code_block(self, found: re.Match[str]) -> str:
        language, vocabulary = found["language"].lower(), self._vault.vocabulary
        if language in ("iron-vault-mechanics", "mechanics"):
            parts = []
            for part in iron_vault.block(found["block"], vocabulary.mechanics):
                if isinstance(part, str):
                    parts.append(_MARKUP.sub(self._rewritten, part))
                else:
                    parts.append(self._mechanics_mark(part))
            return "\n\n".join(["", *parts, ""])
        if language.startswith("ad-"):  # the Admonition plugin's callout
            title = re.search(r"(?m)^title:(.*)", found["block"])
            prose = re.sub(r"(?m)^(?:title|collapse|icon|color):.*\n", "", found["block"])
            prose = re.sub(r"(?i)(?<=[`~]{3}) *ad-", "", prose)  # one within it stays code
            lines = _MARKUP.sub(self._rewritten, prose).rstrip().replace("\n", "\n> ")
            return f"> [!{language[3:]}]{title[1] if title else ''}\n> {lines}\n"
        if "-" in language or language in vocabulary.plugins.blocks:
            return found["margin"].rstrip() + self._drop_plugin_code()
        return found[0]

    def _embed(self, written: str) -> str:
        link = obsidian.WIKI_LINK.fullmatch(written)
        if link is None or obsidian.picture_caption(link) is None:
            return self._not_copied(written)
        address = self._pictures.address(link["target"].partition("#")[0].strip(), self._note)
        if not address:
            return self._hide(written)
        return f"![[{address}{written[link.end('target') :]}"

    def _picture(self, caption: str, address: str) -> str:
        written = f"![{caption}]({address})"
        if re.match(r"(?i)<?(?:https?:|data:|//)", address):
            return written
        # Jekyll wraps a path in Liquid, as in {{ "/map.png" | relative_url }}.
        address = re.sub(r"""\{\{ *(?:["']([^"']*)["'])?[^{}]*\}\}""", r"\1", address)
        target = unquote(re.sub(r' "[^"]*"$', "", address).strip("<> ").partition("#")[0])
        if not target.lower().endswith(obsidian.PICTURE_SUFFIXES):
            return self._not_copied(written)
        copy = self._pictures.address(target, self._note)
        return f"![{caption}]({copy})" if copy else self._hide(written)

    def _not_copied(self, written: str) -> str:
        advice = "paste in what you want to publish"
        self._vault.warn(self._note.path, f"what {quoted(written)} embeds is not copied; {advice}")
        return self._hide(written)
