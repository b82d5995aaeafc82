"""An entry's comments as records."""

import sqlite3
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from blogtrawl.storage.export.comments.gathering import unpack_comment
from blogtrawl.storage.export.comments.merging import opening
from blogtrawl.storage.export.comments.pseudonyms import Mentions, Pseudonyms
from blogtrawl.storage.export.masking import mask_block
from blogtrawl.storage.export.presenting import Presenter
from blogtrawl.storage.export.records import CommentRecord, EntryRecord
from blogtrawl.storage.ids import name_id, public_id, stored_id
from blogtrawl.storage.records import Block, Comment, Entry

_THREAD = "SELECT place, dropped, comment FROM comments WHERE entry_id = ? ORDER BY place"


class Threads:
    def __init__(
        self, database: sqlite3.Connection, presenter: Presenter, pseudonyms: Pseudonyms, real_names: bool, mask: bool
    ) -> None:
        self._database, self._presenter, self._pseudonyms = database, presenter, pseudonyms
        self._real_names, self._mask = real_names, mask

    def of(self, entry: EntryRecord) -> Iterator[tuple[CommentRecord, list[Block]]]:
        """Each comment that is chosen, with the blocks of its text. The oldest comes first, where all have a time."""
        rows = self._database.execute(_THREAD, (stored_id(entry.id),)).fetchall()
        thread = {place: unpack_comment(packed) for place, _, packed in rows}
        ids = dict(zip(thread, self._ids(entry, list(thread.values())), strict=True))
        chosen = [place for place, dropped, _ in rows if dropped is None]
        if all("T" in (thread[place].published or "") for place in chosen):
            chosen.sort(key=lambda place: ((thread[place].published or "")[:19], thread[place].number.zfill(30)))
        post = " ".join([entry.title or "", entry.text, *entry.authors])
        mentions = None if self._real_names else Mentions(list(thread.values()), post, entry.url, self._pseudonyms)
        for place in chosen:
            comment = thread[place]
            # An e-mail address or a phone number would undo a pseudonym.
            blocks = list(map(mask_block, comment.blocks)) if self._mask or mentions else comment.blocks
            blocks = mentions.hide(blocks, comment.author, comment.parent is not None) if mentions else blocks
            parent_id = None if comment.parent is None else ids.get(comment.parent)
            yield self._record(entry, replace(comment, blocks=blocks), ids[place], parent_id), blocks

    def _ids(self, entry: EntryRecord, thread: list[Comment]) -> Iterator[str]:
        """One that is made from a name or a text is keyed, or it would confirm a guess at the name."""
        seen: Counter[str] = Counter()
        for comment in thread:
            name = f"{entry.id} {comment.number or (comment.author, comment.published, opening(comment))}"
            seen[name] += 1
            name = f"{name} {seen[name]}"
            yield public_id(name_id(name)) if comment.number else self._pseudonyms.digest(name)

    def _record(self, entry: EntryRecord, comment: Comment, own_id: str, parent_id: str | None) -> CommentRecord:
        text = self._presenter.plain(comment.blocks)
        shown = self._presenter.show(Entry(None, None, None, text, True, comment.author, blocks=comment.blocks))
        links = [each.target for block in comment.blocks for each in block.inlines if each.kind == "link"]
        is_named_alike = (comment.author or "").casefold() in [name.casefold() for name in entry.authors]
        return CommentRecord(
            id=own_id,
            entry_id=entry.id,
            entry_url=entry.url,
            site=entry.site,
            parent_id=parent_id,
            kind="pingback" if comment.is_pingback else "comment",
            author=shown.author if self._real_names else comment.author and self._pseudonyms.of(comment.author),
            author_url=comment.author_url if self._real_names else None,
            by_post_author=not comment.is_pingback and (comment.by_author or is_named_alike),
            published=comment.published,
            text=shown.text,
            words=shown.words,
            lang=comment.lang or entry.lang,
            links=[link for link in dict.fromkeys(links) if link.startswith("http")],
            seen_in=comment.seen_in,
        )
