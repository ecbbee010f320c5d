import polars as pl
import pytest

import topoi

MARKUP = '</td></script><img src=x onerror="window.broken=1">'


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's report, and afterwards checks that it fetched nothing and raised nothing."""
    page, trouble = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))

    def open_report(result):
        page.goto(result.save(tmp_path)[0].as_uri())
        return page

    yield open_report
    page.close()
    assert not trouble


def test_a_learning_report_keeps_names_as_text(show, tmp_path_factory):
    path = tmp_path_factory.mktemp("program") / "a.topoi"
    path.write_text("""given Vote(post, source) from "votes" open Pro(post) labels "votes" value true
        learn(F): Vote(P, F) -> Pro(P)  learn: !Pro(P)""")
    votes = pl.DataFrame({"post": range(40), "source": [MARKUP, "plain"] * 20, "true": [1, 0] * 20})
    for method, row in (("joint", "learned"), ("weak", "majority vote")):
        page = show(topoi.learn(path, method=method, facts={"votes": votes}))
        assert MARKUP in page.inner_text("body")
        assert page.locator("table.bars tbody th", has_text=row).first.is_visible()
        assert page.evaluate("window.broken") is None


def test_a_finding_opens_to_its_rows(show, audited):
    finding = show(audited).locator("details.finding", has_text="government").first
    assert not finding.locator("tbody tr").first.is_visible()
    finding.locator("summary").click()
    assert "bill" in finding.locator("tbody tr").first.inner_text()
    assert "The knowledge graph sees" in finding.inner_text()


def test_suspects_sort_and_search(show, audited):
    page = show(audited)
    page.locator("#suspects").get_by_role("button", name="Row").click()
    rows = [int(cell) for cell in page.locator("#suspects tbody td:nth-child(2)").all_inner_texts()]
    assert rows == sorted(rows)
    page.get_by_role("searchbox").fill("BREAD")
    shown = page.locator("#suspects tbody tr:visible").all_inner_texts()
    assert 0 < len(shown) < len(rows)
    assert all("bread" in row for row in shown)


def test_a_phone_needs_no_sideways_scrolling(show, audited):
    page = show(audited)
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_users_markup_stays_text(show, posts):
    frame = posts.select(pl.col("text") + " <img src=x>", (pl.col("mood") + MARKUP).alias(MARKUP))
    page = show(topoi.audit(frame, text="text", label=MARKUP))
    assert MARKUP in page.locator("header").inner_text()
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("job", ["errors", "evaluation"])
def test_the_other_reports_keep_markup_as_text_and_fit_a_phone(show, questions, job):
    frame = questions.with_columns(
        pl.col("context") + MARKUP, pl.lit("A").alias(MARKUP), category=pl.col("correct") + "<img>"
    )
    if job == "errors":
        page = show(topoi.errors(frame, text="context", label="correct", prediction=MARKUP, by="category"))
        page.locator("summary").first.click()
    else:
        page = show(topoi.qa.evaluate(frame, predictions=["correct", MARKUP]))
    assert MARKUP in page.locator("details tbody tr").first.inner_text()
    assert page.locator("img").count() == 0
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_rules_report_opens_to_its_broken_groundings(show, tmp_path):
    (tmp_path / "a.topoi").write_text("given Post(post, body: text) open P(post)\n1: Post(X, _) -> P(X)\n2: !P(X)")
    page = show(topoi.infer(tmp_path / "a.topoi", facts={"Post": pl.DataFrame({"post": ["<img>"], "body": [MARKUP]})}))
    page.locator("summary").first.click()
    assert f"Post(<img>, _) -> P(<img>)\npost <img> {MARKUP}" in page.locator("details tbody tr").first.inner_text()
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
