"""Keeps the bytecode of installed packages as they are imported, and writes none into a user's folders."""

import sys
import sysconfig
from importlib.machinery import SourceFileLoader
from typing import Any


def keep_for_packages() -> None:
    """For an environment that was installed without it. Compiling all of Google's libraries takes minutes."""
    packages, write = f"{sysconfig.get_path('purelib')}/", SourceFileLoader.set_data

    def set_data(loader: SourceFileLoader, path: str, *arguments: Any, **options: Any) -> None:
        if path.startswith(packages):
            write(loader, path, *arguments, **options)

    SourceFileLoader.set_data = set_data  # type: ignore[assignment, method-assign]
    sys.dont_write_bytecode = False
