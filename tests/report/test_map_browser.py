"""The map in real Chromium, opened from disk."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from plangate.cli import main
from plangate.evidence import Evidence
from plangate.gate import run_rules
from plangate.presence.types import UNCHANGED, Presence, Statement
from plangate.project.opening import open_project
from plangate.report.map import render
from tests.plans import LONG, OTHER, THIRD, TUNE, files, plan, ref, text, up

MARKUP = '</script><img src=x onerror="document.title=1"><b>$style</b><!--'
OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)
VIEWS = ("graph", "themes", "links", "matrix", "cues", "problems")
LISTEN_IN = """
window.sounded = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) {
  sounded.push([Math.round(69 + 12 * Math.log2(this.frequency.value / 440)), when]);
  start.call(this, when);
};
"""


def write_plans(folder, texts):
    (folder / "plans").mkdir()
    for name, content in texts.items():
        (folder / name).write_text(content, encoding="utf-8")
    return folder / "plans"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("there is no chromium on PATH, so the map was not tested in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*OFFLINE.split(), "--disable-sync"])


@pytest.fixture(scope="module")
def soundtrack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("soundtrack")
    texts = files(
        plan("MAIN", LONG, theme_id="HERO"),
        plan("FINALE", LONG, ref("HERO") | {"why": MARKUP}),
        plan("SEA", THIRD),
        plan("TAVERN", [40, *up(THIRD, 2)], durations=[1, 2, 1, 1, 1, 1, 1, 1, 1]),
        plan("OLD", OTHER),
        plan("OLDER", OTHER),
    )
    texts["plans/odd.yaml"] = text(plan("<b>ID</b>", TUNE, parent={"parent": MARKUP}))
    texts["plans/torn.yaml"] = "cue_id: TORN\nhook: {head_cell: <b>x</b>}"
    plans = write_plans(folder, texts)
    main(["baseline", str(plans), "--pair", "OLD", "OLDER", "--reason", MARKUP])
    evidence = Evidence(open_project([plans]))
    cue = next(cue for cue in evidence.project.cues if cue.id == "MAIN")
    statements = (
        Statement(0, 8, 0, 1, UNCHANGED, MARKUP, 1),
        Statement(20, 36, 5, 2, ("augmented",), "Horn", 6),
    )
    written = {cue: Presence(statements, 40, "beats", 0.5)}
    heard = {cue: Presence((Statement(65, 70, 0, 1, UNCHANGED),), 130, "seconds")}
    (folder / "map.html").write_text(render(evidence, run_rules(evidence), written, heard), encoding="utf-8")
    return folder / "map.html"


@pytest.fixture
def visit(browser, soundtrack):
    """Opens a map. Any complaint in the console, and any request but the page's own, fails the test."""
    pages, trouble = [], []

    def open_page(file=soundtrack, width=1400, **settings):
        page = browser.new_page(viewport={"width": width, "height": 800}, **settings)
        pages.append(page)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))
        page.add_init_script(LISTEN_IN)
        page.goto(file.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_links_differ_by_line_and_by_shape(visit):
    looks = visit().evaluate(
        """["declared", "undeclared", "accepted"].map((kind) => [
          getComputedStyle(document.querySelector(`.plot .${kind} .line`)).strokeDasharray,
          document.querySelector(`.plot .${kind} .mark`).getAttribute("d"),
        ])"""
    )
    assert [len(set(some)) for some in zip(*looks, strict=True)] == [3, 3]


def test_it_opens_on_a_finding_whose_passage_plays(visit):
    page = visit()
    expect(page.locator("#panel h2")).to_have_text("TAVERN and SEA")
    expect(page.locator("#panel .note.shared")).to_have_count(2 * len(THIRD))
    expect(page.locator("#panel pre")).to_contain_text("partner: SEA")
    button = page.get_by_role("button", name="Play TAVERN")
    button.click()
    expect(page.locator(".note.sounding")).to_have_count(1)
    pitches, times = zip(*page.evaluate("sounded"), strict=True)
    assert list(pitches) == up(THIRD, 2)
    assert times[1] - times[0] == pytest.approx(2 * (times[2] - times[1]))
    button.click()
    expect(button).to_have_attribute("aria-pressed", "false")
    expect(page.locator(".note.sounding")).to_have_count(0)


def test_it_works_by_keyboard(visit):
    page = visit()
    title, focused = page.locator("#panel h2"), page.locator(":focus")
    press(page, "Tab", "Tab", "Tab", "Tab", "ArrowDown", "Enter")
    expect(title).to_have_text("TAVERN")
    press(page, "Tab", "Space")
    expect(focused).to_have_attribute("aria-pressed", "true")
    press(page, "Escape")
    expect(page.locator(".node:focus")).to_have_text("TAVERN")
    press(page, "/", *"old", "Shift+Tab", "ArrowRight", "ArrowRight")
    expect(page.locator("#view .row")).to_have_count(1)
    press(page, "ArrowRight", "Tab", "Tab", "Tab", "ArrowRight", "ArrowUp", "Enter")
    expect(title).to_have_text("OLDER and OLD")


def test_plan_text_stays_text(visit):
    page = visit()
    shown = 0
    for view in VIEWS:
        page.click(f"#tab-{view}")
        shown += page.evaluate(
            """(markup) => [...document.querySelectorAll("#view [data-opens]")].filter((one) => {
              one.dispatchEvent(new MouseEvent("click", {bubbles: true}));
              if (document.querySelector("img, b")) throw Error("markup became elements");
              return document.getElementById("panel").textContent.includes(markup);
            }).length""",
            MARKUP,
        )
    assert shown > 8
    assert page.title() == "Leitmotif map"
    expect(page.locator("#view")).to_contain_text("<b>x</b>")


def test_the_policy_allows_only_the_page_itself(visit):
    policy = visit().locator("meta[http-equiv=Content-Security-Policy]").get_attribute("content")
    sources = [source for directive in policy.split("; ") for source in directive.split()[1:]]
    assert policy.startswith("default-src 'none'")
    assert all(source == "'none'" or source.startswith("'sha256-") for source in sources)


def test_statements_stand_where_they_fall(visit):
    page = visit()
    page.click("#tab-cues")
    page.locator("#view .row", has_text="MAIN").click()
    track = page.locator("#view .track").first.bounding_box()
    block = page.locator("#view .track .transformed").bounding_box()
    assert (block["x"] - track["x"]) / track["width"] == pytest.approx(0.5, abs=0.01)
    assert block["width"] / track["width"] == pytest.approx(0.4, abs=0.01)
    for words in ("1 return, 100% transformed, 2.0 a minute", "Bar 6", "In the render: stated once", "1:05"):
        expect(page.locator("#panel")).to_contain_text(words)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_in_each_scheme(visit, scheme):
    paper, *inks = visit(color_scheme=scheme).evaluate(
        """["paper", "ink", "quiet", "green", "red", "amber"].map((name) => {
          document.body.style.color = `var(--${name})`;
          const [r, g, b] = getComputedStyle(document.body).color.match(/\\d+/g).map((v) => (v / 255) ** 2.2);
          return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        })"""
    )
    assert min(paper / ink if scheme == "light" else ink / paper for ink in inks) >= 4.5


def test_it_fits_a_narrow_screen(visit):
    page = visit(width=340)
    for view in reversed(VIEWS):
        page.click(f"#tab-{view}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, view
    expect(page.locator("#view")).to_contain_text("1 plan can’t be read")
    expect(page.locator("#panel")).to_be_hidden()
    page.locator(".node", has_text="TAVERN").click()
    page.locator("#panel .row").click()
    expect(page.locator("#panel .roll")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Back to the map").click()
    expect(page.locator(".node:focus")).to_have_text("TAVERN")


def test_a_large_soundtrack_unfolds_with_no_name_covered(visit, tmp_path):
    themes = {"A": LONG, "B": THIRD}
    plans = [plan(f"{name}_THEME", cell, theme_id=name) for name, cell in themes.items()]
    plans += [plan(f"{name}_{n:03}", cell, ref(name)) for name, cell in themes.items() for n in range(148)]
    plans += [plan("BOTH", OTHER, ref("A"), ref("B")), plan("COPY", LONG)]
    main(["report", str(write_plans(tmp_path, files(*plans))), "--out", str(tmp_path / "map.html")])
    page = visit(tmp_path / "map.html")
    assert page.locator(".node").count() < 30
    expect(page.locator(".node", has_text="COPY")).to_be_visible()
    for _ in themes:
        page.locator(".cluster .more").first.click()
    expect(page.locator(".node:not([data-guest])")).to_have_count(302)
    assert not page.evaluate(
        """[...document.querySelectorAll(".node")].map((node) => node.getBoundingClientRect()).some((a, at, all) =>
          all.slice(0, at).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom))"""
    )
    page.click("#tab-matrix")
    page.locator(".cells").focus()
    press(page, "PageDown", "PageDown", "ArrowRight", "ArrowRight", "Enter")
    expect(page.locator("#panel")).to_contain_text("a passage that many cues have")
