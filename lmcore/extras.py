"""Optional parts of an installation, and what to say when one is missing."""

from importlib.util import find_spec

from lmcore.errors import InputError

_PACKAGES = {
    "plot": ["matplotlib"],
    "train": ["torch"],
    "neural": ["huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"],
}


def require(extra: str) -> None:
    if not all(map(find_spec, _PACKAGES[extra])):
        raise InputError(
            f"This needs the extra `{extra}`. In Foreword's folder, run `pip install '.[{extra}]'`. If you installed "
            "with pipx or uv, begin with `pipx install --force` or `uv tool install`, and name all your extras."
        )
