import re

import pytest

from tests.support.arena import JUDGES
from tests.support.browser import PHONE, assert_accessible, assert_fits

expect = pytest.importorskip("playwright.sync_api", reason="needs the browser extra").expect
expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
FIRST_HALF, SECOND_HALF = f"1. It starts {MARKUP}", f"1. It ends.. {MARKUP}"


def test_start_watch_reload_cancel_resume_and_open_a_match(arena, dashboard, page, hold_answers):
    released = hold_answers(FIRST_HALF + SECOND_HALF)
    page.goto(dashboard.url)
    expect(page.locator("#estimate b")).to_contain_text("$")
    page.get_by_label("Matches", exact=True).fill("3")
    page.get_by_label("Cap, USD").fill("7")
    page.get_by_role("button", name="Start run").click()

    answers, run = page.locator(".bb-stream"), page.locator("#run")
    for _ in range(2):
        expect(answers).to_have_text([FIRST_HALF] * 2)
        expect(page.locator(".bb-tile")).to_have_count(3)
        expect(run).to_contain_text("of $7.00 cap")
        expect(page.locator("#activity li")).to_have_count(1)
        expect(page.get_by_role("button", name="Start run")).to_be_disabled()
        assert page.locator("main img, main script").count() == 0
        page.reload()

    page.get_by_role("button", name="Cancel run").click()
    expect(run).to_contain_text("You cancelled the run")
    released.set()
    page.get_by_role("button", name="Resume").click()
    expect(run).to_contain_text("The run is complete: 3 matches sealed")
    expect(page.get_by_role("button", name="Resume")).to_have_count(0)

    page.locator(".bb-tile").nth(1).click()
    line = arena.lines()[1]
    winner = line["winnerModelId"]
    expect(answers).to_have_text([FIRST_HALF + SECOND_HALF] * 2)
    expect(page.locator(".bb-verdict")).to_contain_text(f"{winner} wins")
    expect(page.locator(".bb-answer.bb-won")).to_contain_text(f"→ {round(line['eloAfter'][winner])}")
    expect(page.locator(".bb-panel .bb-cast")).to_have_count(3)
    assert not [judge for judge in JUDGES if judge in page.content()]

    page.get_by_role("link", name="Read the judges' reasons").click()
    expect(page.locator(".bb-reason")).to_have_text(["It is right."] * 3)
    expect(page.locator("main")).to_contain_text(line["matchId"])
    page.get_by_role("button", name="Show as written").first.click()
    expect(page.locator("[data-answer] pre")).to_have_text(FIRST_HALF + SECOND_HALF)
    assert page.locator("main img, main script").count() == 0


def test_the_views_follow_the_command_line_and_keep_their_place(arena, dashboard, page):
    page.goto(f"{dashboard.url}/leaderboard")
    expect(page.locator("main")).to_contain_text("No matches yet")
    arena.run("--matches", 3)
    expect(page.locator(".bb-board tbody tr")).to_have_count(3)
    page.get_by_role("button", name="Model").click()
    arena.run("--matches", 3, "--seed", "more")
    expect(page.locator(".bb-facts dd").first).to_have_text("6")
    expect(page.locator("[aria-sort]")).to_contain_text("Model")

    page.get_by_role("link", name="Matches").click()
    page.wait_for_url("**/matches")  # And so for its scripts.
    page.get_by_label("Model").first.select_option("acme/anvil-1")
    expect(page.locator(".bb-count")).to_contain_text("4 matches")
    page.go_back()
    expect(page.locator(".bb-count")).to_contain_text("6 matches")


def test_the_page_comes_back_with_the_server(arena, dashboard, start_dashboard, page, hold_answers):
    hold_answers()
    dashboard.post("runs", matches=1)
    page.goto(dashboard.url)
    expect(page.locator(".bb-tile")).to_have_count(1)
    dashboard.stop()
    expect(page.locator("#pulse")).to_have_text("Reconnecting")
    start_dashboard(arena.env, dashboard.port)
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    expect(page.locator(".bb-tile")).to_have_count(0)
    page.problems[:] = [problem for problem in page.problems if not re.search("net::ERR_", problem)]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_fits_a_phone_and_is_accessible(arena, dashboard, page, scheme):
    dashboard.play(matches=2, maxCostUsd=0.001)
    dashboard.play(matches=6)
    dashboard.page_with("6 matches", "/matches")
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme=scheme)
    match = f"/matches/reasoning/{arena.lines()[0]['matchId']}"
    views = {"/": ".bb-unfinished", "/leaderboard": ".bb-board", "/matches": ".bb-matches", match: ".bb-votes"}
    for check in (assert_fits, assert_accessible):
        for path, part in views.items():
            page.goto(dashboard.url + path)
            expect(page.locator(part)).to_be_visible()
            check(page)
