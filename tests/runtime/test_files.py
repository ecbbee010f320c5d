import pytest

from topoi import TopoiError
from topoi.runtime.files import check_targets, replacing


def test_a_failure_in_the_second_file_leaves_both_old_files(tmp_path):
    targets = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for target in targets:
        target.write_text("old")

    def write():
        with replacing(*targets) as drafts:
            drafts[0].write_text("new")
            raise OSError(28, "No space left on device")

    with pytest.raises(TopoiError, match="No space left"):
        write()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "old", "b.txt": "old"}


def test_an_input_is_protected_under_another_name(tmp_path):
    (tmp_path / "data.csv").write_text("x")
    (tmp_path / "link.csv").symlink_to("data.csv")
    with pytest.raises(TopoiError, match="is an input"):
        check_targets([tmp_path / "link.csv"], [tmp_path / "data.csv"])
