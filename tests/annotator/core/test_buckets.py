"""S3, played by moto on loopback."""

import io
from zipfile import ZipFile

import boto3
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from moto.server import ThreadedMotoServer

from annotator.administration.backups import back_up
from annotator.corpus.models import Sentence
from annotator.jobs import supervisor
from annotator.jobs.models import UNFINISHED, Job
from tests.services import until
from tests.support import EXAMPLE, SHOOTS, accept


@pytest.fixture
def bucket(settings, monkeypatch):
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "no_proxy": "127.0.0.1",
        "SCENEMARK_S3_BUCKET": "labels/lab",
    }.items():
        monkeypatch.setenv(name, value)
    settings.S3_BUCKET = "labels/lab"
    settings.STORAGES = {"default": {"BACKEND": "annotator.core.buckets.Bucket"}}
    yield boto3.Session().resource("s3").create_bucket(Bucket="labels")
    server.stop()


def test_a_worker_and_the_server_share_only_the_bucket(shared_database, bucket, admin, tmp_path):
    def finish(response):
        assert response.status_code == 202, response.content
        job = until(
            Job.objects.filter(pk=response.json()["id"]).exclude(state__in=UNFINISHED).first
        )
        assert (job.state, job.error) == ("done", "")

    with supervisor.workers(["light"]):
        rows = SimpleUploadedFile("rows.csv", f"text\n{EXAMPLE}\n".encode())
        finish(admin.post(f"{admin.base}/imports", {"files": rows}, format="multipart"))
        accept(Sentence.objects.get(), SHOOTS)
        finish(admin.post(f"{admin.base}/releases", {"name": "first"}))

    release = admin.get(f"{admin.base}/releases/first/download").getvalue()
    assert ZipFile(io.BytesIO(release)).testzip() is None
    [key] = [stored.key for stored in bucket.objects.all()]
    assert key.startswith("lab/releases/") and default_storage.exists(key.removeprefix("lab/"))
    assert admin.get("/readyz").json()["storage"] is True
    back_up(tmp_path / "backup.zip")
    assert ZipFile(tmp_path / "backup.zip").read(key.replace("lab/", "files/")) == release
