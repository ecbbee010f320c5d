"""Results that the bias paper reports, rerun."""

from scipy.stats import spearmanr

import topoi
from benchmarks import data
from benchmarks.classifiers import augmented_accuracy
from topoi.jobs.audit.retraining import LeaveOut
from topoi.models.encoder import Encoder

BERT = "google-bert/bert-base-uncased"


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


def bert() -> dict:
    """bert-base-uncased on the love task, one seed. The paper has 65.1 plain and 68.8 with method 2."""
    plain, augmented = augmented_accuracy("love", Encoder(BERT), ["none", "2"], seeds=1)[:, 0].tolist()
    return {"plain": plain, "method 2": augmented}


def protocol() -> dict:
    """The paper's protocol on the love task with the default encoder, and how it ranks events beside the fast audit."""
    options = {**data.hurricane("love"), "duplicates": "last", "knowledge": data.atomic()}
    paper = topoi.audit(**options, protocol="paper").paper

    def line(each: LeaveOut) -> str:
        accuracies = (f"{100 * part.mean:.1f}" for part in (each.full, each.without, each.random))
        return f"{each.training_rows} and {each.held_rows} rows; full, without, random: {', '.join(accuracies)}"

    # The two cluster differently, so their rankings are compared on the same clusters: the fast audit's.
    fast = topoi.audit(**options, confirm=50)
    effects = {each.concept: each.influence["effect"].value for each in fast.concepts}
    pairs = [(effects[each.concept], each.random.mean - each.without.mean) for each in fast.confirmation["leave_out"]]
    agreement = spearmanr(*zip(*pairs, strict=True))
    top = sorted(effects, key=effects.get, reverse=True)[:5]
    cleaning = paper["cleaning"]
    return {
        "Table 4": {each.concept: line(each) for each in paper["leave_out"]},
        "Table 7": {"removed": cleaning["removed"], **{key: 100 * cleaning[key].mean for key in ("before", "after")}},
        "events in both top fives": len(set(top) & {each.concept for each in paper["leave_out"]}),
        "on the same clusters": {"events": len(pairs), "Spearman": agreement.statistic, "p": agreement.pvalue},
    }
