"""Settings come from the environment. With none set, everything lives in one local folder."""

from pathlib import Path

from django.http.request import split_domain_port

from annotator.core import environment
from annotator.core.home import home_folder, stored_secret_key

PACKAGE = Path(__file__).parent
HOME = home_folder()
DEMO = environment.text("SCENEMARK_DEMO") == "1"
_site = environment.site()
SITE_URL = f"{_site.scheme}://{_site.netloc}"
HTTPS = _site.scheme == "https"
PROXY = environment.text("SCENEMARK_PROXY", "127.0.0.1" if HTTPS else "")
PROXY_COUNT = environment.number("SCENEMARK_PROXY_COUNT", 1)

SECRET_KEY = environment.text("SCENEMARK_SECRET_KEY") or stored_secret_key(HOME)
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", split_domain_port(_site.netloc)[0]]
ALLOWED_HOSTS += environment.text("SCENEMARK_HOSTS").replace(",", " ").split()
CSRF_TRUSTED_ORIGINS = [SITE_URL.lower()]
CSRF_FAILURE_VIEW = "annotator.core.pages.stale_form"
SESSION_COOKIE_NAME = "scenemark_demo" if DEMO else "scenemark"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_SSL_HOST = _site.netloc
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "rest_framework",
    "drf_spectacular",
    "annotator.accounts",
    "annotator.projects",
    "annotator.jobs",
    "annotator.corpus",
    "annotator.labelling",
    "annotator.labelling.guidance",
    "annotator.labelling.linking",
    "annotator.importing",
    "annotator.importing.screening",
    "annotator.learning",
    "annotator.quality",
    "annotator.quality.pilots",
    "annotator.releases",
    "annotator.browsing",
    "annotator.administration",
]

MIDDLEWARE = [
    "annotator.administration.middleware.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotator.administration.middleware.observe",
    "annotator.core.middleware.content_security_policy",
    "annotator.core.middleware.refuse_nul",
    "annotator.core.middleware.size_limit",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "annotator.urls"
APPEND_SLASH = False
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE / "templates"],
        "OPTIONS": {"context_processors": ["annotator.administration.oidc.offer"]},
    }
]
STATIC_URL = "/static/"
STATIC_ROOT = PACKAGE / "static"
WHITENOISE_MAX_AGE = 0  # main.js keeps its name across upgrades
WHITENOISE_IMMUTABLE_FILE_TEST = r"-[A-Z0-9]{8}\.js$"  # the other scripts carry a hash
MEDIA_ROOT = HOME / "files"
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    "films": {  # what the resolver read
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": HOME / "cache" / "films",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 2000},
    },
}
S3_BUCKET = environment.text("SCENEMARK_S3_BUCKET")
if S3_BUCKET:
    STORAGES = {"default": {"BACKEND": "annotator.core.buckets.Bucket"}}
DATA_UPLOAD_MAX_NUMBER_FILES = 2000
MAX_UPLOAD_MB = environment.number("SCENEMARK_MAX_UPLOAD_MB", 1024)

STARTER = environment.choice("SCENEMARK_STARTER", "on", "off") == "on"
# The time that a retrain may fill. By default it grows with the labels.
RETRAIN_MINUTES = (
    environment.number("SCENEMARK_RETRAIN_MINUTES", 1)
    if environment.text("SCENEMARK_RETRAIN_MINUTES")
    else None
)

DATABASES = {"default": environment.database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = environment.text("REDIS_URL")
environment.address("REDIS_URL", "redis", "rediss")

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "/demo" if DEMO else "/signin"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "/signin"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
]
OIDC_ISSUER = environment.text("SCENEMARK_OIDC_ISSUER")
OIDC_CLIENT_ID = environment.text("SCENEMARK_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = environment.text("SCENEMARK_OIDC_CLIENT_SECRET")
OIDC_NAME = environment.text("SCENEMARK_OIDC_NAME", "single sign-on")
OIDC_AUTH_METHOD = environment.choice(
    "SCENEMARK_OIDC_AUTH_METHOD", "auto", "client_secret_basic", "client_secret_post"
)

globals().update(environment.mail())
DEFAULT_FROM_EMAIL = environment.text("SCENEMARK_MAIL_FROM", f"scenemark@{_site.hostname}")

TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.accounts.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["annotator.core.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "annotator.core.openapi.Schema",
    "EXCEPTION_HANDLER": "annotator.core.error_responses.answer_error",
    "URL_FORMAT_OVERRIDE": None,  # `format` names a dataset format here
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Scenemark",
    "VERSION": "1",
    "DESCRIPTION": """Make event-extraction datasets.

Create a project and post scripts to its `imports`. People then take sentences from its `queues` and
submit each assignment: a verdict in the filter, and events elsewhere. Two equal answers are
accepted, and two that differ go to adjudication. `exports` and `releases` give the accepted labels.

Send `Authorization: Token SECRET`. `scenemark user add NAME --project SLUG --token` prints one.
A 202 answer is a job: ask `/api/jobs/{id}` until it is done, failed or cancelled.
Offsets count Unicode code points, and `end` is exclusive. `"events": []` means "no event".

Calls whose `x-stability` is `stable` are a promise to scripts. Those marked `pages` serve
Scenemark's own pages, and may change in any version.""",
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": [
        "annotator.core.openapi.add_components",
        "annotator.core.openapi.mark_stability",
    ],
    "COMPONENT_SPLIT_REQUEST": True,
}

METRICS_TOKEN = environment.text("SCENEMARK_METRICS_TOKEN")
_log = environment.choice("SCENEMARK_LOG", "text", "json")
_FORMATS = {
    "text": {"format": "%(asctime)s %(levelname)s %(message)s"},
    "json": {
        "()": "pythonjsonlogger.json.JsonFormatter",
        "fmt": "%(levelname)s %(name)s %(process)s %(message)s",
        "rename_fields": {"levelname": "level", "name": "logger"},
        "timestamp": "time",
    },
}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"chosen": _FORMATS[_log]},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "chosen"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "annotator": {"level": "INFO" if _log == "json" else "WARNING"},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
