"""Results that the bias paper reports, rerun."""

import topoi
from benchmarks import data


def contempt() -> dict:
    files = data.hurricane("contempt")
    try:
        topoi.audit(**files)
        figures = {"default options": "not refused"}
    except topoi.TopoiError as error:
        figures = {"default options": str(error)}
    for name, knowledge in (("built-in graph", "builtin"), ("ATOMIC", data.atomic())):
        result = topoi.audit(**files, duplicates="last", negative=1, knowledge=knowledge)
        figures[name] = {
            f"{each.kind}: {each.concept}": f"label {each.label}, {each.structure}, {each.size} texts, "
            f"effect {each.effect:.3f}, q {each.q:.2g}"
            for each in result.findings
        }
    return figures
