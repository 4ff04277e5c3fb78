import pytest

from annotator.accounts.models import User


@pytest.fixture
def emile(db):
    return User.objects.create_user("Émile", "emile@example.org", "the first password")
