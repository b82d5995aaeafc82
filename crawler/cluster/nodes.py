"""Ray: reaching the cluster, running a function where a shard's folder is, and the shards' actors."""

import asyncio
import gc
import logging
import math
import os
import signal
import socket
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.cluster.messages import Away, FolderGone
from blogtrawl.crawler.cluster.plan import LOCAL, Plan
from blogtrawl.crawler.cluster.shard import disk
from blogtrawl.crawler.cluster.shard.disk import Place
from blogtrawl.crawler.cluster.shard.service import Shard
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

CALL_SECONDS = 60.0
CONNECT_SECONDS = 5.0
SURVEY_SECONDS = 1.0  # for which one look at the nodes' disks serves all shards
LOCAL_STORE_BYTES = 200_000_000


class Node(NamedTuple):
    id: str
    name: str
    cores: int


def import_ray(is_local: bool = False) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if is_local:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # Ray's switch for one node, on loopback
        os.environ["RAY_worker_niceness"] = "0"  # noqa: SIM112 - or the shards yield to all else that runs here
    try:
        import ray
    except ImportError:
        raise UserError("A crawl on a cluster needs Ray. Install blogtrawl with its extra: blogtrawl[ray]") from None
    return ray


def check_address(address: str) -> None:
    """Ray itself goes on trying a dead address for minutes."""
    import_ray(address == LOCAL)
    host, _, port = address.rpartition(":")
    if host:
        try:
            socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
        except OSError as error:
            raise UserError(
                f"No Ray cluster answers at {address} ({error}). Start it, or give its new address: "
                "blogtrawl resume DIR --ray ADDRESS"
            ) from None


@contextmanager
def connected(folder: Folder, plan: Plan) -> Iterator["RayCluster"]:
    ray = import_ray(plan.address == LOCAL)
    if ray.is_initialized():
        yield RayCluster(folder, plan)
        return
    join(plan.address)
    try:
        yield RayCluster(folder, plan)
    finally:
        ray.shutdown()


def join(address: str) -> None:
    check_address(address)
    options = {"include_dashboard": False, "object_store_memory": LOCAL_STORE_BYTES} if address == LOCAL else {}
    on_term = signal.getsignal(signal.SIGTERM)
    ray = import_ray()
    # Ray prints its notices to standard output, whatever `log_to_driver` says, and so into the midst of an export.
    ray._private.worker._worker_logs_enabled = False
    try:
        ray.init(address, namespace="blogtrawl", log_to_driver=False, logging_level=logging.ERROR, **options)
    except Exception as error:
        raise UserError(
            f"Ray cannot join the cluster at {address}: {error}\n"
            "Run blogtrawl on one of the cluster's nodes, with the cluster's token and its versions of Ray and Python."
        ) from None
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, on_term)  # Ray's own handler would exit without stopping the shards


class Actors:
    """The shards of one crawl, by their names in Ray's directory."""

    def __init__(self, crawl_id: str) -> None:
        self._namespace = f"blogtrawl-{crawl_id}"
        self._handles: dict[int, Any] = {}

    async def call(self, shard: int, method: str, *arguments: object) -> Any:
        handle = await self._find(shard)
        if handle is None:
            raise Away("its actor is not running")
        try:
            return await _answer(getattr(handle, method).remote(*arguments))
        except Away:
            self._handles.pop(shard, None)
            raise

    async def _find(self, shard: int) -> Any:
        if shard not in self._handles:
            with suppress(ValueError):
                get_actor = import_ray().get_actor
                self._handles[shard] = await asyncio.to_thread(get_actor, f"shard-{shard}", self._namespace)
        return self._handles.get(shard)


class _ShardActor(Shard):
    def __init__(self, plan: Plan, shard: int, place: Place, processes: int) -> None:
        super().__init__(plan, shard, place, processes, Actors(plan.id))
        gc.freeze()
        gc.set_threshold(20_000)


