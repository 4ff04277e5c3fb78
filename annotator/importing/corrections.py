"""Correct how a script was read. A sentence whose text stays the same keeps all its work."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet

from annotator.accounts.models import User
from annotator.core import rows
from annotator.core.errors import ConflictError
from annotator.core.revisions import check_revision
from annotator.corpus.initial_stage import project_screen, templates_of
from annotator.corpus.models import Origin, Paragraph, Script, Sentence, Stage, Visibility
from annotator.corpus.visibility import note_corpus_change
from annotator.importing.duplicates import place_new, resolve_duplicates
from annotator.importing.lock import import_lock
from annotator.importing.scripts import worked_on, worked_on_outside_queues
from annotator.importing.storing import labelled_kinds, new_scene, new_sentence
from annotator.labelling import stages
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.events import Span
from extraction.progress import Progress
from extraction.screening.screen import Screen
from extraction.screenplay.limits import MAX_SENTENCE_LENGTH
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.sentences import has_words, sentences_of
from extraction.screenplay.wrapping import LineJoiner

Cuts = list[tuple[Paragraph, int, str]]  # each sentence's paragraph, start and text


def paragraph_content(kind: str, text: str, starts: Iterable[int]) -> dict[str, object]:
    return {"kind": kind, "text": text, "starts": sorted(starts)}


def correct_paragraph(
    paragraph: Paragraph, change: Mapping[str, Any], *, revision: str | None, by: User | None
) -> None:
    """`change` has one key: `kind`, `starts`, `split_at` or `join`."""
    project = paragraph.script.project
    screen = project_screen(project)
    with import_lock(project, wait=False), transaction.atomic():
        if screen.templates != templates_of(project):  # they changed while it waited for the lock
            screen = project_screen(project)
        paragraph.refresh_from_db()
        if paragraph.script.visibility != Visibility.LIVE:
            raise ConflictError("This script is archived. Restore it first.")
        starts = _sentences(paragraph).values_list("start", flat=True)
        current = paragraph_content(paragraph.kind, paragraph.text, starts)
        check_revision(revision, current, current | dict(change), "the paragraph")
        match list(change.items()):
            case [("kind", kind)]:
                action = f"made a paragraph {kind}"
                _change_kind(paragraph, Kind(kind), screen)
            case [("starts", offsets)]:
                action = "cut a paragraph again"
                _recut(paragraph, offsets, screen)
            case [("split_at", offset)]:
                action = "split a paragraph"
                _split_paragraph(paragraph, offset, screen)
            case [("join", _)]:
                action = "joined two paragraphs"
                _join_paragraph(paragraph, screen)
            case _:
                raise InputError("Send one of kind, starts, split_at and join.")
        record(project, action, by=by, script=paragraph.script_id, paragraph=paragraph.pk)
        note_corpus_change(project.pk)


def _change_kind(paragraph: Paragraph, kind: Kind, screen: Screen) -> None:
    if kind == paragraph.kind:
        return
    was_heading, paragraph.kind = paragraph.kind == Kind.HEADING, kind
    paragraph.save(update_fields=["kind"])
    if kind == Kind.HEADING:
        _open_scene(paragraph)
    elif was_heading:
        _close_scene(paragraph)
    _replace(paragraph.script, _sentences(paragraph), _cuts(paragraph), screen)


def _recut(paragraph: Paragraph, starts: Sequence[int], screen: Screen) -> None:
    """`starts` holds the offset at which each sentence begins."""
    if paragraph.kind not in labelled_kinds(paragraph.script.project):
        raise InputError(f"This project does not label {paragraph.kind}, so it has no cuts.")
    _replace(paragraph.script, _sentences(paragraph), _cuts_at(paragraph, starts), screen)


def _split_paragraph(paragraph: Paragraph, at: int, screen: Screen) -> None:
    _check_offset(paragraph.text, at)
    script, text, old = paragraph.script, paragraph.text, _sentences(paragraph)
    if paragraph.kind == Kind.HEADING or not (text[:at].strip() and text[at:].strip()):
        raise InputError("A heading cannot be split, and both parts need some text.")
    at = len(text) - len(text[at:].lstrip())
    starts = list(old.values_list("start", flat=True))
    _after(paragraph).update(position=F("position") + 1)
    paragraph.text = text[:at].rstrip()
    paragraph.save(update_fields=["text"])
    second = script.paragraphs.create(
        scene=paragraph.scene,
        position=paragraph.position + 1,
        kind=paragraph.kind,
        text=text[at:],
    )
    if starts:
        first_cuts = _cuts_at(paragraph, [s for s in starts if s < len(paragraph.text)])
        second_cuts = _cuts_at(second, [s - at for s in starts if s >= at])
        _replace(script, old, first_cuts + second_cuts, screen)


def _join_paragraph(paragraph: Paragraph, screen: Screen) -> None:
    """Add a paragraph to the end of the one above it, across any page numbers."""
    script = paragraph.script
    earlier = script.paragraphs.filter(position__lt=paragraph.position).exclude(kind=Kind.OTHER)
    above = earlier.order_by("position").last()
    if above is None or Kind.HEADING in (above.kind, paragraph.kind):
        raise InputError("There is no paragraph above it in its scene.")
    above.text = LineJoiner([]).join([above.text, paragraph.text])
    above.save(update_fields=["text"])
    _replace(script, _sentences(above) | _sentences(paragraph), _cuts(above), screen)
    Paragraph.objects.filter(pk=paragraph.pk).delete()
    _after(paragraph).update(position=F("position") - 1)


def follow_dialogue_setting(project: Project, progress: Progress) -> None:
    """Add the dialogue of the scripts that are here, or take out what nobody has answered."""
    with import_lock(project):
        project.refresh_from_db()
        screen = project_screen(project)
        scripts = list(project.scripts.filter(film__isnull=False))
        for number, script in enumerate(scripts):
            progress(number / len(scripts), script.name)
            spoken = script.sentences.filter(paragraph__kind=Kind.DIALOGUE)
            if project.include_dialogue:
                have = defaultdict(list)
                for paragraph, start, text in spoken.values_list("paragraph", "start", "text"):
                    have[paragraph].append(Span(start, start + len(text)))
                dialogue = script.paragraphs.filter(kind=Kind.DIALOGUE).order_by("position")
                missing = [
                    (paragraph, start, text)
                    for paragraph, start, text in chain.from_iterable(map(_cuts, dialogue))
                    if not any(map(Span(start, start + len(text)).overlaps, have[paragraph.pk]))
                ]
                for cuts in rows.chunks(missing):
                    _add(script, cuts, screen)
            else:
                digests = list(spoken.values_list("digest", flat=True))
                for ids in rows.chunks(list(spoken.values_list("pk", flat=True))):
                    stages.retire(ids, spare=worked_on(project))
                resolve_duplicates(project, digests, screen)
            note_corpus_change(project.pk)


def _sentences(paragraph: Paragraph) -> QuerySet[Sentence]:
    return paragraph.script.sentences.filter(paragraph=paragraph)


def _after(paragraph: Paragraph) -> QuerySet[Paragraph]:
    return paragraph.script.paragraphs.filter(position__gt=paragraph.position)


def _cuts(paragraph: Paragraph) -> Cuts:
    if paragraph.kind not in labelled_kinds(paragraph.script.project):
        return []
    return [(paragraph, start, text) for start, text in sentences_of(paragraph.text)]


def _cuts_at(paragraph: Paragraph, starts: Sequence[int]) -> Cuts:
    for start in starts:
        _check_offset(paragraph.text, start)
    cuts = []
    for start, end in pairwise([*sorted({0, *starts}), len(paragraph.text)]):
        piece = paragraph.text[start:end]
        if len(piece.strip()) > MAX_SENTENCE_LENGTH:
            raise InputError(f"A sentence may have {MAX_SENTENCE_LENGTH:,} characters at most.")
        if has_words(piece):
            cuts.append((paragraph, end - len(piece.lstrip()), piece.strip()))
    return cuts


def _check_offset(text: str, offset: int) -> None:
    if not 0 <= offset < len(text) or (offset and unicodedata.combining(text[offset])):
        raise InputError(f"The paragraph cannot be cut at offset {offset}.")


def _replace(script: Script, old: QuerySet[Sentence], cuts: Cuts, screen: Screen) -> None:
    by_text = defaultdict(list)
    for sentence in old.select_for_update(no_key=True).order_by("-pk"):
        by_text[sentence.text].append(sentence)
    new = []
    for paragraph, start, text in cuts:
        if by_text[text]:
            kept = Sentence.objects.filter(pk=by_text[text].pop().pk)
            kept.update(paragraph=paragraph, scene=paragraph.scene_id, start=start)
        else:
            new.append((paragraph, start, text))
    gone = [sentence for group in by_text.values() for sentence in group]
    _add(script, new, screen)
    stages.retire([each.pk for each in gone], refuse=worked_on_outside_queues(script.project))
    resolve_duplicates(script.project, (sentence.digest for sentence in gone), screen)


def _add(script: Script, cuts: Cuts, screen: Screen) -> None:
    assert script.film is not None
    sentences = [
        new_sentence(script, script.film, text, paragraph_id=p.pk, scene_id=p.scene_id, start=start)
        for p, start, text in cuts
    ]
    screened = Q(stage=Stage.UNMATCHED) | Q(origin__in=(Origin.TEMPLATE, Origin.SAMPLE))
    direct = script.sentences.filter(origin=Origin.DIRECT).exists()
    skipped = direct and not script.sentences.filter(screened).exists()
    displaced = place_new(sentences, script.project, None if skipped else screen)
    rows.insert(sentences)
    resolve_duplicates(script.project, displaced, screen)


def _open_scene(heading: Paragraph) -> None:
    script, old = heading.script, heading.scene
    script.scenes.filter(number__gt=old.number).update(number=F("number") + 1)
    heading.scene = new_scene(script, old.number + 1, heading.text)
    heading.scene.save()
    moved = script.paragraphs.filter(scene=old, position__gte=heading.position)
    script.sentences.filter(paragraph__in=moved).update(scene=heading.scene)
    moved.update(scene=heading.scene)


def _close_scene(heading: Paragraph) -> None:
    script, old = heading.script, heading.scene
    heading.scene = script.scenes.get(number=old.number - 1)
    for part in (script.sentences, script.paragraphs):
        part.filter(scene=old).update(scene=heading.scene)
    script.scenes.filter(pk=old.pk).delete()
    script.scenes.filter(number__gt=old.number).update(number=F("number") - 1)
