"""What the words before a date say about it."""

import re
from typing import Literal

Cue = Literal["published", "edited"]

_EDITED = """
    updat modif edited revis reviewed refreshed last.chang aktualis geändert bearbeitet überarbeitet
    mise?.à.jour màj actualiz atualiz editad aggiornat bijgewerkt gewijzigd aktualiz edytow zmodyfik uppdater
    opdater oppdater päivitet frissít güncel diperbar diubah cập.nhật ĝisdatig обновл измен отредакт оновл ενημερ
    更新 修改 编辑 編輯 수정 업데이트 به.?روز بروز ویرایش تحديث עודכן עדכון อัปเดต अपडेट
"""
_PUBLISHED = """
    publi first originally posted written created
    veröffentlicht erstellt geschrieben verfasst gepostet posté écrit postad escrit
    pubblicat scritto geplaatst gepubliceerd julkais yayın diterbit diposting đăng опублик δημοσι
    发布 发表 發布 發佈 發表 创建 投稿 公開 作成 작성 게시 منتشر انتشار نشر פורסם
"""
_CUE = re.compile(f"(?P<edited>{'|'.join(_EDITED.split())})|{'|'.join(_PUBLISHED.split())}")
_YEAR = re.compile(r"\d{4}(?=\D)")
REACH = 40


def cue_before(text: str) -> Cue | None:
    """Whether a date that follows this text is "published" or "edited". The word nearest to it decides."""
    # A word before an earlier date is about that date.
    cues = list(_CUE.finditer(_YEAR.split(text[-REACH:])[-1].lower()))
    if not cues:
        return None
    return "edited" if cues[-1]["edited"] else "published"
