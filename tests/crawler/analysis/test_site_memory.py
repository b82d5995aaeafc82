from blogtrawl.crawler.analysis.site_memory import Recent


def test_the_values_used_longest_ago_go_first_by_number_and_by_size():
    recent = Recent(most=3)
    for key in ("a", "bb", "ccc", "a", "dddd"):
        recent.get(key, lambda key=key: key)
    assert list(recent.values()) == ["ccc", "a", "dddd"]

    recent.trim(len, most=5)

    assert list(recent.values()) == ["a", "dddd"]
