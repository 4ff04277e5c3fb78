import pytest


@pytest.fixture
def project(project):
    """With one template, `shoot`, and no random sample."""
    project.templates.all().delete()
    project.templates.create(type="Exchange of Fire", pattern="shoot")
    project.sample_share = 0
    project.save()
    return project
