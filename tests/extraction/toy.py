"""A real but tiny encoder, and made-up sentences that it can learn in a few seconds."""

import random
import string

from extraction.events import Argument, Event, Sentence, Span
from extraction.schema import Schema

SCHEMA = Schema(
    ("person", "item", "place"),
    {"Attacker": "person", "Victim": "person", "Weapon": "item", "Traveler": "person"}
    | {"Destination": "place"},
    {"Fight": ("Attacker", "Victim", "Weapon"), "Travel": ("Traveler", "Destination")},
)
FILLERS = {
    "person": ["Mia", "Rex", "Zoe", "Captain Ames"],
    "item": ["knife", "fire axe"],
    "place": ["barn", "kitchen"],
    "Fight": ["hits", "stabs"],
    "Travel": ["enters", "runs into"],
}
PATTERNS = [
    "Attacker Fight Victim .",
    "Attacker Fight Victim with the Weapon .",
    "Traveler Travel the Destination .",
    "person waits in the place .",
]


def toy_sentences(count, seed=0):
    rng = random.Random(seed)
    return [_sentence(str(number), rng) for number in range(count)]


def _sentence(identifier, rng):
    text, spans = "", {}
    for slot in rng.choice(PATTERNS).split():
        words = rng.choice(FILLERS.get(SCHEMA.roles.get(slot, slot), [slot]))
        spans[slot] = Span(len(text), len(text) + len(words))
        text += words + " "
    events = tuple(
        Event(name, spans[name], tuple(Argument(r, spans[r]) for r in roles if r in spans))
        for name, roles in SCHEMA.event_types.items()
        if name in spans
    )
    return Sentence(identifier, "toy", text.strip(), events)


def save_tiny_encoder(folder, width=32, positions=64, architecture="bert"):
    """Random weights, so it needs no download. Other words are spelled a letter at a time."""
    import torch
    from transformers import AutoConfig, AutoModel, BertTokenizer

    phrases = [*PATTERNS, *(words for each in FILLERS.values() for words in each)]
    pieces = {*" ".join(phrases).lower().split(), *string.ascii_lowercase, *string.punctuation}
    pieces |= {f"##{letter}" for letter in string.ascii_lowercase}
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(pieces)]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(vocabulary)}).save_pretrained(folder)
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(vocabulary),
        hidden_size=width,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=2 * width,
        max_position_embeddings=positions,
        pad_token_id=0,
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder
