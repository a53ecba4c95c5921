"""Lonelog: notation in code fences, with the story between them.

Tags are written so that Lonelog's parser finds one entry for each thing and each fact. It knows a
thing by its name alone. Within a thing it knows a value by what stands before a colon, or before
a last number, and a later value of that key replaces the earlier.
"""

import re
from collections.abc import Callable, Sequence
from itertools import count, groupby

from regnal import events
from regnal.chance.cards import band, pictured
from regnal.export.job import Job
from regnal.export.published.align import PageEvent
from regnal.export.published.blocks import Block
from regnal.export.to_markdown import MarkdownWriter, fenced
from regnal.game.rules.arguments import TARGET
from regnal.journal.markdown import yaml_text
from regnal.state.model import State
from regnal.state.roster import CHARACTER, CLOCK, CONFLICT, FACTION, PLACE, PROJECT, THREAD, Roster
from regnal.state.sheets import Number
from regnal.text.words import capital, sentence

_IN_PARENTHESES = str.maketrans("()", "‹›")
_AGAIN = "(retcon: rolled again)\n"
# Their tags say all that their sentences do.
_TAG_ALONE = (
    events.FactionSet,
    events.CharacterNoted,
    events.ThreadOpened,
    events.ClockSet,
    events.ProjectSet,
    events.NumbersSet,
    events.HeroChosen,
)
_TYPES = {
    **dict.fromkeys((FACTION, CHARACTER), "N"),
    **dict.fromkeys((CONFLICT, THREAD), "Thread"),
    **{PLACE: "L", CLOCK: "Clock", PROJECT: "Track"},
}
# These would end a tag, or a name in it, and `>` would replace one value with another.
_IN_TAG = str.maketrans("[]|>→", "()/››")
_SIGNS = {"+": "＋", "-": "−"}  # at the start of a value, they add or remove it
_FATES = {"captive": "captured"}  # where Lonelog has another word
_UNNAMED = re.compile(r"\[(#?)\0(\d+)\0([^\]]*)\]")


def document(job: Job) -> str:
    writer, scenes = MarkdownWriter(for_site_builder=False, reader="obsidian"), count(1)
    parts, days, notation = [f"# {writer.text(job.campaign)}"], [], Notation()
    for post in job.posts(notation.read, with_past=True):
        days.append(post.played.date())
        date = f"\n*Date: {days[-1]}*" if post.dated else ""
        heading = re.sub(r"(?i)^session\W*", "Session ", post.label)  # as its parser needs
        parts.append(f"## {writer.text(heading)}{date}")
        blocks = [b for b in post.previously + job.body(post) if b.tokens]
        for is_notation, run in groupby(blocks, lambda it: it.is_mechanics or bool(it.notation)):
            if is_notation:
                lines = (each.notation or _remark(each) for each in run)
                parts.append(fenced("\n".join(lines), "lonelog"))
                continue
            for block in run:
                title = block.level and writer.text(block.lines[0])
                parts.append(f"### S{next(scenes)} *{title}*" if title else writer.write([block]))
    front = f"title: {yaml_text(job.campaign)}\nstart_date: {days[0]}\nlast_update: {days[-1]}"
    log = "\n\n".join([f"---\n{front}\ntools: Regnal\n---", *parts]) + "\n"
    return notation.tags.named(log)


