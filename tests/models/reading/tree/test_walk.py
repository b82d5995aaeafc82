from tests.models.samples import read


def lines_of(body):
    return [line.text for line in read(body).lines]


def test_blocks_and_breaks_end_lines_and_inline_elements_do_not():
    assert lines_of("<div>one <b>t</b>wo<p>three\n  four<br>five</p>six</div>") == [
        "one two", "three four", "five", "six",
    ]  # fmt: skip


def test_scripts_controls_and_screen_reader_labels_are_no_text():
    body = "<p>a<script>x</script><style>x</style><svg><text>x</text></svg><select><option>x</select>"
    assert lines_of(body + '<span class="sr-only">x</span><!-- x -->b') == ["ab"]


def test_code_keeps_its_white_space_however_it_is_highlighted():
    assert lines_of("<pre><span>if</span> a:\n    b<button>Copy</button></pre>") == ["if a:\n    b"]
    assert lines_of("<pre><div>if a:</div><div>    b</div></pre><pre>c<br>d</pre>") == ["if a:\n    b", "c\nd"]


def test_a_page_shown_only_without_scripts_is_read():
    story = "All of the story is here. " * 30
    assert read(f"<div id=app></div><noscript><p>{story}</p></noscript>").content.text == story.strip()
    assert lines_of("<p>a<noscript>Turn on JavaScript</noscript>") == ["a"]


def test_a_menu_keeps_every_link_and_its_text():
    items = "".join(f'<li><a href="/{number}"><span>Part</span> {number}</a></li>' for number in range(6))
    reading = read(f"<nav><ul>{items}</ul></nav>")
    assert [(anchor.href, reading.lines[anchor.line].text) for anchor in reading.anchors] == [
        (f"/{number}", f"Part {number}") for number in range(6)
    ]


def test_an_unclosed_menu_does_not_swallow_the_page():
    links = '<a href="/a">Part</a>' * 6
    assert lines_of(f"<nav>{links}<h1>A walk</h1><p>It rained.")[-2:] == ["A walk", "It rained."]


def test_a_link_without_text_belongs_to_its_own_box():
    reading = read('<article><h2>One</h2><a href="/one" aria-label="Open"></a></article><article>Two</article>')
    assert [(anchor.text, anchor.line) for anchor in reading.anchors] == [("Open", 0)]


def test_declarations_are_gathered_wherever_the_parser_puts_them():
    head = """<noscript><img src=a></noscript><link rel=icon href=i><meta name=ROBOTS content=noindex>
        <meta name=robots content=noai><script type="application/ld+json">{"@graph": [{"@type": ["Blog"]}, 1]}</script>
        <script type="application/ld+json">{broken</script>"""
    reading = read('<p>On <time datetime="2019-07-04">Thursday</time>', head)
    assert reading.meta["robots"] == "noindex, noai"
    assert reading.head_links == [{"rel": "icon", "href": "i"}]
    assert reading.item_types == ["Blog"]
    assert [(stamp.text, stamp.value, stamp.line) for stamp in reading.dates] == [("Thursday", "2019-07-04", 0)]
