"""Records docs/typing.gif in the real editor, with the extension that was last built.

python -m benchmarks.recording
"""

import io
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PIL import Image

if TYPE_CHECKING:
    from tests.support.vscode import CHECKOUT, CHROMIUM, CODE_SERVER, VSIX, VSCode, vscode
else:  # A dependency installs a package called `tests`, which hides our folder.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
    from support.vscode import CHECKOUT, CHROMIUM, CODE_SERVER, VSIX, VSCode, vscode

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
"""
OPENING = "We picked more plums than we coudl eat."
SENTENCE = "Tomorrow we will plant garlic along the south wall of the kitchen garden"
_KEY_MS, _LOOK_MS = 110, 900


class Film:
    """A picture after each key, once the editor has answered it."""

    def __init__(self, code: VSCode) -> None:
        self._code, self.frames, self.durations = code, list[Image.Image](), list[int]()

    def shoot(self, milliseconds: int) -> None:
        self._code.wait(0.3)
        self.frames.append(Image.open(io.BytesIO(self._code.page.screenshot())).convert("RGB"))
        self.durations.append(milliseconds)

    def write(self, sentence: str) -> None:
        """Ghost text is accepted wherever it is right."""
        code, wanted = self._code, self._code.text + sentence
        while rest := wanted[len(code.text) :]:
            is_right = len(code.ghost) > 2 and rest.startswith(code.ghost)
            self.durations[-1] = _LOOK_MS if is_right else self.durations[-1]
            code.press("Tab") if is_right else code.type(rest[0])
            self.shoot(_KEY_MS)

    def fix(self) -> None:
        code = self._code
        code.until(lambda: code.hints)
        code.press("Escape", "ArrowUp", "Home", *["ArrowRight"] * OPENING.index("oudl"), "Control+.")
        code.page.locator(".action-widget .monaco-list-row").first.wait_for()
        self.shoot(2 * _LOOK_MS)
        code.press("Enter")
        code.until(lambda: not code.hints)
        self.shoot(3 * _LOOK_MS)


def main() -> None:
    if not (CODE_SERVER and CHROMIUM and VSIX.exists()):
        sys.exit("This needs code-server, Chromium and the built extension; see docs/vscode.md.")
    program = shutil.which("foreword", path=sysconfig.get_path("scripts")) or "foreword"
    settings = {
        "foreword.path": program,
        "foreword.completion.count": 6,
        "editor.fontSize": 16,
        "editor.lineNumbers": "off",
        "editor.cursorBlinking": "solid",
        "breadcrumbs.enabled": False,
    }
    with TemporaryDirectory() as temporary:
        folder, state = Path(temporary, "garden"), Path(temporary, "state")
        folder.mkdir()
        for name, text in {**EARLIER, "august.md": DRAFT + OPENING + "\n"}.items():
            (folder / name).write_text(text, encoding="utf-8")
        environment = {"FOREWORD_HOME": str(state)}
        subprocess.run([program, "index", folder], env=environment, check=True, capture_output=True)
        with vscode(folder / "august.md", state, settings, environment, size=(900, 380)) as code:
            code.until_ready()
            code.command("View: Toggle Primary Side Bar Visibility")
            code.command("Notifications: Clear All Notifications")
            code.page.locator(".editor-instance .view-lines").click()
            code.page.mouse.move(0, 0)
            code.press("Control+End")
            (film := Film(code)).shoot(_LOOK_MS)
            film.write(SENTENCE + ".")
            film.fix()
    palette = film.frames[-2].quantize(64)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in film.frames)
    first.save(
        CHECKOUT / "docs/typing.gif", save_all=True, append_images=rest, duration=film.durations, loop=0
    )


if __name__ == "__main__":
    main()
