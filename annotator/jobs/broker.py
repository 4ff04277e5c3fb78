"""The Celery app, made on first use so that a web process that sends nothing never loads it."""

import logging
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

from annotator.jobs.models import Job

if TYPE_CHECKING:
    from celery import Celery

TASK = "scenemark.run_job"

logger = logging.getLogger(__name__)


@cache
def celery_app() -> "Celery":
    from celery import Celery

    app = Celery("scenemark", broker=settings.BROKER_URL, fixups=[])
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"polling_interval": 0.2},
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    return app


def send(job: Job) -> None:
    try:
        app = celery_app()
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            app.send_task(TASK, args=[job.pk], queue=job.queue, connection=connection)
    except Exception:  # the job is safe in its table, and a worker's sweep sends it again
        logger.warning("The broker did not take job %s.", job.pk, exc_info=True)
