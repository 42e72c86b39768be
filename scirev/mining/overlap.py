"""Finds the blocks that share words with each passage, at a cost that is linear in the paper."""

from typing import NamedTuple

import numpy as np

from scirev.text.words import Codes, Floats, Integers, Words, mixed, slots

# Of the blocks that have a term, a passage is compared with this many around it.
_BLOCKS_PER_TERM = 24
# A block that shares less than this part of what the best one shares is left out.
_SHORTLIST = 0.2
_PASSAGES_AT_ONCE = 128
_TEXT_BITS, _FILTER_BITS = 22, 18
# Whole numbers add up alike in any order. A sum holds the words' weight above the count of word pairs.
_PAIR_BITS, _WEIGHT_UNIT = 16, 16


class Overlaps(NamedTuple):
    """One entry for each passage and block, in the order of both. `weight` sums the shared stems' IDF."""

    passage: Integers
    block: Integers
    weight: Floats
    word_pairs: Integers


class _Terms(NamedTuple):
    """Stems or pairs of stems: the passage of each, its value, and its run of `blocks`."""

    passage: Integers
    value: Integers
    first: Integers
    length: Integers
    blocks: Integers


def overlaps(passages: Words, blocks: Words, places: Integers) -> Overlaps:
    """`places` has the number of the block that follows each passage."""
    content = np.flatnonzero(passages.is_content())
    stems = _terms(passages.stems[content], passages.owners[content], blocks, places, are_pairs=False)
    pairs = _terms(_pairs(passages), passages.owners[1:], blocks, places, are_pairs=True)
    pairs = pairs._replace(first=pairs.first + len(stems.blocks))
    passage, value, first, count, postings = map(np.concatenate, zip(stems, pairs, strict=True))
    order = np.argsort(passage.astype(np.uint16) if len(places) < 2**16 else passage, kind="stable")
    passage, value, first, count = passage[order], value[order], first[order], count[order]

    n_blocks = len(blocks.counts)
    sums = np.zeros(min(len(places), _PASSAGES_AT_ONCE) * n_blocks, np.int64)
    found_cells, found_sums = [], []
    for lowest in range(0, len(places), _PASSAGES_AT_ONCE):
        part = slice(*np.searchsorted(passage, [lowest, lowest + _PASSAGES_AT_ONCE]))
        row, repeats = passage[part] - lowest, count[part]
        ends = np.cumsum(repeats)
        entries = np.arange(repeats.sum()) + np.repeat(first[part] + repeats - ends, repeats)
        cells = postings.take(entries) + np.repeat(row * n_blocks, repeats)
        np.add.at(sums, cells, np.repeat(value[part], repeats))
        totals = sums.take(cells)
        row_starts = (ends - repeats)[np.flatnonzero(np.diff(row, prepend=-1))]
        least = (np.maximum.reduceat(totals, row_starts) * _SHORTLIST).astype(np.int64)
        kept = distinct(cells[totals > np.repeat(least, np.diff(row_starts, append=len(cells)))])
        found_cells.append(kept + lowest * n_blocks)
        found_sums.append(sums[kept])
        sums[cells] = 0
    weight, word_pairs = np.divmod(np.concatenate(found_sums), 2**_PAIR_BITS)
    return Overlaps(*np.divmod(np.concatenate(found_cells), n_blocks), weight / _WEIGHT_UNIT, word_pairs)


def distinct(values: Integers) -> Integers:
    """Sorted. `np.unique` takes several times as long."""
    values = np.sort(values)
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])


def _pairs(words: Words) -> Codes:
    return mixed((words.stems[:-1] >> np.uint64(7)) + words.stems[1:])


def _keys(hashes: Codes, texts: Integers) -> Integers:
    return distinct((slots(hashes, 62 - _TEXT_BITS) << _TEXT_BITS) | texts)


def _terms(hashes: Codes, owners: Integers, blocks: Words, places: Integers, are_pairs: bool) -> _Terms:
    may_be_wanted = np.zeros(2**_FILTER_BITS, np.bool_)
    may_be_wanted[slots(hashes, _FILTER_BITS)] = True
    in_blocks = _pairs(blocks) if are_pairs else blocks.stems
    wanted = np.flatnonzero(may_be_wanted.take(slots(in_blocks, _FILTER_BITS)))
    postings = _keys(in_blocks[wanted], blocks.owners[wanted])

    keys = _keys(hashes, owners)
    passage = keys & (2**_TEXT_BITS - 1)
    term = keys - passage
    low, high = np.searchsorted(postings, term), np.searchsorted(postings, term + 2**_TEXT_BITS)
    is_shared = np.flatnonzero(high > low)
    passage, term, low, high = passage[is_shared], term[is_shared], low[is_shared], high[is_shared]
    count = np.minimum(high - low, _BLOCKS_PER_TERM)
    around = np.searchsorted(postings, term + places[passage]) - _BLOCKS_PER_TERM // 2
    # The constant keeps a word that every paragraph of a short paper has from weighing nothing.
    weight = (np.log((len(blocks.counts) + 20) / (1 + high - low)) * _WEIGHT_UNIT).astype(np.int64)
    value = np.ones_like(weight) if are_pairs else weight << _PAIR_BITS
    return _Terms(passage, value, np.clip(around, low, high - count), count, postings & (2**_TEXT_BITS - 1))
