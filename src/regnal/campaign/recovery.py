"""Finishing a line that a kill cut short."""

from regnal.campaign import pages
from regnal.journal import page
from regnal.storage.disk import discard, drafts_in, replace_whole, writing
from regnal.storage.folder import Folder
from regnal.storage.session_file import Damage, SessionFile, read_staged


def finish_interrupted(folder: Folder) -> None:
    """Completes the line that a kill cut short, if enough of it reached the disk."""
    for draft, target in drafts_in(folder.path):
        if target.match("session-*.md"):
            discard(draft)
    for number in folder.staged_files():
        try:
            staged = SessionFile.open(folder, number, staged=True)
        except Damage:
            discard(folder.staged_file(number))  # cut short before the page was touched
            continue
        *earlier, entry = staged.entries
        has_past = bool(earlier) or folder.data_file(number).exists()
        saved = SessionFile.open(folder, number) if has_past else staged
        if has_past and saved.entries != earlier:
            discard(folder.staged_file(number))  # already saved, or a sync tool's leftover
            continue
        path = folder.page(number)
        with writing(folder.path):
            before = path.read_bytes() if path.exists() else None
            if before is None:
                after = pages.written_afresh(staged.live).encode()
            else:
                text = page.decode(path, page.without_torn_end(before))
                after = pages.finished(before, text, entry, saved)
            data_file = folder.data_file(number)
            with page.changing(path, before, after):
                replace_whole(data_file, read_staged(data_file, folder.staged_file(number)))
        discard(folder.staged_file(number))
