"""The default SRC-GAT with one of its departures from the paper taken back, to see what it adds."""

from contextlib import ExitStack, contextmanager
from dataclasses import replace
from unittest.mock import patch

import torch

from extraction.networks.network import allow
from extraction.networks.spans import SpanHead
from extraction.networks.srcgat.graph_stages import GraphBlock, Nodes, TreeStage
from extraction.networks.srcgat.kinds import SRC_GAT
from extraction.networks.srcgat.trees import children
from extraction.prediction.calibration import Calibration
from extraction.prediction.decoding import Decoder
from extraction.prediction.model import Model
from extraction.syntax.parsers import find_parser
from extraction.training.recipe import Recipe
from extraction.words import word_spans


class Filtered:
    """A model whose events pass through `keep(text, events)`."""

    def __init__(self, model, keep):
        self.model, self.keep = model, keep

    def predict(self, texts):
        texts = list(texts)
        for text, found in zip(texts, self.model.predict(texts), strict=True):
            yield replace(found, events=tuple(self.keep(text, found.events)))


def named_entities_only(model):
    """The paper's candidates: an argument must be one of the parser's named entities."""
    recipe = Recipe()
    parser = find_parser(recipe.parser, model.network.config.language, recipe.parser_folder)

    def keep(text, events):
        words = word_spans(text)
        trees = parser.parse([[text[start:end] for start, end in words]]) if events else []
        names = {(words[a].start, words[b].end) for tree in trees for a, b in tree.entities}
        for event in events:
            yield replace(event, arguments=tuple(a for a in event.arguments if a.span in names))

    return Filtered(model, keep)


def one_word_and_even_odds(model):
    """What a softmax for each word gives: triggers of one word, and no calibrated thresholds."""

    def keep(text, events):
        return (event for event in events if len(word_spans(text[slice(*event.trigger)])) == 1)

    return Filtered(Model(model.network, Decoder(Calibration(), Calibration())), keep)


class InFloat32:
    """Not the paper's, but what bfloat16 is held against."""

    def __init__(self, model):
        self.model = model

    def predict(self, texts):
        with patch("extraction.networks.device.has_bfloat16", return_value=False):
            return list(self.model.predict(texts))


DECODINGS = {
    "entities": named_entities_only,
    "softmax": one_word_and_even_odds,
    "float32": InFloat32,
}


@contextmanager
def paper_graph_layers(wanted):
    """Eq. 8-9: a word is a sigmoid of what it hears, and the span heads see nothing else.

    In the tree it hears its children alone. A leaf has none, and hears itself.
    """
    score_spans = SpanHead.forward

    def block(self, states, edges, allowed=None):
        mix, logits = self.concepts(states, allowed)
        candidates = self.candidate(states).squeeze(-1)
        gate = torch.nn.functional.logsigmoid(candidates)
        heard = self.attention(self.attention.queries(states), states, edges, mix, gate)
        return Nodes(heard.mean(2).sigmoid(), logits, candidates)

    def tree(self, states, heads, relations):
        below = children(heads)
        leaves = torch.diag_embed(~below.any(-1))
        return self.block(states, allow(below | leaves)[:, :, None])

    def head(self, words, *rest):
        nodes = torch.arange(words.shape[-1]).flip(0) < SRC_GAT.width
        return score_spans(self, words * nodes.to(words.device), *rest)

    with ExitStack() as patches:
        if wanted:
            for owner, forward in ((GraphBlock, block), (TreeStage, tree), (SpanHead, head)):
                patches.enter_context(patch.object(owner, "forward", forward))
        yield
