"""What the page shows, as JSON. No post of the random sample shows anywhere but in its own queue."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topoi.analysis.prevalence import Corpus, Difference, Prevalence, adjusted, estimate
from topoi.concepts.codebooks.prototypes import centred
from topoi.jobs.grouping import members
from topoi.jobs.results import plain
from topoi.models.ridge import Rows
from topoi.runtime.errors import TopoiError
from topoi.stats.intervals import share
from topoi.workbench import edits
from topoi.workbench.assignment import Assignment
from topoi.workbench.edits import NO_THEME, Edit
from topoi.workbench.project import Project, Snapshot
from topoi.workbench.state import State, undone

Json = dict[str, Any]
_SHOWN, _CHARACTERS = 12, 3000


def overview(project: Project, now: Snapshot) -> Json:
    space, found = project.space, now.assignment
    sizes = np.bincount(found.themes + 1, space.copies, len(found.keys) + 1).astype(int).tolist()
    themes = zip(found.keys, found.codebook.entries, sizes[1:], strict=True)
    return {
        "edits": len(now.log),
        "name": project.table.name,
        "rows": sum(sizes),
        "uncovered": sizes[0],
        "least_fit": now.state.least_fit,
        "themes": [
            {"key": key, "name": each.name, "definition": each.definition, "size": size} for key, each, size in themes
        ],
        "points": found.themes[project.some_posts].tolist(),
        "label": project.settings["label"],
        "corrected": list(now.state.corrections),
        "labels": project.label_names,
        "rules": [{"key": key, "text": text} for key, text in now.state.rules.items()],
    }


def described(project: Project, now: Snapshot, posts: Sequence[int] | Rows) -> list[Json]:
    keys, space = [*now.assignment.keys, NO_THEME], project.space
    return [
        {
            "post": int(post),
            "row": int(space.firsts[post]) + 1,
            "text": space.texts[post][:_CHARACTERS] + " […]" * (len(space.texts[post]) > _CHARACTERS),
            "theme": keys[now.assignment.themes[post]],
            "marked": int(post) in now.state.marks,
        }
        for post in posts
    ]


def theme(project: Project, now: Snapshot, key: str) -> Json:
    """For NO_THEME, what is not covered."""
    space, found = project.space, now.assignment
    if key not in (NO_THEME, *found.keys):
        raise TopoiError("That theme is gone.")
    place = -1 if key == NO_THEME else found.keys.index(key)
    inside = (found.themes == place) & space.open
    own, mine = np.flatnonzero(inside), [post for post, each in now.state.marks.items() if each == key]
    if place < 0:
        lists = {"Some of them": np.random.default_rng(space.seed).permutation(own[~found.settled[own]])[:_SHOWN]}
    else:
        free = own[~found.settled[own]]
        lists = {
            "Typical": _first(own, -found.fits[place][own]),
            "Borderline": _first(free, margins(found, now.state, free)),
        }
    lists["Marked by you"] = np.array(mine[::-1][:100], np.intp)
    typed = found.codebook.entries[place].all_examples if place >= 0 else ()
    return {
        "phrases": space.key_phrases(inside),
        "typed": [text for text, post in zip(typed, space.find(typed), strict=True) if post < 0],
        "lists": {title: described(project, now, posts) for title, posts in lists.items()},
    }


def margins(found: Assignment, state: State, posts: Rows) -> Any:
    """How far each post's best choice, which may be no theme, is ahead of the next."""
    best, second = np.full(len(posts), state.least_fit, np.float32), np.full(len(posts), -1, np.float32)
    for fit in (each[posts] for each in found.fits):
        best, second = np.maximum(best, fit), np.maximum(second, np.minimum(best, fit))
    return best - second


def search(project: Project, now: Snapshot, query: str) -> list[Json]:
    space = project.space
    fits, usable = space.vectors @ centred(space.embed([query]), space.origin)[0], np.flatnonzero(space.open)
    return described(project, now, _first(usable, -fits[usable], 30))


def why(project: Project, now: Snapshot, post: int) -> Json:
    space, found = project.space, now.assignment
    if not 0 <= post < len(space.texts) or not space.open[post]:
        raise TopoiError("There is no such post.")
    ranked = sorted(range(len(found.keys)), key=lambda each: -found.fits[each][post])[:4]
    examples = found.codebook.entries[found.themes[post]].all_examples if found.themes[post] >= 0 else ()
    examples = tuple(each for each in examples if each != space.texts[post])
    likeness = centred(space.embed(examples), space.origin) @ space.vectors[post] if examples else np.zeros(0)
    return described(project, now, [post])[0] | {
        "settled": bool(found.settled[post]),
        "fits": [
            {
                "theme": found.keys[at],
                "fit": float(found.fits[at][post]),
                "ruled_out": (post, found.keys[at]) in now.state.bad,
            }
            for at in ranked
        ],
        "like": [examples[at][:_CHARACTERS] for at in np.argsort(-likeness)[:3]],
    }


