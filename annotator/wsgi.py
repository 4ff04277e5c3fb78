import os

from django.core.wsgi import get_wsgi_application

from annotator.core.sqlite.turns import Turns

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
Turns.serves_people = True
application = get_wsgi_application()
