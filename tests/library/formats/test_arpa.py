import gzip
import math
import random
import re

import numpy as np
import pytest

from lmcore.counts.trie import Trie
from lmcore.errors import InputError
from lmcore.estimators.backoff import BackoffModel
from lmcore.formats.arpa_reader import read_arpa
from lmcore.formats.arpa_writer import write_arpa
from lmcore.model import Tokens
from lmcore.vocabulary import Vocabulary
from support.needs import shared

SMALL = """\\data\\
ngram 1=4
ngram 2=3

\\1-grams:
-99\t<s>\t-0.500000
-0.600000\t</s>
-0.400000\ttea\t0.250000
-0.700000\tcafé\t-99

\\2-grams:
-0.100000\t<s> tea
-0.200000\ttea </s>
0.000000\tcafé tea

\\end\\
"""

SHARED = [
    *(f"kaldi/{name}" for name in ["0.1k_3gram_unpruned", "input", "missing_backoffs", "unused_backoffs"]),
    *(f"kenlm/{name}" for name in ["test", "test_nounk", "toy0", "toy1"]),
    *(f"sphinx/{name}" for name in ["100", "turtle"]),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.arpa"


def loaded(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_arpa(path)[0]


def written(model, path):
    write_arpa(model, path)
    return path.read_bytes().decode()


def unigram_model(words, probabilities):
    return BackoffModel(Vocabulary(words), Trie([np.arange(len(words))]), [np.array(probabilities)], [])


def plain_entries(path):
    entries, order = {}, 0
    data = path.read_text("utf-8").rpartition("\\data\\")[2].replace("<UNK>", "<unk>")
    for fields in filter(None, map(str.split, data.split("\n"))):
        if heading := re.fullmatch(r"\\(\d+)-grams:", fields[0]):
            order = int(heading[1])
        elif order and len(fields) > order:
            logarithms = [float(field) for field in [fields[0], *fields[order + 1 :], "0"][:2]]
            entries[tuple(fields[1 : order + 1])] = [10**value * (value > -99) for value in logarithms]
    return entries


def plain_probability(entries, ngram):
    if ngram in entries:
        return entries[ngram][0]
    return entries.get(ngram[:-1], (0, 1))[1] * plain_probability(entries, ngram[1:])


def assert_scores_as_listed(model, entries):
    words = [word for ngram in entries for word in ngram]
    ngrams = [tuple(words[max(0, end + 1 - model.order) : end + 1]) for end in range(len(words))]
    expected = [plain_probability(entries, ngram) for ngram in ngrams]
    np.testing.assert_allclose(model.score(Tokens.of(words)).probabilities, expected, rtol=1e-5)


def test_reads_probabilities_and_weights(path):
    model = loaded(path, SMALL)
    assert model.after(["<s>"]).of(["tea", "café", "<s>"]) == pytest.approx([10**-0.1, 10**-1.2, 0])
    assert model.after(["café"]).of(["tea", "</s>"]).tolist() == [1, 0]


@pytest.mark.parametrize(
    "content",
    [
        SMALL,
        SMALL.replace("\n", "\r\n"),
        "\ufeff" + SMALL,
        SMALL.encode("utf-16"),
        SMALL.encode("utf-32"),
        gzip.compress(SMALL.encode(), mtime=0),
        SMALL.replace("\t", "   "),
        SMALL.replace("\n", " \n\n "),
        SMALL.replace("\n\n", "\n").rstrip(),
        SMALL.replace("-99", "-inf"),
        SMALL.replace("-99", "-120.5"),
        SMALL.replace("-0.100000", "-1e-1"),
        SMALL.replace("\n0.000000", "\n0.000001"),
        SMALL.replace("ngram 1=4", "ngram  1 =  4"),
        SMALL.replace("-0.100000\t<s> tea\n", "").replace("café tea\n", "café tea\n-0.1 <s> tea\n"),
        "The format has \\data\\\n\\1-grams:\n\\end\\\n" + SMALL,
    ],
    ids=range(16),
)
def test_dialects_give_the_same_model(path, content):
    assert written(loaded(path, content), path) == SMALL


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (SMALL, "", 1, "no \\data\\"),
        (SMALL, "Just prose.\n", 1, "no \\data\\"),
        ("\n\\end\\\n", "", 14, "cut short"),
        ("ngram 2=3", "ngram 2=4", 11, "promises 4 2-grams"),
        ("ngram 2=3", "ngram 3=3", 3, "ngram 2=COUNT"),
        ("ngram 2=3", "ngram 2=3\nngram 3=1", 17, "expected \\3-grams:"),
        ("ngram 2=3", "", 11, "expected \\end\\"),
        ("ngram 1=4\nngram 2=3", "", 1, "no words"),
        ("-0.200000", "nan", 13, "not a number"),
        ("-0.200000", "-0,2", 13, "not a number"),
        ("-0.200000", "0.2", 13, "above 0"),
        ("0.250000", "inf", 8, "log weight"),
        ("tea </s>", "tea", 13, "found 2"),
        ("tea </s>", "tea </s> 0 0", 13, "found 5"),
        ("tea </s>", "tea milk", 13, "'milk' is not among"),
        ("tea </s>", "<s> tea", 13, "'<s> tea' is listed twice"),
        ("-0.600000\t</s>\n", "-0.6 </s>\n-0.6 </s>\n", 5, "promises 4 1-grams"),
    ],
    ids=range(17),
)
def test_refuses_damage_with_its_line_and_cause(path, old, new, line, cause):
    with pytest.raises(InputError) as refusal:
        loaded(path, SMALL.replace(old, new))
    message = str(refusal.value)
    assert message.startswith(f"{path}, line {line}: ") and cause in message and "\n" not in message


