import json
import subprocess
import sys

import pytest

from blogtrawl.crawler.base.settings import Settings, save_settings
from blogtrawl.crawler.stores import sections
from blogtrawl.crawler.workers.jobs import JOBS, work_until_done
from blogtrawl.crawler.workers.pages import choice, relabelling
from blogtrawl.models.detector.model import PageModel
from blogtrawl.storage import rounds
from tests.learning import query, read


def records(cli, folder, kind):
    lines = map(json.loads, cli("models", folder.path, "--json")[1].splitlines())
    return [line for line in lines if line["record"] == kind]


def test_models_lists_rounds_models_and_machine_labels(promoted, cli):
    code, output, _ = cli("models", promoted.path)
    assert code == 0
    assert "promoted: " in output
    assert "Model 1 is in use" in output
    assert [(each["number"], each["in_use"]) for each in records(cli, promoted, "model")] == [(0, False), (1, True)]
    first = json.loads(cli("models", promoted.path, "--labels", "--json")[1].splitlines()[0])
    assert first["round"] == 1
    assert {"model", "site"} <= set(first["voters"].split(","))


def test_a_roll_back_is_recorded_and_brings_the_older_models_labels_back(promoted, cli):
    code, output, _ = cli("models", promoted.path, "--roll-back")
    assert code == 0
    assert f"blogtrawl worker {promoted.path} --once" in output
    assert choice.model_in_use(promoted) is None
    assert read(promoted, rounds.read_state).pinned
    subprocess.run([sys.executable, "-m", "blogtrawl", "worker", promoted.path, "--once"], check=True)
    assert query(promoted, "SELECT DISTINCT model FROM pages") == [(PageModel.load().version,)]
    assert [each["action"] for each in records(cli, promoted, "change")] == ["promoted", "rolled back"]
    assert "nothing to roll back" in cli("models", promoted.path, "--roll-back")[2]


def test_a_pin_holds_until_it_is_lifted(promoted, cli):
    assert "pinned" in cli("models", promoted.path, "--pin", 0)[1]
    assert "pinned" not in cli("models", promoted.path, "--unpin")[1]
    assert "No model is pinned" in cli("models", promoted.path, "--unpin")[2]


@pytest.mark.parametrize(("number", "message"), [(7, "has no model 7"), (1, "cannot be read")])
def test_a_missing_or_damaged_model_cannot_be_pinned(promoted, cli, number, message):
    choice.roll_back(promoted)
    (promoted.models / "page-1.npz").write_bytes(b"torn")
    code, _, error = cli("models", promoted.path, "--pin", number)
    assert code == 2
    assert message in error
    assert choice.model_in_use(promoted) is None


def test_relabelling_goes_on_from_its_cursor_with_one_step_queued(promoted, monkeypatch):
    monkeypatch.setattr(relabelling, "STEP_PAGES", 45)  # which ends a step in the middle of a site
    choice.roll_back(promoted)
    messages = []
    while relabelling.is_due(promoted):
        relabelling.step(promoted, messages.append)
        with promoted.control() as control:
            assert control.execute("SELECT count(*) FROM commands").fetchone()[0] <= 1
    assert [int(message.split()[1]) for message in messages] == [45, 45, 45, 25]
    assert query(promoted, "SELECT count(*) FROM pages WHERE model = 'round-1'") == [(0,)]
    assert read(promoted, rounds.read_state).relabel_laps == 0


@pytest.mark.parametrize("step_pages", [45, 80])
def test_relabelling_has_each_site_settled_once_and_a_step_at_a_time(promoted, monkeypatch, step_pages):
    choice.roll_back(promoted)
    monkeypatch.setattr(relabelling, "STEP_PAGES", step_pages)
    settle, batches = sections._settle, []
    monkeypatch.setattr(sections, "_settle", lambda db, sites: batches.append(sites) or settle(db, sites))
    work_until_done(promoted, lambda _: None)
    assert max(map(len, batches)) <= step_pages // 2 + 1
    assert sorted((site,) for batch in batches for site in batch) == query(promoted, "SELECT id FROM sites ORDER BY id")
    assert not promoted.has_unsettled_sites()


def test_trials_and_relabelling_go_before_the_other_rounds(two_batches):
    save_settings(two_batches, Settings())
    assert [job.is_due(two_batches) for job in JOBS] == [True, False, False]
    with two_batches.control() as control:
        rounds.update_state(control, next_trial_seq=5000, relabel_laps=1)
    assert [job for job in JOBS if job.is_due(two_batches)] == [relabelling]
    while relabelling.is_due(two_batches):
        relabelling.step(two_batches, lambda _: None)
    assert [job.is_due(two_batches) for job in JOBS] == [True, False, True]
