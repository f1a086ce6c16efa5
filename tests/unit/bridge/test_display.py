import unittest

from vred_mcp_bridge.display import one_line


class OneLine(unittest.TestCase):
    def test_text_cannot_forge_a_line_or_turn_round(self):
        self.assertEqual(one_line("a\r\nb\u2028c\u202ed\x00e\ud800", 100), "a b c d e")

    def test_names_in_any_script_stay(self):
        self.assertEqual(one_line("ドア <b>左</b> & Tür", 100), "ドア <b>左</b> & Tür")

    def test_long_text_keeps_both_ends(self):
        self.assertEqual(one_line("C:/a" + "x" * 10_000 + ".vpb", 8), "C:/a … .vpb")
