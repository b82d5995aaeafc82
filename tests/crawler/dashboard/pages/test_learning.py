import asyncio
import shutil

from blogtrawl.crawler.folder.control import see_applied
from blogtrawl.models.detector.model import SHIPPED, PageModel
from blogtrawl.storage import rounds
from tests.corpora import post, store


def promote(crawl):
    """A crawl of one page, labelled by model 1. Round 2's model was refused, and round 3 tried none."""
    store(crawl.path, post("https://ann.org/a", score=0.6, model="round-1"))
    crawl.folder.models.mkdir()
    shutil.copy(SHIPPED, crawl.path / rounds.model_file(1))
    with crawl.folder.control() as control:
        for number, decision in enumerate(("promoted", "refused", "gathered"), 1):
            rounds.add_round(control, rounds.Round(number, 0, 0, "agreement", 1, 1, 0, 0, decision, "a reason"))
        rounds.add_model(control, rounds.Model(1, rounds.SHIPPED))
        command = rounds.use_model(control, 1, "promoted")
    see_applied(crawl.folder, command)


async def test_rolling_back_with_no_crawl_running_labels_the_pages_again(dashboard, crawl):
    await asyncio.to_thread(promote, crawl)
    learning = await dashboard.read("learning")
    assert [trial["decision"] for trial in learning["trials"]] == ["promoted", "refused"]
    assert (learning["state"]["in_use"], learning["rolls_back_to"]) == (1, 0)
    await dashboard.send("roll-back", model=1)
    assert "no longer in use" in await dashboard.refusal("roll-back", model=1)
    while ((await dashboard.read("learning"))["training"] or {}).get("state") == "running":
        await asyncio.sleep(0.05)
    assert crawl.query("SELECT model FROM pages") == [(PageModel.load().version,)]


async def test_what_cannot_be_done_is_explained(dashboard):
    assert "nothing to roll back" in await dashboard.refusal("roll-back", model=0)
    assert "no model 7" in await dashboard.refusal("pin", model=7)
    assert "no words" in await dashboard.refusal("predict", text="  ")
