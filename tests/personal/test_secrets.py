import base64
import random

import pytest

from support.prose import read

RANDOM = random.Random(1)


def base64_of(size):
    return base64.b64encode(RANDOM.randbytes(size)).decode()


@pytest.mark.parametrize("name", ["note.md", "note.txt", "note.rst", "note.org"])
@pytest.mark.parametrize(
    ("text", "learnt"),
    [
        ("Password: swordfish", "password : <code>"),
        ("wifi password = correct horse battery", "wifi password = <code>"),
        ("The password is swordfish.", "the password is <code> ."),
        (
            "The password for the router is hunter2 until May",
            "the password for the router is <code> until may",
        ),
        ('My passphrase is "purple monkey dishwasher" now', "my passphrase is <code> now"),
        ("Mot de passe\u202f: zqii", "mot de passe : <code>"),
        ("Le mot de\npasse\u00a0: zqii", "le mot de passe : <code>"),
        ("Password for the router: zqii", "password for the router : <code>"),
        ("Password (wifi): zqii", "password ( wifi ) : <code>"),
        ("The password:\nzqii", "the password : <code>"),
        ("API key: abcdef", "api key : <code>"),
        ("token: swordfish", "token : <code>"),
        ("Send Bearer abcdefghij along", "send bearer <code> along"),
        ("Use sk-demo-Qw3rTy-uiOp9-aSdfG7h-Zx for now.", "use <code> for now ."),
        ("It is wJqlrXUtnFEMI/K7MDENG/bPxRfiCYzebra.", "it is <code> ."),
        ("It is qWeRtYuIoPaSdFgHjKl", "it is <code>"),
    ],
)
def test_a_secret_is_a_placeholder(text, learnt, name):
    assert read(text, name) == [learnt]


@pytest.mark.parametrize(
    "text",
    [
        "The password is stored in a vault",
        "Here is the secret: write every day",
        "The key is practice",
        "It asks for a password:\nany will do",
        "A state-of-the-art JavaScript-to-WebAssembly compiler",
        "The Donaudampfschifffahrtsgesellschaft sails",
    ],
)
def test_prose_about_secrets_is_prose(text):
    assert "<code>" not in read(text)[0]


@pytest.mark.parametrize("name", ["note.md", "note.txt", "note.rst", "note.tex"])
@pytest.mark.parametrize("lines", [3, 25, 120])
def test_nothing_of_a_pasted_key_is_learnt(name, lines):
    body = "\n".join(base64_of(48) for _ in range(lines))
    text = f"Before\n\n-----BEGIN TEST KEY-----\n{body}\n-----END TEST KEY-----\n\nAfter"
    words = {word for sentence in read(text, name) for word in sentence.split() if word.isalpha()}
    assert words - {"end", "test", "key"} == {"before", "after"}


def test_a_typed_password_is_not_offered_back(writer):
    writer.has_written("Password: Quibblewick\n\n" * 5)
    assert "Quibblewick" not in writer.offers("Password: Quibblewick\n\nHello Quibb|")
    assert writer.offers("Password: |") == []
