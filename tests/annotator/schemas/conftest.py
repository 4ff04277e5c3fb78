import pytest


@pytest.fixture
def change(project, admin):
    """`change("rename_type", "Fight", to="Brawl")` returns what the preview said it would touch."""

    def apply(action, name, **more):
        edit = {"action": action, "name": name, **more}
        impact = admin.post(f"{admin.base}/schema/preview", edit)
        response = admin.post(f"{admin.base}/schema/changes", edit)
        assert response.status_code == 201, response.content
        project.refresh_from_db()
        return impact.json()

    return apply
