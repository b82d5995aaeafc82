"""What a crawl expects behind a link, and the pairs of links and pages that it learns this from."""

from contextlib import closing

from blogtrawl.crawler.actions.inputs.addresses import parse_address, quoted
from blogtrawl.crawler.workers.links.examples import sample_pages
from blogtrawl.crawler.workers.links.predicting import FolderPredictor, Prediction, load_predictor
from blogtrawl.crawler.workers.links.stored import LinkReader
from blogtrawl.models.links.sightings import NOWHERE, Sighting
from blogtrawl.models.text.words import words
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Link, UserError

__all__ = ["FolderPredictor", "caveats", "links_with_texts", "load_predictor", "typed_link"]


def typed_link(text: str, url: str | None = None) -> Sighting:
    """A link as a user gives it. Text that is only a web address is taken as one."""
    if not url and "://" in text and parse_address(text):
        text, url = "", text
    address = parse_address(url) if url else ""
    if address is None:
        raise UserError(f"{quoted(url or '')} is not a web address. Give one such as https://example.org/2024/tea.")
    if not (address or words(text)):
        raise UserError('The link has no words. Give its text, such as "Baking rye bread", or its address.')
    return Sighting(Link(address, text), NOWHERE)


def caveats(predictor: FolderPredictor, prediction: Prediction) -> list[str]:
    """What the reader of a prediction must be told."""
    said = []
    if not predictor.is_from_crawl:
        said.append("This crawl has too few links between stored pages, so the shipped English sample stands in.")
    if not prediction.knows_enough:
        language = f" in its language ({prediction.lang})" if prediction.lang else ""
        said.append(f"The crawl knows too little to predict words: too few pages{language} lie behind links like this.")
    return said


def links_with_texts(folder: Folder, most: int) -> tuple[list[Link], list[str]]:
    """Links between the crawl's pages, and the text of the page behind each."""
    links: list[Link] = []
    texts: list[str] = []
    with closing(folder.read()) as stored:
        reader = LinkReader(stored)
        for group in reader.on_pages(sample_pages(reader, most)):
            for link, target in zip(group.links, group.targets, strict=True):
                if target and target.page_id not in (None, group.id) and (text := reader.text_of(target.page_id)):
                    links.append(link)
                    texts.append(text)
            if len(links) >= most:
                break
    return links[:most], texts[:most]
