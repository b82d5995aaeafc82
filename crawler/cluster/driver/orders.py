"""Each shard's part of the journal, which holds every command ever given. A rebuilt shard takes it all again."""

from contextlib import closing

from blogtrawl.crawler.cluster.messages import Orders
from blogtrawl.crawler.cluster.plan import shard_of
from blogtrawl.storage import commands
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.labels import is_wide
from blogtrawl.storage.shards import journal

ORDER_BYTES = 4_000_000

# The trainer's work on its sample, and a pause, which the driver keeps by granting nothing.
_HEAD_ONLY = (commands.Relabel, commands.Settle, commands.Rescore, commands.Pause)


def last_seq(folder: Folder) -> int:
    with closing(folder.read_control()) as control:
        return journal.last_seq(control)


def orders_for(folder: Folder, shard: int, shards: int, after: int) -> Orders:
    orders = Orders(after, max(after, last_seq(folder)))
    if orders.last == after:
        return orders
    size, passing = 0, []
    with folder.control() as control:
        for seq, body in journal.read(control, after, orders.last):
            if size > ORDER_BYTES:
                orders.last, orders.is_all = seq - 1, False
                break
            command = commands.decode(body)
            if isinstance(command, _HEAD_ONLY):
                passing.append(seq)
            else:
                size += len(body) + _add(folder, orders, _narrowed(command, shard, shards))
        journal.forget(control, passing)
    return orders


def _narrowed(command: commands.Command, shard: int, shards: int) -> commands.Command:
    match command:
        case commands.AddSeeds():
            own = [url for url in command.urls if shard_of(url, shards) == shard]
            return commands.AddSeeds(own, command.typed, command.again and bool(own))
        case commands.SetLabels():
            # A wide label goes to all: a prefix may span sites, and a blog's addresses may lie in two shards.
            ours = (each for each in command.labels if is_wide(each.url) or shard_of(each.url, shards) == shard)
            return commands.SetLabels(list(ours))
    return command


def _add(folder: Folder, orders: Orders, command: commands.Command) -> int:
    """Returns the size of the model that goes with the command."""
    body = b""
    if isinstance(command, commands.UseModel) and command.file:
        try:
            orders.files[command.file] = body = (folder.path / command.file).read_bytes()
        except FileNotFoundError:  # later models have replaced it
            return 0
    orders.commands.append(command)
    return len(body)
