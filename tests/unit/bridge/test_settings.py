import json
import os
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from vred_mcp_bridge.errors import StartError
from vred_mcp_bridge.settings import load_settings

TOKEN = "0123456789abcdef"


class SettingsTest(unittest.TestCase):
    def setUp(self):
        self.home = self.enterContext(TemporaryDirectory())
        self.file = Path(self.home, "settings.json")
        self.enterContext(patch.dict(os.environ, clear=True))

    def load(self, **stored):
        self.file.write_text(json.dumps({"VRED_BRIDGE_TOKEN": TOKEN} | stored))
        return load_settings(self.home)

    def test_edits_and_saves_are_off_by_default(self):
        settings = self.load()
        self.assertEqual(
            (settings.allow_mutations, settings.allow_save, settings.save_dir), (False, False, "")
        )

    def test_the_environment_overrides_the_file_unless_it_is_blank(self):
        os.environ.update(VRED_ALLOW_MUTATIONS="off", VRED_PORT=" ")
        settings = self.load(VRED_ALLOW_MUTATIONS=True, VRED_PORT=9000)
        self.assertEqual((settings.allow_mutations, settings.port), (False, 9000))

    def test_the_environment_alone_is_enough(self):
        os.environ["VRED_BRIDGE_TOKEN"] = TOKEN
        self.assertEqual(load_settings(self.home).token, TOKEN)

    def test_a_relative_save_folder_is_inside_the_home_folder(self):
        self.assertEqual(Path(self.load(VRED_ALLOWED_SAVE_DIR="saves").save_dir), Path(self.home, "saves"))

    def test_a_bad_value_is_refused_by_name(self):
        bad = {
            "VRED_PORT": ["eighty", -1, 65536, 80.5],
            "VRED_ALLOW_SAVE": ["maybe", 2],
            "VRED_BRIDGE_TOKEN": ["", "short", "a" * 20, "change-me-to-something-long", f"{TOKEN}ü"],
        }
        for name, values in bad.items():
            for value in values:
                with self.subTest(name=name, value=value), self.assertRaisesRegex(StartError, name):
                    self.load(**{name: value})

    def test_a_refused_token_is_not_repeated(self):
        with self.assertRaises(StartError) as caught:
            self.load(VRED_BRIDGE_TOKEN="hunter2")
        self.assertNotIn("hunter2", str(caught.exception))

    def test_a_file_that_is_no_json_object_is_named(self):
        for text in ("", "[]", '{"VRED_PORT": 1,}'):
            self.file.write_text(text)
            with self.subTest(text), self.assertRaisesRegex(StartError, "settings.json"):
                load_settings(self.home)
