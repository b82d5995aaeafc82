from xml.etree import ElementTree

from blogtrawl.crawler.actions.evaluation.charts import HEIGHT, MARGIN, Series, write_chart


def drawn(tmp_path, series):
    write_chart(tmp_path / "chart.svg", {"score": series}, "round")
    return ElementTree.parse(tmp_path / "chart.svg")


def test_a_line_spans_its_axis_and_its_name_stays_text(tmp_path):
    chart = drawn(tmp_path, {"<a> & b": Series([0, 1, 2], [50, 75, 100])})
    heights = [float(point.split(",")[1]) for point in chart.find(".//{*}polyline").get("points").split()]
    assert heights == [HEIGHT - MARGIN, HEIGHT / 2, MARGIN]
    assert {"<a> & b", "50", "100"} <= {text.text for text in chart.iterfind(".//{*}text")}


def test_a_single_point_gets_its_band(tmp_path):
    assert drawn(tmp_path, {"flat": Series([0], [100], [100], [100])}).find(".//{*}polygon") is not None
