import threading

from webapp.console.management.commands import up
from webapp.demo.seeding import seed


class Command(up.Command):
    def started(self) -> None:
        threading.Thread(target=seed, args=[self.note], daemon=True).start()
