import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from foreword.report.markup import Span, mark_up
from lmcore.text.markup import syntax_for
from support.needs import need, on_posix

PROSE = """
We did not recieve the <script>document.title = "ran"</script> letter that you sent.
He wrote </pre><img src="x.png" onerror="document.title = 'ran'"> &amp; left it at that.

Marmalade granite whispers beneath reluctant turbine violins.
"""
NAME = '<b>"a".txt'


@pytest.fixture(scope="module")
def browser():
    need(path := shutil.which("chromium"), "Needs Chromium on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, run, notes):
    for path in notes.glob("*.md"):
        path.unlink()
    (notes / NAME).write_text(PROSE)
    output = notes.parent / "report.html"
    assert run("report", NAME, "-o", output).exit_code == 0
    # The page must be safe even where its policy is not enforced.
    page = browser.new_page(bypass_csp=True, offline=True, viewport={"width": 360, "height": 400})
    page.goto(output.as_uri())
    yield page
    page.close()


def style(page, selector, name):
    return page.locator(selector).first.evaluate("(node, name) => getComputedStyle(node)[name]", name)


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_the_prose_stays_text_and_nothing_is_fetched(page):
    assert page.locator("pre").text_content() == PROSE
    assert page.title() == f"What to mend in {NAME}"
    assert page.locator("script, link, b, [src], [href]:not([href^='#'])").count() == 0
    assert not re.search(r"url\(|@import", page.locator("style").text_content())
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_links_lead_to_their_places(page):
    page.locator("#hints li", has_text="receive").locator("a").first.click()
    assert page.locator(":target").text_content() == "recieve"
    page.locator("#sentences a").first.click()
    assert page.locator(":target").text_content().startswith("Marmalade granite")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_is_readable_in_either_theme_and_without_colour(page, theme):
    page.emulate_media(color_scheme=theme)
    assert (luminance(style(page, "body", "backgroundColor")) < 0.5) == (theme == "dark")
    for selector in "body", "pre", ".s1", ".s2", ".s3":
        low, high = sorted(luminance(style(page, selector, name)) for name in ("color", "backgroundColor"))
        assert (high + 0.05) / (low + 0.05) >= 4.5  # WCAG's contrast ratio, at level AA.
    assert len({style(page, f".s{shade}", "textDecorationStyle") for shade in (1, 2, 3)}) == 3
    assert page.locator("pre .s3").count()


@on_posix
def test_an_input_is_never_overwritten(run, notes):
    before = (notes / "slip.md").read_text()
    (notes.parent / "link.html").symlink_to(notes / "slip.md")
    for path, output in ("slip.md", "slip.md"), (".", "slip.md"), ("slip.md", "../link.html"):
        assert run("report", path, "-o", output).exit_code == 2
    assert (notes / "slip.md").read_text() == before


def test_only_a_report_is_replaced(run, notes):
    (notes / "other.md").write_text("My only copy.")
    assert "is not a report" in run("report", "slip.md", "-o", "other.md").stderr
    assert (notes / "other.md").read_text() == "My only copy."


def test_nothing_is_written_unasked(run, notes):
    before = set(notes.iterdir())
    for arguments in ["."], ["gone.md", "-o", "a.html"], [".", "-o", "gone/a.html"]:
        assert run("report", *arguments).exit_code == 2
    assert set(notes.iterdir()) == before


def test_a_missing_path_does_not_stop_the_page(run, notes):
    assert run("report", "gone.md", "slip.md", "-o", "../a.html").exit_code == 2
    assert "slip.md:3:12" in (notes.parent / "a.html").read_text("utf-8")


def test_a_report_in_the_workspace_can_be_written_again_and_teaches_no_slips(run, notes):
    for _ in range(2):
        assert run("report", ".", "-o", "a.html").stdout == "Wrote a.html: 1 hint in 2 files.\n"
    assert "recieve" not in syntax_for("a.html").mask((notes / "a.html").read_text("utf-8"))


def test_spans_that_overlap_still_nest():
    marked = mark_up("a <\r\nb\0", [Span(0, 3, "u", "x"), Span(2, 6, "q", "y")])
    assert marked == '<i data-line="1"></i><u x>a <q y>&lt;</q></u>\n<i data-line="2"></i>b\ufffd'
