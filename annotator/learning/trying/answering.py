"""The worker's side: keep the models that are asked about in memory, and answer from them."""

import logging
import time
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from annotator.core.prepared import Prepared
from annotator.learning.active import StoredModel
from annotator.learning.models import Question
from annotator.learning.predictors import open_predictor
from annotator.learning.trying.asking import PATIENCE_SECONDS, model_to_ask
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.events import Json, events_to_stored
from extraction.prediction.predictor import Predictor

MOST_LOADED = 2
HEAD_START = timedelta(seconds=0.3)  # for a process that has the project's model loaded
ABANDONED = timedelta(seconds=2 * PATIENCE_SECONDS)

logger = logging.getLogger(__name__)


@Prepared
def _any_waiting() -> QuerySet[Question, int]:
    return Question.objects.filter(taken=False).values_list("pk", flat=True)[:1]


class Answerer:
    def __init__(self) -> None:
        # By project, least recently used first: the model's folder and names, and the predictor.
        self.loaded: dict[int, tuple[object, Predictor]] = {}
        self.used_at: float | None = None

    def answer_next(self) -> bool:
        """Answer one question. Returns whether any was waiting."""
        if not _any_waiting():
            return False
        waiting = Question.objects.filter(taken=False)
        mine = Q(project__in=list(self.loaded)) | Q(asked_at__lt=Now() - HEAD_START)
        question = waiting.filter(mine).select_related("project").order_by("pk").first()
        if question and waiting.filter(pk=question.pk).update(taken=True):
            row = Question.objects.filter(pk=question.pk)
            row.update(answer=self._answer(question))
            unread = row.none() if question.texts else row
            if (
                unread := unread | Question.objects.filter(asked_at__lt=Now() - ABANDONED)
            ).exists():
                unread.delete()
            self.used_at = time.monotonic()
        return question is not None

    def _answer(self, question: Question) -> Json:
        try:
            model = model_to_ask(question.project)
            predictions = self._predictor(question.project, model).predict(question.texts)
            return {
                "events": [events_to_stored(each.events) for each in predictions],
                "schema_version": model.schema_version,
                "model": model.number if model.key > 0 else model.source,
            }
        except InputError as error:
            return {"error": str(error)}
        except Exception as error:  # such as a GPU that is out of memory
            logger.exception("The model of project %s could not answer.", question.project_id)
            self.loaded.pop(question.project_id, None)
            return {"error": f"The model could not answer ({type(error).__name__})."}

    def _predictor(self, project: Project, model: StoredModel) -> Predictor:
        wanted = (model.folder, model.schema_version)
        held, predictor = self.loaded.pop(project.pk, (None, None))
        if predictor is None or held != wanted:
            del predictor
            for oldest in list(self.loaded)[: max(len(self.loaded) + 1 - MOST_LOADED, 0)]:
                del self.loaded[oldest]
            with TemporaryDirectory() as local:
                predictor = open_predictor(project, model, Path(local))
            list(predictor.predict(["The first sentence takes longer than the rest."]))
        self.loaded[project.pk] = wanted, predictor
        return predictor
