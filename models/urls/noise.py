"""What is known about the parts of URLs that do not choose a page. Names are in lower case."""

import re

# These never change what a page shows.
TRACKING_PREFIXES = ("utm_", "pk_", "mtm_", "piwik_", "matomo_", "hsa_", "aspsessionid")
_TRACKING = """
    _ga _gl gclid gclsrc dclid gbraid wbraid gad_source gad_campaignid srsltid fbclid fb_action_ids fb_action_types
    fb_source fb_ref igshid igsh msclkid yclid ysclid _openstat twclid ttclid li_fat_id mc_cid mc_eid mkt_tok
    _hsenc _hsmi __hstc __hssc __hsfp hsctatracking vero_id vero_conv oly_anon_id oly_enc_id ck_subscriber_id
    ml_subscriber ml_subscriber_hash wt_mc wt.mc_id xtor ref_src __twitter_impression triedredirect doing_wp_cron
"""
_SESSIONS = "phpsessid jsessionid cfid cftoken oscsid zenid"
_COMMENT_FORMS = "replytocom showcomment like_comment unapproved moderation-hash"  # WordPress and Blogger
ALWAYS_NOISE = frozenset(f"{_TRACKING} {_SESSIONS} {_COMMENT_FORMS}".split())

# These are noise only with such a value: elsewhere `share=17` or `sid=2041` names a page.
_SESSION_KEY = re.compile(r"[0-9a-f]{32}|(?=[a-z]*\d)(?=\d*[a-z])[0-9a-z]{26}")
NOISE_BY_VALUE = {
    "share": re.compile(  # Jetpack's buttons
        r"twitter|x|facebook|linkedin|reddit|tumblr|pinterest|pocket|telegram|mastodon|bluesky|threads|nextdoor"
        r"|skype|email|print|stumbleupon|digg|press-this|google-plus-1|jetpack-whatsapp|custom-\d+"
    ),
    "spref": re.compile(r"fb|tw|bl|pi"),  # Blogger's buttons
    "source": re.compile(r"[\w.-]*---[\w.-]*"),  # Medium, on every link
    "sid": _SESSION_KEY,  # phpBB
    "sessid": _SESSION_KEY,
    "sessionid": _SESSION_KEY,
    "session_id": _SESSION_KEY,
}

# Java servlets and ASP.NET keep the session in the path when cookies are refused, as ours are.
PATH_SESSION = re.compile(r";jsessionid=[^/;]*|/\(S\([0-9a-z]{24}\)\)(?=/)", re.IGNORECASE)

# Blogger's posts, pages and label lists, under any domain. There `m=1` asks for the mobile theme.
BLOGGER_PATH = re.compile(r"/\d{4}/\d\d/[^/]+\.html|/p/[^/]+\.html|/search/label/[^/]+")

# These usually give another view of the same page, so they only nominate a duplicate.
_ANY, _ON = re.compile(r".*"), re.compile(r"|1|true|yes|on")
VIEWS_BY_VALUE = {
    "amp": _ON,
    "noamp": _ANY,
    "m": re.compile(r"[01]"),
    "mobile": _ON,
    "print": re.compile(r"|1|true|yes|on|print|pdf"),
    "printable": _ON,
    "output": re.compile(r"amp|print"),
    "outputtype": re.compile(r"amp"),
    "format": re.compile(r"amp|print|light"),
    "view": re.compile(r"amp|print|flat"),
    "tmpl": re.compile(r"component"),  # Joomla
    "cpage": _ANY,  # WordPress
    "commentpage": _ANY,  # Blogger
    "thread": _ANY,  # LiveJournal
    "replyto": _ANY,
    "style": re.compile(r"mine|light|site"),
    "mode": re.compile(r"reply|print"),
    "share": _ANY,
    "shared": _ANY,
    "nb": _ON,
    "ref": _ANY,
    "source": _ANY,
    "s": _SESSION_KEY,  # vBulletin
}
VIEW_SEGMENT = re.compile(r"amp|print|comment-page-\d+|(?:index|default)\.(?:s?html?|php|aspx?|jsp|cfm)", re.IGNORECASE)
VIEW_SUBDOMAINS = ("www.", "m.", "amp.")

_FILES = """
    png jpg jpeg jpe jfif gif webp avif heic bmp tif tiff ico svg svgz psd eps
    mp3 m4a aac ogg oga opus flac wav wma mid midi mp4 m4v mpg mpeg avi mkv webm wmv flv ogv mov 3gp swf m3u m3u8
    pdf ps dvi doc docx xls xlsx ppt pptx pps odt ods odp rtf epub mobi djvu csv tsv ics vcf gpx kml kmz stl
    zip rar 7z tar gz tgz bz2 xz zst jar exe msi dmg pkg deb rpm apk iso bin whl torrent
    css mjs wasm woff woff2 ttf otf eot webmanifest
"""
FILE_EXTENSIONS = frozenset(_FILES.split())  # not "js": /tag/node.js and /learning-vue.js are pages
