"""Each rule's page. A wheel carries them inside the package; a checkout keeps them in `rules/` at its top."""

from pathlib import Path


def page(rule: str) -> str:
    here = Path(__file__).parent
    folder = here / "text" if (here / "text").is_dir() else here.parents[2] / "rules"
    return (folder / f"{rule}.md").read_text(encoding="utf-8")
