"""Move between pages as a person does."""


def go(page, entry, tab=None):
    """Click an entry of the navigation, and then one of its tabs."""
    page.get_by_role("navigation", name="Main").get_by_role("link", name=entry, exact=True).click()
    if tab:
        tabs = page.get_by_role("navigation", name="Tabs")
        tabs.get_by_role("link", name=tab, exact=True).click()


def sign_in_again(page, name, password):
    """Follow the notice of an expired login. The tab that it opens closes by itself."""
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Sign in again").click()
    tab = opened.value
    tab.get_by_label("Username").fill(name)
    tab.get_by_label("Password").fill(password)
    with tab.expect_event("close"):
        tab.get_by_role("button", name="Sign in").click()
