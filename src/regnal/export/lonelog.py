"""Lonelog: notation in code fences, with the story between them."""

from itertools import count, groupby
from urllib.parse import quote

from regnal.engine.state import State
from regnal.export.align import Telling
from regnal.export.job import Job
from regnal.export.parsing import Block
from regnal.export.to_markdown import MarkdownWriter, fenced
from regnal.export.writing import Files
from regnal.journal.markdown import yaml_text
from regnal.systems.board import events as board
from regnal.systems.factions import action_events as actions
from regnal.systems.factions import events as factions
from regnal.systems.factions.model import Realm
from regnal.systems.factions.rules import TARGET
from regnal.systems.oracle import events as oracle
from regnal.systems.showdown import events as showdowns
from regnal.systems.world import changes
from regnal.systems.world import events as world
from regnal.systems.world.model import CONFLICT, PLACE, THREAD

# These would end a tag, or a name in it, and `>` would replace one value with another.
_IN_TAG = str.maketrans("[]|>→", "()/››")
_IN_PARENTHESES = str.maketrans("()", "‹›")
_TAGS = {CONFLICT: "Thread", PLACE: "L"}


def document(job: Job, pictures_folder: str) -> tuple[str, Files]:
    writer, scenes = MarkdownWriter(for_site_builder=False), count(1)
    pictures = job.pictures(lambda name: quote(f"{pictures_folder}/{name}"))
    parts, days = [f"# {writer.text(job.campaign)}"], []
    strikes: dict[int, str] = {}

    def notate(telling: Telling, state: State) -> None:
        if block := telling.mechanics:
            block.notation = _notation(telling, block, state, strikes)

    for post in job.posts(notate, with_past=True):
        days.append(post.played.date())
        parts.append(f"## {writer.text(post.label)}\n*Date: {days[-1]}*")
        blocks = [b for b in post.previously + job.body(post, pictures) if b.tokens]
        for is_notation, run in groupby(blocks, lambda block: block.is_mechanics):
            if is_notation:
                parts.append(fenced("\n".join(each.notation or _remark(each) for each in run)))
                continue
            for block in run:
                title = block.level and writer.text(block.lines[0])
                parts.append(f"### S{next(scenes)} *{title}*" if title else writer.write([block]))
    front = f"title: {yaml_text(job.campaign)}\nstart_date: {days[0]}\nlast_update: {days[-1]}"
    return "\n\n".join([f"---\n{front}\ntools: Regnal\n---", *parts]) + "\n", pictures.carried


def _remark(block: Block) -> str:
    items = f": {'; '.join(block.lines[1:])}" if block.lines[1:] else ""
    return f"(note: {_plain(block.says + items)})"


def _plain(text: str) -> str:
    """So that the player's own brackets make no tag."""
    return text.replace("[", "(").replace("]", ")")


def _tag(kind: str, *fields: str) -> str:
    return f"[{kind}:{'|'.join(field.translate(_IN_TAG) for field in fields if field)}]"


def _notation(telling: Telling, block: Block, state: State, strikes: dict[int, str]) -> str:
    """`strikes` gathers, for each fact, the tag that would take it away again."""

    def said(text: str) -> str:
        return _plain(telling.words(text))

    def name(id: int) -> str:
        return said(state.roster[id])

    def tag(id: int, *values: str) -> str:
        return _tag(_TAGS.get(state.roster.kind_of(id), "N"), name(id), *values)

    event, follows = telling.moment.event, f"=> {_plain(block.says)}"
    details = "".join(f"\n  {_plain(item)}" for item in block.lines[1:])
    again = "(retcon: rolled again)\n"
    match event:
        case actions.SeenResult() if roll := block.roll:
            action = state[Realm].turn.action(event.action)
            modifier = action.pros - action.cons
            dice = f"d6{f'{modifier:+}' if modifier else ''}={event.die + modifier}"
            outcome = ("Fail", "Success")[event.success]
            natural = f" (natural {event.die})" if event.die in (1, 6) else ""
            result = f"{dice} vs TN {TARGET} -> {outcome}{natural}"
            if not isinstance(event, actions.ActionRolled):
                return f"{again}d: {result}"
            return _action(block, f"@({roll.who.translate(_IN_PARENTHESES)}) ", result)
        case oracle.OracleAsked():
            question = f"? {said(event.question) or 'The oracle'} ({said(event.odds).title()})"
            answer = f"-> {said(event.answer)} (d100={event.roll})"
            twists = "".join(f"\n=> {_plain(item)}" for item in block.lines[1:])
            return f"{again * event.again}{question}\n{answer}{twists}"
        case oracle.Rolled() if event.title:
            roll_made = "" if event.dice == "d1" else f" {event.dice}={event.total}"
            result = f"{said(event.title)}{roll_made} -> {said(event.text)}"
            return f"{again * event.again}tbl: {result}"
        case oracle.Rolled():
            return f"{again * event.again}d: {event.dice}={event.total}"
        case oracle.Talked():
            return f"{again * event.again}tbl: {_plain(block.says)}{details}"
        case showdowns.CardDrawn():
            card, _, band = _plain(block.says).rpartition(": ")
            return f"d: {card} -> {band}"
        case showdowns.CardRedrawn():
            card, _, band = _plain(block.says).rpartition(": ")
            return f"{again}d: {card} -> {band}"
        case (
            showdowns.ShowdownWon() | factions.TokensGiven() | world.Renamed() | board.RelationSet()
        ):
            return follows
        case factions.FactionSet():
            return tag(event.faction, "faction", said(event.goal) and f"goal:{said(event.goal)}")
        case factions.FactionRetired():
            return f"{follows} {tag(event.faction, 'retired')}"
        case factions.ConflictSet():
            return f"{follows} {tag(event.conflict, 'Open')}"
        case factions.ConflictSettled():
            return f"{follows} {tag(event.conflict, 'Closed')}"
        case board.PlaceSet():
            holder = f"holder:{name(event.holder)}" if event.holder else ""
            return f"{follows} {tag(event.place, holder)}"
        case board.PlaceTaken():
            holder = name(event.holder) if event.holder else "nobody"
            return f"{follows} {tag(event.place, f'holder:{holder}')}"
        case changes.ProjectSet():
            return _tag("Track", f"{said(event.name)} {event.now.filled}/{event.now.size}")
        case world.CharacterNoted():
            return tag(event.character, said(event.note))
        case changes.FactRecorded():
            strikes[event.fact] = tag(event.about, f"-{said(event.text)}")
            return f"=> {tag(event.about, said(event.text))}"
        case changes.FactStruck():
            return f"=> {strikes[event.fact]}" if event.fact in strikes else follows
        case world.ThreadOpened():
            return _tag("Thread", name(event.thread), "Open")
        case world.Closed() if state.roster.kind_of(event.id) == THREAD:
            return _tag("Thread", name(event.id), "Closed")
        case world.ClockSet():
            return _tag("Clock", f"{name(event.clock)} {event.filled}/{event.size}")
    return ""


def _action(block: Block, actor: str, result: str) -> str:
    assert block.roll
    items = block.lines[1:]
    parts = block.roll.items if len(items) == len(block.roll.items) else [""] * len(items)
    lines, context = [_plain(actor + block.roll.aim)], ""
    for part, item in zip(parts, items, strict=True):
        if part in ("for", "against"):
            arguments = item.partition(": ")[2].translate(_IN_TAG).replace("; ", ", ")
            context += f"{'+' if part == 'for' else '-'}[{arguments}] "
        elif part != "roll":
            lines.append(f"(note: {_plain(item)})")
    return "\n".join([*lines, f"d: {context}{result}"])
