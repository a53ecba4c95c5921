"""A session's note as a page: its prose and pictures, without what only other programs can show."""

import re
from urllib.parse import unquote

from regnal.importing import iron_vault
from regnal.importing.note import VaultNote
from regnal.importing.pictures import PictureCopies
from regnal.importing.vault import Vault
from regnal.systems.story.imported import ImportedMechanics, SessionImported
from regnal.text import obsidian
from regnal.text.private import MARK, as_notes, replace_comments
from regnal.text.words import quoted

_MARKUP = re.compile(
    r"^(?P<margin>[ >]*+(?:[-*+] )?)(?P<fence>`{3,}+|~{3,}+) *(?P<language>[^\s`]*)[^`\n]*\n"
    r"(?P<block>(?s:.*?))(?:^[ >]*+(?P=fence)[`~]* *$|\Z)"
    r"|^[ >]*+(?P<bullet>- )?(?P<property>[\w.-]+)::(?P<value>.*\n?)"
    r"|`(?P<iron_vault>iv-[\w-]+:[^`\n]*)`"
    r"|(?P<plugin>`(?:\$?= ?[^`=\n]|dice(?:-mod|[-+])?:|(?:INPUT|VIEW|BUTTON)\[)[^`\n]*`"
    r"|<%(?:[^<]|<(?!%))*?%>"  # Templater
    r"|\{%[^{]*?%\}|\{\{[<%][^{]*?\}\}|\{:[ .#][^{}\n]*\}"  # Liquid, Hugo and kramdown
    r"|\{\{-? *(?:(?:site|page)\.|(?:query|embed|renderer) )[^{}]*\}\}"
    r"|\(\([0-9a-f-]{36}\)\)|^ *:LOGBOOK:(?:\n *CLOCK.*)*\n *:END:\n?)"  # Logseq
    r"|`[^`\n]+`"
    r"|(?P<wiki>!\[\[[^\[\]\n]+\]\])"
    r"|!\[(?P<caption>[^\[\]\n]*)\]\((?P<address>(?:[^()\n]|\([^()\n]*\))*+)\)"
    r"|(?P<img><img\b[^<>]*>)"
    r"|(?P<html></?(?:br|div|span|center|font|p|u|b|i|em|strong|small|details|summary)\b[^<>]*>)",
    re.MULTILINE,
)
# Stand-ins for a private passage and for mechanics, by number. Cleaned text holds neither.
_PRIVATE, _MECHANICS = "\1{}\1", "\2{}\2"


class SessionText:
    def __init__(self, note: VaultNote, vault: Vault, pictures: PictureCopies) -> None:
        self._note, self._vault, self._pictures = note, vault, pictures
        self._private: list[str] = []
        self._mechanics: list[list[str]] = []
        self._has_plugin_code = False

    def event(self) -> SessionImported:
        note, path = self._note, self._note.key
        text = replace_comments(note.text, note.private_passages, self._set_aside)
        # A mark that is left was only quoted, and must not pair with one of a note's.
        text = _MARKUP.sub(self._rewritten, text).replace(MARK, r"\%\%")
        text = re.sub(rf"\A\s*# {re.escape(note.name)} *(?:\n|\Z)", "", text)
        text = re.sub(r"(?m)^- *\n?\Z", "", text)  # Logseq ends a page with an empty bullet
        paragraphs: list[str] = []
        rolls = []
        for paragraph in text.strip("\n").split("\n\n"):
            words = re.sub("(?m)^(?:\2\\d+\2 *)+\n?| ?\2\\d+\2", "", paragraph)
            if words.strip() or words == paragraph:
                paragraphs += self._restored(words).split("\n\n")
            for number in re.findall("\2(\\d+)\2", paragraph):
                line, *items = self._mechanics[int(number)]
                rolls.append(ImportedMechanics(len(paragraphs), line, tuple(items)))
        if note.private_passages:
            self._vault.kept_private.append(path)
        if self._has_plugin_code:
            self._vault.left["Code for other programs, in"].append(path)
        return SessionImported("\n\n".join(paragraphs), path=path, rolls=tuple(rolls))

    def _set_aside(self, passage: str) -> str:
        self._private.append(as_notes(self._restored(passage)))
        return _PRIVATE.format(len(self._private) - 1)

    def _restored(self, text: str) -> str:
        return re.sub("\1(\\d+)\1", lambda found: self._private[int(found[1])], text)

    def _rolled(self, lines: list[str]) -> str:
        self._mechanics.append(lines)
        return _MECHANICS.format(len(self._mechanics) - 1)

    def _dropped(self) -> str:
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
            code = _without_private(found["iron_vault"])
            return self._rolled([iron_vault.inline_mechanics(code, vocabulary.mechanics)])
        if found["plugin"]:
            return self._dropped()
        if found["html"]:
            return " " if found[0].startswith("<br") else ""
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
            nodes = iron_vault.block_mechanics(
                _without_private(found["block"]), vocabulary.mechanics
            )
            return f"\n\n{''.join(map(self._rolled, nodes))}\n\n"
        if language.startswith("ad-"):  # the Admonition plugin's callout
            title = re.search(r"(?m)^title:(.*)|\Z", found["block"])
            prose = re.sub(r"(?m)^(?:title|collapse|icon|color):.*\n", "", found["block"])
            prose = re.sub(r"(?i)(?<=[`~]{3}) *ad-", "", prose)  # one within it stays code
            lines = _MARKUP.sub(self._rewritten, prose).rstrip().replace("\n", "\n> ")
            return f"> [!{language[3:]}]{(title and title[1]) or ''}\n> {lines}\n"
        if "-" in language or language in vocabulary.plugins.blocks:
            return found["margin"].rstrip() + self._dropped()
        return found[0]

    def _embed(self, written: str) -> str:
        link = obsidian.WIKI_LINK.fullmatch(written)
        if link is None or obsidian.picture_caption(link) is None:
            return self._not_copied(written)
        address = self._pictures.address(link["target"].partition("#")[0].strip(), self._note)
        return (
            f"![[{address}{written[link.end('target') :]}" if address else self._set_aside(written)
        )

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
        return f"![{caption}]({copy})" if copy else self._set_aside(written)

    def _not_copied(self, written: str) -> str:
        advice = "paste in what you want to publish"
        self._vault.warn(self._note.path, f"what {quoted(written)} embeds is not copied; {advice}")
        return self._set_aside(written)


def _without_private(code: str) -> str:
    return re.sub("\1\\d+\1", "", code).replace(MARK, "")
