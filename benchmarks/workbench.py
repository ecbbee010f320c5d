"""How quickly the workbench's server answers an edit, and whether killing it loses one."""

import http.client
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import polars as pl

from benchmarks.themes import caves
from topoi.models.cache import Cache
from topoi.models.encoder import Encoder


class Server:
    def __init__(self, *arguments: object) -> None:
        command = [sys.executable, "-m", "topoi", "workbench", *map(str, arguments), "--no-browser", "--json"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        self.url = json.loads(self.process.stdout.readline())["url"]
        self._connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120)

    def ask(self, path: str, body: object = None) -> dict:
        headers = {"x-token": self.url.partition("token=")[2], "content-type": "application/json"}
        self._connection.request("GET" if body is None else "POST", path, body and json.dumps(body).encode(), headers)
        response = self._connection.getresponse()
        assert response.status == 200, response.read()
        return json.load(response)


@contextmanager
def serving(*arguments: object) -> Iterator[Server]:
    server = Server(*arguments)
    with server.process:
        try:
            yield server
        finally:
            server.process.kill()


def kills(times: int = 50, posts: pl.DataFrame | None = None) -> dict:
    """One client edits without a pause, and the server gets SIGKILL at a random moment."""
    rng, acknowledged, lost, unanswered = np.random.default_rng(0), list[float](), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        (caves("val") if posts is None else posts).select("text").write_csv(table := Path(folder) / "posts.csv")
        for round in range(times + 1):
            with serving(table) as server:
                stored = [line["text"] for line in server.ask("/history")[::-1]]
                lost += sum(
                    text != f"Set the least fit to {each:g}"
                    for text, each in zip([*stored, *[""] * len(acknowledged)], acknowledged, strict=False)
                )
                if len(stored) > len(acknowledged):  # on disk, but killed before it could answer
                    acknowledged.append(float(stored[-1].split()[-1]))
                    unanswered += 1
                if round < times:
                    threading.Timer(rng.uniform(0.05, 0.3), server.process.kill).start()
                    with suppress(OSError, http.client.HTTPException):
                        while True:
                            least = int(rng.integers(1000)) / 1000
                            server.ask("/edit", {"edit": {"kind": "fit", "least": least}, "base": len(acknowledged)})
                            acknowledged.append(least)
    return {"kills": times, "edits": len(acknowledged), "lost": lost, "stored but unanswered": unanswered}


def edit_speed() -> dict:
    """85,000 posts, each two CAVES tweets joined, with the mean of their vectors as its own. The plain pass is one
    product with the themes' directions and each post's best."""
    rng, encoder = np.random.default_rng(0), Encoder()
    tweets = caves("train", "val", "test")["text"].str.strip_chars().unique(maintain_order=True).to_list()
    pairs, own = np.unique(rng.integers(len(tweets), size=(85_200, 2)), axis=0)[:85_000], encoder.embed(tweets)
    vectors = own[pairs].sum(axis=1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    texts = [f"{tweets[a]} {tweets[b]}" for a, b in pairs]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TOPOI_CACHE"] = folder
        Cache(f"sentence {encoder.recipe}").put(
            {text: each.tobytes() for text, each in zip(texts, vectors, strict=True)}
        )
        pl.DataFrame({"text": texts}).write_csv(table := f"{folder}/posts.csv")
        start = time.perf_counter()
        with serving(table) as server:
            figures = {"seconds to open": time.perf_counter() - start}
            task = server.ask("/task", {"kind": "proposals"})["task"]
            while "result" not in (status := server.ask(f"/task?task={task}")):
                time.sleep(0.2)
            figures["seconds more to propose"] = time.perf_counter() - start - figures["seconds to open"]
            themes = [{key: each[key] for key in ("name", "seeds")} for each in status["result"]["proposals"]]
            state, times = server.ask("/edit", {"edit": {"kind": "add", "themes": themes}, "base": 0}), []
            server.ask("/map")
            for _ in range(40):
                key = state["themes"][rng.integers(len(themes))]["key"]
                start = time.perf_counter()
                post = server.ask(f"/theme?key={key}")["lists"]["Borderline"][0]["post"]
                edit, middle = {"kind": "mark", "post": post, "theme": key, "good": True}, time.perf_counter()
                state = server.ask("/edit", {"edit": edit, "base": state["edits"]})
                answered, directions = time.perf_counter(), own[: len(themes)]
                time.sleep(0.2)  # for each process's idle threads to stop spinning
                plain = time.perf_counter()
                (vectors @ directions.T).argmax(axis=1)
                times.append([answered - middle, middle - start, time.perf_counter() - plain])
                time.sleep(0.2)
            peak = int(Path(f"/proc/{server.process.pid}/status").read_text().partition("VmHWM:")[2].split()[0])
    edit, lists, plain = 1000 * np.median(times, axis=0)
    figures |= {"themes": len(themes), "an edit, ms": edit, "a theme's lists, ms": lists, "the plain pass, ms": plain}
    return figures | {"ratio": edit / plain, "ratio with the lists": (edit + lists) / plain, "GiB": peak / 2**20}
