"""The commands that install and remove the transformer."""

import sys

import click

from foreword.cli.terminal import say


@click.group()
def neural() -> None:
    """Install a small transformer, which joins the n-grams.

    \b
    Example:
      foreword neural install
    """


@neural.command()
@click.argument("model", default="SmolLM2-135M")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before downloading.")
def install(model: str, yes: bool) -> None:
    """Download MODEL and prepare it. This is the only command that uses the network.

    MODEL is SmolLM2-135M (the default), gpt2, OWNER/NAME on Hugging Face, or a folder.

    \b
    Example:
      foreword neural install gpt2
    """
    from foreword.config import home
    from foreword.workspace.neural import install as installing

    offer = installing.find(model)
    say(
        f"{offer.name}: {offer.size / 1e6:,.0f} MB{' to download' * (not offer.folder)}. Licence: {offer.licence}."
    )
    if not (yes or offer.folder) and sys.stdin.isatty():
        click.confirm("Download it?", default=True, abort=True)
    path = installing.install(offer)
    say(f"Installed as {path} ({path.stat().st_size / 1e6:,.0f} MB).")
    say(f"To use it, set `neural.enabled = true` in your editor or at the top of {home.settings_file()}.")


@neural.command()
def remove() -> None:
    """Delete the installed transformer.

    \b
    Example:
      foreword neural remove
    """
    from foreword.workspace.neural import install as installing

    path = installing.remove()
    say(f"Removed {path}." if path else "No transformer is installed.")
