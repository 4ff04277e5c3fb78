from playwright.sync_api import expect

from tests.browser.desk import open_desk
from tests.support import EXAMPLE, add_sentences

SOURCE = """\
Rules
=====

| Type | Share |
| :-- | --: |
| Fight | ~~half~~ a third |

> A quote with
> - a list in it

[by reference][paper] <https://example.org/b> [script](JaVaScRiPt:alert(1)) [data](data:text/html,x)
![picture](https://example.org/c.png) <img src=x onerror=alert(1)>

[paper]: https://example.org/a
"""


def test_guidelines_are_commonmark_and_load_nothing(open_page, project, ann):
    """The fixture also fails on any breach of the content security policy."""
    project.guidelines = SOURCE
    project.save()
    prose = open_page(ann, "/p/movies/guidelines").locator(".prose")
    expect(prose.locator("h2")).to_have_text("Rules")
    expect(prose.locator("blockquote li")).to_have_text("a list in it")
    expect(prose.locator("td:has(s)")).to_have_css("text-align", "right")
    links = prose.locator("a").evaluate_all("all => all.map(a => [a.href, a.rel])")
    assert links == [[f"https://example.org/{end}", "noreferrer"] for end in ("a", "b", "c.png")]
    expect(prose).to_contain_text("<img src=x onerror=alert(1)>")
    expect(prose.locator("img")).to_have_count(0)


def test_the_guideline_is_plain_text_while_the_server_is_out_of_reach(open_page, project, ann):
    project.guidelines = SOURCE
    project.save()
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    desk.page.context.set_offline(True)
    desk.press("?")
    expect(desk.page.locator(".ed-guideline pre")).to_contain_text("| Fight |")
    desk.page.errors.clear()
