import re

from drf_spectacular.openapi import AutoSchema


class Schema(AutoSchema):
    def get_operation_id(self) -> str:
        """The default drops the path's variables, so a list and one of its items would collide."""
        words = re.findall(r"\w+", self.path.removeprefix("/api/").replace("{slug}", ""))
        return "_".join([self.method.lower(), *words])

    def get_tags(self) -> list[str]:
        """By app. The default goes by the path, and files nearly everything under "projects"."""
        return [type(self.view).__module__.split(".")[1]]
