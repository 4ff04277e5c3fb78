"""The Celery app, made on first use so that a web process that sends nothing never loads it."""

import logging
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.conf import settings

from annotator.core.locks import exclusive
from annotator.jobs.models import Job, JobQueue

if TYPE_CHECKING:
    from celery import Celery

TASK = "scenemark.run_job"
REDIS_OPTIONS = {"socket_connect_timeout": 3, "socket_timeout": 10, "socket_keepalive": True}

logger = logging.getLogger(__name__)


@cache
def celery_app() -> "Celery":
    from celery import Celery

    app = Celery("scenemark", broker=_redis_broker() or _embedded_broker(), fixups=[])
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options=REDIS_OPTIONS if settings.REDIS_URL else {},
        worker_cancel_long_running_tasks_on_connection_loss=True,  # none is acknowledged late
        # No limit: a message that could not be acknowledged would count against it for ever.
        # A solo worker fetches nothing during a job, so it keeps no message from the others.
        worker_prefetch_multiplier=0,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    return app


def _redis_broker() -> str:
    """Celery would accept any certificate, unless the address itself says otherwise."""
    url = urlsplit(settings.REDIS_URL)
    if url.scheme != "rediss":
        return settings.REDIS_URL
    options = {"ssl_cert_reqs": "required", **dict(parse_qsl(url.query))}
    return url._replace(query=urlencode(options)).geturl()


def _embedded_broker() -> str:
    from kombu.transport.sqlalchemy import Transport
    from sqlalchemy import URL

    # As a transport option, it would be passed on to SQLAlchemy, which refuses it.
    Transport.polling_interval = 0.2
    return f"sqla+{URL.create('sqlite', database=str(settings.HOME / 'broker.sqlite3'))}"


@cache
def prepare_broker() -> None:
    """The embedded broker makes its tables without a lock, and keeps what it has delivered."""
    if not settings.REDIS_URL:
        with exclusive("broker"), celery_app().connection_for_write() as connection:
            channel: Any = connection.default_channel
            for queue in JobQueue.values:
                channel.queue_declare(queue)
            channel.session.query(channel.message_cls).filter_by(visible=False).delete()
            channel.session.commit()


def ping() -> None:
    """Connect as a job's message would. Raises if the broker cannot be reached or trusted."""
    if settings.REDIS_URL:
        with celery_app().connection_for_write(transport_options={"max_retries": 0}) as connection:
            channel: Any = connection.default_channel
            channel.client.ping()


def send(job: Job) -> None:
    try:
        app = celery_app()
        prepare_broker()
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            app.send_task(TASK, args=[job.pk], queue=job.queue, connection=connection)
    except Exception as error:  # the job is safe in its table, and a sweep sends it again
        logger.warning("The broker did not take job %s: %s", job.pk, error)
