import random
import string
import uuid

import pytest

from blogtrawl.models.urls.secrets import secrets_in


@pytest.mark.parametrize(
    ("rest", "secrets"),
    [
        ("private/feed?token=S3CRET-TOKEN&paged=2", ["S3CRET-TOKEN"]),
        ("?feed=rss2&feedKey=supersecret", ["supersecret"]),
        ("rss?auth=ab%2Fcd%3D99&user=ann", ["ab%2Fcd%3D99"]),
        ("feed?key=1x", ["key=1x"]),
        ("feed?password=sunshine", ["password=sunshine"]),
        ("feed?u=9fK2mQ7xLp0aZ4vB", ["9fK2mQ7xLp0aZ4vB"]),
        ("feed?9fK2mQ7xLp0aZ4vB", ["9fK2mQ7xLp0aZ4vB"]),
        ("feed/rss/9fK2mQ7xLp0aZ4vB.xml", ["9fK2mQ7xLp0aZ4vB"]),
        ("?feed=rss2&author=ann&p=12&m=202401&key=photography&code=404", []),
        ("feeds/videos.xml?channel_id=UC9fK2mQ7xLp0aZ4vB", []),
        ("feeds/1234567890123456789/posts/default?updated-max=2020-01-02T03:04:05-08:00", []),
        ("2020/01/my-10-best-rss-readers-of-2019.html?tag=ThingsThatWereLong", []),
        ("post/5f3a9c1d2e4b6a7f8c9d0e1f", []),
    ],
)
def test_a_secret_is_told_from_what_names_a_page(rest, secrets):
    assert secrets_in(f"https://example.org/{rest}") == secrets


def test_generated_keys_are_found_under_any_name():
    pick = random.Random(0)
    for _ in range(200):
        base62 = "".join(pick.choices(string.ascii_letters + string.digits, k=pick.randint(24, 64)))
        for key in (base62, pick.randbytes(16).hex(), str(uuid.UUID(bytes=pick.randbytes(16)))):
            assert secrets_in(f"https://example.org/feed/{key}?x={key}") == [key, key]
