"""`train` and `test`. Each runs in a child process, which Ctrl-C can end at any point."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import _core

Argument = str | int | float | os.PathLike[str]
Option = Argument | bool | Sequence[Argument] | None


def train(*arguments: Argument, **options: Option) -> Path:
    """Does what `mingbai train` does, and gives the model's path.

    `fixed_model_name="bot"` stands for `--fixed-model-name bot`.
    """
    return Path(_call("train", arguments, options))


def test(*arguments: Argument, **options: Option) -> dict[str, Any]:
    """Does what `mingbai test` does, and gives its summary; of several models or configs, each by its name.

    A check that fails, such as `fail_under=90`, raises `MingbaiError`.
    """
    summary: dict[str, Any] = _call("test", arguments, options)
    return summary


# It is no test for pytest to collect.
test.__test__ = False  # type: ignore[attr-defined]


def _flags(options: dict[str, Option]) -> Iterator[Argument]:
    for name, value in options.items():
        if value is not None and value is not False:
            yield "--" + name.replace("_", "-")
            if value is not True:
                yield from [value] if isinstance(value, str | int | float | os.PathLike) else value


def _call(command: str, arguments: Sequence[Argument], options: dict[str, Option]) -> Any:
    with TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        program = [sys.executable, "-P", "-c", f"import {__name__} as own; own._answer()"]
        child = subprocess.run(
            [*program, result, command, *map(str, [*arguments, *_flags(options)])],
            stdout=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        if not result.exists():
            raise _core.MingbaiError(f"`mingbai {command}` ended with status {child.returncode}")
        exception, value = json.loads(result.read_bytes())
    if exception:
        raise getattr(_core, exception)(value)
    return value


def _answer() -> None:
    """The child's side of `_call`."""
    from .__main__ import hand_over_process

    hand_over_process()
    try:
        outcome = [None, json.loads(_core.call(sys.argv[2:]))]
    except _core.MingbaiError as error:
        outcome = [type(error).__name__, str(error)]
    Path(sys.argv[1]).write_text(json.dumps(outcome))
