import random
import struct
import unittest
from importlib import import_module

from simulator.api.install import install

# The module imports VRED's API, so the stand-in for that comes first.
install("2027.2")
values = import_module("vred_mcp_bridge.values")
same = values.same


def as_float32(number):
    return struct.unpack("f", struct.pack("f", number))[0]


class SameTest(unittest.TestCase):
    def test_rounding_to_32_bits_is_no_difference(self):
        generator = random.Random(1)
        for _ in range(1000):
            number = generator.uniform(-1, 1) * 10 ** generator.randint(-9, 9)
            self.assertTrue(same({"at": [number]}, {"at": [as_float32(number)]}), number)

    def test_a_hundredth_of_a_millimetre_on_a_car_is_a_difference(self):
        self.assertFalse(same([5000.0], [5000.01]))
        self.assertFalse(same(0, 0.00001))

    def test_order_length_keys_and_kind_all_count(self):
        for a, b in [
            ([1, 2], [2, 1]),
            ([1], [1, 1]),
            ({"a": 1}, {"a": 1, "b": 1}),
            (0, None),
            ("1", 1),
            ([], {}),
        ]:
            self.assertFalse(same(a, b) or same(b, a), (a, b))

    def test_targets_are_compared_by_their_exact_id(self):
        self.assertTrue(same({"id": 1, "name": "Door"}, {"id": 1, "name": "Tür"}))
        self.assertFalse(same({"id": 10**9, "name": "Door"}, {"id": 10**9 + 1, "name": "Door"}))


class MatrixTest(unittest.TestCase):
    def test_a_matrix_travels_column_by_column(self):
        columns = list(range(16))
        self.assertEqual(values.from_matrix(values.to_matrix(columns)), columns)
