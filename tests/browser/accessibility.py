"""Check the page on screen with axe-core, which `npm install` puts in frontend/node_modules."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"

_RUN = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(found => ["serious", "critical"].includes(found.impact))
    .flatMap(found => found.nodes.map(node => `${found.id}: ${node.html} ${node.failureSummary}`))
"""


def serious_findings(page):
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE.read_text("utf-8"))  # not a script tag, which the pages' policy refuses
    return page.evaluate(_RUN)


def assert_accessible(page):
    """No serious finding in light or dark, and no sideways scrolling at a tablet's width."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        findings = serious_findings(page)
        assert not findings, f"In {scheme}:\n" + "\n".join(findings)
    size = page.viewport_size
    page.set_viewport_size({"width": 768, "height": 1024})
    page.evaluate(
        "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }"
    )
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(size)
    assert width <= 768, f"The page is {width} px wide on a tablet."
