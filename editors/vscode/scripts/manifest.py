"""Writes the parts of package.json that follow from the server's settings and the prose languages.

python editors/vscode/scripts/manifest.py
"""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from foreword.workspace.settings import RULES, Rule, Settings

MANIFEST = Path(__file__).resolve().parents[1] / "package.json"
LANGUAGES = (
    "markdown",
    "plaintext",
    "git-commit",
    "restructuredtext",
    "latex",
    "tex",
    "typst",
    "asciidoc",
    "org",
    "mdx",
    "rmd",
    "quarto",
)
"""HTML is left out: there, Tab and the list belong to tags."""

_PROSE_DEFAULTS = {
    "editor.quickSuggestions": {"other": "on", "comments": "on", "strings": "on"},
    "editor.acceptSuggestionOnEnter": "off",
    "editor.acceptSuggestionOnCommitCharacter": False,
    "editor.wordBasedSuggestions": "off",
    "editor.snippetSuggestions": "none",
    # A focused item would hide the ghost text.
    "editor.suggest.selectionMode": "never",
}
_PATH = {
    "type": "string",
    "default": "",
    "scope": "machine",
    "description": "The full path of the foreword program. When empty, it is searched for.",
}
_TYPES = {bool: "boolean", int: "integer", str: "string", tuple: "array"}


def _setting(default: object, rule: Rule) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "type": _TYPES[type(default)],
        "default": default,
        # The server trusts the editor's base wherever it lies, so only the user may set it here.
        "scope": "machine" if rule.key == "base" else "resource",
        "description": rule.purpose,
    }
    if rule.choices:
        schema["enum"] = rule.choices
    elif not isinstance(default, bool):
        schema["description"] += f" It must be {rule.allowed}."
    if isinstance(default, tuple):
        schema["items"] = {"type": "string"}
    return schema


def _keys() -> list[dict[str, str]]:
    writing = f"foreword.running && textInputFocus && editorLangId =~ /^({'|'.join(LANGUAGES)})$/"
    unfocused = f"{writing} && suggestWidgetVisible && !suggestWidgetHasFocusedSuggestion && !inSnippetMode"
    return [
        {
            "key": "tab",
            "command": "editor.action.inlineSuggest.commit",
            "when": f"{unfocused} && inlineSuggestionVisible",
        },
        {
            "key": "tab",
            "command": "focusAndAcceptSuggestion",
            "when": f"{unfocused} && !inlineSuggestionVisible",
        },
        {
            "key": "ctrl+space",
            "command": "foreword.editor.ask",
            "when": f"{writing} && !editorReadonly && !suggestWidgetVisible",
        },
    ]


def generated() -> str:
    manifest = json.loads(MANIFEST.read_text(encoding="utf-8"))
    settings = {
        f"foreword.{key}": _setting(getattr(Settings(), name), rule) for key, (name, rule) in RULES.items()
    }
    manifest["version"] = version("foreword")
    manifest["activationEvents"] = [f"onLanguage:{language}" for language in LANGUAGES]
    manifest["contributes"] |= {
        "configuration": {"title": "Foreword", "properties": {"foreword.path": _PATH, **settings}},
        "configurationDefaults": {f"[{language}]": _PROSE_DEFAULTS for language in LANGUAGES},
        "keybindings": _keys(),
    }
    return json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    MANIFEST.write_text(generated(), encoding="utf-8")
