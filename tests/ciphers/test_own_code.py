"""The user's C code. The files come from docs/own-code.md, so these tests follow its walk."""

import functools
import re
from pathlib import Path

import pytest

from motewatt.errors import InputError
from motewatt.preparing.ciphers.starter import starter_files
from motewatt.scenario.ciphers import read_cipher

PAGE = Path(__file__).parents[2] / "docs/own-code.md"


@pytest.fixture
def folder(tmp_path):
    """Holds each file that the page shows. The tests run from elsewhere."""
    folder = tmp_path / "my code"
    for name, text in re.findall(r"`([\w/.]+)`:\n\n```\w+\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def toy(run, folder, **keys):
    return run(**{"app": "bench", "board": "cc2538", "source": str(folder / "toy.c")} | keys).table


def test_a_function_gets_its_data_flags_and_nothing_else(run, folder):
    edit(folder / "checksum.yaml", "payload: [16, 64]", "plaintext: 01020304")
    edit(
        folder / "checksum.c",
        "void checksum",
        'int puts(char *);\nint main(void) { puts(""); }\nvoid checksum',
    )
    rows = run(folder / "checksum.yaml").table
    total = functools.reduce(lambda total, byte: (total * 31 + byte) % 256, [1, 2, 3, 4], 7)
    assert rows["output_hex"].tolist() == [f"{total:02x}020304"] * 3
    assert rows[["verified", "cipher", "mode", "setup_cycles"]].isna().all(axis=None)
    assert rows["flash_bytes"].between(10, 100).all()


def test_the_stack_is_measured(run, folder):
    edit(
        folder / "checksum.c", "    data[0] = sum;", "    volatile uint8_t deep[600];\n    deep[size] = sum;"
    )
    rows = run(folder / "checksum.yaml", payload=4).table
    assert rows["stack_bytes"].between(590, 640).all()


def test_code_too_big_for_a_board_is_skipped(run, folder):
    edit(
        folder / "checksum.c",
        "    data[0] = sum;",
        "    static uint8_t big[3000];\n    data[0] = big[sum]++;",
    )
    rows = run(folder / "checksum.yaml", payload=4).table
    assert rows["status"].tolist() == ["ok", "ok", "skipped"]
    assert "bytes more ram than the uno has. There a `const` table" in rows["reason"][2]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "checksum.c",
            "= START;",
            "= STRAT;",
            r"checksum.c:8:19: error: use of undeclared identifier 'STRAT'",
        ),
        ("checksum.c", "void checksum", "static void checksum", r"yaml:4: function: .* or it is static"),
        ("checksum.yaml", "-Iinclude", "-Iinclud", r"yaml:5: cflags: -I names 'includ'"),
        ("checksum.yaml", "-Iinclude", "-O2", r"Write `optimize: O2`"),
        ("checksum.yaml", "-Iinclude", "-o out", r"'-o' cannot be used"),
        ("checksum.yaml", "-Iinclude", "-DA='b", r"no closing quotation"),
        ("checksum.yaml", "function: checksum", "", r"yaml:3: source: declares no cipher"),
        ("checksum.yaml", "source: checksum.c", "", r"function: needs `source`"),
        ("checksum.yaml", "function: checksum", "function: a b", r"not the name of a C function"),
    ],
)
def test_mistakes_are_explained(run, folder, file, old, new, message):
    edit(folder / file, old, new)
    with pytest.raises(InputError, match=message):
        run(folder / "checksum.yaml", board="cc2538", payload=4)


def test_a_cipher_from_outside_works_in_every_mode_and_scheme(run, folder):
    results = run(folder / "toy.yaml")
    assert results.table["status"].eq("ok").all()
    judged = results.table[results.table["role"].isin(["bench", "sink"])]
    assert judged["verified"].tolist() == [True] * 11
    assert judged["cipher"].eq("toy").all()


def test_a_wrong_output_fails_the_point(run, folder):
    edit(folder / "toy.c", "+= block[round] ^", "+= block[round] |")
    row = toy(run, folder).iloc[0]
    assert row["status"] == "failed"
    assert "The output of toy differs from the host's reference: from byte" in row["reason"]


def test_without_a_reference_nothing_is_called_verified_but_the_round_trip_is_checked(run, folder):
    edit(folder / "toy.c", " * reference: toy.py\n", "")
    relay = toy(run, folder, app="relay", hops=2, packets=1, scheme="distributed")
    assert relay["status"].tolist() == ["ok"] * 3, relay["reason"][0]
    edit(folder / "toy.c", "-= block[round] ^", "-= block[round] |")
    rows = toy(run, folder, operation=["encrypt", "decrypt"])
    assert rows["status"].tolist() == ["ok", "failed"]
    assert rows["verified"].isna().all()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("% 256", "% 0", r"toy.py:5: ZeroDivisionError"),
        ("return bytes(state)", "return list(state)", r"encrypt\(\) must return 16 bytes"),
        ("def encrypt", "def enc", r"has no function encrypt"),
        ("def encrypt", "df encrypt", r"SyntaxError.*line 1"),
    ],
)
def test_a_broken_reference_is_explained(run, folder, old, new, message):
    edit(folder / "toy.py", old, new)
    with pytest.raises(InputError, match=message):
        toy(run, folder)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("block_bytes", "blocks_bytes", r"toy.c:4: 'blocks_bytes' is not a key.*Did you mean 'block_bytes'"),
        ("block_bytes: 16", "block_bytes: 128", r"toy.c:4: block_bytes: 128 will not do.* 16"),
        ("{128: 16}", "{128: 16", r"toy.c:5: rounds: cannot read"),
        ("{128: 16}", "16", r"toy.c:5: rounds: 16 will not do.*\{128: 10"),
        (" * rounds: {128: 16}\n", "", r"toy.c:1: .*needs lines such as"),
        ("title: A toy", "rounds: {64: 1}", r"toy.c:5: `rounds` is given twice"),
    ],
)
def test_a_wrong_declaration_names_its_line(folder, old, new, message):
    edit(folder / "toy.c", old, new)
    with pytest.raises(InputError, match=message):
        read_cipher(folder / "toy.c")


def test_a_declaration_survives_how_editors_save_it(folder):
    path = folder / "toy.c"
    clean = read_cipher(path)
    path.write_text(path.read_text().replace(": ", ":\t").replace("\n", " \r\n"), encoding="utf-8-sig")
    assert read_cipher(path) == clean


def test_the_starter_is_speck_and_runs_as_it_is(run, tmp_path):
    for name, text in starter_files("my_cipher").items():
        (tmp_path / name).write_text(text)
    vector = {
        "key": bytes(range(16)).hex(),
        "plaintext": b" made it equival".hex(),
        "payload": 16,
        "mode": "ecb",
    }
    rows = run(
        tmp_path / "my_cipher.yaml", cipher="my_cipher", operation=["encrypt", "decrypt"], **vector
    ).table
    assert rows["verified"].tolist() == [True] * 4
    assert rows["output_hex"][0] == "180d575cdffe60786532787951985da6"
