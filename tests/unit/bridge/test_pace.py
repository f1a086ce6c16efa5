import unittest

from vred_mcp_bridge.pace import Pace

FRAME = 1 / 60


def frames_while_working(drawing):
    """Each frame's length and slice, where VRED draws for that long and shows at most 60 frames a second."""
    pace, frame, frames = Pace(), max(FRAME, drawing), []
    for _ in range(20):
        pace.next_slice(frame, False)
    for _ in range(200):
        work = pace.next_slice(frame, True)
        frame = max(FRAME, drawing + work)
        frames.append((frame, work))
    return frames


class PaceTest(unittest.TestCase):
    def test_idle_time_is_used_without_lengthening_a_frame(self):
        frames = frames_while_working(0.001)
        self.assertEqual(max(frame for frame, _ in frames), FRAME)
        self.assertGreater(frames[-1][1], 0.75 * FRAME)

    def test_no_frame_grows_by_more_than_a_third_however_busy_vred_is(self):
        for drawing in (0.004, 0.008, 0.012, FRAME, 0.04, 0.1):
            longest = max(frame for frame, _ in frames_while_working(drawing))
            self.assertLess(longest, 1.34 * max(FRAME, drawing))
