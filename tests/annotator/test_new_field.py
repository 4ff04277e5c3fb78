"""An event is defined once: a new field needs lines in `extraction/events.py` and nowhere else."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

from extraction.events import OPTIONAL_FIELDS, Argument, ArgumentJson, Event, EventJson

ROOT = Path(__file__).parents[2]
# The lines to add, each under the line that is its key.
NEW_LINES = {
    "class EventJson(TypedDict):": "mood: NotRequired[str]",
    "class ArgumentJson(SpanJson):": "speaker: NotRequired[str]",
    "    arguments: tuple[Argument, ...] = field(default=(), compare=False)": (
        "mood: str | None = _optional(str, str, compare=True)"
    ),
    "    role: str\n    span: Span": "speaker: str | None = _optional(str, str, compare=False)",
}


def test_a_new_field_survives_from_an_answer_to_a_release(tmp_path):
    shutil.copytree(ROOT / "extraction", tmp_path / "extraction")
    source = (definition := tmp_path / "extraction/events.py").read_text()
    for above, line in NEW_LINES.items():
        assert source.count(above) == 1
        source = source.replace(above, f"{above}\n    {line}")
    definition.write_text(source)
    program = "import sys, extraction.events, pytest; sys.exit(pytest.main(sys.argv[1:]))"
    scenario = Path(__file__).with_name("new_field_scenario.py")
    run = subprocess.run(
        [sys.executable, "-c", program, "-q", f"--basetemp={tmp_path / 'run'}", scenario],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_json_types_name_every_field():
    assert EventJson.__optional_keys__ == OPTIONAL_FIELDS[Event].keys()
    assert ArgumentJson.__optional_keys__ - {"text"} == OPTIONAL_FIELDS[Argument].keys()


def test_no_code_builds_an_event_from_the_fields_of_another():
    def rebuilds(node):
        name = getattr(getattr(node, "func", None), "id", None)
        if name not in ("Event", "Argument"):
            return False
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        return any(getattr(each, "attr", None) in ("trigger", "role") for each in given)

    assert rebuilds(ast.parse("Event(name, e.trigger)").body[0].value)
    paths = [path for top in ("annotator", "extraction") for path in (ROOT / top).rglob("*.py")]
    found = [p for p in paths if any(map(rebuilds, ast.walk(ast.parse(p.read_bytes()))))]
    assert found == []
