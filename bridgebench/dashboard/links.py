"""Where the site's templates lead when the dashboard shows them."""

from dataclasses import dataclass
from urllib.parse import urlencode

from bridgebench.site.links import Links, slug
from bridgebench.workspace import RTR


@dataclass(frozen=True)
class DashboardLinks(Links):
    """`arena` is a journal's key in the library. A model and a run lead to their matches."""

    def page(self, path: str = "") -> str:
        """The leaderboard."""
        return f"/leaderboard/{self.arena}"

    def matches(self, **filters: str) -> str:
        """The history, filtered."""
        return f"/matches/{self.arena}" + (f"?{urlencode(filters, safe='/', errors='replace')}" if filters else "")

    def match(self, match_id: str) -> str:
        """A match."""
        return f"/matches/{self.arena}/{match_id}"

    def model(self, model: str) -> str:
        """A model's matches. RTR has none, but a table of how each model reads."""
        return "#readings" if self.arena.partition(".")[0] == RTR else self.matches(model=model)

    def run(self, run_id: str) -> str:
        """A run's matches."""
        return self.matches(run=run_id)

    def task(self, task_id: str) -> str:
        """A task."""
        return f"/tasks/{self.arena}/{slug(task_id)}"
