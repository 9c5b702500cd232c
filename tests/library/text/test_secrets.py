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


def is_learnt(text, name):
    return "xrayhunter" in " ".join(read(text, name))


@pytest.mark.parametrize("name", ["note.md", "note.txt", "note.rst", "note.org", "note.adoc", "note.tex"])
@pytest.mark.parametrize(
    "text",
    [
        "Password for github.com: Xrayhunter",
        "Password for https://example.org/login: Xrayhunter",
        "Password for ada@example.org: Xrayhunter",
        "Password GitHub: Xrayhunter",
        "pw: Xrayhunter",
        "user: ada, pass: Xrayhunter",
        "PIN: Xrayhunter",
        "Wi-Fi key: Xrayhunter",
        "WPA2 key = Xrayhunter",
        "Password - Xrayhunter",
        "Password – xrayhunter\nUser – ada",
        "Password -> Xrayhunter",
        "My wifi password is Xrayhunter",
        "My wifi password is Xrayhunter for the rest of the year.",
        "My wifi password is xrayhunter and the router is in the hall.",
        "I changed my password to Xrayhunter yesterday.",
        "Password:\nXrayhunter\nUser:\nada",
        "Password\nXrayhunter",
        "Router password:\n\nXrayhunter\n\nMore text follows.",
        "Password:\r\n\r\nXrayhunter\r\n",
        "Password:\n\n- Xrayhunter\n",
        "Contraseña: Xrayhunter",
        "La contraseña es Xrayhunter.",
        "Пароль: Xrayhunter",
        "Пароль от почты: Xrayhunter",
        "Senha: Xrayhunter",
        "密码：Xrayhunter",
        "Passwords:\n\n- Mail: Quokka\n- Bank of Spain: Xrayhunter\n",
        "Passwords: Xrayhunter",
        "Log in with username ada and password Xrayhunter.",
        "The password for the guest wifi at the office is Xrayhunter.",
        "Password:\nXrayhunter (changed in May)",
        "The wifi password is:\n\nXrayhunter",
        "My PIN is Xrayhunter",
        "PIN code: Xrayhunter",
        "Pass - Xrayhunter",
        "DBPASSWORD=Xrayhunter",
        "Contrasen\u0303a: Xrayhunter",
        "Wi\u2011Fi key: Xrayhunter",
        "Use Xrayhunter!9 to get in.",
        "Use Xrayhunter@2024 to get in.",
    ],
)
def test_a_labelled_password_is_not_learnt(text, name):
    assert not is_learnt(text, name)


TABLES = {
    "bars.md": ("| Site | **Password** | Note |\n|---|---|---|\n", "| bank | {} | savings |\n", ""),
    "bare.md": ("Site | Password | Note\n---|---|---\n", "bank | {} | savings\n", ""),
    "tags.md": (
        "<table>\n<tr><th>Site</th><th>Password</th><th>Note</th></tr>\n",
        "<tr><td>bank</td><td>{}</td><td>savings</td></tr>\n",
        "</table>\n",
    ),
    "page.html": (
        '<table>\n<tr>\n<th>Site</th>\n<th class="a"><b>Password</b></th>\n<th>Note</th>\n</tr>\n\n',
        "<tr>\n<td>bank</td>\n<td>{}</td>\n<td>savings</td>\n</tr>\n\n",
        "</table>\n",
    ),
    "tabs.txt": ("Site\tWi-Fi password\tNote\n", "bank\t{}\tsavings\n", ""),
    "table.org": ("| Site | Password | Note |\n|---+---+---|\n", "| bank | {} | savings |\n", ""),
    "table.adoc": ("|===\n|Site |Password |Note\n\n", "|bank\n|{}\n|savings\n\n", "|===\n"),
    "simple.rst": (
        "====  ==========  ====\nSite  Password    Note\n====  ==========  ====\n",
        "bank  {}  savings\n",
        "====  ==========  ====\n",
    ),
    "list.rst": (".. list-table::\n\n   * - Site\n     - Password\n", "   * - bank\n     - {}\n", ""),
    "table.typ": ("#table(\n  columns: 2,\n  [Site], [Password],\n", "  [bank], [{}],\n", ")\n"),
    "table.tex": (
        "\\begin{tabular}{lll}\nSite & \\textbf{Password} & Note \\\\\n\\hline\n",
        "bank & {} & savings \\\\\n",
        "\\end{tabular}\n",
    ),
}


@pytest.mark.parametrize("rows", [1, 60, 600])
@pytest.mark.parametrize("name", TABLES)
def test_a_column_of_passwords_is_not_learnt(name, rows):
    head, row, foot = TABLES[name]
    text = f"Before it.\n\n{head}{row.format('Xrayhunter') * rows}{foot}\nAfter it.\n"
    assert not is_learnt(text, name)
    assert {"before it .", "after it ."} <= set(read(text, name))


@pytest.mark.parametrize("name", ["bars.md", "bare.md", "tags.md", "page.html", "tabs.txt"])
def test_the_other_columns_are_learnt(name):
    head, row, foot = TABLES[name]
    assert " ".join(read(head + row.format("Xrayhunter") * 2 + foot, name)).count("savings") == 2
    assert is_learnt(head.replace("assword", "lace") + row.format("Xrayhunter") + foot, name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("note.md", "## Wi-Fi password\n\nXrayhunter\n\nThe router is in the hall."),
        ("note.md", "**Password** for GitHub: Xrayhunter"),
        ("note.md", "**Password** (wifi): Xrayhunter"),
        ("note.md", "Password:\n\n> Xrayhunter"),
        ("note.txt", "DB_PASS=Xrayhunter"),
        ("note.md", "| Site | `Password` |\n|-|-|\n| [[a|b]] | Xrayhunter |"),
        ("note.md", "| Site | Password (old) |\n|-|-|\n| bank | Xrayhunter |"),
        ("note.md", "| Site | Password/PIN&nbsp; |\n|-|-|\n| bank | Xrayhunter |"),
        ("note.md", "**Password:**\n\n**Xrayhunter**"),
        ("note.md", "| User | ada |\n|---|---|\n| Password | Xrayhunter |"),
        ("note.rst", "Password\n--------\n\nXrayhunter\n"),
        ("page.html", "<dl><dt>Password</dt>\n\n<dd>Xrayhunter</dd></dl>"),
    ],
)
def test_a_password_under_its_heading_is_not_learnt(name, text):
    assert not is_learnt(text, name)


@pytest.mark.parametrize(
    "text",
    [
        "The password is stored in a vault",
        "Here is the secret: write every day",
        "The key is practice",
        "Password reset: we did not get the letter",
        "Network key: the one that opens every door",
        "A resenha: um livro muito bom",
        "A good password is long and random",
        "Send the password to Alice",
        "See issue#12 about AUD$20",
        "We crossed the pass: it was bitterly cold",
        "She forgot her password\nagain",
        "Send the password to the people who need it",
        "Choose a password - any will do",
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


def test_a_row_about_passwords_heads_no_column():
    table = "| Option | Meaning |\n|-|-|\n| password | what you log in with |\n| colour | of the page |\n"
    assert {"colour", "what you log in with"} <= set(read(table, "note.md"))


def test_a_typed_password_is_not_offered_back(writer):
    writer.has_written("Password: Quibblewick\n\n" * 5)
    assert "Quibblewick" not in writer.offers("Password: Quibblewick\n\nHello Quibb|")
    assert writer.offers("Password: |") == []
    assert "Xrayhunter" not in writer.offers("Password:\n\nXrayhunter\n\nHello Xrayh|")
