"""A real server is killed in mid-sentence."""

import subprocess
import sys
from contextlib import contextmanager

from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password

from tests.browser.desk import Desk, events
from tests.services import free_port
from tests.support import EXAMPLE, add_sentences, event


@contextmanager
def killed_afterwards(port):
    command = [
        sys.executable,
        "-m",
        "annotator.commands",
        "serve",
        "--no-workers",
        "--port",
        str(port),
    ]
    with subprocess.Popen([*command, "--processes", "1"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout.readline()
            yield
        finally:
            server.kill()


def test_the_sentence_and_its_draft_come_back(shared_database, browser, project, ann):
    add_sentences(project, EXAMPLE)
    ann.user.password = make_password("a long passphrase", hasher=PBKDF2PasswordHasher())
    ann.user.save()
    port = free_port()
    with browser.new_context() as context:
        desk = Desk(page := context.new_page())
        with killed_afterwards(port):
            page.goto(f"http://127.0.0.1:{port}/p/movies/annotate")
            page.get_by_label("Username").fill("ann")
            page.get_by_label("Password").fill("a long passphrase")
            page.keyboard.press("Enter")
            desk.shows(EXAMPLE)
            desk.mark("shoots", "Exchange of Fire", "Peter")
        desk.pick("Ruth")
        add_sentences(project, "Rex waits.", "Mia waits.")
        with killed_afterwards(port):
            page.reload()
            desk.shows(EXAMPLE)
            wanted = event(EXAMPLE, "Exchange of Fire", "shoots", Attacker="Peter", Victim="Ruth")
            assert set(desk.submit()) == events(wanted)
