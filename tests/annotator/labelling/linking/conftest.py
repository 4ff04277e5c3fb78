import pytest

from tests.annotator.linkers import linking_film


@pytest.fixture
def film(project):
    return linking_film(project)
