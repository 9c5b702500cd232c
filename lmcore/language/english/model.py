"""Where the general model of English comes from: the trigrams that the pocketsphinx package ships."""

from importlib import metadata
from pathlib import Path

from lmcore.errors import InputError

_NO_ENGLISH = (
    "General English is not installed, so only your own writing is used. Install Foreword with "
    "Python 3.11 to 3.13, for which the pocketsphinx package has wheels, or set `base` to a model's path."
)


def english_file() -> Path:
    try:
        package = metadata.distribution("pocketsphinx")
    except metadata.PackageNotFoundError:
        raise InputError(_NO_ENGLISH) from None
    return Path(str(package.locate_file("pocketsphinx/model/en-us/en-us.lm.bin")))
