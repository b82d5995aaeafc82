import pytest

from blogtrawl.models.detector.features.fields import FIELDS, read_fields
from tests.samples import blog_post, read


@pytest.mark.parametrize(
    ("lang", "text", "term"),
    [
        ("zh", "我今天第一次烤了黑麦面包，厨房很冷，所以等了很久。", "面包"),
        ("ja", "今日は初めてパンを焼きました。台所が寒くて時間がかかりました。", "台所"),
        ("th", "วันนี้ฉันอบขนมปังเป็นครั้งแรกในครัวที่หนาวมาก", "ขน"),
    ],
)
def test_a_script_without_spaces_is_split_into_terms(lang, text, term):
    reading, _ = read(blog_post(text * 5, text).replace('lang="en"', f'lang="{lang}"'))
    assert term in dict(zip(FIELDS, read_fields(reading, None), strict=True))["text"].split()
