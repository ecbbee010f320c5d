"""Long work, in the background. It makes no edit: a proposal comes back for the page to accept."""

import logging
import threading
from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
import polars as pl

import topoi
from topoi.jobs.results import plain
from topoi.jobs.themes.explaining import try_rule
from topoi.jobs.themes.proposing import Proposal, propose, usual_count
from topoi.runtime.errors import TopoiError, first_line
from topoi.runtime.progress import WATCHER
from topoi.workbench import edits, views
from topoi.workbench.project import Project, Snapshot
from topoi.workbench.views import Json

_LISTED = 30


class _CancelledError(BaseException):
    """Not an Exception, so that no library's handler swallows it."""


class Task:
    _numbers = count(1)

    def __init__(self, work: Callable[[], Json]) -> None:
        self.number, self.cancelled = next(self._numbers), False
        self.status: Json = {"step": "Starting", "done": 0.0}  # and at the end a "result" or an "error"
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], Json]) -> None:
        WATCHER.set(self._watch)
        try:
            self.status = {"result": work()}
        except _CancelledError:
            self.status = {"error": "Cancelled."}
        except TopoiError as error:
            self.status = {"error": str(error)}
        except Exception as error:
            logging.getLogger("topoi").exception("A task failed.")
            self.status = {"error": f"That failed ({first_line(error)}). The project is unchanged."}

    def _watch(self, step: str, done: float) -> None:
        if self.cancelled:
            raise _CancelledError
        self.status = {"step": step, "done": done}


def proposals(project: Project, now: Snapshot) -> Json:
    """For the posts that no theme covers."""
    space, found = project.space, now.assignment
    left = np.flatnonzero((found.themes < 0) & space.open & ~found.settled)
    wanted = min(usual_count(len(left)), 8 if found.keys else 30)
    if not (proposed := propose(space, left, wanted, found.codebook.names)):
        raise TopoiError("Too few posts are left to propose a theme. To leave more, raise the least fit.")
    return {"proposals": [_described(project, now, each) for each in proposed]}


def split(project: Project, now: Snapshot, key: str) -> Json:
    """The part that is more like a person's own examples keeps the name, and those examples."""
    space, found = project.space, now.assignment
    if key not in found.keys:
        raise TopoiError("That theme is gone.")
    marked = np.isin(np.arange(len(space.texts)), list(now.state.marks))
    own = (found.themes == found.keys.index(key)) & space.open
    if len(parts := propose(space, np.flatnonzero(own & ~marked), 2, found.codebook.names)) < 2:
        raise TopoiError("This theme has too few posts to split.")
    theirs = space.vectors[own & marked].sum(axis=0)
    kept, other = sorted(parts, key=lambda each: -float(space.vectors[each.seeds].mean(axis=0) @ theirs))
    edit = edits.Split(
        theme=key, seeds=tuple(kept.seeds), other=edits.NewTheme(name=other.name, seeds=tuple(other.seeds))
    )
    return {"edit": edit.model_dump(), "parts": [_described(project, now, each) for each in (kept, other)]}


def trial(project: Project, now: Snapshot, rule: str) -> Json:
    found = try_rule(project.program(now, rule), project.posts(now), project.space.encoder.device, project.space.seed)
    posts = views.described(project, now, [each.post for each in found.changes[:_LISTED]])
    return plain(found) | {
        "covers": len(found.covered),
        "covered": views.described(project, now, found.covered[:: max(len(found.covered) // 8, 1)][:8]),
        "changed": len(found.changes),
        "changes": [plain(each) | post for each, post in zip(found.changes, posts, strict=False)],
    }


def suspects(project: Project, now: Snapshot) -> Json:
    if len(project.label_names) < 2:
        raise TopoiError("An audit needs labels. Start a project with --label.")
    posts = project.posts(now).drop_nulls("label").with_columns(pl.col("theme").fill_null("no theme"))
    options: dict[str, Any] = {"group": "group" if project.settings["group"] else None, "seed": project.space.seed}
    options |= {"encoder": project.settings["encoder"], "device": project.space.encoder.device}
    rows = topoi.audit(posts, text="text", label="label", by="theme" if now.state.themes else None, **options).rows
    rows = (
        rows.filter(~pl.col("post").is_in(list(now.state.corrections)))
        .drop_nulls("suspicion")
        .sort("suspicion", descending=True)[:_LISTED]
    )
    return {
        "suspects": [
            each | row
            for each, row in zip(
                views.described(project, now, rows["post"].to_list()),
                rows.select("label", "suggested").to_dicts(),
                strict=True,
            )
        ]
    }


def layout(project: Project) -> Json:
    """The map: t-SNE of a random part of the posts. It is kept in the project."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    posts = project.some_posts
    if (stored := project.store.get("map")) is None:
        vectors = PCA(min(30, len(posts) - 1), random_state=0).fit_transform(project.space.vectors[posts])
        places = TSNE(perplexity=min(30, len(posts) / 4), max_iter=400, random_state=0).fit_transform(vectors)
        project.store.put(
            "map",
            stored := ((places - places.min(axis=0)) / np.ptp(places, axis=0).clip(min=1e-9)).astype("<f4").tobytes(),
        )
    return {
        "posts": posts.tolist(),
        "places": np.frombuffer(stored, "<f4").reshape(-1, 2).astype(float).round(4).tolist(),
    }


def _described(project: Project, now: Snapshot, proposal: Proposal) -> Json:
    copies = project.space.copies  # the random sample will add its part
    size, posts = (
        round(copies[proposal.posts].sum() * copies.sum() / copies[project.space.open].sum()),
        views.described(project, now, proposal.posts[:3]),
    )
    return {"name": proposal.name, "seeds": proposal.seeds, "size": size, "posts": posts}
