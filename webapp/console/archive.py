"""What commands on the archive share: a database that is ready, and running a job in the terminal."""

from typing import TYPE_CHECKING, Any

from django.core.management import call_command
from django.db import Error
from django.utils import translation

from webapp.console.base import MenleiCommand
from webapp.console.progress import progress_bar
from webapp.core.schema import applied_migrations, known_migrations
from webapp.ingest.models import PendingRepair
from webapp.jobs.models import Job, Kind

if TYPE_CHECKING:
    from webapp.jobs.runs import Handler, Run

#: How long a command waits for another process to finish the same work.
WAIT_SECONDS = 3600


def ensure_database() -> None:
    """Create or upgrade the tables, so that no command has a set-up step."""
    if applied_migrations() == known_migrations() and not PendingRepair.objects.exists():
        return
    from webapp.ingest.upkeep.repairs import repair_after_upgrade
    from webapp.jobs import locks

    with locks.hold("migrate", wait=WAIT_SECONDS):
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        repair_after_upgrade()


class ArchiveCommand(MenleiCommand):
    plain_errors = (*MenleiCommand.plain_errors, Error)

    def execute(self, *args: Any, **options: Any) -> Any:
        ensure_database()
        with translation.override(None):  # commands speak English, whatever the site's default
            return super().execute(*args, **options)

    def run_job(self, kind: Kind, handler: Handler, **arguments: Any) -> Run:
        """Do one of the site's jobs here, after any like it that a worker is doing."""
        from webapp.jobs.runs import perform

        with progress_bar() as observer:
            run = perform(Job(kind=kind, arguments=arguments, foreground=True), handler, observer, wait=WAIT_SECONDS)
        self.note(run.status)
        return run
