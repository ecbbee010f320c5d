"""What every job's result can do."""

from dataclasses import dataclass, fields, is_dataclass
from typing import Any, ClassVar

UNLISTED = {"listed": False}  # as a field's metadata, keeps it out of `to_dict`


@dataclass(frozen=True, eq=False)
class Result:
    format_version: ClassVar[int] = 1

    def to_dict(self) -> dict[str, Any]:
        """All but the tables, as JSON can hold it."""
        parts = {each.name: getattr(self, each.name) for each in fields(self) if each.metadata != UNLISTED}
        kept = {name: part for name, part in parts.items() if not hasattr(part, "write_parquet")}
        return {"format_version": self.format_version, **plain(kept)}


def plain(value: Any) -> Any:
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    return [plain(part) for part in value] if isinstance(value, tuple | list) else value
