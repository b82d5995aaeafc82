"""Small blogs on a few subjects, whose links say something of their targets."""

import random

from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.terms import Vocabulary
from blogtrawl.models.links.content.vectors import Vectoriser
from blogtrawl.storage.records import Link
from tests.web import page, post

SUBJECTS = {
    "bread": "flour yeast oven dough crust starter knead loaf",
    "violin": "bow string rosin scale sonata tuning concert etude",
    "telescope": "mirror lens nebula orbit eyepiece planet galaxy comet",
}


def text_on(subject, seed):
    return " ".join([subject, *random.Random(seed).choices(SUBJECTS[subject].split(), k=60)])


def pairs_of(linked_texts, size=6000):
    """From (link, its target's text)."""
    vectoriser = Vectoriser(vocabulary := Vocabulary.of_texts([text for _, text in linked_texts] * 2, size))
    rows = {text: vectoriser.add_document(text) for _, text in linked_texts}
    for link, text in linked_texts:
        vectoriser.add_link(link, target=rows[text])
    return Pairs(vocabulary, *vectoriser.build())


def subject_pairs(count=90, sites=6):
    subjects = [list(SUBJECTS)[number % 3] for number in range(count)]
    return pairs_of(
        [
            (Link(f"https://site{number // 3 % sites}.org/{number}", f"My {subject}"), text_on(subject, number))
            for number, subject in enumerate(subjects)
        ],
        size=27,
    )


def terms_in(pairs, predicted):
    return [{pairs.vocabulary.terms[column] for column in row.nonzero()[0]} for row in predicted.toarray()]


def listing(title, anchors):
    items = "".join(f'<li><a href="{path}">{anchor}</a></li>' for path, anchor in anchors.items())
    return page(title, text=f"Things to see.</p><ul>{items}</ul><p>")


def blog_routes(count, folder="/2024/03", more=None):
    """A front page that links to posts on each subject in turn."""
    routes, anchors = {}, dict(more or {})
    for number in range(count):
        subject = list(SUBJECTS)[number % 3]
        path = f"{folder}/entry-number-{number}"
        anchors[path] = f"Notes on my {subject} today"
        routes[path] = post(f"{subject} {number}", text=text_on(subject, number))
    return routes | {"/": listing("Home", anchors)}
