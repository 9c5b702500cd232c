"""What Markdown's dialects add that no CommonMark parser knows: Liquid, Hugo, MDX, MyST, Obsidian, Pandoc.

They are hidden before the parser sees the piece, behind characters from the private use area, which
it takes for letters and hands back unchanged.
"""

import re

import regex

from lmcore.text.masks import BREAK, OPAQUE, SKIP

_STAND_INS = {"skip": "\ue001", "opaque": "\ue002", "break": "\ue003", "dollar": "\ue004"}
_MASKS = dict(zip(_STAND_INS.values(), [SKIP, OPAQUE, BREAK, "$"], strict=True))
ADMONITION = (
    r"\{(?:note|tip|hint|warning|caution|danger|important|attention|error|seealso|admonition"
    r"|dropdown|margin)\}"
)

_TRIGGER = re.compile(r"[`\\{%=\[^:!?@#$<\n](?<!\n(?![ \t(ie]))")
"""Where a construct can begin, or the line break before. Trying only there is far faster than searching for one."""
_CONSTRUCT = regex.compile(
    r"""
      (?P<code> (?<!`) (?P<ticks>`++) (?: [^`]++ | (?!(?P=ticks)(?!`)) `++ ){0,50}+ (?P=ticks) | \\[^(\[] )
    | (?<=^[ \t]*) (?P<admonition> (?: !!! | \?\?\?\+? ) \ [a-zA-Z] [^\n]*+ )
    | (?P<break>
          ^ (?:import\ [^\n]*(?:\bfrom\ |\{\ *$|['"];?\ *$) | export\ (?:const|default|function|let|\{))
          (?:[^\n]|\n(?!\s*\n))*+
        | ^ [ \t]*+ (?: :{3,} | :[\w-]++:(?=\ |$) | \([\w:.-]++\)=\ *$ | %\  ) [^\n]*+
        | ^ [ \t]*+ (?: \{%[^{}]{0,999}%\} | \{\{[<%\#][^{}]{0,999}\}\} ) [ \t]*+ $
        | (?<=>\ ?) \[![\w-]++\][+-]?
      )
    | (?P<skip>
          \{% [^{}]{0,999} %\} | \{\{[<%] [^{}]{0,999} \}\} | \{/\* [^{}]{0,999} \*/\}
        | \{[:\#.] [^{}\n]{0,200} \}
        | \{[\w:-]++\}(?=`) | %% [^%]{0,5000} %% | (?<![=\w])==(?=\w) | (?<=[\w.!?])==(?![=\w])
        | \[\^ [^\[\]\s]{1,99} \] (?!(?<=^\[[^\]]*\]):) | \^\[ [^\[\]]{1,999} \] | (?<=\ )\^[\w-]++\ *$
        | (?<!\w) :[a-z][a-z0-9_+-]{1,30}: (?!\w)
      )
    | (?<!!) (?P<link> \[\[ [^\[\]|\n]{1,300} \| ) [^\[\]\n]{1,300} \]\]
    | (?P<opaque>
          < (?P<element>code|kbd|samp|tt|var) > [^\n]{0,300}? </ (?P=element) >
        | !? \[\[ [^\[\]\n]{1,300} \]\] | \{\{ [^{}]{0,999} \}\} | (?<![\w\\}^_$]) \{ [^{}\n$]{1,200} \}
        | \[ [^\[\]@]{0,40} (?<![\w/]) @\w [^\[\]]{0,200} \] (?![(\[]) | (?<![\w/\[]) @\w (?:[:.-]?\w)*+
        | (?<!\S) \# \p{L} [\w/-]*+ | \\\( (?:(?!\\[()]).){1,500} \\\)
        | \\\[ (?=[^\]]{0,500}[\\^_=]) (?:(?!\\[\[\]])[\s\S]){1,999} \\\]
      )
    | (?P<dollar> (?<=[-–/(\p{Lu}]) \$ (?=\d) )
    """,
    regex.VERBOSE | regex.M,
)
_FENCED_ADMONITION = regex.compile(
    rf"^(?P<fence>`{{3,}}+){ADMONITION}[^\n]*+(?P<body>[\s\S]*?)^(?P=fence)", regex.M
)
_STAND_IN = regex.compile("[\ue001-\ue004]+")


def hide(piece: str) -> str:
    if "```{" in piece:
        piece = _FENCED_ADMONITION.sub(_unfence, piece)
    parts: list[str] = []
    done = 0
    for trigger in _TRIGGER.finditer(f"\n{piece}"):
        at = trigger.start() - (trigger[0] != "\n")
        if at >= done and (found := _CONSTRUCT.match(piece, at)):
            parts += piece[done : found.start()], _stand_in(found)
            done = found.end()
    return "".join([*parts, piece[done:]])


def reveal(masked: str) -> str:
    if masked.isascii():
        return masked
    return _STAND_IN.sub(lambda match: "".join(map(_MASKS.__getitem__, match[0])), masked)


def _unfence(match: regex.Match[str]) -> str:
    return (
        _STAND_INS["break"] * (match.start("body") - match.start())
        + match["body"]
        + _STAND_INS["break"] * len(match["fence"])
    )


def _stand_in(match: regex.Match[str]) -> str:
    if match["code"]:
        return match[0]
    if match["admonition"]:  # MkDocs indents its body, which is code unless a list item holds it.
        return "-   ".ljust(len(match[0]), _STAND_INS["break"])
    if target := match["link"]:
        return _STAND_INS["skip"] * len(target) + match[0][len(target) : -2] + _STAND_INS["skip"] * 2
    return _STAND_INS[str(match.lastgroup)] * len(match[0])
