"""How strongly each tag couples to each hidden variable."""

from effop_cli.linalg.arrays import Array
from effop_cli.linalg.resolvent import Resolvent


def couplings(resolvent: Resolvent, tags: slice | Array) -> tuple[Array, Array]:
    """Return `y = W tᵀ` and `r = (λ − G_QQ)⁻¹ y`, hidden variables × tags."""
    partition = resolvent.partition
    y = partition.coupling.columns(tags)
    return partition.lifted(y), partition.lifted(resolvent.solve(y))
