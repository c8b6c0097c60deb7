"""`--dry-run`: a plan's schedule and cost, with no paid call and nothing written."""

from dataclasses import dataclass
from typing import NamedTuple

from bridgebench.arena.schedule import Pairing
from bridgebench.audit import JournalAudit, accepted
from bridgebench.errors import InputError, RunStopped
from bridgebench.gateway.preflight import check_models
from bridgebench.run.costs import Quote, Tariff
from bridgebench.run.plan import Plan
from bridgebench.run.session import with_client
from bridgebench.run.shelf import Shelf
from bridgebench.workspace import Workspace


class PreviewRow(NamedTuple):
    """A match that is still to be played."""

    number: int
    pairing: Pairing
    cost: Quote


@dataclass(frozen=True)
class Preview:
    """What is left of a run. The worst case is for one attempt a call; the cap holds whatever happens."""

    rows: list[PreviewRow]
    answers_bought: int

    @property
    def cost(self) -> Quote:
        """All the rows together."""
        return Quote(sum(row.cost.expected for row in self.rows), sum(row.cost.worst for row in self.rows))


def preview(workspace: Workspace, plan: Plan, audit: JournalAudit | None = None) -> Preview:
    """Price a plan from the catalogue, which needs no key. Its journal is audited, unless `audit` is given."""
    category = plan.manifest.category
    if audit is None and category in workspace.journal_names():
        audit = accepted(workspace, category)
    history = audit.matches if audit else []
    try:
        targets = with_client(workspace, lambda client: check_models(workspace, client, plan.wanted()))
    except RunStopped as error:
        raise InputError(f"Prices could not be looked up. {error.message}") from None
    tariff = Tariff(plan, targets, history)
    shelf = Shelf(audit, plan.manifest) if plan.manifest.options.reuse_answers else None
    rows, bought, answers = [], set(), 0
    for index, pairing in plan.pairings(sum(match.run_id == plan.run_id for match in history)):
        quotes = [tariff.votes(pairing)]
        for model in pairing[:2]:
            key = model, plan.tasks[pairing.task_id].public_hash
            if not (shelf and (key in bought or shelf.has(*key))):
                quotes.append(tariff.answer(model, pairing.task_id))
                bought.add(key)
                answers += 1
        rows.append(PreviewRow(index, pairing, Quote(*map(sum, zip(*quotes, strict=True)))))
    return Preview(rows, answers)
