"""With TILELOOM_NO_SKIPS set, a test fails if it would skip for want of a program, a package or data.

A `skipif` mark still skips: it is for what cannot be installed, such as a GPU, its compiler or another system.
"""

import os

import pytest

SETTING = "TILELOOM_NO_SKIPS"


def fail_if_skipped(report):
    if os.environ.get(SETTING) and report.skipped and not hasattr(report, "wasxfail"):
        _, _, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"{SETTING} is set, so this may not be skipped. {reason}"


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    report = yield
    if not any(mark.args[0] for mark in item.iter_markers("skipif")):
        fail_if_skipped(report)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    fail_if_skipped(report)
    return report
