"""`foreword check`, and the options that it shares with `foreword report`."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import click

from foreword.cli.terminal import number_of, say, say_json, warn
from foreword.cli.workspace import FOLDER


def source_options(command: Callable[..., None]) -> Callable[..., None]:
    for add in (
        click.argument("paths", metavar="PATH...", nargs=-1, required=True),
        click.option(
            "--stdin-name",
            metavar="NAME",
            help="The file that standard input stands for, which gives its format [default: Markdown].",
        ),
        click.option(
            "--sensitivity",
            metavar="N",
            type=click.IntRange(1, 5),
            help="In place of the setting hints.sensitivity.",
        ),
        click.option(
            "--workspace",
            "folder",
            metavar="DIR",
            type=FOLDER,
            help="The folder of your writing [default: each file's own, as an editor finds it].",
        ),
    ):
        command = add(command)
    return command


@click.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="How hints are printed [default: text].",
)
@source_options
def check(
    form: str, folder: Path | None, sensitivity: int | None, stdin_name: str | None, paths: tuple[str, ...]
) -> None:
    """Point out likely slips and unusual phrasing.

    A PATH is a file, a folder, or - for standard input. Exits with 0 if there are no hints, 1 if
    there are some, and 2 if a path could not be checked.

    \b
    Examples:
      foreword check README.md docs
      git show HEAD:paper.tex | foreword check --stdin-name paper.tex -
    """
    from foreword.cli.batch import Batch
    from foreword.cli.findings import Finding
    from foreword.cli.sources import find_sources
    from foreword.report.places import Places

    batch, width = Batch(sensitivity), shutil.get_terminal_size((100, 24)).columns
    objects, hints, files = [], 0, 0
    for source, buffer, proofreader in batch.read(find_sources(paths, folder, stdin_name, batch.fail)):
        review, places = proofreader.review(buffer, source.path), Places(buffer.text)
        for hint in review.hints:
            finding = Finding(source.name, places, hint)
            if form == "json":
                objects.append(finding.as_json())
            else:
                for line in [finding.as_annotation()] if form == "github" else finding.as_text(width):
                    say(line)
        if review.is_cut_short:
            warn(f"{source.name} has more hints; only the first {len(review.hints):,} are shown.")
        hints, files = hints + len(review.hints), files + 1
    if form == "json":
        say_json(objects)
    elif form == "text" and (files or not batch.has_failed):
        warn(f"{number_of(hints, 'hint')} in {number_of(files, 'file')}.")
    sys.exit(2 if batch.has_failed else 1 if hints else 0)
