"""A file's bytes in, its text out, with a short way for plain UTF-8."""

from contextlib import suppress

_PRINTABLE = bytes([*b"\t\n\r", *range(0x20, 0x7F), *range(0x80, 0x100)])


def to_text(data: bytes) -> str:
    """As `decode`. Detecting an encoding takes as long as a tenth of learning, and is slow to import."""
    if not data.translate(None, _PRINTABLE):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    from lmcore.text.decoding import decode

    return decode(data)
