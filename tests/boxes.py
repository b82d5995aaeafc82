"""A private network namespace that has only loopback. All that is started inside ends with it."""

import shutil
import subprocess

import pytest

BOX = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
BOX += ["sh", "-c", 'ip link set lo up && "$@"', "-"]


def need_box():
    if not shutil.which("unshare") or subprocess.run([*BOX, "true"], capture_output=True).returncode:
        pytest.skip("this runs only where there is just loopback, and no such namespace can be made here")
