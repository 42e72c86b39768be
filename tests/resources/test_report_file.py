from resources.outputs.report_file import HomeReport
from tests.driving import die_while_writing


def test_a_report_that_a_killed_run_left_half_written_is_removed(home):
    home.create()
    before = set(home.root.iterdir())
    die_while_writing(home.report)
    assert set(home.root.iterdir()) > before
    HomeReport(home).remove_if_stale()
    assert set(home.root.iterdir()) == before
