"""Draw a simulation's two curves, as text or as SVG."""

import math
from collections.abc import Iterator, Sequence

from extraction.events import Json

BAR = 50  # characters at an F1 of 1
WIDTH, HEIGHT, LEFT, TOP, MARGIN = 340, 240, 50, 50, 50  # of each panel, in pixels
LOOKS = {"active": 'stroke="#4f4fcc"', "random": 'stroke="#b45309" stroke-dasharray="6 4"'}
AXES = {"sentences": "Sentences labelled", "actions": "Editor actions"}


def argument_f1(point: Json) -> float:
    return float(point["scores"]["argument_cls"]["f1"])


def as_text(points: Sequence[Json]) -> str:
    lines = [f"{'sentences':>9} {'order':<6} {'actions':>8}  argument classification F1"]
    for point in sorted(points, key=lambda point: (point["sentences"], point["order"])):
        f1, order = argument_f1(point), point["order"]
        bar = ("#" if order == "active" else "-") * round(BAR * f1)
        lines.append(f"{point['sentences']:>9,} {order:<6} {point['actions']:>8,}  {bar} {f1:.1%}")
    return "\n".join(lines)


def as_svg(points: Sequence[Json]) -> str:
    step = LEFT + WIDTH + MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * step}" '
        f'height="{TOP + HEIGHT + MARGIN}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LEFT}" y="24" font-weight="bold">Argument classification F1</text>',
    ]
    for place, (order, look) in enumerate(LOOKS.items()):
        x = step + LEFT + 130 * place
        parts.append(f'<path d="M{x} 20h28" stroke-width="2" {look}/>')
        parts.append(f'<text x="{x + 34}" y="24">{order} order</text>')
    for place, axis in enumerate(AXES):
        parts += [f'<g transform="translate({place * step + LEFT} {TOP})">', *_panel(points, axis)]
        parts.append("</g>")
    return "\n".join([*parts, "</svg>\n"])


def _panel(points: Sequence[Json], axis: str) -> Iterator[str]:
    scores = [100 * argument_f1(point) for point in points]
    low, high = 10 * math.floor(min(scores) / 10), 10 * math.floor(max(scores) / 10) + 10
    furthest = max(1, *(point[axis] for point in points))
    power = 10 ** max(math.floor(math.log10(furthest / 5)), 0)
    tick = next(power * times for times in (1, 2, 5, 10) if 5 * power * times >= furthest)
    right = tick * math.ceil(furthest / tick)

    def at(x: float, y: float) -> tuple[int, int]:
        return round(WIDTH * x / right), round(HEIGHT * (high - y) / (high - low))

    for score in range(low, high + 1, 10):
        _, y = at(0, score)
        yield f'<path d="M0 {y}h{WIDTH}" stroke="#ddd"/>'
        yield f'<text x="-8" y="{y + 4}" text-anchor="end">{score}</text>'
    for cost in range(0, right + 1, tick):
        yield f'<text x="{at(cost, 0)[0]}" y="{HEIGHT + 18}" text-anchor="middle">{cost:,}</text>'
    yield f'<text x="{WIDTH // 2}" y="{HEIGHT + 38}" text-anchor="middle">{AXES[axis]}</text>'
    for order, look in LOOKS.items():
        own = [at(p[axis], 100 * argument_f1(p)) for p in points if p["order"] == order]
        path = " ".join(f"{x},{y}" for x, y in own)
        yield f'<polyline points="{path}" fill="none" stroke-width="2" {look}/>'
        yield from (f'<circle cx="{x}" cy="{y}" r="3"/>' for x, y in own)
