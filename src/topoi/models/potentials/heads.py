"""What a network reads and scores. Nothing here needs torch."""

from dataclasses import dataclass

import polars as pl

from topoi.runtime import defaults

TEXTUAL = ("text", "meaning", "pair", "span")  # those with an encoder
READERS = (*TEXTUAL, "words", "numbers", "entity", "python")
ENTITIES = {"kind": pl.String, "name": pl.String}


@dataclass(frozen=True)
class Input:
    reader: str  # one of READERS
    kinds: tuple[str, ...] = ()  # of the columns that it takes: "text", "number", or an entity's
    encoder: str = defaults.ENCODER
    finetuned: bool = False

    @property
    def source(self) -> tuple[str, bool]:
        """Inputs with the same one share their encoder."""
        return self.encoder, self.finetuned


@dataclass(frozen=True)
class Head:
    """A network as one rule uses it. Without outputs it is a link, whose two inputs are to lie near each other."""

    net: str
    inputs: tuple[Input, ...]
    kind: str = ""  # of its outputs, such as "side"
    outputs: tuple[str, ...] = ()

    @property
    def reads_text(self) -> bool:
        return any("text" in each.kinds for each in self.inputs)
