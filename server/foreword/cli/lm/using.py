"""The toolkit's commands that put a model to work."""

from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from foreword.cli.lm import options
from foreword.cli.terminal import say, say_json, say_table
from foreword.cli.workspace import json_option


@click.command()
@options.model
@options.texts
@options.tokenized
@json_option
def perplexity(model_path: Path, texts: tuple[Path, ...], tokenized: bool, as_json: bool) -> None:
    """Measure how well a model predicts a text.

    \b
    Example:
      foreword lm perplexity trigram.arpa test.txt --tokenized
    """
    import lmcore
    from foreword.cli.lm.inputs import model_of, sentences_of

    model = model_of(model_path, tokenized)
    result = lmcore.perplexity(model, sentences_of(texts, tokenized, model.scheme.unit))
    if as_json:
        say_json(asdict(result))
        return
    say(f"Perplexity     {result.perplexity:.2f}")
    say(f"Cross-entropy  {result.cross_entropy:.3f} bits per {model.scheme.unit}")
    say(f"Tokens         {result.tokens:,}")
    say(f"Unknown        {result.oov:,}")


@click.command()
@options.model
@options.texts
@click.option(
    "--words", is_flag=True, help="Show each word's probability, the order that matched, and its rank."
)
@click.option(
    "--rerank", is_flag=True, help="Each line is a candidate, and blank lines part the lists. Sort each list."
)
@options.tokenized
@json_option
def score(
    model_path: Path, texts: tuple[Path, ...], words: bool, rerank: bool, tokenized: bool, as_json: bool
) -> None:
    """Give each sentence's log10 probability.

    \b
    Example:
      printf 'wreck a nice beach\\nrecognise speech\\n' | foreword lm score trigram.arpa - --rerank
    """
    import lmcore
    from foreword.cli.lm.inputs import model_of, sentences_of, spelt, text_of, tokens_of

    model = model_of(model_path, tokenized)

    def scored(labels: list[str], sentences: list[list[str]]) -> list[dict[str, Any]]:
        if words:
            return [
                {"text": text, **asdict(s)}
                for text, s in zip(labels, lmcore.score(model, sentences), strict=True)
            ]
        logs = lmcore.sentence_log_probabilities(model, sentences).tolist()
        return [{"text": text, "log_probability": log} for text, log in zip(labels, logs, strict=True)]

    if rerank:
        lines = [line.strip() for path in texts for line in [*text_of(path).splitlines(), ""]]
        groups = [list(group) for is_text, group in groupby(lines, bool) if is_text]
        unsorted = (scored(group, [tokens_of(line, model, tokenized) for line in group]) for group in groups)
        lists = [sorted(rows, key=lambda row: -row["log_probability"]) for rows in unsorted]
    else:
        sentences = list(sentences_of(texts, tokenized, model.scheme.unit))
        lists = [scored([spelt(sentence, model) for sentence in sentences], sentences)]
    if as_json:
        say_json(lists if rerank else lists[0])
        return
    for number, rows in enumerate(lists):
        if number:
            say()
        for row in rows:
            say(f"{row['log_probability']:10.4f}  {row['text']}")
            if words:
                cells = (
                    (w["word"], w["token"], f"{w['probability']:.3g}", w["order"], w["rank"])
                    for w in row["words"]
                )
                say_table(["word", "taken as", "probability", "order", "rank"], cells)


@click.command()
@options.model
@click.argument("opening", default="")
@click.option(
    "--count", type=click.IntRange(0), default=10, help="How many to list; 0 for all [default: 10]."
)
@options.tokenized
@json_option
def predict(model_path: Path, opening: str, count: int, tokenized: bool, as_json: bool) -> None:
    """List the likeliest tokens after a sentence's OPENING words.

    \b
    Example:
      foreword lm predict trigram.arpa "one of the"
    """
    import lmcore
    from foreword.cli.lm.inputs import model_of, tokens_of

    model = model_of(model_path, tokenized)
    found = lmcore.next_words(model, tokens_of(opening, model, tokenized), count or None)
    if as_json:
        say_json([{"text": token, "probability": probability} for token, probability in found])
    else:
        say_table(
            ["token", "probability" if model.is_normalised else "score"], ((t, f"{p:.4g}") for t, p in found)
        )


@click.command()
@options.model
@click.option("--count", type=int, default=1, show_default=True, help="How many sentences.")
@click.option("--prompt", default="", help="The words that each opens with.")
@click.option("--keyword", "keywords", multiple=True, help="A word that each must hold. Can be repeated.")
@click.option(
    "--temperature", type=float, default=1.0, help="Below 1 favours likely words; 0 takes the likeliest."
)
@click.option("--top-k", type=int, help="Draw only from this many likeliest tokens.")
@click.option("--max-length", type=int, help="In tokens [default: 60 words, or 400 characters].")
@click.option("--seed", type=int, help="The same seed gives the same sentences.")
@options.tokenized
def generate(model_path: Path, prompt: str, tokenized: bool, **given: Any) -> None:
    """Draw random sentences.

    \b
    Example:
      foreword lm generate trigram.arpa --count 3 --keyword market --seed 1
    """
    import lmcore
    from foreword.cli.lm.inputs import model_of, spelt, tokens_of

    model = model_of(model_path, tokenized)
    for sentence in lmcore.generate(model, prompt=tokens_of(prompt, model, tokenized), **given):
        say(spelt(sentence, model))
