"""An open project: its table, its edits, and the assignment that they give."""

import copy
import threading
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.concepts.codebooks.codebook import MAX_CONCEPTS
from topoi.jobs.grouping import read_clusters, read_groups
from topoi.jobs.themes.explaining import grounded, write_rules
from topoi.jobs.themes.space import Space
from topoi.models.encoder import Vectors
from topoi.models.ridge import Rows
from topoi.runtime.errors import TopoiError
from topoi.tables import columns
from topoi.tables.labelsets import UNCODED, one_label
from topoi.tables.read import Table
from topoi.tables.spelling import label_key
from topoi.workbench import edits
from topoi.workbench.assignment import Assignment, assign
from topoi.workbench.edits import NO_THEME, Edit
from topoi.workbench.state import State, replay, undone
from topoi.workbench.store import ConflictError, Store

_SOME = 2000
_OURS = {name: name for name in ("post", "text", "theme", "label")}


@dataclass(frozen=True, eq=False)
class Snapshot:
    """It never changes, so it may be read while the next edit is made."""

    log: tuple[Edit, ...]
    state: State
    assignment: Assignment

    @property
    def names(self) -> pl.Series:
        """Each post's theme, or null."""
        return pl.Series([*self.assignment.codebook.names, None], dtype=pl.String).gather(self.assignment.themes)