class RayCluster(Actors):
    def __init__(self, folder: Folder, plan: Plan) -> None:
        super().__init__(plan.id)
        self._folder = folder
        self._ray = import_ray()
        self._task = self._ray.remote(_in_folder)
        self._homes: dict[str, Node] = {}  # by the name of the shard's folder
        self._unanswered: BaseException | None = None
        self._surveyed_at = 0.0
        self._surveying = asyncio.Lock()

    async def start(self, plan: Plan, shard: int, may_create: bool) -> str:
        node = await self.locate(plan, shard) or (await self._create(plan, shard) if may_create else None)
        if node is None:
            raise Away(
                "no node that is up has its folder; if that disk is lost for good, run: "
                f"blogtrawl rebuild {self._folder.path} {shard}"
            )
        neighbours = math.ceil(plan.shards / max(1, len(self._nodes())))
        actor = self._ray.remote(_ShardActor).options(
            name=f"shard-{shard}",
            namespace=self._namespace,
            get_if_exists=True,
            lifetime="detached",  # it outlives the driver
            max_restarts=-1,
            max_concurrency=4 * plan.shards + 1000,
            **self._on(node),
        )
        place, processes = self._place(plan, shard), max(1, node.cores // neighbours)
        self._handles[shard] = await asyncio.to_thread(actor.remote, plan, shard, place, processes)
        return node.name

    async def dismiss(self, shard: int) -> None:
        if handle := await self._find(shard):
            del self._handles[shard]
            await asyncio.to_thread(self._ray.kill, handle)

    async def locate(self, plan: Plan, shard: int) -> Node | None:
        """A node that restarts gets a new id, and perhaps a new address, so a shard is known by its folder alone."""
        async with self._surveying:
            if now() - self._surveyed_at > SURVEY_SECONDS:
                await self._survey(plan)
        node = self._homes.get(self._place(plan, shard).name)
        if node is None and self._unanswered:
            raise Away(f"a node that may have its folder fails ({self._unanswered})")
        return node

    def submit(self, node: Node, place: Place, function: Callable[..., object], *arguments: object) -> Any:
        return self._task.options(max_retries=0, **self._on(node)).remote(place, function, *arguments)

    async def _survey(self, plan: Plan) -> None:
        """Where two nodes have a shard's folder, its creation was cut short and repeated: the larger is in use."""
        names, nodes = [self._place(plan, shard).name for shard in range(plan.shards)], self._nodes()
        root = self._place(plan, 0)._replace(name="")
        asked = (_answer(self.submit(node, root, disk.sizes_of, names)) for node in nodes)
        answers = await asyncio.gather(*asked, return_exceptions=True)
        found = [
            (size, name, node)
            for node, sizes in zip(nodes, answers, strict=True)
            if isinstance(sizes, dict)
            for name, size in sizes.items()
        ]
        self._homes = {name: node for _, name, node in sorted(found)}
        self._unanswered = next((answer for answer in answers if isinstance(answer, BaseException)), None)
        self._surveyed_at = now()

    async def _create(self, plan: Plan, shard: int) -> Node:
        nodes, load = self._nodes(), Counter(node.id for node in self._homes.values())
        if not nodes:
            raise Away("the cluster has no node with a CPU; start one with `ray start --address`")
        place = self._place(plan, shard)
        self._homes[place.name] = node = min(nodes, key=lambda node: (load[node.id] + 1) / node.cores)
        await _answer(self.submit(node, place, disk.create, plan.generations[shard] > 0))
        return node

    def _place(self, plan: Plan, shard: int) -> Place:
        return Place.of(self._folder, plan, shard)

    def _nodes(self) -> list[Node]:
        """A head started with --num-cpus 0 takes no shard."""
        return [
            Node(node["NodeID"], node["NodeName"], math.ceil(node["Resources"]["CPU"]))
            for node in self._ray.nodes()
            if node["Alive"] and node["Resources"].get("CPU")
        ]

    def _on(self, node: Node) -> dict[str, object]:
        strategy = self._ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy(node.id, soft=False)
        return {"scheduling_strategy": strategy, "num_cpus": 0}


def _in_folder(place: Place, function: Callable[..., object], *arguments: object) -> object:
    return function(place.here(), *arguments)


async def _answer(reference: Any) -> Any:
    try:
        return await result_of(reference, CALL_SECONDS)
    except UserError as error:
        raise Away(str(error)) from None


async def result_of(reference: Any, seconds: float | None) -> Any:
    """Raises the callee's `UserError` or `FolderGone`, and `Away` for every other failure."""
    errors = import_ray().exceptions
    try:
        return await asyncio.wait_for(reference, seconds)
    except errors.RayTaskError as error:
        raise (error.cause if isinstance(error.cause, UserError | FolderGone) else Away(str(error.cause))) from None
    except errors.RayError:
        raise Away("its actor or its node has died") from None
    except TimeoutError:
        raise Away("it does not answer") from None
