import pytest


@pytest.fixture
def set_looks(project, admin):
    def send(**looks):
        response = admin.patch(f"{admin.base}/schema/looks", looks)
        project.refresh_from_db()
        return response

    return send


def test_looks_follow_a_rename_and_the_target_keeps_its_own_in_a_merge(project, set_looks, change):
    fight, chase = {"key": "x", "colour": "#112233"}, {"key": "y"}
    set_looks(types={"Fight": fight, "Chase": chase}, roles={"Victim": {"key": "v"}})
    assert project.schema_version == 1
    change("rename_type", "Fight", to="Brawl")
    change("merge_type", "Chase", to="Brawl")
    change("rename_role", "Victim", to="Target")
    assert project.looks == {"types": {"Brawl": fight}, "roles": {"Target": {"key": "v"}}}
    set_looks(types={"Brawl": {}})
    assert project.looks["types"] == {}


def test_roles_share_a_key_only_while_no_type_has_both(project, set_looks, change):
    set_looks(roles={"Attacker": {"key": "a"}, "Agent": {"key": "a"}})
    assert len(project.looks["roles"]) == 2
    change("merge_type", "Dining", to="Fight")
    assert project.looks["roles"] == {"Attacker": {"key": "a"}, "Agent": {}}


@pytest.mark.parametrize(
    ("looks", "cause"),
    [
        ({"types": {"Fight": {"key": "x"}, "Death": {"key": "x"}}}, "cannot both"),
        ({"roles": {"Victim": {"key": "x"}, "Weapon": {"key": "x"}}}, "cannot both"),
        ({"types": {"Fight": {"key": "?"}}}, "one letter"),
        ({"types": {"Fight": {"colour": "url(x)"}}}, "#2f86f0"),
        ({"types": {"Dance": {"key": "x"}}}, "no type 'Dance'"),
    ],
)
def test_bad_looks_are_refused(project, set_looks, looks, cause):
    assert cause in set_looks(**looks).json()["detail"]
    assert project.looks == {}
