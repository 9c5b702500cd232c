"""Letters that LaTeX spells with commands, such as `\\"o` and `\\ss{}`."""

import unicodedata

import regex

from lmcore.text.syntax import Escapes

ACCENTS = dict(
    zip(
        "\"'`^~=.cvuHkrdb",
        "\u0308\u0301\u0300\u0302\u0303\u0304\u0307\u0327\u030c\u0306\u030b\u0328\u030a\u0323\u0331",
        strict=True,
    )
)
LETTERS = dict(zip(regex.findall(r"\w+", "ss ae AE oe OE aa AA o O l L i"), "ßæÆœŒåÅøØłŁı", strict=True))
_COMMANDS = {mark: command for command, mark in (ACCENTS | LETTERS).items()}
_ACCENTED = r"""\\ (?: ["'`^~=.] [a-zA-Z] | ["'`^~=.cvuHkrdb] \{ [a-zA-Z] \} )"""
_NAMED = rf"\\ (?:{'|'.join(LETTERS)})"


def _read(escape: str) -> str:
    command = regex.sub(r"[\\{}]", "", escape)
    return LETTERS.get(command) or unicodedata.normalize("NFC", command[-1] + ACCENTS[command[0]])


def _write(letter: str, like: str) -> str:
    """With braces where the example has them."""
    is_group = like.startswith("{")
    if letter in _COMMANDS:
        return f"{{\\{_COMMANDS[letter]}}}" if is_group else f"\\{_COMMANDS[letter]}{{}}"
    plain, *marks = list(unicodedata.normalize("NFD", letter))
    if len(marks) != 1 or not plain.isascii() or not (command := _COMMANDS.get(marks[0])):
        return letter
    is_braced = command.isalpha() or bool(regex.search(r"\\\W\{", like))
    escape = f"\\{command}{{{plain}}}" if is_braced else f"\\{command}{plain}"
    return f"{{{escape}}}" if is_group else escape


# Braces after a command's name hold its argument, and are no part of the letter.
ESCAPES = Escapes(
    rf"(?<!\\\w+) \{{ (?:{_ACCENTED}|{_NAMED}) \}} | {_ACCENTED} | {_NAMED} \{{\}}", _read, _write
)
