"""What a feed or an index shows, when it is compared with its last state."""

from blogtrawl.models.urls.normalise import fold
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.records import Entry


def changed_entries(before: list[Entry], after: list[Entry]) -> list[int]:
    """The ids of those that were edited, and of those that have vanished though older ones are still listed."""
    now_listed = {entry.url: entry for entry in after}
    kept = [place for place, entry in enumerate(before) if entry.url in now_listed]
    oldest = min((entry.published for entry in after if entry.published), default=None)
    changed = []
    for place, entry in enumerate(before):
        if entry.url in now_listed:
            has_changed = _is_edited(entry, now_listed[entry.url])
        elif entry.published and oldest and entry.published != oldest:
            has_changed = entry.published > oldest or len(after) < len(before)
        else:
            has_changed = len(after) < len(before) or bool(kept and place < kept[-1])
        if has_changed and entry.url:
            changed.append(url_id(fold(entry.url)))
    return changed


def shows_gap(before: list[Entry], after: list[Entry]) -> bool:
    """Whether more may have been posted than it lists. One known entry proves little: it may be pinned to the top."""
    known = {(entry.url, entry.title) for entry in before}
    return 4 * sum((entry.url, entry.title) in known for entry in after) <= len(after)


def _is_edited(before: Entry, after: Entry) -> bool:
    is_restamped = before.updated is not None and before.updated != after.updated
    return is_restamped or (before.title, before.text) != (after.title, after.text)
