"""The formulas written plainly, with dictionaries, to check the array code against."""

from collections import Counter, defaultdict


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
