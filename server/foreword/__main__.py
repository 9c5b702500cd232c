"""Runs the command line as `python -m foreword`."""

from foreword.cli import main

main(prog_name="foreword")
