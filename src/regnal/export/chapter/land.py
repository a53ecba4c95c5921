"""Sentences on land that changed hands, which notice what led up to it."""

from collections.abc import Collection

from regnal.export.chapter.following import Follower
from regnal.export.chapter.words import Phrases
from regnal.export.record.incidents import Incident

THIRD = 3  # the attempt from which a siege is worth counting


def runs_of_transfers(
    incidents: list[Incident], untold: Collection[Incident], betrayals: Collection[Incident]
) -> list[list[Incident]]:
    """Groups one turn's plain conquests of each place, so that they can be told as one."""
    runs: list[list[Incident]] = []
    open_runs: dict[int, list[Incident]] = {}  # by place
    for each in incidents:
        if not (transfer := each.transfer):
            continue
        run = open_runs.pop(transfer.place, [])
        is_plain = each.first not in betrayals and each.kind == "taken" and transfer.former
        if each not in untold:
            continue
        if not (run and is_plain):
            runs.append(run := [])
        run.append(each)
        if is_plain:
            open_runs[transfer.place] = run
    return runs


def tell_run(
    run: list[Incident], phrases: Phrases, follower: Follower, *, betrays: bool
) -> tuple[str, str]:
    """Returns the pattern that the transfers make, for a title, and their sentence."""
    first, last, name = run[0].transfer, run[-1].transfer, follower.names_at(run[-1])
    assert first and last
    before, attempt = follower.backgrounds[run[0]], run[0].first.attempt
    words = {
        "place": name.get(first.place),
        "side": name.get(last.holder if run[2:] else first.holder),
        "other": name.get(first.former),
        "third": name.get(last.holder),
        "count": phrases.number(len(run)),
        "nth": phrases.nth(before.attempt),
        "lost": name.get(before.answers),
        "leader": name.get(attempt.led_by) if attempt else None,
    }
    is_back = last.holder == first.former
    patterns = {
        "taken_often_in_vain": run[2:] and is_back,
        "taken_often": run[2:],
        "taken_and_lost": run[1:] and is_back,
        "taken_twice": run[1:],
        "abandoned": not first.holder,
        "taken_unheld": not first.former,
        "ceded": first.ceded,
        "taken_from_ally": betrays,
        "taken_at_last": before.attempt >= THIRD and words["nth"],
        "taken_back": before.regained,
        "taken_in_answer": words["lost"],
        "taken_under": words["leader"],
        "taken": True,
    }
    key = next(key for key, fits in patterns.items() if fits)
    text = phrases.say(key, **words)
    if last.leaves_landless:
        text += f" {phrases.say('landless', other=name[last.former])}"
    return "taken_and_lost" if run[1:] else key, text
