import os
import shutil
from urllib.parse import urlsplit

import pytest
from hypothesis import settings as hypothesis_settings

pytest.register_assert_rewrite("tests.annotator.labelling.walk")
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def django_db_modify_db_settings_xdist_suffix():
    """Each test process has its own database already, under the name that its children expect."""


@pytest.fixture(scope="session", autouse=True)
def patient_flush():
    """A closed page's last request can deadlock with the emptying of the tables after its test."""
    from django.db import OperationalError
    from django.db.backends.base.operations import BaseDatabaseOperations

    flush = BaseDatabaseOperations.execute_sql_flush

    def flush_twice_if_needed(operations, statements):
        try:
            flush(operations, statements)
        except OperationalError:
            flush(operations, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseDatabaseOperations, "execute_sql_flush", flush_twice_if_needed)
        yield


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="drive Firefox in place of Chromium")


def pytest_itemcollected(item):
    if "browser" in item.fixturenames and not item.nodeid.startswith("tests/extraction"):
        item.add_marker("pages")


@pytest.fixture
def project(db):
    """The movie project, without random audits."""
    from annotator.administration.projects import create_project

    return create_project("movies", by=None, name="Movies", audit_share=0)


def person_fixture(name, role):
    @pytest.fixture(name=name)
    def fixture(project):
        from tests.support import Person

        return Person(project, name, role)

    return fixture


_admin = person_fixture("admin", "admin")
_ann = person_fixture("ann", "annotator")
_bo = person_fixture("bo", "annotator")
_cy = person_fixture("cy", "adjudicator")


@pytest.fixture
def run_jobs(db):
    """Call it to run every queued job in this process. It returns them, finished."""
    from annotator.jobs.execution import execute
    from annotator.jobs.lifecycle import claim
    from annotator.jobs.models import Job
    from annotator.jobs.upkeep import start_due_work, tidy_ended

    def next_job():
        tidy_ended()
        start_due_work()
        return Job.objects.filter(state="queued").order_by("pk").first()

    def run():
        done = []
        while job := next_job():
            execute(claim(job.pk, "test"))
            done.append(Job.objects.get(pk=job.pk))
        return done

    return run


@pytest.fixture
def shared_database(transactional_db, monkeypatch):
    """Child processes, commands included, use this test's database and data folder."""
    from django.db import connection

    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "annotator.settings")
    if url := os.environ["DATABASE_URL"]:
        name = connection.settings_dict["NAME"]
        monkeypatch.setenv("DATABASE_URL", urlsplit(url)._replace(path=f"/{name}").geturl())


@pytest.fixture
def workers(shared_database):
    """Real Celery workers on both queues."""
    from annotator.jobs import supervisor

    with supervisor.workers(["light", "model"]):
        yield


@pytest.fixture(scope="session")
def browser(pytestconfig):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)  # a busy machine is slow, not wrong

    def installed(*names):
        return next(filter(None, map(shutil.which, names)), None)  # None: Playwright looks for one

    with sync_playwright() as playwright:
        if pytestconfig.getoption("firefox"):
            path = installed("firefox", "firefox-esr")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            path = installed("chromium", "chromium-browser", "google-chrome")
            bars = ["--hide-scrollbars"]  # they take room on most desktops, so they must here too
            yield playwright.chromium.launch(executable_path=path, ignore_default_args=bars)


@pytest.fixture
def chromium_only(pytestconfig):
    if pytestconfig.getoption("firefox"):
        pytest.skip("Playwright cannot make touches, double clicks, drops or IME keys in Firefox")


def is_fault(message):
    """A write that its own draft overtook is refused and sent again, which the console notes."""
    refused = "status of 409" in message.text and "/api/assignments/" in message.location["url"]
    return message.type == "error" and not refused


@pytest.fixture
def open_page(browser, live_server, settings):
    """`open_page(person, "/p/movies")` gives a signed-in page. A console error fails the test.

    A test that expects errors clears `page.errors`.
    """
    from django.test import Client

    settings.SITE_URL = live_server.url
    pages = []

    def open_(person, path, **options):
        options = {"viewport": {"width": 1280, "height": 800}, **options}
        context = browser.new_context(base_url=live_server.url, **options)
        if person is not None:
            client = Client()
            client.force_login(person.user)
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
            context.add_cookies([cookie])
        page = context.new_page()
        page.errors = []
        page.on("console", lambda m: is_fault(m) and page.errors.append(m.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        pages.append(page)
        page.goto(path)
        return page

    yield open_
    for page in pages:
        page.context.close()
    assert [error for page in pages for error in page.errors] == []
