from blogtrawl.models.reading.text import html_to_text


def test_paragraphs_lists_tables_and_code_keep_their_shape():
    html = "<p>One<br>two</p><ul><li>a<li>b</ul><table><tr><td>c<td>d<tr><td>e<td>f</table><pre> x\n  y</pre>"
    assert html_to_text(html) == "One\ntwo\n\n- a\n- b\n\nc | d\ne | f\n\n x\n  y"


def test_plain_text_and_entities_are_read():
    assert html_to_text(" Tea  and\ncake ") == "Tea and cake"
    assert html_to_text("Tea &amp; cake") == "Tea & cake"
