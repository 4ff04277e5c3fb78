from django.apps import AppConfig
from django.db.models.signals import post_save


class LearningConfig(AppConfig):
    name = "annotator.learning"

    def ready(self) -> None:
        from annotator.corpus.models import Sentence
        from annotator.corpus.visibility import sentences_arrived
        from annotator.learning import reactions

        sentences_arrived.connect(reactions.after_arrival)
        post_save.connect(reactions.after_move, Sentence)
