"""Linked notes for Obsidian."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path, PurePosixPath

from regnal.export.job import Job
from regnal.export.map_svg import map_svg
from regnal.export.record.model import HistoryLine, Subject, turn_name
from regnal.export.record.record import Record
from regnal.export.record.subjects import KINDS
from regnal.export.vault_files import VaultFiles, VaultNote, updated
from regnal.export.writing import Output
from regnal.journal.markdown import at_line_start, yaml_text
from regnal.journal.markdown import escaped_for_obsidian as escaped
from regnal.storage.home import slug


class NoteWriter:
    def __init__(self, record: Record, subjects: list[Subject], paths: dict[int, str]) -> None:
        self.record = record
        self.notes = {each: PurePosixPath(paths[each.id]).stem for each in subjects}

    def link(self, subject: Subject) -> str:
        """Its name alone, if it has no note."""
        return f"[[{self.notes[subject]}]]" if subject in self.notes else escaped(subject.name)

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
        if subject.leaders:
            leaders = (
                f"{self.link(who)} (from {turn_name(turn)})" for who, turn in subject.leaders
            )
            yield f"\n**Leaders:** {', '.join(leaders)}"
        if subject.bonds:
            yield "\n## Ties\n"
        for one, text, other in subject.bonds:
            yield f"- {self.link(one)} to {self.link(other)}: {escaped(text)}"
        if subject.facts:
            yield "\n## Facts\n"
        for fact in subject.facts:
            text = at_line_start(escaped(fact.text))
            yield f"- {text if fact.struck is None else f'~~{text}~~'} ({fact.span})"
        if subject.history:
            yield "\n## History"
        for turn, lines in groupby(subject.history, lambda each: each.turn):
            yield f"\n### {escaped(self.record.turn_title(turn))}\n"
            yield from (f"- {self._history_line(each, subject)}" for each in lines)

    def _history_line(self, each: HistoryLine, subject: Subject) -> str:
        text = escaped(each.text)
        if each.actor:
            who = "" if each.actor is subject else f"{self.link(each.actor)}: "
            text = f"{'✓' if each.success else '✗'} {who}**{text or 'An action'}**"
        return at_line_start(f"{text} {escaped(each.story)}".strip())


def files(job: Job, root: Path) -> Output:
    for _ in job.posts(with_past=True):
        pass
    subjects = [each for kind in KINDS for each in job.record.subjects.of_kind(kind)]
    maps: dict[str, bytes] = {}

    def notes_at(paths: dict[int, str]) -> dict[int, VaultNote]:
        writer, campaign = NoteWriter(job.record, subjects, paths), yaml_text(job.campaign)
        for view in job.record.land.views[-1:]:
            maps[f"{PurePosixPath(paths[0]).stem} map.svg"] = map_svg(view.hexmap).encode()
        index = "\n".join([*(f"![[{picture}]]" for picture in maps), *writer.index()])
        notes = {0: VaultNote({"type": "campaign"}, index)}
        for subject in subjects:
            fields = {"type": subject.kind, "campaign": campaign, **writer.fields(subject)}
            notes[subject.id] = VaultNote(fields, "\n".join(writer.body(subject)))
        return notes

    things = {0: job.campaign} | {each.id: each.name for each in subjects}
    output = updated(VaultFiles(job.history, root), things, notes_at)
    output.files |= maps
    output.swept = ["* map.svg"]
    return output
