"""A URL's story across shards: its owner knows its fate, but its source and its redirect's target may lie elsewhere."""

from contextlib import suppress

from blogtrawl.crawler.actions.why import Why, explain_url
from blogtrawl.crawler.cluster.plan import shard_of
from blogtrawl.crawler.cluster.views import Shards, ask_owner
from blogtrawl.crawler.fetching.responses import MAX_HOPS
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Fate, UserError
from blogtrawl.storage.shards.origins import parent_id_of, url_with_id


def explain_across(head: Folder, url: str) -> list[Why]:
    stories = [_story(head, url)]
    while (last := stories[-1]).fate == Fate.REDIRECTED and last.detail and len(stories) <= MAX_HOPS:
        if any(story.url == last.detail for story in stories):
            break
        stories.append(_story(head, last.detail))
    return stories


def _story(head: Folder, url: str) -> Why:
    story, parent_id = ask_owner(head, url, _own_story, url)
    shards = Shards(head)
    for shard in shards.begun:
        if parent_id is not None and story.found_on is None:
            with suppress(UserError):  # a shard that is away costs only this line of the story
                story.found_on = shards.run(shard, url_with_id, parent_id)
    story.notes.append(f"its site belongs to shard {shard_of(url, shards.plan.shards)}")
    return story


def _own_story(folder: Folder, url: str) -> tuple[Why, int | None]:
    story = explain_url(folder, url)[0]
    return story, parent_id_of(folder, story.url)
