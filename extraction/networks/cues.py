"""Words that signal the ready-made attribute values, in English and Chinese.

The attribute head starts from these, so that a few labels are enough. It learns the rest.
"""

import re

from extraction.attributes import MODALITY, NEGATION, SPECULATION, standard
from extraction.events import Attribute
from extraction.schema import Schema


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{english})\b|{chinese}", re.IGNORECASE)


_CUES = {
    NEGATION: _words(
        r"no|not|never|none|nobody|nothing|neither|nor|without|cannot|unable|\w*n['’]t"
        r"|(?:fail|refus)(?:e|s|es|ed|ing)?",
        "[不没未]|无法|拒绝",
    ),
    (MODALITY, "attempted"): _words(
        "try|tries|tried|trying|(?:attempt|struggl)(?:e|s|es|ed|ing)?", "试图|企图|尝试"
    ),
    (MODALITY, "intended"): _words(
        "(?:want|intend|plann?|prepar|threaten)(?:e|s|es|ed|ing)?|about(?= to)|will",
        "打算|准备|计划|想要",
    ),
    SPECULATION: _words(
        "may|might|could|whether|if|perhaps|maybe|possibly|probably|likely"
        "|(?:seem|suggest)(?:s|ed|ing)?",
        "可能|也许|是否|似乎",
    ),
}


def cues_of(value: Attribute, schema: Schema) -> re.Pattern[str] | None:
    """A pattern that matches at the start of a word that signals the value."""
    return _CUES.get(NEGATION if schema.negates(value) else standard(*value))
