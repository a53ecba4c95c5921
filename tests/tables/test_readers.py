import json
from random import Random

import pytest

from regnal.tables.files import LARGEST_FILE
from regnal.tables.readers import read_file
from tests.helpers import FIXTURES

FORMS = FIXTURES / "tables"
READINGS = {
    f"{folder}{name}": reading
    for folder in ("", "more/")
    for name, reading in json.loads((FORMS / f"{folder}readings.json").read_bytes()).items()
}
SAVED = {
    "as it is": lambda text: text.encode(),
    "on Windows": lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "as UTF-16": lambda text: text.encode("utf-16"),
    "loosely": lambda text: ("\n\n" + text.replace("\n", " \n") + "\n\n").encode(),
    "with capital dice": lambda text: text.replace("d4", "D4").replace("d6", "D6").encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        path = tmp_path / name.removeprefix("more/")
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_file(path)

    return read


def brief(table):
    return f"{table.dice}: " + ", ".join(f"{r.low}-{r.high} {r.text}" for r in table.rows)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", READINGS)
def test_forms(read, name, saved):
    data = (FORMS / name).read_bytes()
    text = data.decode("cp1252" if "excel" in name else "utf-8")
    reading, expected = (
        read(name, data if saved == "as it is" else SAVED[saved](text)),
        READINGS[name],
    )
    if isinstance(expected, dict):
        assert not reading.tables and expected["refused_naming"] in reading.problems[0].lower()
        return
    assert not reading.problems
    for table, right in zip(reading.tables, expected, strict=True):
        assert (str(table.dice), bool(table.warnings)) == (right["dice"], "warns" in right)
        assert table.listed and right.get("name", "") in table.name
        for row, (low, high, words) in zip(table.rows, right["rows"], strict=True):
            assert (row.low, row.high) == (low, high) and words in row.text


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("t.md", "1-2 | a\n3 | b", "d3: 1-2 a, 3-3 b"),
        ("t.md", "| 1 | a |\n|-|-|\n| 2 | `b|c` |", "d2: 1-1 a, 2-2 b|c"),
        (
            "t.md",
            "|r|x|\n|-|-|\n|1—3|a|extra|\n|4--5|b|\n|6+|c|",
            "d6: 1-3 a · extra, 4-5 b, 6-6 c",
        ),
        ("t.md", "# 2d4 X\n|r|x|\n|-|-|\n|2-5|a|\n|6-8|b|", "2d4: 2-5 a, 6-8 b"),
        ("t.md", "|r|x|\n|-|-|\n|3-9|a|\n|10-18|b|", "3d6: 3-9 a, 10-18 b"),
        ("t.md", "|r|x|\n|-|-|\n|111-366|a|\n|411-666|b|", "d666: 111-366 a, 411-666 b"),
        ("t.md", "|d10|x|\n|-|-|\n|1-9|a|\n|0|b|", "d10: 1-9 a, 10-10 b"),
        ("t.md", "|d%|x|\n|-|-|\n|00-49|a|\n|50-99|b|", "d100-1: 0-49 a, 50-99 b"),
        ("t.md", "|d4|x|d4|x|\n|-|-|-|-|\n|1|a|3|c|\n|2|b|4|d|", "d4: 1-1 a, 2-2 b, 3-3 c, 4-4 d"),
        ("t.md", "> [!note]\n> |d2|x|\n> |-|-|\n> |1|a|\n> |2|b|", "d2: 1-1 a, 2-2 b"),
        ("t.md", "# X\n- a ^2\n- **b** ^block\n- a\n^id", "d4: 1-2 a, 3-3 b, 4-4 a"),
        ("t.md", "# 2d2 X\nProse.\n\n- a\n- b\n- c", "2d2: 2-2 a, 3-3 b, 4-4 c"),
        ("t.md", "# X\n- 1-3 a\n- 4-6 b", "d6: 1-3 a, 4-6 b"),
        ("t.md", "---\na: b\n---\n# X\na\n%% no %%\nb", "d2: 1-1 a, 2-2 b"),
        ("t.txt", "2 wolves\n12 men\n5 monks", "d3: 1-1 2 wolves, 2-2 12 men, 3-3 5 monks"),
        ("t.txt", "d6 wolves\nbandits", "d2: 1-1 d6 wolves, 2-2 bandits"),
        ("t.txt", "Title\n1. a\nwraps\n2) b\n3-4 c", "d4: 1-1 a wraps, 2-2 b, 3-4 c"),
        ("t.txt", "d4 X\n1 a of\n4 men\n2-3 b\n4 c", "d4: 1-1 a of 4 men, 2-3 b, 4-4 c"),
        ("t.tsv", "1\ta, b\n\n2\tc", "d2: 1-1 a, b, 2-2 c"),
        ("t.csv", "sep=;\n;Title;\n;ROLL;X\n;1.0;a\n;2.0;b", "d2: 1-1 a, 2-2 b"),
        ("t.csv", "Weight,X\n1,a\n2,b", "d3: 1-1 a, 2-3 b"),
        ("t.csv", "X,Weight\na,3\nb,1", "d4: 1-3 a, 4-4 b"),
        ("t.csv", "X,d6\na,1-4\nb,5 or 6", "d6: 1-4 a, 5-6 b"),
        ("t.txt", "a → b\nc", "d2: 1-1 a → b, 2-2 c"),
        ("t.md", "**X**\n- a ^123456\n- b", "d2: 1-1 a, 2-2 b"),
        ("t.md", "`dice: 1d2+1d3`\n\n|r|x|\n|-|-|\n|2-4|a|\n|5|b|", "d2+d3: 2-4 a, 5-5 b"),
        ("t.csv", "Exported today\n\nName\na\n\nb\nc", "d3: 1-1 a, 2-2 b, 3-3 c"),
        ("t.csv", "d2\na\nb", "d2: 1-1 a, 2-2 b"),
        ("t.csv", "2d4\n2 a\n3-7 b\n8 c", "2d4: 2-2 a, 3-7 b, 8-8 c"),
        ("t.csv", "Chance,X\n70%,a\n30 %,b", "d100: 1-70 a, 71-100 b"),
        ("t.md", "# X\n1 A 3 C\n2 B 4 D", "d4: 1-1 A, 2-2 B, 3-3 C, 4-4 D"),
        ("t.csv", "```csv\n# source: me\nOdds,X\n70%,a\n30%,b\n```", "d100: 1-70 a, 71-100 b"),
        ("t.txt", "1d6\n2d6\n3d6", "d3: 1-1 1d6, 2-2 2d6, 3-3 3d6"),
        ("t.csv", "Min,Max,X\n1,3,a\n4,6,b", "d6: 1-3 a, 4-6 b"),
        ("t.md", "|r|x|r|x|\n|-|-|-|-|\n|1|a|2|b|\n|3|c|4|d|", "d4: 1-1 a, 2-2 b, 3-3 c, 4-4 d"),
        ("t.md", "|d4|x|y|z|\n|-|-|-|-|\n|1|a|3|c|\n|2|b|4|d|", "d4: 1-1 a, 2-2 b, 3-3 c, 4-4 d"),
        (
            "t.csv",
            "1-2,a,5-6,c,9,e\n3-4,b,7-8,d,0,f",
            "d10: 1-2 a, 3-4 b, 5-6 c, 7-8 d, 9-9 e, 10-10 f",
        ),
        ("t.csv", "1,a,3,c\n2,b,,", "d3: 1-1 a, 2-2 b, 3-3 c"),
        ("t.csv", "d2,x,gp,lb\n1,a,3,c\n2,b,4,d", "d2: 1-1 a · 3 · c, 2-2 b · 4 · d"),
        ("t.csv", "d4,men,x\n1-2,1-3,a\n3-4,4-6,b", "d4: 1-2 1-3 · a, 3-4 4-6 · b"),
        ("t.md", "|1-2|3-5|6|\n|-|-|-|\n|a|b|c|", "d6: 1-2 a, 3-5 b, 6-6 c"),
        ("t.csv", "2d6,2-6,7-12\nSky,a,b\nWind,c,d", "2d6: 2-6 a · c, 7-12 b · d"),
        ("t.md", "|1|2|\n|-|-|\n|a|b|\n|3|4|\n|c|d|", "d4: 1-1 a, 2-2 b, 3-3 c, 4-4 d"),
        ("t.md", "|x|chance|\n|-|-|\n|a|1-5|\n|b|6|", "d6: 1-5 a, 6-6 b"),
        ("t.md", "|x|y|\n|-|-|\n|a|b|\n|c|d|", "d2: 1-1 a · b, 2-2 c · d"),
        ("t.md", "| |\n|-|\n|a|\n|b|", "d2: 1-1 a, 2-2 b"),
        (
            "t.md",
            "|d6|x|\n|-|-|\n|1, 3-4|a|\n|2, 5 or 6|b|",
            "d6: 1-1 a, 2-2 b, 3-4 a, 5-5 b, 6-6 b",
        ),
        ("t.md", "|d10|x|\n|-|-|\n|1-6|a|\n|7-0|b|", "d10: 1-6 a, 7-10 b"),
        (
            "t.md",
            "|d6;d6|x|\n|-|-|\n|1-4;1-6|a|\n|5-6;1|b|\n|5-6;2-6|c|",
            "d66: 11-46 a, 51-51 b, 52-56 c, 61-61 b, 62-66 c",
        ),
        ("t.md", "|4d6dl1|x|\n|-|-|\n|3-9|a|\n|10-18|b|", "4d6kh3: 3-9 a, 10-18 b"),
        (
            "t.md",
            "|d2|x|\n|-|-|\n|1|a cell so long that it needs a|\n||second row|\n|2|b|",
            "d2: 1-1 a cell so long that it needs a second row, 2-2 b",
        ),
        (
            "t.md",
            "|d2|x|\n|-|-|\n|1|{a|b}|\n|2|dice: 2d6 + 1 men|",
            "d2: 1-1 {a|b}, 2-2 {2d6 + 1} men",
        ),
        (
            "t.md",
            "- `dice: 2d6*10|nodice`\n- `dice: [](My%20Gems.md#^a_b)`",
            "d2: 1-1 {2d6×10}, 2-2 {My Gems#^a_b}",
        ),
        ("t.csv", "Name\n{a|b}\n{c|d}", "d2: 1-1 {a|b}, 2-2 {c|d}"),
        ("t.csv", "X,Weight\na,3\nb,1\nTotal,4", "d4: 1-3 a, 4-4 b"),
        ("t.csv", "What,How often\nX,Weight\na,3\nb,1", "d4: 1-3 a, 4-4 b"),
        ("t.csv", "X,Roll,X,Roll\na,1,c,3\nb,2,d,4", "d4: 1-1 a, 2-2 b, 3-3 c, 4-4 d"),
        ("t.csv", "d6,1-2,3-6\nSky,a;b,c", "d6: 1-2 a;b, 3-6 c"),
        ("t.md", "# Room D12a\n- Hit dice: 2d8\n- b", "d2: 1-1 Hit dice: 2d8, 2-2 b"),
        ("t.csv", "r,x,gp,y\n1-3,a,7,c\n4-6,b,11,d", "d6: 1-3 a · 7 · c, 4-6 b · 11 · d"),
        ("t.csv", "r,men,x\n1-3,1,a\n4-6,3-12,b", "d6: 1-3 1 · a, 4-6 3-12 · b"),
        ("t.csv", "Name\na ^2\nb, c", "d3: 1-2 a, 3-3 b, c"),
    ],
)
def test_ways_of_writing_a_table(read, name, text, expected):
    (table,) = read(name, text).tables
    assert (brief(table), table.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("t.md", "|d6|x|\n|-|-|\n|1-2|a|\n|5-6|b|", "t.md, line 4: a gap: no row for 3 to 4"),
        ("t.md", "|d6|x|\n|-|-|\n|1-6|a|\n|7-20|b|", "t.md, line 4: the rows run 1 to 20"),
        ("t.md", "|d6|x|\n|-|-|\n|1-2|a|\n|3-x|b|", 't.md, line 4: "3-x" is not a roll'),
        (
            "t.md",
            "|r|x|\n|-|-|\n|2-4|a|\n|5-8|b|",
            "t.md, line 3: rolls from 2 to 8 fit no one die",
        ),
        ("t.md", "# d6 X\n- a\n- b", "t.md, line 2: d6 has 6 results and the list has 2"),
        ("t.csv", "d6,x\n1/2/2026,a\n3-6,b", "t.csv, line 2: a spreadsheet has turned"),
        ("t.csv", "d6,x\n46024,a\n6,b", "t.csv, line 2: a spreadsheet has turned"),
        ("t.csv", 'd2,x\n1,"a\n2,b', "t.csv, line 2: a quote is never closed"),
        ("t.json", '{\n"a": }', "t.json, line 2: this is not valid JSON"),
        ("t.json", '{"datasworn_version": "9.0"}', 't.json: this is Datasworn "9.0"'),
        ("t.xlsx", "PK", "t.xlsx: Regnal reads"),
        ("t.txt", "2 a\n5 b\n12 c", "t.txt, line 1: these numbers climb through no die"),
        ("t.md", "Roll 2d6.\n\n|r|x|\n|-|-|\n|1-5|a|\n|6-12|b|", "t.md, line 3: the text says"),
        ("t.md", "|d6|d6|x|\n|-|-|-|\n|1-6|1-3|a|\n||4-6|b|", "t.md, line 1: two dice share"),
        ("t.md", "|2d6*10|x|\n|-|-|\n|20-60|a|\n|70-120|b|", 't.md: Regnal cannot roll "2d6*10"'),
        (
            "t.md",
            "|1d4;1d6|x|\n|-|-|\n|1-2;1-6|a|\n|3-4;1-6|b|",
            't.md: Regnal cannot roll "1d4;1d6"',
        ),
        (
            "t.md",
            "# X (3d6r1)\n|r|x|\n|-|-|\n|3-9|a|\n|10-18|b|",
            't.md: Regnal cannot roll "3d6r1"',
        ),
        (
            "t.md",
            "`dice: 1d[3,5]`\n\n|r|x|\n|-|-|\n|3|a|\n|4-5|b|",
            't.md: Regnal cannot roll "1d[3,5]"',
        ),
        ("t.txt", "3d6r1 Vigour\n3-9 a\n10-18 b", 't.txt: Regnal cannot roll "3d6r1"'),
        ("t.csv", "d6/2,x\n1-2,a\n3,b", 't.csv: Regnal cannot roll "d6/2"'),
        ("t.md", "|d4|x|\n|-|-|\n|1-2|a|\n||b|\n|3-4|c|", 't.md, line 4: "b" has no roll'),
        ("t.md", "|r|x|\n|-|-|\n||a|\n|1-2|b|\n|3-4|c|", 't.md, line 3: "a" has no roll'),
        ("t.csv", "d4,x\n1-2,a\n3-4,b\n--,c", 't.csv, line 4: "c" has no roll'),
        ("t.md", "|d2|x|\n|-|-|\n|one|a|\n|two|b|", 't.md, line 3: "one" is not a roll'),
        (
            "t.md",
            "|r|x|\n|-|-|\n|1 thru 5|a|\n|6 only|b|",
            't.md, line 3: "1 thru 5" is not a roll',
        ),
        ("t.md", "# X\nAl, Bo, Cy", "t.md, line 2: this is read as one entry"),
        ("t.csv", "d4\na\nb\nc", "t.csv, line 2: d4 has 4 results and the list has 3"),
        ("t.txt", "d4 Foes\na\nb\nc\nd\ne", 't.txt, line 1: "d4 Foes" is read as an entry'),
        ("t.csv", "a,b,c", "t.csv, line 1: there is only one row"),
        ("t.txt", "Title" + "\nentry" * 20, 't.txt, line 1: "Title" is read as an entry'),
        ("t.csv", "r,x\n1-2,a\n3+,b", "t.csv, line 3: 3+ has no end, so d3 is a guess"),
        ("t.txt", "", "t.txt: no table"),
    ],
)
def test_doubts_and_faults_name_the_file_and_line(read, name, text, said):
    reading = read(name, text)
    (message,) = [*reading.problems, *(text for table in reading.tables for text in table.warnings)]
    assert message.startswith(said)


