"""What a person can do, as it is sent, stored and exported. Part of the project's format.

An edit holds all that was worked out for it, such as a proposal's posts, so that replaying it needs no model.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1_000_000)]
Post = Annotated[int, Field(ge=0)]
NO_THEME = ""


class _Edit(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class NewTheme(_Edit):
    name: Name
    definition: Text = ""
    seeds: tuple[Post, ...] = ()  # examples that Topoi chose
    examples: tuple[Text, ...] = ()
    counter_examples: tuple[Text, ...] = ()
    words: dict[str, float | None] = {}
    parts: tuple["NewTheme", ...] = ()  # themes that were merged into it

    @property
    def all_seeds(self) -> tuple[int, ...]:
        return tuple(post for each in (self, *self.parts) for post in each.seeds)

    @property
    def all_examples(self) -> tuple[str, ...]:
        return tuple(text for each in (self, *self.parts) for text in each.examples)


class Add(_Edit):
    kind: Literal["add"] = "add"
    themes: tuple[NewTheme, ...] = Field(min_length=1)
    uncoded: tuple[Text, ...] = ()


class Rename(_Edit):
    kind: Literal["rename"] = "rename"
    theme: str
    name: Name
    definition: Text


class Merge(_Edit):
    kind: Literal["merge"] = "merge"
    theme: str
    into: str


class Split(_Edit):
    kind: Literal["split"] = "split"
    theme: str
    seeds: tuple[Post, ...]  # that it keeps
    other: NewTheme


class Delete(_Edit):
    kind: Literal["delete"] = "delete"
    theme: str


class Mark(_Edit):
    """A post is, or is not, of a theme. A good one of NO_THEME has none."""

    kind: Literal["mark"] = "mark"
    post: Post
    theme: str
    good: bool


class Example(_Edit):
    kind: Literal["example"] = "example"
    theme: str
    text: Annotated[Text, StringConstraints(min_length=1)]


class Gold(_Edit):
    """A label in the random sample."""

    kind: Literal["gold"] = "gold"
    offered: tuple[str, ...] = ()  # the themes that there were to choose from; the project fills this in
    post: Post
    theme: str


class Keep(_Edit):
    kind: Literal["keep"] = "keep"
    rule: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5000)]


class Drop(_Edit):
    kind: Literal["drop"] = "drop"
    rule: int  # the number of the edit that kept it


class Correct(_Edit):
    kind: Literal["correct"] = "correct"
    post: Post
    label: str


class Fit(_Edit):
    kind: Literal["fit"] = "fit"
    least: float = Field(ge=-1, le=1)


class Undo(_Edit):
    kind: Literal["undo"] = "undo"
    edit: int = Field(ge=1)


Edit = Annotated[
    Add | Rename | Merge | Split | Delete | Mark | Example | Gold | Keep | Drop | Correct | Fit | Undo,
    Field(discriminator="kind"),
]
EDIT: TypeAdapter[Edit] = TypeAdapter(Edit)


def new_themes(edit: Edit) -> tuple[NewTheme, ...]:
    return edit.themes if isinstance(edit, Add) else (edit.other,) if isinstance(edit, Split) else ()
