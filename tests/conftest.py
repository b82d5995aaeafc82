from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of public test files and labelled data, which lies beside the checkout."""
    path = Path(__file__).resolve().parents[2] / "shared"
    if not (path / "data").is_dir():
        pytest.skip("the public test files (../shared) are absent")
    return path
