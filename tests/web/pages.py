"""What a person does on the pages."""

from playwright.sync_api import expect


def button(area, name):
    return area.get_by_role("button", name=name, exact=True)


def press(area, *names):
    for name in names:
        button(area, name).click()


def double_tap(page, target):
    expect(target).to_be_enabled()
    place = target.bounding_box()
    page.mouse.dblclick(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2, delay=40)


def connected(dashboard):
    expect(dashboard.locator("#home output")).not_to_have_text("–")
    return dashboard


def go_to(dashboard, tab):
    dashboard.get_by_role("link", name=tab).click()


def names(page):
    return page.locator(".card .name")


def overflows(page):
    return page.evaluate(
        """() => [document.documentElement, ...document.querySelectorAll("dialog[open], section")]
            .some((one) => one.scrollWidth > one.clientWidth)"""
    )
