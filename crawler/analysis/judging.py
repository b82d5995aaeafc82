"""The one pipeline that judges a page, for crawls, imports and `classify` alike."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from blogtrawl.models.heuristic import detect
from blogtrawl.models.reading.page import Reading, read_page
from blogtrawl.models.screening.opt_outs import is_front_page
from blogtrawl.models.screening.walls import refuse_walls
from blogtrawl.models.screening.wishes import read_wishes
from blogtrawl.models.steps import Steps, finish
from blogtrawl.storage.records import Document, Judgement, Kind, Verdict, Wishes

if TYPE_CHECKING:
    from blogtrawl.models.detector.features.vectors import Vector
    from blogtrawl.models.detector.model import PageModel

LEAST_DOUBT = 0.05  # the probability of "blog" below which mining drops a page


class JudgedPage(NamedTuple):
    reading: Reading
    wishes: Wishes
    verdict: Verdict
    judgement: Judgement | None  # None from the heuristic alone
    vector: "Vector | None" = None

    @property
    def kind(self) -> Kind | None:
        """None for a page that is no blog's."""
        opinion = self.judgement or self.verdict
        return (opinion.kind or "post") if opinion.label == "blog" else None

    @property
    def bears_on_a_blog(self) -> bool:
        """Whether its site's other pages may yet make it a blog's, or it states a wish for them."""
        if self.kind or (self.judgement and self.judgement.score >= LEAST_DOUBT):
            return True
        wishes = self.wishes
        has_wish = wishes.noindex or wishes.noai or wishes.tdm_reserved or wishes.content_signal or wishes.content_usage
        return bool(has_wish) and is_front_page(self.reading.url, is_index=False)


class Judge:
    def __init__(self, detector: Literal["model", "heuristic"] = "model", model_file: Path | None = None) -> None:
        self.model: PageModel | None = None
        if detector == "model":
            from blogtrawl.crawler.stores.vectors import pack_vector
            from blogtrawl.models.detector import model
            from blogtrawl.models.detector.features.vectors import vectorise

            self.model = model.PageModel.load(model_file)
            self._vectorise, self._pack = vectorise, pack_vector

    def judge(self, document: Document) -> JudgedPage:
        """Raises `Refused` for a page past a limit, and for a wall that stands in the place of a page."""
        return finish(self.judging_steps(read_page(document)))

    def judging_steps(self, reading: Reading) -> Steps[JudgedPage]:
        refuse_walls(reading)
        wishes, verdict = read_wishes(reading), detect(reading)
        if self.model is None:
            return JudgedPage(reading, wishes, verdict, None)
        yield
        vector = self._vectorise(reading, verdict)
        yield
        return JudgedPage(reading, wishes, verdict, self.model.judge_vector(vector), vector)

    def packed_vector(self, page: JudgedPage) -> bytes | None:
        return self._pack(page.vector) if page.vector else None
