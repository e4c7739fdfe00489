"""Bytes as text."""

import re
from functools import partial

import chardet

from clusterwidgets.data.reading.options import ENCODINGS, FORMATS, MAX_BYTES, NAME_ENCODING
from clusterwidgets.data.refusals import Refusal

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")
# A table has few letters to go by. Given the Central European, Japanese, Thai or Big5 code page as well,
# chardet takes Western European names for them.
CODE_PAGES = ("cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp949", "gb18030")
NOT_A_TABLE = f"This is not a {FORMATS} file. Save the table in one of those formats."
SHOWN_LETTERS = 15

_detect = partial(
    chardet.detect, max_bytes=MAX_BYTES, include_encodings=UNICODE + CODE_PAGES, compat_names=False
)


def decoded(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the code page if that was a guess."""
    found = encoding or _detect(content)["encoding"]
    if found is None:
        raise ValueError(f"{NOT_A_TABLE} If it is compressed, unpack it.")
    try:
        text = content.decode(found)
    except LookupError:
        raise Refusal("is not known. Try 'utf-8' or 'cp1252'.", about="encoding", given=found) from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line} holds bytes that are not {found} text.", NAME_ENCODING) from None
    return text, found if not encoding and found in CODE_PAGES and not text.isascii() else None


def note_on_guess(text: str, code_page: str) -> str:
    """With a word that depends on the guess, so that the reader can judge it."""
    letter = re.search(r"[^\0-\x7f]", text)
    at = letter.start() if letter else 0
    before = re.findall(r"\w*\Z", text[max(at - SHOWN_LETTERS, 0) : at])[0]
    word = before + re.split(r'[\s,;|"]', text[at : at + SHOWN_LETTERS])[0]
    return (
        f"The text was read as {ENCODINGS[code_page]} ({code_page}), which gives {word!r}. "
        "If that is wrong, name another encoding."
    )
