"""One module for each command: parse, call, render."""

from effop_cli.cli.commands import (
    apply,
    audit,
    cluster,
    duplicates,
    explain,
    export,
    fit,
    lsa,
    report,
    similar,
    spectrum,
    suggest,
    tags,
)

ALL = [
    tags.tags,
    explain.explain,
    cluster.cluster,
    duplicates.duplicates,
    suggest.suggest,
    audit.audit,
    apply.apply,
    report.report,
    lsa.lsa,
    similar.similar,
    spectrum.spectrum,
    fit.fit,
    export.export,
]
