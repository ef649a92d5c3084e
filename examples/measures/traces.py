"""How often a model takes something back as it reasons, and whether its rule is a table or a formula."""

from typing import Any


def measure(trial: Any, lab: Any) -> dict[str, Any]:
    return {
        "backtracks": trial.reasoning.lower().count("wait"),
        "style": "table" if "{" in (trial.get("code") or "") else "formula",
    }
