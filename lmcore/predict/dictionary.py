"""Which words exist, how they are usually cased, and which are never volunteered."""

import codecs
from collections.abc import Iterable

import regex

# In ROT13, so that nobody meets them while reading or searching the code.
_OFFENSIVE = regex.compile(
    codecs.decode(
        """.*(shpx|phag|avtt(re|n)|snttbg|nffubyr|nefrubyr|pbpxfhpx|ovgpu|juber|qvpxurnq|oybjwbo|unaqwbo|
        tbqqnza|qbhpur|qvyqb|wvmm|fyhg).*|(ohyy|ubefr|qvc|ong|ncr)?fuvg(?!nxr).*|cvff.*|jnax.*|onfgneq.*|
        (qhzo|wnpx|onq|sng|fzneg)?(nff|nefr)(rf|f)?|(snt|qlxr|xvxr|fcvp|puvax|tbbx|jbc|pbba|cnxv|qntb|wnc|
        xenhg|jrgonpx|ornare|enturnq|gbjryurnq|arteb|qnexvr|ubaxl|fdhnj|erqfxva|ubzb|yrfob|furznyr|
        ergneq|fcnm|gjng|gvg|obbo|pbpx|qvpx|cevpx|phz|obare|fxnax|ohttre|obyybpx|gbffre|zvys)(f|rf)?|
        ergneqrq|genaa(l|vrf)|chff(l|vrf)|gvgg(l|vrf)|jgs|fgsh|
        (ire|tr)?svpx(ra|g|r|re|gr[zaef]?)?|sbgmra?|uhera?|uherafbua|.*nefpuy[bö]pu.*|fpurv(ff|ß).*|jvpufre|artre.*|
        fpuynzcra?|fpujhpugry|chgnvaf?|chgrf?|fnybcrf?|pbaaneqf?|raphy.*|zreq[nr].*|aèterf?|céqéf?|chg[nb]f?|
        zvreqn|wbqre|pbñb|znevp[bó]a.*|pnmm[bv]|fgebam.*|chggna[nr]|pnenyub|cbeen|xhej.*|.*(хуй|пизд|бляд).*|сук[аи]|.{0,3}[её]бан.*""",
        "rot13",
    ),
    regex.VERBOSE,
)


class Dictionary:
    def __init__(self, words: Iterable[str] = (), taboo: Iterable[str] = ()) -> None:
        self._plain: set[str] = set()
        self._cased: dict[str, tuple[str, ...]] = {}
        for form in words:
            if form.islower():
                self._plain.add(form)
            else:
                self._cased[form.lower()] = (*self._cased.get(form.lower(), ()), form)
        self._taboo = frozenset(taboo)

    def __contains__(self, word: object) -> bool:
        return word in self._plain or word in self._cased

    def forms(self, word: str) -> tuple[str, ...]:
        """The ways to case a word, the usual one first; none if it is not listed."""
        cased = self._cased.get(word, ())
        if word == "i" or word not in self._plain:
            return cased[::-1]
        return (word, *cased)

    def is_offensive(self, word: str) -> bool:
        return word in self._taboo or bool(_OFFENSIVE.fullmatch(word.removesuffix("'s")))
