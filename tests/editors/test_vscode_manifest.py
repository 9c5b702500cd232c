import json
import re
import runpy

from foreword.config.settings import RULES
from lmcore.text.markup import syntax_for
from support.needs import CHECKOUT

EXTENSION = CHECKOUT / "editors/vscode"
SCRIPT = runpy.run_path(str(EXTENSION / "scripts/manifest.py"))
WRITTEN = (EXTENSION / "package.json").read_text(encoding="utf-8")
CONTRIBUTES = json.loads(WRITTEN)["contributes"]


def test_the_manifest_is_up_to_date():
    assert SCRIPT["generated"]() == WRITTEN, "Run python editors/vscode/scripts/manifest.py"
    assert set(CONTRIBUTES["configuration"]["properties"]) == {f"foreword.{key}" for key in [*RULES, "path"]}


def test_defaults_change_only_in_languages_that_the_server_reads_as_prose():
    for scope in CONTRIBUTES["configurationDefaults"]:
        assert syntax_for("", re.fullmatch(r"\[(.+)\]", scope)[1])


def test_the_manual_names_every_command():
    manual = (CHECKOUT / "docs/vscode.md").read_text(encoding="utf-8")
    assert [command for command in CONTRIBUTES["commands"] if command["title"] not in manual] == []


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (EXTENSION / "package-lock.json").read_text(encoding="utf-8")
