"""The formulas written plainly, with dictionaries, to check the array code against."""

from collections import Counter, defaultdict
from functools import cache


def ngram_counts(sentences, order):
    counts = Counter()
    for sentence in sentences:
        padded = ("<s>", *sentence, "</s>")
        for size in range(1, order + 1):
            counts.update(padded[at : at + size] for at in range(len(padded) - size + 1))
    counts.pop(("<s>",), None)
    return counts


def continuation_counts(counts, order):
    before = Counter(ngram[1:] for ngram in counts)
    return {g: n if len(g) == order or g[0] == "<s>" else before[g] for g, n in counts.items()}


def followers_of(counts):
    followers = defaultdict(dict)
    for ngram, count in counts.items():
        followers[ngram[:-1]][ngram[-1]] = count
    return dict(followers)


def modified_discounts(counts):
    n = Counter(counts)
    if all(n[k] for k in (1, 2, 3, 4)):
        y = n[1] / (n[1] + 2 * n[2])
        discounts = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
        if min(discounts) > 0:
            return discounts
    return [0.5, 1.0, 1.5]


def discounted(counts, order, size, discounts_for):
    """Interpolated discounting over `size` words, as a function of a history and a word."""
    followers = followers_of(counts)
    discounts = [[0, *discounts_for([n for g, n in counts.items() if len(g) == k + 1])] for k in range(order)]

    def probability(history, word):
        history = tuple(history)[max(len(history) - order + 1, 0) :]
        lower = probability(history[1:], word) if history else 1 / size
        if history not in followers:
            return lower
        seen, discount = followers[history], discounts[len(history)]
        count = seen.get(word, 0)
        spare = sum(discount[min(n, 3)] for n in seen.values())
        return (count - discount[min(count, 3)] + spare * lower) / sum(seen.values())

    return probability


def kneser_ney(sentences, order, size):
    return discounted(
        continuation_counts(ngram_counts(sentences, order), order), order, size, modified_discounts
    )


def one_discount(counts):
    n = Counter(counts)
    return [n[1] / (n[1] + 2 * n[2]) if n[1] and n[2] else 0.75] * 3


def good_turing(counts, limit):
    """What each count is multiplied by."""
    n, limit = Counter(counts), min(limit, max(counts))
    for top in range(limit, 1, -1):
        if all(n[r] for r in range(1, top + 2)) and (share := (top + 1) * n[top + 1] / n[1]) < 1:
            ratios = {r: ((r + 1) * n[r + 1] / n[r] / r - share) / (1 - share) for r in range(1, top + 1)}
            if all(0 < ratio <= 1 for ratio in ratios.values()):
                return ratios
    return {r: 1 - 0.5 / r for r in range(1, limit + 1)}


def estimator(name, sentences, order, words, **given):
    """Any smoothing over `words`, as a function of a history and a word."""
    counts = ngram_counts(sentences, order)
    if name in ("kneser-ney", "kneser-ney-original", "absolute"):
        counts = counts if name == "absolute" else continuation_counts(counts, order)
        discounts = modified_discounts if name == "kneser-ney" else one_discount
        return discounted(
            counts, order, len(words), (lambda _: [given["discount"]] * 3) if given else discounts
        )
    followers = followers_of(counts)

    def backing_off(history, kept, lower):
        used, rest = sum(kept.values()), sum(lower[word] for word in words if word not in kept)
        if rest < 1e-9:
            return {word: kept.get(word, 0) / used for word in words}
        if used > 1 - 1e-9:
            total = sum(followers[history].values())
            kept = {word: p * total / (total + 1) for word, p in kept.items()}
        spare = (1 - sum(kept.values())) / rest
        return {word: kept.get(word, spare * lower[word]) for word in words}

    @cache
    def distribution(history):
        seen, uniform = followers.get(history, {}), dict.fromkeys(words, 1 / len(words))
        total = sum(seen.values())
        if name == "uniform":
            return uniform
        if alpha := {"laplace": 1, "jeffreys-perks": 0.5}.get(name, given.get("alpha")):
            return {word: (seen.get(word, 0) + alpha) / (total + alpha * len(words)) for word in words}
        lower = distribution(history[1:]) if history else uniform
        if not seen:
            return {word: 0.4 * lower[word] for word in words} if name == "stupid" else lower
        if name == "witten-bell":
            return {
                word: (seen.get(word, 0) + len(seen) * lower[word]) / (total + len(seen)) for word in words
            }
        if name == "mle":
            return {word: seen.get(word, 0) / total for word in words}
        if name == "stupid":
            return {word: seen.get(word, 0) / total or 0.4 * lower[word] for word in words}
        if name == "interpolation":
            weights = given["weights"][order - 1 - len(history) :]
            share = weights[0] / sum(weights)
            return {word: share * seen.get(word, 0) / total + (1 - share) * lower[word] for word in words}
        if name == "threshold":
            return backing_off(
                history, {w: n / total for w, n in seen.items() if n >= given.get("threshold", 2)}, lower
            )
        ratios = good_turing(
            [n for g, n in counts.items() if len(g) == len(history) + 1], given.get("discount_limit", 7)
        )
        kept = {word: ratios.get(n, 1) * n / total for word, n in seen.items() if n > given.get("cutoff", 0)}
        return backing_off(history, kept, lower)

    return lambda history, word: distribution(tuple(history)[max(len(history) - order + 1, 0) :])[word]
