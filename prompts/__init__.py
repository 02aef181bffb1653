"""Everything we say to a model, as Markdown templates."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(template: str, /, **values: object) -> str:
    """Fill in `prompts/<template>.md`. A missing value raises."""
    return _TEMPLATES.get_template(f"{template}.md").render(values).strip()
