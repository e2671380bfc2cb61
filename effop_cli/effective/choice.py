"""From the settings to the one construction that they ask for."""

from dataclasses import replace

from effop_cli.effective.baselines import CoOccurrence, Denoised
from effop_cli.effective.construction import RESOLVENT_KEYWORDS, Construction, given_options
from effop_cli.effective.feshbach import Feshbach
from effop_cli.effective.lambda_free import Bloch, DesCloizeaux
from effop_cli.settings.solver import Hidden, Method, SolverSettings

_BASELINES: dict[Hidden, type[Construction]] = {"noise": Denoised, "none": CoOccurrence}
_METHODS: dict[Method, type[Construction]] = {
    "feshbach": Feshbach,
    "bloch": Bloch,
    "des-cloizeaux": DesCloizeaux,
}


def choose_construction(settings: SolverSettings, default: Method = "feshbach") -> Construction:
    """Without a method, an option of the resolvent implies Feshbach's, and else `default` holds."""
    if settings.hidden in _BASELINES:
        return _BASELINES[settings.hidden](settings)
    given = given_options(settings)
    wants_resolvent = any(given[keyword] is not None for keyword in RESOLVENT_KEYWORDS)
    method = settings.method or ("feshbach" if wants_resolvent else default)
    return _METHODS[method](replace(settings, method=method))
