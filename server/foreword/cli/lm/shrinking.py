"""The toolkit's commands that make a model smaller."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from foreword.cli.lm import options
from foreword.cli.lm.building import output_option, refuse_to_overwrite, sizes_of
from foreword.cli.terminal import Failure, progress_bar, say

if TYPE_CHECKING:
    from lmcore import BackoffModel


@click.command()
@options.model
@output_option
@click.option(
    "--threshold", type=float, help="Keep an n-gram whose loss raises perplexity by this share: 1e-7."
)
@click.option("--ngrams", type=int, metavar="N", help="Keep so many n-grams, of all orders together.")
def prune(model_path: Path, output: Path, threshold: float | None, ngrams: int | None) -> None:
    """Drop the n-grams that matter least, by relative entropy.

    \b
    Example:
      foreword lm prune trigram.arpa -o small.arpa --threshold 1e-6
    """
    import lmcore
    from foreword.cli.lm.inputs import model_of

    if (threshold is None) == (ngrams is None):
        raise Failure("Give either --threshold or --ngrams.")
    refuse_to_overwrite(output, [model_path])
    with progress_bar("Pruning"):
        _write(lmcore.prune(model_of(model_path, tokenized=True), threshold=threshold, ngrams=ngrams), output)


@click.command()
@options.model
@output_option
@click.option(
    "--quantize", type=int, metavar="BITS", help="Round the values to 2 to 16 bits. 8 costs little."
)
def convert(model_path: Path, output: Path, quantize: int | None) -> None:
    """Write an n-gram model in a compact form that is used where it lies, or as ARPA.

    \b
    Example:
      foreword lm convert trigram.arpa -o trigram.model --quantize 8
    """
    from foreword.cli.lm.inputs import model_of
    from lmcore import BackoffModel, compact
    from lmcore.formats.files import is_arpa

    if quantize is not None and is_arpa(output):
        raise Failure("ARPA gains nothing by --quantize. Choose a name that does not end in .arpa.")
    refuse_to_overwrite(output, [model_path])
    with progress_bar("Converting"):
        model = model_of(model_path, tokenized=True)
        _write(
            model if is_arpa(output) and isinstance(model, BackoffModel) else compact(model, quantize), output
        )


def _write(model: "BackoffModel", output: Path) -> None:
    from lmcore import save

    save(model, output)
    sizes, size = [model.trie.size(depth) for depth in range(model.order)], output.stat().st_size
    say(f"Wrote {output}: {sizes_of(sizes)}; {size / 1e6:,.1f} MB, {size / sum(sizes):.1f} bytes an n-gram.")
