import re
from pathlib import Path

BUILT = Path(__file__).parents[2] / "annotator/static/app"


def bundle_bytes():
    """The size of every script that main.js can lead to. Earlier builds' files do not count."""
    sizes, names = {}, ["main.js"]
    for name in names:
        if name not in sizes:
            source = (BUILT / name).read_bytes()
            sizes[name] = len(source)
            names += re.findall(r'"\./([\w-]+\.js)"', source.decode())
    return sum(sizes.values())
