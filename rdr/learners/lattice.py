"""BIOES tags, and the probabilities of tags and spans under a CRF, over well-formed sequences only.

Label `k` has the tags 4k + (B, I, E, S); the tag after the last label's is O. With eₜ = exp(scores at t) and
M = exp(transitions), zero where a step is ill-formed:

    αₜ = (αₜ₋₁ M) ∘ eₜ / cₜ  (cₜ makes it sum to 1)        βₜ = M (eₜ₊₁ ∘ βₜ₊₁) / cₜ₊₁        P(tag at t) = αₜ ∘ βₜ
    P(span from i to j) = αᵢ[B] · ∏ M[tagₜ₋₁, tagₜ] eₜ[tagₜ] / cₜ · βⱼ[E]
"""

from typing import NamedTuple

import numpy as np

from rdr.compiled.kernel import Array, int64, kernel, step, uint64
from rdr.compiled.lanes import LANES, larger, largest, load, splat, store, total

B, I, E, S = range(4)  # noqa: E741
_FLOOR = -28.0  # the least log-odds against a token's best tag: keeps float32 clear of underflow


class Spans(NamedTuple):
    rows: Array
    """int32, [span, (first token, end, label)]."""
    scores: Array

    def where(self, which: Array) -> "Spans":
        which = which.nonzero()[0] if which.dtype == np.bool_ else which  # `take` is several times quicker than a mask
        return Spans(self.rows.take(which, 0), self.scores[which])

    def joined(self, other: "Spans") -> "Spans":
        return Spans(np.concatenate([self.rows, other.rows]), np.concatenate([self.scores, other.scores]))


