from importlib.util import find_spec

from django.conf import settings
from django.urls import include, path, re_path
from django.views.decorators.cache import cache_page
from drf_spectacular.views import SpectacularJSONAPIView

from annotator.administration.shell import shell
from annotator.core import pages

# Labelling comes first: its calls are the ones that people wait for.
_apps = sorted(settings.INSTALLED_APPS, key=lambda app: app != "annotator.labelling")

urlpatterns = [
    *(
        path("", include(f"{app}.urls"))
        for app in _apps
        if app.startswith("annotator.") and find_spec(f"{app}.urls")
    ),
    path("", include("annotator.browsing.words.urls")),
    path("api/openapi.json", cache_page(600)(SpectacularJSONAPIView.as_view())),
    re_path(r"^(?:account|p/.+)?$", shell),
]

handler400 = pages.bad_request
handler404 = pages.not_found
handler500 = pages.server_error
