import csv
import io
import json

import networkx
import openpyxl
import pandas
import pytest
from click.testing import CliRunner

from extraction.characters.interactions import LinkedSentence, pairs_of
from extraction.characters.page import page_data, page_html
from extraction.characters.tables import edge_table, event_table, write_edges
from extraction.commands import main
from extraction.events import Argument, Event, Implied, Span
from extraction.schema import movie_schema

SCHEMA = movie_schema()
MARKUP = '</script><img src=x onerror="document.title=1">'


def event(type: str, trigger: Span = Span(0, 1), **roles: str) -> Event:  # noqa: B008
    arguments = (Argument(role, Span(0, 1)).linked(who.split("+")) for role, who in roles.items())
    return Event(type, trigger, tuple(arguments))


SHOT = event("Exchange of Fire", Span(6, 11), Attacker="NORA").with_implied(
    [Implied("Victim", MARKUP)]
)
FILM = [
    LinkedSentence(
        "a",
        1,
        "INT. DINER",
        "Nora hits him.",
        [event("Fight", Attacker="NORA", Victim=MARKUP)],
        True,
    ),
    LinkedSentence("b", 2, MARKUP, f"🔫 She fires. {MARKUP}", [SHOT]),
    LinkedSentence("c", 2, MARKUP, "They kiss.", [event("Intimacy", Agent="NORA+OTTO")]),
    LinkedSentence("d", 3, "", "Glass breaks.", [event("Destruction")]),
]


@pytest.mark.parametrize(
    ("acted", "pairs"),
    [
        (event("Fight", Attacker="A+B", Victim="C"), [("A", "C"), ("B", "C")]),
        (event("Death", Attacker="A", Victim="A"), []),
        (event("Intimacy", Agent="A+B"), [("A", "B"), ("B", "A")]),
        (event("Exchange of Fire", Attacker="A+B"), []),
        (event("Travel", Traveler="A+B"), []),
    ],
)
def test_who_acts_on_whom(acted, pairs):
    assert pairs_of(acted, SCHEMA) == pairs


def test_the_sheet_and_the_edge_list_count_named_and_implied_characters():
    columns, rows = event_table(FILM, SCHEMA)
    shot = dict(zip(columns, list(rows)[1], strict=True))
    assert (shot["Victim"], shot["Victim character"], shot["implied roles"]) == (
        "",
        MARKUP,
        "Victim",
    )
    assert "Weapon character" not in columns
    columns, rows = edge_table(FILM, SCHEMA)
    first, *others = (dict(zip(columns, row, strict=True)) for row in rows)
    assert (first["Weight"], first["Confirmed"], first["Fight events"]) == (2, 1, 1)
    assert [(row["Source"], row["Target"]) for row in others] == [
        ("NORA", "OTTO"),
        ("OTTO", "NORA"),
    ]


def test_the_edge_list_opens_in_networkx_and_has_the_columns_that_gephi_reads(tmp_path):
    write_edges(tmp_path / "edges.csv", FILM, SCHEMA)
    table = pandas.read_csv(tmp_path / "edges.csv")
    graph = networkx.from_pandas_edgelist(table, "Source", "Target", True, networkx.DiGraph)
    assert sorted(weight for *_, weight in graph.edges(data="Weight")) == [1, 1, 2]
    assert MARKUP in graph and graph.has_edge("NORA", "OTTO") and graph.has_edge("OTTO", "NORA")
    # See gephi.org/users/supported-graph-formats/spreadsheet. Any other column is an attribute.
    reserved = {"source", "target", "type", "weight", "id", "label", "time interval"}
    assert [c for c in table if c.lower() in reserved] == ["Source", "Target", "Type", "Weight"]
    assert set(table["Type"]) == {"Directed"}


def test_the_page_opens_offline_and_shows_the_sentences_behind_a_number(browser, tmp_path):
    path = tmp_path / "film.html"
    path.write_text(page_html(page_data(MARKUP, FILM, SCHEMA, 3)), "utf-8")
    page, heard = browser.new_page(offline=True), []
    page.on("request", lambda request: heard.append(request.url))
    page.on("console", lambda message: heard.append(message.text))
    page.on("pageerror", lambda error: heard.append(error))
    page.goto(path.as_uri())
    assert page.inner_text("h1") == MARKUP
    assert "3 of 4 events" in page.inner_text(".who")
    page.get_by_role("button", name="Exchange of Fire: 1 proposed").click()
    assert page.inner_text("dialog mark") == "fires"
    assert f"Victim: {MARKUP} (implied)" in page.inner_text("dialog li")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="2 events, 1 confirmed").press("Enter")
    assert page.locator("dialog li").count() == 2
    page.keyboard.press("Escape")
    page.get_by_label("Confirmed only").check()
    assert (
        page.locator(".who-edge").count() == 1 and not page.locator(".who-body .proposed").count()
    )
    assert not page.locator("img").count() and heard == [path.as_uri()]
    page.close()


def test_predict_links_a_script_in_every_format(toy_model, tmp_path):
    script = tmp_path / "barn.fountain"
    script.write_text("INT. BARN - DAY\n\nMIA\nStop.\n\nREX\nNo.\n\nMia hits Rex.\n")

    def run(*options):
        arguments = map(str, ["predict", toy_model, script, *options])
        return CliRunner().invoke(main, list(arguments), catch_exceptions=False)

    (found,) = json.loads(run().stdout)["events"]
    assert [argument["character"] for argument in found["arguments"]] == ["MIA", "REX"]
    assert '"pairs":[["MIA","REX"]]' in run("--format", "html").stdout
    assert '"MIA","REX","Directed",1' in run("--format", "edges").stdout
    header, row = openpyxl.load_workbook(
        io.BytesIO(run("--format", "xlsx").stdout_bytes)
    ).active.values
    assert row[header.index("heading")] == "INT. BARN - DAY"
    run("--out", tmp_path / "events.csv")
    (row,) = csv.DictReader((tmp_path / "events.csv").read_text("utf-8-sig").splitlines())
    assert row["Attacker character"] == "MIA"
    assert "Give one script" in run(script, "--format", "html").stderr
    assert "one of the files to read" in run("--out", script).stderr
