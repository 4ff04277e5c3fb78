import pytest

from tests.annotator.linkers import linking_film


@pytest.fixture
def film(project, monkeypatch):
    return linking_film(project, monkeypatch)
