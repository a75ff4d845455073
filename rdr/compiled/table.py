"""64-bit keys, and an open-addressing table from them to integers."""

import zlib

import numpy as np

from rdr.compiled.kernel import Array, kernel, step, uint64
from rdr.compiled.lanes import prefetch

_SPREAD = -0x61C8864680B583EB  # 2⁶⁴ over the golden ratio, as a signed integer

AHEAD = 24
"""How many steps ahead a loop asks for the memory that it will need."""


@step
def mix(key: int, value: int) -> int:
    """Fold one more value into a key. Stored models depend on this exact arithmetic."""
    key = (key ^ value) * _SPREAD
    return key ^ (key >> 29)


def symbol(name: str) -> int:
    """A name as an integer that is the same in every run and lies above all code points."""
    return zlib.crc32(name.encode()) & 0x3FFFFFFF | 0x40000000


@step
def _home(table: Array, key: int) -> int:
    return (key * _SPREAD >> 32) & (len(table) - 1)


@step
def slot(table: Array, key: int) -> int:
    """Where the key is, or would go."""
    at = _home(table, key)
    # One branch for "found" and "absent" alike: the processor cannot guess which it will be.
    while min(uint64(table[uint64(at), 0] ^ key), uint64(table[uint64(at), 0])):
        at = (at + 1) & (len(table) - 1)
    return at


@step
def look_up(table: Array, key: int) -> int:
    """The key's value, or 0."""
    return table[uint64(slot(table, key)), 1]


def empty_table(size: int) -> Array:
    """Room for `size` keys, none of which may be 0."""
    return np.zeros((2 << size.bit_length(), 2), np.int64)


def table_of(keys: Array, values: Array, room: int = 1) -> Array:
    """More `room` means fewer collisions, each of which costs a mispredicted branch."""
    table = empty_table(len(keys) * room)
    _fill(table, keys, values)
    return table


@kernel
def _fill(table: Array, keys: Array, values: Array) -> None:
    for i in range(len(keys)):
        prefetch(table, 2 * _home(table, keys[min(i + AHEAD, len(keys) - 1)]))
        at = slot(table, keys[i])
        table[at, 0], table[at, 1] = keys[i], values[i]


@kernel
def look_up_all(table: Array, keys: Array, values: Array) -> None:
    """`values` may be `keys`. Far quicker than one key at a time, as the cache misses overlap."""
    for i in range(min(AHEAD, len(keys))):
        prefetch(table, 2 * _home(table, keys[i]))
    for i in range(len(keys)):
        prefetch(table, 2 * _home(table, keys[uint64(min(i + AHEAD, len(keys) - 1))]))
        values[i] = look_up(table, keys[i])
