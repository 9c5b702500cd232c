"""Describes an interface as plain data, so that today's can be held against a release's."""

import inspect
import json
import re
from pathlib import Path

RELEASED = Path(__file__).with_name("70c2e0e")
_OPTION = re.compile(r"^  (-[\w-]+(?:(?:, | / )-[\w-]+)*)(?: (\S+))?", re.MULTILINE)


def recorded(name):
    return json.loads((RELEASED / name).read_text("utf-8"))


def flags_in(help_text):
    """For each flag: its choices, or else whether it takes a value."""
    return {
        flag: value[1:-1].split("|") if "|" in value else bool(value)
        for names, value in _OPTION.findall(help_text.partition("\nOptions:\n")[2])
        for flag in re.split(", | / ", names)
    }


def keys_in(value, path=""):
    """The path to each value in some JSON, with its type, as in `[].words[].rank: number`."""
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in keys_in(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {found for item in value for found in keys_in(item, f"{path}[]")}
    kinds = {str: "string", bool: "boolean", int: "number", float: "number", type(None): "null"}
    return {f"{path}: {kinds[type(value)]}"}


def parameters_of(function):
    """Each as `name` or `name=default`, parted into those that can be given by position and the rest."""
    described = {"positional": [], "other": []}
    for name, parameter in inspect.signature(function).parameters.items():
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind)
        default = parameter.default
        if default is not parameter.empty:
            name += f"={default!r}" if isinstance(default, str | int | float | tuple | None) else "=..."
        is_positional = not stars and parameter.kind != parameter.KEYWORD_ONLY
        described["positional" if is_positional else "other"].append(stars or name)
    return described


def lacking(old, new, path=""):
    """The paths to whatever `old` holds and `new` does not. Additions to `new` do not count."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            found
            for key, item in old.items()
            for found in (lacking(item, new[key], f"{path}.{key}") if key in new else [f"{path}.{key}"])
        ]
    if isinstance(old, list) and isinstance(new, list):
        return [f"{path}[{item!r}]" for item in old if all(lacking(item, other) for other in new)]
    return [] if old == new else [f"{path}: {old!r} is now {new!r}"]
