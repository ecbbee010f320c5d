import subprocess
import sys

import pytest

from topoi import TopoiError
from topoi.models.cache import Cache

WRITER = """
import sys
from topoi.models.cache import Cache
for batch in range(int(sys.argv[2])):
    Cache(sys.argv[1]).put({f"{batch} {i}": f"{batch} {i}".encode() * 500 for i in range(200)})
    print(batch, flush=True)
"""


def writer(recipe, batches):
    return subprocess.Popen([sys.executable, "-c", WRITER, recipe, str(batches)], stdout=subprocess.PIPE)


def intact(recipe, batches):
    found = Cache(recipe).get([f"{batch} {i}" for batch in range(batches) for i in range(200)])
    assert all(value == key.encode() * 500 for key, value in found.items())
    return len(found)


def test_two_runs_at_once():
    with writer("shared", 20) as first, writer("shared", 20) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert intact("shared", 20) == 4000


def test_a_kill_keeps_whole_batches():
    with writer("killed", 100) as process:
        for _ in range(3):
            process.stdout.readline()
        process.kill()
    assert intact("killed", 100) in range(600, 20_001, 200)


def test_a_damaged_cache_is_cleared():
    cache = Cache("damaged")
    cache.path.write_bytes(b"not a database" * 100)
    with pytest.raises(TopoiError, match="damaged"):
        cache.get(["a"])
    cache.put({"a": b"1"})
    assert cache.get(["a", "b"]) == {"a": b"1"}
