"""An admin's changes to a film's cast. None of them rewrites a confirmed link."""

from collections.abc import Mapping
from difflib import get_close_matches

from django.db import transaction

from annotator.accounts.models import User
from annotator.core.revisions import check_revision
from annotator.corpus.film_text import FilmText
from annotator.corpus.models import Film
from annotator.labelling.linking.leases import lock_film
from annotator.labelling.linking.models import CastEdit
from annotator.labelling.linking.reading import Reading, edits_of, linked_names
from annotator.projects.log import record
from extraction.characters import lexicon
from extraction.characters.text import key_of, normal, words_of
from extraction.errors import InputError
from extraction.events import MAX_CHARACTER_NAME

MAX_EDITS = 2000  # in one film


class CastEditor:
    """Makes one change. `revision` is that of the edits which the admin saw."""

    def __init__(self, film: Film, revision: str | None = None) -> None:
        self.film, self.text = film, FilmText(film)
        self.reading = Reading(self.text, edits_of(film))
        self.cast, self.revision = self.reading.cast, revision

    def merge(self, name: str, character: str, *, by: User) -> None:
        """Make `name` mean `character`. If `name` is a character's own, its other forms follow."""
        self._require_in_film(name, needs_capital=False)
        self._require_in_film(character, needs_capital=True)
        name, character = _checked(name), _checked(character)
        meant = self.cast.find(character) or character
        if key_of(meant) == key_of(name):  # turning a merge round
            meant = character
        edits = {name: meant} if meant != character else {name: meant, **self._own_name(meant)}
        self._save(edits, "added an alias", by=by, name=name, character=meant)

    def rename(self, name: str, to: str, *, by: User) -> None:
        name, to = self._character(name), _checked(to)
        if (owner := self.cast.find(to)) not in (None, name):
            raise InputError(f"“{to}” is a name of {owner} already. Merge the two instead.")
        self._save({name: to, to: to}, "renamed a character", by=by, name=name, to=to)

    def part(self, name: str, *, by: User) -> None:
        """Make one form of a name a character of its own."""
        if key_of(self._character(name)) == key_of(name):
            raise InputError(f"{normal(name)} is a character of their own already.")
        self._save({normal(name): normal(name)}, "parted a character", by=by, name=normal(name))

    def add(self, name: str, *, by: User) -> None:
        name = _checked(name)
        if owner := self.cast.find(name):
            raise InputError(f"“{name}” is a name of {owner} already.")
        self._save({name: name}, "added a character", by=by, name=name)

    def remove(self, name: str, *, by: User) -> None:
        """Links to the character are kept out of sight, and come back with them."""
        name = self._character(name)
        self._save({name: ""}, "removed a character", by=by, name=name)

    def forget(self, name: str, *, by: User) -> None:
        """Undo the edit of one form, so that it means what the script shows."""
        if normal(name) not in self.reading.edits:
            raise CastEdit.DoesNotExist
        self._save({normal(name): None}, "removed an alias", by=by, name=normal(name))

    def _own_name(self, name: str) -> dict[str, str]:
        """The edit that stops a name from pointing at someone else, if it does."""
        edited = {key_of(form) for form in self.reading.edits}
        return {name: name} if key_of(name) in edited else {}

    @transaction.atomic
    def _save(
        self, changes: Mapping[str, str | None], action: str, *, by: User, **details: str
    ) -> None:
        lock_film(self.film.pk)
        current, changed = edits_of(self.film), set(map(key_of, changes))
        wanted = {form: meant for form, meant in current.items() if key_of(form) not in changed}
        wanted |= {form: meant for form, meant in changes.items() if meant is not None}
        check_revision(self.revision, current, wanted, "the cast")
        if len(wanted) > MAX_EDITS:
            raise InputError(f"A film's cast may have {MAX_EDITS:,} changes at most.")
        self.film.cast_edits.all().delete()
        CastEdit.objects.bulk_create(
            CastEdit(film=self.film, form=form, meaning=meant) for form, meant in wanted.items()
        )
        record(self.film.project, action, by=by, film=self.film.title, **details)

    def _character(self, name: str) -> str:
        if found := self.cast.find(name):
            return found
        if key_of(name) in map(key_of, linked_names(self.film)):
            return normal(name)
        raise self._unknown(name)

    def _require_in_film(self, name: str, *, needs_capital: bool) -> None:
        """Catches a mistyped name. A character who is not in the cast yet must have a capital."""
        sought = key_of(_checked(name))
        if self.cast.find(name):
            return
        lines = (words_of(line.text) for line in self.text.lines if sought[0] in normal(line.text))
        runs = (words[n : n + len(sought)] for words in lines for n in range(len(words)))
        found = (run for run in runs if tuple(word.key for word in run) == sought)
        if not any(run[-1].capitalised or not needs_capital for run in found):
            self._character(name)

    def _unknown(self, name: str) -> InputError:
        forms = [form for each in self.cast.characters.values() for form in each.forms]
        close = get_close_matches(normal(name), forms, n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        return InputError(f"Nobody in this film is called “{name}”.{hint}")


def _checked(name: str) -> str:
    name = normal(name)
    if not any(map(str.isalnum, "".join(key_of(name)))):
        raise InputError("A name needs a letter or a digit.")
    if name in lexicon.PRONOUNS or name in lexicon.GROUP_PRONOUNS:
        raise InputError(f"“{name.title()}” is a pronoun, whose meaning changes from line to line.")
    if len(name) > MAX_CHARACTER_NAME:
        raise InputError(f"A name has at most {MAX_CHARACTER_NAME} characters.")
    return name
