"""What a chart of a whole match needs: its excitement, and the labels of its time axis."""

from edge.events import Excitement
from edge.export.match_clock import elapsed
from edge.export.timeline import Timeline

_MOST_TICKS = 8
_TICK_STEPS_S = (1, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600)


def excitement_peaks(timeline: Timeline, most: int) -> list[float]:
    """The highest score in each of at most `most` equal parts of the match. Empty if none was measured."""
    start_t, end_t = timeline.extent
    seconds = [event for event in timeline.events if isinstance(event, Excitement)]
    peaks = [0.0] * min(most, round(end_t - start_t)) if seconds else []
    for second in seconds:
        place = min(len(peaks) - 1, int((second.t + 0.5 - start_t) / (end_t - start_t) * len(peaks)))
        peaks[place] = max(peaks[place], round(second.score, 2))
    return peaks


def axis(timeline: Timeline) -> list[tuple[float, str, str]]:
    """Evenly spaced times, each with its clock and its half."""
    start_t, end_t = timeline.extent
    least_s = (end_t - start_t) / _MOST_TICKS
    step_s = next((step for step in _TICK_STEPS_S if step >= least_s), round(least_s))
    # So that the first half's labels are round figures.
    first_t = next((setting.clock.t - setting.clock.clock_s for setting in timeline.clock.settings), 0)
    ticks = []
    for count in range(_MOST_TICKS + 1):
        if (t := start_t + (first_t - start_t) % step_s + count * step_s) < end_t - step_s / 3:
            time = timeline.clock.at(t + 0.001)
            ticks.append((t, time.clock, time.half_name) if time else (t, elapsed(t), ""))
    return ticks
