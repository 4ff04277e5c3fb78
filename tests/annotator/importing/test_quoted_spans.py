import json

import pytest

from annotator.importing.label_import import import_labels
from annotator.labelling.models import Label
from extraction.errors import InputError
from tests.support import EXAMPLE, SHOOTS, with_words


def rows(folder, text):
    arguments = [{"role": each["role"], "text": each["text"]} for each in SHOOTS["arguments"]]
    event = {"type": SHOOTS["type"], "trigger": {"text": "shoots"}, "arguments": arguments}
    (folder / "rows.jsonl").write_text(json.dumps({"text": text, "events": [event]}))
    return [folder / "rows.jsonl"]


def test_quotes_get_offsets_and_an_ambiguous_one_is_refused_by_name(project, tmp_path):
    with pytest.raises(InputError, match=r"rows.jsonl, line 1.*the Victim 'Ruth' is ambiguous"):
        import_labels(project, rows(tmp_path, f"{EXAMPLE} Ruth falls."), accept=True)
    import_labels(project, rows(tmp_path, EXAMPLE), accept=True)
    assert with_words(Label.objects.get().events) == [SHOOTS]
