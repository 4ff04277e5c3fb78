"""Background work. The job table is the truth; a Celery message only carries an id."""
