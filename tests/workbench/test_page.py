import polars as pl
from playwright.sync_api import expect

from benchmarks.workbench import serving

MARKUP = '</script><img src=x onerror="window.broken=1">'


def test_the_whole_path(browser, posts, tmp_path):
    posts.with_columns(pl.col("text") + " " + MARKUP).write_csv(tmp_path / "posts.csv")
    expect.set_options(timeout=40_000)
    with serving(tmp_path / "posts.csv", "--label", "mood") as server:
        page, trouble = browser.new_page(), []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on(
            "request",
            lambda request: request.url.startswith((server.url[:16], "blob:", "data:")) or trouble.append(request.url),
        )
        page.goto(server.url)

        def click(name, within=page):
            within.get_by_role("button", name=name).first.click()

        def go(name):
            page.get_by_role("link", name=name).first.click()

        dialog, main = page.locator("dialog"), page.locator("main")
        click("Propose themes")
        dialog.get_by_label("Name").first.fill(MARKUP)
        click("Add the ticked ones")
        click(MARKUP)
        expect(main.locator("h1")).to_have_text(MARKUP)
        click("Good example")
        expect(main).to_contain_text("Marked by you")
        click("why?")
        expect(dialog).to_contain_text("Fit")
        page.keyboard.press("Escape")
        click("Split")
        click("Split", dialog)
        expect(page.locator("#message")).to_have_text("Split.")
        page.keyboard.press("u")
        expect(page.locator("#message")).to_contain_text("Undone: Split")

        other = browser.new_page()
        other.goto(server.url)
        click("New theme", other)
        other.get_by_label("Name").fill("Late")
        page.get_by_role("searchbox").fill("Parliament votes")
        page.keyboard.press("Enter")
        expect(main.locator(".post p").first).to_contain_text("bill")
        click("Make this a theme")
        click("Save")
        expect(main.locator("h1")).to_have_text("Parliament votes")
        click("Save", other)
        expect(other.locator("#message")).to_contain_text("changed in another tab")
        other.close()

        go("Teach")
        expect(main).to_contain_text("1 post decided")
        page.keyboard.press("1")
        expect(main).to_contain_text("2 posts decided")
        go("Random sample")
        for done in range(10):
            expect(main).to_contain_text(f"{done} of 57 posts labelled")
            page.keyboard.press("2")
        expect(main).to_contain_text("The model agrees with you")
        go("Rules")
        click("Try it")
        expect(main).to_contain_text("cross-validated accuracy")
        click("Keep it")
        expect(main.get_by_role("button", name="Try again")).to_be_visible()
        go("Audit")
        click("Run the audit")
        click("Change to")
        expect(page.locator("#message")).to_have_text("Corrected.")
        go("History")
        with page.expect_download() as download:
            click("Table (CSV)")
        rows = pl.read_csv(download.value.path())
        assert (rows.height, rows["gold"].count(), (rows["corrected_label"] != rows["mood"]).sum()) == (288, 10, 1)
        assert page.evaluate("window.broken") is None
        assert not trouble
        page.close()
