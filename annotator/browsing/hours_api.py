"""Hours over a range of dates, for the page and as a sheet to pay from."""

from datetime import date, datetime, time, timedelta
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypedDict
from zoneinfo import ZoneInfo

from django.http import FileResponse
from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.browsing.progress import ForecastJson, hours_left, labels_by_day
from annotator.browsing.sheet import WRITERS
from annotator.core.api import checked, documented
from annotator.corpus.models import Sentence
from annotator.projects.access import ProjectView
from annotator.projects.models import Project
from annotator.quality.hours import KINDS, PersonHoursJson, hours_by_person
from extraction.errors import InputError
from extraction.formats.tables import Cells

YEARS = range(2000, 3000)


class HoursJson(TypedDict):
    first: date
    last: date
    zone: str
    people: list[PersonHoursJson]


class HoursAndForecastJson(HoursJson):
    forecast: ForecastJson | None  # the dashboard's
    hours_left: float | None  # of active time in the queues, at the forecast's pace


class HoursQuery(serializers.Serializer[Any]):
    first = serializers.DateField(default=None, help_text="By default, the first of the month.")
    last = serializers.DateField(default=None, help_text="It is included. By default, today.")
    zone = serializers.CharField(default="UTC", max_length=64, help_text="Such as Europe/Paris.")


class HoursSheetQuery(HoursQuery):
    type = serializers.ChoiceField(list(WRITERS), default="xlsx")


def hours_json(project: Project, first: date | None, last: date | None, zone: str) -> HoursJson:
    try:
        place = ZoneInfo(zone)
    except (KeyError, ValueError, OSError):
        raise InputError(f"{zone!r} is no time zone. Name one such as Europe/Paris.") from None
    last = last or timezone.localdate(timezone=place)
    first = first or last.replace(day=1)
    if first.year not in YEARS or last.year not in YEARS:
        raise InputError(f"The dates must lie between the years {YEARS[0]} and {YEARS[-1]}.")
    if first > last:
        raise InputError("The first day comes after the last.")
    start, end = (datetime.combine(day, time(), place) for day in (first, last + timedelta(1)))
    people = hours_by_person(project, start, end)
    return {"first": first, "last": last, "zone": zone, "people": people}


def _columns() -> list[str]:
    by_kind = (f"{kind} {part}" for kind in KINDS for part in ("answers", "hours"))
    return ["person", "role", "first day", "last day", "time zone", "active hours", *by_kind]


def _row(person: PersonHoursJson, hours: HoursJson) -> Cells:
    efforts = ((each["answers"], _in_hours(each["seconds"])) for each in person["kinds"].values())
    return [
        *(person["name"], person["role"], str(hours["first"]), str(hours["last"]), hours["zone"]),
        _in_hours(person["seconds"]),
        *(figure for both in efforts for figure in both),
    ]


def _in_hours(seconds: float) -> float:
    return round(seconds / 3600, 3)


class Hours(ProjectView):
    @documented({200: HoursAndForecastJson}, query=HoursQuery)
    def get(self, request: Request, slug: str) -> Response:
        """Each person's answers and active time in a range of days, and the work that is left."""
        hours = hours_json(self.project, **checked(HoursQuery, request))
        stages = Sentence.objects.live(self.project).by_stage()
        forecast = labels_by_day(self.project, stages)["forecast"]
        left = hours_left(self.project, forecast) if forecast else None
        return Response({**hours, "forecast": forecast, "hours_left": left})


class HoursSheet(ProjectView):
    @documented({200: bytes}, query=HoursSheetQuery)
    def get(self, request: Request, slug: str) -> FileResponse:
        """The same hours as a sheet, with a row for each person."""
        given = checked(HoursSheetQuery, request)
        suffix = given.pop("type")
        hours = hours_json(self.project, **given)
        name = f"{slug}-hours-{hours['first']}-to-{hours['last']}.{suffix}"
        with TemporaryDirectory() as folder:
            path = Path(folder, name)
            WRITERS[suffix](path, _columns(), (_row(person, hours) for person in hours["people"]))
            return FileResponse(BytesIO(path.read_bytes()), as_attachment=True, filename=name)
