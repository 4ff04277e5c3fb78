"""Which roles of a schema hold people, and which of those act and which undergo."""

import re
from functools import lru_cache

from extraction.characters.lexicon import word_set
from extraction.schema import Schema

_PEOPLE = word_set(
    "person persons people per character characters human participant party 人 人物 角色 人员"
)
_UNDERGOING = word_set(
    "victim target patient recipient receiver listener addressee hearer beneficiary defendant "
    "captive partner experiencer 受害者 受害人 被害人 死者 接收者 听者 袭击对象 被拘捕者"
)


def person_roles(schema: Schema, type: str) -> tuple[str, ...]:
    """A type's roles that may hold a character. Where the schema does not say, any role may."""
    roles = schema.event_types.get(type, ())
    if not any(map(_is_about_people, schema.concepts)):
        return roles
    return tuple(role for role in roles if _is_about_people(schema.roles[role]))


def sure_person_roles(schema: Schema, type: str) -> tuple[str, ...]:
    """Those whose concept or own name says that they hold people. Only they are implied."""
    roles = person_roles(schema, type)
    if any(map(_is_about_people, schema.concepts)):
        return roles
    return tuple(role for role in roles if _names_a_person(role))


def acting_role(schema: Schema, type: str) -> str | None:
    """The first person role, passing over names such as Victim. The other roles undergo."""
    roles = sure_person_roles(schema, type) or person_roles(schema, type)
    return next((role for role in roles if role.upper() not in _UNDERGOING), None)


@lru_cache(1024)
def _is_about_people(concept: str) -> bool:
    """True for "person", "named_person" and "person or group", but not "person_attribute"."""
    choices = re.split(r"/|,|[ _]OR[ _]", concept.upper())
    return any(re.split(r"[\W_]+", choice.strip())[-1] in _PEOPLE for choice in choices)


def _names_a_person(role: str) -> bool:
    name = role.upper()
    is_doer = name.endswith(("ER", "OR", "EE", "AGENT", "者", "人")) and name not in _THINGS
    return is_doer or name in _UNDERGOING or _is_about_people(name)


_THINGS = word_set("number manner order color container matter fee other trigger gender 人数")
