"""Themes in words and as a report."""

from topoi.jobs.themes.run import ThemesResult
from topoi.report.headline import Point, Summary
from topoi.report.pages import render
from topoi.report.prevalence import first_few
from topoi.report.wording import percent
from topoi.runtime.errors import counted


def summarise_themes(result: ThemesResult) -> Summary:
    lines = [f"{percent(each.rows / result.texts):>4}  {each.name}" for each in result.themes]
    headline = (
        f"{counted(len(result.themes), 'theme')} for {percent(result.covered)} of {counted(result.texts, 'post')}."
    )
    return Summary(headline, (Point("Themes", "themes", "\n" + first_few(lines, 30)),))


def render_themes(result: ThemesResult) -> str:
    return render("themes.html", result=result, summary=summarise_themes(result))
