"""Prometheus metrics. They are off, and their library unloaded, until a token is set."""

import os
import shutil
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe

from annotator.jobs.lifecycle import live_workers
from annotator.jobs.models import Job, JobQueue, JobState

if TYPE_CHECKING:
    from prometheus_client import Histogram, Metric

BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


@cache
def request_seconds() -> "Histogram":
    from prometheus_client import Histogram

    return Histogram(
        "scenemark_request_seconds",
        "Time taken to answer a request.",
        ["method", "route", "status"],
        buckets=BUCKETS,
        registry=None,
    )


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

    return HttpResponse(generate_latest(Collector()), content_type=CONTENT_TYPE_LATEST)


class Collector:
    def collect(self) -> Iterator["Metric"]:
        from prometheus_client.core import GaugeMetricFamily as Gauge
        from prometheus_client.multiprocess import MultiProcessCollector

        shared = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
        yield from (MultiProcessCollector(None) if shared else request_seconds()).collect()

        jobs = Gauge("scenemark_jobs", "Jobs in each state.", labels=["kind", "state"])
        for kind, state, count in Job.objects.values_list("kind", "state").annotate(Count("pk")):
            jobs.add_metric([kind, state], count)
        workers = Gauge("scenemark_workers", "Workers heard from lately.", labels=["queue"])
        wait = Gauge("scenemark_job_wait_seconds", "The oldest queued job's age.", labels=["queue"])
        now = timezone.now()
        for queue in JobQueue.values:
            workers.add_metric([queue], live_workers().filter(queue=queue).count())
            queued = Job.objects.filter(queue=queue, state=JobState.QUEUED)
            oldest = queued.aggregate(at=Min("created_at"))["at"] or now
            wait.add_metric([queue], (now - oldest).total_seconds())
        free = shutil.disk_usage(settings.HOME).free
        yield from (jobs, workers, wait)
        yield Gauge("scenemark_free_bytes", "Free space in the data folder.", free)
