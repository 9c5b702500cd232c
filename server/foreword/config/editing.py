"""Changes one setting in the text of a foreword.toml, and leaves the rest of it as it is."""

import tomllib
from collections.abc import Callable
from typing import Any

from foreword.config import home
from lmcore.errors import InputError
from lmcore.storage.atomic import replacing
from lmcore.text.decoding import decode


def with_setting(settings: str, key: str, change: Callable[[Any], object]) -> str:
    """`change` is given the value so far, or None."""
    import tomlkit  # Slow to import, and seldom needed.

    (section, name), document = key.split("."), tomlkit.parse(settings.replace("\r\n", "\n"))
    table = document.setdefault(section, tomlkit.table())
    if (value := change(table.get(name))) is not table.get(name):
        table[name] = value
    tomllib.loads(text := document.as_string())
    return text.replace("\n", "\r\n") if "\r\n" in settings else text


def prepare_for_user(key: str, value: bool) -> Callable[[], None]:
    """The function that sets it in the user's own file. A fault in that file is told now, before any other work."""
    path = home.settings_file().resolve()  # It may be a link into a folder of dotfiles.

    def changed() -> str:
        try:
            return with_setting(decode(path.read_bytes()) if path.exists() else "", key, lambda _: value)
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path} has a fault ({error}), so {key} cannot be set. Mend it first."
            ) from error

    def write() -> None:
        home.make_private(path.parent)
        with replacing(path) as scratch:
            scratch.write_bytes(changed().encode())

    changed()
    return write
