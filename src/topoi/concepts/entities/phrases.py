"""Noun phrases, names and pronouns in English text. The words' parts of speech are from TextBlob's tagger."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import polars as pl

SPANS = {"text": pl.Int64, "start": pl.Int64, "end": pl.Int64}

TOKEN = re.compile(
    r"https?://\S+|&\w+;|(?:[A-Za-z]\.){2,}|(?:Dr|Mrs?|Ms|Sen|Rep|Gov|Gen|Sec|Pres|St)\.|[#@]?\w+(?:-\w+)*|['\u2019]\w{1,2}\b|\S"
)
_SUBJECTS = {"i", "we", "you", "they", "he", "she"}
# A letter for each kind of word, so that a phrase is a regular expression.
_LETTERS = {"NNP": "M", "NNS": "S", "NN": "N", "JJ": "J", "CD": "C", "VBN": "E", "VBG": "G", "VB": "V", "MD": "W"}
_LETTERS |= {"TO": "T", "DT": "D", "PRP$": "D", "RB": "R", "IN": "I"}
_WORDS = dict.fromkeys(_SUBJECTS, "P") | dict.fromkeys(("me", "us", "them", "him"), "O")
_WORDS |= dict.fromkeys(("everyone", "everybody", "anyone", "someone"), "O")
_WORDS |= dict.fromkeys(("is", "are", "was", "were", "be", "been", "has", "have", "'m", "'re", "'ve", "'ll"), "B")
_WORDS |= dict.fromkeys(("today", "tonight", "yesterday", "tomorrow", "rt", "amp", "via", "'s", "'t", "w"), ".")
_WORDS |= dict.fromkeys(("don", "doesn", "didn", "isn", "aren", "wasn", "won", "shouldn", "couldn", "wouldn"), "W")
# The tagger gives a word its commonest tag, whatever its neighbours.
_MENDS = [
    (re.compile(pattern), letter)
    for pattern, letter in (
        ("(?<=[PW])N", "V"),
        ("(?<=T)N(?=[DO])", "V"),
        ("(?<=[DJ])V(?![DO])", "N"),
        ("(?<=[NSMH])[NS](?=[DO])", "V"),
    )
]
_PHRASE = re.compile(r"[PO]|H|(?:J|(?<=[DJI])[EG])*[NSM]*[NSM]H?|J+H")
_DOING = re.compile(r"R*(?:[VW]|B(?!R*E)|[EG](?=[DONSMJH]))")


def find_phrases(texts: Sequence[str]) -> pl.DataFrame:
    """Each phrase's `text` by its number, and its characters from `start` to before `end`."""
    return pl.DataFrame([(at, *span) for at, text in enumerate(texts) for span in _phrases(text)], SPANS, orient="row")


def is_subject(after: str) -> bool:
    """Whether a verb that is not passive starts the text `after` a phrase.

    >>> is_subject(" really failed us"), is_subject(" were killed"), is_subject(" of the state")
    (True, False, False)
    """
    return bool(_DOING.match("".join(_letter(word, False) for word in TOKEN.findall(after))))


def _phrases(text: str) -> Iterator[tuple[int, int]]:
    """
    >>> text = "Biden's obsession with innocent citizens scares us. #NoMandate"
    >>> [text[start:end] for start, end in _phrases(text)]
    ['Biden', 'obsession', 'innocent citizens', 'us', '#NoMandate']
    """
    tokens = list(TOKEN.finditer(text))
    words = [each[0] for each in tokens]
    letters = "".join(_letter(word, before in ".!?:") for before, word in zip(["", *words], words, strict=False))
    for pattern, letter in _MENDS:
        letters = pattern.sub(letter, letters)
    for match in _PHRASE.finditer(letters):
        yield tokens[match.start()].start(), tokens[match.end() - 1].end()


@lru_cache(maxsize=2**18)
def _letter(word: str, opening: bool) -> str:
    from textblob.en import lexicon, parser

    plain = word.lower().replace("\u2019", "'")
    if word != "US" and plain in _WORDS:
        return _WORDS[plain]
    if word[0] in "#@" and word[1:]:
        return "H"
    if not word[0].isalnum() or plain.startswith("http"):
        return "."
    shouted = word.isupper() and len(word) > 3
    tag = parser.find_tags([plain if (opening or shouted) and plain in lexicon else word])[0][1]
    if tag in ("VBD", "VBP", "VBZ", "NNPS", "JJR", "JJS"):
        tag = tag[:3] if tag == "NNPS" else tag[:2]
    return _LETTERS.get(tag, ".")
