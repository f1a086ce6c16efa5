"""Which Windows paths count as inside a folder is tested for both sides at once, in windows-paths.test.ts."""

import ntpath
import unittest
from unittest.mock import patch

from vred_mcp_bridge.errors import Refusal
from vred_mcp_bridge.paths import allowed_path

FOLDER = "C:\\Work"


class AllowedPathTest(unittest.TestCase):
    def setUp(self):
        self.links = {}
        self.realpath = self.enterContext(patch.object(ntpath, "realpath", side_effect=self.follow_links))

    def follow_links(self, path):
        for link, target in self.links.items():
            path = path.replace(link, target)
        return path

    def assert_refused(self, path, action, reason):
        with self.assertRaisesRegex(Refusal, reason) as caught:
            allowed_path(path, action, FOLDER, ntpath)
        self.assertEqual(caught.exception.code, "PATH_NOT_ALLOWED")

    def test_a_relative_path_is_taken_from_the_folder(self):
        self.assertEqual(allowed_path("a/../b/Tür.VPB", "save", FOLDER, ntpath), "C:\\Work\\b\\Tür.VPB")

    def test_each_action_has_its_own_file_types(self):
        self.assertEqual(allowed_path("a.step", "import", FOLDER, ntpath), "C:\\Work\\a.step")
        for path, action in [("a.step", "export"), ("a.fbx", "save"), ("a", "load"), ("a.vpb.py", "import")]:
            self.assert_refused(path, action, f"type to {action}")

    def test_a_link_may_lead_neither_out_nor_to_a_script(self):
        self.links = {"C:\\Work\\out": "D:\\Other", "a.vpb": "a.py"}
        self.assert_refused("out\\b.vpb", "load", "leads outside")
        self.assert_refused("a.vpb", "import", "type to import")

    def test_the_folder_itself_may_be_a_link(self):
        self.links = {FOLDER: "D:\\Real"}
        for path in ("a.vpb", "C:\\Work\\a.vpb", "D:\\Real\\a.vpb"):
            self.assertEqual(allowed_path(path, "save", FOLDER, ntpath), "D:\\Real\\a.vpb")

    def test_a_foreign_share_is_refused_without_being_resolved(self):
        self.assert_refused("\\\\host\\share\\a.vpb", "load", "is outside")
        self.realpath.assert_called_once_with(FOLDER)
