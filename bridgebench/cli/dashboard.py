"""`bb dashboard`."""

import click

from bridgebench.cli.common import current_workspace, say


@click.command("dashboard")
@click.option("--port", type=click.IntRange(0, 65535), default=4317, help="The port on 127.0.0.1; 0 takes a free one.")
def command(port: int) -> None:
    """Start and watch runs in a browser, on this machine only.

    Closing the tab does not stop a run. Stopping the dashboard does, and leaves it resumable.

    \b
    Example: bb dashboard --port 4400
    """
    from bridgebench.dashboard.server import serve

    serve(current_workspace(), port, say)
