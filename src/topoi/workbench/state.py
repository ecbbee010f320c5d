"""What the edits so far add up to. It depends on the edits alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from topoi.concepts.codebooks.codebook import LEAST_FIT
from topoi.jobs.themes.proposing import free_name
from topoi.logic.syntax.parsing import quoted
from topoi.workbench import edits
from topoi.workbench.edits import NO_THEME, Edit, NewTheme

_QUOTED_THEME = re.compile(r"""Theme\s*\([^,()]*,\s*("(?:\\.|[^"\\])*")""")


@dataclass
class State:
    themes: dict[str, NewTheme] = field(default_factory=dict)  # by the number of the edit that made each, and its place
    marks: dict[int, str] = field(default_factory=dict)  # a person's theme for a post
    bad: dict[tuple[int, str], None] = field(default_factory=dict)  # posts, each with a theme that it is not of
    uncoded: tuple[str, ...] = ()
    gold: dict[int, str] = field(default_factory=dict)
    stale: dict[int, str] = field(default_factory=dict)  # gold labels from before the themes to choose from changed
    rules: dict[int, str] = field(default_factory=dict)
    corrections: dict[int, str] = field(default_factory=dict)
    least_fit: float = LEAST_FIT

    def apply(self, number: int, edit: Edit) -> None:
        """An edit of a theme that is gone, since an earlier one was undone, does nothing."""
        named = {getattr(edit, name, NO_THEME) for name in ("theme", "into")}
        if not named <= {NO_THEME, *self.themes}:
            return
        match edit:
            case edits.Add():
                for place, theme in enumerate(edit.themes):
                    self._add(f"{number}.{place}", theme)
                self.uncoded += edit.uncoded
            case edits.Rename():
                old, name = self.themes[edit.theme].name, self._free(edit.name, but=edit.theme)
                self._change(edit.theme, name=name, definition=edit.definition)
                self._rename_in_rules(old, name)
            case edits.Merge():
                self._merge(edit.theme, edit.into)
            case edits.Split():
                self._change(edit.theme, seeds=edit.seeds, examples=self.themes[edit.theme].all_examples, parts=())
                self.bad |= {(post, f"{number}.0"): None for post, own in self.bad if own == edit.theme}
                self._add(f"{number}.0", edit.other)
            case edits.Delete():
                naming = _naming(self.themes.pop(edit.theme).name)
                self._move(edit.theme, None)
                self.rules = {key: rule for key, rule in self.rules.items() if not naming.search(rule)}
                self._outdate()
            case edits.Mark(good=True):
                self.marks[edit.post] = edit.theme
                self.bad.pop((edit.post, edit.theme), None)
            case edits.Mark():
                self.bad[edit.post, edit.theme] = None
                if self.marks.get(edit.post) == edit.theme:
                    del self.marks[edit.post]
            case edits.Example():
                self._change(edit.theme, examples=(*self.themes[edit.theme].examples, edit.text))
            case edits.Gold():
                for each in (self.gold, self.stale):
                    each.pop(edit.post, None)
                (self.gold if set(edit.offered) == self.themes.keys() else self.stale)[edit.post] = edit.theme
            case edits.Keep() if set(_QUOTED_THEME.findall(edit.rule)) <= {
                quoted(each.name) for each in self.themes.values()
            }:
                self.rules[number] = " ".join(edit.rule.split("\n"))
            case edits.Drop():
                self.rules.pop(edit.rule, None)
            case edits.Correct():
                self.corrections[edit.post] = edit.label
            case edits.Fit():
                self.least_fit = edit.least

    def _add(self, key: str, theme: NewTheme) -> None:
        """A bare name becomes the definition, or the first example would take its place."""
        bare = not (theme.definition or theme.seeds or theme.examples or theme.words)
        self.themes[key] = theme.model_copy(
            update={"name": self._free(theme.name), "definition": theme.name if bare else theme.definition}
        )
        self._outdate()

    def _change(self, key: str, **parts: object) -> None:
        self.themes[key] = self.themes[key].model_copy(update=parts)

    def _merge(self, key: str, into: str) -> None:
        """The one stays whole as a part of the other, so that the two keep all their posts."""
        gone, kept = self.themes.pop(key), self.themes[into]
        seeds = (*gone.seeds, *(post for post, own in self.marks.items() if own == key))
        part = gone.model_copy(update={"seeds": seeds, "counter_examples": (), "parts": ()})
        self._change(
            into, parts=(*kept.parts, part, *gone.parts), counter_examples=kept.counter_examples + gone.counter_examples
        )
        self.bad |= {(post, into): None for post, own in self.bad if own == key and self.marks.get(post) != into}
        self.bad = {(post, own): None for post, own in self.bad if (own, self.marks.get(post)) != (into, key)}
        self._move(key, into)
        self._rename_in_rules(gone.name, kept.name)

    def _move(self, key: str, to: str | None) -> None:
        self.marks, self.gold, self.stale = (
            {post: new for post, own in each.items() if (new := to if own == key else own) is not None}
            for each in (self.marks, self.gold, self.stale)
        )
        self.bad = {pair: None for pair in self.bad if pair[1] != key}

    def _outdate(self) -> None:
        self.stale, self.gold = self.stale | self.gold, {}

    def _rename_in_rules(self, old: str, new: str) -> None:
        self.rules = {
            key: _naming(old).sub(lambda found: found[1] + quoted(new), rule) for key, rule in self.rules.items()
        }

    def _free(self, name: str, but: str | None = None) -> str:
        return free_name(name, {each.name.casefold() for key, each in self.themes.items() if key != but})


def _naming(theme: str) -> re.Pattern[str]:
    """Finds where a rule names a theme, with or without quotes."""
    return re.compile(rf"(Theme\s*\([^,()]*,\s*)(?:{re.escape(quoted(theme))}|'?{re.escape(theme)}'?)(?=\s*\))")


def undone(log: Sequence[Edit]) -> set[int]:
    """The numbers, from 1, of the edits that do not count. Undoing an undo brings its edit back."""
    found = set[int]()
    for number in range(len(log), 0, -1):
        if number not in found and isinstance(edit := log[number - 1], edits.Undo):
            found.add(edit.edit)
    return found


def replay(log: Sequence[Edit]) -> State:
    state, skipped = State(), undone(log)
    for number, edit in enumerate(log, 1):
        if number not in skipped:
            state.apply(number, edit)
    return state
