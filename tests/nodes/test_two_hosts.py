import os

import pytest
from hosts import cut_the_link


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, or tests/loopback, to make namespaces")
def test_the_job_runs_on_two_hosts_and_a_cut_link_holds_the_arm():
    last, _ = cut_the_link()
    assert last["touched"]["object"] == "green"
    assert last["stopped"]["reason"] == "The motion's commands no longer arrive."
