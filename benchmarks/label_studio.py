"""Label Studio, started with its telemetry off and called as its own pages call it."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import requests

from extraction.schema import movie_schema

PASSWORD = "only-for-this-benchmark"
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}


class Labeller:
    def __init__(self, url: str, name: str, project: int = 0) -> None:
        self.url, self.project = url, project
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.get(f"{url}/user/signup/", timeout=600)
        form = {"email": f"{name}@example.com", "password": PASSWORD}
        form["csrfmiddlewaretoken"] = self.http.cookies["csrftoken"]
        self.http.post(f"{url}/user/signup/", data=form, allow_redirects=False, timeout=600)

    def post(self, path: str, **options: Any) -> Any:
        response = self.http.post(f"{self.url}/api/{path}", timeout=600, **options)
        if not response.ok:
            raise RuntimeError(f"{path}: {response.status_code}")
        return response.json()

    def create_project(self) -> None:
        schema = movie_schema()
        labels = "".join(f'<Label value="{name}"/>' for name in [*schema.event_types, "Argument"])
        roles = "".join(f'<Relation value="{role}"/>' for role in schema.roles)
        config = (
            f'<View><Text name="text" value="$text"/><Relations>{roles}</Relations>'
            f'<Labels name="label" toName="text">{labels}</Labels></View>'
        )
        settings = {"title": "Events", "maximum_annotations": 2, "label_config": config}
        self.project = self.post("projects", json=settings)["id"]

    def upload(self, texts: Sequence[str], events: Any = None) -> None:
        labelled = {"annotations": [{"result": _regions(events)}] * 2} if events else {}
        tasks = json.dumps([{"data": {"text": text}, **labelled} for text in texts])
        base = f"projects/{self.project}"
        sent = self.post(f"{base}/import?commit_to_project=false", files={"tasks.json": tasks})
        again = {"file_upload_ids": sent["file_upload_ids"], "files_as_tasks_list": False}
        assert self.post(f"{base}/reimport", json=again)["task_count"] == len(texts)

    def export(self) -> int:
        url = f"{self.url}/api/projects/{self.project}/export?exportType=JSON"
        return len(self.http.get(url, timeout=600).json())

    def next(self) -> Any:
        path = f"dm/actions?id=next_task&project={self.project}"
        return self.post(path, json={"project": str(self.project)})

    def submit(self, task: Any, events: Any) -> None:
        answer = {"result": _regions(events), "unique_id": task.get("unique_lock_id")}
        self.post(f"tasks/{task['id']}/annotations?project={self.project}", json=answer)


def _regions(events: Any) -> list[dict[str, Any]]:
    """Label Studio holds an event as labelled spans joined by relations."""

    def region(span: Any, label: str) -> dict[str, Any]:
        value = {key: span[key] for key in ("start", "end", "text")} | {"labels": [label]}
        names = {"type": "labels", "from_name": "label", "to_name": "text"}
        return {"id": span["text"], "value": value, **names}

    regions = []
    for event in events:
        regions.append(region(event["trigger"], event["type"]))
        for argument in event["arguments"]:
            ends = {"from_id": event["trigger"]["text"], "to_id": argument["text"]}
            relation = {"type": "relation", "direction": "right", "labels": [argument["role"]]}
            regions += [region(argument, "Argument"), relation | ends]
    return regions


@contextmanager
def label_studio(program: Path) -> Iterator[tuple[str, int]]:
    """Its address and process id."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        program,
        "start",
        "--no-browser",
        "--internal-host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with TemporaryDirectory() as data, (Path(data) / "log").open("w") as log:
        environment = {**os.environ, **OFFLINE, "LABEL_STUDIO_BASE_DATA_DIR": data}
        environment.pop("DJANGO_SETTINGS_MODULE", None)
        with subprocess.Popen(command, env=environment, stdout=log, stderr=log) as server:
            try:
                while server.poll() is None:
                    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                        break
                    time.sleep(0.5)
                yield f"http://127.0.0.1:{port}", server.pid
            finally:
                server.kill()
