from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.request import Request
from rest_framework.test import APIRequestFactory

from annotator.core.files import fetched_upload, keep, keep_upload
from annotator.core.uploads import UploadParser


def test_an_upload_keeps_its_names_and_order_and_shares_a_folder_where_it_can():
    sent = [("b.txt", b"one"), ("李.ann", b""), ("B.txt", b"three"), ("b.txt", b"four")]
    form = {"files": [SimpleUploadedFile(*file) for file in sent]}
    request = Request(APIRequestFactory().post("/", form, format="multipart"), [UploadParser()])
    with fetched_upload(keep_upload(request.FILES.getlist("files"))) as paths:
        assert [(path.name, path.read_bytes()) for path in paths] == sent
        assert paths[0].parent == paths[1].parent != paths[2].parent
    assert not paths[0].exists()


def test_the_files_of_a_job_that_version_0_1_queued_are_fetched():
    with fetched_upload({"rows.jsonl": keep(ContentFile(b"{}"))}) as [path]:
        assert (path.name, path.read_bytes()) == ("rows.jsonl", b"{}")
