"""A working cipher for users to turn into their own."""

from importlib.resources import files
from string import Template


def starter_files(name: str) -> dict[str, str]:
    """The text of NAME.c, its host reference NAME.py and the scenario NAME.yaml, by file name."""
    texts = {
        suffix: (files(__name__) / f"cipher.{suffix}.txt").read_text("utf-8")
        for suffix in ("c", "py", "yaml")
    }
    return {f"{name}.{suffix}": Template(text).substitute(name=name) for suffix, text in texts.items()}
