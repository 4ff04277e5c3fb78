"""Health checks for a service manager or a load balancer."""

import logging
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from annotator.core.storage import listing
from annotator.jobs.broker import ping
from annotator.jobs.lifecycle import live_workers
from annotator.jobs.models import Job, JobQueue

logger = logging.getLogger(__name__)


@require_safe
def alive(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    """People can label while only the database works, so nothing else makes this a 503."""
    parts = {name: _works(name, probe) for name, probe in PARTS.items()}
    status = "ok" if all(parts.values()) else "degraded" if parts["database"] else "down"
    return JsonResponse({"status": status, **parts}, status=503 if status == "down" else 200)


def _works(name: str, probe: Callable[[], bool]) -> bool:
    try:
        return probe()
    except Exception as error:  # each client library has errors of its own
        logger.warning("Not ready, %s: %s", name, error)
        return False


def _database() -> bool:
    Job.objects.exists()
    return True


def _broker() -> bool:
    ping()
    return True


def _storage() -> bool:
    listing("")
    return True


def _workers() -> bool:
    return set(live_workers().values_list("queue", flat=True)) >= set(JobQueue.values)


PARTS = {"database": _database, "broker": _broker, "storage": _storage, "workers": _workers}