def padded(size: int) -> int:
    return -(-size // LANES) * LANES


def tags_of(rows: Array, size: int, labels: int) -> Array:
    """The tag of each of `size` tokens, given (first token, end, label) spans that do not overlap."""
    tags = np.full(size, 4 * labels, np.int32)
    for first, end, label in rows.tolist():
        tags[first:end] = 4 * label + I
        tags[first], tags[end - 1] = 4 * label + B, 4 * label + (E if end - first > 1 else S)
    return tags


def steps_of(transitions: Array) -> Array:
    """M and its transpose, padded to whole vectors, each with a last row for the tags that may open (close)."""
    count = len(transitions)
    tag = np.arange(count)
    part = np.where(tag == count - 1, S, tag % 4)  # O is a span of its own
    opens, closes = (part == B) | (part == S), part >= E
    continues = np.outer(~closes, ~opens) & (tag[:, None] // 4 == tag // 4)
    weights = np.exp(transitions) * (np.outer(closes, opens) | continues)
    steps = np.zeros((2, count + 1, padded(count)), np.float32)
    steps[:, :, :count] = np.vstack([weights, opens]), np.vstack([weights.T, closes])
    return steps


@step
def forward_backward(scores: Array, unit: float, steps: Array, start: int, length: int, work: Array) -> None:
    """Fill `work[t]` with (eₜ / cₜ, αₜ, βₜ) for one sentence. `scores` are in `unit`s, against O's 0."""
    tags, width, stored = steps.shape[1] - 1, steps.shape[2], scores.shape[1]
    flat, backward = work.reshape(-1), (tags + 1) * width
    for t in range(length):
        row, e = (start + t) * stored, 3 * t * width
        peak = splat(0)
        for lane in range(0, stored, LANES):
            peak = larger(peak, load(scores, row + lane))
        shift = splat(-largest(peak))
        for lane in range(0, width, LANES):
            x = (load(scores, row + lane) + shift if lane < stored else shift) * splat(unit)
            # exp(x) as exp(x / 64)⁶⁴, by five terms of the series
            x = larger(x, splat(_FLOOR)) * splat(1 / 64)
            x = splat(1) + x * (splat(1) + x * (splat(1 / 2) + x * (splat(1 / 6) + x * splat(1 / 24))))
            for _ in range(6):
                x = x * x
            store(flat, e + lane, x)
    for t in range(length):
        e, alpha, mass = 3 * t * width, (3 * t + 1) * width, splat(0)
        for lane in range(0, width, LANES):
            x = _times(flat, alpha - 3 * width, steps, lane) if t else load(steps, tags * width + lane)
            x = x * load(flat, e + lane)
            store(flat, alpha + lane, x)
            mass = mass + (x if t < length - 1 else x * load(steps, backward + tags * width + lane))
        scale = splat(np.float32(1) / total(mass))
        for lane in range(0, 2 * width, LANES):
            store(flat, e + lane, load(flat, e + lane) * scale)
    ahead = 3 * length * width  # eₜ₊₁ ∘ βₜ₊₁ / cₜ₊₁
    for t in range(length - 1, -1, -1):
        e, beta = 3 * t * width, (3 * t + 2) * width
        for lane in range(0, width, LANES):
            last = t == length - 1
            x = load(steps, backward + tags * width + lane) if last else _times(flat, ahead, steps, backward + lane)
            store(flat, beta + lane, x)
        for lane in range(0, width, LANES):
            store(flat, ahead + lane, load(flat, e + lane) * load(flat, beta + lane))


@step
def _times(flat: Array, vector: int, steps: Array, at: int) -> object:
    """Eight columns of vector × matrix, summed four ways so that the additions need not wait for each other."""
    tags, width = steps.shape[1] - 1, steps.shape[2]
    a = splat(flat[uint64(vector + tags - 1)]) * load(steps, at + (tags - 1) * width)
    b = c = d = splat(0)
    for _ in range(tags >> 2):
        a = a + splat(flat[uint64(vector + B)]) * load(steps, at + B * width)
        b = b + splat(flat[uint64(vector + I)]) * load(steps, at + I * width)
        c = c + splat(flat[uint64(vector + E)]) * load(steps, at + E * width)
        d = d + splat(flat[uint64(vector + S)]) * load(steps, at + S * width)
        vector, at = vector + 4, at + 4 * width
    return (a + b) + (c + d)


def workspace(steps: Array, bounds: Array) -> Array:
    longest = max([end - start for start, end in bounds.tolist()], default=0)
    return np.empty((longest + 1, 3, steps.shape[2]), np.float32)


def likely_spans(scores: Array, unit: float, steps: Array, bounds: Array, least: float) -> Spans:
    """Every span whose probability is at `least` so much, by first token. They may overlap."""
    room = int(len(scores) / least) + 1  # the spans that start at one token exclude each other
    rows, probabilities = np.empty((room, 3), np.int32), np.empty(room, np.float32)
    count = _likely_spans(scores, unit, steps, bounds, least, workspace(steps, bounds), rows, probabilities)
    return Spans(rows[:count], probabilities[:count])


@kernel
def _likely_spans(
    scores: Array, unit: float, steps: Array, bounds: Array, least: float, work: Array, rows: Array, found: Array
) -> int:
    count, outside = 0, steps.shape[1] - 2
    for sentence in range(len(bounds)):
        start, length = int64(bounds[sentence, 0]), int64(bounds[sentence, 1] - bounds[sentence, 0])
        forward_backward(scores, unit, steps, start, length, work)
        for first in range(length):
            if work[first, 1, outside] * work[first, 2, outside] > 1 - least:
                continue
            for tag in range(0, outside, 4):
                t, last = first, tag + B
                reach, probability = work[t, 1, last], work[t, 1, tag + S] * work[t, 2, tag + S]
                while True:
                    if probability >= least:
                        rows[count, 0], rows[count, 1], rows[count, 2] = start + first, start + t + 1, tag >> 2
                        found[count] = min(probability, 1)
                        count += 1
                    if t == length - 1 or not reach * work[t, 2, last] >= least:
                        break
                    t += 1
                    probability = reach * steps[0, last, tag + E] * work[t, 0, tag + E] * work[t, 2, tag + E]
                    reach, last = reach * steps[0, last, tag + I] * work[t, 0, tag + I], tag + I
    return count


def marginals(scores: Array, unit: float, steps: Array, bounds: Array) -> Array:
    """[token, tag]: the probability of each tag; zeros between sentences."""
    probabilities = np.zeros((len(scores), steps.shape[1] - 1), np.float32)
    _marginals(scores, unit, steps, bounds, workspace(steps, bounds), probabilities)
    return probabilities


@kernel
def _marginals(scores: Array, unit: float, steps: Array, bounds: Array, work: Array, probabilities: Array) -> None:
    for sentence in range(len(bounds)):
        start, length = int64(bounds[sentence, 0]), int64(bounds[sentence, 1] - bounds[sentence, 0])
        forward_backward(scores, unit, steps, start, length, work)
        for t in range(length):
            for tag in range(probabilities.shape[1]):
                probabilities[start + t, tag] = work[t, 1, tag] * work[t, 2, tag]


def best_apart(spans: Spans, size: int, least: float) -> Array:
    """Which spans to keep so that none overlap: best first, down to the score `least`."""
    keep = np.zeros(len(spans.scores), np.bool_)
    _best_apart(*spans, (-spans.scores).argsort(kind="stable"), least, np.zeros(size, np.bool_), keep)
    return keep


@kernel
def _best_apart(rows: Array, scores: Array, order: Array, least: float, taken: Array, keep: Array) -> None:
    for span in order:
        keep[span] = scores[span] >= least
        for token in range(rows[span, 0], rows[span, 1]):
            keep[span] &= not taken[token]
        for token in range(rows[span, 0], rows[span, 1]):
            taken[token] |= keep[span]
