"""Uploading again what version 0.1 imported, and what the report says of a file's reading."""

import hashlib

import pytest

from annotator.corpus.initial_stage import text_digest
from annotator.corpus.models import Script, Sentence, Stage
from annotator.importing import preparing
from annotator.importing.scripts import archive_script
from annotator.labelling.models import Label
from extraction.screenplay.paragraphs import Kind, Paragraph
from tests.support import accept

MARKDOWN = "**INT. SHED - DAY**\n\nMia lifts the **saw**. ~~Rex sings.~~ La Sra. Gil runs away.\n"


@pytest.fixture
def imported_earlier(upload, monkeypatch):
    """Import a file with its action as version 0.1 read it, and label every sentence."""

    def imported_earlier(name, *action):
        read = [Paragraph(Kind.HEADING, "**INT. SHED - DAY**", scene=1)]
        read += [Paragraph(Kind.ACTION, text, scene=1) for text in action]
        with monkeypatch.context() as patch:
            patch.setattr(preparing, "read_script", lambda path: read)
            upload({name: "Any text."}, skip_screening=True)
        Script.objects.update(digest=hashlib.sha256(b"as read then").hexdigest())
        for sentence in Sentence.objects.all():
            accept(sentence)
        return Script.objects.get()

    return imported_earlier


def test_the_same_words_read_anew_are_already_here(upload, imported_earlier):
    imported_earlier("shed.md", "Mia lifts the **saw**.")
    report = upload({"shed.md": "**INT. SHED - DAY**\n\nMia lifts the **saw**.\n"})["shed.md"]
    assert (report["outcome"], Sentence.objects.count()) == ("repeated", 1)


def test_labelled_sentences_are_not_queued_again_in_another_form(project, upload, imported_earlier):
    old = imported_earlier(
        "shed.md", "Mia lifts the **saw**.", "~~Rex sings.~~", "La Sra.", "Gil runs away fast."
    )
    text = MARKDOWN.replace("away.", "away fast.\n\nRex hides.")
    assert upload({"shed.md": text}, skip_screening=True)["shed.md"]["outcome"] == "imported"
    queued = Sentence.objects.live(project).filter(stage=Stage.ANNOTATE)
    assert [sentence.text for sentence in queued.all()] == ["Rex hides."]
    assert Label.objects.live(project).count() == 4

    archive_script(old, True, by=None)
    assert queued.count() == 3
    assert all(sentence.digest == text_digest(sentence.text) for sentence in queued.all())


def test_new_formats_come_in_and_markup_does_not(upload):
    reports = upload(
        {
            "shed.md": MARKDOWN,
            "pier.rtf": r"{\rtf1\ansi EXT. PIER - DAY\par\par Rex dives.\par}",
            "talk.txt": "".join(f"Why did you shoot guard {n}?\n\n" for n in "abcdefghij"),
            "labels.txt": '<?xml version="1.0"?><s>Mia hits Rex.</s>',
        }
    )
    assert [row["outcome"] for row in reports.values()].count("imported") == 3
    assert reports["labels.txt"]["message"] == "labels.txt is XML, not a script."
    assert reports["talk.txt"]["message"].startswith("Check how it was read: 100% of its action")
    assert not Sentence.objects.filter(text__contains="<").exists()
