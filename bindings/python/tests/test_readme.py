import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ASSETS

EXAMPLES = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[1] / "README.md").read_text(), re.DOTALL
)


@pytest.mark.parametrize("number", range(3))
def test_an_example_prints_what_its_comments_say(number, tmp_path):
    assert len(EXAMPLES) == 3
    printed = subprocess.check_output(
        [sys.executable, "-Werror", "-c", EXAMPLES[number]], cwd=tmp_path, text=True
    )
    assert printed.splitlines() == re.findall(r"^print.*  # (.*)", EXAMPLES[number], re.MULTILINE)


def test_the_command_is_installed(tmp_path):
    command = Path(sys.executable).with_name("waymesh")
    subprocess.run([command, "bake", ASSETS / "courtyard.obj", "--output", tmp_path / "baked"], check=True)
    assert (tmp_path / "baked" / "index.bin").exists()
    failed = subprocess.run([command, "bake", "missing.obj"], capture_output=True, text=True, check=False)
    assert failed.returncode != 0
    assert "missing.obj" in failed.stderr