class Project:
    def __init__(self, store: Store, table: Table, space: Space) -> None:
        self.store, self.table, self.space, self.settings = store, table, space, store.settings
        self._lock, log = threading.Lock(), tuple(store.edits(0))
        self._now = Snapshot(log, state := replay(log), self._assign(state, None))

    @property
    def now(self) -> Snapshot:
        """With what another workbench wrote to the same file."""
        with self._lock:
            if more := self.store.edits(len(self._now.log)):
                log = (*self._now.log, *more)
                self._now = Snapshot(log, state := replay(log), self._assign(state, self._now.assignment))
            return self._now

    def edit(self, edit: Edit, base: int) -> Snapshot:
        """`base` is the number of edits that its author has seen."""
        with self._lock:
            before = self._now
            if base != len(before.log):
                raise ConflictError(
                    "The project was changed in another tab, so this edit was not made. It is shown afresh now: "
                    "try again, if it still applies."
                )
            self.check(edit, before.state, before.log)
            if isinstance(edit, edits.Gold):
                edit = edit.model_copy(update={"offered": tuple(before.state.themes)})
            log = (*before.log, edit)
            if isinstance(edit, edits.Undo):
                state = replay(log)
            else:
                state = State(**{name: copy.copy(each) for name, each in vars(before.state).items()})
                state.apply(len(log), edit)
            after = Snapshot(log, state, self._assign(state, before.assignment))  # first, so that what is stored opens
            self.store.append(len(log), edit)
            self._now = after
            return after

    def check(self, edit: Edit, state: State, log: tuple[Edit, ...]) -> None:
        theme, none_allowed = getattr(edit, "theme", None), isinstance(edit, edits.Gold) or getattr(edit, "good", False)
        if any(
            each not in state.themes
            for each in (theme, getattr(edit, "into", None))
            if each is not None and (each != NO_THEME or not none_allowed)
        ):
            raise TopoiError("That theme is gone.")
        new = edits.new_themes(edit)
        posts = [*(post for each in new for post in each.all_seeds), *getattr(edit, "seeds", ())]
        posts += [edit.post] if isinstance(edit, edits.Mark | edits.Gold | edits.Correct) else []
        if any(
            post >= len(self.space.texts) or self.space.open[post] == isinstance(edit, edits.Gold) for post in posts
        ):
            raise TopoiError("The random sample's posts take only its own labels, and no other post takes those.")
        if len(state.themes) + len(new) > MAX_CONCEPTS:
            raise TopoiError(f"A codebook may have {MAX_CONCEPTS} themes.")
        names = [each.name for each in (*new, *[edit] * isinstance(edit, edits.Rename))]  # type: ignore[union-attr]
        others = [
            each.name for key, each in state.themes.items() if not (isinstance(edit, edits.Rename) and key == theme)
        ]
        if names and label_key(pl.Series([*names, *others, *UNCODED])).is_duplicated()[: len(names)].any():
            raise TopoiError("That name is taken, or means no theme. Choose another.")
        match edit:
            case edits.Merge() if edit.theme == edit.into:
                raise TopoiError("Choose another theme to merge it into.")
            case edits.Example() if (post := self.space.find([edit.text])[0]) >= 0:
                raise TopoiError(
                    "That is a post's text. "
                    + ("Search for it, and mark it." if self.space.open[post] else "It is in the random sample.")
                )
            case edits.Correct() if edit.label not in self.label_names:
                raise TopoiError("That is not one of the table's labels.")
            case edits.Keep():
                self.program(self._now, edit.rule)
            case edits.Undo() if edit.edit > len(log) or edit.edit in undone(log):
                raise TopoiError("That edit is undone already.")

    @cached_property
    def some_posts(self) -> Rows:
        """Those on the map, which also stand for all in choosing one to label."""
        return np.sort(np.random.default_rng(0).permutation(np.flatnonzero(self.space.open))[:_SOME])

    @cached_property
    def likeness(self) -> Vectors:
        """Of each of `some_posts` to each."""
        return (own := self.space.vectors[self.some_posts]) @ own.T

    @cached_property
    def labels(self) -> pl.Series:
        """Each row's own, or null."""
        return one_label(columns.label_cells(columns.cells_or_nulls(self.table, self.settings["label"])))

    @cached_property
    def label_names(self) -> list[str]:
        return self.labels.drop_nulls().unique().sort().to_list()

    @cached_property
    def clusters(self) -> NDArray[np.intp]:
        return read_clusters(self.table, self.settings["group"])

    @cached_property
    def groups(self) -> pl.Series | None:
        return self.settings["by"] and read_groups(self.table, self.settings["by"])

    def counted_sample(self, now: Snapshot) -> Rows:
        """Its rows before the first without a label, so that no hard post can be skipped."""
        labelled = [post in now.state.gold for post in self.space.of_row[self.space.sample].tolist()]
        return self.space.sample[: [*labelled, False].index(False)]

    def by_row(self, of_posts: pl.Series) -> pl.Series:
        return of_posts.gather(pl.Series(self.space.of_row).replace(-1, None))

    def corrected(self, now: Snapshot) -> pl.Series:
        """Each row's label, with a person's corrections."""
        fixes = pl.Series(self.space.of_row).replace_strict(now.state.corrections, default=None, return_dtype=pl.String)
        return fixes.fill_null(self.labels)

    def posts(self, now: Snapshot) -> pl.DataFrame:
        """Those outside the random sample. Where a text's copies disagree, it has no label."""
        rows = pl.DataFrame({"post": self.space.of_row, "label": self.corrected(now), "group": self.clusters})
        label = pl.when(pl.col("label").drop_nulls().n_unique() == 1).then(pl.col("label").drop_nulls().first())
        posts = rows.filter(pl.col("post") >= 0).group_by("post").agg(label, pl.col("group").first()).sort("post")
        return posts.with_columns(text=pl.Series(self.space.texts), theme=now.names).filter(self.space.open)

    def program(self, now: Snapshot, rule: str) -> str:
        """With the kept rules and then this one, which is checked on a few posts."""
        if len(self.label_names) < 2:
            raise TopoiError("Rules explain labels. Start a project with --label, and two labels or more.")
        rule, kept = " ".join(rule.split("\n")), [each for each in now.state.rules.values() if each != rule]
        alone = write_rules([rule], self.label_names, _OURS, self.settings["encoder"])
        themes = now.assignment.codebook.names
        some = pl.DataFrame({"theme": [*themes, None], "text": "", "label": self.label_names[0]}).with_row_index("post")
        try:
            grounding, last = grounded(alone, some)
        except TopoiError as error:
            raise TopoiError(str(error).partition(": ")[2] or str(error)) from error
        if (
            last != 1
            or len(grounding.program.predicates.keys() - {each for each in grounding.program.predicates if "#" in each})
            != 3
        ):
            raise TopoiError('Write one rule, such as: Theme(P, "name") -> Label(P, "label")')
        for note in (each for each in grounding.program.notes if " of Theme is " in each):
            raise TopoiError(note.partition(": ")[2].replace('no "theme" of Theme is', "No theme is named"))
        return write_rules([*kept, rule], self.label_names, _OURS, self.settings["encoder"])

    def _assign(self, state: State, last: Assignment | None) -> Assignment:
        return assign(state, self.space, f"Themes of {self.table.name}", last)
