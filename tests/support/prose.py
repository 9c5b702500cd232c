"""Reading texts, and making up seeded ones."""

from lmcore.text.markup import syntax_for
from lmcore.text.sentences import sentences

NOUNS = ["river", "mill", "lantern", "harbour", "orchard", "letter", "keeper", "boat", "winter", "road"]
VERBS = ["follows", "passes", "hides", "needs", "leaves", "wakes"]


def read(text, name="note.md"):
    """Each sentence, as its tokens joined by spaces."""
    return [" ".join(token.word for token in sentence) for sentence in sentences(syntax_for(name).mask(text))]


def invent(rng, count):
    """So many sentences. Most words are common, and some occur only once."""

    def noun():
        rare = "".join(rng.choices("bdklmnprst", k=2)) + "oq" + rng.choice("aeiu")
        return rng.choices([*NOUNS, rare, rare.title()], [*(1 / n for n in range(1, 11)), 0.3, 0.1])[0]

    return " ".join(
        f"The {noun()} {rng.choice(VERBS)} {rng.choice(['the', 'a'])} {noun()}." for _ in range(count)
    )
