import pytest

from tests.extraction.toy import SCHEMA, save_tiny_encoder, toy_sentences


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def toy_model(tiny_encoder, tmp_path_factory):
    """The folder of a model that has learned the toy sentences."""
    from extraction.training.recipe import Recipe
    from extraction.training.train import train

    folder = tmp_path_factory.mktemp("model")
    recipe = Recipe(encoder=str(tiny_encoder), epochs=15)
    train(SCHEMA, toy_sentences(50), toy_sentences(50, seed=1), folder, recipe)
    return folder
