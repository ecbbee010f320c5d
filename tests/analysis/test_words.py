import numpy as np

from topoi.analysis.words import Words


def test_typical_words_skip_those_that_everyone_uses():
    words = Words(["The Vote, the vote! http://vote.example"] * 4 + ["the cake"] * 8)
    assert dict(zip(words.names, map(len, words.rows), strict=True)) == {"the": 12, "cake": 8, "vote": 4}
    assert words.typical(np.arange(12) < 4) == ("vote",)