class Notation:
    """Gives each block of mechanics its notation.

    Dice and tag values have notations of their own. Any other event is written as a consequence,
    in the page's words, with a reference to each thing that it concerns.
    """

    def __init__(self) -> None:
        self.tags = Tags()
        self._facts: dict[int, tuple[int, str]] = {}  # whom each is about, and its value
        self._goals: dict[int, str] = {}  # as played
        self._played_names: dict[int, str] = {}
        self._notes: dict[int, str] = {}  # of characters, as values
        self._fates: dict[int, str] = {}
        self._retired: set[int] = set()

    def read(self, page_event: PageEvent, told: PageEvent, state: State) -> None:
        """Adds the event's notation to `told`, which is the event itself or its cause."""
        moment = page_event.moment
        self.tags.roster = state.roster
        if not (block := told.mechanics):
            return
        ids = dict.fromkeys((*moment.concerns, *(moment.news.concerns if moment.news else ())))
        concerns = [id for id in ids if id in state.roster.entries]
        tags = [self._tag(moment.event, told, state)]
        tags += [self._goal(id, told, state) for id in concerns]
        named = [id for id in concerns if self._name(id, told, state)]
        if told is not page_event:
            block.notation += "".join(f"\n{tag}" for tag in tags if tag)
            return
        if not (line := _roll(page_event, block, state)):
            if any(tags) and isinstance(moment.event, _TAG_ALONE):
                line = ""
            elif tags[0] and isinstance(moment.event, events.FactRecorded | events.FactStruck):
                line = "=>"
            elif any(tags) or concerns or moment.news or moment.event.speaks_for_effects:
                line = f"=> {_plain(block.says)}{_details(block)}"
                tags = tags if any(tags) else [self.tags.reference(id) for id in named]
        block.notation = " ".join(filter(None, (line, *tags)))

    def _name(self, id: int, told: PageEvent, state: State) -> str:
        """Returns the thing's name in this passage. If the name is new, its tags take it."""
        name = _plain(told.words(state.roster[id]))
        if name and self._played_names.get(id) != state.roster[id]:
            self.tags.names[id], self._played_names[id] = name, state.roster[id]
        return name

    def _goal(self, id: int, told: PageEvent, state: State) -> str:
        """Returns a tag if the faction's goal has changed, whichever event changed it."""
        faction = state.realm.factions.get(id)
        if not faction or self._goals.get(id, "") == faction.goal:
            return ""
        goal, had_one = _plain(told.words(faction.goal)), self._goals.get(id)
        self._goals[id] = faction.goal if goal else ""
        self._name(id, told, state)
        return self.tags.tag(id, f"goal:{goal}" if goal else "-goal:") if goal or had_one else ""

    def _tag(self, event: events.Event, told: PageEvent, state: State) -> str:
        def said(text: str) -> str:
            return _plain(told.words(text))

        def tag(id: int, *values: str) -> str:
            self._name(id, told, state)
            return self.tags.tag(id, *values)

        def replacing(latest: dict[int, str], id: int, new: str) -> str:
            old, latest[id] = latest.get(id), new
            return tag(id, f"-{old}" if old and old != new else "", new)

        def value_of(number: Number) -> str:
            return said(str(number)).replace("−", "-")

        def holder(id: int | None) -> str:
            name = said(state.roster[id]) if id else "nobody"
            return f"holder:{name}" if name else ""

        match event:
            case events.FactionSet():
                returns = "-retired" if event.faction in self._retired else ""
                self._retired.discard(event.faction)
                if goal := said(event.goal):
                    self._goals[event.faction] = event.goal
                return tag(event.faction, "faction", goal and f"goal:{goal}", returns)
            case events.FactionRetired():
                self._retired.add(event.faction)
                return tag(event.faction, "retired")
            case events.ConflictSet():
                return tag(event.conflict, "Open")
            case events.ConflictSettled():
                return tag(event.conflict, "Closed")
            case events.ThreadOpened():
                return tag(event.thread, "Open")
            case events.Closed() if state.roster.kind_of(event.id) == THREAD:
                return tag(event.id, "Closed")
            case events.PlaceSet():
                return tag(event.place, holder(event.holder) if event.holder else "")
            case events.PlaceTaken():
                return tag(event.place, holder(event.holder))
            case events.CharacterNoted():
                return replacing(self._notes, event.character, free_value(said(event.note)))
            case events.FactRecorded() if value := free_value(said(event.text)):
                self._facts[event.fact] = event.about, value
                return tag(event.about, value)
            case events.FactStruck() if event.fact in self._facts:
                about, value = self._facts[event.fact]
                return tag(about, f"-{value}")
            case events.FateSet():
                return replacing(self._fates, event.character, _FATES.get(event.fate, event.fate))
            case events.HeroChosen() if event.on and self._name(event.character, told, state):
                self.tags.heroes.add(event.character)
                return tag(event.character)
            case events.NumbersSet():
                gone = (f"-{said(each.name)}:" for each in event.removed if said(each.name))
                return tag(event.who, *gone, *map(value_of, event.numbers))
            case events.Marked():
                return tag(event.who, value_of(event.number))
            case events.ProjectSet() if self._name(event.project, told, state):
                return self.tags.progress(event.project, event.now.filled, event.now.size)
            case events.ClockSet() if self._name(event.clock, told, state):
                return self.tags.progress(event.clock, event.filled, event.size)
        return ""


