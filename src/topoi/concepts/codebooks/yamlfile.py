"""The codebook's YAML file. Only its nodes are read, so nothing in it is run, and `no` or `1.10` stay as typed."""

import re
from collections.abc import Sequence
from typing import Any, NoReturn

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from topoi.concepts.codebooks.codebook import LEAST_FIT, METHODS, Codebook, Entry, check_items, distinct
from topoi.concepts.codebooks.dictionaries import as_weight
from topoi.runtime.errors import TopoiError, first_line, listed

FORMAT_VERSION = 1
_TOP = (
    "format_version",
    "name",
    "description",
    "codes_per_row",
    "method",
    "least_fit",
    "concepts",
    "uncoded",
    "background",
)
_ENTRY = ("name", "definition", "examples", "counter_examples", "words", "parts")
_PART = ("name", "definition", "examples", "words")
_QUOTE = 'Put double quotes around a text that has ": " or " #" in it, or starts with a symbol.'


def parse_yaml(text: str, source: str) -> Codebook:
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        where = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise TopoiError(f"{source}{where}: not valid YAML ({error.problem}). Indent with spaces. {_QUOTE}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise TopoiError(f"{source} is not valid YAML, or is nested too deeply ({first_line(error)}).") from error
    if root is None:
        raise TopoiError(f"{source} is empty.")
    return _Reader(text, source).codebook(root)


def to_yaml(codebook: Codebook) -> str:
    def entry(each: Entry) -> dict[str, Any]:
        weighted = any(weight is not None for weight in each.words.values())
        words = dict(each.words) if weighted else list(each.words)
        parts = (
            each.name,
            each.definition,
            list(each.examples),
            list(each.counter_examples),
            words,
            [*map(entry, each.parts)],
        )
        return {key: part for key, part in zip(_ENTRY, parts, strict=True) if part}

    codes, entries = "several" if codebook.several else "one", [entry(each) for each in codebook.entries]
    method = (codebook.method, codebook.least_fit) if codebook.method == "nearest" else ("", "")
    parts = (FORMAT_VERSION, codebook.name, codebook.description, codes, *method, entries)
    texts = list(codebook.uncoded), list(codebook.background)
    content = {key: part for key, part in zip(_TOP, (*parts, *texts), strict=True) if part not in ("", [])}
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=120)


