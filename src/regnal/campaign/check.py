"""Checks a campaign for damage, and rebuilds its pages from the data."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from regnal.campaign import pages
from regnal.campaign.history import apply_session
from regnal.campaign.linked_page import older_data_notice
from regnal.journal.page import read_page
from regnal.journal.paragraphs import paragraphs
from regnal.state.model import State
from regnal.storage.disk import write_synced, writing
from regnal.storage.folder import Folder, icloud_remedy
from regnal.storage.session_file import Damage, SessionFile
from regnal.tables.content import ContentFiles, campaign_content
from regnal.text.refusal import Refusal
from regnal.text.words import counted


class Finding(Struct, frozen=True):
    text: str
    is_damage: bool = True


def findings(folder: Folder) -> Iterator[Finding]:
    """Yields damage and harmless differences. It reads every file, and uses no cache."""
    state, follows, fingerprint = State(), True, ""
    content, played = campaign_content(folder.path), _played_pages(folder)[0]
    for number in range(1, folder.last_session() + 1):
        session = None
        try:
            session = SessionFile.open(folder, number)
            if fingerprint and not session.follows(fingerprint):
                yield Finding(_which_belong_together(folder, session))
                follows = False
            if follows:
                apply_session(state, session)
        except Damage as damage:
            remedy = damage.remedy or (
                "put back a copy from a backup or your sync tool's history. "
                f"With no copy anywhere, {folder.salvage(number)}"
            )
            yield Finding(f"{damage.path} {damage.fault}; {remedy}.")
            follows = False
        fingerprint = session.fingerprint if session else ""
        yield from _check_page(folder, number, session, state, content, played.get(number, ""))
    yield from map(Finding, folder.stray_notices())
    if folder.staged_files():
        yield Finding("A line is being saved, or was cut short; the next start finishes it.", False)


def _which_belong_together(folder: Folder, session: SessionFile) -> str:
    number, earlier = session.number, folder.data_file(session.number - 1)
    ours = SessionFile.open(folder, number - 1).fingerprint
    pairs = []
    copies = [path for path in folder.strays() if path.suffix == ".json"]
    for path in copies:
        for each in (number - 1, number):
            with suppress(Damage, OSError):
                copy = SessionFile.decode(folder, each, path.read_bytes())
                if copy.fingerprint == session.header.follows:
                    pairs.append(f"{session.path.name} belongs with {path.name}")
                elif copy.header.follows == ours:
                    pairs.append(f"{earlier.name} belongs with {path.name}")
    began = f"{session.entries[0].at:%Y-%m-%d %H:%M}"
    elsewhere = (
        f"{session.path.name} belongs with the {earlier.name} of the copy on which session "
        f"{number} was begun, at {began}; look on that machine, or in your sync tool's history"
    )
    return (
        f"{session.path} was played after another copy of session {number - 1} than {earlier.name}"
        f", so two games are mixed. {'; '.join(pairs) or elsewhere}. Keep one game's data files "
        f"and pages under the sessions' own names, and the other's somewhere else."
    )


def _check_page(
    folder: Folder,
    number: int,
    session: SessionFile | None,
    state: State,
    content: ContentFiles,
    played: str,
) -> Iterator[Finding]:
    from regnal.campaign.public_page import PublicPage  # these two are slow to import
    from regnal.tables.vocabulary import Vocabulary

    path = folder.page(number)
    try:
        text = read_page(path)
        if session is None:
            return
        public = PublicPage(session, state, Vocabulary(content))
    except Refusal as refusal:
        yield Finding(str(refusal))
        return
    except OSError as error:
        if session:  # else it cannot be rebuilt, and the data's absence has been explained
            rebuild = f"`regnal rebuild {folder.path.name} --out DIR`"
            remedy = icloud_remedy(path) or f"{rebuild} writes a copy to put in its place"
            yield Finding(f"{path} cannot be read ({error.strerror}); {remedy}.")
        return
    yield from (Finding(remark, False) for remark in public.remarks)
    if not folder.data_file(number + 1).exists():
        yield from map(Finding, older_data_notice(text, session))
    kept = {each.content for each in paragraphs(text)}
    if absent := [each for each in paragraphs(played) if each.content not in kept]:
        remark = f"{path.name} differs from what was played in {counted(len(absent), 'paragraph')}"
        yield Finding(f"{remark}; if the edits are not yours, see `regnal rebuild`.", False)


def _played_pages(folder: Folder) -> tuple[dict[int, str], list[Damage]]:
    """Returns each page as it was played and fixed, and the damage that keeps others unread."""
    damages, texts = [], dict[int, str]()
    for number in range(1, folder.last_session() + 1):
        try:
            live = SessionFile.open(folder, number).live
        except Damage as damage:
            damages.append(damage)
            continue
        texts[number] = pages.written_afresh(live)
        for entry in live.values():
            if entry.mend and entry.mend.session in texts:
                texts[entry.mend.session] = pages.changed(texts[entry.mend.session], entry)
    return texts, damages


def rebuild_pages(folder: Folder, out: Path) -> tuple[int, list[Damage]]:
    """Writes every page whose data can be read. Returns how many, and the damage met."""
    target, (texts, damages) = Folder(out), _played_pages(folder)
    for path in map(target.page, texts):
        if path.exists():
            raise Refusal(f"{path} already exists; give --out an empty folder.")
    with writing(out):
        out.mkdir(parents=True, exist_ok=True)
        for number, text in texts.items():
            write_synced(target.page(number), text.encode(), "xb")
    return len(texts), damages
