"""Takes docs/screenshot.png in the real editor, with the extension that was last built.

python -m benchmarks.screenshot
"""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tests.support.vscode import CHECKOUT, CHROMIUM, CODE_SERVER, VSIX, vscode
else:  # A dependency installs a package called `tests`, which hides our folder.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
    from support.vscode import CHECKOUT, CHROMIUM, CODE_SERVER, VSIX, vscode

EARLIER = {
    "april.md": "The frost has gone. We sowed broad beans along the south wall of the kitchen garden. "
    "The soil is still cold, so the seedlings stay in the greenhouse.",
    "may.md": "The pear is in flower on the south wall of the kitchen garden. We moved the seedlings "
    "to the cold frame, and dug compost into the bed by the shed.",
    "june.md": "A dry month. We watered the beds along the south wall of the kitchen garden every "
    "evening. Slugs took the lettuces along the stream.",
    "july.md": "The first tomatoes are ripe. Next year they should go along the south wall of the "
    "kitchen garden, where the sun stays longest.",
}
DRAFT = """# August in the garden

The beans are over, and the onions are drying in the shed.
We picked more plums than we coudl eat.

"""
TYPED = "Tomorrow we will plant garlic along the south wall of the k"


def main() -> None:
    if not (CODE_SERVER and CHROMIUM and VSIX.exists()):
        sys.exit("This needs code-server, Chromium and the built extension; see docs/vscode.md.")
    program = shutil.which("foreword", path=sysconfig.get_path("scripts")) or "foreword"
    settings = {
        "foreword.path": program,
        "foreword.completion.count": 6,
        "editor.fontSize": 16,
        "editor.lineNumbers": "off",
        "breadcrumbs.enabled": False,
    }
    with TemporaryDirectory() as temporary:
        folder, state = Path(temporary, "garden"), Path(temporary, "state")
        folder.mkdir()
        for name, text in {**EARLIER, "august.md": DRAFT}.items():
            (folder / name).write_text(text, encoding="utf-8")
        environment = {"FOREWORD_HOME": str(state)}
        subprocess.run([program, "index", folder], env=environment, check=True, capture_output=True)
        with vscode(folder / "august.md", state, settings, environment, size=(1000, 400)) as code:
            code.until_ready()
            code.command("View: Toggle Primary Side Bar Visibility")
            code.page.locator(".editor-instance .view-lines").click()
            code.page.mouse.move(0, 0)
            code.press("Control+End")
            code.type(TYPED)
            code.wait(1)
            code.until(lambda: code.listed and code.ghost and code.hints)
            code.page.screenshot(path=CHECKOUT / "docs/screenshot.png")


if __name__ == "__main__":
    main()