def test_refuses_a_repeated_word(path):
    with pytest.raises(InputError, match="line 5: 'a' is listed twice"):
        loaded(path, "\\data\\\nngram 1=2\n\\1-grams:\n-1 a\n-1 a\n\\end\\\n")


@pytest.mark.parametrize("data", [SMALL.encode(), gzip.compress(SMALL.encode())], ids=["plain", "gzip"])
def test_refuses_a_file_cut_anywhere(path, data):
    for size in range(len(data) - 1):
        with pytest.raises(InputError, match=r", line \d+: "):
            loaded(path, data[:size])


@pytest.mark.parametrize("data", [bytes(range(256)), b"\x1f\x8b\x08" + bytes(range(99))], ids=["raw", "gzip"])
def test_refuses_noise(path, data):
    with pytest.raises(InputError, match=", line 1: "):
        loaded(path, data)


def test_unlisted_histories_change_no_score(path):
    chance = random.Random(0)
    tables = [["a", "b", "c", "d"]]
    tables += [sorted({" ".join(chance.choices("abcd", k=n)) for _ in range(n**2)}) for n in range(2, 6)]
    tables[2] = []
    lines = ["\\data\\", *(f"ngram {n}={len(table)}" for n, table in enumerate(tables, 1))]
    for n, table in enumerate(tables, 1):
        chance.shuffle(table)
        lines += [f"\\{n}-grams:", *(f"{-chance.random()} {ngram} {-chance.random()}" for ngram in table)]
    assert_scores_as_listed(loaded(path, "\n".join([*lines, "\\end\\"])), plain_entries(path))


@pytest.mark.parametrize("name", SHARED)
def test_models_of_other_toolkits_load_and_survive_writing(path, name):
    source = shared(f"corpora/arpa/{name}.arpa")
    model, _ = read_arpa(source)
    assert_scores_as_listed(model, plain_entries(source))
    assert_scores_as_listed(loaded(path, written(model, path)), plain_entries(source))


def test_the_unknown_word_may_be_in_capitals(path):
    model = loaded(path, "\\data\\\nngram 1=3\n\\1-grams:\n-1 <UNK>\n-0.5 </s>\n-0.3 tea\n\\end\\\n")
    assert model.score(Tokens.of(["<unk>"])).probabilities == pytest.approx([0.1])


def test_keeps_comments_in_a_gzipped_file(path):
    zipped = path.with_suffix(".gz")
    write_arpa(loaded(path, SMALL), zipped, ["unit: word", "two\nlines", "\\data\\"])
    assert gzip.decompress(zipped.read_bytes()).decode().endswith(SMALL)
    assert read_arpa(zipped)[1] == ["unit: word", "two", "lines", "\\data\\"]


def test_a_large_model_keeps_its_words_and_values(path):
    words = [f"{'я' * (n % 20)}\u00a0{n}" for n in range(30_000)] + ["\\end\\", "#", "-1"]
    probabilities = np.logspace(-98, 0, len(words))
    model = loaded(path, text := written(unigram_model(words, probabilities), path))
    assert model.vocabulary.words == words
    np.testing.assert_allclose(np.log10(model.probabilities[0]), np.log10(probabilities), rtol=0, atol=1e-6)
    with pytest.raises(InputError, match=f"line {len(words) + 4}: "):
        loaded(path, text.replace("0.000000\t-1", "nan\t-1"))


def test_writes_no_unused_id_and_no_positive_log_probability(path):
    text = written(unigram_model(["a", "", "b"], [1.001, 0, 0]), path)
    assert text == "\\data\\\nngram 1=2\n\n\\1-grams:\n0.000000\ta\n-99\tb\n\n\\end\\\n"


@pytest.mark.parametrize(("word", "probability"), [(" ", 1), ("New York", 1), ("a", math.nan)])
def test_what_arpa_cannot_hold_leaves_the_old_file(path, word, probability):
    loaded(path, SMALL)
    with pytest.raises(InputError):
        write_arpa(unigram_model([word], [probability]), path)
    assert path.read_text("utf-8") == SMALL and list(path.parent.iterdir()) == [path]
