import json
import unittest
from unittest.mock import patch

from vred_mcp_bridge import encoding
from vred_mcp_bridge.encoding import ROWS_AT_ONCE, encode_answer, encode_table
from vred_mcp_bridge.errors import Refusal


def encoded(rows):
    def read():
        for row in rows:
            yield None
            yield (row,)
        return {"total": len(rows)}

    steps = encode_table(read())
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def sent(answer):
    return json.loads(b"".join(encode_answer(answer)))


class EncodingTest(unittest.TestCase):
    def test_a_table_of_any_length_arrives_whole(self):
        for count in (0, 1, ROWS_AT_ONCE - 1, ROWS_AT_ONCE, ROWS_AT_ONCE + 1, 3 * ROWS_AT_ONCE):
            rows = [[index, 'Tür "左"],\n', None] for index in range(count)]
            with self.subTest(count):
                answer = sent({"scene": 7, "result": encoded(rows)})
                self.assertEqual(answer, {"scene": 7, "result": {"rows": rows, "total": count}})

    def test_a_table_is_encoded_in_pieces(self):
        self.assertGreater(len(encoded([[0]] * 10 * ROWS_AT_ONCE)), 10)

    def test_a_table_past_the_limit_is_refused(self):
        with patch.object(encoding, "MAX_TABLE_BYTES", 100), self.assertRaises(Refusal) as caught:
            encoded([["x" * 101]])
        self.assertEqual(caught.exception.code, "LIMIT_EXCEEDED")

    def test_a_name_that_is_not_valid_unicode_still_arrives(self):
        self.assertEqual(sent({"result": "a\udcff"}), {"result": "a\udcff"})

    def test_numbers_that_json_lacks_are_never_sent(self):
        for number in (float("nan"), float("inf")):
            with self.subTest(number), self.assertRaises(ValueError):
                encode_answer({"result": [number]})
