"""Say each entry of the admins' log as a sentence."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

Details = Mapping[str, Any]

LONGEST_LIST = 5

# An action that is not here, or whose entry lacks a detail, is said with its details listed.
SENTENCES = {
    "joined": "Joined as an {role}",
    "set a role": "Made {person} an {role}",
    "removed a person": "Removed {person} from the project",
    "made an invitation": "Made an invitation for an {role}",
    "made a password link": "Made a password link for {person}",
    "set keys and colours": "Set the keys and colours of {names}",
    "cancelled a job": "Cancelled a “{kind}” job",
    "imported a file": "Imported {name}",
    "archived a script": "Archived the script {name}",
    "restored a script": "Restored the script {name}",
    "deleted a script": "Deleted the script {name}",
    "moved a film": "Moved the film {film} to {split}",
    "added an alias": "Made {name} another name for {character} in {film}",
    "removed an alias": "Removed the other name {name} in {film}",
    "renamed a character": "Renamed {name} to {to} in {film}",
    "parted a character": "Made {name} a character of their own in {film}",
    "added a character": "Added {name} to the cast of {film}",
    "removed a character": "Took {name} out of the cast of {film}",
    "corrected links": "Linked {sentences:sentence} of {film} again",
    "added templates": "Added the templates {templates}",
    "changed a template": "Changed the template “{before}” to “{after}”",
    "deleted a template": "Deleted the {type} template “{pattern}”",
    "revealed a sentence's answers": "Revealed the answers to sentence {sentence}",
    "chose never to annotate": "Chose never to annotate, and to have nothing sealed",
    "chose to annotate again": "Chose to annotate again",
    "corrected labels": "Corrected {labels:label} (correction {correction})",
    "sent labels to audit": "Sent {labels:label} to audit (correction {correction})",
    "undid a correction": "Undid a correction in {labels:label}",
    "resolved a flag": "Resolved a flag on sentence {sentence}",
    "replied to a flag": "Replied to a flag on sentence {sentence}",
    "made a precedent": "Made sentence {sentence} a precedent",
    "changed a precedent": "Changed the precedent of sentence {sentence}",
    "removed a precedent": "Removed the precedent of sentence {sentence}",
    "set a sentence aside": "Set sentence {sentence} aside",
    "sent sentences back": "Sent {sentences:sentence} back to be labelled again",
    "offered sentences again": "Offered {sentences:sentence} again",
    "queued likely wrong labels for audit": "Queued {sentences:doubtful label} for audit",
    "chose to see a film's suggestions": "Chose to see the suggestions for {film}",
    "marked practice sentences": "Chose {sentences:sentence} for practice",
    "removed a practice sentence": "Removed sentence {sentence} from the practice",
    "set the practice pass mark": "Set the practice pass mark to {mark:%}",
    "let someone in without practice": "Let {person} start without practice",
    "asked for practice again": "Asked {person} to practise again",
    "set a film's priority": "Set the priority of {film} to “{order}”, for {people}",
    "started a pilot": "Started the pilot {name}, with {sentences:sentence}",
    "closed a pilot": "Closed the pilot {name}",
    "reopened a pilot": "Opened the pilot {name} again",
    "revealed a pilot's answers": "Revealed the answers in the pilot {name}",
    "settled a pilot's sentence": "Settled sentence {sentence} in the pilot {name}",
    "started a retrain": "Started a retrain",
    "got the starter": "The {stage} starter model became available",
    "ordered the sources of suggestions": "Put the sources of suggestions in the order {sources}",
    "trained a model": "Trained version {version} of the model",
    "imported a model": "Imported {name} as version {version} of the model",
    "set up the LLM": "Let text go to {destination}, for {token_cap:token}, teaching {teaches:on}",
    "turned the LLM off": "Turned the LLM off",
    "had the LLM read dev": "Had the LLM read {sentences:dev sentence}, to measure it",
    "made a model live": "Made version {version} of the model live",
    "deleted a model's weights": "Deleted the weights of version {version} of the model",
    "froze a release": "Froze the release {name}",
    "downloaded events": "Downloaded the events in {file}",
    "downloaded labels": "Downloaded the labels in {file}",
}
SCHEMA_CHANGES = {
    "add_type": "Added the event type {name}",
    "rename_type": "Renamed the event type {name} to {to}",
    "merge_type": "Merged the event type {name} into {to}",
    "retire_type": "Retired the event type {name}",
    "set_roles": "Changed the roles of {name}",
    "add_role": "Added the role {name}",
    "rename_role": "Renamed the role {name} to {to}",
    "merge_role": "Merged the role {name} into {to}",
    "retire_role": "Retired the role {name}",
    "set_concept": "Gave the role {name} the concept {concept}",
    "add_attribute": "Added the attribute {name}",
    "rename_attribute": "Renamed the attribute {name} to {to}",
    "retire_attribute": "Retired the attribute {name}",
    "set_types": "Changed the types that {name} applies to",
    "add_value": "Added the value {value} to {name}",
    "rename_value": "Renamed the value {value} of {name} to {to}",
    "retire_value": "Retired the value {value} of {name}",
}
SETTINGS = {
    "name": "Renamed the project to {}",
    "language": "Set the language to “{}”",
    "guidelines": "Edited the guidelines",
    "filter_hits": "Turned the filter {:on}",
    "include_dialogue": "Turned the labelling of dialogue {:on}",
    "annotations_per_sentence": "Asked for {:annotation} of each sentence",
    "reserve_adjudication": "Turned {:on} the rule that only adjudicators settle differences",
    "both_see_suggestions": "Turned {:on} suggestions for both annotators",
    "lease_minutes": "Set the lease to {:minute}",
    "sample_share": "Set the sample of unmatched sentences to {:%}",
    "link_queue": "Turned the Link queue {:on}",
    "link_sample_share": "Set the share of scenes that are linked twice to {:%}",
    "audit_share": "Set the audit of agreed sentences to {:%}",
}


class _Words:
    """A value in words. The format is "%" for a share, "on" for a switch, or a noun to count."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __format__(self, how: str) -> str:
        value = self.value
        if how == "%":
            return f"{value * 100:g}%"
        if how == "on":
            return "on" if value else "off"
        if how:
            return f"{value:,} {how}{'' if value == 1 else 's'}"
        if isinstance(value, dict):
            return _listed(value)
        if isinstance(value, list):
            shown, more = value[:LONGEST_LIST], len(value) - LONGEST_LIST
            return ", ".join(f"{_Words(item)}" for item in shown) + f" and {more:,} more" * (
                more > 0
            )
        return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def sentence_for(action: str, details: Details) -> str:
    words = {name: _Words(value) for name, value in details.items()}
    with suppress(KeyError):
        if action == "changed settings":
            return " ".join(f"{SETTINGS[name].format(value)}." for name, value in words.items())
        if action == "changed the schema":
            return SCHEMA_CHANGES[details["change"]].format_map(words) + _effects(details)
        return f"{SENTENCES[action].format_map(words)}."
    listed = _listed(details)
    return f"{action[:1].upper()}{action[1:]}{listed and f' ({listed})'}."


def _effects(change: Details) -> str:
    labels, deleted = change["labels"], change.get("deleted_templates")
    said = f", which changed {_Words(labels):accepted label}." if labels else "."
    # In full, because the log is the only place that keeps them.
    return f"{said} Its templates were deleted: {'; '.join(deleted)}." if deleted else said


def _listed(details: Details) -> str:
    given = ((name, value) for name, value in details.items() if value not in (None, "", [], {}))
    return "; ".join(f"{name.replace('_', ' ')}: {_Words(value)}" for name, value in given)
