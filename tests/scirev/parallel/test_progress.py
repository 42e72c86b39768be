from types import SimpleNamespace

from scirev.parallel import progress


def test_the_wait_for_workers_to_start_is_no_part_of_the_estimate(monkeypatch):
    lines = []
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=iter([100, 110]).__next__))
    monkeypatch.setattr(
        progress, "log", SimpleNamespace(info=lambda text, *values, extra: lines.append(text % values))
    )
    reading = progress.Progress("Reading", 100)
    reading.advance(1)
    reading.advance(33)
    assert lines == ["Reading: 34%, about 0:00:20 left"]
