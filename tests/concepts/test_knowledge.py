import http.server
import io
import tarfile
import threading
import zipfile

import pytest

from topoi import TopoiError
from topoi.concepts.knowledge import STRUCTURES, load_knowledge

CSV = (
    b"event,oEffect,oReact,oWant,xAttr,xEffect,xIntent,xNeed,xReact,xWant,prefix,split\n"
    b'PersonX mends PersonY\'s ___,[],"[""glad""]",[],"[""handy"", ""none""]",[],[],[],[],[],[],trn\n'
    b'PersonX mends PersonY\'s ___,[],[],[],"[""Handy"", ""kind""]",[],[],[],[],[],[],trn\n'
    b'PersonX hums,[],[],[],"[""none""]",[],[],[],[],[],[],dev\n'
)
TSV = b'kettle\tObjectUse\tboil water\nPersonX hums\txAttr\t"merry\nPersonX hums\tHinderedBy\ta cough'


def tgz(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return content.getvalue()


@pytest.fixture
def server(tmp_path, monkeypatch):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests += 1
            self.send_response(200)
            self.end_headers()
            self.wfile.write(served.content)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests = 0
        threading.Thread(target=served.serve_forever, daemon=True).start()
        monkeypatch.setenv("TOPOI_ATOMIC_URL", f"http://127.0.0.1:{served.server_port}/atomic_data.tgz")
        monkeypatch.setenv("TOPOI_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served
        served.shutdown()


def test_the_built_in_graph_is_whole():
    graph = load_knowledge()
    assert graph.events["event"].str.to_lowercase().n_unique() == graph.events.height >= 1500
    assert set(graph.events["structure"]) == {*STRUCTURES, "none"}
    assert min(map(len, graph.tails())) >= 2


def test_atomic_csv_merges_annotators(tmp_path):
    (tmp_path / "dev.csv").write_bytes(CSV)
    graph = load_knowledge(tmp_path / "dev.csv")
    assert graph.phrases == ["mends", "hums"]
    assert (graph.tails(), graph.tails("oReact")) == ([["handy", "kind"], []], [["glad"], []])


def test_atomic_2020_archive_keeps_all_relations_and_only_events(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("atomic2020/train.tsv", TSV)
        archive.writestr("__MACOSX/atomic2020/._train.tsv", b"\x00\x05")
    graph = load_knowledge(tmp_path / "a.zip")
    assert (graph.phrases, graph.tails()) == (["hums"], [['"merry']])
    assert set(graph.triples["relation"]) == {"ObjectUse", "xAttr", "HinderedBy"}


def test_a_users_table(tmp_path):
    (tmp_path / "mine.csv").write_text("Event,Attributes,Structure\nvotes,civic; keen,Government\nnaps,,\n")
    graph = load_knowledge(tmp_path / "mine.csv")
    assert (graph.events.rows(), graph.tails()) == ([("votes", "government"), ("naps", None)], [["civic", "keen"], []])


def test_atomic_is_downloaded_once(server):
    server.content = tgz({"v4_atomic_all_agg.csv": CSV, "v4_atomic_dev.csv": b"not read", "README.md": b""})
    assert load_knowledge("atomic").phrases == load_knowledge("atomic").phrases == ["mends", "hums"]
    assert server.requests == 1


def test_a_bad_download_is_not_kept_and_says_how_to_pass_a_path(server):
    server.content = b"<html>Please log in</html>"
    with pytest.raises(TopoiError, match="pass its path"):
        load_knowledge("atomic")
    server.content = tgz({"v4_atomic_all.csv": CSV})
    assert load_knowledge("atomic").events.height == 2


def test_offline_says_how_to_pass_a_path(server):
    server.socket.close()
    with pytest.raises(TopoiError, match="pass its path"):
        load_knowledge("atomic")


@pytest.mark.parametrize(("name", "events"), [("v4_atomic_dev.csv.gz", 2204), ("atomic_partial.tsv.gz", 24296)])
def test_the_real_files(research_data, name, events):
    graph = load_knowledge(research_data / "atomic" / name)
    assert (graph.events.height, graph.triples["relation"].n_unique()) == (events, 9)
