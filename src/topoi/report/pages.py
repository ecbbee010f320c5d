"""Renders a template into one self-contained page. Every value is escaped."""

from functools import cache
from typing import Any

import jinja2

from topoi.report import wording
from topoi.runtime.errors import counted


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("topoi.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "percent": wording.percent,
        "signed": wording.signed,
        "q": wording.q_value,
        "event": wording.event_name,
        "counted": counted,
        "number": "{:,}".format,
    }
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)
