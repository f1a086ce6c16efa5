"""How much of each frame long work may take: a quarter, and more while the frames get no longer for it."""

from collections import deque

SHORTEST_S, LONGEST_S = 0.004, 0.05
MIN_SHARE, MAX_SHARE, STEP = 0.25, 0.8, 0.05
TOLERANCE = 1.1


class Pace:
    def __init__(self) -> None:
        self._idle_frames: deque[float] = deque([0.0], maxlen=9)
        self._share = MIN_SHARE

    def next_slice(self, last_frame_s: float, was_working: bool) -> float:
        if not was_working:
            self._idle_frames.append(last_frame_s)
        idle = sorted(self._idle_frames)[len(self._idle_frames) // 2]
        has_room = was_working and last_frame_s <= TOLERANCE * idle
        self._share = min(MAX_SHARE, self._share + STEP) if has_room else max(MIN_SHARE, self._share / 2)
        return min(LONGEST_S, max(SHORTEST_S, MIN_SHARE * last_frame_s, self._share * idle))
