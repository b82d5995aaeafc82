import json
import os
import signal
import subprocess
import sys
import time

from tests.web import page, prose


def test_an_export_to_a_full_pipe_is_whole_though_unbuffered_and_signalled(web, crawl):
    crawl.run(web({"/": page("Long", text=prose("long", 5000))}).url)
    command = [sys.executable, "-m", "blogtrawl", "export", crawl.path, "-o", "-"]

    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONUNBUFFERED": "1"}) as process:
        start = process.stdout.read(1)
        for number in (signal.SIGSTOP, signal.SIGCONT):  # Ctrl-Z and fg cut a write short
            time.sleep(0.1)
            process.send_signal(number)
        record = json.loads(start + process.stdout.read())

    assert len(record["text"]) > 300_000
