import os

from django.core.wsgi import get_wsgi_application

from annotator.core.sqlite.write_lock import WriteLock

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
WriteLock.in_web_process = True
application = get_wsgi_application()