def _roll(page_event: PageEvent, block: Block, state: State) -> str:
    """Returns the notation of a die or a card, or "" for any other event."""

    def said(text: str) -> str:
        return _plain(page_event.words(text))

    event = page_event.moment.event
    is_again = isinstance(event, events.ActionRerolled | events.CardRedrawn)
    again = _AGAIN if is_again or (isinstance(event, events.Consulted) and event.again) else ""
    if getattr(event, "is_ruled", False):
        again = "(retcon: ruled by the player)\n"
    match event:
        case events.SeenResult() if block.roll:
            action = state.realm.turn.action(event.action)
            modifier = action.pros - action.cons
            dice = f"d6{f'{modifier:+}' if modifier else ''}={event.die + modifier}"
            natural = f" (natural {event.die})" if event.die in (1, 6) else ""
            test = "ruled by the player" if event.is_ruled else f"{dice} vs TN {TARGET}"
            result = f"{test} -> {'Success' if event.success else 'Fail'}{natural}"
            if isinstance(event, events.ActionRolled):
                sides = [[said(each.text) for each in side] for side in (event.pros, event.cons)]
                return _action(block, sides, result)
            return f"{again}d: {result}"
        case events.OracleAsked():
            question = f"? {said(event.question) or 'The oracle'} ({said(event.odds).title()})"
            answer = f"-> {said(event.answer)} ({event.dice}={event.roll})"
            twists = "".join(f"\n=> {_plain(item)}" for item in block.lines[1:])
            return f"{again}{question}\n{answer}{twists}"
        case events.Rolled():
            return again + "\n".join(_dice(each, said) for each in (event, *event.others))
        case events.Tried() if not page_event.is_edited:
            who = event.who and f"({said(state.roster[event.who]).translate(_IN_PARENTHESES)})"
            deed = f"@{who or ''} {said(event.what)}\n" if said(event.what) else ""
            result = ", ".join(filter(None, map(said, (event.result, *event.remarks))))
            working = said(event.working).replace(" against ", " vs ")
            return f"{again}{deed}d: {working} -> {capital(result)}"
        case events.Tried():
            return f"{again}d: {_plain(block.says)}"
        case events.Consulted():
            return f"{again}tbl: {_plain(block.says)}{_details(block)}"
        case events.CardDrawn() | events.CardRedrawn():
            who = said(state.roster[state.showdowns.current.draws[-1].who])
            if page_event.is_edited or not (outcome := said(band(event.card))):
                return f"{again}d: {_plain(block.says)}"
            return f"{again}d: {who} draws {pictured(event.card)} -> {outcome}"
    return ""


def _dice(event: events.Rolled, said: Callable[[str], str]) -> str:
    equals = " =" if event.dice.endswith("!") else "="  # `!=` would be a comparison
    faces = said(event.faces) and f" [{said(event.faces)}]"
    dice = f"{said(event.dice) or 'dice'}{equals}{event.total}{faces}"
    if event.title:
        return f"tbl: {said(event.title)}{f' {dice}' * (event.dice != 'd1')} -> {said(event.text)}"
    label = said(event.label) and f"{said(event.label)} "
    if event.verdict:
        return f"d: {label}{said(event.dice)} [{said(event.working)}] -> {capital(event.verdict)}"
    return f"d: {label}{dice}"


