"""The report's one self-contained page."""

from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files
from importlib.util import find_spec
from typing import Any

from effop_cli.errors import missing_extra
from effop_cli.output.safe_text import on_one_line


def require_report_extra() -> None:
    if not (find_spec("jinja2") and find_spec("plotly")):
        raise missing_extra("The report's page", "report")


def rendered_page(page: Mapping[str, Any]) -> str:
    require_report_extra()
    from jinja2 import Environment, StrictUndefined
    from plotly.offline import get_plotlyjs

    def part(name: str) -> str:
        return files("effop_cli.output").joinpath("page", name).read_text(encoding="utf-8")

    scripts = [get_plotlyjs(), part("search.js") + part("plots.js")]
    engine = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    engine.filters["plain"] = on_one_line
    engine.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return engine.from_string(part("index.html")).render(
        page=page,
        style=part("style.css"),
        scripts=scripts,
        # The page's policy lets only these scripts run, and lets nothing be fetched.
        digests=[b64encode(sha256(script.encode()).digest()).decode() for script in scripts],
    )