def test_two_tables_side_by_side(read):
    tables = read("t.csv", "d2,Sky,,d3,Foe\n1,a,,1,x\n2,b,,2,y\n,,,3,z").tables
    assert [(table.name, brief(table)) for table in tables] == [
        ("Sky", "d2: 1-1 a, 2-2 b"),
        ("Foe", "d3: 1-1 x, 2-2 y, 3-3 z"),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.md", "|x|Likely|50/50|\n|-|-|-|\n|yes|1-75|1-50|\n|no|76-00|51-00|"),
        ("t.md", "|Odds|yes|no|\n|-|-|-|\n|Likely|1-75|76-100|\n|50/50|1-50|51-100|"),
        ("t.csv", "d100,yes,no\nLikely,1-75,76+\n50/50,1-50,51+"),
        ("t.csv", "Likely (d100),50/50 (d100),x\n1-75,1-50,yes\n76-100,51-100,no"),
    ],
)
def test_a_roll_column_for_each_odds(read, name, text):
    assert [(table.name, brief(table)) for table in read(name, text).tables] == [
        ("Likely", "d100: 1-75 yes, 76-100 no"),
        ("50/50", "d100: 1-50 yes, 51-100 no"),
    ]


@pytest.mark.parametrize("heading", ["=this.file.name", "<% tp.file.title %>", "{{title}}"])
def test_a_template_for_a_heading(read, heading):
    assert read("Inns.md", f"# {heading}\n- a\n- b").tables[0].name == "Inns"