def _action(block: Block, sides: Sequence[Sequence[str]], result: str) -> str:
    """Returns an action's notation. `sides` has the arguments for, and then those against."""
    assert block.roll
    lines = [_plain(f"@({block.roll.who.translate(_IN_PARENTHESES)}) {block.roll.aim}")]
    items, parts, context = block.lines[1:], block.roll.items, ""
    if len(items) == len(parts):  # else the player has changed the list, and it is given whole
        items = [item for item, part in zip(items, parts, strict=True) if not part]
        for sign, side in zip("+-", sides, strict=True):
            context += f"{sign}[{in_tag(', '.join(filter(None, side)))}] " if any(side) else ""
    lines += (f"(note: {_plain(item)})" for item in items)
    return "\n".join([*lines, f"d: {context}{result}"])


def _details(block: Block) -> str:
    return "".join(f"\n  {_plain(item)}" for item in block.lines[1:])


def _remark(block: Block) -> str:
    lines = [block.says, *block.lines[1:]]
    return f"(note: {_plain(' '.join(map(sentence, lines)) if len(lines) > 1 else block.says)})"


def _plain(text: str) -> str:
    """Replaces square brackets, so that the player's own make no tag."""
    return text.replace("[", "(").replace("]", ")")


def in_tag(text: str) -> str:
    return text.translate(_IN_TAG)


def free_value(text: str) -> str:
    """Returns the player's words as a tag value that cannot replace another value."""
    text = in_tag(text).replace(": ", " – ").replace(":", "∶")
    text = _SIGNS.get(text[:1], text[:1]) + text[1:]
    return f"{text}." if re.search(r"\s[-+]?\d[\d./ ]*(?<=\d)$", text) else text


class Tags:
    """Makes tags that hold ids. At the end, `named` replaces each id with its latest name."""

    def __init__(self) -> None:
        self.names: dict[int, str] = {}  # as the pages have them
        self.roster = Roster()
        self.heroes: set[int] = set()

    def tag(self, id: int, *values: str) -> str:
        return self._made(id, "", "".join(f"|{in_tag(value)}" for value in values if value))

    def progress(self, id: int, filled: int, size: int) -> str:
        return self._made(id, "", f" {filled}/{size}")

    def reference(self, id: int) -> str:
        """Returns a mention. A clock has no such form, and one of a thread would reopen it."""
        kind = self.roster.kind_of(id)
        return self._made(id, "#", "") if kind in (FACTION, CHARACTER, PLACE) else ""

    def _made(self, id: int, mark: str, rest: str) -> str:
        is_known = id in self.names and self.roster.kind_of(id) in _TYPES
        return f"[{mark}\0{id}\0{rest}]" if is_known else ""

    def named(self, log: str) -> str:
        keys: dict[int, str] = {}
        taken: set[str] = set()

        def with_name(found: re.Match[str]) -> str:
            mark, own, rest = found[1], int(found[2]), found[3]
            id = self.roster.final(own)
            if id in keys:
                return f"[{mark}{keys[id]}{rest}]"
            kind = self.roster.kind_of(id)
            is_hero = id in map(self.roster.final, self.heroes)
            name = in_tag(self.names.get(id) or self.names[own])
            key = f"{'PC' if is_hero else _TYPES[kind]}:{name}"
            choices = (f"{key} ({n})" if n > 1 else key for n in count(1))
            keys[id] = next(each for each in choices if each not in taken)
            taken.add(keys[id])
            # The parser takes a first tag's values as they stand, even one to be removed.
            return f"[{keys[id]}] [{keys[id]}{rest}]" if "|-" in rest else f"[{keys[id]}{rest}]"

        return _UNNAMED.sub(with_name, log)
