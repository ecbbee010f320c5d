import json

import pytest

import topoi
from topoi.models.finetune.lane import Lane


@pytest.fixture
def options(tiny_encoder):
    return {"finetune_encoder": tiny_encoder, "learning_rate": 1e-2, "epochs": 2, "batch_size": 16, "seeds": 2}


def test_the_papers_protocol_adds_tables_and_no_findings(posts, audited, options, tmp_path):
    result = topoi.audit(posts, negative="angry", positive="calm", protocol="paper", out=tmp_path, **options)
    assert result.findings == audited.findings
    paper = json.loads((tmp_path / "audit.json").read_text())["paper"]
    assert sum(paper["rows"].values()) == 288
    assert sum(each["training_rows"] for each in paper["clusters"]) == paper["rows"]["train"]
    lines = paper["leave_out"]
    assert 1 <= len(lines) <= 5
    assert all(len(line["without"]["by_seed"]) == 2 for line in lines)
    helped = [
        line["concept"] for line in lines if line["without"]["mean"] > max(line["full"]["mean"], line["random"]["mean"])
    ]
    assert paper["cleaning"]["events"] == helped
    assert "Table 7" in result.to_html()


def test_a_planted_effect_carries_over_and_a_stopped_run_resumes(posts, options, monkeypatch):
    started, train = [], Lane.train

    def counted(lane, fit):
        started.append(fit)
        if len(started) == 5:
            raise KeyboardInterrupt
        return train(lane, fit)

    monkeypatch.setattr(Lane, "train", counted)
    with pytest.raises(KeyboardInterrupt):
        topoi.audit(posts[:200], test=posts[200:], confirm=2, **options)
    confirmation = topoi.audit(posts[:200], test=posts[200:], confirm=2, **options).confirmation
    assert len(started) == 2 * (1 + 2 + 2) + 1
    assert confirmation["scored_on"] == "test"
    assert any(line.without.mean < line.random.mean - 0.2 for line in confirmation["leave_out"])