def test_a_file_past_the_limit(read):
    assert "20 MB" in read("t.txt", b"x" * (LARGEST_FILE + 1)).problems[0]


def test_names_take_the_parent_heading_where_they_repeat():
    tables = read_file(FORMS / "several-in-a-note.md").tables
    assert [table.name for table in tables] == ["Summer/Weather", "Winter/Weather"]


@pytest.mark.parametrize("name", READINGS)
def test_mangled_files_give_a_table_or_a_problem(read, name):
    rng, original = Random(name), (FORMS / name).read_bytes()
    pieces = [
        b"",
        b"|",
        b"\n",
        b"-",
        b"0",
        b"99",
        b'"',
        b",",
        b"d",
        b"#",
        b"^9",
        b"\xff",
        b"[",
        b"1 ",
    ]
    for _ in range(150):
        data = bytearray(original)
        for _ in range(rng.randint(1, 8)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(6)] = rng.choice(pieces)
        reading = read(rng.choice([name, name, "t.md", "t.txt", "t.csv"]), bytes(data))
        assert reading.tables or reading.problems or reading.why_empty
        assert all(row.low <= row.high for table in reading.tables for row in table.rows)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("corner", ["", "d66", "D6"])
@pytest.mark.parametrize("suffix", [".md", ".csv"])
def test_a_grid_gives_one_cell_by_a_die_for_the_row_and_one_for_the_column(
    read, saved, corner, suffix
):
    text = (FORMS / "grid.md").read_text(encoding="utf-8").replace("|   |", f"| {corner} |")
    if suffix == ".csv":
        rows = [line.strip()[1:-1].split("|") for line in text.splitlines() if " | " in line]
        text = "".join(";".join(cell.strip() for cell in row) + "\n" for row in rows)
    (table,) = read(f"Omens{suffix}", SAVED[saved](text)).tables
    assert (str(table.dice), len(table.rows), table.warnings) == ("d66", 36, ())
    assert [table.rows_at(roll)[0].text for roll in (11, 26, 62)] == [
        "white crow",
        "lame tide",
        "red bell",
    ]


def test_any_other_grid_gives_each_cell_its_share(read):
    text = "| | 1-3 | 4 |\n|-|-|-|\n| 1-5 | a | b | a remark\n| 6 | c | d |\n"
    (table,) = read("Odds.md", text).tables
    assert str(table.dice) == "d24"
    assert "".join(sorted(row.text for row in table.rows)) == "a" * 15 + "b" * 5 + "cccd"
