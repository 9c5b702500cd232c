"""The toolkit's commands that make a model."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from foreword.cli.lm import options
from foreword.cli.terminal import Failure, progress_bar, say, say_table

_output = options.output(
    "-o", "--output", required=True, help="The model to write. A name ending in .arpa or .arpa.gz gives ARPA."
)


def _refuse_to_overwrite(output: Path, inputs: Iterable[Path | None]) -> None:
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise Failure(f"{output} is also an input, and would be lost. Choose another name for the model.")


@click.command()
@options.texts
@_output
@options.order
@options.smoothing
@click.option(
    "--held-out", type=options.TEXT, help="interpolation: fit weights on this [default: the last tenth]."
)
@click.option(
    "--prune",
    type=options.ListOf(click.INT),
    default=[],
    help="Drop n-grams seen at most so often, by order: 0,1,1.",
)
@options.corpus
def train(texts: tuple[Path, ...], output: Path, held_out: Path | None, **given: Any) -> None:
    """Train an n-gram model.

    \b
    Example:
      foreword lm train train.txt -o trigram.arpa --order 3 --tokenized
    """
    from foreword.cli.lm.inputs import corpus_of, files_in, sentences_of
    from lmcore import save

    lists = [given["vocabulary"], *(Path(name.partition("=")[2]) for name in given["classes"])]
    _refuse_to_overwrite(output, [*files_in(texts, given["tokenized"]), held_out, *lists])
    unseen = sentences_of([held_out], given["tokenized"], given["unit"]) if held_out else None
    corpus = corpus_of(texts, given)
    with progress_bar("Estimating"):
        model = corpus.train(held_out=unseen, **given)
    with progress_bar("Writing"):
        save(model, output)
    sizes = ", ".join(f"{len(keys):,} {order}-grams" for order, keys in enumerate(model.trie.keys, 1))
    say(f"Wrote {output}: {sizes}.")
    for name, values in model.fitted.items():
        say(f"  {name}: {', '.join(f'{value:.4f}' for value in values)}")


@click.command()
@click.argument("paths", metavar="MODEL...", type=options.FILE, nargs=-1, required=True)
@_output
@click.option("--cache", is_flag=True, help="Add two more models: recent words, and repeated phrases.")
@click.option("--weights", type=options.ListOf(click.FLOAT), help="One for each model [default: equal].")
@click.option("--held-out", type=options.TEXT, help="Fit the weights on this text.")
@options.tokenized
def mix(
    paths: tuple[Path, ...],
    output: Path,
    cache: bool,
    weights: list[float] | None,
    held_out: Path | None,
    tokenized: bool,
) -> None:
    """Mix models with each other, or with a cache.

    \b
    Example:
      foreword lm mix trigram.arpa --cache --held-out valid.txt --tokenized -o cached.model
    """
    from foreword.cli.lm.inputs import model_of, sentences_of
    from lmcore import Mixture, RecentWords, RepeatedPhrases, save

    if weights and held_out:
        raise Failure("Give either --weights, or --held-out to fit them on, not both.")
    _refuse_to_overwrite(output, (*paths, held_out))
    caches = {"recent words": RecentWords(), "repeated phrases": RepeatedPhrases()} if cache else {}
    mixture = Mixture([*(model_of(path, tokenized) for path in paths), *caches.values()], weights)
    if held_out:
        mixture.fit(sentences_of([held_out], tokenized, mixture.scheme.unit))
    save(mixture, output)
    say_table(
        ["model", "weight"],
        zip([*paths, *caches], (f"{weight:.3f}" for weight in mixture.weights), strict=True),
    )
