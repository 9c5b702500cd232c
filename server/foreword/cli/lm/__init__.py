"""`foreword lm`: the language-model toolkit."""

import click

from foreword.cli.lm import building, options, studying, using


@click.group()
def lm() -> None:
    """Train, judge and sample language models.

    TEXT is a file, a gzipped file, a folder, or - for standard input.

    \b
    Example:
      foreword lm train books/ -o books.model --order 4
    """


for command in (
    building.train,
    building.mix,
    using.perplexity,
    using.score,
    using.predict,
    using.generate,
    studying.compare,
    studying.counts,
):
    lm.add_command(options.encoding(command))
