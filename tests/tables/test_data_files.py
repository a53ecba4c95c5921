"""A player's TOML files, as editors save and name them."""

import subprocess
import sys

import pytest

from regnal.tables import files
from regnal.tables.content import ContentFiles, shipped
from regnal.text.refusal import Refusal

TEXT = 'inns = ["Café “Noir”"]\r\n'


def read(folder, saved, name="phrases"):
    for file, text in saved.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(text if isinstance(text, bytes) else text.encode())
    return ContentFiles([folder]).data(name, dict[str, list[str]])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_every_encoding_reads_the_same(tmp_path, encoding):
    assert read(tmp_path, {"phrases.toml": TEXT.encode(encoding)}) == {"inns": ["Café “Noir”"]}


def test_a_file_that_is_too_large_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_FILE", 5)
    with pytest.raises(Refusal, match=r"phrases\.toml: it is over the limit"):
        read(tmp_path, {"phrases.toml": TEXT})


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
@pytest.mark.parametrize(
    "line",
    [
        "a = [“x”]",
        "a = [‘it’s’]",
        "a = [„x“]",
        '“a” = ["x"]',
        'a = ["x”]\n',
        'a = ["x”, "y"]',
        'a = ["""x”””]\nb = []\n',
    ],
)
def test_curly_quotes_are_named_as_the_cause(tmp_path, line, encoding):
    with pytest.raises(Refusal, match=r"phrases\.toml .*line 2 has a curly quote.*straight"):
        read(tmp_path, {"phrases.toml": (TEXT + line).encode(encoding)})


@pytest.mark.parametrize("line", ["a = \n", 'a = ["“x”"] b # it’s\n', 'a = ["“x”",'])
def test_curly_quotes_that_do_no_harm_are_not_blamed(tmp_path, line):
    with pytest.raises(Refusal, match=r"\(at (line 2|end of document).*mend it"):
        read(tmp_path, {"phrases.toml": TEXT + line})


@pytest.mark.parametrize("file", ["Phrases.TOML", "genres/kingdoms/PHRASES.toml"])
def test_capitals_in_the_name_make_no_difference(tmp_path, file):
    assert "inns" in read(tmp_path, {file: TEXT})


@pytest.mark.parametrize("beside", [{}, {"phrases.toml": ""}])
@pytest.mark.parametrize(
    "file",
    [
        "phrases.toml.txt",
        "Phrases.TOML.TXT",
        "phrases.toml.toml",
        "phrases.toml.rtf",
        "phrase.toml",
        "phrsaes.toml",
        "genres/kingdoms/phrase.toml.txt",
    ],
)
def test_a_name_that_is_nearly_right_is_refused(tmp_path, file, beside):
    with pytest.raises(Refusal, match=r"rename it phrases\.toml") as refusal:
        read(tmp_path, {file: TEXT} | beside)
    assert str(tmp_path / file) in str(refusal.value)
    assert read(tmp_path, {}, "others") == {}


def test_a_numbered_copy_is_refused_only_when_it_is_alone(tmp_path):
    with pytest.raises(Refusal, match=r"phrases \(1\)\.toml"):
        read(tmp_path, {"phrases (1).toml": TEXT})
    assert read(tmp_path, {"phrases.toml": "a = []"}) == {"a": []}


@pytest.mark.parametrize(
    "file", ["phrases.toml.bak", "phrases.toml~", "._phrases.toml", "phrases-old.toml", "x.toml"]
)
def test_backups_and_other_files_are_left_alone(tmp_path, file):
    assert read(tmp_path, {file: TEXT}) == {}


def test_a_file_renamed_during_play_is_read_on_the_next_line(tmp_path):
    (tmp_path / "phrase.toml").write_text("a = []")
    content = ContentFiles([tmp_path])
    with pytest.raises(Refusal):
        content.data("phrases", dict[str, list[str]])
    (tmp_path / "phrase.toml").rename(tmp_path / "phrases.toml")
    content.clear_cache()
    assert content.data("phrases", dict[str, list[str]]) == {"a": []}


def test_toml_saved_as_text_is_never_a_table(tmp_path):
    (tmp_path / "phrases.toml.txt").write_text(TEXT, encoding="utf-8")
    content = ContentFiles([tmp_path])
    assert "take .txt off its name" in content.problems()[0]
    with pytest.raises(Refusal, match="not a table"):
        content.find("phrases")


def test_the_real_names_are_not_taken_for_one_another_and_need_no_slow_import():
    names = sorted({path.stem for path in shipped("tables").rglob("*.toml")})
    script = f"""
import sys
from pathlib import Path
from regnal.tables.data_files import files_named
paths = [Path(name + ".toml") for name in {names}]
assert all(files_named(path.stem, paths) == [path] for path in paths)
assert not {{"difflib", "bs4", "markdown_it"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
