"""Which results may be published at all."""

from bridgebench.audit import JournalAudit
from bridgebench.errors import CheckFailed
from bridgebench.workspace import Workspace

_INVENTED = "No model gave those answers. To look at them, use bb site serve."


def require_real(workspace: Workspace) -> None:
    """Refuse a workspace that is set aside for simulated runs."""
    if workspace.simulated:
        raise CheckFailed(f"{workspace.root} holds simulated results, which cannot be published.", _INVENTED)


def require_fit(audit: JournalAudit) -> None:
    """Refuse an accepted journal that is simulated or unsealed."""
    if audit.simulated:
        raise CheckFailed(f"The {audit.category} journal is simulated, and cannot be published.", _INVENTED)
    if not audit.sealed:
        raise CheckFailed(
            f"The {audit.category} journal is unsealed, so no reader could tell if it were changed.",
            f"Adopt it with: bb seal --category {audit.category}",
        )
