"""A run of a crawl whose folder is the head of a cluster."""

import asyncio
from collections.abc import Callable

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.cluster.driver.importing import drive_import
from blogtrawl.crawler.cluster.driver.run import drive
from blogtrawl.crawler.cluster.nodes import check_address, connected
from blogtrawl.crawler.cluster.plan import adopt_plan, choose_plan, read_plan
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.intake.ledger import Imported, Ledger
from blogtrawl.crawler.intake.run import Request
from blogtrawl.storage.folder import Folder


def spread(folder: Folder, address: str | None, shards: str | None) -> None:
    """Make the folder a head, or give a head its cluster's new address. All is checked before anything is made."""
    plan = choose_plan(folder, address, shards)
    check_address(plan.address)
    adopt_plan(create_folder(folder.path), plan)


async def drive_on_ray(folder: Folder, settings: Settings, stop: asyncio.Event) -> None:
    with connected(folder, read_plan(folder)) as cluster:
        await drive(folder, settings, stop, cluster)


async def import_on_ray(folder: Folder, request: Request, ledger: Ledger, report: Callable[[Imported], None]) -> None:
    with connected(folder, read_plan(folder)) as cluster:
        await drive_import(folder, request, ledger, report, cluster)
