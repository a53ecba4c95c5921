"""Linked notes for Obsidian."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from regnal.export.job import Job
from regnal.export.map_svg import map_svg
from regnal.export.record.model import Happening, Subject
from regnal.export.record.record import Record
from regnal.export.record.subjects import KINDS
from regnal.export.vault_update import Note, updated
from regnal.export.writing import Output
from regnal.journal.markdown import at_line_start, escaped, yaml_text
from regnal.storage.home import RESERVED_ON_WINDOWS, slug
from regnal.text.words import one_line

_NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|#^\[\]%]')


class Vault:
    def __init__(self, campaign: str, record: Record) -> None:
        self.record = record
        self.notes: dict[Subject, str] = {}  # paths, without .md
        taken = {_note_name(campaign).lower()}
        for subject in (each for kind in KINDS for each in record.subjects.of_kind(kind)):
            name = _note_name(subject.name)
            for suffix in (f" ({subject.kind})", f" {subject.id}"):
                name += suffix * (name.lower() in taken)  # a link goes by the name alone
            taken.add(name.lower())
            self.notes[subject] = f"{subject.kind.capitalize()}s/{name}"

    def link(self, subject: Subject) -> str:
        return f"[[{self.notes[subject].partition('/')[2]}]]"

    def index(self) -> Iterator[str]:
        for kind, subjects in groupby(self.notes, lambda each: each.kind):
            yield f"\n## {kind.capitalize()}s\n"
            for each in subjects:
                remark = escaped(each.status or each.about)
                yield f"- {self.link(each)}{remark and ': '}{remark}"

    def fields(self, subject: Subject) -> dict[str, str]:
        texts = {subject.about_label: subject.about, "status": subject.status}
        fields = {label.lower(): yaml_text(text) for label, text in texts.items() if label and text}
        for label, others in subject.ties.items():
            fields[slug(label)] = f"[{', '.join(yaml_text(self.link(each)) for each in others)}]"
        return fields

    def body(self, subject: Subject) -> Iterator[str]:
        if subject.about:
            label = subject.about_label and f"**{subject.about_label}:** "
            yield f"\n{at_line_start(label + escaped(subject.about))}"
        for label, others in subject.ties.items():
            yield f"\n**{label}:** {', '.join(map(self.link, others))}"
        yield from ["\n## Facts\n"] * bool(subject.facts)
        for fact in subject.facts:
            text = at_line_start(escaped(fact.text))
            yield f"- {text if fact.struck is None else f'~~{text}~~'} ({fact.span})"
        yield from ["\n## History"] * bool(subject.history)
        for turn, happenings in groupby(subject.history, lambda each: each.turn):
            yield f"\n### {escaped(self.record.turn_title(turn))}\n"
            yield from (f"- {self._happening(each, subject)}" for each in happenings)

    def _happening(self, each: Happening, subject: Subject) -> str:
        text = escaped(each.text)
        if each.actor:
            who = "" if each.actor is subject else f"{self.link(each.actor)}: "
            text = f"{'✓' if each.success else '✗'} {who}**{text or 'An action'}**"
        return at_line_start(f"{text} {escaped(each.story)}".strip())


def files(job: Job, root: Path) -> Output:
    for _ in job.posts(with_past=True):
        pass
    vault, campaign = Vault(job.campaign, job.record), yaml_text(job.campaign)
    name, latest = _note_name(job.campaign), job.record.land.views[-1:]
    maps = {f"{name} map.svg": map_svg(view.hexmap).encode() for view in latest}
    index = "\n".join([*(f"![[{picture}]]" for picture in maps), *vault.index()])
    notes = {0: Note(name, {"type": "campaign"}, index)}
    for subject, path in vault.notes.items():
        fields = {"type": subject.kind, "campaign": campaign, **vault.fields(subject)}
        notes[subject.id] = Note(path, fields, "\n".join(vault.body(subject)))
    output = updated(job.history.folder, slug(job.campaign), root, notes)
    output.files |= maps
    return output


def _note_name(name: str) -> str:
    name = one_line(_NOT_IN_NAMES.sub(" ", name)).encode()[:120].decode(errors="ignore").strip(". ")
    return name if name and not RESERVED_ON_WINDOWS.fullmatch(name.lower()) else f"{name}_"
