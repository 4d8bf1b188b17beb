"""A Jupyter Server extension that gives the book's JupyterLab extension its ``lab.*`` sentences.

The wheel installs mathlib/book/lab/server.json, which switches it on for every server in the environment.
"""

from typing import Any

from .catalogue import catalogue


def _load_jupyter_server_extension(server: Any) -> None:
    """Jupyter Server calls the function that has this name."""
    sentences = {key: sentence for key, sentence in catalogue().items() if key.startswith("lab.")}
    server.web_app.settings.setdefault("page_config_data", {})["maxentBookMessages"] = sentences


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
