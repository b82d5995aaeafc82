from blogtrawl.crawler.frontier.hosts.host import Host
from blogtrawl.crawler.frontier.hosts.operators import Operators
from blogtrawl.storage.rows import HostRow


def host(name):
    return Host(HostRow(hash(name), name, "leased"), now=0)


def test_the_blogs_of_one_platform_are_spread_to_ten_requests_a_delay():
    limit = Operators(delay=1.0)

    turns = [limit.put_off_until(host(f"blog{n}.wordpress.com"), now=100.0) or 100.0 for n in range(500)]

    assert sum(turn < 101 for turn in turns) <= 11
    assert 149 < max(turns) < 151
    assert limit.put_off_until(host("example.org"), now=100.0) is None


def test_with_no_delay_there_is_no_shared_limit():
    limit = Operators(delay=0)

    assert not any(limit.put_off_until(host(f"blog{n}.wordpress.com"), now=100.0) for n in range(50))
