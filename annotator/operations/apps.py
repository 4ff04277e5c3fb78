from django.apps import AppConfig
from django.core import checks


class Operations(AppConfig):
    name = "annotator.operations"

    def ready(self) -> None:
        from annotator.operations.checks import TAG, check_settings

        checks.register(check_settings, TAG, deploy=True)
