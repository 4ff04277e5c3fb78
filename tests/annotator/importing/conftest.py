import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

BARN = """\
INT. BARN - NIGHT

Mia grabs the fire
axe. Rex shoots the lock.

                    MIA
          Get down! It is Dr. Ames.

The wind is cold.

EXT. YARD - DAWN

Mia runs to the gate.
"""


@pytest.fixture
def barn():
    return BARN


@pytest.fixture
def send(admin):
    """Upload {name: text or bytes}, and leave the job queued."""

    def send(files, **form):
        uploads = [
            SimpleUploadedFile(name, data if isinstance(data, bytes) else data.encode())
            for name, data in files.items()
        ]
        return admin.post(f"{admin.base}/imports", {"files": uploads, **form}, format="multipart")

    return send


@pytest.fixture
def upload(admin, send, run_jobs):
    """Upload, run the job, and give each file's report by its name."""

    def upload(files, **form):
        response = send(files, **form)
        assert response.status_code == 202, response.content
        job = run_jobs()[0]
        assert job.state == "done", job.error
        return {row["name"]: row for row in admin.get(f"{admin.base}/imports/{job.pk}").json()}

    return upload


@pytest.fixture
def script_url(admin, upload):
    """The barn script, with every sentence waiting for annotation."""
    report = upload({"barn.txt": BARN}, skip_screening=True)["barn.txt"]
    return f"{admin.base}/scripts/{report['script']}"
