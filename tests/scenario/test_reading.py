import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from motewatt.errors import InputError
from motewatt.scenario.load import bundled_scenarios, load_scenario, parse_settings
from motewatt.scenario.schema import json_schema
from motewatt.values.units import format_quantity, parse_quantity
from motewatt.workflows.run import check_scenario

CLEAN = "app: relay\nboard: cc2650\npayload: [16, 32]\ninterval: 2 s\nbattery: {1: cr2032, default: 2xaa}\n"


@pytest.fixture
def load(tmp_path):
    def load(content, *settings):
        path = tmp_path / "s.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_scenario(path, parse_settings(settings))

    return load


def values(scenario, *keys):
    return [tuple(draft.point.cell(key) for key in keys) for draft in scenario.drafts]


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace(": ", ":\t"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("cc2650", "“cc2650”"),
        CLEAN.replace("2 s", "2000ms"),
        CLEAN.replace("[16, 32]", "16..32 step 16"),
        CLEAN.replace("[16, 32]", "\n\t- 16 bytes\n\t- 32.0"),
        CLEAN.replace("{1: cr2032, default: 2xaa}", "{1:cr2032, default:2xaa}"),
        "---\n" + "\n".join(reversed(CLEAN.splitlines())) + "\n---\n",
        f"```yaml\n{CLEAN}```\n",
        "cases:\n\t- " + CLEAN.replace("\n", "\n\t\t"),
        ("# 5 µs\n" + CLEAN).encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_points(load, content):
    clean = load(CLEAN)
    assert [(d.id, d.point) for d in load(content).drafts] == [(d.id, d.point) for d in clean.drafts]
    assert values(clean, "payload", "interval") == [(16, 2.0), (32, 2.0)]


@pytest.mark.parametrize("key", ["00000000000000000000000000000010", "1234567890123456789012345678e012"])
def test_a_key_of_digits_stays_hex(load, key):
    assert load(f"app: bench\nboard: z1\nkey: {key}\n").drafts[0].point.key == bytes.fromhex(key)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("paylod: 16", "Did you mean 'payload'?"),
        ("app: bench", "'app' is given twice; see"),
        ("APP: bench", "given twice"),
        ("interval: 5 mJ", "wrong unit 'mj'. Write it like '10 s'"),
        ("interval: 5", "needs a unit"),
        ("interval: 1,5 s", "comma"),
        ("cipher: aes-tiy", "Did you mean 'aes-tiny'?"),
        ("hops: 1..1000000000", "from 1 to 100"),
        ("hops: 10..1", "Write 1..10."),
        ("hops: 1..10 step 0", "more than 0"),
        ("hops: 1-10", "For a range, write 1..10."),
        ("hops: 1, 2", "For a sweep, write [1, 2]."),
        ("hops: 1.5", "whole number"),
        ("hops:", "has no value"),
        ("hops: []", "has no value"),
        ("hops:3", "write this line as `hops: 3`"),
        ("hops = 3", "write this line as `hops: 3`"),
        ("hops: [1, 2", "not valid YAML"),
        ("seed: 0..2000000000", "limit of 20,000"),
        ("key: 00112g", "not hex"),
        ("key: 0011", "key"),
        ("format: 2", "Upgrade"),
        ("cases: [{paylod: 3}]", "Did you mean 'payload'?"),
        ("battery: {one: cr2032}", "not a node"),
        ("timing: cpuz", "Did you mean 'cpux'?"),
    ],
)
def test_a_mistake_gets_the_file_the_line_and_a_suggestion(load, line, said):
    with pytest.raises(InputError, match=r"s\.yaml:4: ") as error:
        check_scenario(load(f"app: relay\nboard: cc2538\n\n{line}\n"))
    assert said in str(error.value)
    assert error.value.exit_status == 2


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("app: relay\nboard: cc2560\n", "s.yaml:2: board: 'cc2560' is not known. Did you mean 'cc2650'?"),
        ("", "is empty"),
        ("- a\n- b\n", "`key: value` pairs"),
        ("app: relay\n", "`board` is missing"),
        ("board: z1\n", "`app` is missing"),
        (b"\x7fELF\0\0\0", "not a text file"),
        ("app: relay\nboard: z1\nhops: 1..100\npayload: 1..1000\n", "100,000 points"),
        ("a: " + "[" * 5000, "deep"),
        (
            "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12)),
            "limit",
        ),
        ("#" * 2_000_000, "limit of 1 MB"),
        ("a:\n    b:\n\tc: 1\n", "mixes tabs and spaces"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_a_scenario_is_refused(load, content, said):
    with pytest.raises(InputError) as error:
        load(content)
    assert said in str(error.value)


def test_cases_are_crossed_with_the_rest_and_options_win(load):
    text = "app: relay\nboard: z1\nhops: [1, 2]\ncases: [{cipher: sea, payload: 12}, {cipher: tea, payload: 8}]\n"
    assert values(load(text), "cipher", "payload", "hops") == [
        ("sea", 12, 1),
        ("sea", 12, 2),
        ("tea", 8, 1),
        ("tea", 8, 2),
    ]
    assert values(load(text, "payload=24", "hops=3"), "cipher", "payload", "hops") == [
        ("sea", 24, 3),
        ("tea", 24, 3),
    ]
    assert load(text).swept == ("cipher", "payload", "hops")


def test_options_make_sweeps_and_maps():
    settings = ["app=relay", "board=z1", "hops=1..3,7", "interval=500ms..1s step 250ms", "split={1: 4, 2: 6}"]
    scenario = load_scenario(None, parse_settings(settings))
    assert values(scenario, "hops", "interval") == [(h, i) for h in (1, 2, 3, 7) for i in (0.5, 0.75, 1.0)]
    assert scenario.drafts[0].point.cell("split") == "{1: 4, 2: 6}"


def test_a_point_keeps_its_id_in_a_wider_sweep_and_with_defaults_spelled_out(load):
    narrow = load("app: relay\nboard: z1\nhops: 3\n").drafts[0].id
    assert narrow in [draft.id for draft in load("app: relay\nboard: z1\nhops: 1..5\npayload: 16\n").drafts]
    assert narrow == "p" + narrow[1:] != load("app: relay\nboard: z1\nhops: 4\n").drafts[0].id


@given(st.integers(0, 1024), st.integers(0, 1024), st.integers(1, 300))
def test_a_range_is_pythons_with_its_end(low, high, step):
    low, high = sorted((low, high))
    scenario = load_scenario(
        None, parse_settings(["app=bench", "board=z1", f"payload={low}..{high} step {step}"])
    )
    assert [draft.point.payload for draft in scenario.drafts] == list(range(low, high + 1, step))


@given(
    st.sampled_from(sorted(json_schema()["properties"])),
    st.text("0123456789.,:{}[] -e%smJ\t'\"&*!#x", max_size=12),
)
def test_no_value_gives_anything_but_points_or_a_message(key, text):
    try:
        scenario = load_scenario(
            None, parse_settings(["app=relay", "board=z1"]) | parse_settings([f"{key}={text}"])
        )
        assert check_scenario(scenario)
    except InputError as error:
        assert str(error)


@given(st.floats(1e-11, 5000), st.sampled_from("sJWA"))
def test_a_formatted_quantity_reads_back(value, unit):
    assert parse_quantity(format_quantity(value, unit, 6), unit) == pytest.approx(value, rel=1e-5)


@pytest.mark.parametrize("name", bundled_scenarios())
def test_bundled_scenarios_are_valid_for_motewatt_and_for_editors(name):
    assert check_scenario(load_scenario(name))
    if (path := bundled_scenarios()[name]).is_file():
        jsonschema.validate(yaml.safe_load(path.read_text()), json_schema())


def test_the_schema_flags_a_typo():
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"board": "z1", "paylod": 3}, json_schema())
