"""One page for the instructor: what to teach again, and whose work needs a person."""

import statistics

from autograder.course.layout import Course
from autograder.course.reports.lessons import lessons_for
from autograder.course.reports.overview import Overview
from autograder.course.reports.pages import template
from autograder.course.scores.standings import Standings
from autograder.judge.headlines import headline
from autograder.judge.result import inline
from simbook.errors import SimbookError


def class_report(course: Course, name: str) -> str:
    """The page's HTML. It needs no script and no other file."""
    overview = Overview()
    standings = Standings(course, name)
    for standing in standings:
        overview.add(standing)
    if not overview.scores and not overview.cases:
        raise SimbookError(f"No results are up to date. Run `simbook course grade {name}`.")
    return template("report.html").render(
        assignment=name,
        overview=overview,
        median=statistics.median(overview.scores or [0]),
        lesson=lessons_for(standings.problem_set),
        headline=headline,
        inline=inline,
    )