class _Reader:
    def __init__(self, text: str, source: str) -> None:
        self._text, self._source, self._items = text, source, 0

    def codebook(self, root: Node) -> Codebook:
        for key, node in self._pairs(root):
            version = self._string(node) if self._key(key) == "format_version" else str(FORMAT_VERSION)
            if version.removesuffix(".0") != str(FORMAT_VERSION):
                self._fail(node, f'this Topoi reads format {FORMAT_VERSION}, not "{version[:20]}". Upgrade Topoi.')
        fields = self._fields(root, _TOP)
        if "concepts" not in fields:
            self._fail(root, 'a codebook needs a list under "concepts:".')
        codes = self._string(fields.get("codes_per_row")).lower() or "one"
        if codes not in ("one", "1", "several"):
            self._fail(fields["codes_per_row"], 'codes_per_row must be "one" or "several".')
        method, least = self._string(fields.get("method")).lower() or METHODS[0], fields.get("least_fit")
        if method not in METHODS:
            self._fail(fields["method"], f"the method must be one of {listed(METHODS)}.")
        for name in fields.keys() & {"least_fit", "background"} if method != "nearest" else ():
            self._fail(fields[name], f'"{name}" goes only with "method: nearest".')
        fit = as_weight(self._string(least), f"{self._source}:{least.start_mark.line + 1}") if least else None
        concepts = fields["concepts"]
        named = (
            [(None, each) for each in concepts.value] if isinstance(concepts, SequenceNode) else self._pairs(concepts)
        )
        return Codebook(
            name=self._string(fields.get("name")) or self._source,
            entries=tuple(self._entry(*each) for each in named),
            several=codes == "several",
            description=self._string(fields.get("description")),
            uncoded=self._strings(fields.get("uncoded")),
            method=method,
            least_fit=LEAST_FIT if fit is None else fit,
            background=self._strings(fields.get("background")),
        )

    def _entry(self, key: Node | None, node: Node, fields_allowed: Sequence[str] = _ENTRY) -> Entry:
        """From `NAME: DEFINITION` or `NAME: {fields}`, with or without a dash; `- NAME`; or `- {fields}`."""
        if key is not None and self._key(key) in _ENTRY[:2]:
            self._fail(key, f'put "- " before each concept\'s first line, as in "- name: {self._string(node)[:30]}".')
        if (
            key is None
            and isinstance(node, MappingNode)
            and len(node.value) == 1
            and self._key(node.value[0][0]) not in _ENTRY
        ):
            key, node = node.value[0]
        if isinstance(node, ScalarNode):
            fields = {"name": node} if key is None else {"name": key, "definition": node}
        else:
            fields = ({} if key is None else {"name": key}) | self._fields(node, fields_allowed)
        if not (name := self._string(fields.get("name"))):
            self._fail(node, 'this concept has no "name:".')
        examples, counter_examples = (self._strings(fields.get(each)) for each in ("examples", "counter_examples"))
        definition = self._string(fields.get("definition"))
        if (parts := fields.get("parts")) and not isinstance(parts, SequenceNode):
            self._fail(parts, 'expected a list, with "- " before each part.')
        own = tuple(self._entry(None, each, _PART) for each in (parts.value if parts else ()))
        return Entry(name, definition, examples, counter_examples, self._words(fields.get("words")), own)

    def _words(self, node: Node | None) -> dict[str, float | None]:
        if not isinstance(node, MappingNode):
            return dict.fromkeys(distinct([word for each in self._strings(node) for word in re.split("[,;\n]", each)]))
        return {
            self._string(word): as_weight(self._string(weight), f"{self._source}:{weight.start_mark.line + 1}")
            for word, weight in self._pairs(node)
        }

    def _fields(self, node: Node, allowed: Sequence[str]) -> dict[str, Node]:
        fields, spellings = {}, {each.replace("_", ""): each for each in allowed}
        for key, value in self._pairs(node):
            name = spellings.get(self._key(key).replace("_", ""))
            if name is None:
                self._fail(key, f"{listed([key.value])} is not one of {listed(allowed)}.")
            if name in fields:
                self._fail(key, f'"{name}" is given twice. Is a "-" missing before a new concept?')
            fields[name] = value
        return fields

    def _key(self, node: Node) -> str:
        return re.sub("[- ]", "_", self._string(node).lower())

    def _pairs(self, node: Node) -> list[tuple[Any, Any]]:
        if not isinstance(node, MappingNode):
            self._fail(node, 'expected lines of the form "key: value".')
        return node.value

    def _strings(self, node: Node | None) -> tuple[str, ...]:
        items = node.value if isinstance(node, SequenceNode) else [node]
        return distinct([self._string(item) for item in items])

    def _string(self, node: Node | None) -> str:
        if node is None:
            return ""
        if not isinstance(node, ScalarNode):
            self._fail(node, f"expected a text. {_QUOTE}")
        # YAML drops an unquoted hashtag as a comment, and with it the rest of the text.
        if not node.style and re.match(r"[ \t]*#\w", self._text[node.end_mark.index : node.end_mark.index + 80]):
            self._fail(node, f'the text from "#" on would be lost as a comment. {_QUOTE}')
        self._items += 1 + len(node.value) // 1000  # an alias counts each time, so none can multiply the work
        check_items(self._items, self._source)
        return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()  # "\ud83d\ude00"

    def _fail(self, node: Node, problem: str) -> NoReturn:
        raise TopoiError(f"{self._source}:{node.start_mark.line + 1}: {problem}")
