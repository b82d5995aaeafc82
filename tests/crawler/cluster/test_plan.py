import subprocess
import sys
from collections import Counter

import pytest

from blogtrawl.crawler.cluster.plan import shard_of
from tests.web import page


def test_a_site_and_a_host_each_have_one_owner():
    for urls in (
        ("https://example.org/", "http://www.example.org/a", "https://blog.example.org:8443/"),
        ("https://medium.com/@ann/tea", "https://medium.com/@bob", "https://medium.com/robots.txt"),
    ):
        assert len({shard_of(url, 251) for url in urls}) == 1


def test_a_platforms_blogs_spread_evenly():
    owners = Counter(shard_of(f"https://blog{number}.wordpress.com/", 4) for number in range(2000))
    assert len(owners) == 4 and min(owners.values()) > 430


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--ray", "local"], "needs both"),
        (["--shards", "2"], "needs both"),
        (["--ray", "local", "--shards", "0"], "from 1 to 256"),
        (["--ray", "local", "--shards", "1000"], "from 1 to 256"),
        (["--ray", "local", "--shards", "many"], "from 1 to 256"),
        (["--ray", "head:99999", "--shards", "2"], "--ray cannot be"),
    ],
)
def test_bad_options_are_refused_before_anything_is_made(cli, crawl, web, options, message):
    code, _, error = cli("crawl", crawl.path, web({}).url, *options)
    assert code == 2 and message in error
    assert not crawl.path.exists()


def test_without_ray_the_message_names_the_extra(cli, crawl, web, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setattr("os.environ", {})
    code, _, error = cli("crawl", crawl.path, web({}).url, "--ray", "local", "--shards", "2")
    assert code == 2 and "blogtrawl[ray]" in error


def test_one_machine_never_imports_ray_and_its_crawl_cannot_be_spread(cli, crawl, web):
    script = "import sys; from blogtrawl.crawler.cli.main import main; sys.modules['ray'] = None; sys.exit(main())"
    seed = web({"/": page("Home")}).url
    subprocess.run([sys.executable, "-c", script, "crawl", crawl.path, seed, "--delay=0", "--processes=1"], check=True)

    assert "one machine" in cli("resume", crawl.path, "--ray", "local", "--shards", "2")[2]
    assert "ordinary crawl" in cli("shards", crawl.path)[2]


def test_what_would_miss_the_shards_is_refused(cli, cluster, tmp_path):
    assert "has 2 shards" in cli("resume", cluster.path, "--shards", "3")[2]
    assert "blogtrawl gather" in cli("backup", cluster.path, tmp_path / "copy")[2]
    assert "no shard 2" in cli("rebuild", cluster.path, 2)[2]
