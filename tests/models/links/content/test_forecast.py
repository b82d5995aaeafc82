import numpy as np

from blogtrawl.models.links.content.forecast import Forecaster
from blogtrawl.models.links.sightings import LinkSource, Sighting
from blogtrawl.storage.records import Link
from tests.links import subject_pairs, text_on


def test_a_links_chances_do_not_depend_on_the_other_pages_in_its_batch():
    pairs = subject_pairs()
    pairs.links.page.rows[:] = np.roll(pairs.targets.rows, 1)
    forecaster = Forecaster.fit(pairs)
    sightings = [
        Sighting(
            Link("https://new.org/a", "More"), LinkSource("https://new.org/", "blog", "post", "en", text_on("bread", n))
        )
        for n in range(200)  # more pages than it was fitted on
    ]
    together = np.vstack(list(forecaster.chances(forecaster.vectorise(sightings))))
    [alone] = forecaster.chances(forecaster.vectorise(sightings[7:8]))
    np.testing.assert_allclose(together[7], alone[0], atol=1e-5)
