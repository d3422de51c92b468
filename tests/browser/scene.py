"""Finding a move on a scene's page as a person would: in the reply box, or else in the side."""

import re

from playwright.sync_api import expect


def box(page):
    return page.locator("#composer")


def says(label):
    """A button's name, with or without text in the box."""
    return re.compile(f"^([^:]+: )?(Post and )?{re.escape(label)}", re.I)


def settled(page, act):
    """Do something that changes the game, and wait for the page to catch up."""
    revision = page.locator("#live").get_attribute("data-revision")
    act()
    expect(page.locator("#live")).not_to_have_attribute("data-revision", revision)


def tab(page, label):
    """Choose a tab or another move, even from one of the box's menus."""
    choosers = box(page).locator("[name=attach]:enabled", has_text=label)
    expect(choosers.first).to_be_attached()
    if not choosers.filter(visible=True).count():
        box(page).locator("details.pop", has_text=label).first.locator("summary").click()
    chooser = choosers.filter(visible=True).first
    choice = chooser.get_attribute("value")
    chooser.click()
    shown = re.compile(f"^{re.escape(choice)}($|\\.)" if choice else "^$")
    if not choice.isdigit():
        expect(page.locator("#chosen")).to_have_attribute("data-choice", shown)
    else:
        expect(page.locator(f"#tabs > [value='{choice}']")).to_have_attribute(
            "aria-pressed", "true"
        )


def button(page, label):
    """The one that makes this move, once its tab is chosen."""
    makes = (
        box(page).locator("[name=move]:visible").and_(page.get_by_role("button", name=says(label)))
    )
    chooses = box(page).locator("[name=attach]:enabled", has_text=label)
    expect(makes.or_(chooses).first).to_be_attached()
    if not makes.count():
        tab(page, label)
    return makes


def fill(page, answers, within=None):
    within = within or box(page)
    for label, answer in answers.items():
        named = page.get_by_label(label, exact=True)
        field = within.locator(named).first
        for fold in within.locator("details").filter(has=named).all():
            if fold.get_attribute("open") is None and not field.is_visible():
                fold.locator("> summary").click()
        if isinstance(answer, bool):
            field.set_checked(answer)
        elif field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(answer)
        else:
            field.fill(str(answer))


def move(page, label, answers=None):
    making = button(page, label)
    fill(page, answers or {})
    settled(page, making.click)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def side(page, pane="Table"):
    """Open a pane, drawing the side up first on a phone."""
    if not page.locator("#side").is_visible():
        page.locator(".foot").get_by_role("link", name="Table").click()
    link = page.get_by_role("navigation", name="The side").get_by_role("link", name=pane)
    link.click()
    expect(link).to_have_attribute("aria-current", "true")
    return page.locator("#side")


def shut(page):
    page.keyboard.press("Escape")


def opened(within, name):
    """The form behind an offer's link, in the side or the GM's panels."""
    within.get_by_role("link", name=name, exact=True).click()
    return within.get_by_role("form", name=name, exact=True)