def next_to_label(project: Project, now: Snapshot, order: str, skipped: Sequence[int]) -> int | None:
    """Suggested: the post that is most like many others which no theme, and no post that was labelled, is like.

    The posts that the model is least sure of would teach it less than random ones, since they blur a theme's mean.
    """
    space, found = project.space, now.assignment
    free = space.open & ~found.settled & ~np.isin(np.arange(len(space.texts)), skipped)
    if not free.any():
        return None
    pool = project.some_posts
    if order == "random" or not free[pool].any():
        shuffled = np.random.default_rng(space.seed).permutation(len(free))
        return int(shuffled[free[shuffled]][0])
    labelled = space.vectors[list(now.state.marks)] @ space.vectors[pool].T
    served = np.vstack([labelled, *(each[pool] for each in found.fits)]).max(axis=0, initial=0)
    gains = np.maximum(project.likeness, served).sum(axis=1)
    return int(pool[np.where(free[pool], gains, -np.inf).argmax()])


def teaching(project: Project, now: Snapshot, order: str, skipped: Sequence[int]) -> Json:
    post = next_to_label(project, now, order, skipped)
    return {"done": len(now.state.marks), "next": None if post is None else why(project, now, post)}


def sample(project: Project, now: Snapshot) -> Json:
    space, gold, found = project.space, now.state.gold, now.assignment
    posts = space.of_row[space.sample].tolist()
    done = len(project.counted_sample(now))
    waiting = [
        {key: each[key] for key in ("post", "row", "text")} for each in described(project, now, posts[done : done + 1])
    ]
    figures: Json = {"done": done, "size": len(posts), "stale": len(now.state.stale), "next": next(iter(waiting), None)}
    figures["earlier"] = now.state.stale.get(posts[done]) if waiting else None

    rows, places = np.flatnonzero(space.of_row >= 0), {key: at for at, key in enumerate(found.keys)} | {NO_THEME: -1}
    truth, guessed = np.full(len(space.of_row), np.nan), found.guessed[space.of_row[rows]]
    truth[space.sample[:done]] = [places[gold[post]] for post in posts[:done]]
    truth, groups = truth[rows], {} if project.groups is None else members(project.groups.gather(rows))
    corpus = Corpus(groups, project.clusters[rows], ~np.isnan(truth))
    if not corpus.enough(np.arange(len(rows))):
        return figures
    shares, gaps = list[Prevalence](), list[Difference]()
    for place, name in enumerate(found.codebook.names):
        given = 1.0 * (guessed == place)
        own = estimate(corpus, name, given, given, np.where(corpus.sampled, truth == place, np.nan))
        shares, gaps = [*shares, *own[0]], [*gaps, *own[1]]
    accuracy = share((guessed == truth)[corpus.sampled], corpus.clusters[corpus.sampled])
    return figures | plain(
        {"accuracy": accuracy, "shares": shares, "differences": [each for each in adjusted(gaps) if each.passed]}
    )


def history(project: Project, now: Snapshot) -> list[Json]:
    """The latest first."""
    names, lines, skipped = {NO_THEME: "no theme"}, list[str](), undone(now.log)
    for number, edit in enumerate(now.log, 1):
        lines.append(_line(edit, names, project))
        new = edits.new_themes(edit)
        names |= {f"{number}.{place}": f"“{each.name}”" for place, each in enumerate(new)}
        names |= {edit.theme: f"“{edit.name}”"} if isinstance(edit, edits.Rename) else {}
    return [
        {
            "number": number,
            "text": lines[number - 1],
            "undone": number in skipped,
            "undoes": getattr(now.log[number - 1], "edit", None),
        }
        for number in range(len(lines), 0, -1)
    ]


def _line(edit: Edit, names: dict[str, str], project: Project) -> str:
    own, row = names.get(getattr(edit, "theme", NO_THEME)), f"row {project.space.firsts[getattr(edit, 'post', 0)] + 1}"
    match edit:
        case edits.Add():
            return f"Added “{edit.themes[0].name}”" + f" and {len(edit.themes) - 1} more" * (len(edit.themes) > 1)
        case edits.Rename():
            return f"Renamed or redefined {own} as “{edit.name}”"
        case edits.Merge():
            return f"Merged {own} into {names[edit.into]}"
        case edits.Split():
            return f"Split “{edit.other.name}” from {own}"
        case edits.Delete():
            return f"Deleted {own}"
        case edits.Mark():
            return f"Marked {row} as {'' if edit.good else 'not '}{own}"
        case edits.Example():
            return f"Typed an example of {own}"
        case edits.Gold():
            return f"Labelled {row} of the random sample as {own}"
        case edits.Keep():
            return f"Kept the rule {edit.rule}"
        case edits.Drop():
            return "Dropped a rule"
        case edits.Correct():
            return f"Set the label of {row} to “{edit.label}”"
        case edits.Fit():
            return f"Set the least fit to {edit.least:g}"
        case edits.Undo():
            return f"Undid edit {edit.edit}"


def _first(posts: Rows, keys: Any, count: int = _SHOWN) -> Rows:
    return posts[np.argsort(keys, kind="stable")[:count]]
