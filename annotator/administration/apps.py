from django.apps import AppConfig
from django.core import checks


class AdministrationConfig(AppConfig):
    name = "annotator.administration"

    def ready(self) -> None:
        from annotator.administration.checks import TAG, check_settings

        checks.register(check_settings, TAG, deploy=True)
