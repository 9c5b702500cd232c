"""Neural models. Each needs an extra, so nothing here is imported until it is asked for."""

from importlib.util import find_spec

from lmcore.errors import InputError

_PACKAGES = {
    "train": ["torch"],
    "neural": ["huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"],
}


def require(extra: str) -> None:
    if not all(map(find_spec, _PACKAGES[extra])):
        raise InputError(
            f"This needs the extra `{extra}`. In Foreword's folder, run: pip install '.[{extra}]'"
        )
